//! Spreads the library's helper threads over the processors.
//!
//! Linux may start a thread beside its parent while other processors idle, and part the two only
//! after some milliseconds: as long as a whole module takes.

/// A step for another thread, which moves it off this thread's processor if it is there.
#[cfg(target_os = "linux")]
pub fn leave_this_one() -> Box<dyn FnOnce() + Send> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu, sched_setaffinity};
    let here = sched_getcpu();
    Box::new(move || {
        if here == sched_getcpu()
            && here < CpuSet::MAX_CPU
            && let Ok(allowed) = sched_getaffinity(None)
        {
            let mut others = allowed;
            others.unset(here);
            // Once it has moved it is free again. If it may not move, it works where it is.
            let _ =
                sched_setaffinity(None, &others).and_then(|()| sched_setaffinity(None, &allowed));
        }
    })
}

#[cfg(not(target_os = "linux"))]
pub fn leave_this_one() -> Box<dyn FnOnce() + Send> {
    Box::new(|| {})
}
