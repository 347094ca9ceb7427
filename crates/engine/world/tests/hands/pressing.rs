//! Buttons under a fingertip, and wheels of many turns.

use onigokko_world::glam::{Quat, Vec3, vec3};
use onigokko_world::joint::{Hinge, Slider};
use onigokko_world::*;

use crate::run::*;

fn button_position(run: &Run) -> f32 {
    run.sim.world().get::<Slider>(run.id("button")).unwrap().position
}

fn wheel_angle(run: &Run) -> f32 {
    run.sim.world().get::<Hinge>(run.id("wheel")).unwrap().position
}

#[test]
fn a_finger_holds_a_sprung_button_in_and_one_press_is_one_event() {
    for (spring, depth, noise) in
        [(100, 0.0, 0.0), (100, 0.02, 0.001), (60, 0.003, 0.001), (30, 0.08, 0.002)]
    {
        let button = format!(
            "{{ kind = 'block', name = 'button', pos = [0, 1.2, -0.5], size = [0.05, 0.05, 0.02],
               slider = {{ axis = [0, 0, -1], max = 0.015, spring = {spring}, weightless = true }} }}"
        );
        let mut run = Run::new(&[&button]);
        run.hand(RIGHT).pose.pos = vec3(0.0, 1.225, -0.43);
        run.wait(0.1).slide(RIGHT, Vec3::NEG_Z * (0.051 + depth), 0.4);

        let pressed_at = run.hand(RIGHT).pose.pos;
        let mut random = Random::new(1);
        for _ in 0..ticks(3.0) {
            run.hand(RIGHT).pose.pos =
                pressed_at + Vec3::from([0; 3].map(|_| random.within(1.0) * noise));
            let position = button_position(run.tick());
            assert!((0.013..0.017).contains(&position), "spring {spring}: {position}");
        }
        assert_eq!([run.count("opened"), run.count("closed")], [1, 0]);

        run.slide(RIGHT, Vec3::Z * 0.2, 0.5).wait(1.0);
        assert_eq!(run.count("opened"), 1, "spring {spring}");
        assert!(run.count("closed") >= 1, "spring {spring}");
    }
}

/// Moves the hand round the wheel's rim, between two angles in degrees. Returns the wheel's angle.
fn crank(run: &mut Run, from: i32, to: i32) -> f32 {
    let steps = (to - from).abs() / 4;
    for step in 0..=steps {
        let degrees = from + (to - from) * step / steps;
        let arm = Quat::from_rotation_y((degrees as f32).to_radians()) * Vec3::X * 0.12;
        run.hand(RIGHT).pose.pos = vec3(0.0, 1.02, -0.5) + arm;
        run.tick();
    }
    wheel_angle(run.wait(0.2))
}

#[test]
fn a_wheel_of_many_turns_stops_at_each_limit_however_far_it_is_cranked() {
    let wheel = "{ kind = 'block', name = 'wheel', pos = [0, 1, -0.5], size = [0.26, 0.03, 1], shape = 'cylinder', grab = true,
        hinge = { min = -400, max = 1000 } }";
    let mut run = Run::new(&[wheel]);
    run.take(RIGHT, vec3(0.12, 1.02, -0.5));

    assert!((crank(&mut run, 0, 900) - 900.0).abs() < 2.0);
    assert_eq!(run.count("opened"), 0);
    for hand in (900..1720).step_by(20) {
        let expected = (hand + 20).min(1000) as f32;
        assert!((crank(&mut run, hand, hand + 20) - expected).abs() < 2.0, "hand at {hand}");
    }
    assert_eq!(run.count("opened"), 1);

    assert!((crank(&mut run, 1720, -1000) + 400.0).abs() < 2.0);
    assert_eq!([run.count("opened"), run.count("closed")], [2, 1]);
}

#[test]
fn a_wheel_that_is_spun_and_let_go_stops_at_a_limit_several_turns_away() {
    let wheel = "{ kind = 'block', name = 'wheel', pos = [0, 1, -0.5], size = [0.26, 0.03, 1], shape = 'cylinder', grab = true,
        hinge = { max = 800, damping = 0 } }";
    let mut run = Run::new(&[wheel]);
    run.take(RIGHT, vec3(0.12, 1.02, -0.5));
    for degrees in (0..90).step_by(5) {
        run.hand(RIGHT).pose.pos = vec3(0.0, 1.02, -0.5)
            + Quat::from_rotation_y((degrees as f32).to_radians()) * Vec3::X * 0.12;
        run.tick();
    }
    run.sim = Sim::restore(run.sim.scene().clone(), &run.sim.save()).unwrap();
    run.grip(RIGHT, false);

    let angles = (0..ticks(4.0)).map(|_| wheel_angle(run.tick()));
    assert!((angles.fold(0.0, f32::max) - 800.0).abs() < 3.0);
}
