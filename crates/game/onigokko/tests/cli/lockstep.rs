//! `sim --stdio`, and scripts that the bot plays.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::program::{Folder, checked};

/// Each answer is read before the next line is sent.
fn talk(folder: &Folder, arguments: &[&str], lines: &[&[u8]]) -> Vec<Value> {
    let mut command = folder.command(&[&["sim", "--stdio"], arguments].concat());
    let mut game = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = game.stdin.take().unwrap();
    let mut answers = BufReader::new(game.stdout.take().unwrap()).lines();
    let ask = |line: &&[u8]| {
        input.write_all(&[line, &b"\n"[..]].concat()).unwrap();
        serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap()
    };
    let heard = lines.iter().map(ask).collect();
    drop(input);
    assert!(answers.next().is_none());
    checked(game.wait_with_output().unwrap(), 0);
    heard
}

#[test]
fn a_program_gets_what_a_script_would_and_its_run_is_recorded() {
    let script = b"scene = 'garden'\nseconds = 2\ninput = [{ walk = [0, 1], jump = true }, { at = 1, right = { yaw = 20 }, turning = 'smooth', turn = 1 }]";
    let folder = Folder::with(&[("it.toml", script)]);
    let lines: [&[u8]; 4] = [
        b"\xef\xbb\xbf{\"walk\": [0, 1], \"jump\": true, \"ticks\": 45}\r",
        b"{\"at\": 1, \"right\": {\"yaw\": 20}, \"turning\": \"smooth\", \"ticks\": 0}",
        b"{\"turn\": 1, \"ticks\": 45}",
        b"{\"ticks\": 45.0}",
    ];
    let answers = talk(&folder, &["garden", "--record", "it.onirec"], &lines);
    assert_eq!(answers, folder.trace(&["sim", "--script", "it.toml", "--trace-every", "45"]));
    folder.ends_with(0, &["diff", "it.toml", "it.onirec"]);
}

#[test]
fn a_bad_line_is_answered_and_changes_nothing() {
    let bad: [(&[u8], &str); 9] = [
        (b"", "is empty"),
        (b"{", "not JSON"),
        (b"[1]", "not an object"),
        (b"\xff\xff", "not UTF-8"),
        (br#"{"jump": true, "wlak": [0, 1]}"#, "did you mean `walk`?"),
        (br#"{"jump": true, "ticks": -1}"#, "whole number"),
        (br#"{"jump": null}"#, "null"),
        (br#"{"jump": true, "at": 0}"#, "is past"),
        (br#"{"jump": true, "shot": "it.toml"}"#, "would destroy"),
    ];
    let folder = Folder::with(&[("it.toml", b"version = 1")]);
    let answers = talk(
        &folder,
        &["oni"],
        &[&[&b"{}"[..]], &bad.map(|(line, _)| line)[..], &[b"{}"]].concat(),
    );
    for (answer, (_, cause)) in answers[1..].iter().zip(bad) {
        assert!(answer["error"].as_str().is_some_and(|error| error.contains(cause)), "{answer}");
    }
    assert_eq!(answers.last(), talk(&folder, &["oni"], &[b"{}", b"{}"]).last());
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_reset_gives_the_run_of_that_seed_and_a_picture_takes_no_tick() {
    let folder = Folder::with(&[]);
    let lines: [&[u8]; 3] = [
        br#"{"walk": [1, 1], "turning": "smooth", "ticks": 77}"#,
        br#"{"reset": {"seed": 7}, "ticks": 900}"#,
        br#"{"shot": "now.png", "ticks": 0}"#,
    ];
    let answers = talk(&folder, &["shrine", "--size", "64x48", "--record", "it.onirec"], &lines);
    let fresh = &folder.trace(&["sim", "shrine", "--seed", "7", "--trace-every", "900"])[0];
    assert!(
        ["entities", "events", "game", "head"].iter().all(|&key| answers[1][key] == fresh[key])
    );
    assert!(answers[2]["hash"] == answers[1]["hash"] && folder.path("now.png").exists());
    folder.ends_with(0, &["replay", "it.onirec", "--to-script", "it.toml"]);
    folder.ends_with(0, &["diff", "it.onirec", "it.toml"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs python3")]
fn the_python_example_wins_its_scene() {
    let agent = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../examples/agent.py");
    let output = checked(
        Command::new("python3").args([agent, env!("CARGO_BIN_EXE_onigokko")]).output().unwrap(),
        0,
    );
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("won").count(), 3);
}

#[test]
fn a_script_can_ask_that_the_bot_wins_from_some_watch() {
    let script = |more: &str| {
        format!(
            "scene = 'shrine'\nwatch = 3\n{more}\nexpect = [{{ at = 1, game = {{ watch = 3 }} }}, {{ game = {{ phase = 'won' }} }}]"
        )
    };
    let wins = script("bot = true\ndifficulty = 'easy'");
    let loses = script("bot = { never = 'moves' }\ndifficulty = 'hard'");
    let folder = Folder::with(&[("wins.toml", wins.as_bytes()), ("loses.toml", loses.as_bytes())]);
    folder.ends_with(0, &["test", "wins.toml"]);
    assert!(folder.ends_with(1, &["test", "loses.toml"]).contains("actual:   \"lost\""));
    assert_eq!(folder.trace(&["sim", "--watch", "2", "--seconds", "0.1"])[0]["game"]["watch"], 2);
    assert!(
        folder
            .ends_with(2, &["sim", "--watch", "9"])
            .contains("shrine has no watch 9: it has 1 to ")
    );
    assert!(folder.ends_with(2, &["sim", "oni", "--watch", "1"]).contains("it has none"));
}
