//! Fixes an entity to another one that moves, which is called its *carrier*.
//!
//! An entity with a dynamic body is joined to its carrier in rapier, so that each can push the other.
//! Any other entity is simply moved along with its carrier.

use std::sync::Arc;

use onigokko_document::{Fault, Table, Value};
use serde::{Deserialize, Serialize};

use crate::activity::State;
use crate::scene::keys::{Field, Text};
use crate::scene::{Linker, Prefab, Tune};
use crate::space::{Body, Motion, Shape};
use crate::{Id, Pose, PrefabId, Registry, Start, World};

const KEY: &str = "attached_to";
/// The most carriers that can lie between an entity and the world.
const LONGEST_CHAIN: u32 = 32;

/// The component of an entity that is fixed to a carrier.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Attached {
    /// The carrier's name, as the scene writes it.
    name: Arc<str>,
    carrier: Option<PrefabId>,
    /// The entity's starting pose, relative to the carrier.
    carrier_from_start: Option<Pose>,
    /// How many carriers lie between the entity and the world.
    depth: u32,
    /// Whether the entity takes only the carrier's heading, and not its tilt, as a zone must.
    stays_upright: bool,
    /// Whether the entity has been moved to its carrier, which may have gone far before it spawned.
    has_joined: bool,
}

impl Tune for Attached {
    const HELP: &str = "Fixes the entity, or its joint or socket, to this other entity";

    fn single_value(&mut self) -> Option<Field<'_>> {
        Some(Field::unnamed(Text, &mut self.name))
    }
}

impl Attached {
    /// The existing entity to which `id` is attached.
    pub fn carrier_of(world: &World, id: Id) -> Option<Id> {
        let prefab = world.read::<Self>(id)?.carrier?;
        world.instances(prefab).first().copied()
    }

    /// The body of the nearest carrier of `id` that has one in rapier.
    pub(crate) fn carrying_body(world: &World, id: Id) -> Option<Body> {
        let next = |&id: &Id| Self::carrier_of(world, id);
        let mut carriers = std::iter::successors(next(&id), next);
        carriers.find_map(|carrier| world.get::<Body>(carrier).filter(|body| body.rigid.is_some()))
    }

    /// The starting pose of `id`, relative to its carrier.
    pub(crate) fn carrier_from_start(world: &World, id: Id) -> Option<Pose> {
        world.read::<Self>(id)?.carrier_from_start
    }
}

pub(crate) fn register(game: &mut Registry) {
    let options = game.component::<Attached>(KEY).gives_state().only_on(Prefab::has::<Attached>);
    options.needs("no mover, since its carrier moves it", |prefab, _| {
        prefab.mover.is_none() && prefab.kind != "player"
    });
    game.link(|linker, scene_table, registry| {
        link(linker, scene_table, registry)?;
        Ok(None)
    });
}

/// Finds the carrier of each attached prefab. An error points at the `attached_to` key.
fn link(
    linker: &mut Linker<'_, '_, '_>,
    scene_table: &mut Table<'_>,
    registry: &Registry,
) -> Result<(), Fault> {
    let mut attached = Vec::new();
    for index in 0..linker.prefabs.len() {
        let prefab = &linker.prefabs[index];
        if let Some(mut component) = prefab.get::<Attached>().cloned() {
            let carriers = linker.names.nearest_named(&component.name, &prefab.name);
            component.carrier = if let &[only] = carriers { Some(only) } else { None };
            linker.prefabs[index].set(Some(component));
            attached.push(index);
        }
    }

    // A carrier's type of body must be settled before those of the entities that it carries.
    attached.sort_by_cached_key(|&index| depth(linker.prefabs, index));
    for index in attached {
        if let Err(refusal) = attach(linker, index, registry) {
            return Err(locate(linker, scene_table, index, refusal));
        }
    }
    Ok(())
}

/// How many carriers lie between the prefab at `index` and the world. A circle gives more than
/// [`LONGEST_CHAIN`].
fn depth(prefabs: &[Prefab], index: usize) -> u32 {
    let next = |&PrefabId(index): &PrefabId| prefabs[index].get::<Attached>()?.carrier;
    let chain = std::iter::successors(next(&PrefabId(index)), next);
    chain.take(LONGEST_CHAIN as usize + 1).count() as u32
}

/// Why an entity cannot be attached.
struct Refusal {
    cause: String,
    help: String,
}

