//! Hands whose input has a grip pose.

use onigokko_world::glam::{Quat, Vec3, vec3};
use onigokko_world::player::hands::{Side, grip_pose};
use onigokko_world::*;

use crate::run::*;

/// The grip of a Touch controller, relative to its aim pose.
fn touch_grip() -> Pose {
    Pose::new(vec3(0.0, -0.03, 0.095), 0.0, 60_f32.to_radians())
}

/// Puts the right fist at `position`, with the aiming ray pitched up by `pitch` radians.
fn place_fist(run: &mut Run, position: Vec3, pitch: f32) {
    let rot = Quat::from_rotation_x(pitch);
    run.input.grips[RIGHT] = Some(touch_grip());
    run.hand(RIGHT).pose = Pose { pos: position - rot * touch_grip().pos, rot };
}

/// Closes the right fist at `position`, and lifts it by 0.5 m.
fn take_and_lift(run: &mut Run, position: Vec3) {
    place_fist(run, position, 0.0);
    run.wait(0.1).grip(RIGHT, true).slide(RIGHT, Vec3::Y * 0.5, 0.3).wait(0.3);
}

fn fist(run: &Run) -> Pose {
    grip_pose(run.sim.world(), Side::Right).unwrap()
}

/// Turns the wrist upward at 10 rad/s about a still fist, and lets go as the ray comes level.
/// Returns the linear and angular velocity with which the object `name` leaves.
fn flick(run: &mut Run, name: &str) -> [Vec3; 2] {
    let position = fist(run).pos;
    place_fist(run, position, -10.0 * 10.0 * DT);
    run.wait(0.5);
    for tick in -9..=1 {
        place_fist(run, position, tick as f32 * 10.0 * DT);
        run.grip(RIGHT, tick < 1);
    }
    let [linear, angular] = run.velocity(name);
    [linear + Vec3::Y * GRAVITY * DT, angular]
}

#[test]
fn a_thing_at_a_still_grip_leaves_with_no_speed_when_the_wrist_turns() {
    // A real runtime reports a velocity that is nearly zero. Exactly zero means that it has none.
    for reported in [Vec3::ZERO, Vec3::X * 1e-4] {
        let mut run = Run::new(&[TABLE, CUBE]);
        take_and_lift(&mut run, IN_THE_CUBE);
        run.hand(RIGHT).velocity = reported;
        let [linear, angular] = flick(&mut run, "cube");
        assert_near(linear, Vec3::ZERO, 0.02);
        assert_near(angular, Vec3::X * 10.0, 0.1);
    }
}

#[test]
fn a_thing_that_reaches_far_from_the_grip_leaves_as_fast_as_its_centre_moves() {
    let rod = "{ kind = 'block', name = 'rod', pos = [0.2, 1, -0.7], size = [0.02, 0.02, 0.7],
        mass = 0.1, grab = true }";
    let mut run = Run::new(&[TABLE, rod]);
    take_and_lift(&mut run, vec3(0.2, 1.01, -0.4));
    // The centre is 0.3 m in front of the fist.
    let [linear, _] = flick(&mut run, "rod");
    assert_near(linear, Vec3::Y * 3.0, 0.1);
}

#[test]
fn a_thing_comes_into_the_fist_from_beside_it_from_the_fingertip_or_from_afar() {
    // The cube's top is at a height of 1.1 m, and its near face is at z = -0.35.
    for start in [vec3(0.2, 1.19, -0.4), vec3(0.2, 1.1, -0.22), vec3(0.2, 1.05, 0.3)] {
        let mut run = Run::new(&[TABLE, CUBE]);
        take_and_lift(&mut run, start);
        let from_centre = run.pose("cube").rot.inverse() * (fist(&run).pos - run.middle("cube"));
        assert!(from_centre.abs().max_element() < 0.052, "{from_centre} from {start}");
    }
}

#[test]
fn a_hand_reaches_from_its_grip() {
    // The fingertip points away from the cube, and is 0.18 m from it.
    for has_grip in [false, true] {
        let mut run = Run::new(&[TABLE, CUBE]);
        place_fist(&mut run, vec3(0.2, 1.19, -0.4), 1.3);
        run.input.grips[RIGHT] = has_grip.then(touch_grip);
        assert_eq!(run.wait(0.1).grip(RIGHT, true).is_held("cube"), has_grip);
    }
}

#[test]
fn a_handle_stays_in_the_fist_when_the_grip_moves_relative_to_the_fingertip() {
    let bat = "{ kind = 'block', name = 'bat', pos = [0.2, 1, -0.6], size = [0.04, 0.04, 0.5],
        grab = { handle = { pos = [0, 0.02, 0.2] } } }";
    let mut run = Run::new(&[TABLE, bat]);
    take_and_lift(&mut run, vec3(0.2, 1.05, -0.5));

    let grips = [touch_grip(), Pose::new(vec3(0.03, -0.07, 0.05), 0.3, 0.5)];
    let [first, second] = grips.map(|grip| {
        run.input.grips[RIGHT] = Some(grip);
        run.wait(0.3);
        assert_near(run.pose("bat").transform(vec3(0.0, 0.02, 0.2)), fist(&run).pos, 0.002);
        fist(&run).rot.inverse() * run.pose("bat").forward()
    });
    assert_near(first, second, 0.01);
}
