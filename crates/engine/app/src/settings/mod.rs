//! The settings, best scores and progress that last between runs, stored in the platform's usual folders.
//! Only the `play` command changes these files.

mod bindings;
mod clashes;
mod controls;
mod edit;
mod file;
mod jobs;
mod migration;
mod progress;
mod rebinding;
mod salvage;
mod scores;
pub(crate) mod sound_device;
pub mod test_game;
mod values;

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

pub use bindings::{Bindings, DeviceBindings};
pub(crate) use clashes::check_default_controls;
pub use controls::{ARROW_KEYS, Control, HandControl, Named, Role};
pub use file::Stored;
use file::StoredFile;
pub use jobs::{BoundDevice, Job};
pub use progress::SavedProgress;
pub use rebinding::held_controls;
pub(crate) use scores::Party;
pub use scores::{Score, Scores};
pub use values::{Group, Setting, SettingValue, Settings};

type Write = Box<dyn FnOnce() + Send>;

/// Where the settings of `game` are stored, if the user has a folder for settings.
fn settings_path(game: &str) -> Option<PathBuf> {
    Some(dirs::config_dir()?.join(game).join("settings.toml"))
}

/// The player's settings and scores. Changes are saved on a background thread.
pub struct Store {
    pub settings: Settings,
    pub scores: Scores,
    pub progress: SavedProgress,
    /// Whether a person has the second seat. This is not saved, so each run starts with one player.
    pub has_guest: bool,
    /// Whether the pause menu offers to replay the inputs so far on an edited scene.
    pub can_catch_up: bool,
    /// Problems that were found when reading the files, to show to the player.
    pub warnings: Vec<String>,
    /// The names of the sound devices that the menu offers.
    pub sound_devices: Vec<String>,
    /// The path of each file, and the defaults for the keys that it omits. `None` if it is not
    /// saved.
    settings_file: Option<(PathBuf, Settings)>,
    scores_file: Option<(PathBuf, Scores)>,
    progress_file: Option<(PathBuf, SavedProgress)>,
    writer: Option<(Sender<Write>, JoinHandle<()>)>,
}

impl Store {
    /// A store that saves nothing.
    pub fn new(settings: Settings, scores: Scores) -> Self {
        Self {
            settings,
            scores,
            progress: SavedProgress::default(),
            has_guest: false,
            can_catch_up: false,
            warnings: Vec::new(),
            sound_devices: Vec::new(),
            settings_file: None,
            scores_file: None,
            progress_file: None,
            writer: None,
        }
    }

    /// Opens the files of `game`, using this store's values as the defaults.
    pub fn open(&self, game: &str) -> Self {
        let data_path = |name| dirs::data_dir().map(|folder| folder.join(game).join(name));
        let scores_path = data_path("scores.toml").filter(|_| self.scores.are_kept());
        self.open_files(settings_path(game), scores_path, data_path("progress.toml"))
    }

    /// The settings that [`Self::open`] would give. This changes no file, even a damaged one.
    pub fn saved_settings(&self, game: &str) -> Settings {
        let saved = settings_path(game).and_then(|path| file::peek(&path, &self.settings));
        saved.unwrap_or_else(|| self.settings.clone())
    }

    /// Reads the three files, using this store's values as the defaults, and starts the thread that
    /// saves changes. A file whose path is `None` is neither read nor saved.
    fn open_files(
        &self,
        settings: Option<PathBuf>,
        scores: Option<PathBuf>,
        progress: Option<PathBuf>,
    ) -> Self {
        let settings = StoredFile::open(settings, &self.settings);
        let scores = StoredFile::open(scores, &self.scores);
        let progress = StoredFile::open(progress, &self.progress);

        let (sender, writes) = mpsc::channel::<Write>();
        let writer = thread::Builder::new().name("store".into()).spawn(move || {
            for write in writes {
                write();
            }
        });

        Self {
            settings: settings.value,
            scores: scores.value,
            progress: progress.value,
            has_guest: self.has_guest,
            can_catch_up: false,
            warnings: [settings.warning, scores.warning, progress.warning]
                .into_iter()
                .flatten()
                .collect(),
            sound_devices: Vec::new(),
            // Each writable path is kept with the defaults, which a save needs to read the file
            // again.
            settings_file: settings.path.zip(Some(self.settings.clone())),
            scores_file: scores.path.zip(Some(self.scores.clone())),
            progress_file: progress.path.zip(Some(self.progress.clone())),
            writer: writer.ok().map(|thread| (sender, thread)),
        }
    }

