//! The character controller: an upright circle that stands on, steps onto and slides along solids.

use glam::{Vec2, Vec3, Vec3Swizzles};

pub use super::body::SEPARATION_SPEED;
use super::triangle::{MAX_WALKABLE_GRADIENT, Slice, Triangle};
use super::{Gap, Mask, Outline, Solid};
use crate::{DT, Scratch};

/// The fraction of its radius by which a walker may overlap an obstacle.
const SLOP: f32 = 0.01;
/// Metres by which rounding may take a walker deeper into an obstacle as it slides along it.
const ROUNDING_SLOP: f32 = 1e-6;
/// Metres by which a mesh may miss its intended dimensions, such as the height of a stair.
const MESH_TOLERANCE: f32 = 0.002;
/// The largest radius that a walker has at shin height, in metres.
const MAX_SHIN_RADIUS: f32 = 0.2;
/// The gradient of the cone-shaped sole, which is about that of a flight of stairs.
const SOLE_GRADIENT: f32 = 0.7;
/// The longest substep of a slide, as a fraction of the radius.
const MAX_SUBSTEP_LENGTH: f32 = 0.4;
const MAX_SUBSTEPS: f32 = 256.0;
const PUSH_OUT_PASSES: usize = 4;

/// The collision shape of a character: an upright cylinder that can step onto low ledges.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    /// The cylinder's radius, in metres.
    pub radius: f32,
    /// The cylinder's height, in metres.
    pub height: f32,
    /// The height of the tallest ledge that the walker can step onto, in metres.
    pub step: f32,
    /// The categories that stop the walker.
    pub blocked_by: Mask,
}

/// A surface that could hold a walker up.
struct Support {
    /// The horizontal distance from the walker's centre, in metres. It is zero except for
    /// triangles.
    distance: f32,
    /// The height at which the surface would hold the feet.
    height: f32,
}

impl Walker {
    /// Creates the walker for a body of `size`.
    pub fn new(size: Vec3, step: f32, blocked_by: Mask) -> Self {
        Self { radius: size.x / 2.0, height: size.y, step, blocked_by }
    }

    /// The horizontal distance from the walker's centre within which a solid can affect it.
    pub(crate) fn influence_radius(self) -> f32 {
        self.radius.max(self.step)
    }

    /// The range of heights in which a solid can affect a move of up to `travel` metres.
    pub(crate) fn heights(self, feet: Vec3, travel: f32) -> [f32; 2] {
        [feet.y - self.step - travel, feet.y + self.height + travel]
    }

    /// The height of the walker's knee, which is one step above the feet. The walker can step onto
    /// a triangle up to this height.
    fn knee_height(self, feet: Vec3) -> f32 {
        feet.y + self.step + MESH_TOLERANCE
    }

    /// The height of the top of the walker's head.
    fn head_height(self, feet: Vec3) -> f32 {
        feet.y + self.height
    }

    /// Whether the solid is too high to step onto and too low to pass under.
    pub(crate) fn is_stopped_by(self, solid: &Solid, feet: Vec3) -> bool {
        let spot = feet.xz();
        let head = self.head_height(feet);
        let Some(triangle) = &solid.triangle else {
            return solid.top_near(spot) > feet.y + self.step && solid.bottom < head;
        };

        let knee = self.knee_height(feet);
        if solid.top <= knee || solid.bottom >= head {
            return false;
        }
        if !triangle.is_walkable() {
            return true;
        }

        // A walkable slope ahead may be above the knee and still not block, because the feet rise
        // on the way to it. It blocks in two cases: its plane is above the knee at the walker's own
        // spot too, or it is higher than the steepest walkable slope could climb in that distance.
        let nearest_height = solid.top_near(spot);
        let climbable_rise = solid.distance_to(spot) * MAX_WALKABLE_GRADIENT + self.step / 4.0;
        let is_out_of_reach = nearest_height - feet.y > climbable_rise;
        nearest_height > knee && (triangle.height_at(spot) > knee || is_out_of_reach)
    }

    /// The slices of a triangle that can block the walker, each with an inset: how many metres
    /// closer than its radius the walker may come. The walker is narrower at the shins, because
    /// otherwise a wide one could not climb stairs.
    fn blocking_slices(
        self,
        triangle: &Triangle,
        feet: Vec3,
    ) -> impl Iterator<Item = (Slice, f32)> {
        let knee = self.knee_height(feet);
        let head = self.head_height(feet);
        let inset = (self.radius - MAX_SHIN_RADIUS).max(0.0);
        let has_narrow_shins = inset > 0.0;
        // The shins reach at least one step above the knee, and higher the more they are narrowed.
        let hip =
            if has_narrow_shins { (knee + self.step.max(1.5 * inset)).min(head) } else { knee };

        let shins = has_narrow_shins.then(|| (triangle.slice([knee, hip]), inset));
        let torso = (triangle.slice([hip, head]), 0.0);
        shins.into_iter().chain([torso])
    }

