//! Runs a parser over a log, on this thread or ahead of it on others.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};

use super::batch::{ColumnBatch, KnownFields};

/// Finishes parsing some rows, on any thread.
pub(crate) type Job = Box<dyn FnOnce(&mut ColumnBatch) + Send>;

pub(crate) trait Parser: Send {
    /// Reads the next rows for `batch`. What must be done in order is done now, and the rest is left
    /// to the job. None at the end of the log.
    fn read(&mut self, batch: &mut ColumnBatch) -> Option<Job>;
}

type Helper = (Sender<(ColumnBatch, Job)>, Receiver<ColumnBatch>);

/// The batches of a log, in order.
pub(crate) struct Batches<'a> {
    parser: Box<dyn Parser + 'a>,
    known: Arc<KnownFields>,
    helpers: Vec<Helper>,
    /// The helper of each batch that is being parsed, oldest first.
    under_way: VecDeque<usize>,
    sent: usize,
    spare: Vec<ColumnBatch>,
}

impl<'a> Batches<'a> {
    /// `helpers` threads parse ahead of the caller.
    pub(crate) fn new(parser: Box<dyn Parser + 'a>, known: KnownFields, helpers: usize) -> Self {
        let helpers = (0..helpers).map_while(|_| start_helper()).collect();
        Self {
            parser,
            known: known.into(),
            helpers,
            under_way: Default::default(),
            sent: 0,
            spare: Default::default(),
        }
    }

    pub(crate) fn next(&mut self) -> Option<ColumnBatch> {
        /// Enough that no helper waits while the caller works on a batch.
        const AHEAD_FOR_EACH_HELPER: usize = 3;
        while self.under_way.len() <= AHEAD_FOR_EACH_HELPER * self.helpers.len() {
            let mut batch = self.spare.pop().unwrap_or_default();
            batch.known = self.known.clone();
            let Some(job) = self.parser.read(&mut batch) else { break };
            let Some(helper) = self.sent.checked_rem(self.helpers.len()) else {
                job(&mut batch);
                return Some(batch);
            };
            self.helpers[helper].0.send((batch, job)).expect("a helper runs until it is dropped");
            self.under_way.push_back(helper);
            self.sent += 1;
        }
        let helper = self.under_way.pop_front()?;
        Some(self.helpers[helper].1.recv().expect("a helper finishes each job"))
    }

    /// Takes back a batch, to fill it again.
    pub(crate) fn recycle(&mut self, mut batch: ColumnBatch) {
        batch.clear();
        self.spare.push(batch);
    }
}

/// None where no thread can be started.
fn start_helper() -> Option<Helper> {
    if cfg!(target_family = "wasm") {
        return None;
    }
    let (give, jobs) = channel::<(ColumnBatch, Job)>();
    let (finish, finished) = channel();
    let work = move || {
        jobs.into_iter().try_for_each(|(mut batch, job)| {
            job(&mut batch);
            finish.send(batch).ok()
        })
    };
    std::thread::Builder::new().spawn(work).ok().map(|_| (give, finished))
}
