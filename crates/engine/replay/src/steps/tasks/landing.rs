//! Finds the places in a socket, in a zone or on a surface to which a held object could be brought.
//!
//! Each place is a [`Touch`] for the object's centre.

use glam::{Vec3, Vec3Swizzles};
use onigokko_world::math::lift;
use onigokko_world::player::hands::Socket;
use onigokko_world::player::hands::foresight::room_below;
use onigokko_world::space::{Body, Mask, Motion};
use onigokko_world::{Id, Pose, Sim, StepTarget, World};

use crate::steps::approach::Touch;
use crate::steps::body::{feet, local_centre};
use crate::steps::targets::{footprint_grid, is_a_zone, nearest_in_footprint};

/// An object is let go this many metres above where it will rest.
const GAP_BELOW: f32 = 0.015;
/// If the hand cannot get down that far, as in a deep bin, it drops the object from these heights.
const DROP_HEIGHTS: [f32; 3] = [0.0, 0.3, 0.7];
/// The cost of each metre of drop, or of height on a pile, in metres of walking.
const HEIGHT_COST: f32 = 8.0;
/// The height above the feet at which an object is most easily held, in metres.
const EASY_HEIGHT: f32 = 1.1;

/// A held object, in the rotation that it has now.
pub struct Carried {
    id: Id,
    pose: Pose,
    centre: Vec3,
    /// Half the size of the object's bounding box along the world's axes.
    pub half_extent: Vec3,
}

impl Carried {
    pub fn new(world: &World, id: Id) -> Self {
        let pose = world.pose(id);
        let half = world.read::<Body>(id).map_or(Vec3::ZERO, |body| body.size / 2.0);
        let half_extent = Vec3::AXES.map(|axis| (pose.rot * (axis * half)).abs()).into_iter().sum();
        Self { id, pose, centre: pose.transform(local_centre(world, id)), half_extent }
    }

    /// Where the centre comes to rest if the object is lowered from `centre` by up to `depth`
    /// metres. Returns `None` if the object does not fit at `centre`.
    fn lowered(&self, world: &World, centre: Vec3, depth: f32) -> Option<Vec3> {
        let from = Pose { pos: self.pose.pos + centre - self.centre, ..self.pose };
        let distance = room_below(world, self.id, from, depth.max(0.0))?;
        Some(centre - Vec3::Y * (distance - GAP_BELOW).max(0.0))
    }
}

/// The places for `carried` at `target`. With `will_let_go`, they are places where it can rest.
pub fn places(sim: &Sim, carried: &Carried, target: &StepTarget, will_let_go: bool) -> Vec<Touch> {
    let world = sim.world();
    let socket = target.id.and_then(|id| world.read::<Socket>(id));
    let is_solid = target.id.is_some_and(|id| world.read::<Body>(id).is_some());
    if let Some(socket) = socket {
        around_socket(target, socket.within())
    } else if is_a_zone(sim, target) {
        let resting = if will_let_go { on_zone_floor(sim, carried, target) } else { Vec::new() };
        if resting.is_empty() { within_zone(sim, target) } else { resting }
    } else if is_solid {
        on_surface(sim, carried, target)
    } else {
        let centre = target.pose.pos + Vec3::Y * (carried.half_extent.y + GAP_BELOW);
        vec![Touch::new(centre, 0.0)]
    }
}

/// Points that are near enough to a socket. The socket itself is often inside a wall or a shelf.
fn around_socket(socket: &StepTarget, within: f32) -> Vec<Touch> {
    let directions = [Vec3::Y, Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y];
    let mut touches = vec![Touch::new(socket.pose.pos, 0.1)];
    for (fraction, cost) in [(0.4, 0.0), (0.8, 0.3)] {
        let offsets = directions.map(|direction| socket.pose.rot * direction * within * fraction);
        touches.extend(offsets.map(|offset| Touch::new(socket.pose.pos + offset, cost)));
    }
    touches
}

/// Points of the target's base over which an object could go, each with a cost. The middle is best,
/// unless the target is so wide that the part nearest to the player is.
fn columns(sim: &Sim, carried: &Carried, target: &StepTarget) -> Vec<(Vec3, f32)> {
    /// Beyond this many metres from the middle, one place is as good as another.
    const WIDEST_MIDDLE: f32 = 0.6;
    /// How far in front of the player an object is set down on a wide floor, in metres.
    const IN_FRONT: f32 = 0.6;

    let inset = carried.half_extent.xz().max_element().min(target.size.xz().min_element() / 4.0);
    let player = sim.world().pose(Id::PLAYER);
    let nearest =
        nearest_in_footprint(sim, target, player.transform(Vec3::NEG_Z * IN_FRONT), WIDEST_MIDDLE);
    let grid = footprint_grid(target, &[0.0, -0.3, 0.3]).into_iter();
    let spots = grid.map(|spot| nearest_in_footprint(sim, target, spot, inset)).chain([nearest]);
    spots.map(|spot| (spot, 3.0 * spot.distance(target.pose.pos).min(WIDEST_MIDDLE))).collect()
}

