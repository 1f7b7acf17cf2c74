//! How often each address may ask.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::refusal::{Code, Result};

/// Bounds the memory that a flood from many addresses can take.
const MAX_ADDRESSES: usize = 100_000;

/// Allows one request an `interval` on average, and `burst` at once.
pub(crate) struct RateLimit {
    interval: Duration,
    burst: u32,
    /// When each address will have paid for its requests so far.
    paid_at: Mutex<HashMap<IpAddr, Instant>>,
}

impl RateLimit {
    pub(crate) fn new(interval: Duration, burst: u32) -> Self {
        Self { interval, burst, paid_at: Mutex::default() }
    }

    /// Counts a request, or says how long to wait.
    pub(crate) fn admit(&self, address: IpAddr, now: Instant) -> Result<()> {
        self.with_account(address, now, |paid| {
            self.refuse_excess(*paid - now + self.interval)?;
            *paid += self.interval;
            Ok(())
        })
    }

    /// Refuses an address that has been charged for more than its burst.
    pub(crate) fn refuse_debt(&self, address: IpAddr, now: Instant) -> Result<()> {
        self.with_account(address, now, |paid| self.refuse_excess(*paid - now))
    }

    /// Counts more `requests` for one that turned out costly, which later ones wait for.
    pub(crate) fn charge(&self, address: IpAddr, requests: f64, now: Instant) {
        self.with_account(address, now, |paid| *paid += self.interval.mul_f64(requests));
    }

    fn refuse_excess(&self, owed: Duration) -> Result<()> {
        let excess = owed.saturating_sub(self.interval * self.burst);
        // With no limit, another thread's later reading of the clock must not look like a debt.
        if excess.is_zero() || self.interval.is_zero() {
            return Ok(());
        }
        let seconds = excess.as_secs_f64().ceil() as u64;
        let message = format!("too many requests from this address; try again in {seconds} s");
        Err(Code::RateLimited.because(message).retry_after(seconds))
    }

    fn with_account<T>(
        &self,
        address: IpAddr,
        now: Instant,
        change: impl FnOnce(&mut Instant) -> T,
    ) -> T {
        let mut paid_at = self.paid_at.lock().unwrap_or_else(PoisonError::into_inner);
        if paid_at.len() >= MAX_ADDRESSES {
            paid_at.retain(|_, paid| *paid > now);
            if paid_at.len() >= MAX_ADDRESSES / 2 {
                paid_at.clear();
            }
        }
        let paid = paid_at.entry(client_network(address)).or_insert(now);
        *paid = now.max(*paid);
        change(paid)
    }
}

/// One subscriber has a whole /64 of IPv6 addresses.
pub(crate) fn client_network(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_passes_and_then_one_request_an_interval() {
        let limit = RateLimit::new(Duration::from_secs(1), 3);
        let start = Instant::now();
        let admits = |address: &str, second| {
            limit.admit(address.parse().unwrap(), start + Duration::from_secs(second)).is_ok()
        };
        let answers = [0, 0, 0, 0, 1, 1].map(|second| admits("2001:db8::1", second));
        assert_eq!(answers, [true, true, true, false, true, false]);
        assert!(!admits("2001:db8::2", 1));
        assert!(admits("2001:db8:0:1::1", 1));
    }
}