    /// Whether the walker can stand at `feet` without overlapping any of `solids`.
    pub(crate) fn has_room(self, solids: &[Solid], feet: Vec3) -> bool {
        let spot = feet.xz();
        // The margin is wider than `SLOP`, so that a walker which rests against a wall has room.
        let clearance = self.radius * (1.0 - 5.0 * SLOP);
        solids.iter().all(|solid| match &solid.triangle {
            None => {
                let solid = solid.as_obstacle_at(feet.y);
                solid.outline.distance_to(spot) >= clearance || !self.is_stopped_by(&solid, feet)
            }
            Some(triangle) => {
                let is_clear =
                    |(slice, inset): (Slice, f32)| slice.distance_to(spot) + inset >= clearance;
                !self.is_stopped_by(solid, feet)
                    || self.blocking_slices(triangle, feet).all(is_clear)
            }
        })
    }

    /// The outlines of the `solids` that block the walker when it stands at `feet`.
    pub fn obstacles(self, solids: &[Solid], feet: Vec3) -> Scratch<Outline> {
        let mut outlines = Scratch::<Outline>::default();
        let mut has_triangles = false;
        for solid in solids {
            match &solid.triangle {
                None => {
                    let solid = solid.as_obstacle_at(feet.y);
                    outlines.extend(self.is_stopped_by(&solid, feet).then_some(solid.outline));
                }
                Some(triangle) if self.is_stopped_by(solid, feet) => {
                    let slices = self.blocking_slices(triangle, feet);
                    outlines.extend(slices.flat_map(|(slice, inset)| slice.edges(inset)));
                    has_triangles = true;
                }
                Some(_) => {}
            }
        }

        // The nearest segment of a wall must push first. Otherwise a walker that slides along the
        // wall would catch on the end of the next segment.
        if has_triangles {
            let spot = feet.xz();
            outlines.sort_unstable_by(|a, b| a.distance_to(spot).total_cmp(&b.distance_to(spot)));
        }
        outlines
    }

    /// The gap from `solid` to the walker's centre, or `None` if the solid does not block the
    /// walker. A triangle gives several outlines, and the nearest is measured.
    pub(crate) fn gap_to(self, solid: &Solid, feet: Vec3) -> Option<Gap> {
        Some(self.obstacles(&[*solid], feet).first()?.gap_to_point(feet.xz()))
    }

    /// Finds the ground by casting a disc of radius `sole` down from one step above the feet.
    /// Returns the solid that is hit and the height at which it holds the feet.
    ///
    /// Against triangles the sole is a shallow cone, so that stairs feel like a smooth slope.
    pub fn ground(self, solids: &[Solid], feet: Vec3, sole: f32) -> Option<(&Solid, f32)> {
        let mut highest_under: Option<(&Solid, f32)> = None;
        let mut highest_beside = None;
        for solid in solids {
            let Some(Support { distance, height }) = self.support(solid, feet, sole) else {
                continue;
            };
            let is_under_sole = distance <= sole + MESH_TOLERANCE;
            let highest = if is_under_sole { &mut highest_under } else { &mut highest_beside };
            if highest.is_none_or(|(_, highest)| height.total_cmp(&highest).is_ge()) {
                *highest = Some((solid, height));
            }
        }

        // A surface beside the sole counts only if there is also one under it. So the next stair
        // lifts the walker, but the far side of a gap does not hold it up.
        let (_, floor) = highest_under?;
        let next_stair =
            highest_beside.filter(|&(_, height)| height > floor && height <= floor + self.step);
        next_stair.or(highest_under)
    }

    /// The height at which `solid` would hold up a walker whose sole has the radius `sole`. Returns
    /// `None` if the solid is more than a step above the feet, or too far to the side.
    #[inline]
    fn support(self, solid: &Solid, feet: Vec3, sole: f32) -> Option<Support> {
        let spot = feet.xz();
        let max_height = feet.y + self.step;
        match &solid.triangle {
            None => {
                let solid = solid.as_obstacle_at(feet.y);
                let is_under_sole = solid.outline.distance_to(spot) <= sole;
                let height = is_under_sole.then(|| solid.top_near(spot))?;
                (height <= max_height).then_some(Support { distance: 0.0, height })
            }
            Some(triangle)
                if solid.bottom <= max_height + MESH_TOLERANCE && triangle.rise.is_finite() =>
            {
                let nearest = triangle.nearest(spot);
                let distance = nearest.distance(spot);
                let nearest_height = triangle.height_at(nearest).min(solid.top).max(solid.bottom);
                let height = nearest_height.min(triangle.height_at(spot));
                // A walkable triangle supports the walker from a little way off. A steep one does
                // so only from directly below.
                let reach =
                    if triangle.is_walkable() { sole.max(self.step) } else { MESH_TOLERANCE };
                if height > max_height + MESH_TOLERANCE || distance > reach {
                    return None;
                }
                // The sole is a cone, so a surface farther from its tip holds the feet lower.
                Some(Support { distance, height: height - distance * SOLE_GRADIENT })
            }
            Some(_) => None,
        }
    }

