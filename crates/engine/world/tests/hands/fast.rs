//! Thin, fast and round things.

use onigokko_world::glam::{Quat, Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

#[test]
fn a_bat_hits_a_ball_at_any_speed_up_to_30_metres_a_second() {
    const REACH: f32 = 0.8;
    let mut random = Random::new(1);
    for _ in 0..60 {
        let speed = random.range(3.0..30.0);
        let diameter = random.range(0.02..0.08);
        let ball = format!(
            "{{ kind = 'block', name = 'ball', pos = [0, {}, -1.2], shape = 'ball', size = [{diameter}, 1, 1], mass = 0.1, bounce = 0.5, body = 'dynamic' }}",
            1.3 - diameter / 2.0
        );
        let tee = format!(
            "{{ kind = 'block', pos = [0, 0, -1.2], size = [0.01, {}, 0.01] }}",
            1.3 - diameter / 2.0
        );
        let bat = "{ kind = 'block', name = 'bat', pos = [0, 1.33, -0.4], yaw = 180, mass = 0.6, grab = true,
            parts = [{ shape = 'capsule', pos = [0, -0.03, 0], pitch = -90, size = [0.018, 0.9, 0.018] }] }";
        let mut run = Run::new(&[&ball, &tee, bat]);
        run.hand(RIGHT).pose.pos = vec3(0.0, 1.3, -0.4);
        run.grip(RIGHT, true);

        // The swing speeds up evenly for most of half a turn, and meets the ball at full speed.
        let top_rate = speed / REACH;
        let mut angle = 0.0;
        let mut rate = random.range(0.0..0.1) * top_rate;
        while angle < 3.6 {
            rate = (rate + top_rate * top_rate / 5.0 * DT).min(top_rate);
            angle += rate * DT;
            run.hand(RIGHT).pose.rot = Quat::from_rotation_y(angle);
            run.tick();
        }

        let ball_speed = run.velocity("ball")[0].length();
        assert!(
            (0.7 * speed..1.7 * speed).contains(&ball_speed),
            "{diameter} m, {speed} m/s: {ball_speed}"
        );
        assert!(run.count("bumped") >= 1 || speed < 6.0, "{speed} m/s");
    }
}

#[test]
fn cards_and_coins_lie_on_a_floor_that_has_no_thickness() {
    let floor = sheet(vec3(-20.0, 0.0, -20.0), Vec3::X * 40.0, Vec3::Z * 40.0);
    let mut random = Random::new(1);
    let things = Vec::from_iter((0..200).map(|index| {
        let form = ["size = [0.085, 0.001, 0.055]", "size = [0.02, 0.002, 0.02], shape = 'cylinder'", "size = [0.3, 0.002, 0.2]"][index % 3];
        let pos = vec3((index % 15) as f32 + 1.0, random.range(0.3..12.0), (index / 15) as f32 - 6.0);
        let [pitch, roll] = [0; 2].map(|_| random.within(90.0));
        format!("{{ kind = 'block', name = 'thing{index}', pos = {pos}, pitch = {pitch}, roll = {roll}, body = 'dynamic', {form} }}")
    }));
    let mut run = Run::in_level(&[floor], &[&things.join(",\n")]);
    run.wait(8.0);

    assert_eq!(run.count("respawned"), 0);
    for name in (0..200).map(|index| format!("thing{index}")) {
        let pose = run.pose(&name);
        let lies_flat = pose.up().y.abs() > 0.99 && run.middle(&name).y.abs() < 0.003;
        let is_a_coin_on_its_edge = (run.middle(&name).y - 0.01).abs() < 0.001;
        assert!(lies_flat || is_a_coin_on_its_edge, "{name}: {pose:?}");
    }
}

#[test]
fn a_board_lies_flat_on_a_floor_of_small_triangles() {
    let tile = |index: i32| {
        let corner =
            vec3((index % 40) as f32, 0.0, (index / 40) as f32) * 0.1 - vec3(0.5, 0.0, 2.0);
        sheet(corner, Vec3::X * 0.1, Vec3::Z * 0.1)
    };
    let floor = Vec::from_iter((0..1600).map(tile));
    for tilt in (2..50).step_by(4) {
        let board = format!(
            "{{ kind = 'block', name = 'it', pos = [1.5, 3, 0], size = [0.6, 0.004, 0.4], pitch = {tilt}, roll = 9, body = 'dynamic' }}"
        );
        let mut run = Run::in_level(&floor, &[&board]);
        assert!(run.wait(5.0).pose("it").up().y.abs() > 0.9999, "{tilt}°: {:?}", run.pose("it"));
        assert!(run.velocity("it")[1].length() < 0.01, "{tilt}°");
    }
}

#[test]
fn round_things_come_to_rest_and_stay_there() {
    for form in [
        "shape = 'ball', size = [0.02, 1, 1]",
        "shape = 'ball', size = [0.6, 1, 1]",
        "shape = 'cylinder', size = [0.066, 0.12, 1], roll = 90",
        "shape = 'capsule', size = [0.06, 0.85, 1], roll = 90",
        "parts = [{ shape = 'cylinder', size = [0.1, 0.3, 1] }], roll = 90",
    ] {
        let ramp = "{ kind = 'ramp', pos = [5, 0, 0], size = [3, 0.3, 2] }";
        let thing = format!(
            "{{ kind = 'block', name = 'it', pos = [5, 0.35, -0.6], body = 'dynamic', {form} }}"
        );
        let mut run = Run::new(&[ramp, &thing]);
        let resting = run.wait(15.0).middle("it");
        assert!(resting.z > 1.5, "{form} did not roll");
        assert_near(run.wait(20.0).middle("it"), resting, 1e-3);
    }
}

#[test]
fn a_card_stops_rocking_on_a_barrel_but_a_plank_still_tips_off_it() {
    let barrel = "{ kind = 'block', pos = [5, 0.3, -0.45], pitch = 90, shape = 'cylinder', size = [0.6, 0.9, 0.6] }";
    let lying = |x: f32, size: &str| {
        let thing = format!(
            "{{ kind = 'block', name = 'it', pos = [{x}, 0.62, 0], size = {size}, body = 'dynamic' }}"
        );
        Run::new(&[barrel, &thing])
    };
    for x in [5.01, 5.02, 5.03, 5.04] {
        let mut run = lying(x, "[0.085, 0.002, 0.055]");
        assert!(run.wait(5.0).pose("it").pos.y > 0.5, "{x}");
        assert!(run.velocity("it")[1].length() < 0.1, "{x}: {:?}", run.velocity("it"));
    }
    assert!(lying(5.25, "[2, 0.04, 0.3]").wait(3.0).pose("it").up().y < 0.9);
}
