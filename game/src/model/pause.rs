//! Long work that is done a slice at a time, without threads.

use std::{
    future::{poll_fn, Future},
    pin::Pin,
    task::{Context, Poll, Waker},
};

/// Ends a slice. Work should reach one about every millisecond.
pub(crate) async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| match std::mem::replace(&mut has_paused, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

pub(crate) struct Sliced(Option<Pin<Box<dyn Future<Output = ()> + Send>>>);

impl Sliced {
    pub fn new(work: impl Future<Output = ()> + Send + 'static) -> Self {
        Self(Some(Box::pin(work)))
    }

    /// Works up to the next [`pause`].
    pub fn advance(&mut self) {
        self.0.take_if(|it| it.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready());
    }
}
