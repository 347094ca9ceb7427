//! The state by the names of its parts, which outlasts changes to the rules and to rapier.
//!
//! It is JSON: the globals, each resource, and a column of `[id, fields]` for each component. It is
//! laid over entities that are made afresh from their prefabs, so what it lacks takes its default.
//! Rapier's state is left out, and made again from each body's last two poses. Stored recordings hold
//! these names, so whoever renames one must translate it here.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::snapshot::{LARGEST_ID, SnapshotError};
use super::step::Sim;
use crate::player::Player;
use crate::registry::{Storage, overlay, rows};
use crate::scene::FARTHEST;
use crate::space::{Body, Motion, Physics};
use crate::{DT, Id, Pose, PrefabId, Previous, Random, Scene, World, spawn};

impl Sim {
    /// The state without its scene, in a form that [`Sim::resume`] takes in every later version.
    pub fn describe(&self) -> String {
        let registry = &self.scene.registry;
        let named = |(name, it): (&str, &dyn Storage)| (name.to_owned(), it.describe(&self.world));
        let components: Map<_, _> = registry.component_stores().map(named).collect();
        let resources: Map<_, _> = registry.resource_stores().map(named).collect();
        json!({ "globals": self.globals, "components": components, "resources": resources })
            .to_string()
    }

    /// A simulation with everything where it was. It goes on as the original would have, but not
    /// bit for bit.
    pub fn resume(scene: Arc<Scene>, description: &str) -> Result<Self, SnapshotError> {
        let description: Value = serde_json::from_str(description).map_err(|_| SnapshotError)?;
        let mut sim = Self::new(scene, 0);
        sim.globals = overlay(&sim.globals, &description["globals"]).ok_or(SnapshotError)?;
        let mut world = world(&sim.scene, &description["components"]).ok_or(SnapshotError)?;
        world.resources = std::mem::take(&mut sim.world.resources);
        overlay_all(sim.scene.registry.resource_stores(), &mut world, &description["resources"])
            .ok_or(SnapshotError)?;
        Ok(Self { world, ..sim })
    }
}

fn world(scene: &Scene, columns: &Value) -> Option<World> {
    let (sources, poses) = (rows::<PrefabId>(&columns["prefab"])?, rows::<Pose>(&columns["pose"])?);
    let is_sound = sources.is_sorted_by(|a, b| a.0 < b.0)
        && matches!(sources.first(), Some((Id::PLAYER, PrefabId(0))))
        && sources.iter().map(|row| row.0).eq(poses.iter().map(|row| row.0))
        && sources.iter().all(|(id, source)| id.0 <= LARGEST_ID && source.0 < scene.prefabs.len())
        && poses.iter().all(|(_, it)| it.pos.length() < 100.0 * FARTHEST && it.rot.is_normalized());
    is_sound.then_some(())?;

    let (mut world, mut random) = (scene.registry.new_world(Physics::new()), Random::new(0));
    for (&(id, source), &(_, pose)) in sources.iter().zip(&poses) {
        spawn::at(&mut world, scene, id, source, pose, &mut random);
    }
    overlay_all(scene.registry.component_stores(), &mut world, columns)?;
    world.get::<Player>(Id::PLAYER).zip(world.get::<Body>(Id::PLAYER))?;

    for (id, body) in world.all::<Body>() {
        world.place_body(id);
        if let Some(Previous(before)) = world.get(id).filter(|_| body.motion == Motion::Dynamic) {
            let turn = world.pose(id).rot * before.rot.conjugate();
            let spin = turn.xyz() * 2.0 * turn.w.signum() / DT;
            let velocity = [world.velocity(id), spin];
            world.space.physics.set_velocity(body, velocity);
        }
    }
    world.reindex_crowd();
    Some(world)
}

/// A type that the description lacks is a newer one, and stays as the scene has it.
fn overlay_all<'a>(
    stores: impl Iterator<Item = (&'static str, &'a dyn Storage)>,
    world: &mut World,
    described: &Value,
) -> Option<()> {
    let mut known = stores.filter(|(name, _)| !described[name].is_null());
    known.try_for_each(|(name, storage)| storage.overlay(world, &described[name]))
}
