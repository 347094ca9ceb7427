//! Whole nights at the shrine. `cargo xtask balance` plays many more.

use std::fs;

use onigokko_engine::replay::Recording;
use onigokko_sim::Sim;
use serde_json::Value;

use crate::program::Folder;

fn ending(folder: &Folder, arguments: &[&str]) -> Value {
    folder.trace(&[arguments, &["--trace-every", "9999999"]].concat()).remove(0)
}

#[test]
fn the_bot_wins_in_8_to_12_minutes_with_every_mechanic_and_its_night_replays() {
    let folder = Folder::with(&[]);
    let end = ending(&folder, &["sim", "--bot", "--seed", "1", "--record", "night.onirec"]);
    assert_eq!(end["game"]["phase"], "won");
    assert!((480.0..=720.0).contains(&end["t"].as_f64().unwrap()), "{}", end["t"]);
    for kind in ["caught", "lent", "delivered", "blast", "shattered", "stomped", "jumped"] {
        assert!(
            end["events"].as_array().unwrap().iter().any(|event| event["type"] == kind),
            "{kind}"
        );
    }

    // Saved and restored along the way, so that every part of a night is known to survive that.
    let recording = Recording::parse_with(
        &fs::read(folder.path("night.onirec")).unwrap(),
        &onigokko_sim::Behaviours::default(),
    )
    .unwrap();
    let mut sim = recording.start();
    for tick in 0..recording.last_tick {
        if tick % 211 == 0 {
            sim = Sim::restore(sim.scene().clone(), &sim.save()).unwrap();
        }
        sim.step(&recording.inputs.at(tick));
    }
    assert_eq!(format!("{:016x}", sim.hash()), end["hash"]);
}

#[test]
fn a_player_who_does_nothing_loses_and_sim_stops_there() {
    let end = ending(&Folder::with(&[]), &["sim", "--seconds", "3600"]);
    assert_eq!((&end["game"]["phase"], &end["game"]["lanterns"]), (&"lost".into(), &0.into()));
    assert!(end["t"].as_f64().unwrap() < 300.0);
}

#[cfg(target_os = "linux")]
#[test]
fn only_play_touches_the_players_files() {
    let folder = Folder::with(&[
        ("home/onigokko/settings.toml", b"damaged"),
        ("it.toml", b"scene = 'shrine'\nexpect = [{ game = { lanterns = 5 } }]"),
    ]);
    let run = |arguments: &[&str]| {
        let said = crate::program::checked(
            folder.command(arguments).output().unwrap(),
            if arguments[0] == "play" { 3 } else { 0 },
        )
        .stderr;
        let files = fs::read_dir(folder.path("home/onigokko")).unwrap();
        let mut files: Vec<_> = files.map(|file| file.unwrap().file_name()).collect();
        files.sort();
        (String::from_utf8(said).unwrap().contains("set aside"), files)
    };
    assert_eq!(run(&["sim", "--seconds", "1"]), (false, vec!["settings.toml".into()]));
    assert_eq!(run(&["test", "it.toml"]), (false, vec!["settings.toml".into()]));
    assert_eq!(
        run(&["play", "--desktop"]),
        (true, vec!["settings.damaged-1.toml".into(), "settings.lock".into()])
    );
}
