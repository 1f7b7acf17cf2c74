//! What every request shares.

use std::io;
use std::num::NonZeroU32;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use tileproof_verify::ticket::Keys;

use crate::config::Config;
use crate::error::ServerError;
use crate::fair_semaphore::FairSemaphore;
use crate::metrics::Metrics;
use crate::rate::RateLimit;
use crate::refusal::Result;
use crate::secret::secret_seed;
use crate::store::Store;
use crate::store::challenges::{self, Challenge};
use crate::store::shared_seeds;
use crate::time::Time;

/// More than one, so that quick work shares a core with slow work and does not wait behind it.
const THREADS_A_CORE: usize = 4;
/// An address may make this many seconds' worth of requests at once.
const BURST_SECONDS: u32 = 4;
const NICKNAME_INTERVAL: Duration = Duration::from_secs(60);
const NICKNAME_BURST: u32 = 20;
const LARGE_BODIES: usize = 64;
/// What one address may have in hand at once.
const SHARE_OF_LARGE_BODIES: usize = 4;
const SHARE_OF_JUDGES: usize = 2;
const SHARE_OF_WORKERS: usize = 1;

pub(crate) type Clock = Box<dyn Fn() -> Time + Send + Sync>;

pub(crate) struct App {
    pub(crate) config: Config,
    pub(crate) keys: Keys,
    pub(crate) store: Store,
    pub(crate) metrics: Metrics,
    pub(crate) requests: Arc<RateLimit>,
    pub(crate) nicknames: RateLimit,
    /// A place for each large request body that is in memory.
    pub(crate) room_for_bodies: FairSemaphore,
    /// Threads that judge submissions, which never wait for other work.
    pub(crate) judges: FairSemaphore,
    workers: FairSemaphore,
    clock: Clock,
    /// The time at which the revealed seeds were last retired.
    seeds_retired_at: AtomicU64,
}

impl App {
    pub(crate) fn open(
        database: &Path,
        keys: Keys,
        config: Config,
        clock: Clock,
    ) -> Result<Self, ServerError> {
        // A rate of 0 lifts both limits.
        let rate = config.rate_limit;
        let request_interval = Duration::from_secs(1).checked_div(rate).unwrap_or_default();
        let nickname_interval = if rate == 0 { Duration::ZERO } else { NICKNAME_INTERVAL };
        let threads = THREADS_A_CORE * std::thread::available_parallelism().map_or(1, usize::from);
        Ok(Self {
            store: Store::open(database, &keys, config.accept_new_key, clock())?,
            metrics: Metrics::new().map_err(io::Error::other)?,
            requests: Arc::new(RateLimit::new(
                request_interval,
                rate.saturating_mul(BURST_SECONDS),
            )),
            nicknames: RateLimit::new(nickname_interval, NICKNAME_BURST),
            room_for_bodies: FairSemaphore::new(LARGE_BODIES, SHARE_OF_LARGE_BODIES),
            judges: FairSemaphore::new(threads, SHARE_OF_JUDGES),
            workers: FairSemaphore::new(threads, SHARE_OF_WORKERS),
            clock,
            seeds_retired_at: AtomicU64::new(0),
            config,
            keys,
        })
    }

    pub(crate) fn now(&self) -> Time {
        (self.clock)()
    }

    /// Runs work whose cost a client decides, such as reading a log: one piece at a time for each.
    pub(crate) async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.workers.run(work).await
    }

    /// Records that the seed of each closed challenge is known. No answer may leave before this.
    pub(crate) async fn retire_revealed_seeds(&self) -> Result<()> {
        let now = self.now();
        if self.seeds_retired_at.load(Relaxed) != now.0 {
            if self.store.read(move |db| shared_seeds::is_any_revealed(db, now)).await? {
                self.store.write(move |db| shared_seeds::retire_revealed(db, now)).await?;
            }
            self.seeds_retired_at.store(now.0, Relaxed);
        }
        Ok(())
    }

    /// Creates today's daily challenge, if there should be one and is none yet.
    pub(crate) async fn open_daily(&self) -> Result<()> {
        let Some(attempts) = NonZeroU32::new(self.config.daily_attempts) else { return Ok(()) };
        let daily = Challenge::daily(self.now(), attempts, secret_seed()?);
        let name = daily.name.clone();
        if self.store.read(move |db| Ok(challenges::named(db, &name).is_err())).await? {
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
