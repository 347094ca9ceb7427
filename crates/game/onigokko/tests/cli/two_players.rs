//! The second seat, and the two games that use it.

use std::fs;

use serde_json::Value;

use crate::program::Folder;

/// A game of tag with no crowd, in which the guest can only start near the one lantern or the player.
const DUEL: &str = "tag = { keep_away = 2, radius = 3.1, seconds = 20 }
entity = [
    { kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] },
    { kind = 'lantern', pos = [0, 0, -6] },
    { kind = 'oni', name = 'guest', pos = [0, 0, -3], health = false, mingle = true, guest = true },
]";

fn last_tick(folder: &Folder, arguments: &str) -> Value {
    let arguments = Vec::from_iter(arguments.split(' ').chain(["--trace-every", "9999999"]));
    folder.trace(&arguments).remove(0)
}

fn events<'a>(tick: &'a Value, kind: &str) -> Vec<&'a Value> {
    tick["events"].as_array().unwrap().iter().filter(|event| event["type"] == kind).collect()
}

/// How many of the rounds with the seeds from 1 to `rounds` the headset's bot wins.
fn headset_wins(rounds: u32, style: &str) -> usize {
    let folder = Folder::with(&[]);
    let play = |seed| last_tick(&folder, &format!("sim tag --bot --seed {seed}{style}"));
    (1..=rounds).map(play).filter(|end| end["game"]["phase"] == "won").count()
}

#[test]
fn in_tag_each_careful_bot_wins_some_rounds_and_the_reckless_ones_lose() {
    assert!((2..=10).contains(&headset_wins(12, "")));
    assert!(headset_wins(6, " --style rushing") >= 4);
    assert!(headset_wins(6, " --style mashing") <= 2);
}

#[test]
fn a_run_for_two_verifies_and_becomes_a_script_that_passes() {
    for game in ["tag --bot", "shrine --bot --style together"] {
        let folder = Folder::with(&[]);
        let end = last_tick(&folder, &format!("sim {game} --seconds 12 --record it.onirec"));
        assert_eq!(events(&end, "guest_joined").len(), 1);
        folder.ends_with(0, &["replay", "it.onirec"]);
        folder.ends_with(0, &["replay", "it.onirec", "--to-script", "it.toml"]);
        assert!(fs::read_to_string(folder.path("it.toml")).unwrap().contains("guest = {"));
        folder.ends_with(0, &["test", "it.toml"]);
    }
}

#[test]
fn a_guest_delivers_during_a_watch_and_the_waves_grow() {
    let folder = Folder::with(&[]);
    let [alone, together] = ["", " --style together"].map(|style| {
        last_tick(&folder, &format!("sim shrine --bot --difficulty hard --seconds 70{style}"))
    });
    assert!(events(&alone, "delivered").is_empty() && events(&together, "delivered").len() >= 3);
    assert!(events(&together, "defeated").len() > events(&alone, "defeated").len());
}

#[test]
fn the_car_obeys_the_guest_alone_until_they_leave() {
    let script = b"scene = 'yard.toml'
seconds = 4
input = [
    { guest = true, drive = [0, 1] },
    { at = 1, guest = { walk = [0, -1] } },
    { at = 2, guest = false },
]
expect = [
    { at = 1, entity = 'car', state = 'idle' },
    { at = 2, entity = 'car', pos = [0, 0, 0.3], within = 0.02 },
    { entity = 'car', pos = [0, 0, -0.3], within = 0.02 },
]";
    let scene = b"entity = [
        { kind = 'player', pos = [3, 0, 0] },
        { kind = 'car' },
        { kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] },
    ]";
    Folder::with(&[("it.toml", script), ("yard.toml", scene)]).ends_with(0, &["test", "it.toml"]);
}

#[test]
fn a_round_ends_at_dawn_or_with_a_tag_and_either_seat_starts_the_next() {
    let script = b"scene = 'duel.toml'
seconds = 47
input = [
    { guest = true },
    { at = 22.5, guest = { throw = true } },
    { at = 24, guest = { throw = false } },
    { at = 46, throw = true },
    { at = 46.5, throw = false },
]
expect = [
    { at = 20.1, game = { phase = 'won', round = 1 } },
    { at = 24, game = { phase = 'playing', round = 2 } },
    { game = { phase = 'won', round = 2 } },
    { event = 'round_over', ending = 'dawn', count = 2 },
]";
    let unarmed = DUEL
        .replace("entity = [", "entity = [{ kind = 'player', quiver = { only_charged = true } },");
    let folder = Folder::with(&[
        ("duel.toml", DUEL.as_bytes()),
        ("unarmed.toml", unarmed.as_bytes()),
        ("it.toml", script),
    ]);
    folder.ends_with(0, &["test", "it.toml"]);
    for (scene, ending) in [("unarmed.toml", "tagged"), ("duel.toml --style rushing", "caught")] {
        let end = last_tick(&folder, &format!("sim {scene} --bot"));
        assert_eq!(events(&end, "round_over")[0]["ending"], ending);
    }
}

