//! Motion is relative to what the player stands on.

use onigokko_world::activity::State;
use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

const DECK: &str = "size = [3, 0.2, 3]";
/// A deck with a roof that is 0.3 m above the player's head.
const CAGE: &str = "parts = [{ size = [3, 0.2, 3] }, { pos = [0, 2.2, 0], size = [3, 0.05, 3] }]";

/// The player on a lift, high above the floor, that has been moving at `velocity` for a moment.
fn riding(form: &str, velocity: Vec3, more: &[&str]) -> Run {
    let to = Vec3::Y * 200.0 + velocity.normalize_or(Vec3::Y) * 150.0;
    let patrol = format!(
        "patrol = {{ to = {to}, speed = {}, running = {} }}",
        velocity.length().max(1.0),
        velocity != Vec3::ZERO
    );
    let lift = format!("{{ kind = 'block', name = 'lift', pos = [0, 200, 0], {form}, {patrol} }}");
    let mut run = Run::new(&[&[&lift, "{ kind = 'player', pos = [0, 200.2, 0] }"], more].concat());
    run.wait(4.0);
    run
}

/// Jumps, and returns the player's position on the lift in each tick until they land.
fn jump_path(run: &mut Run) -> Vec<Vec3> {
    let start = run.pose("player").pos - run.pose("lift").pos;
    run.input.controls.buttons.jump = true;
    let mut path = Vec::new();
    while path.is_empty() || run.sim.world().activity(Id::PLAYER).state == State::AIRBORNE {
        path.push(run.tick().pose("player").pos - run.pose("lift").pos - start);
        assert!(path.len() < 200, "the player never landed");
    }
    path
}

#[test]
fn a_jump_is_the_same_on_a_lift_that_moves_in_any_direction() {
    for form in [DECK, CAGE] {
        let at_rest = jump_path(&mut riding(form, Vec3::ZERO, &[]));
        for velocity in
            [Vec3::Y * 3.0, Vec3::Y * 20.0, Vec3::Y * -2.0, Vec3::Y * -9.0, vec3(1.5, 4.0, -1.0)]
        {
            let moving = jump_path(&mut riding(form, velocity, &[]));
            assert!(
                moving.len().abs_diff(at_rest.len()) <= 1,
                "{velocity}: {} ticks",
                moving.len()
            );
            for (found, expected) in moving.into_iter().zip(&at_rest) {
                assert_near(found, *expected, 0.04);
            }
        }
    }
}

#[test]
fn a_lift_that_rises_fast_catches_a_falling_player() {
    for speed in [3, 15, 40] {
        let lift = format!(
            "{{ kind = 'block', name = 'lift', size = [3, 0.05, 3], patrol = {{ to = [0, 300, 0], speed = {speed} }} }}"
        );
        let mut run = Run::new(&[&lift, "{ kind = 'player', pos = [0, 6, 0] }"]);
        run.wait(2.0);
        assert_near(run.pose("player").pos, run.pose("lift").pos + Vec3::Y * 0.05, 0.01);
    }
}

#[test]
fn a_thing_that_is_let_go_on_a_moving_platform_drops_straight_down() {
    let platform = "{ kind = 'block', name = 'lift', pos = [0, 0.1, 0], size = [6, 0.1, 6], patrol = { to = [25, 5, 0], speed = 4 } }";
    let cube = "{ kind = 'block', name = 'cube', pos = [0.2, 1.2, -0.4], size = [0.1, 0.1, 0.1], grab = true }";
    let mut run = Run::new(&[platform, cube, "{ kind = 'player', pos = [0, 0.2, 0] }"]);
    run.hand(RIGHT).pose.pos = IN_THE_CUBE;
    run.grip(RIGHT, true).wait(2.0);
    assert!(run.is_held("cube"));

    let offset = |run: &Run| (run.pose("cube").pos - run.pose("player").pos).with_y(0.0);
    let before = offset(&run);
    assert_near(offset(run.grip(RIGHT, false).wait(1.5)), before, 0.1);
}
