//! A held object still obeys physics.

use onigokko_world::glam::{Quat, Vec3, vec3};
use onigokko_world::player::hands::{Hold, Side};
use onigokko_world::*;

use crate::run::*;

const WALL: &str = "{ kind = 'wall', pos = [0, 0, -0.7], size = [4, 3, 0.01] }";

#[test]
fn an_unobstructed_object_follows_the_hand_exactly_in_every_tick() {
    let mut run = Run::holding(&[]);
    for tick in 0..180 {
        let swing = 1.0 - (tick as f32 * 0.12).cos();
        run.hand(RIGHT).pose =
            Pose::new(vec3(0.2 + swing * 0.3, 1.35 + swing * 0.1, -0.4), swing, swing / 2.0);
        assert_near(run.tick().middle("cube"), run.in_world(RIGHT).pos, 0.001);
        assert_eq!(Hold::of(run.sim.world(), Side::Right).unwrap().freedom, 1.0);
    }
}

#[test]
fn a_thrust_of_any_speed_stops_at_a_thin_wall_and_letting_go_there_shoots_nothing_out() {
    let mut random = Random::new(1);
    for case in 0..60 {
        let mut run = Run::holding(&[WALL]);
        run.hand(RIGHT).pose.rot =
            Quat::from_scaled_axis(vec3(random.within(1.0), random.within(1.0), 0.0));
        let thrust = vec3(random.within(0.3), random.range(0.0..0.3), -0.5);
        run.wait(0.2).slide(RIGHT, thrust, DT * (1 + case % 15) as f32).wait(0.2);
        // The fastest thrusts count as tracking glitches, so the cube meets the wall without a
        // bump.
        assert!(run.is_held("cube") && (run.count("bumped") > 0 || case % 15 < 3), "case {case}");
        run.grip(RIGHT, false);
        for _ in 0..15 {
            assert!(run.middle("cube").z > -0.66, "case {case}: {}", run.middle("cube"));
            assert!(run.tick().velocity("cube")[0].with_y(0.0).length() < 1.0, "case {case}");
        }
    }
}

#[test]
fn an_object_that_is_stuck_far_from_the_hand_is_dropped() {
    let mut run = Run::holding(&[WALL]);
    run.slide(RIGHT, Vec3::NEG_Z * 0.9, 0.5).wait(1.5);
    assert_eq!((run.is_held("cube"), run.count("released")), (false, 1));
    assert_near(run.middle("cube"), vec3(0.2, 1.05, -0.62), 0.06);
}

#[test]
fn a_held_object_pushes_light_bodies_but_not_much_heavier_ones() {
    for (mass, moves) in [(0.2, true), (20.0, false)] {
        let other = format!(
            "{{ kind = 'block', name = 'other', pos = [0, 1, -0.4], size = [0.1, 0.1, 0.2], body = 'dynamic', mass = {mass} }}"
        );
        let mut run = Run::new(&[TABLE, CUBE, &other]);
        run.take(RIGHT, IN_THE_CUBE)
            .slide(RIGHT, Vec3::Y * 0.01, 0.1)
            .slide(RIGHT, Vec3::NEG_X * 0.35, 0.7)
            .wait(0.3);
        let pushed = -run.pose("other").pos.x;
        assert!(if moves { pushed > 0.2 } else { pushed < 0.01 }, "{mass} kg went {pushed} m");
    }
}

#[test]
fn a_hand_lifts_twenty_kilograms_and_not_a_hundred() {
    for (mass, y) in [(20.0, 1.3), (100.0, 1.0)] {
        let mut run = Run::new(&[TABLE, &CUBE.replace("grab", &format!("mass = {mass}, grab"))]);
        run.take(RIGHT, IN_THE_CUBE).slide(RIGHT, Vec3::Y * 0.3, 0.5).wait(1.0);
        assert_near(run.pose("cube").pos, vec3(0.2, y, -0.4), 0.01);
    }
}

#[test]
fn a_short_gap_or_a_pause_keeps_the_hold_and_a_long_gap_drops_it() {
    for (gap, is_held) in [(0.5, true), (1.5, false)] {
        let mut run = Run::holding(&[]);
        let hand = run.slide(RIGHT, Vec3::X * 0.3, 0.1).input.right.take();
        run.input.interrupted = true;
        run.grip(RIGHT, false).wait(gap).input.right = hand;
        run.input.interrupted = true;
        run.grip(RIGHT, true).wait(0.5);
        assert_eq!(run.is_held("cube"), is_held);
        assert_near(run.middle("cube"), vec3(0.5, if is_held { 1.35 } else { 1.05 }, -0.4), 0.01);
    }
}

#[test]
fn the_hand_is_empty_once_the_thing_is_gone() {
    let reload = |run: &Run| Command::Load(run.sim.scene().clone());
    for command in [reload, |_: &Run| Command::Begin(NewGame::default())] {
        let mut run = Run::holding(&[]);
        run.input.commands.push(command(&run));
        assert!(Hold::of(run.wait(0.5).sim.world(), Side::Right).is_none());
        assert_near(run.middle("cube"), IN_THE_CUBE, 0.002);
    }

    struct Vanishing;
    impl Game for Vanishing {
        const ID: &str = "vanishing";
        const RULES: u32 = 1;
        fn register(_: &mut Registry) {}
        fn step(tick: &mut Tick<'_>) {
            player::step(tick);
            if let Some(hold) = Hold::of(tick.world, Side::Right) {
                tick.world.despawn(hold.id);
            }
            physics::step(tick);
        }
    }
    let mut run = Run::new(&[TABLE, CUBE]);
    run.sim =
        Sim::new(run.sim.scene().origin.build(&Registry::of::<Vanishing>()).unwrap().into(), 0);
    assert!(Hold::of(run.take(RIGHT, IN_THE_CUBE).wait(0.2).sim.world(), Side::Right).is_none());
    assert_eq!((run.count("grabbed"), run.count("released")), (1, 1));
}

#[test]
fn a_description_resumes_with_the_thing_in_hand() {
    let mut run = Run::holding(&[]);
    run.sim = Sim::resume(run.sim.scene().clone(), &run.sim.describe()).unwrap();
    assert_near(
        run.slide(RIGHT, Vec3::X * 0.2, 0.3).middle("cube"),
        run.in_world(RIGHT).pos,
        0.002,
    );
}

#[test]
fn a_held_thing_does_not_sink_into_a_far_lighter_one() {
    let pad = "{ kind = 'block', name = 'pad', pos = [0.2, 1, -0.7], size = [0.2, 0.05, 0.2], grab = true, mass = 0.01 }";
    let mut run = Run::holding(&[pad]);
    run.slide(RIGHT, Vec3::NEG_Z * 0.3, 0.3).slide(RIGHT, Vec3::NEG_Y * 0.4, 1.0).wait(0.5);
    assert!(run.pose("cube").pos.y > 1.043, "{}", run.pose("cube").pos);
}
