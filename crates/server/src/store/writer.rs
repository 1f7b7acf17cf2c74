//! The one thread that writes. Jobs that wait together share a commit, and so one `fsync`.

use std::sync::mpsc;
use std::thread::{self, JoinHandle};

use rusqlite::Connection;
use tokio::sync::oneshot;

use super::sql::Sql;
use crate::refusal::{Refusal, Result};

const MAX_BATCH: usize = 256;

/// Does its work, and returns whether to keep it and how to answer once the commit is known.
type WriteJob = Box<dyn FnOnce(&Connection) -> (bool, Reply) + Send>;
type Reply = Box<dyn FnOnce(Result<()>)>;

pub(super) struct Writer {
    running: Option<(mpsc::Sender<WriteJob>, JoinHandle<()>)>,
}

impl Writer {
    pub(super) fn start(db: Connection) -> Self {
        let (jobs, queue) = mpsc::channel::<WriteJob>();
        let thread = thread::spawn(move || {
            while let Ok(first) = queue.recv() {
                let batch = std::iter::once(first).chain(queue.try_iter()).take(MAX_BATCH);
                let mut answers = Vec::new();
                let outcome = commit(&db, batch, &mut answers).map_err(Refusal::from);
                if !db.is_autocommit() {
                    db.run("ROLLBACK", []).map_err(Refusal::from).ok();
                }
                // Refusals wait for the commit too: they may tell of an earlier job's changes.
                answers.into_iter().for_each(|answer| answer(outcome.clone()));
            }
        });
        Self { running: Some((jobs, thread)) }
    }

    pub(super) async fn run<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Connection) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = oneshot::channel();
        let job: WriteJob = Box::new(|db| {
            let result = job(db);
            (result.is_ok(), Box::new(|committed| drop(reply.send(committed.and(result)))))
        });
        if let Some((jobs, _)) = &self.running {
            jobs.send(job).ok();
        }
        answer.await.map_err(|_| Refusal::internal("a write was not made"))?
    }
}

fn commit(
    db: &Connection,
    batch: impl Iterator<Item = WriteJob>,
    answers: &mut Vec<Reply>,
) -> rusqlite::Result<()> {
    db.run("BEGIN IMMEDIATE", [])?;
    for job in batch {
        db.run("SAVEPOINT job", [])?;
        let (keep, answer) = job(db);
        answers.push(answer);
        if !keep {
            db.run("ROLLBACK TO job", [])?;
        }
        db.run("RELEASE job", [])?;
    }
    db.run("COMMIT", [])
}

impl Drop for Writer {
    fn drop(&mut self) {
        if let Some((jobs, thread)) = self.running.take() {
            drop(jobs);
            thread.join().ok();
        }
    }
}
