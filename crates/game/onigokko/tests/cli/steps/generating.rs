//! `replay --to-test`, on a run that a shaky player makes with no help from the driver.

use std::f64::consts::TAU;
use std::fs;

use super::{TEA_HOUSE, edited};
use crate::program::Folder;

/// Writes the inputs of a person who walks round their room, with a tremor in the right hand.
struct Person {
    inputs: Vec<String>,
    head: [f64; 3],
    hand: [f64; 3],
    is_gripping: bool,
    /// Makes one person's tremor differ from another's.
    phase: f64,
}

impl Person {
    fn new(phase: f64) -> Self {
        let [head, hand] = [[0.0, 1.6, 0.0], [0.2, 1.2, -0.2]];
        Self { inputs: Vec::new(), head, hand, is_gripping: false, phase }
    }

    /// Moves the head and the hand in straight lines.
    fn go(&mut self, head: [f64; 3], hand: [f64; 3], seconds: f64) {
        let ticks = (seconds * 90.0).ceil();
        let from_head = self.head;
        let from_hand = self.hand;
        for tick in 1..=ticks as u32 {
            let between = |from: [f64; 3], to: [f64; 3]| {
                [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * f64::from(tick) / ticks)
            };
            self.head = between(from_head, head);
            self.hand = between(from_hand, hand);
            self.write_tick();
        }
    }

    fn reach(&mut self, hand: [f64; 3], seconds: f64) {
        self.go(self.head, hand, seconds);
    }

    fn grip(&mut self, is_gripping: bool) {
        self.reach(self.hand, 0.2);
        self.is_gripping = is_gripping;
        self.reach(self.hand, 0.2);
    }

    /// The tremor has a slow drift of 8 mm, and a quick shake of 4 mm and 3°.
    fn write_tick(&mut self) {
        let time = self.inputs.len() as f64 / 90.0;
        let wave =
            |hertz: f64, axis: usize| (TAU * hertz * time + self.phase * (axis + 1) as f64).sin();
        let pos = [0, 1, 2]
            .map(|axis| self.hand[axis] + 0.008 * wave(0.7, axis) + 0.004 * wave(9.0, axis));
        let [yaw, pitch] = [0, 1].map(|axis| 3.0 * wave(7.0, axis));
        self.inputs.push(format!(
            "{{ at = {time}, head = {{ pos = {:?} }}, right = {{ pos = {pos:?}, yaw = {yaw}, pitch = {pitch} }}, grab_right = {} }},\n",
            self.head, self.is_gripping
        ));
    }

    fn open_the_chest_and_press_its_button(&mut self) {
        self.go([-3.0, 1.6, 0.65], [-3.0, 1.2, 0.4], 3.0);
        let on_lid = |degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            [-3.0, 0.925 + 0.58 * sin, -0.3 + 0.58 * cos]
        };
        self.reach(on_lid(1.5), 0.5);
        self.grip(true);
        for degrees in (10..=100).step_by(10) {
            self.reach(on_lid(f64::from(degrees)), 0.15);
        }
        self.grip(false);
        for height in [1.1, 0.74, 1.1] {
            self.reach([-3.0, height, 0.1], 0.7);
        }
    }

    fn turn_the_tap(&mut self) {
        let on_rim = |degrees: f64| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            [-1.5 + 0.13 * cos, 1.2 + 0.13 * sin, -0.8]
        };
        self.go([-2.0, 1.6, 0.65], [-2.0, 1.2, 0.4], 1.0);
        self.go([-1.5, 1.6, -0.3], on_rim(0.0), 1.5);
        self.grip(true);
        for degrees in (15..=750).step_by(15) {
            self.reach(on_rim(f64::from(degrees)), 0.06);
        }
        self.grip(false);
    }

    /// Drops the cup once on the table, as people do.
    fn serve_the_cup(&mut self) {
        self.go([0.0, 1.6, -0.2], [0.0, 1.1, -0.5], 1.5);
        for _ in 0..2 {
            self.grip(false);
            self.reach([0.0, 0.87, -0.68], 0.6);
            self.grip(true);
            self.reach([0.0, 0.9, -0.68], 0.3);
        }
        self.reach([0.0, 1.2, -0.6], 0.5);
        self.go([2.0, 1.6, -0.2], [2.0, 1.2, -0.8], 2.0);
        self.reach([2.0, 0.99, -0.8], 0.5);
        self.grip(false);
        self.reach([2.0, 1.2, -0.5], 1.5);
    }
}

