//! Loose bodies on the seams and rims of a level's triangles.

use std::cell::Cell;

use onigokko_world::glam::{Vec3, vec3};
use onigokko_world::*;

use crate::run::*;

/// A floor of 20 cm tiles, 8 m long, that runs along +X from the origin.
fn tiled_lane() -> Vec<[[Vec3; 3]; 2]> {
    let tile = |index: i32| {
        let corner = vec3((index / 10) as f32 * 0.2 - 1.0, 0.0, (index % 10) as f32 * 0.2 - 1.0);
        sheet(corner, Vec3::X * 0.2, Vec3::Z * 0.2)
    };
    (0..400).map(tile).collect()
}

thread_local! {
    /// The entity that `Launcher` launches in the next tick, and its linear and angular velocity.
    static LAUNCH: Cell<Option<(Id, [Vec3; 2])>> = const { Cell::new(None) };
}

/// A game in which a test can set a body's velocity.
struct Launcher;

impl Game for Launcher {
    const ID: &str = "launcher";
    const RULES: u32 = 1;

    fn register(_: &mut Registry) {}

    fn step(tick: &mut Tick<'_>) {
        if let Some((id, velocity)) = LAUNCH.take() {
            let body = tick.world.get(id).unwrap();
            tick.world.space.physics.set_velocity(body, velocity);
        }
        physics::step(tick);
    }
}

fn launch(run: &Run, velocity: [Vec3; 2]) {
    LAUNCH.set(Some((run.id("it"), velocity)));
}

/// Launches a thing along +X on `floor`, rolling if it has a `radius`. Returns its speed after a
/// second, and its highest hop.
fn speed_and_hop(
    floor: &[[[Vec3; 3]; 2]],
    form: &str,
    radius: Option<f32>,
    speed: f32,
) -> (f32, f32) {
    let thing = format!(
        "{{ kind = 'block', name = 'it', pos = [1, 0.04, 0.03], body = 'dynamic', {form} }}"
    );
    let mut run = Run::in_level_of::<Launcher>(floor, &[&thing]);
    let start = run.wait(2.0).middle("it");
    let spin = radius.map_or(0.0, |radius| -speed / radius);
    launch(&run, [Vec3::X * speed, Vec3::Z * spin]);

    let mut hop = 0.0_f32;
    for _ in 0..ticks(1.0) {
        hop = hop.max((run.tick().middle("it").y - start.y).abs());
    }
    (run.velocity("it")[0].x, hop)
}

#[test]
fn nothing_hops_or_trips_on_the_seams_of_a_flat_floor() {
    let seamless = [sheet(vec3(-5.0, 0.0, -5.0), Vec3::X * 40.0, Vec3::Z * 40.0)];
    let tiled = tiled_lane();
    for (form, radius) in [
        ("size = [0.2, 0.1, 0.2], friction = 0.05", None),
        ("shape = 'ball', size = [0.22, 1, 1]", Some(0.11)),
        ("shape = 'ball', size = [0.04, 1, 1], bounce = 0.5", Some(0.02)),
        ("shape = 'cylinder', size = [0.2, 0.03, 0.2], friction = 0.05", None),
        ("shape = 'cylinder', size = [0.066, 0.12, 1], pitch = 90", Some(0.033)),
    ] {
        for speed in [1.0, 2.3, 5.0] {
            let (expected, smooth_hop) = speed_and_hop(&seamless, form, radius, speed);
            let (left, hop) = speed_and_hop(&tiled, form, radius, speed);
            assert!(hop < smooth_hop + 0.002, "{form} at {speed} m/s hopped {hop} m");
            assert!(left > 0.8 * expected, "{form} slowed to {left} m/s, not to {expected}");
        }
    }
}

#[test]
fn a_barrel_that_starts_right_on_a_seam_stays_on_the_floor() {
    let floor = sheet(vec3(-5.0, 0.0, -5.0), Vec3::X * 10.0, Vec3::Z * 10.0);
    // At the second angle, rapier's first contact points down instead of up.
    for yaw in [0.0, 126.74957] {
        let barrel = format!(
            "{{ kind = 'block', name = 'it', pos = [4, 0, -4], yaw = {yaw}, shape = 'cylinder', size = [0.6, 0.9, 0.6], body = 'dynamic' }}"
        );
        let mut run = Run::in_level(&[floor], &[&barrel]);
        assert_near(run.wait(0.2).pose("it").pos, vec3(4.0, 0.0, -4.0), 0.005);
    }
}

#[test]
fn a_card_that_has_sunk_edge_first_beside_a_wall_or_a_seam_comes_back_up() {
    let near = sheet(vec3(-5.0, 0.0, -5.0), Vec3::X * 8.0, Vec3::Z * 10.0);
    let far = sheet(vec3(3.0, 0.0, -5.0), Vec3::X * 2.0, Vec3::Z * 10.0);
    let wall = sheet(vec3(5.0, 0.0, -5.0), Vec3::Y * 3.0, Vec3::Z * 10.0);
    for x in [3.001, 4.997] {
        let card = format!(
            "{{ kind = 'block', name = 'it', pos = [{x}, 0.015, 1], roll = 90, size = [0.085, 0.002, 0.055], body = 'dynamic' }}"
        );
        let mut run = Run::in_level(&[near, far, wall], &[&card]);
        let pose = run.wait(5.0).pose("it");
        let reach = (pose.rot.inverse() * Vec3::Y).abs().dot(vec3(0.085, 0.002, 0.055) / 2.0);
        assert!(run.middle("it").y - reach > -0.002, "{x}: {pose:?}");
        assert!(run.velocity("it")[0].length() < 0.01, "{x}");
    }
}

#[test]
fn the_rim_of_a_sheet_stops_a_body_that_runs_into_it() {
    let floor = sheet(vec3(-5.0, 0.0, -5.0), Vec3::X * 10.0, Vec3::Z * 10.0);
    let shelf = sheet(vec3(2.0, 0.12, -1.0), Vec3::X, Vec3::Z * 2.0);
    for form in ["size = [0.3, 0.3, 0.3]", "shape = 'ball', size = [0.3, 1, 1]"] {
        let thing = format!(
            "{{ kind = 'block', name = 'it', pos = [1.5, 0, 0], friction = 0.05, body = 'dynamic', {form} }}"
        );
        let mut run = Run::in_level_of::<Launcher>(&[floor, shelf], &[&thing]);
        launch(run.wait(0.2), [Vec3::X * 1.0, Vec3::ZERO]);
        let mut farthest = 0.0_f32;
        for _ in 0..ticks(2.0) {
            farthest = farthest.max(run.tick().middle("it").x);
        }
        assert!((1.84..1.87).contains(&farthest), "{form} reached x = {farthest}");
    }
}

#[test]
fn a_crouching_player_under_a_table_is_not_lifted_through_it_by_a_low_step() {
    for body in ["body = 'fixed'", "body = 'dynamic', mass = 9000"] {
        let step = format!("{{ kind = 'block', pos = [0, 0, -2.5], size = [1, 0.1, 1], {body} }}");
        let table = "{ kind = 'block', pos = [0, 0.8, -2.5], size = [3, 0.01, 3] }";
        let mut run = Run::new(&[&step, table]);
        run.input.head.pos.y = 0.68;
        run.input.controls.walk = glam::Vec2::Y * 0.4;
        for _ in 0..ticks(3.0) {
            let world = run.tick().sim.world();
            assert!(world.player_body().top <= 0.8, "{body}: {}", world.player_body().top);
        }
        assert!(run.sim.world().pose(Id::PLAYER).pos.z < -1.5);
    }
}
