//! Spreads jobs over threads that live for one run.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use rayon::{ThreadPool, ThreadPoolBuilder};

use super::Options;
use super::batch::BATCH_BYTES;

/// As much as a main thread has, so that what nests within the limits works on either.
const STACK_BYTES: usize = 8 << 20;

/// With no pool, everything runs on the calling thread.
pub(super) struct Threads(Option<ThreadPool>);

impl Threads {
    pub(super) fn new(options: &Options, text_len: usize) -> Self {
        let useful = if options.fuel.is_some() { 1 } else { text_len / BATCH_BYTES };
        let count = match options.threads {
            _ if useful < 2 => 1,
            0 => std::thread::available_parallelism().map_or(1, usize::from).min(useful),
            asked => asked.min(useful),
        };
        // A host that cannot start threads gets the same output from one.
        let start =
            || ThreadPoolBuilder::new().num_threads(count).stack_size(STACK_BYTES).build().ok();
        Self((count > 1).then(start).flatten())
    }

    pub(super) fn count(&self) -> usize {
        self.0.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// Runs `task`, with the threads at rayon's disposal.
    pub(super) fn install<T: Send>(&self, task: impl FnOnce() -> T + Send) -> T {
        match &self.0 {
            Some(pool) => pool.install(task),
            None => task(),
        }
    }

    /// Starts `jobs` in order, each on some thread's `state`. The calling thread gives each result
    /// to `accept` as it arrives, until that fails.
    pub(super) fn run<State, Done: Send, E>(
        &self,
        jobs: &[usize],
        state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, usize) -> Done + Sync,
        mut accept: impl FnMut(usize, Done) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(pool) = &self.0 else {
            let mut state = state();
            return jobs.iter().try_for_each(|&job| accept(job, work(&mut state, job)));
        };
        let next = AtomicUsize::new(0);
        let (next, state, work) = (&next, &state, &work);
        pool.in_place_scope(|scope| {
            let (sender, receiver) = mpsc::channel();
            scope.spawn_broadcast(move |_, _| {
                let mut state = state();
                while let Some(&job) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
                    if sender.send((job, work(&mut state, job))).is_err() {
                        break;
                    }
                }
            });
            receiver.into_iter().try_for_each(|(job, done)| accept(job, done))
        })
    }
}
