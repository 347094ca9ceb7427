//! Reads and updates one of the player's files. A damaged file is never overwritten, and each write
//! is atomic.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use onigokko_document::{Error, Fault, Table, printable};

use super::salvage::{Salvaged, salvage};
use crate::output::replace;
use crate::settings::edit::apply_changes;

const MAX_BYTES: usize = 1 << 20;

/// The contents of one of the player's files.
pub trait Stored: Clone + Send + 'static {
    /// The newest version of its format.
    const VERSION: u64;

    /// Returns a copy of `self`, updated with the values in `table`.
    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault>;

    /// The whole value as TOML.
    fn text(&self) -> String;

    /// Parses a file, using `self` for the defaults. `name` is the file's name in error messages.
    fn parse(&self, name: &str, bytes: &[u8]) -> Result<Self, Error> {
        onigokko_document::check_size(name, bytes, MAX_BYTES)?;
        onigokko_document::read(name, bytes, |table| {
            table.version(Self::VERSION).and_then(|_| self.read(table))
        })
    }
}

/// The result of reading a file, which may be missing or damaged.
pub struct StoredFile<T> {
    pub value: T,
    /// Where to save changes. It is `None` if saving would destroy data that could not be read.
    pub path: Option<PathBuf>,
    /// A message for the player about anything that was wrong with the file.
    pub warning: Option<String>,
    /// The file's text, with its bad lines commented out. It is `None` if there is no text to keep.
    text: Option<String>,
}

impl<T: Stored> StoredFile<T> {
    /// Reads the file at `path` under its lock, and logs any warning. `defaults` supplies whatever
    /// is missing or damaged, and everything if `path` is `None`.
    pub fn open(path: Option<PathBuf>, defaults: &T) -> Self {
        // Lock the file, because reading may rename it. If locking fails, as in a read-only home
        // folder, renaming would fail too.
        let _lock = path.as_deref().filter(|path| path.exists()).map(lock_file);
        let file = Self::open_locked(path, defaults);
        if let Some(warning) = &file.warning {
            tracing::warn!("{warning}");
        }
        file
    }

    /// Reads the file, keeping as much of it as is valid. The caller holds the file's lock, if that
    /// could be taken.
    ///
    /// A missing or unusable file gives `defaults`. A wholly damaged file is renamed, so that a
    /// fresh one can be saved. A file that cannot be read, or that a newer game wrote, is left in
    /// place and never written.
    fn open_locked(path: Option<PathBuf>, defaults: &T) -> Self {
        let Some(path) = path else { return Self::with_defaults(defaults, None, None) };
        let name = printable(path.display());
        let bytes = match read_limited(&path) {
            Ok(bytes) => bytes,
            Err(error) if error.kind() == ErrorKind::NotFound => {
                return Self::with_defaults(defaults, Some(path), None);
            }
            Err(error) => {
                return Self::left_alone(defaults, &format!("cannot read {name}: {error}"));
            }
        };

        // `salvage` comments out bad lines until the rest parses. A newer game's file is not
        // salvaged, because its unknown keys are not mistakes.
        let is_from_newer_game = stated_version(&bytes) > T::VERSION;
        let text = onigokko_document::text(&name, &bytes).ok().filter(|_| !is_from_newer_game);
        let parse = |text: &str| defaults.parse(&name, text.as_bytes());
        if let Some(Salvaged { value, text, mistakes }) =
            text.and_then(|text| salvage(&text, parse))
        {
            let warning = describe_mistakes(&mistakes);
            return Self { value, path: Some(path), warning, text: Some(text) };
        }

        // Nothing is usable. Move a damaged file aside, but leave a newer game's file where it is.
        let cause = defaults.parse(&name, &bytes).err().map(|error| error.to_string());
        let cause = cause.unwrap_or_else(|| format!("{name} is damaged"));
        if !is_from_newer_game && let Ok(aside) = set_aside(&path) {
            let aside = printable(aside.display());
            let warning = format!("{cause}\nIt is set aside as {aside}");
            return Self::with_defaults(defaults, Some(path), Some(warning));
        }
        Self::left_alone(defaults, &cause)
    }

