//! Shares work between the calling thread and helpers, which live no longer than the call.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// As much as a main thread has, so that what nests within the limits works on either.
const STACK_BYTES: usize = 8 << 20;

/// Called by a thread that is about to start a helper, which runs the result before all else.
pub(crate) type Setup = fn() -> Box<dyn FnOnce() + Send>;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Threads {
    /// How many may work at once, the calling thread included.
    count: usize,
    setup: Option<Setup>,
}

impl Threads {
    pub(crate) const ONE: Self = Self { count: 1, setup: None };

    /// As many as are `wanted`, or one for each processor if that is 0, but no more than `useful`.
    pub(crate) fn new(wanted: usize, useful: usize, setup: Option<Setup>) -> Self {
        let count = match wanted {
            _ if useful < 2 => 1,
            0 => thread::available_parallelism().map_or(1, usize::from).min(useful),
            _ => wanted.min(useful),
        };
        Self { count, setup }
    }

    pub(crate) fn count(self) -> usize {
        self.count
    }

    /// Runs `lead` on this thread, and `help` on each of the others. A host may refuse to start
    /// those, so `lead` must be able to do all the work.
    pub(crate) fn with_helpers<Help: FnOnce() + Clone + Send, T>(
        self,
        help: Help,
        lead: impl FnOnce() -> T,
    ) -> T {
        thread::scope(|scope| {
            let start = |help: Help| {
                let first_step = self.setup.map(|setup| setup());
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                let helper = builder.spawn_scoped(scope, || {
                    first_step.into_iter().for_each(|step| step());
                    help();
                });
                // If it was put on this processor, its first step would wait for this thread.
                self.setup.inspect(|_| thread::yield_now());
                helper.ok()
            };
            let helpers: Vec<_> =
                std::iter::repeat_n(help, self.count - 1).map_while(start).collect();
            let result = lead();
            // The scope would not wait for them to give up their processors, which the next need.
            for helper in helpers {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
            result
        })
    }

    /// Starts `jobs` in order, each on some thread's `state`. Between its own jobs, this thread
    /// gives `accept` each result that has arrived, until that fails.
    pub(crate) fn run<Job: Sync, State, Done: Send, E>(
        self,
        jobs: &[Job],
        state: impl Fn() -> State + Sync,
        work: impl Fn(&mut State, &Job) -> Done + Sync,
        mut accept: impl FnMut(&Job, Done) -> Result<(), E>,
    ) -> Result<(), E> {
        let taken = AtomicUsize::new(0);
        let results = || {
            let (mut state, taken, work) = (state(), &taken, &work);
            std::iter::from_fn(move || {
                let job = jobs.get(taken.fetch_add(1, Ordering::Relaxed))?;
                Some((job, work(&mut state, job)))
            })
        };
        let (sender, receiver) = mpsc::channel();
        self.with_helpers(
            move || _ = results().try_for_each(|result| sender.send(result)),
            move || {
                let mut accept = |(job, done)| accept(job, done);
                for own in results() {
                    accept(own)?;
                    receiver.try_iter().try_for_each(&mut accept)?;
                }
                receiver.into_iter().try_for_each(accept)
            },
        )
    }
}
