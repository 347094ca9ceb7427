//! Releasing and throwing objects.

use onigokko_world::glam::{Quat, Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

#[test]
fn an_object_leaves_at_the_hands_velocity_whether_or_not_the_runtime_reports_it() {
    for speed in [0.0, 0.2, 1.0, 4.0, 12.0] {
        for is_reported in [false, true] {
            let mut run = Run::holding(&[]);
            let velocity = vec3(0.0, 0.6, -0.8) * speed;
            run.hand(RIGHT).velocity = if is_reported { velocity } else { Vec3::ZERO };
            run.slide(RIGHT, velocity * 0.2, 0.2).hand(RIGHT).pose.pos += velocity * DT;
            let found = run.grip(RIGHT, false).velocity("cube")[0] + Vec3::Y * GRAVITY * DT;
            assert_near(found, velocity, 0.01 + speed * 0.01);
        }
    }
}

#[test]
fn a_flick_of_the_wrist_spins_it_and_flings_what_is_held_off_centre() {
    let mut run = Run::new(&[TABLE, CUBE]);
    run.take(RIGHT, IN_THE_CUBE + Vec3::Z * 0.1).slide(RIGHT, Vec3::Y * 0.4, 0.3).wait(0.3);
    for tick in -9..=0 {
        run.hand(RIGHT).pose.rot = Quat::from_rotation_x((tick + 9) as f32 * 10.0 * DT);
        run.grip(RIGHT, tick < 0);
    }
    let [linear, spin] = run.velocity("cube");
    assert_near(spin, Vec3::X * 10.0, 0.1);
    assert!(((linear + Vec3::Y * GRAVITY * DT).length() - 1.0).abs() < 0.1, "{linear}");
}

#[test]
fn an_interruption_or_one_wild_sample_throws_nothing() {
    let mut run = Run::holding(&[]);
    run.slide(RIGHT, Vec3::X * 0.4, 0.1).input.interrupted = true;
    assert!(run.grip(RIGHT, false).velocity("cube")[0].x.abs() < 0.01);

    let mut run = Run::holding(&[]);
    run.hand(RIGHT).pose = Pose::new(vec3(0.4, 1.35, -0.4), 1.0, 0.0);
    let [linear, angular] = run.grip(RIGHT, false).velocity("cube");
    assert!(linear.length() < 0.2 && angular.length() < 0.2);
}

#[test]
fn with_no_hands_throw_tosses_it_to_where_the_head_looks() {
    let mut run = Run::new(&[&CUBE.replace("0.2, 1, -0.4", "0, 0, -1.5")]);
    run.input.head = Pose::new(Input::STANDING_HEAD.pos, 0.0, -0.8);
    run.wait(0.1).grip(RIGHT, true).wait(0.6).input.head =
        Pose::new(Input::STANDING_HEAD.pos, 0.0, -0.4_f32.atan());
    run.wait(0.3).input.controls.buttons.select = true;
    while run.tick().middle("cube").y > 0.1 {
        assert!(run.sim.tick() < 400);
    }
    assert_near(run.middle("cube"), vec3(0.0, 0.05, -4.0), 0.15);
}

#[test]
fn at_any_speed_a_thing_that_is_swung_or_thrown_hits_a_thin_loose_one() {
    let card = "{ kind = 'block', name = 'card', pos = [0.2, 1, -1.2], mass = 0.3,
        parts = [{ size = [0.4, 0.6, 0.005] }, { size = [0.4, 0.005, 0.1] }], grab = true }";
    for step in 4..30 {
        for is_thrown in [false, true] {
            let mut run = Run::holding(&[card]);
            let speed = step as f32 / 2.0;
            if is_thrown {
                run.hand(RIGHT).velocity = vec3(0.0, 4.0 / speed, -speed);
                run.grip(RIGHT, false).wait(0.6);
            } else {
                run.slide(RIGHT, Vec3::NEG_Z, 1.0 / speed).wait(0.3);
            }
            assert!(run.middle("card").z < -1.3, "at {speed} m/s, thrown: {is_thrown}");
        }
    }
}
