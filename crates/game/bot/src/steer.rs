//! Getting round what is in the way, on foot or by car.

use glam::Vec2;
use onigokko_sim::space::{Motion, Shape, Solid};
use onigokko_sim::{Id, World};

/// Radians off the wanted way that are tried, nearest first.
const VEERS: [f32; 9] = [0.0, 0.4, -0.4, 0.8, -0.8, 1.2, -1.2, 1.7, -1.7];

/// The direction nearest to `wanted` in which `id` has `ahead` metres clear, at the same length.
pub fn veer(world: &World, id: Id, wanted: Vec2, ahead: f32) -> Vec2 {
    let (Some(own), Some(way)) = (world.solid(id), wanted.try_normalize()) else { return wanted };
    let (from, girth) = (own.outline.centre, own.body.size.x * 0.7);
    let is_in_the_way = |solid: &Solid| {
        solid.body.motion != Motion::Kinematic
            && solid.id != id
            && solid.body.shape != Shape::Ramp
            && solid.triangle.is_none_or(|it| !it.is_walkable())
            && solid.top > own.bottom + own.body.size.y * 0.15
            && solid.bottom < own.top
            && solid.outline.distance_to(from) < ahead + girth
    };
    let near = world.solids_near(from, ahead + girth, [own.bottom, own.top], own.body.blocked_by);
    let mut clear =
        VEERS.map(|angle| Some(Vec2::new(libm::cosf(angle), libm::sinf(angle)).rotate(way)));
    for solid in near.into_iter().filter(is_in_the_way) {
        let room = girth.min(solid.outline.distance_to(from));
        let misses_it = |way: &Vec2| {
            [0.3, 0.6, 1.0]
                .into_iter()
                .all(|share| solid.outline.distance_to(from + *way * ahead * share) >= room)
        };
        clear = clear.map(|way| way.filter(misses_it));
    }
    clear.into_iter().flatten().next().map_or(wanted, |way| way * wanted.length())
}
