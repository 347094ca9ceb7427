//! `--record` and `onigokko replay`, and the stored files of each format.

use std::fs;

use onigokko_assets::MODELS;
use onigokko_engine::replay::Recording;
use onigokko_engine::replay::recording::{Recorder, beginning};
use serde_json::Value;

use crate::program::Folder;

const RECORDING: &[u8] = include_bytes!("../version1/recording.onirec");
const SCRIPT: &[u8] = include_bytes!("../version1/script.toml");
const SCENE: &str = include_str!("../version1/scene.toml");

fn stored() -> Folder {
    Folder::with(&[
        ("it.onirec", RECORDING),
        ("script.toml", SCRIPT),
        ("scene.toml", SCENE.as_bytes()),
    ])
}

/// If this diverges, the simulation has changed: raise `RULES`, and record the script again.
#[test]
fn a_recording_under_the_present_rules_still_verifies() {
    let recording = include_bytes!("../present-rules.onirec");
    assert!(
        Recording::parse_with(recording, &onigokko_sim::Registry::of::<onigokko_sim::Onigokko>())
            .unwrap()
            .is_comparable(),
        "record it again"
    );
    Folder::with(&[("it.onirec", recording)]).ends_with(0, &["replay", "it.onirec"]);
}

/// The recording's samples have a `grab` component with two more fields than it has now.
#[test]
fn a_component_whose_fields_have_changed_does_not_make_an_old_recording_diverge() {
    let folder = Folder::with(&[("it.onirec", include_bytes!("../version2/rules-4.onirec"))]);
    folder.ends_with(0, &["replay", "it.onirec"]);
}

#[test]
fn the_stored_recording_of_version_1_plays_to_its_end() {
    assert_eq!(stored().trace(&["replay", "it.onirec"]).len(), 270);
    assert!(stored().ends_with(0, &["replay", "it.onirec", "--no-verify"]).contains("rules"));
}

#[test]
fn a_stored_recording_that_starts_from_a_snapshot_starts_where_it_was() {
    for (recording, first_tick) in [
        (
            &include_bytes!("../version1/mid-night.onirec")[..],
            include_str!("../version1/mid-night.first-tick.json"),
        ),
        (
            include_bytes!("../version2/mid-night.onirec"),
            include_str!("../version2/mid-night.first-tick.json"),
        ),
    ] {
        let folder = Folder::with(&[("it.onirec", recording)]);
        let now = folder.trace(&["replay", "it.onirec", "--to-script", "it.toml"]);
        let then: Value = serde_json::from_str(first_tick).unwrap();
        assert_eq!((now.len(), &now[0]["tick"]), (90, &then["tick"]));
        for (field, value) in then["game"].as_object().unwrap() {
            assert_eq!(&now[0]["game"][field], value, "{field}");
        }
        let [now, then] = [&now[0], &then].map(|line| line["entities"].as_array().unwrap());
        assert_eq!(now.len(), then.len());
        for (now, then) in now.iter().zip(then) {
            let [here, there] = [now, then]
                .map(|entity| serde_json::from_value::<glam::Vec3>(entity["pos"].clone()).unwrap());
            assert!(
                here.distance(there) < 0.02
                    && ["id", "name", "state"].iter().all(|key| now[key] == then[key]),
                "{now} was {then}"
            );
        }
        folder.ends_with(0, &["test", "it.toml"]);
    }
}

/// The snapshot is of other rules, so the run resumes from the description that is stored beside it.
#[test]
fn a_stored_recording_that_starts_late_in_a_level_plays_whole() {
    let folder = Folder::with(&[("it", include_bytes!("../version2/level-snapshot.onirec"))]);
    let trace = folder.trace(&["replay", "it"]);
    assert_eq!(trace.len(), 135);

    let height = trace[0]["entities"][1]["pos"][1].as_f64().unwrap();
    assert!((height - 1.713).abs() < 0.02, "the falling block starts at {height}");
}

