//! Closed pipes, full disks, read-only files and two copies at once.
#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::{Command, Output, Stdio};

use crate::program::{Folder, checked};

const PASSES: &[u8] = b"scene = 'oni'\nseconds = 0.1\nexpect = { entity = 'oni', count = 1 }";
const FAILS: &[u8] = b"scene = 'oni'\nseconds = 0.1\nexpect = { entity = 'oni', count = 9 }";
const RECORDING: &[u8] = include_bytes!("../present-rules.onirec");

/// Every command that prints a result, and its status.
const PRINTERS: [(&str, i32); 11] = [
    ("sim oni --seconds 0.1", 0),
    ("sim oni --seconds 0.1 --trace -", 0),
    ("test passes.toml", 0),
    ("test fails.toml", 1),
    ("test fails.toml --junit /dev/stdout", 1),
    ("replay run.onirec", 0),
    ("inspect rock", 0),
    ("inspect rock --json", 0),
    ("doctor", 1),
    ("completions bash", 0),
    ("manual", 0),
];

fn folder() -> Folder {
    Folder::with(&[
        ("passes.toml", PASSES),
        ("fails.toml", FAILS),
        ("run.onirec", RECORDING),
        ("old", b"precious"),
    ])
}

fn command(folder: &Folder, line: &str) -> Command {
    folder.command(&line.split(' ').collect::<Vec<_>>())
}

fn closed_pipe() -> Stdio {
    std::io::pipe().unwrap().1.into()
}

fn full_device() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

/// Runs the program with a limit on the size of files, in blocks of 512 bytes. This simulates a disk
/// that fills up during a write, without needing permission to mount one.
fn with_room_for(blocks: u32, folder: &Folder, line: &str) -> Output {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {line}"));
    shell.arg(env!("CARGO_BIN_EXE_onigokko")).current_dir(folder.path("")).output().unwrap()
}

fn contents(folder: &Folder) -> Vec<(String, Vec<u8>)> {
    let entries = walkdir::WalkDir::new(folder.path("")).sort_by_file_name().into_iter();
    let files = entries.map(Result::unwrap).filter(|entry| entry.file_type().is_file());
    files
        .map(|file| (file.file_name().display().to_string(), fs::read(file.path()).unwrap()))
        .collect()
}

