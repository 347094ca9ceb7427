//! A car with `momentum` handles like a real one, and its jumps and drifts are noticed.

use glam::{Vec2, vec2};
use onigokko_sim::behaviour::cargo::Cargo;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::{Command, NewGame, ticks};

use crate::run::{Run, near};

const TOP_SPEED: f32 = 0.95;

/// The nights' car on an open floor, with the `others`.
fn driving(stick: Vec2, others: &[&str]) -> Run {
    let car = format!(
        "{{ kind = 'car', pos = [5, 0, 0], scale = 0.75, momentum = true,
            drive = {{ speed = {TOP_SPEED}, turn_rate = 230, longest_drop = 0.4 }} }}"
    );
    let mut run = Run::on_floor(&[&[car.as_str()], others].concat());
    run.wait(0.3).input.controls.game_stick = stick;
    run
}

fn forward_speed(run: &Run) -> f32 {
    run.sim.world().velocity(run.id("car")).dot(run.pose("car").forward())
}

fn tricks(run: &Run) -> Vec<&str> {
    run.events.iter().filter_map(|event| event["trick"].as_str()).collect()
}

#[test]
fn it_gathers_speed_in_proportion_to_the_throttle_and_coasts_to_a_stop() {
    for throttle in [0.5, 1.0] {
        let mut run = driving(vec2(0.0, throttle), &[]);
        near(forward_speed(run.wait(0.2)), 0.32, 0.04);
        near(forward_speed(run.wait(1.0)), TOP_SPEED * throttle, 0.01);

        run.input.controls.game_stick = Vec2::ZERO;
        assert!(forward_speed(run.wait(0.2)) > TOP_SPEED * throttle / 2.0);
        near(forward_speed(run.wait(1.5)), 0.0, 0.005);
    }
}

#[test]
fn it_steers_only_as_it_rolls_and_the_other_way_in_reverse() {
    let yaw_after = |throttle| driving(vec2(1.0, throttle), &[]).wait(0.5).yaw("car");
    near(yaw_after(0.0), 0.0, 0.01);
    assert!(yaw_after(1.0) < -30.0, "{}", yaw_after(1.0));
    assert!(yaw_after(-1.0) > 30.0, "{}", yaw_after(-1.0));
}

#[test]
fn a_hard_turn_at_speed_is_a_drift_and_a_gentle_or_slow_one_is_not() {
    for (stick, expected) in
        [(vec2(1.0, 1.0), &["drift"][..]), (vec2(0.3, 1.0), &[]), (vec2(1.0, 0.4), &[])]
    {
        let mut run = driving(vec2(0.0, stick.y), &[]);
        run.wait(1.0).input.controls.game_stick = stick;
        assert_eq!(tricks(run.wait(1.6)), expected, "{stick}");
    }
}

#[test]
fn the_foot_of_a_ramp_and_the_seams_of_a_bridge_stop_it_at_no_speed() {
    let bridge = [
        "{ kind = 'ramp', pos = [5, 0, -0.5], size = [0.44, 0.025, 0.22] }",
        "{ kind = 'block', pos = [5, 0, -0.73], size = [0.44, 0.025, 0.24] }",
        "{ kind = 'ramp', pos = [5, 0, -0.96], yaw = 180, size = [0.44, 0.025, 0.22] }",
    ];
    for tenths in 2..=10 {
        let mut run = driving(vec2(0.0, tenths as f32 / 10.0), &bridge);
        run.until(18.0 / tenths as f32 + 1.0, |run| run.pos("car").z < -1.3);
    }
}

#[test]
fn the_ramp_is_a_jump_at_speed_and_the_car_lands_on_its_wheels() {
    let ramp = "{ kind = 'ramp', pos = [5, 0, -0.9], size = [0.3, 0.075, 0.28] }";
    let mut run = driving(vec2(0.0, 1.0), &[ramp]);
    assert_eq!(tricks(run.wait(3.0)), ["jump"]);
    assert!(run.pose("car").up().y > 0.99 && run.pos("car").z < -2.0, "{}", run.pos("car"));
    assert_eq!(run.count("respawned"), 0);
}

/// The charged balls that one gathering gives a driver who only steers for the nearest spirit, and
/// for the offering box when the car is full. They use `throttle_in_bends` while they turn sharply.
fn naive_haul(night: &str, throttle_in_bends: f32) -> u64 {
    let mut run = Run::built_in(night);
    run.input.commands.push(Command::Begin(NewGame { stage: Some(2), ..NewGame::default() }));
    run.tick();
    for _ in 0..ticks(29.0) {
        let world = run.sim.world();
        let car = run.pose("car");
        let is_full = world.get::<Cargo>(run.id("car")).unwrap().is_full();
        let goals = run.all(if is_full { "offering_box" } else { "wisp" });
        let offsets = goals.into_iter().map(|id| world.pose(id).spot() - car.spot());
        let nearest = offsets.min_by(|a, b| a.length().total_cmp(&b.length()));
        let turn = nearest.map_or(0.0, |offset| turn_between(car.yaw(), yaw_of(offset)));
        let throttle = if turn.abs() < 0.7 { 1.0 } else { throttle_in_bends };
        run.input.controls.game_stick = vec2((-2.3 * turn).clamp(-1.0, 1.0), throttle);
        run.tick();
    }
    let deliveries = run.events.iter().filter(|event| event["type"] == "delivered");
    deliveries.map(|event| event["balls"].as_u64().unwrap()).sum()
}

#[test]
fn steering_for_the_nearest_spirit_fills_under_half_of_the_quiver() {
    for throttle in [0.45, 1.0] {
        // The mean allows for a run that crosses the ramp by luck.
        let hauls = ["shrine", "terraces", "bridge"].map(|night| naive_haul(night, throttle));
        assert!((8..=49).contains(&(hauls.iter().sum::<u64>() / 3)), "{hauls:?}");
    }
}

#[test]
fn an_altar_takes_only_a_full_load_and_pays_again_for_a_jump() {
    let points = |room: u32, on_the_way: &str| {
        let mut run = Run::on_floor(&[
            &format!(
                "{{ kind = 'car', pos = [5, 0, 0], drive = {{ speed = 0.95 }}, momentum = true, cargo = {{ room = {room} }} }}"
            ),
            "{ kind = 'scared', pos = [5, 0, -0.3], spirit = { shy = true, speed = 0, hover = 0.05, bob = 0 } }",
            on_the_way,
            "{ kind = 'block', pos = [5, 0, -3.5], altar = { points = 100 } }",
        ]);
        run.input.controls.game_stick = vec2(0.0, 1.0);
        assert_eq!(run.wait(5.0).count("caught"), 1);
        let dedicated = run.events.iter().find(|event| event["type"] == "dedicated");
        dedicated.map(|event| event["points"].as_u64().unwrap())
    };
    let aside = "{ kind = 'block', pos = [9, 0, 0] }";
    let ramp = "{ kind = 'ramp', pos = [5, 0, -1.2], size = [0.3, 0.075, 0.28] }";
    assert_eq!([points(2, aside), points(1, aside), points(1, ramp)], [None, Some(100), Some(200)]);
}
