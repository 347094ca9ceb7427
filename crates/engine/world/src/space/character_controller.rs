//! An upright circle that steps, stands and slides among solids.

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use super::body::SEPARATION_SPEED;
use super::triangle::{STEEPEST, Slice, Triangle};
use super::{Mask, Outline, Solid};
use crate::{DT, Scratch};

/// The share of its radius by which a walker may overlap an obstacle.
const SLOP: f32 = 0.01;
/// Metres by which a model's step may miss the height that it was drawn to have.
const ROUNDING: f32 = 0.002;
/// Metres from its middle.
const WIDEST_SHINS: f32 = 0.2;
/// The rise in a metre of the sole, which is about that of a flight of stairs.
const CONE: f32 = 0.7;
const MOST_SUBSTEPS: f32 = 256.0;

/// The shape of a character, for moving it among solids.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    /// In metres.
    pub radius: f32,
    /// In metres.
    pub height: f32,
    /// The highest ledge that it walks onto.
    pub step: f32,
    /// What stops it.
    pub blocked_by: Mask,
}

impl Walker {
    /// For a body of `size`.
    pub fn new(size: Vec3, step: f32, blocked_by: Mask) -> Self {
        Self { radius: size.x / 2.0, height: size.y, step, blocked_by }
    }

    /// How far from its middle anything can matter to it.
    pub(crate) fn reach(self) -> f32 {
        self.radius.max(self.step)
    }

    pub(crate) fn heights(self, feet: Vec3, travel: f32) -> [f32; 2] {
        [feet.y - self.step - travel, feet.y + self.height + travel]
    }

    /// Whether the solid is too high to step onto and too low to pass under.
    pub(crate) fn is_stopped_by(self, solid: &Solid, feet: Vec3) -> bool {
        let (knee, crown) = (feet.y + self.step + ROUNDING, feet.y + self.height);
        match &solid.triangle {
            None => solid.top_near(feet.xz()) > feet.y + self.step && solid.bottom < crown,
            Some(_) if solid.top <= knee || solid.bottom >= crown => false,
            // A slope ahead is higher than the feet, but would not be once they were there.
            Some(it) if it.is_walkable() => {
                let (near, distance) = (solid.top_near(feet.xz()), solid.distance_to(feet.xz()));
                let is_out_of_reach = near - feet.y > distance * STEEPEST + self.step / 4.0;
                near > knee && (it.height_at(feet.xz()) > knee || is_out_of_reach)
            }
            Some(_) => true,
        }
    }

    /// The parts of a triangle that stop it, each with how much nearer than its radius it may come.
    /// It is slimmer about the shins, or a wide one could climb no stairs.
    pub(super) fn slices(
        self,
        triangle: &Triangle,
        feet: Vec3,
    ) -> impl Iterator<Item = (Slice, f32)> {
        let (knee, crown) = (feet.y + self.step + ROUNDING, feet.y + self.height);
        let inset = (self.radius - WIDEST_SHINS).max(0.0);
        let hip = if inset > 0.0 { (knee + self.step.max(1.5 * inset)).min(crown) } else { knee };
        let shins = (inset > 0.0).then(|| (triangle.slice([knee, hip]), inset));
        shins.into_iter().chain([(triangle.slice([hip, crown]), 0.0)])
    }

    /// Whether it can stand at `feet` and overlap none of `solids`.
    pub(crate) fn has_room(self, solids: &[Solid], feet: Vec3) -> bool {
        let room = self.radius * (1.0 - 5.0 * SLOP);
        solids.iter().all(|solid| match &solid.triangle {
            None => {
                let met = solid.met_at(feet.y);
                met.outline.distance_to(feet.xz()) >= room || !self.is_stopped_by(&met, feet)
            }
            Some(it) => {
                !self.is_stopped_by(solid, feet)
                    || self
                        .slices(it, feet)
                        .all(|(slice, inset)| slice.distance_to(feet.xz()) + inset >= room)
            }
        })
    }

    /// The outlines of those of `solids` that stop it.
    pub fn obstacles(self, solids: &[Solid], feet: Vec3) -> Scratch<Outline> {
        let (mut outlines, mut has_triangles) = (Scratch::default(), false);
        for solid in solids {
            match &solid.triangle {
                None => outlines.extend(
                    Some(solid.met_at(feet.y))
                        .filter(|it| self.is_stopped_by(it, feet))
                        .map(|it| it.outline),
                ),
                Some(triangle) if self.is_stopped_by(solid, feet) => {
                    outlines.extend(
                        self.slices(triangle, feet).flat_map(|(slice, inset)| slice.edges(inset)),
                    );
                    has_triangles = true;
                }
                Some(_) => {}
            }
        }
        // A wall's nearest stretch pushes first, or the end of the next would catch what slides along it.
        if has_triangles {
            outlines.sort_unstable_by(|a: &Outline, b| {
                a.distance_to(feet.xz()).total_cmp(&b.distance_to(feet.xz()))
            });
        }
        outlines
    }

