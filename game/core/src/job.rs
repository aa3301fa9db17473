//! Background jobs: time-sliced tasks that worker threads run where there are any. Their owner can advance
//! them too, so the web gets the same results.

use crate::task::SlicedTask;
use std::{
    collections::BTreeMap,
    future::Future,
    sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError, Weak},
    thread,
};

/// More would take cores from the game, for no gain that shows.
const MAX_WORKERS: usize = 8;

/// The jobs that no worker has taken, by priority and then by age.
struct Queue {
    jobs: BTreeMap<(u8, u64), Weak<dyn Slices>>,
    started: u64,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { jobs: BTreeMap::new(), started: 0 });
static QUEUED: Condvar = Condvar::new();

/// One core is left to the game.
static WORKERS: LazyLock<usize> = LazyLock::new(|| {
    let wanted = thread::available_parallelism().map_or(0, |it| it.get() - 1).min(MAX_WORKERS);
    (0..wanted).filter(|_| thread::Builder::new().name("grass".into()).spawn(work).is_ok()).count()
});

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn work() {
    loop {
        let queue = QUEUED.wait_while(lock(&QUEUE), |it| it.jobs.is_empty());
        let next = queue.unwrap_or_else(PoisonError::into_inner).jobs.pop_first();
        if let Some((_, job)) = next {
            while job.upgrade().is_some_and(|it| it.advance()) {}
        }
    }
}

pub fn has_workers() -> bool {
    *WORKERS > 0
}

trait Slices: Send + Sync {
    /// Does one slice, and returns whether there are more.
    fn advance(&self) -> bool;
}

struct Shared<T> {
    /// `None` once it has ended.
    task: Mutex<Option<SlicedTask<T>>>,
    outcome: Mutex<Option<T>>,
}

impl<T> Shared<T> {
    fn advance_task(&self, task: &mut Option<SlicedTask<T>>) -> bool {
        if let Some(outcome) = task.as_mut().and_then(SlicedTask::advance) {
            (*lock(&self.outcome), *task) = (Some(outcome), None);
        }
        task.is_some()
    }
}

impl<T: Send> Slices for Shared<T> {
    fn advance(&self) -> bool {
        self.advance_task(&mut lock(&self.task))
    }
}

/// Dropping it cancels it.
pub struct Job<T>(Arc<Shared<T>>);

impl<T: Send + 'static> Job<T> {
    /// Workers take the lowest `priority` first.
    pub fn start(priority: u8, work: impl Future<Output = T> + Send + 'static) -> Self {
        let shared =
            Arc::new(Shared { task: Some(SlicedTask::new(work)).into(), outcome: None.into() });
        if has_workers() {
            let queue = &mut *lock(&QUEUE);
            queue.started += 1;
            queue.jobs.insert((priority, queue.started), Arc::downgrade(&shared) as _);
            QUEUED.notify_one();
        }
        Self(shared)
    }

    /// Does one slice, unless it has ended or a worker is busy with it. Returns whether it did.
    pub fn help(&self) -> bool {
        let Ok(mut task) = self.0.task.try_lock() else { return false };
        let has_slice = task.is_some();
        self.0.advance_task(&mut task);
        has_slice
    }

    /// Blocks until it has ended.
    pub fn finish(&self) {
        while self.0.advance() {}
    }

    /// Gives its outcome once.
    pub fn take(&self) -> Option<T> {
        lock(&self.0.outcome).take()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::task::yield_now;

    #[test]
    fn jobs_give_their_outcome_once_whoever_does_their_slices() {
        let sum = |last: u64| async move {
            let mut sum = 0;
            for number in 0..=last {
                sum += number;
                yield_now().await;
            }
            sum
        };
        let jobs: Vec<_> = (0..50).map(|at| Job::start(at as u8 % 3, sum(40 * at))).collect();
        for (job, at) in jobs.iter().zip(0..) {
            (0..at).for_each(|_| _ = job.help());
            job.finish();
            assert_eq!([job.take(), job.take()], [Some(20 * at * (40 * at + 1)), None]);
            assert!(!job.help());
        }
    }
}
