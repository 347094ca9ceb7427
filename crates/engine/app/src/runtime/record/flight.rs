//! The flight recorder, which keeps complete recordings of recent runs in the user's state folder.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use onigokko_world::Sim;

use super::RecordingFile;
use crate::output::shell_word::shell_word;
use crate::output::{self, Deferred};

/// How many runs are kept, including `latest.onirec`.
const RUNS_KEPT: usize = 10;

impl RecordingFile {
    /// Starts the flight recorder, which records every run to the user's state folder. It also
    /// installs a panic hook that prints the recording's path. Returns `None` if the folder cannot
    /// be used.
    pub fn flight_recorder(program: &'static str, sim: &Sim) -> Option<Self> {
        let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join(program);
        let (path, recording_file) = Self::latest_in(&folder, sim)
            .inspect_err(|error| {
                tracing::warn!("this run is not kept in {}: {error}", folder.display())
            })
            .ok()?;
        tracing::info!("this run is kept in {}", path.display());

        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            previous_hook(panic);
            writeln!(
                io::stderr(),
                "The run up to this crash is in {}. See it again with: {program} replay {}",
                path.display(),
                shell_word(&path)
            )
            .ok();
        }));
        Some(recording_file)
    }

    /// Starts a recording in `folder`, and returns its path and the recording. The file is
    /// `latest.onirec`, or a numbered variant if another running game is using that name.
    ///
    /// The file is not opened until there is something to write. An older run with the same name is
    /// archived at that moment, so an empty run displaces nothing.
    fn latest_in(folder: &Path, sim: &Sim) -> io::Result<(PathBuf, Self)> {
        let (path, lock) = claim_unused_name(folder)?;
        let latest = path.clone();
        let folder = folder.to_owned();
        let open = move || archive(&folder, &latest).and_then(|()| output::open(&latest));
        let mut recording_file = Self::to_writer(Deferred::new(open), &path, sim)?;
        recording_file.lock = Some(lock);
        Ok((path, recording_file))
    }
}

/// Renames `latest` to the next name in the series `run-1.onirec`, `run-2.onirec` and so on, and
/// deletes the oldest runs.
fn archive(folder: &Path, latest: &Path) -> io::Result<()> {
    if !latest.exists() {
        return Ok(());
    }
    let lock = File::create(folder.join("runs.lock"))?;
    // Some file systems cannot lock. Carry on anyway, since only simultaneous starts need the lock.
    lock.lock().ok();

    let run_path = |number: u64| folder.join(format!("run-{number}.onirec"));
    let run_number = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number: u32 = name.strip_prefix("run-")?.strip_suffix(".onirec")?.parse().ok()?;
        // This rejects other spellings of a number, such as `run-01.onirec`.
        Some(u64::from(number)).filter(|&number| run_path(number) == entry.path())
    };
    let mut numbers: Vec<_> = folder.read_dir()?.flatten().filter_map(run_number).collect();
    numbers.sort_unstable();

    let next_number = numbers.last().map_or(1, |last| last + 1);
    fs::rename(latest, run_path(next_number))?;
    numbers.push(next_number);

    // Skip the newest runs, and delete the rest. The run that is starting also counts towards
    // `RUNS_KEPT`, so one fewer is kept here.
    for &old in numbers.iter().rev().skip(RUNS_KEPT - 1) {
        fs::remove_file(run_path(old)).ok();
    }
    Ok(())
}

/// Finds a file name that no other running game has locked, and returns it with its lock. It tries
/// `latest.onirec`, then `latest-2.onirec`, and so on.
fn claim_unused_name(folder: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let mut path = folder.join("latest.onirec");
    let mut number = 1;
    loop {
        let lock = File::create(path.with_extension("lock"))?;
        // `WouldBlock` means that another game holds the lock. Any other error means that locking
        // does not work here, so the name is used anyway.
        if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok((path, lock));
        }
        number += 1;
        path = folder.join(format!("latest-{number}.onirec"));
    }
}

#[cfg(test)]
mod tests {
    use onigokko_replay::Recording;
    use onigokko_world::Input;

    use super::*;
    use crate::assets::SceneSource;

    fn parse(bytes: &[u8]) -> Result<Recording, String> {
        Recording::parse_with(bytes, &crate::app::for_tests().registry)
    }

    /// This test runs itself in a child process, because the panic hook and the state folder are
    /// global to a process.
    #[cfg(target_os = "linux")]
    #[test]
    fn a_crash_says_where_its_run_is_kept() {
        const CRASH: &str = "ONIGOKKO_TEST_CRASH";
        if std::env::var_os(CRASH).is_some() {
            let sim = Sim::new(
                SceneSource::new(crate::app::for_tests(), "yard", Path::new(""), &[])
                    .load(&mut Vec::new())
                    .unwrap()
                    .scene,
                0,
            );
            let mut recording_file = RecordingFile::flight_recorder("sandbox", &sim).unwrap();
            recording_file.before_step(&Input::default());
            panic!("in the first step");
        }
        let folder = tempfile::tempdir().unwrap();
        let mut child = std::process::Command::new(std::env::current_exe().unwrap());
        child
            .args(["a_crash_says_where", "--nocapture"])
            .env(CRASH, "")
            .env("XDG_STATE_HOME", folder.path());
        let stderr = child.output().unwrap().stderr;
        let path = folder.path().join("sandbox/latest.onirec");
        assert!(
            String::from_utf8_lossy(&stderr)
                .contains(&format!("sandbox replay {}", path.display()))
        );
        assert_eq!(parse(&fs::read(path).unwrap()).unwrap().last_tick, 1);
    }

    #[test]
    fn two_games_at_once_keep_their_runs_in_two_files() {
        let folder = tempfile::tempdir().unwrap();
        let [(first, _), (second, _)] =
            &[(); 2].map(|()| claim_unused_name(folder.path()).unwrap());
        assert!(first.ends_with("latest.onirec") && second.ends_with("latest-2.onirec"));
    }

    #[test]
    fn the_last_ten_runs_are_kept_and_one_with_no_ticks_is_not() {
        let folder = tempfile::tempdir().unwrap();
        let scene = SceneSource::new(crate::app::for_tests(), "yard", Path::new(""), &[])
            .load(&mut Vec::new())
            .unwrap()
            .scene;
        for seed in 1..=13 {
            let sim = Sim::new(scene.clone(), seed);
            let (_, mut recording_file) = RecordingFile::latest_in(folder.path(), &sim).unwrap();
            if seed < 13 {
                recording_file.before_step(&Input::default());
            }
            recording_file.finish(&sim).unwrap();
        }
        let seed =
            |name: &str| Some(parse(&fs::read(folder.path().join(name)).ok()?).unwrap().seed);
        assert_eq!(seed("latest.onirec"), Some(12));
        let kept: Vec<_> =
            (1..=13).filter_map(|number| seed(&format!("run-{number}.onirec"))).collect();
        assert_eq!(kept, Vec::from_iter(3..=11));
    }
}