/// A folder with the tea house, and the test it.toml that was made from a winning run in it.
fn folder_with_a_generated_test(phase: f64) -> Folder {
    let mut person = Person::new(phase);
    person.open_the_chest_and_press_its_button();
    person.turn_the_tap();
    person.serve_the_cup();
    let run = format!("scene = 'house.toml'\ninput = [{}]", person.inputs.concat());
    let folder =
        Folder::with(&[("house.toml", TEA_HOUSE.as_bytes()), ("run.toml", run.as_bytes())]);

    let trace = folder.trace(&["sim", "--script", "run.toml", "--record", "run.onirec"]);
    assert_eq!(trace.last().unwrap()["game"]["score"], 111);
    folder.ends_with(0, &["replay", "run.onirec", "--to-test", "it.toml"]);
    folder
}

/// Runs the generated test on `scene`, and returns what it says.
#[track_caller]
fn run_on(folder: &Folder, scene: &str, status: i32) -> String {
    fs::write(folder.path("house.toml"), scene).unwrap();
    folder.ends_with(status, &["test", "it.toml"])
}

#[test]
fn a_shaky_run_becomes_a_short_test_that_names_things() {
    for phase in [0.0, 1.0, 2.0] {
        let test = fs::read_to_string(folder_with_a_generated_test(phase).path("it.toml")).unwrap();
        let lines = [
            "scene = \"house.toml\"",
            "operate = \"lid\"",
            "press = \"button\"",
            "wait = { event = \"fired\", rule = \"rang\" }",
            "operate = \"tap\"",
            "grab = \"cup\"",
            "place = \"tray\"",
            "phase = \"won\", score = 111",
        ];
        let places = lines.map(|line| test.find(line).unwrap_or_else(|| panic!("{line}\n{test}")));
        assert!(
            places.is_sorted() && test.lines().count() < 30 && !test.contains("pos ="),
            "{test}"
        );
    }
}

#[test]
fn a_generated_test_survives_harmless_edits() {
    let folder = folder_with_a_generated_test(0.0);
    let prop = "entity = [\n{ kind = 'block', name = 'mug', pos = [3, 0, 3], grab = true },";
    for scene in [
        edited("entity = [\n", prop),
        edited("{ lock = \"tap\" }", "{ lock = \"tap\" }, { sound = \"gong\" }"),
        edited("pos = [0, 0, -0.8]", "pos = [0.3, 0.2, 1.1]"),
        edited("pos = [2, 0, -0.8]", "pos = [3.5, -0.3, -2], yaw = 40"),
        edited("pos = [-1.5, 0, -1]", "pos = [-1, 0.4, -2.9], yaw = -90"),
        edited("pos = [-3, 0, 0]", "pos = [-4, 0, 1.7], yaw = 180"),
    ] {
        run_on(&folder, &scene, 0);
    }
}

#[test]
fn a_generated_test_fails_once_at_the_step_that_a_real_bug_breaks() {
    let folder = folder_with_a_generated_test(0.0);
    for (scene, words) in [
        (edited("\"cup\"", "\"bowl\""), "the scene has no `cup`"),
        (edited("min = 700", "min = 350"), "cannot move `tap`"),
        (edited("min = 700", "min = 350").replace("{ lock = \"tap\" }, ", ""), "\"poured\""),
        (edited("max = 110", "max = 10"), "`lid` goes from 0° to 10°"),
        (edited("score = 10 ", "score = 20 "), "score"),
        (edited("entity = \"button\" }", "entity = \"lid\" }"), "\"rang\""),
    ] {
        let said = run_on(&folder, &scene, 1);
        assert!(said.contains(words) && said.matches("it.toml:").count() == 1, "{said}");
    }
}

#[test]
fn a_generated_test_is_refused_if_its_level_is_corrupt() {
    let level = onigokko_assets::MODELS.get("storehouse").unwrap();
    let scene = b"entity = [{ kind = 'player' }, { kind = 'level', model = 'hall.glb' }]";
    let run = b"scene = 'hall.toml'\nseconds = 2\ninput = [{ walk = [0, 0.5] }]";
    let folder = Folder::with(&[("hall.glb", level), ("hall.toml", scene), ("run.toml", run)]);
    folder.ends_with(0, &["sim", "--script", "run.toml", "--record", "run.onirec"]);
    folder.ends_with(0, &["replay", "run.onirec", "--to-test", "it.toml"]);
    folder.ends_with(0, &["test", "it.toml"]);

    fs::write(folder.path("hall.glb"), &level[..level.len() / 2]).unwrap();
    assert!(folder.ends_with(2, &["test", "it.toml"]).contains("hall.glb"));
}

#[test]
fn a_run_with_nothing_to_test_writes_nothing() {
    let folder = Folder::with(&[]);
    folder.ends_with(0, &["sim", "spirits", "--seconds", "1", "--record", "run.onirec"]);
    folder.ends_with(4, &["replay", "run.onirec", "--to-test", "it.toml"]);
    assert!(!folder.path("it.toml").exists());
}
