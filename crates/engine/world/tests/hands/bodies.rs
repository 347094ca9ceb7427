//! Tilt, materials and shapes.

use onigokko_world::glam::{Vec2, vec3};

use crate::run::*;

#[test]
fn friction_decides_whether_a_thing_slides_down_a_tilted_board() {
    let board = "{ kind = 'block', pos = [3, 1, 0], size = [1, 0.1, 4], pitch = 20 }";
    for (friction, slides) in [(0.7, false), (0.1, true)] {
        let thing = format!(
            "{{ kind = 'block', name = 'it', pos = [3, 1.11, 0], size = [0.2, 0.1, 0.2], pitch = 20, body = 'dynamic', friction = {friction} }}"
        );
        assert_eq!(Run::new(&[board, &thing]).wait(1.0).pose("it").pos.z > 0.5, slides);
    }
}

#[test]
fn a_ball_bounces_as_high_as_its_bounce_says() {
    let mut run = Run::new(&[
        "{ kind = 'block', name = 'it', pos = [3, 1, 0], shape = 'ball', size = [0.1, 0.1, 0.1], body = 'dynamic', bounce = 0.8 }",
    ]);
    run.wait(0.5);
    let highest = (0..60).map(|_| run.tick().pose("it").pos.y).fold(0.0, f32::max);
    assert!((highest - 0.64).abs() < 0.06, "{highest}");
}

#[test]
fn a_ring_falls_over_a_peg_and_a_hull_rests_on_its_own_face() {
    let mut run = Run::new(&[
        "{ kind = 'block', pos = [3, 0, 0], shape = 'cylinder', size = [0.03, 0.2, 0.03] }",
        "{ kind = 'block', name = 'ring', pos = [3.02, 1, 0], roll = 8, shape = 'ring', size = [0.2, 0.02, 0.2], grab = true }",
        "{ kind = 'block', name = 'gem', pos = [5, 1, 0], body = 'dynamic', parts = { points = [[-1, 0.5, -1], [1, 0.5, -1], [0, 0.5, 1], [0, 1, 0]] } }",
    ]);
    assert_near(run.wait(3.0).pose("ring").pos, vec3(3.0, 0.0, 0.0), 0.07);
    assert_near(run.pose("gem").pos, vec3(5.0, -0.5, 0.0), 0.005);
}

#[test]
fn the_player_walks_through_an_arch_of_parts_and_up_a_tilted_plank() {
    let arch = "{ kind = 'wall', pos = [0, 0, -1], parts = [{ pos = [-0.6, 0, 0], size = [0.2, 2, 0.2] },
        { pos = [0.6, 0, 0], size = [0.2, 2, 0.2] }, { pos = [0, 2, 0], size = [1.4, 0.2, 0.2] }] }";
    let plank = "{ kind = 'block', pos = [0, 0.684, -4], size = [1, 0.05, 4], pitch = 20 }";
    let mut run = Run::new(&[arch, plank]);
    run.input.controls.walk = Vec2::Y;
    let feet = run.wait(2.6).pose("player").pos;
    assert!(feet.z < -4.9 && (feet.y - 0.737 - (-4.0 - feet.z) * 0.364).abs() < 0.02, "{feet}");

    let mut run = Run::new(&[arch, "{ kind = 'player', pos = [0.6, 0, 0] }"]);
    run.input.controls.walk = Vec2::Y;
    assert!(run.wait(1.0).pose("player").pos.z > -0.71);
}
