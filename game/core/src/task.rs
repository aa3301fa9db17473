//! Time-sliced tasks: long work as a future that yields, and is polled within a time budget without threads.

use std::{
    future::{poll_fn, Future},
    pin::Pin,
    task::{Context, Poll, Waker},
};

/// Ends a slice. Work should reach one about every millisecond.
pub async fn yield_now() {
    let mut has_yielded = false;
    poll_fn(|_| match std::mem::replace(&mut has_yielded, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// Yields once in so many steps of work.
pub struct YieldBudget {
    steps_per_slice: usize,
    steps: usize,
}

impl YieldBudget {
    pub fn new(steps_per_slice: usize) -> Self {
        Self { steps_per_slice, steps: 0 }
    }

    pub async fn count(&mut self, steps: usize) {
        self.steps += steps;
        if self.steps >= self.steps_per_slice {
            self.steps = 0;
            yield_now().await;
        }
    }
}

pub struct SlicedTask<T = ()>(Option<Pin<Box<dyn Future<Output = T> + Send>>>);

impl<T> SlicedTask<T> {
    pub fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Some(Box::pin(work)))
    }

    /// Does all the work at once.
    pub fn run(work: impl Future<Output = T> + Send + 'static) -> T {
        let mut task = Self::new(work);
        loop {
            if let Some(outcome) = task.advance() {
                return outcome;
            }
        }
    }

    /// Works up to the next [`yield_now`]. The slice that ends it returns its outcome.
    pub fn advance(&mut self) -> Option<T> {
        let polled = self.0.as_mut()?.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        let Poll::Ready(outcome) = polled else { return None };
        self.0 = None;
        Some(outcome)
    }
}
