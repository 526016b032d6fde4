//! Long work in short pieces.
//!
//! A job is a future that its owner polls by hand: `async` only keeps its place between pieces. The owner needs the
//! history between pieces, so a job gets it through a thread-local variable, for one piece at a time.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use rayon::prelude::*;
use scoped_tls_hkt::scoped_thread_local;
use superstep_answers::JobProgress;
use superstep_base::{Error, Result};

use crate::History;

/// Calls in one piece.
const BATCH: usize = 512;

scoped_thread_local!(static mut HISTORY: History);
scoped_thread_local!(static mut PROGRESS: JobProgress);

/// An answer that is being worked out. Dropping it cancels it.
#[must_use = "a job does nothing until it is worked on"]
pub struct Job<T> {
    rest: Option<Pin<Box<dyn Future<Output = Result<T>>>>>,
    progress: JobProgress,
    /// The history's count of failed replays when the job began.
    failed_replays: Option<usize>,
}

impl<T> Job<T> {
    pub fn new(work: impl Future<Output = Result<T>> + 'static) -> Self {
        Self { rest: Some(Box::pin(work)), progress: JobProgress::default(), failed_replays: None }
    }

    /// Does one piece: about a superstep, or a few hundred calls. `None` while there is more to do.
    pub fn work(&mut self, history: &mut History) -> Option<Result<T>> {
        let Some(rest) = &mut self.rest else { return Some(Err(Error::input("this job has ended"))) };
        let failed_replays = *self.failed_replays.get_or_insert(history.failed_replays());
        let replay_error = |history: &History| {
            history.end().filter(|_| history.failed_replays() != failed_replays)?.clone().err().map(Err)
        };
        let piece = || rest.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let answer = replay_error(history).or_else(|| {
            let polled = HISTORY.set(history, || PROGRESS.set(&mut self.progress, piece));
            replay_error(history).or(if let Poll::Ready(answer) = polled { Some(answer) } else { None })
        });
        self.rest.take_if(|_| answer.is_some());
        answer
    }

    pub fn progress(&self) -> &JobProgress {
        &self.progress
    }

    /// Does all the pieces.
    pub fn finish(mut self, history: &mut History) -> Result<T> {
        loop {
            if let Some(answer) = self.work(history) {
                return answer;
            }
        }
    }

    /// The same job, with its answer passed through `change`. Jobs of different kinds can then share one place.
    pub fn map<U>(self, change: impl FnOnce(T) -> U + 'static) -> Job<U>
    where
        T: 'static,
    {
        let rest = self.rest.map(|rest| Box::pin(async move { rest.await.map(change) }) as _);
        Job { rest, progress: self.progress, failed_replays: self.failed_replays }
    }
}

/// Lends the history to `work`. As the two functions below, it is for use inside a job.
pub fn history<R>(work: impl FnOnce(&mut History) -> R) -> R {
    HISTORY.with(work)
}

/// `share` is the part that is done, if that is known.
pub fn report_progress(text: String, share: Option<f32>) {
    PROGRESS.with(|progress| *progress = JobProgress { text, share });
}

/// Ends this piece.
pub async fn pause() {
    let mut paused = false;
    std::future::poll_fn(|_| if std::mem::replace(&mut paused, true) { Poll::Ready(()) } else { Poll::Pending }).await
}

/// Does `work` for each item on the pool's threads, a batch to a piece, and hands the results to `take` in order.
pub(super) async fn each<I: Sync, R: Send>(items: &[I], work: impl Fn(&I) -> R + Sync, mut take: impl FnMut(&I, R)) {
    for (done, batch) in items.chunks(BATCH).enumerate() {
        let results: Vec<R> = match batch.len() {
            ..64 => batch.iter().map(&work).collect(),
            _ => batch.par_iter().with_min_len(16).map(&work).collect(),
        };
        batch.iter().zip(results).for_each(|(item, result)| take(item, result));
        if items.len() > BATCH {
            PROGRESS.with(|progress| progress.share = Some((done * BATCH + batch.len()) as f32 / items.len() as f32));
        }
        pause().await;
    }
}
