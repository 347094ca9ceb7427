//! Bodies against bodies: headroom, slopes, pushing, riding, and starting inside one another.

use glam::{Vec2, vec3};
use onigokko_sim::{Command, DT, Pose};

use crate::run::{Run, at, facing, near, parse};

#[test]
fn the_body_is_as_tall_as_the_head_is_high() {
    for (beam, eyes, passes) in
        [(1.2, 1.6, false), (1.2, 1.0, true), (1.85, 1.6, true), (1.85, 1.9, false)]
    {
        let mut run = Run::on_floor(&[&format!(
            "{{ kind = 'block', pos = [0, {beam}, -1], size = [9, 1, 0.3] }}"
        )]);
        run.input.head.pos.y = eyes;
        run.input.controls.walk = Vec2::Y;
        assert_eq!(run.wait(2.0).pos("player").z < -2.0, passes, "eyes at {eyes} under {beam}");
    }
}

#[test]
fn standing_up_under_a_beam_neither_lifts_nor_traps() {
    let mut run = Run::on_floor(&["{ kind = 'block', pos = [0, 1.2, -1], size = [9, 0.2, 1] }"]);
    run.input.head.pos.y = 1.0;
    run.wait(0.1).input.head.pos.z = -1.0;
    run.wait(0.1).input.head.pos.y = 1.6;
    at(run.wait(1.0).pos("player"), [0.0, 0.0, -1.0], 0.01);
    run.input.controls.walk = Vec2::Y;
    assert!(run.wait(1.0).pos("player").z < -2.0);
}

#[test]
fn a_slope_is_walked_up_or_else_cannot_be_jumped_up() {
    for (length, is_walkable) in [(4.0, true), (2.0, false), (1.0, false), (0.3, false)] {
        let ramp = format!("{{ kind = 'ramp', pos = [0, 0, -3], size = [30, 3, {length}] }}");
        let mut run = Run::on_floor(&[&ramp]);
        let mut highest = 0.0_f32;
        run.input.controls.walk = Vec2::Y;
        for _ in 0..200 {
            highest = highest
                .max(run.tap(|input| &mut input.controls.buttons.jump).wait(0.03).pos("player").y);
        }
        assert!(if is_walkable { highest > 2.9 } else { highest < 1.0 }, "{highest} up {length} m");
    }
}

#[test]
fn the_player_pushes_what_is_loose_and_a_heavier_thing_goes_slower() {
    let [small, crate_, heavy] = [0.2, 0.5, 1.5].map(|side| {
        let block = format!("{{ kind = 'block', name = 'it', pos = [0, 0, -1.5], size = [{side}, {side}, {side}], body = 'dynamic' }}");
        let mut run = Run::on_floor(&[&block]);
        run.input.controls.walk = Vec2::Y;
        -run.wait(3.0).pos("it").z - 1.5
    });
    assert!(
        small > 1.0 && crate_ > 2.0 && (0.05..1.0).contains(&heavy),
        "{small} {crate_} {heavy}"
    );
}

#[test]
fn a_crate_is_not_pushed_through_a_wall() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', name = 'it', pos = [0, 0, -1], size = [0.6, 0.6, 0.6], body = 'dynamic' }",
        "{ kind = 'wall', pos = [0, 0, -2], size = [9, 2, 0.1] }",
    ]);
    run.input.controls.walk = Vec2::Y;
    near(run.wait(5.0).pos("it").z, -1.65, 0.05);
}

#[test]
fn the_player_rides_what_moves_even_through_a_jump_and_the_view_never_turns() {
    let mut run = Run::on_floor(&[
        "{ kind = 'player', pos = [0.5, 0.3, 0] }",
        "{ kind = 'block', name = 'raft', size = [2, 0.2, 2], drive = { speed = 1, turn_rate = 20 } }",
    ]);
    run.wait(0.5).input.controls.game_stick = Vec2::ONE;
    run.wait(1.0).tap(|input| &mut input.controls.buttons.jump).wait(3.0);
    assert!(run.pos("raft").length() > 3.0);
    at(run.pose("raft").inverse().transform(run.pos("player")), [0.5, 0.2, 0.0], 0.2);
    facing(run.head().yaw().to_degrees(), 0.0, 0.01);
}

#[test]
fn things_that_start_inside_each_other_step_apart_gently() {
    for (keys, width) in [
        ("kind = 'walker', speed = 0", 0.4),
        ("kind = 'oni', speed = 0", 1.0),
        ("kind = 'car'", 0.12),
        ("kind = 'block', body = 'dynamic'", 1.0),
    ] {
        for offset in [0.0, 0.03] {
            let [a, b] = [("a", 5.0), ("b", 5.0 + offset)]
                .map(|(name, x)| format!("{{ {keys}, name = '{name}', pos = [{x}, 0, -5] }}"));
            let mut run = Run::on_floor(&[&a, &b]);
            let mut before = vec3(5.0, 0.0, -5.0);
            run.watch(3.0, |run| {
                let speed =
                    std::mem::replace(&mut before, run.pos("a")).distance(run.pos("a")) / DT;
                assert!(speed < 3.0, "{keys}: {speed} m/s");
            });
            let apart = run.pos("a").distance(run.pos("b"));
            assert!((width * 0.9..width + 0.6).contains(&apart), "{keys}: {apart} m apart");
        }
    }
}

#[test]
fn a_key_that_would_do_nothing_is_refused() {
    for (keys, key) in [
        ("kind = 'chaser', stomp = true", "stomp"),
        ("kind = 'walker', blows = true", "blows"),
        ("kind = 'wall', blocked_by = 'wall'", "blocked_by"),
        ("kind = 'block', returns_after = 1", "returns_after"),
        ("kind = 'prop', model = 'a.glb', told_of = 'player'", "told_of"),
        ("kind = 'prop', model = 'a.glb', clips = { walk = 'Run' }", "clips"),
        ("kind = 'block', model_yaw = 90", "model_yaw"),
        ("kind = 'oni', surface = 'stone'", "surface"),
        ("kind = 'oni', quiver = true", "quiver"),
    ] {
        let said = parse(format!("entity = [{{ {keys} }}]").as_bytes()).unwrap_err();
        assert!(said.contains(&format!("`{key}` would do nothing")), "{said}");
    }
}

#[test]
fn the_runtimes_recentring_turns_the_player_where_they_stand() {
    let mut run = Run::on_floor(&[]);
    run.input.head = Pose::new(vec3(0.5, 1.6, 0.0), 1.0, 0.0);
    run.input.controls.walk = Vec2::Y;
    run.wait(2.0).input.controls.walk = Vec2::ZERO;
    let standing = run.wait(2.0).head().pos;
    run.input.head = Pose::new(vec3(0.0, 1.6, 0.0), 0.0, 0.0);
    run.input.commands.push(Command::RuntimeRecentre);
    at(run.wait(0.5).head().pos, standing.into(), 0.001);
    facing(run.head().yaw().to_degrees(), 0.0, 0.01);
    assert!(standing.length() > 3.0 && run.events.is_empty());
}
