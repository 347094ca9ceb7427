//! The state by the names of its parts, which outlasts changes to the rules and to rapier.
//!
//! It is JSON: the ledger, and a column of `[id, fields]` for each component. It is laid over entities
//! that are made afresh from their blueprints, so a field that it lacks takes its default. Rapier's
//! state is left out, and made again from each body's last two poses. Stored recordings hold these
//! names, so whoever renames one must translate it here.

use std::any::TypeId;
use std::sync::Arc;

use hecs::Component;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Components, LARGEST_ID, SnapshotError};
use crate::behaviour::ball::Ball;
use crate::extension::Packed;
use crate::player::Player;
use crate::scene::FARTHEST;
use crate::space::{Body, Motion, Physics};
use crate::{DT, Id, Pose, Previous, Random, Scene, Sim, Source, World, spawn};

impl Sim {
    /// The state without its scene, in a form that [`Sim::resume`] takes in every later version.
    pub fn describe(&self) -> String {
        let components = Components::of(&self.world, &self.scene.behaviours);
        json!({ "ledger": self.ledger, "components": components }).to_string()
    }

    /// A simulation with everything where it was. It goes on as the original would have, but not
    /// bit for bit.
    pub fn resume(scene: Arc<Scene>, description: &str) -> Result<Self, SnapshotError> {
        let description: Value = serde_json::from_str(description).map_err(|_| SnapshotError)?;
        let mut sim = Self::new(scene, 0);
        sim.ledger = overlay(Some(&sim.ledger), &description["ledger"]).ok_or(SnapshotError)?;
        sim.world = world(&sim.scene, &description["components"]).ok_or(SnapshotError)?;
        Ok(sim)
    }
}

fn world(scene: &Scene, columns: &Value) -> Option<World> {
    let (sources, poses) = (rows::<Source>(&columns["sources"])?, rows::<Pose>(&columns["poses"])?);
    let balls = rows::<Ball>(&columns["balls"])?;
    let is_sound = sources.is_sorted_by(|a, b| a.0 < b.0)
        && matches!(sources.first(), Some((Id::PLAYER, Source(0))))
        && sources.iter().map(|row| row.0).eq(poses.iter().map(|row| row.0))
        && sources
            .iter()
            .all(|(id, source)| id.0 <= LARGEST_ID && source.0 < scene.blueprints.len())
        && poses.iter().all(|(_, it)| it.pos.length() < 100.0 * FARTHEST && it.rot.is_normalized());
    is_sound.then_some(())?;

    let (mut world, mut random) = (World::new(Physics::new()), Random::new(0));
    for (&(id, source), &(_, pose)) in sources.iter().zip(&poses) {
        match balls.binary_search_by_key(&id, |row| row.0) {
            Ok(row) => spawn::ball(&mut world, scene, id, pose, balls[row].1),
            Err(_) => spawn::at(&mut world, scene, id, source, pose, &mut random),
        }
    }
    Components::overlay(&mut world, columns)?;
    let extensions = Vec::<Vec<(Id, Packed)>>::deserialize(&columns["extensions"]).ok()?;
    (extensions.len() == scene.behaviours.0.len()).then_some(())?;
    for (behaviour, column) in scene.behaviours.0.iter().zip(&extensions) {
        (behaviour.detach_all)(&mut world);
        column.iter().try_for_each(|(id, bytes)| (behaviour.attach)(&mut world, *id, bytes))?;
    }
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
    world.reindex_throng();
    Some(world)
}

/// A column that the description lacks is a newer component's, and stays as the blueprints have it.
pub(super) fn overlay_column<C>(world: &mut World, column: &Value) -> Option<()>
where
    C: Component + Clone + Serialize + DeserializeOwned,
{
    if column.is_null() {
        return Some(());
    }
    let (rows, is_body) = (rows::<Value>(column)?, TypeId::of::<C>() == TypeId::of::<Body>());
    for id in world.those::<&C>(|_| true) {
        match rows.binary_search_by_key(&id, |row| row.0) {
            Ok(_) => {}
            Err(_) if is_body => world.remove_body(id),
            Err(_) => drop(world.remove::<C>(id)),
        }
    }
    // A body is its blueprint's, with a handle into the new physics.
    for (id, fields) in rows.iter().filter(|_| !is_body) {
        world.set(*id, overlay(world.get::<C>(*id).as_ref(), fields)?);
    }
    Some(())
}

fn overlay<T: Serialize + DeserializeOwned>(fresh: Option<&T>, fields: &Value) -> Option<T> {
    let mut merged = json!(fresh);
    merge(&mut merged, fields);
    T::deserialize(merged).ok()
}

fn merge(into: &mut Value, from: &Value) {
    match (into, from) {
        (Value::Object(into), Value::Object(from)) => {
            from.iter()
                .for_each(|(key, value)| merge(into.entry(key).or_insert(Value::Null), value));
        }
        (into, from) => *into = from.clone(),
    }
}

fn rows<T: DeserializeOwned>(column: &Value) -> Option<Vec<(Id, T)>> {
    Vec::deserialize(column).ok()
}
