//! A throw follows the swing as the ball is let go, whatever the runtime reports.

use glam::{Vec3, vec3};
use onigokko_sim::behaviour::ball::{self, Ball};
use onigokko_sim::{DT, Hand, Pose};

use crate::run::Run;

const SWING: Vec3 = vec3(1.0, 2.0, -4.0);
const GAIN: f32 = 1.5;

/// The velocity of a ball thrown by a hand that moves at each velocity in `swing` for one tick.
/// `report` can alter the hand data that the runtime reports, given the ticks left until the
/// release.
fn thrown(swing: &[Vec3], report: impl Fn(usize, &mut Hand)) -> Vec3 {
    let mut run = Run::on_floor(&[]);
    let mut pos = vec3(0.2, 1.3, 0.0);
    let all: Vec<_> = [Vec3::ZERO; 20].iter().chain(swing).collect();
    for (left, &&velocity) in (0..all.len()).rev().zip(&all) {
        pos += velocity * DT;
        let mut hand = Hand { pose: Pose { pos, ..Pose::IDENTITY }, velocity };
        report(left, &mut hand);
        run.input.right = Some(hand);
        run.input.controls.buttons.select = left > 0;
        run.tick();
    }
    run.sim.world().get::<Ball>(run.id("ball")).unwrap().velocity
}

#[track_caller]
fn assert_follows(ball: Vec3, swing: Vec3) {
    assert!(ball.distance(swing * GAIN) < 0.1, "{ball} for a swing of {swing}");
}

#[test]
fn one_wild_velocity_or_pose_at_any_moment_does_not_steer_it() {
    for moment in 0..10 {
        for wild in [Vec3::X * 25.0, Vec3::Z * 6.0, SWING * 5.0] {
            let report = |left, hand: &mut Hand| {
                hand.velocity = if left == moment { wild } else { hand.velocity }
            };
            assert_follows(thrown(&[SWING; 12], report), SWING);
        }
        let report = |left, hand: &mut Hand| {
            hand.velocity = Vec3::ZERO;
            hand.pose.pos.x += if left == moment { 0.3 } else { 0.0 };
        };
        assert_follows(thrown(&[SWING; 12], report), SWING);
    }
}

#[test]
fn a_faster_wind_up_does_not_steer_it() {
    for ticks in 3..9 {
        let swing = [vec![Vec3::Z * 8.0; 8], vec![SWING; ticks]].concat();
        assert_follows(thrown(&swing, |_, _| {}), SWING);
        assert_follows(thrown(&swing, |_, hand| hand.velocity = Vec3::ZERO), SWING);
    }
}

#[test]
fn with_no_velocity_it_comes_from_the_poses_even_at_half_the_rate() {
    let halting = [SWING * 2.0, Vec3::ZERO].repeat(8);
    for swing in [&[SWING; 12][..], &halting, &halting[..15]] {
        assert_follows(thrown(swing, |_, hand| hand.velocity = Vec3::ZERO), SWING);
    }
}

#[test]
fn a_still_hand_with_one_wild_sample_still_shoots_where_it_points() {
    let report =
        |left, hand: &mut Hand| hand.velocity = Vec3::X * if left == 2 { 25.0 } else { 0.01 };
    let ball = thrown(&[], report);
    assert!(ball.z < -13.0 && ball.x.abs() < 0.1, "{ball}");
}

#[test]
fn a_ball_leaves_the_fist_at_the_grips_velocity_however_the_wrist_turns() {
    let grip = Pose::new(vec3(0.0, -0.03, 0.095), 0.0, 1.0);
    for reported in [SWING, Vec3::ZERO] {
        let mut run = Run::on_floor(&[]);
        run.input.grips = [None, Some(grip)];
        let mut fist = vec3(0.2, 1.3, 0.0);
        for tick in 0..=20 {
            fist += SWING * DT;
            let pose = Pose::new(fist, 0.0, tick as f32 * 10.0 * DT) * grip.inverse();
            run.input.right = Some(Hand { pose, velocity: reported });
            run.input.controls.buttons.select = tick < 20;
            run.tick();
        }

        let world = run.sim.world();
        assert_follows(world.get::<Ball>(run.id("ball")).unwrap().velocity, SWING);
        let centre = world.pose(run.id("ball")).pos + Vec3::Y * ball::RADIUS;
        // The ball may already have flown for one tick.
        let path = [fist, fist + SWING * GAIN * DT];
        assert!(path.iter().any(|point| point.distance(centre) < 0.01), "{centre}");
    }
}
