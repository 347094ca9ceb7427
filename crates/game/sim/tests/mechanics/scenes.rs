use std::sync::Arc;

use glam::Vec2;
use onigokko_sim::Command;
use onigokko_sim::state;

use crate::run::*;

const CLEAN: &str = "version = 1\n\n[[entity]]\nkind = \"oni\"\nname = \"赤 鬼\"\npos = [0.0, 0.0, -6.0]\nspeed = 1.0\n";

#[test]
fn a_scene_holds_only_what_it_lists_and_a_player() {
    let run = Run::new(scene_of(&["{ kind = 'oni' }"]), 0);
    assert_eq!(
        run.sim.entities().map(|(id, prefab)| (id.0, prefab.name.as_str())).collect::<Vec<_>>(),
        [(1, "player"), (2, "oni")]
    );
}

#[test]
fn a_scene_as_people_save_it_gives_the_same_world() {
    let hash = |bytes: &[u8]| Run::new(Arc::new(parse(bytes).unwrap()), 0).wait(0.5).sim.hash();
    let windows = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let utf16: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for variant in [
        windows.into_bytes(),
        utf16,
        CLEAN.replace(".0", "").into(),
        CLEAN.replace("\"oni\"", "\"ONI\"").into(),
    ] {
        assert_eq!(hash(&variant), hash(CLEAN.as_bytes()));
    }
    assert_ne!(hash(CLEAN.replace("-6.0", "-6.1").as_bytes()), hash(CLEAN.as_bytes()));
}

#[test]
fn a_mistake_is_shown_with_its_file_line_text_and_a_suggestion() {
    for (line, help) in [
        ("sped = 1", "did you mean `speed`?"),
        ("follow = { gapp = 1 }", "did you mean `gap`?"),
        ("model = 'missing.glb'", "find it"),
        ("yaw = nan", "use a number"),
        ("size = [1, -1, 1]", "use a number from 0"),
        ("pos = [1, 2]", "write it as [1, 1, 1]"),
        ("color = 'rad'", "did you mean `red`?"),
        ("blocked_by = ['wal']", "did you mean `wall`?"),
        ("body = 'fixed'", "remove `body`"),
        ("count = 100001", "to 100000"),
    ] {
        let message = parse(format!("[[entity]]\nkind = 'oni'\n{line}").as_bytes()).unwrap_err();
        assert!(
            message.starts_with("test.toml:3:") && message.contains(line) && message.contains(help),
            "{message}"
        );
    }
    for (text, cause) in [
        ("entity = [{ kind = 'onni' }]", "did you mean `oni`?"),
        ("version = 2\nfuture = 1", "update the game"),
        ("entity = [{ kind = 'player' }, { kind = 'player' }]", "a second player"),
        ("entity = [{ kind = 'sign', follow = true, wander = true }]", "would both move"),
        ("entity = [{ kind = 'oni', count = 50, spread = [2, 2] }]", "do not fit"),
        (
            "entity = [{ kind = 'oni', count = 60000 }, { kind = 'oni', count = 60000 }]",
            "at most 100000",
        ),
        (&"[[entity]]\n".repeat(100_001), "at most 100000"),
        (&"[[entity]]\nkind = 'oni'\n".repeat(600), ":1001:1: more than 500 solid entities"),
        (&loose_cubes(0.1), "pairs of dynamic bodies start inside each other"),
    ] {
        let message = parse(text.as_bytes()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn scale_multiplies_size_and_ranges_but_not_speed() {
    let mut run = Run::on_floor(&[
        "{ kind = 'chaser', pos = [0, 0, -2], scale = 0.5 }",
        "{ kind = 'walker', pos = [9, 0, 0], scale = 0.5 }",
    ]);
    assert_eq!(run.tick().state("chaser"), state::WANDER);
    near(run.pos("chaser").y, 0.5, 0.05);
    near(run.sim.world().solid(run.id("walker")).unwrap().outline.radius, 0.1, 1e-6);
    near(run.pos("walker").z * 90.0, -0.6, 1e-3);
}

#[test]
fn loading_a_scene_keeps_the_player_and_the_clock_and_recentring_returns_to_the_start() {
    let mut run = Run::built_in("oni");
    run.input.controls.walk = Vec2::X;
    run.wait(1.0).input.controls.walk = Vec2::ZERO;
    let head = run.wait(1.0).head();
    run.input.commands.push(Command::Load(scene_of(&[FLOOR, "{ kind = 'car' }"])));
    assert_eq!(
        (run.tick().head(), run.sim.tick(), run.all("oni").len(), run.all("car").len()),
        (head, 181, 0, 1)
    );
    run.input.commands.push(Command::Recentre);
    at(run.tick().head().pos, [0.0, 1.6, 0.0], 1e-4);
}

/// A scene of a thousand dynamic 1 m cubes, in a lattice with this spacing in metres.
fn loose_cubes(apart: f32) -> String {
    let cube = |index: u32| {
        let pos =
            [index % 10, index / 10 % 10, index / 100].map(|cell| (cell as f32 - 5.0) * apart);
        format!("[[entity]]\nkind = 'block'\nbody = 'dynamic'\npos = {pos:?}\n")
    };
    (0..1000).map(cube).collect()
}

#[test]
fn loose_bodies_that_only_touch_are_no_heap() {
    assert_eq!(
        parse(loose_cubes(1.0).as_bytes())
            .unwrap()
            .prefabs
            .iter()
            .filter(|prefab| prefab.kind == "block")
            .count(),
        1000
    );
}