    /// Applies `change`, and saves only the settings that it altered. An override from a
    /// command-line flag is therefore not saved.
    pub fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        let after = self.settings.clone();
        // A player who switches the lessons back on wants to see them again.
        if after.lessons && !before.lessons {
            self.change_progress(|progress| progress.known_lessons = 0);
        }

        self.queue_save(self.settings_file.clone(), move |saved: &mut Settings| {
            saved.copy_changes(&before, &after)
        });
    }

    /// Applies `change` to the player's progress, and saves it.
    pub fn change_progress(&mut self, change: impl Fn(&mut SavedProgress) + Send + 'static) {
        change(&mut self.progress);
        self.queue_save(self.progress_file.clone(), change);
    }

    /// Saves `score` if it is a new best for `scene`.
    pub fn record(&mut self, scene: &'static str, party: Party, score: Score) {
        if self.scores.record(scene, party, score) {
            self.queue_save(self.scores_file.clone(), move |saved: &mut Scores| {
                saved.record(scene, party, score);
            });
        }
    }

    /// Queues `change` for the writer thread, which applies it to a file on disk. `file` is that
    /// file's path and default contents, or `None` if it is not saved.
    ///
    /// The writer reads the file again first, because the player or another copy of the game may
    /// have edited it.
    fn queue_save<T: Stored>(
        &self,
        file: Option<(PathBuf, T)>,
        change: impl FnOnce(&mut T) + Send + 'static,
    ) {
        if let Some(((path, defaults), (writer, _))) = file.zip(self.writer.as_ref()) {
            writer.send(Box::new(move || file::update(path, &defaults, change))).ok();
        }
    }

    /// Waits for all queued writes to finish. Later changes are not saved.
    pub fn close(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            thread.join().ok();
        }
    }
}

impl Drop for Store {
    fn drop(&mut self) {
        self.close();
    }
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::path::Path;

    use onigokko_world::Difficulty;

    use super::*;

    fn open(folder: &Path) -> Store {
        let mut defaults = Store::new(Settings::default(), Scores::new("round", &["yard", "roof"]));
        defaults.progress.lesson_names = &["walk", "jump", "climb"];
        defaults.open_files(
            Some(folder.join("new/settings.toml")),
            Some(folder.join("new/scores.toml")),
            Some(folder.join("new/progress.toml")),
        )
    }

    #[test]
    fn scores_with_a_guest_are_kept_apart() {
        let folder = tempfile::tempdir().unwrap();
        open(folder.path()).record("yard", Party::Together, won(900));
        open(folder.path()).record("yard", Party::Alone, won(400));
        let scores = &open(folder.path()).scores;
        let best = |party| scores.best("yard", party, Difficulty::Normal, false);
        assert_eq!([Party::Alone, Party::Together].map(best), [400, 900]);
    }

    #[test]
    fn lessons_and_the_shortest_track_come_back_and_switching_lessons_on_forgets_them() {
        use onigokko_world::{Pose, Track};
        let track = |ticks| {
            let poses = vec![Pose::new(glam::vec3(0.1, 1e-7, -3.0), 0.7, 0.2); 2];
            std::sync::Arc::new(Track { ticks, poses })
        };
        let folder = tempfile::tempdir().unwrap();
        for ticks in [90, 70, 80] {
            open(folder.path()).change_progress(move |progress| {
                progress.known_lessons |= 0b101;
                progress.record_track("yard", &track(ticks));
            });
        }
        let mut store = open(folder.path());
        assert_eq!(store.warnings, [""; 0]);
        assert_eq!(store.progress.known_lessons, 0b101);
        assert_eq!(store.progress.best_track("yard"), Some(&track(70)));

        store.change(|settings| settings.lessons = false);
        store.change(|settings| settings.lessons = true);
        drop(store);
        assert_eq!(open(folder.path()).progress.known_lessons, 0);
    }

