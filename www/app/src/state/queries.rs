//! Queries to the host. One is sent while a view wants its answer, again when the run changes, and is cancelled otherwise.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use superstep_wire::query::{AnyQuery, Query};
use superstep_wire::{Error, JobProgress, Request, decode};

use super::App;
use crate::browser::debounce;

/// An answer that is out of date stays this long at most.
const STALE_MILLISECONDS: f64 = 200.0;

/// How a query stands, whatever the type of its answer.
#[derive(Clone, Copy, Default)]
pub struct QueryStatus {
    encoded_answer: RwSignal<Option<Vec<u8>>>,
    pub error: RwSignal<Option<Error>>,
    /// `None` unless the host is working on it.
    pub progress: RwSignal<Option<JobProgress>>,
}

impl QueryStatus {
    fn finish(self, outcome: Result<Option<Vec<u8>>, Error>) {
        self.error.set(outcome.as_ref().err().cloned());
        self.encoded_answer.set(outcome.ok().flatten());
        self.progress.set(None);
    }
}

/// A query that follows the signals that it is made from.
pub struct LiveQuery<T: Send + Sync + 'static> {
    pub status: QueryStatus,
    /// The last answer stays for a moment while the next is worked out, so that the view does not flicker.
    pub answer: Memo<Option<Arc<T>>>,
}

impl<T: Send + Sync> Clone for LiveQuery<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for LiveQuery<T> {}

impl<T: DeserializeOwned + Send + Sync> Default for LiveQuery<T> {
    fn default() -> Self {
        let status = QueryStatus::default();
        let answer = move |_: Option<&_>| status.encoded_answer.with(|bytes| Some(Arc::new(decode(bytes.as_ref()?))));
        Self { status, answer: Memo::new_with_compare(answer, |_, _| true) }
    }
}

impl<T: Send + Sync> LiveQuery<T> {
    /// The answer, unless it is to an earlier query.
    pub fn fresh(&self) -> Option<Arc<T>> {
        self.answer.get().filter(|_| self.status.progress.read().is_none())
    }
}

/// A query that the user starts, and that is over once it has been answered.
#[derive(Clone)]
pub struct ManualQuery<Q: Query> {
    wanted: RwSignal<Option<Q>>,
    pub status: QueryStatus,
}

impl<Q: Query> Copy for ManualQuery<Q> {}

impl<Q: Query> ManualQuery<Q> {
    pub fn start(&self, query: Q) {
        self.wanted.try_set(Some(query));
    }

    pub fn cancel(&self) {
        self.wanted.set(None);
    }
}

#[derive(Default)]
pub(super) struct PendingQueries {
    by_id: HashMap<u32, (AnyQuery, QueryStatus)>,
    next_id: u32,
    /// Those that crashed a host. They are not sent to the next one.
    fatal: Vec<(AnyQuery, Error)>,
}

impl PendingQueries {
    pub fn is_empty(&self) -> bool {
        self.by_id.is_empty()
    }

    pub fn mark_fatal(&mut self, error: &Error) {
        self.fatal.extend(self.by_id.values().map(|(query, _)| (query.clone(), error.clone())));
    }

    pub fn clear_fatal(&mut self) {
        self.fatal.clear();
    }
}

impl App {
    /// Keeps the answer up to date for as long as `query` gives one.
    pub fn live_query<Q: Query>(self, query: impl Fn() -> Option<Q> + Send + Sync + 'static) -> LiveQuery<Q::Answer> {
        let live = LiveQuery::default();
        self.drive_query(live, query);
        live
    }

    pub fn manual_query<Q: Query>(self, done: impl Fn(Q, Result<Arc<Q::Answer>, Error>) + 'static) -> ManualQuery<Q> {
        let wanted = RwSignal::new(None::<Q>);
        let LiveQuery { status, answer } = self.live_query(move || wanted.get());
        Effect::new(move || {
            let outcome = answer.get().map(Ok).or(status.error.get().map(Err));
            if let Some((query, outcome)) = wanted.get_untracked().zip(outcome) {
                wanted.set(None);
                untrack(|| done(query, outcome));
            }
        });
        ManualQuery { wanted, status }
    }

    /// As [`Self::live_query`], for one that is part of the state.
    pub(super) fn drive_query<Q: Query>(
        self,
        live: LiveQuery<Q::Answer>,
        query: impl Fn() -> Option<Q> + Send + Sync + 'static,
    ) {
        self.drive_any_query(live.status, Signal::derive(move || query().map(Q::into)));
    }

    fn drive_any_query(self, status: QueryStatus, query: Signal<Option<AnyQuery>>) {
        let (query, pending) = (Memo::new(move |_| query.get()), self.connection().queries);
        let is_up_to_date = Memo::new(move |_| self.is_up_to_date());
        Effect::new(move || {
            let Some(query) = query.get().filter(|_| self.run().info.read().is_some()) else {
                return status.finish(Ok(None));
            };
            status.error.set(None);
            status.progress.set(Some(JobProgress::default()));
            if query.is_about_run() {
                debounce(STALE_MILLISECONDS, move || {
                    if status.progress.read_untracked().is_some() {
                        status.encoded_answer.set(None);
                    }
                });
                // In both cases the host still has an earlier run, and would answer about that.
                if !is_up_to_date.get() {
                    return;
                } else if self.run().not_started.read().is_some() {
                    return status.finish(Err(Error::input("the program does not start, so there is no run")));
                }
            }
            let crash = pending.with_value(|pending| pending.fatal.iter().find(|(fatal, _)| *fatal == query).cloned());
            if let Some((_, error)) = crash {
                return status.finish(Err(error));
            }
            let id = pending.read_value().next_id;
            pending.update_value(|pending| {
                pending.by_id.insert(id, (query.clone(), status));
                pending.next_id += 1;
            });
            self.send(Request::Query(id, query));
            on_cleanup(move || {
                if pending.write_value().by_id.remove(&id).is_some() {
                    self.send(Request::Cancel(id));
                }
            });
        });
    }

    pub(super) fn take_query_progress(self, id: u32, progress: JobProgress) {
        let status = self.connection().queries.with_value(|pending| Some(pending.by_id.get(&id)?.1));
        if let Some(status) = status {
            status.progress.set(Some(progress));
        }
    }

    pub(super) fn take_answer(self, id: u32, answer: Result<Vec<u8>, Error>) {
        let pending = self.connection().queries.write_value().by_id.remove(&id);
        if let Some((_, status)) = pending {
            status.finish(answer.map(Some));
        }
    }
}
