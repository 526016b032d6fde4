//! Inquiries. One is asked for as long as a view wants it, again when the run changes, and is cancelled when it does not.

use std::collections::HashMap;
use std::sync::Arc;

use leptos::prelude::*;
use serde::de::DeserializeOwned;
use superstep_wire::{Error, Inquiry, JobProgress, Request, decode};

use super::{App, State};

/// Where the host's news of one inquiry lands.
#[derive(Clone, Copy, Default)]
pub struct Mailbox {
    bytes: RwSignal<Option<Vec<u8>>>,
    pub error: RwSignal<Option<Error>>,
    /// `None` unless the host is working on it.
    pub headway: RwSignal<Option<JobProgress>>,
}

impl Mailbox {
    fn close(&self, outcome: Result<Option<Vec<u8>>, Error>) {
        self.error.set(outcome.as_ref().err().cloned());
        self.bytes.set(outcome.ok().flatten());
        self.headway.set(None);
    }
}

pub struct Asking<T: Send + Sync + 'static> {
    pub mailbox: Mailbox,
    /// It stays while the next is worked out, so that a quick one takes its place without a blink.
    pub answer: Memo<Option<Arc<T>>>,
}

impl<T: Send + Sync> Clone for Asking<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Asking<T> {}

impl<T: DeserializeOwned + Send + Sync> Default for Asking<T> {
    fn default() -> Self {
        let mailbox = Mailbox::default();
        let answer = move |_: Option<&_>| mailbox.bytes.with(|bytes| Some(Arc::new(decode(bytes.as_ref()?))));
        Self { mailbox, answer: Memo::new_with_compare(answer, |_, _| true) }
    }
}

impl<T: Send + Sync> Asking<T> {
    /// The answer, unless it is to an earlier inquiry.
    pub fn fresh(&self) -> Option<Arc<T>> {
        self.answer.get().filter(|_| self.mailbox.headway.read().is_none())
    }
}

/// An inquiry that is made when the user says, and is over once it has been answered.
#[derive(Clone, Copy)]
pub struct Errand {
    wanted: RwSignal<Option<Inquiry>>,
    pub mailbox: Mailbox,
}

impl Errand {
    pub fn start(&self, inquiry: Inquiry) {
        self.wanted.try_set(Some(inquiry));
    }

    pub fn cancel(&self) {
        self.wanted.set(None);
    }
}

#[derive(Default)]
pub(super) struct Inquiries {
    waiting: HashMap<u32, (Inquiry, Mailbox)>,
    count: u32,
    /// Those that a host died of. They are not put to the next.
    fatal: Vec<(Inquiry, Error)>,
}

impl Inquiries {
    pub fn any_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    pub fn blame(&mut self, error: &Error) {
        self.fatal.extend(self.waiting.values().map(|(inquiry, _)| (inquiry.clone(), error.clone())));
    }

    pub fn pardon(&mut self) {
        self.fatal.clear();
    }
}

impl State {
    pub fn ask<T: DeserializeOwned + Send + Sync>(
        self: App,
        inquiry: impl Fn() -> Option<Inquiry> + Send + Sync + 'static,
    ) -> Asking<T> {
        let asking = Asking::default();
        self.ask_into(asking.mailbox, Signal::derive(inquiry));
        asking
    }

    pub fn errand<T: DeserializeOwned + Send + Sync + 'static>(
        self: App,
        done: impl Fn(Inquiry, Result<Arc<T>, Error>) + 'static,
    ) -> Errand {
        let wanted = RwSignal::new(None);
        let Asking { mailbox, answer } = self.ask(move || wanted.get());
        Effect::new(move || {
            let outcome = answer.get().map(Ok).or(mailbox.error.get().map(Err));
            if let Some((inquiry, outcome)) = wanted.get_untracked().zip(outcome) {
                wanted.set(None);
                untrack(|| done(inquiry, outcome));
            }
        });
        Errand { wanted, mailbox }
    }

    pub(super) fn ask_into(self: App, mailbox: Mailbox, inquiry: Signal<Option<Inquiry>>) {
        let (inquiry, all) = (Memo::new(move |_| inquiry.get()), self.link.inquiries);
        Effect::new(move || {
            let Some(inquiry) = inquiry.get().filter(|_| self.run.info.read().is_some()) else {
                return mailbox.close(Ok(None));
            };
            if let Some((_, error)) =
                all.with_value(|all| all.fatal.iter().find(|(fatal, _)| *fatal == inquiry).cloned())
            {
                return mailbox.close(Err(error));
            }
            let number = all.read_value().count;
            all.update_value(|all| {
                all.waiting.insert(number, (inquiry.clone(), mailbox));
                all.count += 1;
            });
            mailbox.headway.set(Some(JobProgress::default()));
            self.send(Request::Ask(number, inquiry));
            on_cleanup(move || {
                if all.write_value().waiting.remove(&number).is_some() {
                    self.send(Request::Cancel(number));
                }
            });
        });
    }

    pub(super) fn take_headway(&self, number: u32, headway: JobProgress) {
        let mailbox = self.link.inquiries.with_value(|all| Some(all.waiting.get(&number)?.1));
        mailbox.into_iter().for_each(|mailbox| mailbox.headway.set(Some(headway.clone())));
    }

    pub(super) fn take_answer(&self, number: u32, answer: Result<Vec<u8>, Error>) {
        let waiting = self.link.inquiries.write_value().waiting.remove(&number);
        if let Some((_, mailbox)) = waiting {
            mailbox.close(answer.map(Some));
        }
    }
}