    /// The solid with the lowest underside above the walker's head, and that underside's height.
    pub fn ceiling(self, solids: &[Solid], feet: Vec3) -> Option<(&Solid, f32)> {
        let spot = feet.xz();
        let head = self.head_height(feet);
        // The radius is reduced by more than `SLOP`, so that a wall which the walker touches is not
        // taken for a ceiling.
        let radius = self.radius * (1.0 - 2.0 * SLOP);

        let underside = |solid: &Solid| {
            let Some(triangle) = &solid.triangle else {
                let is_overhead = solid.outline.distance_to(spot) < radius && solid.bottom >= head;
                return is_overhead.then_some(solid.bottom);
            };
            let is_overhead =
                solid.top >= head && triangle.slice([head, solid.top]).distance_to(spot) < radius;
            if !is_overhead {
                return None;
            }
            let height = if triangle.is_walkable() {
                triangle.height_at(spot).max(solid.top_near(spot))
            } else {
                solid.bottom
            };
            Some(height.max(head))
        };
        let undersides = solids.iter().filter_map(|solid| Some((solid, underside(solid)?)));
        undersides.min_by(|(_, a), (_, b)| a.total_cmp(b))
    }
}

/// Moves a circle by `motion`, sliding along `obstacles`, and returns its new centre. A circle that
/// starts inside an obstacle is eased out at [`SEPARATION_SPEED`].
pub fn slide(from: Vec2, motion: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    slide_separating(from, motion, radius, obstacles, SEPARATION_SPEED * DT)
}

/// Like [`slide`], but an obstacle that the circle starts inside pushes it by at most `separation`
/// metres.
///
/// The circle cannot tunnel through an obstacle, however thin. Each substep is shorter than the
/// radius, and is kept only if it takes the circle no deeper into any obstacle than the slop
/// allows.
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

    // Work relative to the start, so that substeps are as precise far from the origin as near it.
    let relative_to_start =
        |outline: &Outline| Outline { centre: outline.centre - from, ..*outline };
    let mut obstacles: Scratch<_> = obstacles.iter().map(relative_to_start).collect();

    // A circle that is deep inside an obstacle ignores `motion`, and only moves out. The other
    // obstacles still stop it, so that one obstacle cannot press it through another.
    let is_deep = |obstacle: &Outline| obstacle.distance_to(Vec2::ZERO) < radius / 2.0;
    let deep: Scratch<_> = obstacles.extract_if(.., |obstacle| is_deep(obstacle)).collect();
    let (motion, separation) = if deep.is_empty() {
        (motion, separation)
    } else {
        (push_out(Vec2::ZERO, radius, &deep).clamp_length_max(separation), 0.0)
    };

    from + slide_from_origin(motion, radius, &obstacles, separation)
}

/// Slides a circle from the origin by `motion`, in substeps, and returns its new centre. The circle
/// must not start deep inside any obstacle. An obstacle that it overlaps pushes it by at most
/// `separation` metres.
fn slide_from_origin(motion: Vec2, radius: f32, obstacles: &[Outline], separation: f32) -> Vec2 {
    // Shrink each obstacle until it overlaps the circle by at most `separation`. Pushing the circle
    // out of these smaller copies then moves it no farther than that.
    let shrink = |obstacle: &Outline| {
        let overlap = radius - obstacle.distance_to(Vec2::ZERO);
        Outline { radius: obstacle.radius - (overlap - separation).max(0.0), ..*obstacle }
    };
    let pushers: Scratch<_> = obstacles.iter().map(shrink).collect();

    let max_length = radius * MAX_SUBSTEP_LENGTH;
    let substep_count = (motion.length() / max_length).ceil().clamp(1.0, MAX_SUBSTEPS);
    let substep = (motion / substep_count).clamp_length_max(max_length);
    let mut moved = Vec2::ZERO;
    for _ in 0..substep_count as u32 {
        let next = push_out(moved + substep, radius, &pushers);
        // The test uses the real obstacles, or a squeezed circle would sink a little in each tick.
        let stays_clear = |obstacle: &Outline| {
            // A substep may sink the circle into an obstacle by the slop, or else keep the depth
            // that it already has. It may never bring the centre within half a radius.
            let allowed = (obstacle.distance_to(moved) - ROUNDING_SLOP).min(radius * (1.0 - SLOP));
            obstacle.distance_to(next) >= allowed.max(radius / 2.0)
        };
        if next.distance(moved) >= radius || !obstacles.iter().all(stays_clear) {
            break;
        }
        moved = next;
    }
    moved
}

/// Pushes a circle at `spot` out of the obstacles, and returns its new centre. It makes only a few
/// passes, so some overlap may remain in a tight place.
pub(crate) fn push_out(mut spot: Vec2, radius: f32, obstacles: &[Outline]) -> Vec2 {
    for _ in 0..PUSH_OUT_PASSES {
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