#[test]
fn closed_pipes_change_no_commands_status() {
    let folder = folder();
    let quiet = [("new mine.toml", 0), ("sim gone.toml", 2), ("--help", 0), ("--xr", 3)];
    for (line, status) in PRINTERS.into_iter().chain(quiet) {
        let ended = command(&folder, line).stdout(closed_pipe()).stderr(closed_pipe()).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn a_result_that_cannot_be_printed_is_an_error() {
    let folder = folder();
    for (line, _) in PRINTERS {
        let output = command(&folder, line).stdout(full_device()).output().unwrap();
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(said.contains("cannot write") && said.contains("No space left"), "{line}: {said}");
        assert_eq!(output.status.code(), Some(2), "{line}");
    }
}

#[test]
fn a_disk_that_fills_leaves_every_file_as_it_was_and_no_half_of_one() {
    let folder = folder();
    let before = contents(&folder);
    for (blocks, line) in [
        (1, "new mine.toml"),
        (1, "test fails.toml fails.toml --junit old"),
        (1, "sim garden --seconds 1 --plot old"),
        (1, "sim garden --seconds 1 --plot new.svg"),
        (1, "sim oni --seconds 0 --size 64x64 --shot old"),
        // The scenes beside it fit, and the script does not.
        (3, "replay run.onirec --to-script bug.toml"),
    ] {
        let said = checked(with_room_for(blocks, &folder, line), 2).stderr;
        assert!(String::from_utf8(said).unwrap().contains("cannot write"), "{line}");
        assert!(contents(&folder) == before, "{line}");
    }
}

#[test]
fn no_output_goes_over_what_the_run_reads() {
    let folder = Folder::with(&[
        ("passes.toml", PASSES),
        ("scene.toml", b"entity = { kind = 'oni' }"),
        ("of-a-scene.toml", b"scene = 'scene.toml'"),
        ("of-a-recording.toml", b"start = 'run.onirec'"),
        ("run.onirec", RECORDING),
    ]);
    let before = contents(&folder);
    for line in [
        "test . --junit passes.toml",
        "replay of-a-scene.toml --trace scene.toml",
        "sim --script of-a-recording.toml --record run.onirec",
    ] {
        let said = checked(command(&folder, line).output().unwrap(), 2).stderr;
        assert!(String::from_utf8(said).unwrap().contains("would destroy"), "{line}");
    }
    assert!(contents(&folder) == before);
}

#[test]
fn a_replaced_file_keeps_its_links_and_permissions_and_a_stream_is_added_to() {
    let folder = folder();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions().mode() & 0o777;
    fs::set_permissions(folder.path("old"), PermissionsExt::from_mode(0o640)).unwrap();
    symlink("old", folder.path("link")).unwrap();
    folder.ends_with(0, &["test", "passes.toml", "--junit", "link"]);
    assert!(fs::read(folder.path("old")).unwrap().starts_with(b"<?xml"));
    folder.ends_with(0, &["new", "mine.toml"]);
    assert_eq!([mode("old"), mode("mine.toml")], [0o640, mode("passes.toml")]);

    let log = File::options().append(true).open(folder.path("fails.toml")).unwrap();
    let mut test = command(&folder, "test passes.toml --junit /dev/stdout");
    checked(test.stdout(log).output().unwrap(), 0);
    let log = fs::read(folder.path("fails.toml")).unwrap();
    assert!(log.starts_with(FAILS) && log.ends_with(b"</testsuites>\n1 passed, 0 failed\n"));
}

#[test]
fn of_copies_that_write_one_new_file_exactly_one_succeeds() {
    let folder = folder();
    let copies = ["shrine", "oni", "car", "garden"].map(|scene| {
        let mut new = folder.command(&["new", "mine.toml", "--from", scene]);
        (scene, new.stderr(Stdio::null()).spawn().unwrap())
    });
    let ended = copies.map(|(scene, mut copy)| (copy.wait().unwrap().code().unwrap(), scene));
    let winners: Vec<_> = ended.iter().filter(|(status, _)| *status != 2).collect();
    let [&(0, scene)] = winners[..] else { panic!("{ended:?}") };
    let written = fs::read_to_string(folder.path("mine.toml")).unwrap();
    assert!(written.as_bytes().ends_with(onigokko_assets::SCENES.get(scene).unwrap()));
}

#[test]
fn a_home_that_cannot_be_used_is_reported_and_the_game_goes_on() {
    // Permissions do not stop root, but a file in place of a folder stops anyone.
    let folder = Folder::with(&[("home", b"a file")]);
    let said = folder.ends_with(3, &["--desktop"]);
    assert!(said.contains("changes are not saved") && said.contains("no display"), "{said}");
}

#[test]
#[cfg(target_os = "linux")]
fn the_program_needs_neither_alsa_nor_udev() {
    // The dynamic loader finds these broken files first, and cannot load them.
    let folder =
        Folder::with(&[("lib/libasound.so.2", b"broken"), ("lib/libudev.so.1", b"broken")]);
    let mut doctor = folder.command(&["doctor", "--json"]);
    doctor.env("LD_LIBRARY_PATH", folder.path("lib")).env_remove("GILRS_DISABLE_UDEV");
    // A sound server could be reached without ALSA.
    doctor.env("PULSE_SERVER", format!("unix:{}", folder.path("no-server").display()));
    let output = crate::program::checked(doctor.output().unwrap(), 1);

    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let checks = report["checks"].as_array().unwrap();
    let gamepads = checks.iter().find(|check| check["name"] == "gamepads").unwrap();
    assert_eq!(gamepads["detail"], "gamepads cannot be read");
    let sound = checks.iter().find(|check| check["name"] == "sound").unwrap();
    assert_eq!(sound["ok"], false, "{sound}");
}
