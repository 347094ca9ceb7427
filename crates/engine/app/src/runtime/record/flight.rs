//! The flight recorder: keeps the last runs in the user's state folder, each one whole.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use onigokko_world::Sim;

use super::RecordingFile;
use crate::output::shell_word::shell_word;
use crate::output::{self, Deferred};

/// The one in `latest.onirec` among them.
const RUNS_KEPT: usize = 10;

impl RecordingFile {
    /// Also has a crash say where its run is.
    pub fn flight_recorder(sim: &Sim) -> Option<Self> {
        let program = sim.scene().registry.game;
        let folder = dirs::state_dir().or_else(dirs::data_local_dir)?.join(program);
        let (path, recording_file) = Self::latest_in(&folder, sim)
            .inspect_err(|error| {
                tracing::warn!("this run is not kept in {}: {error}", folder.display())
            })
            .ok()?;
        tracing::info!("this run is kept in {}", path.display());
        let report = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            report(panic);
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

    fn latest_in(folder: &Path, sim: &Sim) -> io::Result<(PathBuf, Self)> {
        let (path, claim) = free_name(folder)?;
        let (own, folder) = (path.clone(), folder.to_owned());
        let open = move || archive(&folder, &own).and_then(|()| output::open(&own));
        let mut recording_file = Self::writing(Deferred::new(open), &path, sim)?;
        recording_file.claim = Some(claim);
        Ok((path, recording_file))
    }
}

/// Renames `latest` to the next of `run-1.onirec`, `run-2.onirec`…, and removes the oldest.
fn archive(folder: &Path, latest: &Path) -> io::Result<()> {
    if !latest.exists() {
        return Ok(());
    }
    let turn = File::create(folder.join("runs.lock"))?;
    // Some file systems have no locks, and only two games that start together need one.
    turn.lock().ok();
    let named = |number: u64| folder.join(format!("run-{number}.onirec"));
    let number = |entry: fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let number: u32 = name.strip_prefix("run-")?.strip_suffix(".onirec")?.parse().ok()?;
        Some(u64::from(number)).filter(|&it| named(it) == entry.path())
    };
    let mut numbers: Vec<_> = folder.read_dir()?.flatten().filter_map(number).collect();
    numbers.sort_unstable();
    numbers.push(numbers.last().map_or(1, |last| last + 1));
    fs::rename(latest, named(numbers[numbers.len() - 1]))?;
    for &old in numbers.iter().rev().skip(RUNS_KEPT - 1) {
        fs::remove_file(named(old)).ok();
    }
    Ok(())
}

/// `latest.onirec`, or while other games have that, `latest-2.onirec` and so on.
fn free_name(folder: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(folder)?;
    let (mut path, mut number) = (folder.join("latest.onirec"), 1);
    loop {
        let claim = File::create(path.with_extension("lock"))?;
        if !matches!(claim.try_lock(), Err(TryLockError::WouldBlock)) {
            return Ok((path, claim));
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

    /// It runs itself again, since the hook and the state folder belong to a whole process.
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
            let mut recording_file = RecordingFile::flight_recorder(&sim).unwrap();
            recording_file.before_step(&Input::default());
            panic!("in the first step");
        }
        let folder = tempfile::tempdir().unwrap();
        let mut again = std::process::Command::new(std::env::current_exe().unwrap());
        again
            .args(["a_crash_says_where", "--nocapture"])
            .env(CRASH, "")
            .env("XDG_STATE_HOME", folder.path());
        let (said, path) =
            (again.output().unwrap().stderr, folder.path().join("sandbox/latest.onirec"));
        assert!(
            String::from_utf8_lossy(&said).contains(&format!("sandbox replay {}", path.display()))
        );
        assert_eq!(parse(&fs::read(path).unwrap()).unwrap().last_tick, 1);
    }

    #[test]
    fn two_games_at_once_keep_their_runs_in_two_files() {
        let folder = tempfile::tempdir().unwrap();
        let [(first, _), (second, _)] = &[(); 2].map(|()| free_name(folder.path()).unwrap());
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
