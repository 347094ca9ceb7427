//! What the player keeps between runs, in the platform's usual folders. Only `play` opens it.

mod bindings;
mod controls;
mod edit;
mod file;
mod rebinding;
mod salvage;
mod scores;
mod values;

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};
use std::thread::{self, JoinHandle};

pub use bindings::Bindings;
pub use controls::{Control, HandControl, Named, Role};
pub use file::Stored;
use file::StoredFile;
pub use rebinding::{BoundDevice, held_controls};
pub use scores::{Score, Scores};
pub use values::{Group, Setting, SettingValue, Settings};

type Job = Box<dyn FnOnce() + Send>;

pub struct Store {
    pub settings: Settings,
    pub scores: Scores,
    /// What went wrong in reading them, for the player to see.
    pub complaints: Vec<String>,
    /// Each with the defaults that it is read over.
    settings_file: Option<(PathBuf, Settings)>,
    scores_file: Option<(PathBuf, Scores)>,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl Store {
    /// One that keeps nothing on disk.
    pub fn new(settings: Settings, scores: Scores) -> Self {
        Self {
            settings,
            scores,
            complaints: Vec::new(),
            settings_file: None,
            scores_file: None,
            writer: None,
        }
    }

    /// The game's files, read over what this holds.
    pub fn open(&self, game: &str) -> Self {
        let inside = |folder: Option<PathBuf>, name| Some(folder?.join(game).join(name));
        self.at(
            inside(dirs::config_dir(), "settings.toml"),
            inside(dirs::data_dir(), "scores.toml").filter(|_| !self.scores.name.is_empty()),
        )
    }

    fn at(&self, settings: Option<PathBuf>, scores: Option<PathBuf>) -> Self {
        let (settings, scores) =
            (StoredFile::open(settings, &self.settings), StoredFile::open(scores, &self.scores));
        let (sender, jobs) = mpsc::channel::<Job>();
        let writer = thread::Builder::new()
            .name("store".into())
            .spawn(|| jobs.into_iter().for_each(|job| job()));
        Self {
            settings: settings.value,
            scores: scores.value,
            complaints: settings.complaint.into_iter().chain(scores.complaint).collect(),
            settings_file: settings.path.zip(Some(self.settings.clone())),
            scores_file: scores.path.zip(Some(self.scores.clone())),
            writer: writer.ok().map(|thread| (sender, thread)),
        }
    }

    /// Changes the settings, and saves only those that it changed: a flag lasts for one run.
    pub fn change(&mut self, change: impl FnOnce(&mut Settings)) {
        let before = self.settings.clone();
        change(&mut self.settings);
        let after = self.settings.clone();

        self.update(self.settings_file.clone(), move |saved: &mut Settings| {
            saved.take_changes(&before, &after)
        });
    }

    pub fn record(&mut self, scene: &'static str, score: Score) {
        if self.scores.note(scene, score) {
            self.update(self.scores_file.clone(), move |saved: &mut Scores| {
                _ = saved.note(scene, score)
            });
        }
    }

    /// The file is read afresh, since the player or another copy of the game may have written it.
    fn update<T: Stored>(
        &self,
        file: Option<(PathBuf, T)>,
        change: impl FnOnce(&mut T) + Send + 'static,
    ) {
        if let Some(((path, defaults), (writer, _))) = file.zip(self.writer.as_ref()) {
            writer.send(Box::new(move || file::update(path, &defaults, change))).ok();
        }
    }

    /// Waits until all is written. Later changes are not saved.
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
        Store::new(Settings::default(), Scores::new("round", &["yard", "roof"]))
            .at(Some(folder.join("new/settings.toml")), Some(folder.join("new/scores.toml")))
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
            settings
                .dials()
                .into_iter()
                .filter(|it| it.key != "digital")
                .for_each(|mut it| it.dial.turn(-1));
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
            open(folder.path()).change(|it| (it.smooth_turn, it.teleport) = (true, true));
            assert_eq!(
                fs::read_to_string(folder.path().join("new/settings.toml")).unwrap(),
                expected
            );
        }
    }

    #[test]
    fn two_copies_at_once_lose_neither_a_setting_nor_a_score() {
        let folder = tempfile::tempdir().unwrap();
        let (mut first, mut second) = (open(folder.path()), open(folder.path()));
        first.change(|settings| settings.teleport = true);
        second.change(|settings| settings.left_handed = true);
        first.record("yard", won(900));
        first.record("roof", Score { endless: true, is_won: false, ..won(5) });
        second.record("yard", won(400));
        second.record("roof", won(70));
        drop((first, second));
        let store = open(folder.path());
        assert!(store.settings.teleport && store.settings.left_handed);
        let bests = [("yard", false), ("roof", false), ("roof", true)];
        assert_eq!(bests.map(|it| store.scores.best(it.0, Difficulty::Normal, it.1)), [900, 70, 5]);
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
        open(folder.path()).record("yard", won(400));
        let (scores, text) = (&open(folder.path()).scores, fs::read_to_string(path).unwrap());
        assert!(text.starts_with("version = 2") && text.contains("900 # at last"), "{text}");
        let normal = Difficulty::Normal;
        assert_eq!(
            (scores.best("yard", normal, false), scores.earlier_best("yard", normal, false)),
            (400, 900)
        );
        assert_eq!(scores.earlier_best("yard", Difficulty::Hard, true), 7);
    }

    #[test]
    fn a_new_binding_and_the_language_are_saved() {
        let folder = with_settings(b"[keyboard]\njump = 'J' # mine\n");
        open(folder.path()).change(|it| {
            it.language = Some(crate::Language::Japanese);
            it.bindings.bind(BoundDevice::Gamepad, 0, 1);
        });
        let settings = &open(folder.path()).settings;
        assert_eq!(
            (settings.bindings.gamepad.throw.name(), settings.bindings.keyboard.jump.name()),
            ("B", "J")
        );
        assert_eq!(settings.language, Some(crate::Language::Japanese));
    }

    #[test]
    fn copies_that_start_together_on_a_damaged_file_set_it_aside_once_and_all_save() {
        const COPIES: usize = 8;
        for _ in 0..20 {
            let (folder, start) = (with_settings(b"speed = 9"), std::sync::Barrier::new(COPIES));
            let flip = |settings: &mut Settings, copy: usize| settings.dials()[copy].dial.turn(-1);
            thread::scope(|scope| {
                for copy in 0..COPIES {
                    let (folder, start) = (folder.path(), &start);
                    scope.spawn(move || {
                        start.wait();
                        open(folder).change(|settings| flip(settings, copy));
                    });
                }
            });
            let mut expected = Settings::default();
            (0..COPIES).for_each(|copy| flip(&mut expected, copy));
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
                store.complaints[0].contains("settings.toml:1")
                    && store.complaints[0].contains(&aside)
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
            ("", "recall = 'Rr'\n", "Rr"),
            ("", "walk = [\n'A',\n'nope',\n'S',\n'W',\n]\n", "nope"),
            ("", "[gampad]\nrecall = 'Q'\n", "did you mean `gamepad`?"),
        ] {
            let typed = format!("{before}{good}{after}");
            let folder = with_settings(typed.as_bytes());
            let file = folder.path().join("new/settings.toml");
            let mut store = open(folder.path());
            assert!(store.complaints[0].contains(said), "{}", store.complaints[0]);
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
        open(folder.path()).record("yard", won(400));
        let file = folder.path().join("new/scores.toml");
        fs::write(&file, fs::read_to_string(&file).unwrap() + "oops = -1\n").unwrap();
        let store = open(folder.path());
        assert!(store.complaints[0].contains("oops"));
        assert_eq!(store.scores.best("yard", Difficulty::Normal, false), 400);
    }

    #[test]
    fn a_newer_games_file_is_left_alone() {
        let folder = with_settings(b"version = 2");
        let mut store = open(folder.path());
        assert!(store.complaints[0].contains("newer"));
        store.change(|settings| settings.teleport = true);
        drop(store);
        assert_eq!(fs::read(folder.path().join("new/settings.toml")).unwrap(), b"version = 2");
    }
}
