//! One small file of the player's: read with care, and replaced at once or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use onigokko_document::{Fault, Table};

const MOST_BYTES: usize = 1 << 20;

pub trait Stored: Default {
    const VERSION: u64;

    fn read(table: &mut Table<'_>) -> Result<Self, Fault>;

    fn text(&self) -> String;
}

pub struct Kept<T> {
    pub value: T,
    /// `None` if writing there would lose something.
    pub path: Option<PathBuf>,
    pub complaint: Option<String>,
}

impl<T: Stored> Kept<T> {
    pub fn open(path: Option<PathBuf>) -> Self {
        let (value, is_writable, complaint) = match path.as_deref().map(read) {
            None => (T::default(), false, None),
            Some(Ok(value)) => (value, true, None),
            Some(Err(Unread::Kept(cause))) => (
                T::default(),
                false,
                Some(format!("{cause}\nIt is left as it is, and changes are not saved.")),
            ),
            Some(Err(Unread::SetAside(cause, aside))) => (
                T::default(),
                true,
                Some(format!("{cause}\nIt is set aside as {}", aside.display())),
            ),
        };
        complaint.iter().for_each(|complaint| tracing::warn!("{complaint}"));
        Self { value, path: path.filter(|_| is_writable), complaint }
    }
}

enum Unread {
    Kept(String),
    SetAside(String, PathBuf),
}

fn read<T: Stored>(path: &Path) -> Result<T, Unread> {
    let (name, mut bytes) = (path.display().to_string(), Vec::new());
    match File::open(path).and_then(|file| file.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes))
    {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(T::default()),
        Err(error) => return Err(Unread::Kept(format!("cannot read {name}: {error}"))),
        Ok(_) => {}
    }
    let mut is_newer = false;
    let reader = |table: &mut Table<'_>| {
        is_newer = table.version(u64::MAX)? > T::VERSION;
        table.version(T::VERSION).and_then(|_| T::read(table))
    };
    let outcome = onigokko_document::limit(&name, &bytes, MOST_BYTES)
        .and_then(|()| onigokko_document::read(&name, &bytes, reader));
    outcome.map_err(|error| match (!is_newer).then(|| set_aside(path)) {
        Some(Ok(aside)) => Unread::SetAside(error.to_string(), aside),
        _ => Unread::Kept(error.to_string()),
    })
}

fn set_aside(path: &Path) -> io::Result<PathBuf> {
    let mut names =
        (1..u32::MAX).map(|number| path.with_extension(format!("damaged-{number}.toml")));
    let aside = names.find(|name| !name.exists()).ok_or(ErrorKind::AlreadyExists)?;
    fs::rename(path, &aside).map(|()| aside)
}

pub fn update<T: Stored>(path: PathBuf, change: impl FnOnce(&mut T)) {
    let attempt = || {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // Held from the read to the write, so that two games take turns.
        let turn = File::create(path.with_extension("lock"))?;
        turn.lock()?;
        let Kept { mut value, path: Some(path), .. } = Kept::<T>::open(Some(path.clone())) else {
            return Ok(());
        };
        change(&mut value);
        // A settings file is often a link into a folder of dotfiles, and must stay one.
        replace(&path.canonicalize().unwrap_or(path), value.text().as_bytes()).map(drop)
    };
    attempt().unwrap_or_else(|error| tracing::warn!("cannot save {}: {error}", path.display()));
}

/// Swaps in a new file at once, so that neither a kill nor a second game leaves a mixture. Gives it
/// open for appending.
pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<File> {
    let draft = path.with_extension(format!("{}.tmp", std::process::id()));
    let attempt = || {
        let mut file = File::create(&draft)?;
        file.write_all(bytes).and_then(|()| file.sync_data())?;
        fs::rename(&draft, path).map(|()| file)
    };
    attempt().inspect_err(|_| drop(fs::remove_file(&draft)))
}
