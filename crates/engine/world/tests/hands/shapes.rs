//! Walkers and rays meet the real shapes of hulls, loose bodies and held things.

use onigokko_world::glam::{Vec2, Vec3, vec3};
use onigokko_world::space::Mask;

use crate::run::*;

fn walk_ahead(entity: &str) -> Vec3 {
    let mut run = Run::new(&[entity]);
    run.input.controls.walk = Vec2::Y;
    run.wait(2.0).pose("player").pos
}

#[test]
fn the_player_walks_under_a_loose_arch_and_past_the_empty_corner_of_a_hull() {
    let arch = "parts = [{ pos = [-0.6, 0, 0], size = [0.2, 2, 1] }, { pos = [0.6, 0, 0], size = [0.2, 2, 1] }, { pos = [0, 2, 0], size = [1.4, 0.2, 1] }]";
    let overhang = "parts = { points = [[1, 0, -1], [1, 0, 1], [9, 0, -1], [9, 0, 1], [9, 9, 0], [-1, 9, 0]] }";
    for form in [arch, overhang] {
        for body in ["fixed", "dynamic"] {
            let feet = walk_ahead(&format!(
                "{{ kind = 'block', pos = [0, 0, -2], body = '{body}', {form} }}"
            ));
            assert_near(feet, vec3(0.0, 0.0, -3.8), 0.05);
        }
    }
}

#[test]
fn the_player_walks_up_a_hull_that_slopes() {
    let wedge = "{ kind = 'block', parts = { points = [[-1, 0, -1], [1, 0, -1], [-1, 0, -5], [1, 0, -5], [-1, 2, -5], [1, 2, -5]] } }";
    assert_near(walk_ahead(wedge), vec3(0.0, 1.4, -3.8), 0.1);
}

#[test]
fn a_held_thing_stops_every_ray_but_the_players_own() {
    let run = Run::holding(&[]);
    let middle = run.middle("cube");
    let cast =
        |mask| run.sim.world().cast_ray(middle - Vec3::X, middle + Vec3::X, mask).map(|hit| hit.id);
    assert_eq!(cast(Mask::SCENERY), Some(run.id("cube")));
    assert_eq!(cast(Mask::SCENERY.past_held()), None);
}

#[test]
fn a_sliding_crate_cannot_shove_the_player_through_a_wall_of_the_level_that_they_stand_on() {
    let floor = sheet(vec3(-9.0, 0.0, -9.0), Vec3::X * 18.0, Vec3::Z * 18.0);
    let wall = sheet(vec3(-9.0, 0.0, 0.5), Vec3::X * 18.0, Vec3::Y * 3.0);
    for height in [0.2, 0.5, 1.5] {
        let ramp = format!("{{ kind = 'ramp', pos = [0, 0, -5], size = [3, {height}, 5] }}");
        let crate_ = format!(
            "{{ kind = 'block', pos = [0, {height}, -6.5], size = [2, 1, 0.8], body = 'dynamic', friction = 0 }}"
        );
        let mut run = Run::in_level(&[floor, wall], &[&ramp, &crate_]);

        let farthest = (0..900).map(|_| run.tick().pose("player").pos.z).fold(0.0, f32::max);
        assert!((0.2..0.31).contains(&farthest), "from {height} m, the player got to {farthest}");
    }
}

#[test]
fn real_steps_up_a_slope_do_not_take_the_body_through_a_low_ceiling() {
    let floor = sheet(vec3(-5.0, -1.5, 5.0), Vec3::X * 10.0, vec3(0.0, 3.0, -10.0));
    let ceiling = sheet(vec3(-5.0, 1.8, 5.0), Vec3::X * 10.0, Vec3::NEG_Z * 10.0);
    let mut run = Run::in_level(&[floor, ceiling], &[]);
    for _ in 0..200 {
        run.input.head.pos.z -= 0.01;
        let top = run.tick().sim.world().player_body().top;
        assert!(top < 1.81, "the top of the body is at {top}");
    }
}
