//! A hand that grips a climbable body moves the player.

use onigokko_world::glam::{Vec2, Vec3, vec3};

use crate::run::*;

/// A wall whose top, 2 m up, is a ledge.
const CLIFF: &str =
    "{ kind = 'block', name = 'cliff', pos = [0, 0, -1.4], size = [2, 2, 2], climb = true }";
/// Where a hand touches the cliff, in the play space.
const ON_THE_CLIFF: Vec3 = vec3(0.0, 1.7, -0.38);

fn height(run: &Run) -> f32 {
    run.pose("player").pos.y
}

#[test]
fn either_hand_lifts_the_player_who_falls_on_letting_go() {
    for side in [LEFT, RIGHT] {
        let mut run = Run::new(&[&CLIFF.replace("[2, 2, 2]", "[2, 9, 2]")]);
        run.take(side, ON_THE_CLIFF).slide(side, Vec3::NEG_Y * 0.7, 0.5).wait(1.0);
        assert!((height(&run) - 0.7).abs() < 0.02, "{}", height(&run));
        assert_near(run.in_world(side).pos, ON_THE_CLIFF, 0.02);

        run.grip(side, false).wait(1.0);
        assert!(height(&run) < 0.01);
        assert_eq!([run.count("clung"), run.count("climbed")], [1, 0]);
    }
}

#[test]
fn a_plain_wall_gives_no_hold() {
    let mut run = Run::new(&[&CLIFF.replace(", climb = true", "")]);
    run.take(RIGHT, ON_THE_CLIFF).slide(RIGHT, Vec3::NEG_Y * 0.7, 0.5);
    assert!(height(&run) < 0.01);
}

#[test]
fn hand_over_hand_leads_onto_the_ledge() {
    let mut run = Run::new(&[&CLIFF.replace("[2, 2, 2]", "[2, 2.6, 2]")]);
    run.take(LEFT, ON_THE_CLIFF).slide(LEFT, Vec3::NEG_Y * 0.7, 0.5);
    run.take(RIGHT, ON_THE_CLIFF).grip(LEFT, false).slide(RIGHT, Vec3::NEG_Y * 0.7, 0.5).wait(0.2);
    assert!((height(&run) - 1.4).abs() < 0.03, "{}", height(&run));

    run.grip(RIGHT, false).wait(2.0);
    assert!((height(&run) - 2.6).abs() < 0.01, "{}", height(&run));
    assert!(run.pose("player").pos.z < -0.4);
    assert_eq!(run.count("climbed"), 1);
}

#[test]
fn a_hold_on_a_moving_body_carries_the_player() {
    let hook = "{ kind = 'block', name = 'hook', pos = [0, 1.6, -0.45], size = [0.1, 0.2, 0.1], \
        climb = true, patrol = { to = [3, 4.6, -0.45], speed = 0.4, once = true } }";
    let mut run = Run::new(&[hook]);
    run.take(RIGHT, ON_THE_CLIFF).wait(12.0);
    assert_near(run.pose("player").pos, vec3(3.0, 3.0, 0.0), 0.1);
}

#[test]
fn a_ceiling_stops_a_climber() {
    let ceiling = "{ kind = 'block', pos = [0, 2, 0.6], size = [2, 0.1, 2] }";
    let mut run = Run::new(&[CLIFF, ceiling]);
    run.take(RIGHT, ON_THE_CLIFF).slide(RIGHT, Vec3::NEG_Y * 0.7, 0.5).wait(0.2);
    assert!((0.2..0.45).contains(&height(&run)), "{}", height(&run));
}

#[test]
fn a_player_with_no_hands_climbs_with_the_walk_stick() {
    let mut run = Run::new(&[CLIFF]);
    run.input.controls.walk = Vec2::Y;
    run.grip(RIGHT, true).wait(1.2).input.controls.walk = Vec2::ZERO;
    run.grip(RIGHT, false).wait(2.0);
    assert!((height(&run) - 2.0).abs() < 0.01, "{}", height(&run));
}
