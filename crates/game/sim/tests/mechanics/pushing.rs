//! Oni among loose and held bodies.

use glam::{Vec2, vec3};
use onigokko_sim::Pose;
use onigokko_sim::activity::State;

use crate::run::*;

const ONI: &str = "{ kind = 'oni', pos = [0, 0, -7], speed = 1.5 }";

#[test]
fn an_oni_gets_past_whatever_it_cannot_move() {
    let backstop = "{ kind = 'wall', pos = [0.9, 0, -2.6], size = [0.1, 2, 0.1] }, { kind = 'wall', pos = [-0.9, 0, -2.6], size = [0.1, 2, 0.1] }";
    for (form, more) in [
        ("size = [2, 1, 0.6], mass = 1000", ""),
        ("size = [0.3, 0.3, 0.3], mass = 10000", ""),
        ("size = [3, 0.15, 2], mass = 1000", ""),
        ("size = [2, 1, 0.6], mass = 20", backstop),
    ] {
        let thing = format!(
            "{{ kind = 'block', name = 'it', pos = [0, 0, -3], body = 'dynamic', {form} }}, {more}"
        );
        let mut run = Run::on_floor(&[ONI, thing.trim_end_matches(", ")]);
        run.wait(12.0);

        at(run.pos("it"), [0.0, 0.0, -3.0], 0.1);
        at(run.pos("player"), [0.0; 3], 0.01);
        assert!(run.distance("oni") < 1.3, "{form}: the oni is at {}", run.pos("oni"));
    }
}

#[test]
fn crates_never_press_the_player_through_a_wall() {
    for mass in [1, 20, 90] {
        let crate_at = |z| {
            format!(
                "{{ kind = 'block', pos = [0, 0, {z}], size = [1.5, 1, 0.6], body = 'dynamic', mass = {mass} }}"
            )
        };
        let wall = "{ kind = 'wall', pos = [0, 0, 0.5], size = [10, 3, 0.01] }";
        let mut run = Run::on_floor(&[ONI, &crate_at(-2), &crate_at(-3), &crate_at(-4), wall]);
        run.watch(12.0, |run| assert!(run.pos("player").z < 0.31, "{mass} kg"));
    }
}

#[test]
fn walking_straight_into_an_oni_that_cannot_back_away_is_a_contact() {
    let mut run = Run::on_floor(&[
        "{ kind = 'player', told_of = ['oni'] }",
        "{ kind = 'oni', pos = [0, 0, -3] }",
        "{ kind = 'wall', pos = [0, 0, -5], size = [10, 3, 0.1] }",
    ]);
    run.input.controls.walk = Vec2::Y;
    assert!(run.wait(5.0).count("contact") > 0);
}

/// The player holds a board 1.6 m wide and high in front of them, or has no board.
fn behind_a_shield(has_shield: bool, oni: &str) -> Run {
    let shield = "{ kind = 'block', name = 'shield', pos = [0, 0.4, -0.6], size = [1.6, 1.6, 0.02], mass = 3, grab = true }";
    let mut run = Run::on_floor(&[&[oni, shield][..1 + usize::from(has_shield)]].concat());
    run.input.right = hand(Pose { pos: vec3(0.0, 1.2, -0.57), ..Pose::IDENTITY });
    run.input.controls.buttons.grab[1] = true;
    run
}

#[test]
fn a_held_shield_stops_fireballs_and_blows() {
    for oni in [
        "{ kind = 'oni', pos = [0, 0, -7], speed = 0.01, hurl = { within = 20, every = 1 } }",
        "{ kind = 'oni', pos = [0, 0, -3], speed = 1, blows = true }",
    ] {
        assert!(behind_a_shield(false, oni).wait(8.0).count("hurt") > 0, "{oni}");

        let mut run = behind_a_shield(true, oni);
        assert_eq!(run.wait(8.0).count("hurt"), 0, "{oni}");
        assert_eq!(run.state("shield"), State::HELD);
        assert!(run.pos("oni").z < -0.6, "{oni}");
    }
}

#[test]
fn a_ball_knocks_a_card_no_faster_than_twice_its_own_speed() {
    let mut run = Run::on_floor(&[
        "{ kind = 'block', pos = [0, 0, -2], size = [0.1, 1.55, 0.1] }",
        "{ kind = 'block', name = 'card', pos = [0, 1.55, -2], size = [0.1, 0.1, 0.02], body = 'dynamic', mass = 0.003 }",
    ]);
    let mut top_speed = 0.0_f32;
    run.throw().watch(1.0, |run| {
        let body = run.sim.world().get(run.id("card")).unwrap();
        top_speed = top_speed.max(run.sim.world().space.physics.velocity(body)[0].length());
    });
    assert!((5.0..28.0).contains(&top_speed), "{top_speed}");
}
