//! What every request shares.

use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::Duration;

use tileproof_core::Seed;
use tileproof_verify::ticket::Keys;
use tokio::sync::Semaphore;

use crate::Config;
use crate::rate::RateLimit;
use crate::refusal::{Refusal, Result};
use crate::store::Store;
use crate::store::challenges::{self, Challenge};
use crate::time::Time;

pub(crate) struct App {
    pub(crate) config: Config,
    pub(crate) keys: Keys,
    pub(crate) store: Store,
    pub(crate) requests: RateLimit,
    pub(crate) nicknames: RateLimit,
    /// A place for each large request body that is in memory.
    pub(crate) room_for_bodies: Semaphore,
    pub(crate) clock: Box<dyn Fn() -> Time + Send + Sync>,
    free_cores: Arc<Semaphore>,
}

impl App {
    pub(crate) fn new(config: Config, keys: Keys, store: Store) -> Self {
        let per =
            |seconds, count| Duration::from_secs(seconds).checked_div(count).unwrap_or_default();
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        Self {
            requests: RateLimit::new(
                per(1, config.rate_limit),
                config.rate_limit.saturating_mul(4),
            ),
            nicknames: RateLimit::new(per(60, config.rate_limit.min(1)), 20),
            room_for_bodies: Semaphore::new(64),
            clock: Box::new(Time::now),
            free_cores: Arc::new(Semaphore::new(cores)),
            config,
            keys,
            store,
        }
    }

    pub(crate) fn now(&self) -> Time {
        (self.clock)()
    }

    /// Runs work whose cost a client decides, such as reading a log, on at most one thread a core.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        in_turn(&self.free_cores, work).await
    }

    /// Creates today's daily challenge, if there should be one and is none yet.
    pub(crate) async fn open_daily(&self) -> Result<()> {
        let Some(attempts) = NonZeroU32::new(self.config.daily_attempts) else { return Ok(()) };
        let daily = Challenge::daily(self.now(), attempts, secret_seed()?);
        let name = daily.name.clone();
        if self.store.read(move |db| challenges::named(db, &name)).await.is_err() {
            self.store.write(move |db| challenges::create(db, &daily)).await?;
        }
        Ok(())
    }

    /// The name under which a challenge is stored, which for `daily` is today's.
    pub(crate) async fn challenge_name(&self, asked: Option<String>) -> Result<Option<String>> {
        let name = asked.map(|name| challenges::full_name(&name, self.now()));
        if name.as_ref().is_some_and(|name| name.starts_with(challenges::DAILY)) {
            self.open_daily().await?;
        }
        Ok(name)
    }
}

/// Runs blocking work once one of `turns` is free. The turn lasts as long as the work, even if the
/// client hangs up.
pub(crate) async fn in_turn<T: Send + 'static>(
    turns: &Arc<Semaphore>,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let turn = Arc::clone(turns).acquire_owned().await.map_err(Refusal::internal)?;
    let work = move || (work(), drop(turn)).0;
    tokio::task::spawn_blocking(work).await.map_err(Refusal::internal)?
}

pub(crate) fn random<const N: usize>() -> Result<[u8; N]> {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).map_err(Refusal::internal)?;
    Ok(bytes)
}

/// 128 random bits in hex: too many to guess, or to find from a hash.
pub(crate) fn secret() -> Result<String> {
    Ok(format!("{:032x}", u128::from_le_bytes(random()?)))
}

pub(crate) fn secret_seed() -> Result<Seed> {
    secret()?.parse().map_err(Refusal::internal)
}