/// The script expects zero `contact` events, although nothing in its scene reports contacts.
#[test]
fn a_test_that_the_last_release_generated_passes() {
    let folder = Folder::with(&[
        ("generated.toml", include_bytes!("../version2/generated.toml")),
        ("generated.scene1.toml", include_bytes!("../version2/generated.scene1.toml")),
    ]);
    folder.ends_with(0, &["test", "generated.toml"]);
}

#[test]
fn from_and_at_take_a_part_of_a_run() {
    let folder = Folder::with(&[("whole.onirec", &rerecorded(0, None))]);
    let whole = folder.trace(&["replay", "whole.onirec"]);
    let part = ["--from", "1", "--at", "2", "--record", "part.onirec", "--to-script", "part.toml"];
    assert_eq!(folder.trace(&[&["replay", "whole.onirec"], &part[..]].concat()), whole[90..180]);
    for file in ["part.onirec", "part.toml"] {
        assert_eq!(folder.trace(&["replay", file]), whole[90..180]);
    }
    assert!(
        folder
            .ends_with(2, &["replay", "part.onirec", "--at", "0.5"])
            .contains("only from 1.000 s")
    );
}

#[test]
fn the_stored_scene_and_script_of_version_1_run_and_traces_keep_their_fields() {
    fn assert_has_fields(now: &Value, then: &Value) {
        match then {
            Value::Object(fields) => {
                for (key, then) in fields {
                    assert_has_fields(&now[key], then);
                }
            }
            Value::Array(items) => {
                if let Some(then) = items.first() {
                    assert_has_fields(&now[0], then);
                }
            }
            _ => assert_eq!(
                std::mem::discriminant(now),
                std::mem::discriminant(then),
                "{now} was {then}"
            ),
        }
    }
    let folder = stored();
    folder.ends_with(0, &["test", "script.toml"]);
    let now = folder.trace(&["sim", "--script", "script.toml", "--trace-every", "270"]);
    assert_has_fields(
        &now[0],
        &serde_json::from_str(include_str!("../version1/trace.jsonl")).unwrap(),
    );
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_recording_and_the_script_made_from_it_give_the_same_run_with_none_of_the_users_files() {
    let scene = SCENE.replace("name = \"aka\"", "name = \"赤 \\\"鬼\\\"\", model = \"mine.glb\"");
    let home = Folder::with(&[
        ("script.toml", SCRIPT),
        ("scene.toml", scene.as_bytes()),
        ("mine.glb", MODELS.get("tanuki").unwrap()),
    ]);
    let played = home.trace(&[
        "sim",
        "--script",
        "script.toml",
        "--seed",
        "18446744073709551615",
        "--model",
        "car=mine.glb",
        "--record",
        "it.onirec",
    ]);

    let elsewhere = Folder::with(&[("it.onirec", &fs::read(home.path("it.onirec")).unwrap())]);
    assert_eq!(elsewhere.trace(&["replay", "it.onirec", "--to-script", "bug.toml"]), played);
    assert_eq!(elsewhere.trace(&["sim", "--script", "bug.toml"]), played);
    elsewhere.ends_with(0, &["test", "."]);
    assert!(
        elsewhere
            .ends_with(0, &["replay", "it.onirec", "--shot", "it.png", "--size", "64x64"])
            .contains("shown as its body")
    );
    assert!(
        elsewhere
            .ends_with(2, &["replay", "it.onirec", "--to-script", "bug.toml"])
            .contains("already exists")
    );
}

#[test]
fn a_run_in_a_level_replays_and_becomes_a_script_without_the_level() {
    let home = Folder::with(&[
        ("walk.toml", b"seconds = 3\ninput = [{ at = 0, walk = [0.3, 1], jump = true }]"),
        ("My Level.GLB", MODELS.get("table").unwrap()),
    ]);
    let played =
        home.trace(&["sim", "My Level.GLB", "--script", "walk.toml", "--record", "it.onirec"]);
    let elsewhere = Folder::with(&[("it.onirec", &fs::read(home.path("it.onirec")).unwrap())]);
    assert_eq!(elsewhere.trace(&["replay", "it.onirec", "--to-script", "bug.toml"]), played);
    assert_eq!(elsewhere.trace(&["sim", "--script", "bug.toml"]), played);
}

/// Records the stored run again from `first_tick`, with the throttle misreported at `lie`.
fn rerecorded(first_tick: u64, lie: Option<u64>) -> Vec<u8> {
    let original =
        Recording::parse_with(RECORDING, &onigokko_sim::Registry::of::<onigokko_sim::Onigokko>())
            .unwrap();
    let mut sim = original.start();
    let mut recorder = Recorder::default();
    for tick in 0..first_tick {
        sim.step(&original.inputs.at(tick));
    }
    let mut bytes = beginning(&sim);
    for tick in first_tick..original.last_tick {
        let mut told = original.inputs.at(tick);
        told.controls.game_stick.y *= if lie == Some(tick) { 0.99 } else { 1.0 };
        recorder.input(&told);
        sim.step(&original.inputs.at(tick));
        recorder.outcome(&sim);
    }
    recorder.drain_into(&mut bytes);
    bytes
}

#[test]
fn an_altered_input_exits_with_1_and_names_the_first_tick_that_diverges() {
    let said = Folder::with(&[("it.onirec", &rerecorded(0, Some(40)))])
        .ends_with(1, &["replay", "it.onirec"]);
    assert!(said.contains("diverges at tick 41") && said.contains("--at 0.456"), "{said}");
}

#[test]
fn a_recording_that_starts_from_a_snapshot_verifies_and_becomes_a_script_too() {
    let folder = Folder::with(&[
        ("whole.onirec", &rerecorded(0, None)),
        ("tail.onirec", &rerecorded(100, None)),
    ]);
    let whole = folder.trace(&["replay", "whole.onirec"]);
    assert_eq!(folder.trace(&["replay", "tail.onirec", "--to-script", "tail.toml"]), whole[100..]);
    assert_eq!(folder.trace(&["sim", "--script", "tail.toml"]), whole[100..]);
}

#[test]
fn a_damaged_recording_is_an_error_or_a_shorter_run() {
    let newer = [&RECORDING[..6], &u16::MAX.to_le_bytes(), &RECORDING[8..]].concat();
    let folder = Folder::with(&[
        ("cut", &RECORDING[..RECORDING.len() - 9]),
        ("stub", &RECORDING[..99]),
        ("newer", &newer),
        ("other", b"hello"),
    ]);
    assert!(folder.ends_with(0, &["replay", "cut", "--no-verify"]).contains("ends at tick 225"));
    for (file, cause) in [
        ("stub", "stub: its beginning is damaged"),
        ("newer", "update the game"),
        ("other", "not a recording"),
    ] {
        assert!(folder.ends_with(2, &["replay", file]).contains(cause), "{file}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_stops_the_recording_and_not_the_game_which_then_fails() {
    let arguments = ["sim", "oni", "--seconds", "2", "--record", "/dev/full", "--trace", "-"];
    let output =
        crate::program::checked(Folder::with(&[]).command(&arguments).output().unwrap(), 2);
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("the game goes on") && said.contains("error: cannot write /dev/full"));
    assert_eq!(String::from_utf8_lossy(&output.stdout).lines().count(), 180);
}

#[test]
fn the_settings_and_scores_of_version_1_open_whole() {
    use onigokko_engine::{Scores, Stored};
    let [settings, scores] =
        [include_str!("../version1/settings.toml"), include_str!("../version1/scores.toml")];
    let written = [
        onigokko::app().default_settings().parse("it", settings.as_bytes()).unwrap().text(),
        Scores::new("night", &["shrine"]).parse("it", scores.as_bytes()).unwrap().text(),
    ];
    for (old, new) in [settings, scores].into_iter().zip(written) {
        for line in old.lines() {
            assert!(new.lines().any(|kept| kept == line), "{line} was lost");
        }
    }
}
