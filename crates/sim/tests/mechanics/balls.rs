use glam::{Vec3, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::behaviour::ball::Ball;
use onigokko_sim::{Event, Hand, Pose};

use crate::run::*;

fn hits(run: &Run) -> usize {
    run.count(|event| matches!(event, Event::Hit { .. }))
}

#[test]
fn a_hit_repels_an_oni_and_the_third_defeats_it() {
    let mut run = Run::built_in("oni");
    run.throw().until(0.5, |run| hits(run) == 1);
    let struck = run.distance("oni");
    assert_eq!(run.wait(0.3).state("oni"), State::Stagger);
    assert!(run.distance("oni") > struck + 0.4);
    assert_eq!(run.throw().wait(0.8).state("oni"), State::Walk);
    assert_eq!((run.throw().wait(0.4).state("oni"), hits(&run)), (State::Defeated, 3));
    assert!(run.wait(1.5).all("oni").is_empty());
    assert_eq!(run.count(|event| matches!(event, Event::Burst { .. })), 1);
}

#[test]
fn a_ball_flies_on_release_falls_bounces_and_fades() {
    let mut run = Run::on_floor(&[]);
    run.input.controls.buttons.throw = true;
    assert!(run.wait(0.5).all("ball").is_empty());
    run.input.controls.buttons.throw = false;
    let start = run.tick().pos("ball");
    at(run.wait(0.4).pos("ball") - start, [0.0, -9.8 * 0.08, -14.0 * 0.4], 0.01);
    run.watch(2.0, |run| assert!(run.pos("ball").y > -0.005));
    assert!(run.wait(1.0).all("ball").is_empty());
}

#[test]
fn a_swing_throws_at_one_and_a_half_times_its_recent_peak() {
    let mut run = Run::on_floor(&[]);
    run.input.controls.buttons.throw = true;
    for (speed, seconds) in [(9.0, 0.1), (4.0, 0.1), (2.0, 0.05)] {
        run.input.right = Some(Hand {
            pose: Pose::new(vec3(0.2, 1.3, -0.3), 0.0, 0.0),
            velocity: Vec3::X * speed,
        });
        run.wait(seconds);
    }
    run.input.controls.buttons.throw = false;
    let ball = run.tick().id("ball");
    at(run.sim.world().get::<Ball>(ball).unwrap().velocity, [6.0, 0.0, 0.0], 1e-4);
}

#[test]
fn a_source_that_goes_away_does_not_throw() {
    let mut run = Run::on_floor(&[]);
    run.input.controls.buttons.throw = true;
    (run.tick().input.controls.buttons.throw, run.input.interrupted) = (false, true);
    assert!(run.tick().all("ball").is_empty());
}

#[test]
fn the_device_that_throws_supplies_the_aim() {
    for (aim_with_head, hit) in [(false, 0), (true, 1)] {
        let mut run = Run::built_in("oni");
        (run.input.right, run.input.aim_with_head) =
            (hand(Pose::new(vec3(0.2, 1.3, -0.3), 2.0, 0.0)), aim_with_head);
        assert_eq!(hits(run.throw().wait(1.0)), hit);
    }
}