    /// Casts a disc of radius `sole` down from a step above the feet; gives what it meets, and the
    /// height of that. To triangles the sole is a shallow cone, so that stairs are a smooth slope.
    pub fn ground(self, solids: &[Solid], feet: Vec3, sole: f32) -> Option<(&Solid, f32)> {
        let (spot, highest) = (feet.xz(), feet.y + self.step);
        let (mut under, mut beside) = (None, None);
        for solid in solids {
            let (distance, top) = match &solid.triangle {
                None => {
                    let met = solid.met_at(feet.y);
                    match (met.outline.distance_to(spot) <= sole).then(|| met.top_near(spot)) {
                        Some(top) if top <= highest => (0.0, top),
                        _ => continue,
                    }
                }
                Some(it) if solid.bottom <= highest + ROUNDING && it.rise.is_finite() => {
                    let nearest = it.nearest(spot);
                    let distance = nearest.distance(spot);
                    let top = it
                        .height_at(nearest)
                        .min(solid.top)
                        .max(solid.bottom)
                        .min(it.height_at(spot));
                    let reach = if it.is_walkable() { sole.max(self.step) } else { ROUNDING };
                    if top > highest + ROUNDING || distance > reach {
                        continue;
                    }
                    (distance, top - distance * CONE)
                }
                Some(_) => continue,
            };
            let best = if distance <= sole + ROUNDING { &mut under } else { &mut beside };
            if best.is_none_or(|(_, best): (_, f32)| top.total_cmp(&best).is_ge()) {
                *best = Some((solid, top));
            }
        }
        // The next stair draws it up, but the far side of a gap does not hold it.
        under.map(|under| {
            beside.filter(|it| it.1 > under.1 && it.1 <= under.1 + self.step).unwrap_or(under)
        })
    }

    /// The lowest underside above the walker's head.
    pub fn ceiling(self, solids: &[Solid], feet: Vec3) -> Option<f32> {
        let (spot, crown, within) =
            (feet.xz(), feet.y + self.height, self.radius * (1.0 - 2.0 * SLOP));
        let underside = |solid: &Solid| match &solid.triangle {
            None => (solid.outline.distance_to(spot) < within && solid.bottom >= crown)
                .then_some(solid.bottom),
            Some(it) => (solid.top >= crown
                && it.slice([crown, solid.top]).distance_to(spot) < within)
                .then(|| {
                    if it.is_walkable() {
                        it.height_at(spot).max(solid.top_near(spot))
                    } else {
                        solid.bottom
                    }
                    .max(crown)
                }),
        };
        solids.iter().filter_map(underside).min_by(f32::total_cmp)
    }
}

/// Moves a circle by `motion`, sliding along `obstacles`, and gently out of any that it starts in.
pub fn slide(from: Vec2, motion: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    slide_separating(from, motion, radius, obstacles, SEPARATION_SPEED * DT)
}

/// As [`slide`], with the farthest that an obstacle which it starts in may push it.
///
/// It cannot cross one, however thin: each substep is shorter than the radius, and is kept only if
/// it ends as clear of every obstacle as it began.
pub(crate) fn slide_separating(
    from: Vec2,
    motion: Vec2,
    radius: f32,
    obstacles: &[Outline],
    separation: f32,
) -> Vec2 {
    if obstacles.is_empty() {
        return from + motion;
    }
    // Measured from the start, substeps are as exact far from the origin as near it.
    let mut obstacles: Scratch<_> =
        obstacles.iter().map(|it| Outline { centre: it.centre - from, ..*it }).collect();
    let clearance = |obstacle: &Outline, at| obstacle.distance_to(at);
    if obstacles.iter().any(|obstacle| clearance(obstacle, Vec2::ZERO) < radius / 2.0) {
        let way_out = push_out(Vec2::ZERO, radius, &obstacles);
        return from + way_out.clamp_length_max(separation.min(radius / 4.0));
    }
    for obstacle in obstacles.iter_mut() {
        obstacle.radius -= (radius - clearance(obstacle, Vec2::ZERO) - separation).max(0.0);
    }

    let longest = radius * 0.4;
    let substeps = (motion.length() / longest).ceil().clamp(1.0, MOST_SUBSTEPS);
    let substep = (motion / substeps).clamp_length_max(longest);
    let mut at = Vec2::ZERO;
    for _ in 0..substeps as u32 {
        let next = push_out(at + substep, radius, &obstacles);
        let stays_clear = |obstacle| {
            clearance(obstacle, next) >= clearance(obstacle, at).min(radius * (1.0 - SLOP))
        };
        if next.distance(at) >= radius || !obstacles.iter().all(stays_clear) {
            break;
        }
        at = next;
    }
    from + at
}

/// The place near `spot` where a circle touches no obstacle, as far as a few pushes can find it.
pub(crate) fn push_out(mut spot: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    for _ in 0..4 {
        let before = spot;
        for obstacle in obstacles {
            let gap = obstacle.gap_to_point(spot);
            spot += gap.normal * (radius - gap.distance).max(0.0);
        }
        if spot == before {
            break;
        }
    }
    spot
}