#[test]
fn a_scene_that_cannot_be_played_as_tag_is_refused() {
    for (old, new, cause) in [
        (", guest = true", "", "the guest has no oni"),
        ("'lantern'", "'rock'", "no lantern"),
        ("radius = 3.1", "radius = 2", "no room"),
        ("seconds = 20", "seconds = 0", "no time"),
        ("seconds = 20", "gaze = 400", "180°"),
        ("seconds = 20", "reaction = 5", "never freeze"),
    ] {
        let folder = Folder::with(&[("it.toml", DUEL.replace(old, new).as_bytes())]);
        let said = folder.ends_with(2, &["sim", "it.toml"]);
        assert!(said.contains("it.toml:1:") && said.contains(cause), "{said}");
    }
}

/// The number of pixels of a flat colour that has only this channel, in a picture of `view`.
fn pixels_of_one_channel(folder: &Folder, view: &str) -> [usize; 3] {
    folder.ends_with(
        0,
        &[
            "sim",
            "it.toml",
            "--seconds",
            "0.1",
            "--size",
            "160x90",
            "--view",
            view,
            "--shot",
            "it.png",
        ],
    );
    let picture = image::open(folder.path("it.png")).unwrap().into_rgb8();
    let is_pure =
        |pixel: [u8; 3], channel| (0..3).all(|other| (pixel[other] > 150) == (other == channel));
    [0, 1, 2].map(|channel| picture.pixels().filter(|pixel| is_pure(pixel.0, channel)).count())
}

#[test]
fn each_seat_is_shown_only_its_own_things_and_a_spectator_sees_the_players() {
    let scene = b"sky = 'night'
entity = [
    { kind = 'player', on_foot = false },
    { kind = 'block', pos = [-1.5, 0.5, -4], surface = 'glow', color = '#ff0000', seen_by = 'player' },
    { kind = 'block', pos = [1.5, 0.5, -4], surface = 'glow', color = '#00ff00', seen_by = 'guest' },
]";
    let folder = Folder::with(&[("it.toml", scene)]);
    let seen = ["player", "spectator", "guest"].map(|view| {
        let [red, green, _] = pixels_of_one_channel(&folder, view);
        [red > 30, green > 30]
    });
    assert_eq!(seen, [[true, false], [true, false], [false, true]]);
}

#[test]
fn a_hidden_thing_leaves_no_glow_or_mark_in_the_other_seats_picture() {
    let hidden = "{ kind = 'lantern', pos = [-1, 0, -4], seen_by = 'guest' },
        { kind = 'scared', pos = [0, 1, -3], spirit = { speed = 0 }, seen_by = 'guest' },
        { kind = 'oni', pos = [1, 0, -4], yaw = 180, speed = 0, shield = true, seen_by = 'guest' },";
    let [with, without] = [hidden, ""].map(|entities| {
        let scene = format!(
            "sky = 'night'\nentity = [{{ kind = 'block', pos = [0, -1, 0], size = [30, 1, 30] }}, {entities}]"
        );
        let folder = Folder::with(&[("it.toml", scene.as_bytes())]);
        let shot = ["sim", "it.toml", "--seconds", "1", "--size", "160x90", "--shot", "it.png"];
        folder.ends_with(0, &shot);
        image::open(folder.path("it.png")).unwrap().into_rgb8()
    });
    assert!(with == without);
}

#[test]
fn the_crowd_is_scattered_only_onto_ground() {
    let narrow = DUEL.replace("size = [30, 1, 30]", "size = [2, 1, 30]");
    let folder = Folder::with(&[("it.toml", narrow.as_bytes())]);
    for seed in 0..8 {
        let start = last_tick(&folder, &format!("sim it.toml --seconds 0.1 --seed {seed}"));
        let mut entities = start["entities"].as_array().unwrap().iter();
        let guest = entities.find(|entity| entity["name"] == "guest").unwrap();
        assert!(guest["pos"][0].as_f64().unwrap().abs() <= 1.01, "{guest}");
    }
}

#[test]
fn explore_plays_the_second_seat_too() {
    let script = b"scene = 'duel.toml'\nexpect = { event = 'swung', entity = 'guest', count = 0 }";
    let scene = format!("may_fall = true\n{DUEL}");
    let folder = Folder::with(&[("duel.toml", scene.as_bytes()), ("it.toml", script)]);
    folder.prints(1, &["explore", "it.toml", "--minutes", "30"]);
    let finding = fs::read_to_string(folder.path("findings/expectation-2.toml")).unwrap();
    assert!(finding.contains("guest = true"), "{finding}");
    folder.ends_with(1, &["test", "findings/expectation-2.toml"]);
}
