//! A *description* is the simulation's state as JSON with named fields, which stays readable when
//! the game's rules or rapier change.
//!
//! It holds the globals, each resource, and a column of `[id, fields]` pairs for each component. To
//! resume, entities are spawned afresh from their prefabs and the description is applied on top, so
//! anything that it lacks keeps its default. Rapier's state is left out, and is rebuilt from each
//! body's last two poses.
//!
//! Stored recordings contain these field names, so whoever renames a field must translate the old
//! name in `migration.rs`.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::migration;
use super::snapshot::SnapshotError;
use super::step::Sim;
use crate::ecs::storage::{Storage, overlay, rows};
use crate::game::spawn;
use crate::player::Player;
use crate::scene::FARTHEST;
use crate::space::{Body, Motion, Physics};
use crate::{DT, Id, Pose, PrefabId, Previous, Random, Scene, World};

impl Sim {
    /// Writes the simulation's state, without its scene, as JSON with named fields. [`Sim::resume`]
    /// accepts this *description* in every later version of the game.
    pub fn describe(&self) -> String {
        let registry = &self.scene.registry;
        let named = |(name, storage): (&str, &dyn Storage)| {
            (name.to_owned(), storage.describe(&self.world))
        };
        let components: Map<_, _> = registry.component_stores().map(named).collect();
        let resources: Map<_, _> = registry.resource_stores().map(named).collect();
        json!({ "globals": self.globals, "components": components, "resources": resources })
            .to_string()
    }

    /// Rebuilds a simulation from a description. It continues much as the original would have, but
    /// not bit for bit.
    pub fn resume(scene: Arc<Scene>, description: &str) -> Result<Self, SnapshotError> {
        let mut description: Value =
            serde_json::from_str(description).map_err(|_| SnapshotError)?;
        for migrate in &scene.registry.description_migrations {
            migrate(&mut description);
        }
        migration::rename_held_buttons(&mut description, &scene.registry);

        // A new game supplies the values that the description lacks. Its seed is arbitrary, since
        // the description has the random state.
        let mut sim = Self::new(scene, 0);
        sim.globals = overlay(&sim.globals, &description["globals"]).ok_or(SnapshotError)?;

        let mut world =
            rebuild_world(&sim.scene, &description["components"]).ok_or(SnapshotError)?;
        // The resources start from the new game's values, and the described values are applied on
        // top.
        world.resources = std::mem::take(&mut sim.world.resources);
        overlay_all(sim.scene.registry.resource_stores(), &mut world, &description["resources"])
            .ok_or(SnapshotError)?;
        Ok(Self { world, ..sim })
    }
}

/// Builds a world from the components in a saved JSON description. `columns` maps each component's
/// name to a list of `[id, fields]` pairs. Returns `None` if `columns` is damaged.
///
/// Each entity is spawned afresh from its prefab, and its described components are then applied on
/// top.
fn rebuild_world(scene: &Scene, columns: &Value) -> Option<World> {
    let prefabs = rows::<PrefabId>(&columns["prefab"])?;
    let poses = rows::<Pose>(&columns["pose"])?;
    if !are_valid_entities(&prefabs, &poses, scene) {
        return None;
    }

    let mut world = scene.registry.new_world(Physics::new());
    let mut random = Random::new(0);
    for (&(id, prefab), &(_, pose)) in prefabs.iter().zip(&poses) {
        spawn::instantiate(&mut world, scene, id, prefab, pose, &mut random);
    }
    overlay_all(scene.registry.component_stores(), &mut world, columns)?;
    if world.get::<Player>(Id::PLAYER).is_none() || world.get::<Body>(Id::PLAYER).is_none() {
        return None;
    }

    rebuild_physics(&mut world);
    Some(world)
}

/// Checks a description's lists of prefabs and poses, before entities are spawned from them.
///
/// Both must have the same ids in ascending order, starting with the player. Each prefab must exist
/// in `scene`, and each pose must be plausible.
fn are_valid_entities(prefabs: &[(Id, PrefabId)], poses: &[(Id, Pose)], scene: &Scene) -> bool {
    let ids = || prefabs.iter().map(|&(id, _)| id);
    // An entity can move beyond a scene's limits as it plays, so the bound is generous.
    let is_plausible =
        |pose: &Pose| pose.pos.length() < 100.0 * FARTHEST && pose.rot.is_normalized();
    ids().is_sorted_by(|a, b| a < b)
        && matches!(prefabs.first(), Some((Id::PLAYER, PrefabId(0))))
        && ids().eq(poses.iter().map(|&(id, _)| id))
        && prefabs.iter().all(|(_, prefab)| prefab.0 < scene.prefabs.len())
        && poses.iter().all(|(_, pose)| is_plausible(pose))
}

/// Moves each body to its entity's pose, and derives a dynamic body's velocity from its last two poses.
fn rebuild_physics(world: &mut World) {
    for (id, body) in world.all::<Body>() {
        world.place_body(id);
        if let Some(Previous(before)) = world.get(id).filter(|_| body.motion == Motion::Dynamic) {
            // For a small rotation, a quaternion's vector part is half of the axis times the angle.
            let turn = world.pose(id).rot * before.rot.conjugate();
            // A quaternion and its negative are one rotation, and the sign of `w` picks the short
            // way.
            let angular = turn.xyz() * 2.0 * turn.w.signum() / DT;
            let linear = world.velocity(id);
            world.space.physics.set_velocity(body, [linear, angular]);
        }
    }
}

/// Overwrites the world's components or resources with their saved values in `described`, a JSON
/// object that is keyed by the type names in `stores`. Returns `None` if a value is damaged.
///
/// A type that `described` lacks was added to the game later, and keeps the values that the scene
/// gave it.
fn overlay_all<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &mut World,
    described: &Value,
) -> Option<()> {
    for (name, storage) in stores {
        if !described[name].is_null() {
            storage.overlay(world, &described[name])?;
        }
    }
    Some(())
}
