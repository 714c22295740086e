//! Temporary files that outlive neither their owner nor a request to stop the process.

use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The temporary files that exist. They are made, renamed and removed only under this lock.
static LIVE: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn live() -> MutexGuard<'static, Vec<PathBuf>> {
    LIVE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A name in the file system that is removed when this is dropped, unless it was renamed.
pub struct Temporary(PathBuf);

impl Temporary {
    /// A new file in `folder`, opened by `options`.
    pub fn create(folder: &Path, options: &OpenOptions) -> io::Result<(File, Self)> {
        #[cfg(unix)]
        signals::remove_files_on_stop();
        let mut live = live();
        // Opened by hand so that the umask applies, and so that errors do not name this file.
        let open = |path: &Path| options.clone().write(true).create_new(true).open(path);
        let new =
            tempfile::Builder::new().prefix(".irfold-").suffix(".tmp").make_in(folder, open)?;
        let (file, path) = new.keep().map_err(|failure| failure.error)?;
        live.push(path.clone());
        Ok((file, Self(path)))
    }

    /// Puts the file in the place of `path`, in one step.
    pub fn rename(self, path: &Path) -> io::Result<()> {
        let mut live = live();
        fs::rename(&self.0, path).map(|()| live.retain(|other| *other != self.0))
    }
}

impl Drop for Temporary {
    fn drop(&mut self) {
        live().extract_if(.., |path| *path == self.0).for_each(|path| _ = fs::remove_file(path));
    }
}

#[cfg(unix)]
mod signals {
    use std::ffi::c_int;
    use std::sync::{Once, mpsc};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    use signal_hook::iterator::Signals;

    /// From now on, a signal to stop first removes the files, and then ends the process as it
    /// would have. If no thread can be started for that, the signals keep their usual effect.
    pub fn remove_files_on_stop() {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| {
            let (sender, receiver) = mpsc::channel();
            if std::thread::Builder::new().spawn(move || receiver.recv().map(watch)).is_ok() {
                let wanted =
                    [SIGINT, SIGTERM, SIGHUP].into_iter().filter(|&each| !is_ignored(each));
                _ = Signals::new(wanted).map(|signals| sender.send(signals));
            }
        });
    }

    fn watch(mut signals: Signals) {
        for signal in &mut signals {
            // The lock is held to the end, so that no other thread makes a new file.
            let live = super::live();
            live.iter().for_each(|path| _ = std::fs::remove_file(path));
            _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    }

    /// Whether the parent, such as `nohup`, asked that `signal` have no effect.
    fn is_ignored(signal: c_int) -> bool {
        // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            libc::sigaction(signal, std::ptr::null(), &raw mut action) == 0
                && action.sa_sigaction == libc::SIG_IGN
        }
    }
}