    fn with_settings(text: &[u8]) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::create_dir(folder.path().join("new")).unwrap();
        fs::write(folder.path().join("new/settings.toml"), text).unwrap();
        folder
    }

    #[test]
    fn every_setting_comes_back_and_a_flag_is_not_saved() {
        let folder = tempfile::tempdir().unwrap();
        let mut store = open(folder.path());
        store.settings.digital = true;
        store.change(|settings| {
            settings.difficulty = Difficulty::Hard;
            for mut setting in settings.table() {
                if setting.key != "digital" {
                    setting.value.adjust(-1);
                }
            }
        });
        let expected = Settings { digital: false, ..store.settings.clone() };
        drop(store);
        assert_ne!(expected, Settings::default());
        assert_eq!(open(folder.path()).settings, expected);
    }

    #[test]
    fn a_change_keeps_the_users_comments_order_and_spellings() {
        let typed = "# Mine\nSmooth-Turn = false  # or I feel ill\n\n[keyboard] # on the laptop\njump = 'space'\n# The end\n";
        let changed =
            typed.replace("false  # or I feel ill\n", "true  # or I feel ill\nteleport = true\n");
        for (text, expected) in [
            (typed, &*changed),
            (&format!("\u{feff}{}", typed.replace('\n', "\r\n")), &changed),
            ("# Nothing yet", "# Nothing yet\nsmooth_turn = true\nteleport = true\n"),
        ] {
            let folder = with_settings(text.as_bytes());
            open(folder.path()).change(|settings| {
                settings.smooth_turn = true;
                settings.teleport = true;
            });
            assert_eq!(
                fs::read_to_string(folder.path().join("new/settings.toml")).unwrap(),
                expected
            );
        }
    }

    #[test]
    fn two_copies_at_once_lose_neither_a_setting_nor_a_score() {
        let folder = tempfile::tempdir().unwrap();
        let mut first = open(folder.path());
        let mut second = open(folder.path());
        first.change(|settings| settings.teleport = true);
        second.change(|settings| settings.left_handed = true);
        first.record("yard", Party::Alone, won(900));
        first.record("roof", Party::Alone, Score { endless: true, is_won: false, ..won(5) });
        second.record("yard", Party::Alone, won(400));
        second.record("roof", Party::Alone, won(70));
        drop((first, second));
        let store = open(folder.path());
        assert!(store.settings.teleport && store.settings.left_handed);
        let bests = [("yard", false), ("roof", false), ("roof", true)];
        let bests = bests.map(|(scene, endless)| {
            store.scores.best(scene, Party::Alone, Difficulty::Normal, endless)
        });
        assert_eq!(bests, [900, 70, 5]);
    }

    fn won(points: u32) -> Score {
        Score { difficulty: Difficulty::Normal, endless: false, is_won: true, points }
    }

    #[test]
    fn the_scores_of_version_1_stay_apart_from_new_ones() {
        let folder = with_settings(b"");
        let path = folder.path().join("new/scores.toml");
        fs::write(&path, "version = 1\n\n[round]\nnormal = 900 # at last\n\n[endless]\nhard = 7\n")
            .unwrap();
        assert!(open(folder.path()).scores.has_a_win("yard"));
        open(folder.path()).record("yard", Party::Alone, won(400));
        let scores = &open(folder.path()).scores;
        let text = fs::read_to_string(path).unwrap();
        assert!(text.starts_with("version = 2") && text.contains("900 # at last"), "{text}");
        let normal = Difficulty::Normal;
        assert_eq!(
            (
                scores.best("yard", Party::Alone, normal, false),
                scores.earlier_best("yard", normal, false)
            ),
            (400, 900)
        );
        assert_eq!(scores.earlier_best("yard", Difficulty::Hard, true), 7);
    }

    #[test]
    fn a_new_binding_and_the_language_are_saved() {
        let folder = with_settings(b"[keyboard]\njump = 'J' # mine\n");
        open(folder.path()).change(|settings| {
            settings.language = Some(crate::Language::Japanese);
            settings.bindings.bind(BoundDevice::Gamepad, 0, 1);
        });
        let settings = &open(folder.path()).settings;
        assert_eq!(
            (
                settings.bindings.gamepad.control(Job::Select).unwrap().name(),
                settings.bindings.keyboard.control(Job::Jump).unwrap().name()
            ),
            ("B", "J")
        );
        assert_eq!(settings.language, Some(crate::Language::Japanese));
    }

    #[test]
    fn copies_that_start_together_on_a_damaged_file_set_it_aside_once_and_all_save() {
        const COPIES: usize = 8;
        for _ in 0..20 {
            let folder = with_settings(b"speed = 9");
            let start = std::sync::Barrier::new(COPIES);
            let flip =
                |settings: &mut Settings, copy: usize| settings.table()[copy].value.adjust(-1);
            thread::scope(|scope| {
                for copy in 0..COPIES {
                    let folder = folder.path();
                    let start = &start;
                    scope.spawn(move || {
                        start.wait();
                        open(folder).change(|settings| flip(settings, copy));
                    });
                }
            });
            let mut expected = Settings::default();
            for copy in 0..COPIES {
                flip(&mut expected, copy);
            }
            assert_eq!(open(folder.path()).settings, expected);
            assert!(!folder.path().join("new/settings.damaged-2.toml").exists());
        }
    }

    #[test]
    fn each_damaged_file_is_set_aside_whole_and_reported() {
        let folder = with_settings(b"");
        for (number, damage) in [(1, &b"speed = 9"[..]), (2, b"\xff\x00")] {
            fs::write(folder.path().join("new/settings.toml"), damage).unwrap();
            let mut store = open(folder.path());
            let aside = format!("settings.damaged-{number}.toml");
            assert!(
                store.warnings[0].contains("settings.toml:1") && store.warnings[0].contains(&aside)
            );
            store.change(|settings| settings.teleport = true);
            drop(store);
            assert_eq!(fs::read(folder.path().join("new").join(aside)).unwrap(), damage);
            assert!(open(folder.path()).settings.teleport);
        }
    }

    #[test]
    fn a_bad_line_is_reported_and_costs_no_other_setting() {
        let good = "teleport = true\n[keyboard]\njump = 'J'\n";
        for (before, after, said) in [
            ("volume = 50\n", "", "`volume`"),
            ("volume = 50%\nlanguage = en\n", "", "settings.toml:2:"),
            ("volme = 0.5\n", "", "did you mean `volume`?"),
            ("", "grab = 'Rr'\n", "Rr"),
            ("", "walk = [\n'A',\n'nope',\n'S',\n'W',\n]\n", "nope"),
            ("", "[gampad]\ngrab = 'Q'\n", "did you mean `gamepad`?"),
        ] {
            let typed = format!("{before}{good}{after}");
            let folder = with_settings(typed.as_bytes());
            let file = folder.path().join("new/settings.toml");
            let mut store = open(folder.path());
            assert!(store.warnings[0].contains(said), "{}", store.warnings[0]);
            assert_eq!(store.settings, Settings::default().parse("", good.as_bytes()).unwrap());
            assert_eq!(fs::read_to_string(&file).unwrap(), typed);

            store.change(|settings| settings.left_handed = true);
            drop(store);
            let saved = fs::read_to_string(&file).unwrap();
            assert!(typed.lines().all(|line| saved.contains(line)), "{saved}");
            let settings = &open(folder.path()).settings;
            assert!(settings.teleport && settings.left_handed);
        }
    }

    #[test]
    fn a_bad_score_costs_no_other() {
        let folder = with_settings(b"");
        open(folder.path()).record("yard", Party::Alone, won(400));
        let file = folder.path().join("new/scores.toml");
        fs::write(&file, fs::read_to_string(&file).unwrap() + "oops = -1\n").unwrap();
        let store = open(folder.path());
        assert!(store.warnings[0].contains("oops"));
        assert_eq!(store.scores.best("yard", Party::Alone, Difficulty::Normal, false), 400);
    }

    #[test]
    fn a_newer_games_file_is_left_alone() {
        let folder = with_settings(b"version = 2");
        let mut store = open(folder.path());
        assert!(store.warnings[0].contains("newer"));
        store.change(|settings| settings.teleport = true);
        drop(store);
        assert_eq!(fs::read(folder.path().join("new/settings.toml")).unwrap(), b"version = 2");
    }
}
