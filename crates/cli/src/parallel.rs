//! Work on several threads, with the results in order and in bounded memory.

use std::num::NonZeroUsize;
use std::sync::mpsc::sync_channel;
use std::sync::{Mutex, PoisonError};
use std::thread;

/// How many threads work.
#[derive(clap::Args, Default)]
pub(crate) struct JobsArg {
    /// The number of threads [default: one for each core]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
}

impl JobsArg {
    pub(crate) fn threads(&self) -> NonZeroUsize {
        let given = self.jobs.and_then(|jobs| NonZeroUsize::new(jobs.into()));
        given.or_else(|| std::thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

/// Runs `work` on each task, and hands what it yields to `sink` on this thread, in the tasks' order.
pub(crate) fn in_order<T, R: Send, I: Iterator<Item = R>>(
    tasks: impl Iterator<Item = T> + Send,
    threads: NonZeroUsize,
    work: impl Fn(T) -> I + Sync,
    sink: impl FnMut(R) -> anyhow::Result<()>,
) -> anyhow::Result<()> {
    if threads.get() == 1 {
        return tasks.flat_map(work).try_for_each(sink);
    }
    let tasks = Mutex::new(tasks.fuse());
    thread::scope(|scope| {
        // Each task gets a channel, and the queue of those channels keeps the order.
        let (queue, queued) = sync_channel(threads.get() * 4);
        for _ in 0..threads.get() {
            let queue = queue.clone();
            let tasks = &tasks;
            let work = &work;
            let next_task = move || {
                let mut tasks = tasks.lock().unwrap_or_else(PoisonError::into_inner);
                let task = tasks.next()?;
                let (results, receiver) = sync_channel(2);
                queue.send(receiver).ok().map(|()| (task, results))
            };
            thread::Builder::new().spawn_scoped(scope, move || {
                while let Some((task, results)) = next_task()
                    && work(task).all(|result| results.send(result).is_ok())
                {}
            })?;
        }
        drop(queue);
        queued.into_iter().flatten().try_for_each(sink)
    })
}
