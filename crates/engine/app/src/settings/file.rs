//! One small file of the player's: read with care, and replaced at once or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use onigokko_document::{Error, Fault, Table, plain};

use super::salvage::{Salvaged, salvage};
use crate::output::replace;
use crate::settings::edit::apply_changes;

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
    /// The file's text, with its bad lines made comments. `None` if there is no file to keep.
    text: Option<String>,
}

impl<T: Stored> StoredFile<T> {
    pub fn open(path: Option<PathBuf>, defaults: &T) -> Self {
        // Reading may set the file aside. Where no turn can be had, as in a read-only home, it cannot.
        let _turn = path.as_deref().filter(|path| path.exists()).map(take_a_turn);
        let file = Self::open_in_turn(path, defaults);
        if let Some(complaint) = &file.complaint {
            tracing::warn!("{complaint}");
        }
        file
    }

    fn open_in_turn(path: Option<PathBuf>, defaults: &T) -> Self {
        let fresh = |path, complaint| Self { value: defaults.clone(), path, complaint, text: None };
        let left_alone = |cause: String| {
            fresh(None, Some(format!("{cause}\nIt is left as it is, and changes are not saved.")))
        };
        let Some(path) = path else { return fresh(None, None) };
        let name = plain(path.display());
        let mut bytes = Vec::new();
        match File::open(&path)
            .and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
        {
            Err(error) if error.kind() == ErrorKind::NotFound => return fresh(Some(path), None),
            Err(error) => return left_alone(format!("cannot read {name}: {error}")),
            Ok(_) => {}
        }

        let is_from_a_newer_game = version(&bytes) > T::VERSION;
        let text = onigokko_document::text(&name, &bytes).ok().filter(|_| !is_from_a_newer_game);
        let parse = |text: &str| defaults.parse(&name, text.as_bytes());
        if let Some(Salvaged { value, text, mistakes }) =
            text.and_then(|text| salvage(&text, parse))
        {
            return Self {
                value,
                path: Some(path),
                complaint: complaint(&mistakes),
                text: Some(text),
            };
        }

        let cause = defaults.parse(&name, &bytes).err().map(|error| error.to_string());
        let cause = cause.unwrap_or_else(|| format!("{name} is damaged"));
        match (!is_from_a_newer_game).then(|| set_aside(&path)) {
            Some(Ok(aside)) => {
                let aside = plain(aside.display());
                fresh(Some(path), Some(format!("{cause}\nIt is set aside as {aside}")))
            }
            _ => left_alone(cause),
        }
    }
}

/// The first mistake is shown whole, and each other by its place and cause.
fn complaint(mistakes: &[Error]) -> Option<String> {
    let (first, others) = mistakes.split_first()?;
    let mut text = first.to_string();
    for other in others {
        text.extend(other.to_string().lines().take(1).map(|line| format!("\n{line}")));
    }
    Some(text + "\nThe rest of the file is kept.")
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
        let StoredFile { mut value, path: writable, complaint, text } =
            StoredFile::open_in_turn(Some(path.clone()), defaults);
        // A bad line has been reported at the start, but the whole file may have gone bad since.
        if let Some(complaint) = complaint.filter(|_| text.is_none()) {
            tracing::warn!("{complaint}");
        }
        let Some(path) = writable else { return Ok(()) };
        let before = value.text();
        change(&mut value);
        let text = match text {
            Some(text) => apply_changes(&text, &before, &value.text()).map_err(io::Error::other)?,
            None => value.text(),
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
