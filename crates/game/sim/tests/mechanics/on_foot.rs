use glam::{Vec2, vec2, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::{Comfort, Command};

use crate::run::*;

const WALL: &str = "{ kind = 'wall', pos = [0, 0, -2], size = [20, 2.5, 0.01] }";

fn fade(run: &Run) -> f32 {
    run.sim.world().player().fade
}

#[test]
fn the_player_stands_on_any_solid_thing() {
    for (thing, height) in [
        ("kind = 'wall', size = [3, 1, 0.01]", 1.0),
        ("kind = 'sign'", 1.2),
        ("kind = 'ramp'", 0.25),
    ] {
        let mut run =
            Run::on_floor(&["{ kind = 'player', pos = [0, 3, 0] }", &format!("{{ {thing} }}")]);
        near(run.wait(2.0).pos("player").y, height, 1e-4);
        assert_eq!(run.state("player"), State::GROUNDED);
    }
}

#[test]
fn falling_out_of_the_world_fades_out_and_in_again() {
    let mut run = Run::built_in("course");
    run.input.controls.walk = Vec2::X;
    run.until(6.0, |run| run.pos("player").y < -9.5);
    assert!(fade(&run) > 0.9 && run.events.is_empty());
    run.input.controls.walk = Vec2::ZERO;
    run.until(0.1, |run| (run.events.len(), run.count("respawned")) == (1, 1));
    assert_eq!(fade(run.wait(1.0)), 0.0);
}

#[test]
fn a_snap_turn_is_not_interpolated() {
    let mut run = Run::on_floor(&[]);
    run.input.controls.turn = 1.0;
    facing(run.tick().head().yaw().to_degrees(), -30.0, 0.01);
    let player = run.sim.world().player();
    assert_eq!(player.previous_world_from_play, player.world_from_play);
}

#[test]
fn a_vignette_narrows_the_view_while_the_stick_moves_the_player() {
    for (vignette, narrowed) in [(true, 1.0), (false, 0.0)] {
        let mut run = Run::on_floor(&[]);
        run.input.commands.push(Command::Comfort(Comfort { vignette, ..Comfort::default() }));
        run.input.controls.walk = Vec2::Y;
        assert_eq!(run.wait(1.0).sim.world().player().vignette, narrowed);
        run.input.controls.walk = Vec2::ZERO;
        assert_eq!(run.wait(1.5).sim.world().player().vignette, 0.0);
    }
}

#[test]
fn a_lean_over_the_table_does_not_fade_the_view() {
    let mut run = Run::on_floor(&["{ kind = 'block', pos = [0, 0.895, -2], size = [3, 0.01, 2] }"]);
    run.input.head.pos = vec3(0.5, 1.2, -1.5);
    assert_eq!(fade(run.wait(1.0)), 0.0);
}

#[test]
fn a_head_in_or_through_a_wall_sees_black_until_it_comes_back() {
    let mut run = Run::on_floor(&[WALL]);
    for (z, expected) in [(-1.7, 0.0), (-2.0, 1.0), (-3.5, 1.0), (-1.0, 0.0)] {
        run.input.head.pos.z = z;
        assert_eq!(fade(run.wait(0.5)), expected, "at {z}");
        assert!(run.pose("player").spot().cmpgt(vec2(-1.0, -1.81)).all());
    }
}
