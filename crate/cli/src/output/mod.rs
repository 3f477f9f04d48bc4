//! Everything that is written: files that are replaced whole or not at all, standard output, and
//! complaints.

mod guard;

pub use guard::Files;

use crate::report::Status;
use faultline_api::{Error, Result};
use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt::{self, Display};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

/// Whether a file goes to standard output, which sends the report to standard error.
static IS_STDOUT_TAKEN: AtomicBool = AtomicBool::new(false);

/// The value of an option that names something to write. The command lists it in its [`Files`].
#[derive(Clone)]
pub enum Output {
    /// Given as `-`.
    Stdout,
    File(PathBuf),
}

impl From<OsString> for Output {
    fn from(name: OsString) -> Self {
        if name == "-" {
            Self::Stdout
        } else {
            Self::File(name.into())
        }
    }
}

impl Display for Output {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path().unwrap_or(Path::new("-")).display().fmt(out)
    }
}

impl Output {
    fn path(&self) -> Option<&Path> {
        match self {
            Self::Stdout => None,
            Self::File(path) => Some(path),
        }
    }

    /// The file's name without its ending.
    pub fn stem(&self) -> Option<Cow<'_, str>> {
        self.path()
            .map(|path| path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The ending of the file's name in lower case, which may be empty.
    pub fn ending(&self) -> Option<String> {
        self.path().map(|path| {
            path.extension()
                .unwrap_or_default()
                .to_string_lossy()
                .to_lowercase()
        })
    }

    pub fn write(&self, contents: impl AsRef<[u8]>) -> Result<()> {
        match self {
            Self::Stdout => stream(io::stdout(), contents.as_ref(), "standard output"),
            Self::File(path) => {
                replace(path, contents.as_ref()).map_err(|cause| unwritable(self, &cause))
            }
        }
    }
}

/// Prints one entry of the command's report.
pub fn report(text: &str) -> Result<()> {
    let line = format!("{text}\n");
    if IS_STDOUT_TAKEN.load(Ordering::Relaxed) {
        stream(io::stderr(), line.as_bytes(), "the report")
    } else {
        stream(io::stdout(), line.as_bytes(), "the report")
    }
}

/// Says what is wrong with the input or the usage, and returns the status for that.
pub fn complain(message: impl Display) -> Status {
    // If even this fails, the status is all that is left to tell.
    _ = writeln!(io::stderr(), "{message}");
    Status::BadInput
}

fn stream(mut out: impl Write, contents: &[u8], what: &str) -> Result<()> {
    match out.write_all(contents).and_then(|()| out.flush()) {
        // A reader that has seen enough, as `head` does, is no failure.
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(unwritable(what, &cause)),
        _ => Ok(()),
    }
}

fn unwritable(what: impl Display, cause: &io::Error) -> Error {
    // The full text may name a temporary file, which means nothing to the user.
    let reason = if cause.raw_os_error().is_some() {
        cause.to_string()
    } else {
        cause.kind().to_string()
    };
    Error::new(format!("Cannot write {what}: {reason}."))
}

/// Writes beside the file and then renames, so that a failure leaves the old one whole. Links and
/// permissions stay.
fn replace(path: &Path, contents: &[u8]) -> io::Result<()> {
    let existing = fs::metadata(path).ok();
    match &existing {
        // A device or a pipe cannot be replaced.
        Some(existing) if !existing.is_file() => return fs::write(path, contents),
        Some(existing) if existing.permissions().readonly() => {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        _ => {}
    }
    let target = resolved(path);
    let folder = target.parent().unwrap_or(Path::new("."));
    let mut draft = tempfile::Builder::new().make_in(folder, |name| fs::File::create_new(name))?;
    if let Some(existing) = existing {
        draft.as_file().set_permissions(existing.permissions())?;
    }
    draft.write_all(contents)?;
    draft.as_file().sync_all()?;
    draft
        .persist(target)
        .map(drop)
        .map_err(|failure| failure.error)
}

/// The one name of a file, which need not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let path = Path::new(".").join(path);
    let in_folder = || {
        Some(
            fs::canonicalize(path.parent()?)
                .ok()?
                .join(path.file_name()?),
        )
    };
    fs::canonicalize(&path)
        .ok()
        .or_else(in_folder)
        .unwrap_or(path)
}
