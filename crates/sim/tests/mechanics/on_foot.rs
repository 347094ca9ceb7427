use glam::{Vec2, vec2, vec3};
use onigokko_sim::activity::State;
use onigokko_sim::{Comfort, Command, Event, Movement, Pose};

use crate::run::*;

const WALL: &str = "{ kind = 'wall', pos = [0, 0, -2], size = [20, 2.5, 0.01] }";

fn speed(run: &mut Run) -> f32 {
    let before = run.pos("player");
    run.tick().pos("player").distance(before) * 90.0
}

fn jump(run: &mut Run) -> &mut Run {
    run.input.controls.buttons.jump = true;
    run.tick().input.controls.buttons.jump = false;
    run
}

fn fade(run: &Run) -> f32 {
    run.sim.world().player().fade
}

#[test]
fn walking_follows_the_heads_yaw_at_two_metres_a_second_with_damping_of_ten() {
    for (stick, direction) in [(Vec2::Y, [-1.0, 0.0, 0.0]), (Vec2::ONE, [-0.707, 0.0, -0.707])] {
        let mut run = Run::on_floor(&[]);
        (run.input.controls.walk, run.input.head) =
            (stick, Pose::new(run.input.head.pos, 90_f32.to_radians(), -0.8));
        near(speed(run.wait(26.0 / 90.0)), 1.9, 0.005);
        near(speed(run.wait(2.0)), 2.0, 0.002);
        at(run.pos("player").normalize(), direction, 0.002);
        at(run.head().pos - run.pos("player"), [0.0, 1.6, 0.0], 1e-3);
        run.input.controls.walk = Vec2::ZERO;
        near(speed(run.wait(26.0 / 90.0)), 0.1, 0.005);
    }
}

#[test]
fn a_jump_is_five_eighths_of_a_metre_high_and_only_from_the_ground() {
    let mut run = Run::on_floor(&[]);
    let mut highest = 0.0_f32;
    jump(jump(&mut run).wait(3.0 / 90.0));
    let seconds = run.until(1.0, |run| {
        highest = highest.max(run.pos("player").y);
        run.state("player") == State::Grounded
    });
    near(highest, 0.625, 0.001);
    near(seconds + 5.0 / 90.0, 0.714, 0.012);
}

#[test]
fn a_jump_has_a_tenth_of_a_second_of_grace() {
    for (late, jumps) in [(0.08, 1), (0.12, 0)] {
        let mut run = Run::new(scene_of(&["{ kind = 'block', pos = [0, -1, 0] }"]), 1);
        run.input.controls.walk = Vec2::Y;
        run.until(2.0, |run| run.state("player") == State::Airborne);
        assert_eq!(
            jump(run.wait(late)).count(|event| matches!(event, Event::Jumped { .. })),
            jumps
        );
    }
}

#[test]
fn a_ceiling_stops_a_jump() {
    let mut run = Run::on_floor(&["{ kind = 'block', pos = [0, 2, 0], size = [2, 0.01, 2] }"]);
    jump(&mut run).watch(1.0, |run| assert!(run.pos("player").y <= 0.3));
}

#[test]
fn the_player_slides_along_a_wall() {
    let mut run = Run::on_floor(&[WALL]);
    run.input.controls.walk = Vec2::ONE;
    at(run.wait(4.0).pos("player"), [5.52, 0.0, -1.795], 0.02);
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
        assert_eq!(run.state("player"), State::Grounded);
    }
}

#[test]
fn the_course_can_be_run_by_its_steps_its_gap_and_its_ramp() {
    let mut run = Run::built_in("course");
    run.input.controls.walk = Vec2::Y;
    run.until(6.0, |run| run.pos("player").z < -8.4);
    near(run.pos("player").y, 0.8, 1e-4);
    near(jump(&mut run).wait(1.0).pos("player").y, 0.8, 1e-4);
    run.watch(3.5, |run| assert_eq!(run.state("player"), State::Grounded));
    at(run.pos("player"), [0.0, 0.0, -17.4], 0.2);
}

#[test]
fn falling_out_of_the_world_fades_and_returns_to_the_start_at_rest() {
    let mut run = Run::built_in("course");
    run.input.controls.walk = Vec2::X;
    run.until(6.0, |run| run.pos("player").y < -9.5);
    assert!(fade(&run) > 0.9 && run.events.is_empty());
    run.input.controls.walk = Vec2::ZERO;
    run.until(0.1, |run| matches!(run.events[..], [Event::Respawned { .. }]));
    run.watch(1.0, |run| at(run.head().pos, [0.0, 1.6, 0.0], 1e-4));
    assert_eq!(fade(&run), 0.0);
}

#[test]
fn a_snap_turn_is_thirty_degrees_about_the_head_once_a_push_and_is_not_interpolated() {
    let mut run = Run::on_floor(&[]);
    (run.input.head.pos, run.input.controls.turn) = (vec3(1.0, 1.6, 0.5), 1.0);
    let player = run.tick().sim.world().player();
    assert_eq!(player.previous_world_from_play, player.world_from_play);
    facing(run.wait(1.0).head().yaw().to_degrees(), -30.0, 0.01);
    at(run.head().pos, [1.0, 1.6, 0.5], 1e-4);
    run.input.controls.turn = 0.0;
    run.tick().input.controls.turn = 1.0;
    facing(run.tick().head().yaw().to_degrees(), -60.0, 0.01);
}

#[test]
fn teleporting_is_a_setting_and_lands_on_release_but_never_beyond_a_wall() {
    for (obstacles, z) in [(&[][..], -3.98), (&[WALL][..], 0.0)] {
        let mut run = Run::on_floor(obstacles);
        run.input
            .commands
            .push(Command::Comfort(Comfort { movement: Movement::Teleport, ..Comfort::default() }));
        run.input.controls.walk = Vec2::Y;
        at(run.wait(0.5).pos("player"), [0.0; 3], 0.0);
        run.input.controls.walk = Vec2::ZERO;
        at(run.tick().head().pos, [0.0, 1.6, z], 0.03);
    }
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
fn real_steps_move_the_body_and_a_lean_over_the_table_pushes_nobody() {
    let mut run = Run::on_floor(&["{ kind = 'block', pos = [0, 0.895, -2], size = [3, 0.01, 2] }"]);
    run.input.head.pos = vec3(0.5, 1.6, -0.5);
    at(run.tick().pos("player"), [0.5, 0.0, -0.5], 1e-4);
    run.input.head.pos = vec3(0.5, 1.2, -1.5);
    at(run.wait(1.0).head().pos, [0.5, 1.2, -1.5], 1e-5);
    at(run.pos("player"), [0.5, 0.0, -0.8], 0.005);
    assert_eq!(fade(&run), 0.0);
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
