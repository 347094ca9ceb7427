//! What each step does, and what it says when it cannot.

use std::io::Write;
use std::process::Stdio;

use serde_json::Value;

use super::{CEREMONY, TEA_HOUSE, edited, folder_with};
use crate::program::{Folder, checked};

#[track_caller]
fn assert_passes(steps: &str) {
    folder_with(TEA_HOUSE, steps).ends_with(0, &["test", "it.toml"]);
}

#[test]
fn a_run_of_steps_is_ordinary_input_that_records_and_verifies() {
    let folder = folder_with(TEA_HOUSE, CEREMONY);
    folder.ends_with(0, &["test", "it.toml"]);
    let trace = folder.trace(&["sim", "--script", "it.toml", "--record", "it.onirec"]);
    assert_eq!(trace.last().unwrap()["game"]["score"], 111);
    assert_eq!(folder.trace(&["replay", "it.onirec"]), trace);
}

#[test]
fn the_driver_walks_no_faster_than_the_player_can() {
    let trace = folder_with(TEA_HOUSE, CEREMONY).trace(&["sim", "--script", "it.toml"]);
    let coordinate = |line: &Value, axis: usize| line["head"]["pos"][axis].as_f64().unwrap();
    let speeds = trace.windows(2).map(|pair| {
        let [x, z] = [0, 2].map(|axis| coordinate(&pair[1], axis) - coordinate(&pair[0], axis));
        x.hypot(z) * 90.0
    });
    let top_speed = speeds.fold(0.0, f64::max);
    assert!((1.0..3.0).contains(&top_speed), "{top_speed}");
}

#[test]
fn a_held_object_is_thrown_into_a_zone() {
    assert_passes(
        "{ grab = 'cup', hand = 'left' }, { throw_at = 'basket' },
        { wait = { event = 'entered', entity = 'basket', other = 'cup' }, timeout = 2 },
        { expect = { event = 'grabbed', hand = 'left', count = 1 } }",
    );
}

#[test]
fn an_object_that_is_out_of_reach_can_be_pulled() {
    assert_passes("{ pull = 'jar' }, { expect = { entity = 'jar', state = 'held' } }");
}

#[test]
fn a_fingertip_moves_through_poses_that_are_relative_to_its_target() {
    let steps = "{ move = 'cup', poses = [{ at = 0, pos = [-0.2, 0.04, 0] }, { at = 0.6, pos = [0.45, 0.04, 0] }] },
        { wait = 1 }, { expect = { entity = 'cup', distance = { min = 0.4 }, to = 'table' } }";
    assert_passes(steps);
    let moved = edited("pos = [0, 0, -0.8]", "pos = [0.5, 0, 1.2]");
    folder_with(&moved, steps).ends_with(0, &["test", "it.toml"]);
}

#[test]
fn a_motion_is_timed_to_meet_a_falling_ball() {
    let ball = "entity = [
        { kind = 'block', name = 'ball', pos = [0.5, 20, 1], shape = 'ball', size = [0.2, 0.2, 0.2], body = 'dynamic', mass = 0.1 },";
    let swing = |timing: &str| {
        format!(
            "{{ move = 'ball', {timing} poses = [{{ at = 0, pos = [-0.4, 0.1, 0] }}, {{ at = 0.2, pos = [0.2, 0.1, 0] }}] }},
            {{ expect = {{ entity = 'ball', distance = {{ min = 0.3 }}, to = 'spot' }} }}"
        )
    };
    let scene = edited(
        "entity = [\n",
        &format!("{ball} {{ kind = 'zone', name = 'spot', pos = [0.5, 0, 1] }},"),
    );
    let timed = swing("meet = { near = [0.5, 1.2, 1], at = 0.1 },");
    let trace = folder_with(&scene, &timed).trace(&["sim", "--script", "it.toml"]);
    let ball_of = |line: &Value| {
        let entities = line["entities"].as_array().unwrap();
        entities.iter().find(|entity| entity["name"] == "ball").unwrap()["pos"].clone()
    };
    let struck_at = trace.iter().map(ball_of).find(|pos| pos[0] != 0.5).unwrap();
    assert!((0.8..1.6).contains(&struck_at[1].as_f64().unwrap()), "{struck_at}");
}

#[test]
fn an_empty_hand_shoots_the_games_own_projectile() {
    let script =
        b"scene = 'oni'\nstep = [{ throw_at = 'oni' }, { wait = { event = 'hit' }, timeout = 2 }]";
    Folder::with(&[("it.toml", script)]).ends_with(0, &["test", "it.toml"]);
}