/// A touch at `rest`, and worse ones above it from which the object would be dropped.
fn at_or_above(rest: Vec3, cost: f32) -> [Touch; DROP_HEIGHTS.len()] {
    DROP_HEIGHTS.map(|height| Touch::new(rest + Vec3::Y * height, cost + height * HEIGHT_COST))
}

/// Places where the object would rest on whatever is at the bottom of a zone.
fn on_zone_floor(sim: &Sim, carried: &Carried, zone: &StepTarget) -> Vec<Touch> {
    let bottom = zone.pose.pos.y;
    let lowest_centre = bottom + carried.half_extent.y.min(zone.size.y / 2.0);
    let mut touches = Vec::new();
    for (spot, cost) in columns(sim, carried, zone) {
        // Try from the top of the zone, and from lower down in case something covers that.
        let starts = [
            zone.size.y + carried.half_extent.y / 2.0,
            zone.size.y / 2.0,
            carried.half_extent.y + GAP_BELOW,
        ];
        let rests = starts.into_iter().filter_map(|height| {
            let from = spot.with_y(bottom + height);
            carried.lowered(sim.world(), from, from.y - lowest_centre)
        });
        if let Some(rest) = rests.min_by(|a, b| a.y.total_cmp(&b.y)) {
            touches.extend(at_or_above(rest, cost + (rest.y - lowest_centre) * HEIGHT_COST));
        }
    }
    touches
}

/// Points in the air of a zone. Those at its edges are for a zone that something fills.
fn within_zone(sim: &Sim, zone: &StepTarget) -> Vec<Touch> {
    /// The object is taken this many metres into the zone, if there is room.
    const DEPTH: f32 = 0.4;
    const EDGE_COST: f32 = 3.0;

    let here = feet(sim.world());
    let margin = DEPTH.min(zone.size.y / 2.0);
    let height = (here.y + EASY_HEIGHT)
        .min(zone.pose.pos.y + zone.size.y - margin)
        .max(zone.pose.pos.y + margin);

    let nearest = nearest_in_footprint(sim, zone, here, DEPTH);
    let mut touches = vec![Touch::new(nearest.with_y(height), 0.0), Touch::new(zone.centre(), 0.5)];
    for spot in footprint_grid(zone, &[0.0, -0.47, 0.47]) {
        let spot = nearest_in_footprint(sim, zone, spot, 0.0);
        touches.push(Touch::new(spot.with_y(height), EDGE_COST));
        touches.push(Touch::new(spot.with_y(zone.pose.pos.y + zone.size.y * 0.97), EDGE_COST));
    }
    touches
}

/// Places where the object would rest on top of a solid body.
fn on_surface(sim: &Sim, carried: &Carried, target: &StepTarget) -> Vec<Touch> {
    /// A surface can hold an object if its normal's vertical part is at least this.
    const LEAST_LEVELNESS: f32 = 0.7;

    let world = sim.world();
    let Some(solid) = target.id.and_then(|id| world.solid(id)) else { return Vec::new() };
    // The top of a whole level is its roof, so the search starts no higher than a hand goes.
    let top = solid.top.min(feet(world).y.max(solid.bottom) + 2.0 * EASY_HEIGHT) + GAP_BELOW;

    let mut touches = Vec::new();
    for (spot, cost) in columns(sim, carried, target) {
        let ray = [top, solid.bottom].map(|height| lift(spot.xz(), height));
        let Some(hit) = world.cast_ray(ray[0], ray[1], Mask::SCENERY.past_held()) else { continue };
        let is_clutter =
            world.read::<Body>(hit.id).is_some_and(|body| body.motion == Motion::Dynamic);
        if hit.normal.y < LEAST_LEVELNESS || (hit.id != solid.id && !is_clutter) {
            continue;
        }

        let lowest_centre = top - hit.distance + carried.half_extent.y;
        let rest = [0.3, 2.0 * GAP_BELOW].into_iter().find_map(|clearance| {
            let from = spot.with_y(lowest_centre + clearance);
            carried.lowered(world, from, from.y - solid.bottom)
        });
        if let Some(rest) = rest {
            let pile =
                (rest.y - lowest_centre).max(0.0) + if hit.id == solid.id { 0.0 } else { 0.5 };
            touches.extend(at_or_above(rest, cost + pile * HEIGHT_COST));
        }
    }
    touches
}
