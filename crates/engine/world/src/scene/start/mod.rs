//! Finds a start position for the player in a level whose scene does not give one.
//!
//! `first_guess` finds a place to stand at or near the origin. That may be a table, the top of a
//! wall or a roof, so `survey` judges the island of walkable ground that it is on. A poor guess is
//! replaced by a place on the best island, which is the level's main floor.

mod contents;
mod first_guess;
mod standing;
mod survey;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::prefab::Prefab;
use crate::navigation::FloorPlan;
use crate::space::character_controller::Walker;
use crate::space::{Motion, Physics};
use crate::{Id, TypeRegistry, World};
use contents::Contents;
use standing::{EVERY_HEIGHT, STEP_HEIGHT};
use survey::{Ground, Survey, Surveyor};

/// A start at the origin is judged by the ground within this many metres.
const ORIGIN_REACH: i32 = 20;
/// The main floor is sought within this many metres of the middle of the level's contents.
const SEARCH_REACH: i32 = 128;
/// A floor within this many metres of y = 0 was put there on purpose.
const ORIGIN_TOLERANCE: f32 = 0.1;
/// A floor at the origin itself is the start if it has this many square metres.
const MIN_AREA_AT_ORIGIN: f32 = 4.0;
/// A floor above or below the origin is the start if it has this many square metres.
const AMPLE_AREA: f32 = 20.0;
/// Any other first guess is kept if its island scores this fraction of the best score.
const GOOD_ENOUGH: f32 = 0.5;
/// At most this many islands are surveyed, the largest first.
const MAX_SURVEYS: usize = 100;

/// Finds a position for the player's feet, or `None` if there is nowhere to stand. `prefabs[0]` is
/// the player.
///
/// A first guess near the origin is kept if the level's author seems to have meant it, or if it is
/// on a good enough island (a connected area of walkable ground). Otherwise the start is on the
/// best island.
pub(super) fn find(prefabs: &[Prefab], registry: &TypeRegistry) -> Option<Vec3> {
    let world = scenery_world(prefabs, registry);
    let player = &prefabs[0];
    let walker = Walker::new(player.size, STEP_HEIGHT, player.blocked_by);

    let guess = first_guess::find(&world, walker, triangles(prefabs));
    if guess.is_some_and(|feet| is_intended_start(&world, walker, feet)) {
        return guess;
    }

    // Map the walkable ground around the middle of the level, and find its best island.
    let Some(contents) = Contents::find(triangles(prefabs)) else { return guess };
    let plan = FloorPlan::new(&world.space, walker, contents.middle, SEARCH_REACH);
    let surveyor = Surveyor { world: &world, walker, plan, contents_heights: contents.heights };
    let Some(main_floor) = best_island(&surveyor) else { return guess };

    let guessed_island = guess.and_then(|feet| surveyor.survey_at(feet));
    if guessed_island.is_some_and(|island| island.score() >= main_floor.score() * GOOD_ENOUGH) {
        guess
    } else {
        main_floor.best_place()
    }
}

/// Whether `feet` are on a floor at the origin, which the level's author presumably chose as the
/// start. This examines only the ground nearby, so it is quick in a level of any size.
fn is_intended_start(world: &World, walker: Walker, feet: Vec3) -> bool {
    if feet.xz() != Vec2::ZERO {
        return false;
    }
    let plan = FloorPlan::new(&world.space, walker, feet, ORIGIN_REACH);
    let surveyor = Surveyor { world, walker, plan, contents_heights: EVERY_HEIGHT };
    let Some(survey) = surveyor.survey_at(feet) else { return false };

    if feet.y.abs() <= ORIGIN_TOLERANCE {
        // A surface at y = 0 was put there on purpose, so a small one will do. Ground is graded
        // from `Floor` through `Bare` to `Roof` and worse, and any of those first three counts.
        return survey.area_at_least(Ground::Roof) >= MIN_AREA_AT_ORIGIN;
    }

    // At any other height, the ground that looks like a floor must be large, and must make up at
    // least half of the island. `Sky` is the lowest grade of ground, so it counts everything.
    let floor_area = survey.area_at_least(Ground::Floor);
    let total_area = survey.area_at_least(Ground::Sky);
    floor_area >= AMPLE_AREA && floor_area >= total_area / 2.0
}

/// Finds the island (a connected area of walkable ground) with the highest score, and returns its
/// survey. The score is the island's area, weighted by how much it looks like a floor. Returns
/// `None` if the player can stand on no island.
fn best_island(surveyor: &Surveyor<'_>) -> Option<Survey> {
    let mut best = None;
    let mut best_score = 0.0;
    for island in surveyor.plan.islands().into_iter().take(MAX_SURVEYS) {
        // No island scores more than its area, and the remaining ones are smaller still.
        if island.area <= best_score {
            break;
        }
        let survey = surveyor.survey(island);
        if survey.score() > best_score {
            best_score = survey.score();
            best = Some(survey);
        }
    }
    best
}

/// The prefabs that have one fixed body at a known pose.
fn scenery(prefabs: &[Prefab]) -> impl Iterator<Item = &Prefab> {
    prefabs.iter().filter(|prefab| {
        prefab.motion == Some(Motion::Fixed) && prefab.count == 1 && prefab.spread.is_none()
    })
}

/// The triangles of the [`scenery`] that is made of meshes, in world space.
fn triangles(prefabs: &[Prefab]) -> impl Iterator<Item = [Vec3; 3]> {
    let meshes = scenery(prefabs).filter_map(|prefab| Some((prefab.mesh.as_ref()?, prefab.pose)));
    let everywhere = EVERY_HEIGHT.map(Vec3::splat);
    let triangles = meshes.flat_map(move |(mesh, pose)| mesh.triangles_in_box(pose, everywhere));
    triangles.map(|(corners, _)| corners)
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
