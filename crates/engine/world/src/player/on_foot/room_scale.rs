//! Room-scale movement. The body follows the tracked head, and the view fades when the head goes
//! where the body cannot.

use glam::{Vec3, Vec3Swizzles};

use super::component::{CLEARANCE, OnFoot};
use super::movement::lacks_headroom;
use crate::math::{lift, smoothstep};
use crate::player::push::nearby_solids;
use crate::space::character_controller::{Walker, slide_separating};
use crate::space::{Body, Mask, Motion, Outline, Solid};
use crate::{Id, Input, Scratch, World};

/// A body that is stuck behind a low obstacle jumps to the head once the head is this many metres
/// away.
const LONGEST_LEAN: f32 = 1.0;
/// That jump passes over an obstacle only if it is lower than this fraction of the body's height.
const TALLEST_FURNITURE: f32 = 0.7;
/// It passes between taller obstacles only if there is room for this fraction of the body's radius.
const SQUEEZED_RADIUS: f32 = 0.8;
/// The view starts to fade with the head this many metres from a wall, and is black at half of
/// that.
const WALL_FADE_DISTANCE: f32 = 0.12;
/// The distance in metres from the eyes to the top of the head.
const EYES_TO_CROWN: f32 = 0.1;
/// The eyes count as at least this many metres above the floor.
const MIN_EYE_HEIGHT: f32 = 0.3;

/// Returns the body's height in metres, which follows the height of the tracked head. Under a low
/// ceiling, the body grows only as far as the ceiling.
pub(super) fn body_height(world: &World, on_foot: &OnFoot, body: Body, feet: Vec3) -> f32 {
    let eye_height = world.player().play_from_head.pos.y.max(MIN_EYE_HEIGHT);
    let scale = (eye_height + EYES_TO_CROWN) / (Input::STANDING_HEAD.pos.y + EYES_TO_CROWN);
    let wanted = on_foot.standing_height * scale;
    if wanted <= body.size.y {
        return wanted;
    }

    let walker = on_foot.walker(body);
    let solids = nearby_solids(world, Id::PLAYER, Walker { height: wanted, ..walker }, feet, 0.0);
    let room =
        walker.ceiling(&solids, feet).map_or(wanted, |(_, ceiling)| ceiling - feet.y - CLEARANCE);
    wanted.min(room).max(body.size.y)
}

/// Moves the feet as far toward the head as obstacles allow, and returns their new position. The
/// play space does not move, so leaning over an obstacle does not push the view back.
pub(super) fn follow_head(world: &World, walker: Walker, feet: Vec3, head: Vec3) -> Vec3 {
    let lean = head.xz() - feet.xz();
    let solids = nearby_solids(world, Id::PLAYER, walker, feet, lean.length());
    let obstacles = walker.obstacles(&solids, feet);

    // The separation distance is zero because pushing the body out of obstacles is left to
    // `movement::advance`, whose motion also moves the play space.
    let slide_by = |motion| {
        let spot = slide_separating(feet.xz(), motion, walker.radius, &obstacles, 0.0);
        if lacks_headroom(walker, &solids, lift(spot, feet.y)) { feet.xz() } else { spot }
    };

    // Triangles are tested from where the feet are, so a long step could tunnel under a slope.
    let max_step_on_mesh = walker.step / 2.0;
    if solids.iter().any(|solid| solid.triangle.is_some()) && lean.length() > max_step_on_mesh {
        return lift(slide_by(lean.clamp_length_max(max_step_on_mesh)), feet.y);
    }

    let spot = slide_by(lean);
    // A player can really walk through a virtual table. The body catches up once the head is far
    // enough away, over free floor, and not behind a wall.
    let has_walked_through_furniture = spot.distance(head.xz()) > LONGEST_LEAN
        && obstacles.iter().all(|obstacle| obstacle.distance_to(head.xz()) >= walker.radius)
        && only_furniture_is_in_the_way(walker, &solids, feet, head)
        && wall_fade(world, walker, lift(spot, feet.y), head) == 0.0;
    lift(if has_walked_through_furniture { head.xz() } else { spot }, feet.y)
}

/// Returns whether the upper part of the body could go straight from `feet` to `head`. That is true
/// across a table, but not through a closed door, or between bars that only the head fits through.
fn only_furniture_is_in_the_way(walker: Walker, solids: &[Solid], feet: Vec3, head: Vec3) -> bool {
    // Only tall solids are obstacles to a walker that can step this high.
    let upper_body = Walker { step: walker.height * TALLEST_FURNITURE, ..walker };
    let radius = walker.radius * SQUEEZED_RADIUS;
    let tall = upper_body.obstacles(solids, feet);
    !tall.iter().any(|outline| outline.blocks_segment(feet.xz(), head.xz(), radius))
}

/// Returns how far to fade the view, which rises from 0 to 1 as the head nears a wall. It is 1 when
/// the head is inside a wall, or when a wall or a ceiling separates the head from the body.
pub(super) fn wall_fade(world: &World, walker: Walker, feet: Vec3, head: Vec3) -> f32 {
    if is_above_ceiling(world, walker, feet, head) {
        return 1.0;
    }

    let is_wall_at_eye_level = |solid: &&Solid| {
        solid.body.motion == Motion::Fixed
            && walker.blocked_by.has(solid.body.category)
            && (solid.triangle.is_some()
                || (solid.bottom..solid.top_near(head.xz())).contains(&head.y))
    };
    let fade_for_outline = |outline: &Outline| {
        if outline.blocks_segment(feet.xz(), head.xz(), 0.0) {
            1.0
        } else {
            smoothstep(WALL_FADE_DISTANCE, WALL_FADE_DISTANCE / 2.0, outline.distance_to(head.xz()))
        }
    };
    let fade_for_wall = |wall: &Solid| {
        let outlines = if wall.triangle.is_some() {
            // A very thin walker gives the triangle's cross-section at eye level.
            let eyes = Walker { step: 0.0, radius: 0.0, height: 0.01, ..walker };
            eyes.obstacles(&[*wall], head)
        } else {
            Scratch::from_iter([wall.outline])
        };
        outlines.iter().map(fade_for_outline).fold(0.0, f32::max)
    };

    let search_radius = feet.xz().distance(head.xz()) + WALL_FADE_DISTANCE;
    let solids = world.solids_near(head.xz(), search_radius, [head.y, head.y], Mask::SCENERY);
    solids.iter().filter(is_wall_at_eye_level).map(fade_for_wall).fold(0.0, f32::max)
}

/// Returns whether the head has risen through a ceiling that the body is still under.
fn is_above_ceiling(world: &World, walker: Walker, feet: Vec3, head: Vec3) -> bool {
    // The ray starts just inside the body, so that it is below a ceiling that the body touches.
    let body_top = feet + Vec3::Y * walker.height * 0.95;
    let ceilings = walker.blocked_by.intersection(Mask::SCENERY).past_held();
    head.y > feet.y + walker.height
        && world.cast_ray(body_top, body_top.with_y(head.y), ceilings).is_some()
}
