//! The open connections. At the limit, the client with the most connections loses the one that it used least recently.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use tokio::task::JoinHandle;

use crate::rate::client_network;

/// Under the usual limit on open files.
const MAX_CONNECTIONS: usize = 900;

/// A counter that serves as the clock for `LastUse`.
static USES: AtomicU64 = AtomicU64::new(0);

/// When a connection was accepted, or last brought a request.
#[derive(Default)]
pub(crate) struct LastUse(AtomicU64);

impl LastUse {
    pub(crate) fn renew(&self) {
        self.0.store(USES.fetch_add(1, Relaxed), Relaxed);
    }
}

struct Connection {
    client_network: IpAddr,
    last_use: Arc<LastUse>,
    task: JoinHandle<()>,
}

/// Connections that have ended stay listed until their room is needed.
#[derive(Default)]
pub(crate) struct Connections(Vec<Connection>);

impl Connections {
    pub(crate) fn add(&mut self, peer: IpAddr, last_use: Arc<LastUse>, task: JoinHandle<()>) {
        last_use.renew();
        self.0.push(Connection { client_network: client_network(peer), last_use, task });
    }

    pub(crate) fn is_full(&mut self) -> bool {
        if self.0.len() >= MAX_CONNECTIONS {
            self.0.retain(|connection| !connection.task.is_finished());
        }
        self.0.len() >= MAX_CONNECTIONS
    }

    /// Closes the stalest connection of the address that has the most, and says if there was one.
    pub(crate) async fn evict(&mut self) -> bool {
        self.0.retain(|connection| !connection.task.is_finished());
        let mut held = HashMap::<IpAddr, usize>::new();
        for connection in &self.0 {
            *held.entry(connection.client_network).or_default() += 1;
        }
        let greediest_then_stalest = |&index: &usize| {
            let Connection { client_network, last_use, .. } = &self.0[index];
            (std::cmp::Reverse(held[client_network]), last_use.0.load(Relaxed))
        };
        let Some(index) = (0..self.0.len()).min_by_key(greediest_then_stalest) else {
            return false;
        };
        let task = self.0.swap_remove(index).task;
        task.abort();
        task.await.ok();
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_address_with_the_most_loses_its_stalest() {
        let mut connections = Connections::default();
        let held = [1, 2, 2, 2].map(|last| {
            let last_use = Arc::default();
            let task = tokio::spawn(std::future::pending());
            let watched = (Arc::<LastUse>::clone(&last_use), task.abort_handle());
            connections.add([192, 0, 2, last].into(), last_use, task);
            watched
        });
        held[1].0.renew();
        assert!(connections.evict().await);
        assert_eq!(held.map(|(_, task)| task.is_finished()), [false, false, true, false]);
    }
}
