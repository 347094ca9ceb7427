//! The horde benchmark's scene, which reproduces the peers' workload: oni that walk toward the player.

use std::fmt::Write;

use glam::{DVec2, Vec2};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::space::Mask;
use onigokko_sim::{Pose, Sim, category};

pub const MAX_COUNT: i64 = 90_000;
/// The radius of an oni, in metres.
const RADIUS: f32 = 0.3;
const DIAMETER: f32 = 2.0 * RADIUS;
/// The speed at which the Bevy peer's oni really move, in metres per second.
///
/// That peer sets 0.5 m/s before each step. Its floor has a friction of 0.5, which on average over
/// rapier's four substeps removes five eighths of one step's deceleration.
const SPEED: f64 = 0.5 - 0.5 * 9.81 / 90.0 * 5.0 / 8.0;
/// An oni stops when its centre is this many metres from the player.
const STOP_DISTANCE: f32 = 1.0;
const GOLDEN_ANGLE: f64 = 2.399963;

/// How the oni are arranged at the start.
#[derive(Clone, Copy)]
pub enum Layout {
    /// On a spiral, far enough apart that none touches another during the run.
    Apart,
    /// On a triangular lattice around the player, each touching six others.
    Packed,
}

impl Layout {
    /// The X and Z of each oni, starting with the nearest to the player.
    fn positions(self, count: u32) -> Vec<DVec2> {
        match self {
            Self::Apart => (0..count).map(spiral_position).collect(),
            Self::Packed => lattice_positions(count),
        }
    }
}

/// The position of the oni at `index` on a sunflower spiral, which starts 4 m from the player and
/// gives every oni the same area.
fn spiral_position(index: u32) -> DVec2 {
    let (sin, cos) = (f64::from(index) * GOLDEN_ANGLE).sin_cos();
    // The squared radius starts at (4 m)², and grows by the same amount for each oni.
    let radius = (16.0 + 0.8 * f64::from(index)).sqrt();
    DVec2::new(sin, -cos) * radius
}

/// The `count` points nearest to the player on a triangular lattice of touching oni. Points inside
/// the stopping distance are left out.
fn lattice_positions(count: u32) -> Vec<DVec2> {
    // Generate more points than are needed, and keep the nearest.
    let half_extent = count.isqrt() as i32 + 4;
    let mut positions = Vec::new();
    for row in -half_extent..=half_extent {
        for column in -half_extent..=half_extent {
            // Odd rows are shifted by half a cell, and rows are √3/2 of a cell apart.
            let x = f64::from(column) + f64::from(row & 1) / 2.0;
            let z = f64::from(row) * 0.75_f64.sqrt();
            let position = DVec2::new(x, z) * f64::from(DIAMETER);
            if position.length() >= STOP_DISTANCE.into() {
                positions.push(position);
            }
        }
    }
    positions.sort_by(|a, b| a.length().total_cmp(&b.length()));
    positions.truncate(count as usize);
    positions
}

/// Writes the horde's scene as TOML: a floor, and `count` oni that face the player.
pub fn scene(count: u32, layout: Layout) -> String {
    let positions = layout.positions(count);
    let farthest = positions.last().map_or(0.0, |position| position.length());
    // The floor is a square that extends a metre past the farthest oni, and is at least 200 m wide.
    let side = (2.0 * farthest + 2.0).max(200.0).ceil();
    let mut text = format!(
        "sky = 'day'\n[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [{side}, 1, {side}]\n\
         color = 'grey'\nshadow = false\n"
    );
    for DVec2 { x, y: z } in positions {
        // This yaw faces the origin, where the player stands.
        let yaw = x.atan2(z).to_degrees().rem_euclid(360.0);
        write!(
            text,
            "[[entity]]\nkind = 'oni'\npos = [{x:.4}, 0, {z:.4}]\nyaw = {yaw:.1}\n\
             size = [{DIAMETER}, 1.5, {DIAMETER}]\nspeed = {SPEED:.5}\nfollow.gap = {}\n",
            STOP_DISTANCE - RADIUS
        )
        .ok();
    }
    text
}

/// Summarises the final state, so that it can be compared with the same benchmark in another
/// engine.
///
/// The summary has the number of ticks, the oni's mean distance from the player's head, and the
/// deepest overlap between any two oni.
pub fn end_state(sim: &Sim) -> String {
    let world = sim.world();
    let head = world.player().world_from_head().spot();
    let spots: Vec<_> =
        world.query::<(&Pose, &Follow)>().iter().map(|(pose, _)| pose.spot()).collect();
    let total_distance: f64 = spots.iter().map(|spot| f64::from(spot.distance(head))).sum();

    let oni_mask = Mask::NONE.with(&[category::ONI]);
    // The overlap of two oni is one diameter minus the distance between their centres.
    let deepest_overlap_at = |&spot: &Vec2| {
        let nearby = world.solids_near(spot, RADIUS, [0.0, 1.0], oni_mask).into_iter();
        let distances = nearby.map(|solid| solid.outline.centre.distance(spot));
        // A distance of zero is the oni itself.
        let nearest = distances.filter(|&distance| distance > 0.0).fold(DIAMETER, f32::min);
        DIAMETER - nearest
    };
    format!(
        "end state: {} steps, mean distance to head {:.4} m, deepest overlap {:.4} m",
        sim.tick(),
        total_distance / spots.len() as f64,
        spots.iter().map(deepest_overlap_at).fold(0.0, f32::max),
    )
}
