//! Checks that writing an output never destroys one of the user's files.

use std::fs;

use onigokko_assets::{MODELS, SCENES, SOUNDS};

use crate::program::{Folder, checked};

const SCRIPT: &[u8] = b"scene = 'oni'\nseconds = 0.1\nexpect = { entity = 'oni', count = 1 }";
const RECORDING: &[u8] = include_bytes!("../present-rules.onirec");

/// Command lines that write a file. The output's name is appended to each.
const WRITERS: [&str; 8] = [
    "test it.toml --junit",
    "sim oni --seconds 0.1 --trace",
    "sim oni --seconds 0.1 --plot",
    "sim oni --seconds 0.1 --record",
    "sim oni --seconds 0.1 --size 8x8 --shot",
    "replay it.onirec --to-script",
    "film it.onirec --seconds 0.1 --size 8x8",
    "new",
];

fn words<'a>(line: &'a str, last: &'a str) -> Vec<&'a str> {
    line.split(' ').chain([last]).collect()
}

#[test]
fn no_output_replaces_a_scene_script_model_sound_or_recording_with_something_else() {
    let work: [(&str, &[u8]); 8] = [
        ("sound", SOUNDS.get("gong").unwrap()),
        ("other.toml", SCRIPT),
        ("broken.toml", b"scene = "),
        ("scene.txt", SCENES.get("car").unwrap()),
        ("model", MODELS.get("rock").unwrap()),
        ("model.json", br#"{ "asset": { "version": "2.0" } }"#),
        ("run.onirec", RECORDING),
        ("run", RECORDING),
    ];
    let folder =
        Folder::with(&[&work[..], &[("it.toml", SCRIPT), ("it.onirec", RECORDING)]].concat());
    for (line, (name, bytes)) in WRITERS.into_iter().flat_map(|line| work.map(|file| (line, file)))
    {
        if !(line.ends_with("--record") && bytes == RECORDING) {
            folder.ends_with(2, &words(line, name));
            assert_eq!(fs::read(folder.path(name)).unwrap(), bytes, "{line} {name}");
        }
    }
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_dash_is_standard_output_and_holds_just_what_the_file_would() {
    let folder = Folder::with(&[("it.toml", SCRIPT), ("it.onirec", RECORDING)]);
    for (number, line) in WRITERS.into_iter().enumerate() {
        let printed = checked(folder.command(&words(line, "-")).output().unwrap(), 0).stdout;
        let file = format!("{number}.out");
        folder.ends_with(0, &words(line, &file));
        if line.ends_with("--to-script") {
            Folder::with(&[("alone.toml", &printed)]).ends_with(0, &["test", "alone.toml"]);
        } else if line.ends_with("--junit") {
            assert!(printed.starts_with(b"<?xml") && printed.ends_with(b"</testsuites>\n"));
        } else {
            assert!(printed == fs::read(folder.path(&file)).unwrap(), "{line}");
        }
    }
    assert!(!folder.path("-").exists());
    folder.ends_with(2, &["sim", "oni", "--trace", "-", "--plot", "-"]);
}

#[test]
fn a_run_that_fails_to_start_leaves_its_outputs_as_they_were() {
    let folder = Folder::with(&[("trace", b"old"), ("run.onirec", RECORDING), ("it.toml", SCRIPT)]);
    for (line, status) in [
        ("sim gone.toml", 2),
        ("sim oni --plot trace/it.svg", 2),
        ("sim oni --shot it.png", 3),
        ("replay it.toml --to-script new.toml", 2),
        ("play oni --xr", 3),
        ("play oni", 3),
    ] {
        let mut command = folder.command(&words(line, "--trace=trace"));
        command
            .args(["--record", "run.onirec"])
            .env("VK_DRIVER_FILES", "none.json")
            .env("VK_ICD_FILENAMES", "none.json");
        checked(command.output().unwrap(), status);
        assert_eq!(fs::read(folder.path("trace")).unwrap(), b"old", "{line}");
        assert!(fs::read(folder.path("run.onirec")).unwrap() == RECORDING, "{line}");
    }
}

#[track_caller]
fn check_that_it_moves_an_earlier_recording_aside(line: &str, ticks: usize) {
    let folder = Folder::with(&[
        ("it.onirec", RECORDING),
        ("run.onirec", RECORDING),
        ("run.1.onirec", b"older"),
    ]);
    folder.ends_with(0, &words(line, "run.onirec"));
    let read = |name| fs::read(folder.path(name)).unwrap();
    assert!(read("run.1.onirec") == b"older" && read("run.2.onirec") == RECORDING, "{line}");
    assert_eq!(folder.trace(&["replay", "run.onirec"]).len(), ticks);
}

#[test]
#[cfg_attr(windows, ignore = "plays")]
fn play_moves_an_earlier_recording_aside() {
    check_that_it_moves_an_earlier_recording_aside("play oni --record", 150);
}

#[test]
fn sim_and_replay_move_an_earlier_recording_aside() {
    check_that_it_moves_an_earlier_recording_aside("sim oni --seconds 1 --record", 90);
    check_that_it_moves_an_earlier_recording_aside("replay it.onirec --at 1 --record", 90);
}

#[test]
fn a_copy_in_another_folder_still_finds_its_models() {
    let scene = b"[[entity]]\nkind = 'oni'\nmodel = 'mine.glb' # mine\n[[entity]]\nkind = 'prop'\nmodel = 'rock'";
    let folder = Folder::with(&[("a/it.toml", scene), ("a/mine.glb", MODELS.get("crow").unwrap())]);
    folder.ends_with(0, &["new", "b/c/it.toml", "--from", "a/it.toml"]);
    folder.ends_with(0, &["sim", "b/c/it.toml", "--seconds", "0"]);
    assert!(
        fs::read_to_string(folder.path("b/c/it.toml"))
            .unwrap()
            .contains("\"../../a/mine.glb\" # mine")
    );
}
