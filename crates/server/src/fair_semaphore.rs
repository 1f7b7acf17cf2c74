//! Scarce things, shared out so that no one address can take them all, and charged for by use.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError, Weak};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use crate::rate::{RateLimit, client_network};
use crate::refusal::{Refusal, Result};

/// Each this much work counts as one more request, so the default rate buys a quarter of a core.
const WORK_OF_A_REQUEST: Duration = Duration::from_millis(5);
/// More than can wait at once, since each takes a connection.
const MAX_ADDRESSES: usize = 4096;

tokio::task_local! {
    static PAYER: Client;
}

/// Whose work a request is. The operator's and the server's own work has no payer, and no share.
#[derive(Clone)]
pub(crate) struct Client {
    pub(crate) address: IpAddr,
    pub(crate) limit: Arc<RateLimit>,
}

impl Client {
    /// Every turn that `request` takes comes out of this payer's share.
    pub(crate) async fn pay_for<T>(self, request: impl Future<Output = T>) -> T {
        PAYER.scope(self, request).await
    }
}

/// Places, such as threads, of which each address may hold only its share at once.
pub(crate) struct FairSemaphore {
    places: Arc<Semaphore>,
    share: usize,
    shares: Mutex<HashMap<IpAddr, Weak<Semaphore>>>,
}

pub(crate) struct Permit {
    payer: Option<Client>,
    _permits: (Option<OwnedSemaphorePermit>, OwnedSemaphorePermit),
}

impl FairSemaphore {
    pub(crate) fn new(places: usize, share: usize) -> Self {
        Self { places: Arc::new(Semaphore::new(places)), share, shares: Mutex::default() }
    }

    pub(crate) async fn take(&self) -> Result<Permit> {
        let payer = PAYER.try_with(Client::clone).ok();
        let own = match &payer {
            Some(payer) => Some(self.take_from_share(payer).await?),
            None => None,
        };
        let place = Arc::clone(&self.places).acquire_owned().await.map_err(Refusal::internal)?;
        Ok(Permit { payer, _permits: (own, place) })
    }

    /// Runs blocking work in a turn, which lasts as long as the work even if the client hangs up.
    pub(crate) async fn run<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let turn = self.take().await?;
        tokio::task::spawn_blocking(|| turn.spend(work)).await.map_err(Refusal::internal)?
    }

    async fn take_from_share(&self, payer: &Client) -> Result<OwnedSemaphorePermit> {
        let share = self.share_of(client_network(payer.address));
        if let Ok(permit) = Arc::clone(&share).try_acquire_owned() {
            return Ok(permit);
        }
        let permit = share.acquire_owned().await.map_err(Refusal::internal)?;
        // The request was admitted before the cost of those ahead of it was known.
        payer.limit.refuse_debt(payer.address, Instant::now())?;
        Ok(permit)
    }

    fn share_of(&self, address: IpAddr) -> Arc<Semaphore> {
        let mut shares = self.shares.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(share) = shares.get(&address).and_then(Weak::upgrade) {
            return share;
        }
        if shares.len() >= MAX_ADDRESSES {
            shares.retain(|_, share| share.strong_count() > 0);
        }
        let share = Arc::new(Semaphore::new(self.share));
        shares.insert(address, Arc::downgrade(&share));
        share
    }
}

impl Permit {
    /// Does the work on this thread, and charges for the processor time that it took.
    pub(crate) fn spend<T>(self, work: impl FnOnce() -> T) -> T {
        let Some(Client { address, limit }) = &self.payer else { return work() };
        let began = ThreadTime::now();
        let outcome = work();
        let requests = began.elapsed().div_duration_f64(WORK_OF_A_REQUEST);
        limit.charge(*address, requests, Instant::now());
        outcome
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;
    use crate::refusal::Code;

    #[tokio::test]
    async fn an_address_waits_for_its_own_share_alone_and_pays_for_its_work() {
        let turns = FairSemaphore::new(2, 1);
        let limit = RateLimit::new(Duration::from_secs(60), 2);
        let limit = Arc::new(limit);
        let take = |last| {
            Client { address: [192, 0, 2, last].into(), limit: limit.clone() }.pay_for(turns.take())
        };
        let first = take(1).await.unwrap();
        let mut second = Box::pin(take(1));
        assert!((&mut second).now_or_never().is_none());
        assert!(take(2).now_or_never().unwrap().is_ok());

        let began = ThreadTime::now();
        first.spend(|| while began.elapsed() < WORK_OF_A_REQUEST * 4 {});
        assert_eq!(second.await.err().unwrap().code(), Code::RateLimited);
    }
}
