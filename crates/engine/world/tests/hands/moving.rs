//! The player moves while they hold something.

use onigokko_world::glam::{Vec2, Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

/// The right hand holds the cube at arm's length, with no table in the way.
fn carrying(more: &[&str]) -> Run {
    let mut run = Run::new(&[&[CUBE], more].concat());
    run.hand(RIGHT).pose.pos = IN_THE_CUBE;
    run.grip(RIGHT, true).slide(RIGHT, vec3(-0.2, 0.2, -0.3), 0.3).wait(0.3);
    run
}

#[track_caller]
fn assert_cube_came_along_at_rest(run: &mut Run) {
    assert_near(run.middle("cube"), run.in_world(RIGHT).pos, 0.01);
    assert_near(run.grip(RIGHT, false).velocity("cube")[0], Vec3::NEG_Y * GRAVITY * DT, 0.01);
    assert_eq!(run.count("bumped"), 0);
}

#[test]
fn a_held_object_comes_along_on_a_walk() {
    let mut run = carrying(&[]);
    run.input.controls.walk = Vec2::Y;
    assert!(run.wait(1.0).pose("player").pos.z < -1.7);
    assert_cube_came_along_at_rest(&mut run);
}

#[test]
fn a_snap_turn_takes_a_held_object_past_a_post() {
    let mut run = carrying(&["{ kind = 'wall', pos = [0.18, 0, -0.68], size = [0.02, 2, 0.02] }"]);
    run.input.controls.turn = 1.0;
    assert!(run.tick().middle("cube").x > 0.3);
    assert_cube_came_along_at_rest(&mut run);
}

fn teleport(run: &mut Run) {
    let comfort = Comfort { movement: Movement::Teleport, ..Comfort::default() };
    run.input.commands.push(Command::Comfort(comfort));
    run.input.controls.walk = Vec2::Y;
    run.wait(0.3).input.controls.walk = Vec2::ZERO;
    assert_eq!(run.tick().count("teleported"), 1);
}

#[test]
fn a_teleport_takes_a_held_object_past_obstacles() {
    let mut run = carrying(&["{ kind = 'wall', pos = [0, 1.27, -1], size = [0.1, 0.1, 0.1] }"]);
    teleport(&mut run);
    assert!(run.middle("cube").z < -4.0);
    assert_cube_came_along_at_rest(&mut run);
}

#[test]
fn after_a_teleport_up_to_a_wall_a_held_object_is_on_the_players_side() {
    let mut run = carrying(&["{ kind = 'wall', pos = [0, 0, -4.7], size = [4, 3, 0.02] }"]);
    teleport(&mut run);
    assert!(run.in_world(RIGHT).pos.z < -4.75);
    for _ in 0..20 {
        assert!((-4.65..-4.5).contains(&run.tick().middle("cube").z), "{}", run.middle("cube"));
    }
}

#[test]
fn nobody_lifts_themselves() {
    let plank = |name, y| {
        format!(
            "{{ kind = 'block', name = '{name}', pos = [0, {y}, 0], size = [0.8, 0.04, 0.8], mass = 1, grab = true }}"
        )
    };
    let player = "{ kind = 'player', pos = [0, 0.08, 0] }";
    // The player first grabs the plank that they stand on, and then the plank under that one.
    for y in [0.02, -0.075] {
        let mut run = Run::new(&[player, &plank("lower", 0.0), &plank("upper", 0.04)]);
        run.wait(0.3).take(RIGHT, vec3(0.45, y, 0.0)).slide(RIGHT, Vec3::Y * 0.2, 0.5);
        assert_eq!(run.count("grabbed"), 1);
        for _ in 0..270 {
            assert!(run.tick().pose("player").pos.y < 0.2);
        }
    }
}

#[test]
fn what_is_held_or_let_go_against_the_body_does_not_push_it() {
    let mut run = Run::new(&[&CUBE.replace("0.1, 0.1, 0.1", "0.4, 0.4, 0.4")]);
    run.hand(RIGHT).pose.pos = IN_THE_CUBE;
    run.grip(RIGHT, true)
        .slide(RIGHT, vec3(-0.1, 0.0, 0.3), 0.3)
        .wait(0.3)
        .grip(RIGHT, false)
        .wait(2.0);
    assert_near(run.pose("player").pos, Vec3::ZERO, 1e-4);
    assert!(run.pose("cube").pos.y < 0.01);
}
