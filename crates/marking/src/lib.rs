//! Marks programs by the rules of an exercise, for the page and the command alike.
//!
//! Invariant: the exercise alone decides the graphs, the parameters, the cluster and the limits.
//!
//! Long work is `async` as a debugger's job is: it pauses between pieces, and never waits for anything.

mod assignment;
mod mark;

use std::task::{Context, Poll, Waker};

pub use assignment::{Assignment, criteria};
pub use mark::TimeLimits;

/// Does all the pieces.
pub fn finish<T>(work: impl Future<Output = T>) -> T {
    let mut work = std::pin::pin!(work);
    loop {
        if let Poll::Ready(answer) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return answer;
        }
    }
}
