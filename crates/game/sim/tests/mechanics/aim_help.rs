//! Aim help rewards a real throw. It turns the ball, but adds no speed and finds no head.

use std::f32::consts::TAU;

use glam::{Vec3, vec3};
use onigokko_sim::behaviour::assist::low_arc;
use onigokko_sim::behaviour::ball::Ball;
use onigokko_sim::behaviour::nature::Charge;
use onigokko_sim::{DT, Hand, Pose};

use crate::run::Run;

const THROWS: usize = 40;
const HAND: Vec3 = vec3(0.2, 1.4, -0.3);
const BELLY: Vec3 = vec3(0.0, 0.8, -8.0);
/// The nights' `swing_gain`.
const GAIN: f32 = 1.8;

/// An oni 8 m away, and a player with this much aim help.
fn range(aim_help: f32) -> Run {
    Run::on_floor(&[
        &format!(
            "{{ kind = 'player', thrower = {{ aim_help = {aim_help}, swing_gain = {GAIN} }} }}"
        ),
        "{ kind = 'oni', pos = [0, 0, -8], yaw = 180, scale = 1.15, speed = 0, health = { hits = 9, head = 2 } }",
    ])
}

/// The hand's velocity in throw number `index`. It is the best aim at this `speed`, 3° out in a
/// direction that differs for each throw. A ball that cannot reach is thrown for distance.
fn aimed(index: usize, speed: f32) -> Vec3 {
    let gravity = Charge { nature: None, damage: 1.0 }.gravity();
    let arc = low_arc(BELLY - HAND, speed * GAIN, gravity);
    let pitch = arc.map_or(0.6, |arc| arc.normalize().y.asin());
    let (up, left) = (TAU * index as f32 / THROWS as f32).sin_cos();
    let error = 3_f32.to_radians();
    Pose::new(HAND, left * error, pitch + up * error).forward() * speed
}

/// Swings the hand at `velocity`, and releases the trigger, or else the grip, as it passes `HAND`.
fn throw(run: &mut Run, velocity: Vec3, uses_grip: bool) {
    for ticks_left in (0..15).rev() {
        let pos = HAND - velocity * DT * ticks_left as f32;
        run.input.right = Some(Hand { pose: Pose { pos, ..Pose::IDENTITY }, velocity });
        let buttons = &mut run.input.controls.buttons;
        let button = if uses_grip { &mut buttons.grab[1] } else { &mut buttons.select };
        *button = ticks_left > 0;
        run.tick();
    }
    assert_eq!(run.count("thrown"), 1);
}

/// The hits and the head shots in [`THROWS`] throws with the hand at `speed`.
fn hits_and_head_shots(speed: f32, uses_grip: bool) -> (usize, usize) {
    let mut hits = Vec::new();
    for index in 0..THROWS {
        let mut run = range(15.0);
        throw(&mut run, aimed(index, speed), uses_grip);
        hits.extend(run.wait(3.0).events.iter().find(|event| event["type"] == "hit").cloned());
    }
    (hits.len(), hits.iter().filter(|hit| hit["head"] == true).count())
}

#[test]
fn real_throws_hit_at_eight_metres_and_flicks_and_dropped_balls_do_not() {
    for speed in [5.0, 7.0, 10.0] {
        let (hits, _) = hits_and_head_shots(speed, false);
        assert!(hits >= 30, "{hits} hits at {speed} m/s");
    }
    for speed in [0.5, 1.0, 1.4, 1.6, 2.0, 2.5] {
        let (hits, _) = hits_and_head_shots(speed, false);
        assert!(hits <= 4, "{hits} hits at {speed} m/s");
    }
    assert_eq!(hits_and_head_shots(0.05, true), (0, 0));
}

#[test]
fn the_help_turns_a_ball_without_changing_its_speed_and_never_onto_the_head() {
    let mut turned_count = 0;
    for speed in [2.0, 4.5, 5.0, 7.0, 10.0] {
        for index in 0..THROWS {
            let [mut helped, unhelped] = [15.0, 0.0].map(|aim_help| {
                let mut run = range(aim_help);
                throw(&mut run, aimed(index, speed), false);
                run
            });
            let velocity =
                |run: &Run| run.sim.world().get::<Ball>(run.id("ball")).unwrap().velocity;
            assert!((velocity(&helped).length() - velocity(&unhelped).length()).abs() < 1e-3);

            if velocity(&helped) != velocity(&unhelped) {
                turned_count += 1;
                let events = &helped.wait(3.0).events;
                assert!(events.iter().all(|event| event["head"] != true), "{index} at {speed}");
            }
        }
    }
    assert!(turned_count > THROWS, "{turned_count}");
}

#[test]
fn a_player_who_walks_or_sweeps_their_aim_while_pointing_still_shoots() {
    for (hand_velocity, head_velocity) in [(Vec3::NEG_Z, Vec3::NEG_Z), (Vec3::X * 0.35, Vec3::ZERO)]
    {
        let mut run = range(15.0);
        for ticks_left in (0..15).rev() {
            let seconds_left = DT * ticks_left as f32;
            let pose = Pose::new(HAND - hand_velocity * seconds_left, 0.0, -0.07);
            run.input.right = Some(Hand { pose, velocity: hand_velocity });
            run.input.head.pos = Vec3::Y * 1.6 - head_velocity * seconds_left;
            run.input.controls.buttons.select = ticks_left > 0;
            run.tick();
        }
        assert_eq!(run.wait(1.0).count("hit"), 1, "{hand_velocity}");
    }
}

/// The hits when the trigger is released with the hand at `velocity`, and its ray `degrees` above level.
fn hits_when_pointing(degrees: f32, velocity: Vec3) -> usize {
    let mut run = range(15.0);
    for ticks_left in (0..15).rev() {
        let pos = HAND - velocity * DT * ticks_left as f32;
        let pose = Pose::new(pos, 0.025, degrees.to_radians());
        run.input.right = Some(Hand { pose, velocity });
        run.input.controls.buttons.select = ticks_left > 0;
        run.tick();
    }
    run.wait(3.0).count("hit")
}

#[test]
fn a_shot_at_the_floor_and_a_flick_across_the_ray_both_miss() {
    let drop = Vec3::NEG_Y * 0.05;
    let by_pitch = [-4.0, -10.0, -20.0, -45.0, -75.0].map(|pitch| hits_when_pointing(pitch, drop));
    assert_eq!(by_pitch, [1, 1, 0, 0, 0]);
    for speed in [-1.4, -0.5, 1.0] {
        for direction in [Vec3::X, Vec3::Y, Vec3::Z] {
            assert_eq!(hits_when_pointing(-4.0, direction * speed), 0, "{speed} {direction}");
        }
    }
}