#[test]
fn a_step_that_cannot_be_done_gives_its_line_and_its_cause() {
    for (step, cause) in [
        ("press = 'button'", "cannot reach `button`: `lid` is in the way"),
        ("grab = 'jar'", "cannot reach `jar`: it is 2.7 m up, and a person reaches 2.3 m"),
        ("grab = 'cupp'", "the scene has no `cupp`; did you mean `cup`?"),
        ("grab = 'table'", "`table` cannot be taken, because it has no `grab`"),
        ("place = 'tray'", "neither hand holds anything"),
        ("operate = 'lid', to = 200", "`lid` goes from 0° to 110°, and not to 200°"),
        ("operate = 'cup', to = 1", "`cup` has no `hinge` or `slider`"),
        ("walk_to = [30, 0, 0]", "there is no way to walk there"),
        ("drive_to = 'cup'", "there is no car"),
    ] {
        let steps =
            format!("\n{{ look_at = 'cup' }},\n{{ {step}, timeout = 3 }},\n{{ grab = 'jar' }}");
        let folder = folder_with(TEA_HOUSE, &steps);
        let said = folder.ends_with(1, &["test", "it.toml"]);
        assert!(said.contains("it.toml:4:") && said.contains(cause), "{said}");
        assert_eq!(said.matches("it.toml:").count(), 1, "{said}");
        assert!(folder.ends_with(1, &["sim", "--script", "it.toml"]).contains(cause));
    }
}

#[test]
fn a_mistyped_step_is_a_bad_script() {
    for (step, cause) in [
        ("grabb = 'cup'", "did you mean `grab`?"),
        ("grab = 'cup', place = 'tray'", "make each a step of its own"),
        ("hand = 'left'", "this step does nothing"),
        ("operate = 'lid'", "`to`"),
        ("grab = 'cup', to = 3", "`to` does nothing here"),
        ("expect = { at = 1, event = 'hit' }", "cannot have a time"),
        ("move = 'cup', poses = [{ at = 0 }]", "at least two poses"),
    ] {
        let said =
            folder_with(TEA_HOUSE, &format!("{{ {step} }}")).ends_with(2, &["test", "it.toml"]);
        assert!(said.contains("it.toml:2:") && said.contains(cause), "{said}");
    }
}

#[test]
fn a_rule_can_test_a_button_by_the_games_name_for_it() {
    let rule = "[[rule]]\nname = 'squeezed'\nthen = { score = 5 }
        when = { entity = 'player', player = { held = { throw = true } } }";
    let steps = "{ wait = 1 }, { expect = { game = { score = 0 } } },
        { trigger = 0.2 }, { expect = { game = { score = 5 } } }";
    folder_with(&format!("{TEA_HOUSE}\n{rule}"), steps).ends_with(0, &["test", "it.toml"]);
}

#[test]
fn a_program_sends_steps_and_goes_on_after_one_fails() {
    let folder = folder_with(TEA_HOUSE, "");
    let mut command = folder.command(&["sim", "house.toml", "--stdio"]);
    let mut game = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let requests = r#"{"step": {"grab": "cup"}}
        {"step": {"place": "trey"}}
        {"step": {"place": "tray"}}
        {"ticks": 90}"#;
    game.stdin.take().unwrap().write_all(requests.as_bytes()).unwrap();

    let output = String::from_utf8(checked(game.wait_with_output().unwrap(), 0).stdout).unwrap();
    let answers = Vec::from_iter(output.lines().map(|line| line.parse::<Value>().unwrap()));
    assert!(answers[0]["events"].to_string().contains("grabbed"));
    assert!(answers[1]["error"].as_str().unwrap().contains("did you mean `tray`?"));
    assert_eq!(answers[3]["game"]["phase"], "won");
}

#[test]
fn each_reckless_step_has_its_effect() {
    assert_passes(
        "{ run_at = [0, 0, 5], seconds = 1, jump = true }, { expect = { event = 'jumped' } },
        { teleport_at = [4, 0, 5] }, { expect = { event = 'teleported', count = 1 } },
        { hold = { walk = [0, -1] }, seconds = 0.5 },
        { walk_to = [0, 0, -0.3] }, { reach_at = 'cup' }, { shake = 1 },
        { expect = { entity = 'cup', state = 'held' } }",
    );
}

#[test]
fn a_step_with_patience_is_given_up_without_failing() {
    assert_passes("{ press = 'button', patience = 0.5 }, { expect = { game = { score = 0 } } }");
}

#[test]
fn a_failure_says_if_the_game_had_already_ended() {
    let steps =
        "{ grab = 'cup' }, { place = 'tray' }, { wait = { game = { score = 1 } }, timeout = 2 }";
    let said = folder_with(TEA_HOUSE, steps).ends_with(1, &["test", "it.toml"]);
    assert!(said.contains("; the game was won at "), "{said}");
}

#[test]
fn a_hand_keeps_clear_of_a_lever_on_its_way_to_a_button() {
    let scene = "entity = [
        { kind = 'block', pos = [0, -1, 0], size = [9, 1, 9] },
        { kind = 'block', pos = [2, 0, -1], size = [1.2, 1.8, 0.3] },
        { kind = 'block', name = 'lever', pos = [2, 1.1, -0.78], size = [0.04, 0.3, 0.04], grab = true, hinge = { axis = [1, 0, 0], min = 0, max = 90, weightless = true } },
        { kind = 'block', name = 'button', pos = [2.4, 1.2, -0.8], size = [0.08, 0.08, 0.04], slider = { axis = [0, 0, -1], min = 0, max = 0.025, spring = 100 } },
    ]";
    let steps = "{ walk_to = [1.4, 0, -0.5] }, { operate = 'lever', to = 61 }, { press = 'button' }, { wait = 1 },
        { expect = { entity = 'lever', hinge = { position = { max = 66 } } } }";
    folder_with(scene, steps).ends_with(0, &["test", "it.toml"]);
}
