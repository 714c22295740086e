//! Delivers a module whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::input::is_dash;
use crate::temporary::Temporary;

/// Linux's limit on a chain of symbolic links.
const MAX_LINKS: usize = 40;
/// No write crosses a multiple of this, so Linux can back each with one run of pages. It would back
/// a larger one with huge pages, which in a virtual machine are often cold and slow to fill.
const STRIDE_BYTES: usize = 256 << 10;

/// Nothing reaches the destination before [`Self::commit`].
pub enum Output {
    Nowhere,
    /// A stream cannot take back what it was given, so the module waits in memory.
    Stream {
        held: Vec<u8>,
        path: Option<PathBuf>,
    },
    /// A new file beside the old one, which it replaces in one step.
    File {
        new: File,
        temporary: Temporary,
        length: usize,
        path: PathBuf,
    },
}

pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || path == Path::new("/dev/stdout")
}

pub fn is_nowhere(path: &Path) -> bool {
    path == Path::new("/dev/null")
}

impl Output {
    pub fn open(path: &Path) -> io::Result<Self> {
        if is_nowhere(path) {
            return Ok(Self::Nowhere);
        } else if is_stdout(path) {
            return Ok(Self::Stream { held: Vec::new(), path: None });
        }
        let old = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            old => Some(old?),
        };
        let is_special = old.as_ref().is_some_and(|old| !old.is_file());
        let Some(path) = follow_links(path).filter(|_| !is_special) else {
            return Ok(Self::Stream { held: Vec::new(), path: Some(path.to_owned()) });
        };
        if old.is_some() {
            // Renaming would get past a file's being read-only.
            File::options().append(true).open(&path)?;
        }
        let mut options = File::options();
        #[cfg(unix)]
        if old.is_some() {
            // No one else may open it before it has the old file's permissions.
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let (new, temporary) = Temporary::create(path.parent().unwrap_or(Path::new("")), &options)?;
        if let Some(old) = old {
            inherit(&new, &old)?;
        }
        Ok(Self::File { new, temporary, length: 0, path })
    }

    pub fn commit(self) -> io::Result<()> {
        match self {
            Self::Nowhere => Ok(()),
            Self::Stream { held, path: Some(path) } => fs::write(path, held),
            Self::Stream { held, path: None } => {
                let mut stdout = io::stdout().lock();
                stdout.write_all(&held).and_then(|()| stdout.flush())
            }
            Self::File { temporary, path, .. } => temporary.rename(&path),
        }
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Nowhere => Ok(bytes.len()),
            Self::Stream { held, .. } => {
                held.try_reserve(bytes.len())?;
                held.write(bytes)
            }
            Self::File { new, length, .. } => {
                let room = STRIDE_BYTES - *length % STRIDE_BYTES;
                let written = new.write(&bytes[..bytes.len().min(room)])?;
                *length += written;
                Ok(written)
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The file that `path` leads to, which may not exist yet. `None` if it leads through an open
/// descriptor, such as `/dev/fd/3`, whose holder would not see a replacement.
fn follow_links(path: &Path) -> Option<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MAX_LINKS {
        if path.starts_with("/dev/fd") || path.starts_with("/proc") {
            break;
        }
        let Ok(target) = fs::read_link(&path) else { return Some(path) };
        path.set_file_name(target);
    }
    None
}

fn inherit(new: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root may give a file away; others keep the group if they are in it.
        let _ = fchown(new, Some(old.uid()), Some(old.gid()))
            .or_else(|_| fchown(new, None, Some(old.gid())));
    }
    new.set_permissions(old.permissions())
}
