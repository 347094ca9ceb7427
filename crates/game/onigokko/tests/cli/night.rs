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
fn the_bot_wins_in_6_to_10_minutes_with_every_mechanic_and_its_night_replays() {
    let folder = Folder::with(&[]);
    let end = ending(
        &folder,
        &["sim", "--bot", "--seed", "1", "--difficulty", "easy", "--record", "night.onirec"],
    );
    assert_eq!(end["game"]["phase"], "won");
    assert!((360.0..=600.0).contains(&end["t"].as_f64().unwrap()), "{}", end["t"]);
    for kind in [
        "caught",
        "lent",
        "delivered",
        "blast",
        "shattered",
        "stunt",
        "erupted",
        "stomped",
        "jumped",
        "charm",
        "enraged",
        "bonus",
    ] {
        assert!(
            end["events"].as_array().unwrap().iter().any(|event| event["type"] == kind),
            "{kind}"
        );
    }

    // Saved and restored along the way, so that every part of a night is known to survive that.
    let recording = Recording::parse_with(
        &fs::read(folder.path("night.onirec")).unwrap(),
        &onigokko_sim::Registry::of::<onigokko_sim::Onigokko>(),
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

#[test]
fn the_other_nights_can_be_won_and_are_mostly_a_fight() {
    for night in ["terraces", "bridge"] {
        let arguments = [
            "sim",
            night,
            "--bot",
            "--style",
            "expert",
            "--difficulty",
            "easy",
            "--trace-every",
            "90",
        ];
        let seconds = Folder::with(&[]).trace(&arguments);
        let gathering = seconds.iter().filter(|line| line["game"]["stage"] == "gathering").count();
        assert_eq!(seconds[seconds.len() - 1]["game"]["phase"], "won", "{night}");
        assert!(gathering * 4 <= seconds.len(), "{night}: {gathering} of {} s", seconds.len());
    }
}

#[test]
fn no_way_that_the_player_walks_or_jumps_leaves_a_night() {
    for (night, lowest, farthest) in
        [("shrine", 0.0, 19.4), ("terraces", -2.0, 27.0), ("bridge", -0.8, 23.0)]
    {
        let scene = String::from_utf8_lossy(onigokko_assets::SCENES.get(night).unwrap());
        let peaceful = &scene[scene.find("[[entity]]").unwrap()..];
        let leg = |number: u32| {
            let at = number * 12;
            let yaw = number * 137 % 360;
            let jumps = (1..12)
                .map(|second| format!("{{ at = {}, jump = {} }},", at + second, second % 2 == 0));
            format!(
                "{{ at = {at}, walk = [0, 1], head = {{ yaw = {yaw} }} }}, {}",
                String::from_iter(jumps)
            )
        };
        let script = format!(
            "scene = 'night.toml'\nseconds = 192\ninput = [{}]",
            String::from_iter((0..16).map(leg))
        );
        let folder =
            Folder::with(&[("night.toml", peaceful.as_bytes()), ("it.toml", script.as_bytes())]);
        let lines = folder.trace(&["sim", "--script", "it.toml", "--trace-every", "20"]);
        let places = lines
            .iter()
            .map(|line| [0, 1, 2].map(|axis| line["entities"][0]["pos"][axis].as_f64().unwrap()));
        let [low, far] = places
            .fold([0.0, 0.0], |[low, far]: [f64; 2], [x, y, z]| [low.min(y), far.max(x.hypot(z))]);
        assert!(low > lowest - 0.05 && (12.0..farthest).contains(&far), "{night}: {low}, {far}");
    }
}
