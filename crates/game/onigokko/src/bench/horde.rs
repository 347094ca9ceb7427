//! The horde: the peer's workload, as an ordinary scene.

use std::fmt::Write;

use glam::{DVec2, Vec2};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::space::Mask;
use onigokko_sim::{Pose, Sim, category};

pub const LARGEST: i64 = 90_000;
const RADIUS: f32 = 0.3;
/// The peer sets 0.5 m/s before each step, and its floor's friction of 0.5 then takes, on average over
/// rapier's four substeps, five eighths of a step's worth. This is the speed that its oni really have.
const SPEED: f64 = 0.5 - 0.5 * 9.81 / 90.0 * 5.0 / 8.0;
const STOPS_WITHIN: f32 = 1.0;
const GOLDEN_ANGLE: f64 = 2.399963;

/// How the oni stand at the start.
#[derive(Clone, Copy)]
pub enum Start {
    /// On a spiral, where none touches another for as long as a run lasts.
    Apart,
    /// On a lattice of triangles round the head, each touching six others.
    Packed,
}

impl Start {
    /// The X and Z of each, the nearest first.
    fn places(self, count: u32) -> Vec<DVec2> {
        let on_the_spiral = |index: u32| {
            let (sin, cos) = (f64::from(index) * GOLDEN_ANGLE).sin_cos();
            DVec2::new(sin, -cos) * (16.0 + 0.8 * f64::from(index)).sqrt()
        };
        let Self::Packed = self else { return (0..count).map(on_the_spiral).collect() };
        let (reach, girth) = (count.isqrt() as i32 + 4, f64::from(2.0 * RADIUS));
        let row = |row: i32| {
            (-reach..=reach).map(move |it| {
                DVec2::new(
                    f64::from(it) + f64::from(row & 1) / 2.0,
                    f64::from(row) * 0.75_f64.sqrt(),
                ) * girth
            })
        };
        let mut places = Vec::from_iter(
            (-reach..=reach).flat_map(row).filter(|it| it.length() >= STOPS_WITHIN.into()),
        );
        places.sort_by(|a, b| a.length().total_cmp(&b.length()));
        places.truncate(count as usize);
        places
    }
}

pub fn scene(count: u32, start: Start) -> String {
    let places = start.places(count);
    let side = (2.0 * places.last().map_or(0.0, |it| it.length()) + 2.0).max(200.0).ceil();
    let mut text = format!(
        "sky = 'day'\n[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [{side}, 1, {side}]\n\
         color = 'grey'\nshadow = false\n"
    );
    for DVec2 { x, y: z } in places {
        let (yaw, girth) = (x.atan2(z).to_degrees().rem_euclid(360.0), 2.0 * RADIUS);
        write!(
            text,
            "[[entity]]\nkind = 'oni'\npos = [{x:.4}, 0, {z:.4}]\nyaw = {yaw:.1}\n\
             size = [{girth}, 1.5, {girth}]\nspeed = {SPEED:.5}\nfollow.gap = {}\n",
            STOPS_WITHIN - RADIUS
        )
        .ok();
    }
    text
}

/// Figures by which the peer's run and this one can be seen to have simulated the same thing.
pub fn end_state(sim: &Sim) -> String {
    let (world, oni) = (sim.world(), Mask::NONE.with(&[category::ONI]));
    let head = world.player().world_from_head().spot();
    let spots: Vec<_> = world.query::<(&Pose, &Follow)>().iter().map(|(it, _)| it.spot()).collect();
    let distances: f64 = spots.iter().map(|spot| f64::from(spot.distance(head))).sum();
    let overlap = |&spot: &Vec2| {
        let near = world.solids_near(spot, RADIUS, [0.0, 1.0], oni).into_iter();
        let apart = near.map(|it| it.outline.centre.distance(spot)).filter(|&apart| apart > 0.0);
        2.0 * RADIUS - apart.fold(2.0 * RADIUS, f32::min)
    };
    format!(
        "end state: {} steps, mean distance to head {:.4} m, deepest overlap {:.4} m",
        sim.tick(),
        distances / spots.len() as f64,
        spots.iter().map(overlap).fold(0.0, f32::max),
    )
}
