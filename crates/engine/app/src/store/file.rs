//! One small file of the player's: read with care, and replaced at once or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use onigokko_document::{Error, Fault, Table, plain};

use crate::edit::apply_changes;
use crate::output::replace;

const MOST_BYTES: usize = 1 << 20;

/// The contents of one of the player's files.
pub trait Stored: Clone + Send + 'static {
    /// The newest version of its format.
    const VERSION: u64;

    /// These defaults, with what `table` changes.
    fn read(&self, table: &mut Table<'_>) -> Result<Self, Fault>;

    /// As TOML.
    fn text(&self) -> String;

    /// Reads a file's bytes over these defaults. `name` is what errors call it.
    fn parse(&self, name: &str, bytes: &[u8]) -> Result<Self, Error> {
        onigokko_document::limit(name, bytes, MOST_BYTES)?;
        onigokko_document::read(name, bytes, |table| {
            table.version(Self::VERSION).and_then(|_| self.read(table))
        })
    }
}

pub struct StoredFile<T> {
    pub value: T,
    /// `None` if writing there would lose something.
    pub path: Option<PathBuf>,
    pub complaint: Option<String>,
}

impl<T: Stored> StoredFile<T> {
    pub fn open(path: Option<PathBuf>, defaults: &T) -> Self {
        // Reading may set the file aside. Where no turn can be had, as in a read-only home, it cannot.
        let _turn = path.as_deref().filter(|path| path.exists()).map(take_a_turn);
        Self::open_in_turn(path, defaults)
    }

    fn open_in_turn(path: Option<PathBuf>, defaults: &T) -> Self {
        let (value, is_writable, complaint) = match path.as_deref().map(|path| read(path, defaults))
        {
            None => (defaults.clone(), false, None),
            Some(Ok(value)) => (value, true, None),
            Some(Err(ReadFailure::StoredFile(cause))) => (
                defaults.clone(),
                false,
                Some(format!("{cause}\nIt is left as it is, and changes are not saved.")),
            ),
            Some(Err(ReadFailure::SetAside(cause, aside))) => (
                defaults.clone(),
                true,
                Some(format!("{cause}\nIt is set aside as {}", plain(aside.display()))),
            ),
        };
        complaint.iter().for_each(|complaint| tracing::warn!("{complaint}"));
        Self { value, path: path.filter(|_| is_writable), complaint }
    }
}

enum ReadFailure {
    StoredFile(String),
    SetAside(String, PathBuf),
}

fn read<T: Stored>(path: &Path, defaults: &T) -> Result<T, ReadFailure> {
    let (name, mut bytes) = (plain(path.display()), Vec::new());
    match File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(defaults.clone()),
        Err(error) => return Err(ReadFailure::StoredFile(format!("cannot read {name}: {error}"))),
        Ok(_) => {}
    }
    defaults.parse(&name, &bytes).map_err(|error| {
        match (version(&bytes) <= T::VERSION).then(|| set_aside(path)) {
            Some(Ok(aside)) => ReadFailure::SetAside(error.to_string(), aside),
            _ => ReadFailure::StoredFile(error.to_string()),
        }
    })
}

/// The version that a file states, whatever else is wrong with it; else 0.
fn version(bytes: &[u8]) -> u64 {
    let mut stated = 0;
    onigokko_document::read("", bytes, |table| table.version(u64::MAX).map(|it| stated = it)).ok();
    stated
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names =
        (1..u32::MAX).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside).map(|()| aside)
}

pub fn update<T: Stored>(path: PathBuf, defaults: &T, change: impl FnOnce(&mut T)) {
    let attempt = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        let _turn = take_a_turn(&path)?;
        let StoredFile { mut value, path: Some(path), .. } =
            StoredFile::open_in_turn(Some(path.clone()), defaults)
        else {
            return Ok(());
        };
        let before = value.text();
        change(&mut value);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => value.text(),
            bytes => {
                let bytes = bytes?;
                let text = onigokko_document::text("it", &bytes).map_err(io::Error::other)?;
                apply_changes(&text, &before, &value.text()).map_err(io::Error::other)?
            }
        };
        replace(&path, text.as_bytes()).map(drop)
    };
    attempt().unwrap_or_else(|error| {
        tracing::warn!("cannot save {}: {error}", plain(path.display()));
    });
}

/// Held from a read to the write that follows it, so that two games take turns.
fn take_a_turn(path: &Path) -> io::Result<File> {
    let turn = File::create(path.with_extension("lock"))?;
    turn.lock().map(|()| turn)
}
