//! `onigokko export`, and the program that it writes.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;

use crate::program::{Folder, checked};

const TRAINING: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/training");

fn sources() -> Folder {
    let scene = "include = '../common/yard.toml'
        entity = [{ kind = 'prop', model = 'art/gate.glb', sound = 'art/hum.wav' }]";
    Folder::with(&[
        ("work/course/main.toml", scene.as_bytes()),
        ("work/course/art/gate.glb", onigokko_assets::MODELS.get("torii").unwrap()),
        ("work/course/art/hum.wav", onigokko_assets::SOUNDS.get("gong").unwrap()),
        ("work/course/notes.txt", b"private"),
        ("work/common/yard.toml", b"entity = [{ kind = 'target', name = 'dummy' }]"),
    ])
}

const EXPORT: [&str; 6] = ["export", "work/course/main.toml", "--name", "Yard", "--out", "out"];

#[test]
fn an_export_runs_from_anywhere_once_its_sources_are_gone() {
    let folder = sources();
    folder.ends_with(0, &EXPORT);
    fs::remove_dir_all(folder.path("work")).unwrap();
    fs::rename(folder.path("out"), folder.path("moved")).unwrap();

    let mut program = Command::new(folder.path(&format!("moved/yard{EXE_SUFFIX}")));
    program.arg("sim").arg(folder.path("moved/data/scene/course/main.toml"));
    let output = program.args(["--seconds", "1"]).current_dir(std::env::temp_dir()).output();
    assert!(String::from_utf8(checked(output.unwrap(), 0).stdout).unwrap().contains("dummy"));

    assert!(folder.path("moved/data/licences/font.txt").exists());
    let help = Command::new(program.get_program()).arg("--help").output().unwrap().stdout;
    let help = String::from_utf8(help).unwrap().to_lowercase();
    assert!(help.contains("yard") && !help.contains("oni ") && !help.contains("shrine"), "{help}");
    let mut files = walkdir::WalkDir::new(folder.path("moved")).into_iter().flatten();
    assert!(files.all(|file| file.file_name() != "notes.txt"));
}

#[test]
fn an_export_replaces_an_earlier_one_but_nothing_else() {
    let folder = sources();
    folder.ends_with(0, &EXPORT);
    fs::write(folder.path("out/letter.txt"), "Dear client").unwrap();
    folder.ends_with(0, &EXPORT);
    assert!(folder.path("out/letter.txt").exists());

    let into_the_sources = ["export", "work/course/main.toml", "--name", "Yard", "--out", "work"];
    assert!(folder.ends_with(2, &into_the_sources).contains("is not empty"));
}

#[test]
fn a_bad_name_or_a_missing_file_writes_nothing() {
    let folder = sources();
    for name in ["../up", "", "Onigokko", "NUL"] {
        let arguments = ["export", "work/course/main.toml", "--name", name, "--out", "out"];
        assert!(folder.ends_with(2, &arguments).contains("--name"), "{name}");
    }
    fs::remove_file(folder.path("work/course/art/gate.glb")).unwrap();
    assert!(folder.ends_with(2, &EXPORT).contains("gate.glb"));
    assert!(!folder.path("out").exists());
}

#[test]
fn the_training_examples_tests_pass() {
    let summary = Folder::with(&[]).prints(0, &["test", &format!("{TRAINING}/tests")]);
    assert_eq!(summary.trim(), "2 passed, 0 failed");
}
