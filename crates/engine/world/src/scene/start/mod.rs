//! Finds a start position for the player in a level whose scene does not give one.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::prefab::Prefab;
use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::{Motion, Physics, Solid};
use crate::{Id, TypeRegistry, World};

/// At most this many candidates are tried, the cheapest first.
const MAX_CANDIDATES: usize = 5000;
/// Scales the cost of triangles, so that any floor above or below the origin is tried before them.
const OFF_ORIGIN_PENALTY: f32 = 1e6;
/// A triangle counts as a floor if the cosine of its slope is more than this.
const MIN_FLOOR_COSINE: f32 = 0.8;
/// A triangle gains no more preference once twice its area in square metres reaches this.
const AMPLE_DOUBLE_AREA: f32 = 4.0;
/// The player's step height, in metres.
const STEP_HEIGHT: f32 = 0.3;
/// A surface within this many metres of the feet is the floor under them.
const FLOOR_TOLERANCE: f32 = 0.01;
/// A range of heights that holds any scene, in metres.
const EVERY_HEIGHT: [f32; 2] = [-1e5, 1e5];

/// A point on a floor where the player might start.
struct Candidate {
    feet: Vec3,
    /// Lower is better.
    cost: f32,
}

/// Finds a position for the player's feet. `prefabs[0]` is the player.
///
/// Floors directly above or below the origin are preferred, the nearest first. After them come the
/// level's triangles, the largest and nearest to the origin first.
pub(super) fn find(prefabs: &[Prefab], registry: &TypeRegistry) -> Option<Vec3> {
    let world = scenery_world(prefabs, registry);
    let player = &prefabs[0];
    let walker = Walker::new(player.size, STEP_HEIGHT, player.blocked_by);
    let column_at = |spot| world.solids_near(spot, 0.0, EVERY_HEIGHT, walker.blocked_by);

    let mut candidates = Vec::new();
    for solid in column_at(Vec2::ZERO) {
        if solid.distance_to(Vec2::ZERO) <= 0.0 {
            let feet = Vec3::Y * solid.top_near(Vec2::ZERO);
            candidates.push(Candidate { feet, cost: feet.y.abs() });
        }
    }
    for prefab in scenery(prefabs) {
        let Some(mesh) = &prefab.mesh else { continue };
        let triangles = mesh.triangles_in_box(prefab.pose, EVERY_HEIGHT.map(Vec3::splat));
        candidates.extend(triangles.filter_map(|(corners, _)| triangle_candidate(corners)));
    }
    candidates.sort_by(|a, b| a.cost.total_cmp(&b.cost));
    candidates.truncate(MAX_CANDIDATES);

    let positions = candidates.iter().map(|candidate| candidate.feet);
    let mut standable = positions.filter(|&feet| can_stand(&world, walker, feet));
    let outside = standable.clone().find(|&feet| is_outside(&column_at(feet.xz()), feet));
    // If the model's triangles are wound the wrong way, every position seems to be inside a solid.
    outside.or_else(|| standable.next())
}

/// The prefabs that have one fixed body at a known pose.
fn scenery(prefabs: &[Prefab]) -> impl Iterator<Item = &Prefab> {
    prefabs.iter().filter(|prefab| {
        prefab.motion == Some(Motion::Fixed) && prefab.count == 1 && prefab.spread.is_none()
    })
}

/// A temporary world that holds only the [`scenery`], for collision queries.
fn scenery_world(prefabs: &[Prefab], registry: &TypeRegistry) -> World {
    let mut world = registry.new_world(Physics::new());
    let ids = (Id::PLAYER.0 + 1..).map(Id);
    for (id, prefab) in ids.zip(scenery(prefabs)) {
        let mut builder = hecs::EntityBuilder::new();
        for component in &prefab.components {
            component.add_to(&mut builder);
        }
        world.spawn(id, builder.add(prefab.pose));
        prefab.add_body(&mut world, id, Motion::Fixed);
    }
    world
}

/// The centre of a triangle, if the triangle is flat enough to be a floor.
fn triangle_candidate([a, b, c]: [Vec3; 3]) -> Option<Candidate> {
    let centre = (a + b + c) / 3.0;
    // The length of this normal is twice the triangle's area.
    let normal = (b - a).cross(c - a);
    let is_floor = normal.y.abs() > normal.length() * MIN_FLOOR_COSINE;
    is_floor.then(|| {
        let double_area = normal.y.abs().min(AMPLE_DOUBLE_AREA);
        Candidate { feet: centre, cost: OFF_ORIGIN_PENALTY * (1.0 + centre.length()) / double_area }
    })
}

/// Whether the player fits at `feet`, with walkable floor on all four sides.
fn can_stand(world: &World, walker: Walker, feet: Vec3) -> bool {
    let solids = walker.surroundings(world, feet, walker.radius);
    let has_floor_towards = |direction: Vec2| {
        let floor = walker.ground(&solids, feet + lift(direction * walker.radius, 0.0), 0.0);
        floor.is_some_and(|(solid, top)| {
            solid.triangle.is_none_or(|triangle| triangle.is_walkable())
                && (top - feet.y).abs() < walker.step
        })
    };
    walker.has_room(&solids, feet)
        && walker.ground(&solids, feet, 0.0).is_some_and(|(_, top)| top < feet.y + FLOOR_TOLERANCE)
        && [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(has_floor_towards)
}

/// Whether `feet` is outside every closed mesh. `column` holds the solids above and below it.
///
/// The floor must face up, and the nearest surface overhead must not. An upward face overhead would
/// be the top of a solid that encloses the feet.
fn is_outside(column: &[Solid], feet: Vec3) -> bool {
    let faces_up = |solid: &Solid| {
        solid.triangle.is_none_or(|triangle| {
            let [a, b, c] = triangle.corners;
            (b - a).cross(c - a).y > 0.0
        })
    };
    let height = |solid: &Solid| solid.top_near(feet.xz()) - feet.y;
    let overhead = column.iter().filter(|solid| {
        height(solid) > STEP_HEIGHT
            && solid.triangle.is_some_and(|triangle| triangle.rise.is_finite())
    });

    column.iter().any(|solid| height(solid).abs() < FLOOR_TOLERANCE && faces_up(solid))
        && !overhead.min_by(|a, b| height(a).total_cmp(&height(b))).is_some_and(faces_up)
}
