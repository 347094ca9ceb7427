use glam::{Vec2, vec2, vec3};
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::space::{Body, Motion};

use crate::run::*;

const START: [f32; 3] = [0.0, 0.905, -2.0];

fn driving(drive: Vec2) -> Run {
    let mut run = Run::built_in("car");
    run.input.controls.game_stick = drive;
    run
}

#[test]
fn the_table_is_fixed_and_the_car_has_a_dynamic_body_fitted_to_its_model() {
    let run = Run::built_in("car");
    let [table, car] =
        ["table", "car"].map(|name| run.sim.world().get::<Body>(run.id(name)).unwrap());
    assert_eq!(
        (table.size, table.motion, car.motion),
        (vec3(3.0, 0.01, 2.0), Motion::Fixed, Motion::Dynamic)
    );
    at(car.size, [0.18, 0.13, 0.3], 1e-5);
}

#[test]
fn the_wheels_roll_with_the_distance_and_steer_with_the_stick() {
    for drive in [vec2(0.0, 1.0), vec2(0.0, -0.5), vec2(1.0, 0.0)] {
        let mut run = driving(drive);
        let car = run.wait(2.0).id("car");
        near(run.sim.world().activity(car).travelled as f32, drive.y * 0.6, 0.002);
        assert_eq!(run.sim.world().get::<Car>(car).unwrap().steering, drive.x);
    }
}

#[test]
fn it_tips_off_each_edge_falls_and_is_back_within_three_seconds() {
    for (turn, throttle) in [(0.0, 1.0), (0.0, -1.0), (1.57, 1.0), (0.98, 1.0), (-0.5, -1.0)] {
        let mut run = driving(vec2(f32::signum(turn), 0.0));
        run.wait(f32::abs(turn)).input.controls.game_stick = vec2(0.0, throttle);
        run.until(8.0, |run| run.pos("car").y < 0.89);
        let Vec2 { x, y: z } = run.pose("car").spot();
        assert!(x.abs() > 1.45 || (z + 2.0).abs() > 0.95, "it sank through the table at {x}, {z}");
        let mut lowest = 1.0_f32;
        let mut tipped = false;
        run.until(3.0, |run| {
            lowest = lowest.min(run.pos("car").y);
            tipped |= run.pose("car").up().y < 0.8;
            run.count("respawned") == 1
        });
        assert!(tipped && (-0.02..0.2).contains(&lowest), "{tipped} {lowest}");
        at(run.pos("car"), START, 0.002);
    }
}

#[test]
fn it_never_tunnels_through_the_thin_table() {
    for height in [2, 10, 40, 100] {
        let car =
            format!("{{ kind = 'car', pos = [0, {height}, -2], drive = {{ return_after = 99 }} }}");
        let mut run =
            Run::on_floor(&["{ kind = 'block', pos = [0, 0.895, -2], size = [3, 0.01, 2] }", &car]);
        // It may bounce onto its roof, so its middle is what must rest on the table.
        near(run.wait(7.0).pose("car").transform(vec3(0.0, 0.065, 0.0)).y, 0.97, 0.005);
    }
}

#[test]
fn nobody_walks_in_its_scene() {
    let mut run = Run::built_in("car");
    run.input.controls.walk = Vec2::Y;
    at(run.wait(1.0).pos("player"), [0.0; 3], 0.0);
    assert!(!run.sim.scene().has_walking());
}