    /// The result for a file that gave no values. Changes are saved to `path`, if there is one.
    fn with_defaults(defaults: &T, path: Option<PathBuf>, warning: Option<String>) -> Self {
        Self { value: defaults.clone(), path, warning, text: None }
    }

    /// Uses the defaults, and never writes to the file.
    fn left_alone(defaults: &T, cause: &str) -> Self {
        let warning = format!("{cause}\nIt is left as it is, and changes are not saved.");
        Self::with_defaults(defaults, None, Some(warning))
    }
}

/// Reads as much of the file as is valid, without locking, moving or writing anything. Returns
/// `None` if the file is missing or unusable.
pub fn peek<T: Stored>(path: &Path, defaults: &T) -> Option<T> {
    let bytes = read_limited(path).ok().filter(|bytes| stated_version(bytes) <= T::VERSION)?;
    let text = onigokko_document::text("", &bytes).ok()?;
    Some(salvage(&text, |text: &str| defaults.parse("", text.as_bytes()))?.value)
}

/// Reads at most one byte more than the limit, which is enough for the parser to reject the file.
fn read_limited(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Shows the first mistake in full, and only the location and cause of each later one.
fn describe_mistakes(mistakes: &[Error]) -> Option<String> {
    let (first, others) = mistakes.split_first()?;
    let mut text = first.to_string();
    for other in others {
        text.extend(other.to_string().lines().take(1).map(|line| format!("\n{line}")));
    }
    Some(text + "\nThe rest of the file is kept.")
}

/// The version that a file states, even if it has other mistakes. It is 0 if there is none.
fn stated_version(bytes: &[u8]) -> u64 {
    // Any version is accepted here. Errors in the rest of the file are ignored.
    let mut stated = 0;
    onigokko_document::read("", bytes, |table| {
        table.version(u64::MAX).map(|version| stated = version)
    })
    .ok();
    stated
}

/// Renames the file to an unused name such as `settings.damaged-1.toml`, and returns that name.
fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names =
        (1..u32::MAX).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside).map(|()| aside)
}

/// Reads the file, applies `change` and writes it back, all under its lock. A failure is logged.
pub fn update<T: Stored>(path: PathBuf, defaults: &T, change: impl FnOnce(&mut T)) {
    if let Err(error) = try_update(&path, defaults, change) {
        tracing::warn!("cannot save {}: {error}", printable(path.display()));
    }
}

/// Does the work of [`update`], keeping the user's comments and layout. It writes nothing if saving
/// would destroy data that could not be read.
fn try_update<T: Stored>(path: &Path, defaults: &T, change: impl FnOnce(&mut T)) -> io::Result<()> {
    if let Some(folder) = path.parent() {
        fs::create_dir_all(folder)?;
    }
    let _lock = lock_file(path)?;
    let StoredFile { mut value, path: writable, warning, text } =
        StoredFile::open_locked(Some(path.to_owned()), defaults);

    // `text` is `None` if none of the file could be used. Only that is worth a new warning, because
    // single bad lines were reported at start-up.
    if let Some(warning) = warning
        && text.is_none()
    {
        tracing::warn!("{warning}");
    }
    let Some(path) = writable else { return Ok(()) };

    let before = value.text();
    change(&mut value);
    let text = match text {
        Some(text) => apply_changes(&text, &before, &value.text()).map_err(io::Error::other)?,
        None => value.text(),
    };
    replace(&path, text.as_bytes()).map(drop)
}

/// Takes the lock that stops two running games from updating `path` at the same time. Dropping the
/// returned file releases it.
fn lock_file(path: &Path) -> io::Result<File> {
    let lock = File::create(path.with_extension("lock"))?;
    lock.lock()?;
    Ok(lock)
}