/// Completes the component of the prefab at `index`, and gives it a body that can move.
fn attach(
    linker: &mut Linker<'_, '_, '_>,
    index: usize,
    registry: &Registry,
) -> Result<(), Refusal> {
    let prefab = &linker.prefabs[index];
    let Some(mut component) = prefab.get::<Attached>().cloned() else { return Ok(()) };
    let name = Arc::clone(&component.name);
    let refuse = |cause: String, help: &str| Err(Refusal { cause, help: help.to_owned() });

    if linker.names.nearest_named(&name, &prefab.name).is_empty() {
        return refuse(format!("no entity is named `{name}`"), &linker.names.suggest(&name));
    }
    let carrier = component.carrier.map(|id| &linker.prefabs[id.0]);
    let Some(carrier) = carrier.filter(|carrier| carrier.count <= 1) else {
        return refuse(format!("several entities are named `{name}`"), "name one of them apart");
    };
    component.depth = depth(linker.prefabs, index);
    if component.depth > LONGEST_CHAIN {
        let help = format!("attach at most {LONGEST_CHAIN} in a row, and not in a circle");
        return refuse("this chain of attachments does not end".into(), &help);
    }

    let motion = match (prefab.motion, carrier.motion) {
        (Some(Motion::Fixed), Some(Motion::Dynamic)) => Some(Motion::Dynamic),
        (Some(Motion::Fixed), _) => Some(Motion::Kinematic),
        (own, _) => own,
    };
    if prefab.shape == Shape::Mesh && motion.is_some() {
        return refuse("a mesh cannot move".into(), "use `shape = \"hull\"`, or `parts`");
    }
    let is_in_rapier = carrier.motion.is_some()
        && !carrier.mover.is_some_and(|mover| (mover.is_in_the_crowd)(carrier.category));
    if motion == Some(Motion::Dynamic) && (!is_in_rapier || carrier.count == 0) {
        let help = "a joint or a solid needs a solid carrier that is there from the start";
        return refuse(format!("`{name}` cannot carry a dynamic body"), help);
    }

    component.carrier_from_start = Some(carrier.pose.inverse() * prefab.pose);
    component.stays_upright = prefab.kind == "zone";
    let prefab = &mut linker.prefabs[index];
    if motion == Some(Motion::Dynamic) && prefab.motion != motion {
        prefab.blocked_by = registry.masks.dynamic;
    }
    prefab.motion = motion;
    prefab.set(Some(component));
    Ok(())
}

/// Turns `refusal` into a fault that points at the `attached_to` key of the prefab at `index`.
fn locate(
    linker: &Linker<'_, '_, '_>,
    scene_table: &mut Table<'_>,
    index: usize,
    Refusal { cause, help }: Refusal,
) -> Fault {
    // The prefabs are in the order of their tables, so this key has the same place among its kind.
    let is_attached = |prefab: &&Prefab| prefab.has::<Attached>();
    let mut keys_to_skip = linker.prefabs[..index].iter().filter(is_attached).count();
    for file in linker.files {
        let search = file.read(scene_table, |table| {
            let entities = table.get("entity").into_iter().flat_map(Value::items);
            let keys = entities.filter_map(|entity| entity.field(KEY));
            for key in keys.filter(|key| key.as_text().is_some()) {
                if keys_to_skip == 0 {
                    return Err(key.fault(cause.clone()).help(help.clone()));
                }
                keys_to_skip -= 1;
            }
            Ok(())
        });
        if let Err(fault) = search {
            return fault;
        }
    }
    scene_table.fault(cause).help(help)
}

/// Moves each attached entity to where its carrier is now. A dynamic body is left to rapier, and only
/// its [`Start`] moves, from which a joint's position is measured.
pub(crate) fn follow_carriers(world: &mut World) {
    let mut all = world.all::<Attached>();
    all.sort_unstable_by_key(|(id, attached)| (attached.depth, *id));

    for (id, attached) in all {
        let Some(carrier) = Attached::carrier_of(world, id) else { continue };
        let Some(carrier_from_start) = attached.carrier_from_start else { continue };
        let mut start = world.pose(carrier) * carrier_from_start;
        start.rot = start.rot.normalize();
        if attached.stays_upright {
            start = Pose::new(start.pos, start.yaw(), 0.0);
        }

        world.set(id, Start(start));
        let body = world.get::<Body>(id);
        if !attached.has_joined {
            world.place(id, start);
            world.set(id, Attached { has_joined: true, ..attached });
        } else if body.is_none_or(|body| body.motion != Motion::Dynamic) {
            world.set(id, start);
        }

        // The player passes through what they hold, and so through whatever is fixed to that.
        if let Some(body) = body.filter(|_| world.activity(id).state != State::HELD) {
            let is_carried_by_hand = world.activity(carrier).state == State::HELD;
            world.space.physics.set_hidden(body, is_carried_by_hand);
        }
    }
}

/// Welds each attached dynamic body to its carrier, unless a joint holds it already. Call it after
/// the hinges and sliders have been mounted.
pub(crate) fn weld_new_bodies(world: &mut World) {
    for (id, attached) in world.all::<Attached>() {
        if let Some(body) = world.get::<Body>(id).filter(|body| body.motion == Motion::Dynamic)
            && let Some(carrier) = Attached::carrying_body(world, id)
            && let Some(carrier_from_start) = attached.carrier_from_start
            && !world.space.physics.is_mounted(body)
        {
            world.space.physics.weld(body, carrier, carrier_from_start);
        }
    }
}
