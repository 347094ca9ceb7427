//! Places the camera of a picture that `--camera` or `--look-at` asks for.

use glam::Vec3;
use onigokko_document::printable;
use onigokko_world::player::steering::yaw_and_pitch;
use onigokko_world::space::Mask;
use onigokko_world::{Id, Pose, Sim};

use crate::failure::{Failure, Result};

/// The camera stands this many of an entity's diagonals from it, and at least this many metres.
const DISTANCE_IN_SIZES: f32 = 1.3;
const LEAST_DISTANCE: f32 = 0.4;
/// The figure that stands for the player hides what is within this many metres of its axis.
const PLAYER_RADIUS: f32 = 0.3;
/// The angles by which the camera may leave the player's side of an entity to see it, in degrees.
const DETOURS: [f32; 8] = [0.0, 45.0, -45.0, 90.0, -90.0, 135.0, -135.0, 180.0];

/// The camera's pose in the world. `camera` is its stated pose, and `subject` is the name of an entity
/// to face. Returns `None` if there is neither.
pub fn free_camera(sim: &Sim, camera: Option<Pose>, subject: Option<&str>) -> Result<Option<Pose>> {
    let Some(name) = subject else { return Ok(camera) };
    let id = find(sim, name)?;
    let size = sim.prefab(id).map_or(Vec3::ZERO, |prefab| prefab.size);
    let centre = sim.world().pose(id).transform(Vec3::Y * size.y / 2.0);
    let distance = (size.length() * DISTANCE_IN_SIZES).max(LEAST_DISTANCE);
    let eye = camera.map_or_else(|| vantage(sim, id, centre, distance), |camera| camera.pos);
    let angles = yaw_and_pitch(centre - eye);
    Ok(Some(Pose::new(eye, angles.x, angles.y)))
}

/// The first entity with this name, or else of this kind.
fn find(sim: &Sim, name: &str) -> Result<Id> {
    let named = sim.entities().find(|(_, prefab)| prefab.name == name);
    let found = named.or_else(|| sim.entities().find(|(_, prefab)| prefab.kind == name));
    found.map(|(id, _)| id).ok_or_else(|| {
        let names = Vec::from_iter(sim.entities().map(|(_, prefab)| prefab.name.as_str()));
        Failure::Input(format!(
            "--look-at: nothing is called `{}` at tick {}\n  help: {}",
            printable(name),
            sim.tick(),
            onigokko_document::suggest(name, &names)
        ))
    })
}

/// A place `distance` metres from `centre`, on the player's side of the entity `id` if it can be seen
/// from there.
fn vantage(sim: &Sim, id: Id, centre: Vec3, distance: f32) -> Vec3 {
    const PITCH: f32 = -0.35;
    let world = sim.world();
    let head = world.player().world_from_head().pos;
    let from_player = (centre - head).with_y(0.0);
    let yaw = yaw_and_pitch(from_player.normalize_or(Vec3::Z)).x;
    let places = DETOURS.map(|degrees| {
        Pose::new(centre, yaw + degrees.to_radians(), PITCH).transform(Vec3::Z * distance)
    });
    let is_behind_the_player = |place: &Vec3| {
        let line = (centre - *place).with_y(0.0);
        let to_head = (head - *place).with_y(0.0);
        let share = (to_head.dot(line) / line.length_squared()).clamp(0.0, 1.0);
        id != Id::PLAYER && to_head.distance(line * share) < PLAYER_RADIUS
    };
    let is_clear = |place: &Vec3| {
        let hit = world.cast_ray(*place, centre, Mask::SCENERY);
        hit.is_none_or(|hit| hit.id == id) && !is_behind_the_player(place)
    };
    places.into_iter().find(is_clear).unwrap_or(places[0])
}
