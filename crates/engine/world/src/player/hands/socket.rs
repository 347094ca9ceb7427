//! Sockets: places that a released object snaps into, such as a keyhole.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Table, Value, suggest};
use serde::{Deserialize, Serialize};

use super::grab::Grab;
use super::reach::is_loose;
use crate::scene::keys::{Field, Optional, Required, Text};
use crate::scene::{Linker, Prefab, Tune, Unit};
use crate::space::{Body, Mask};
use crate::{Id, PrefabId, Registry, Scene, Scratch, Tick, World, joint};

/// The line of sight to a socket ends this many metres above it, clear of any shelf that it lies
/// on.
const SURFACE_OFFSET: f32 = 0.005;

/// The component for a socket, which holds one object.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Socket {
    /// The object in the socket.
    pub holds: Option<Id>,
    /// The name or the kind of the objects that fit.
    takes: Arc<str>,
    /// An object snaps in if it is released within this many metres.
    within: f32,
    /// The name or the kind of the jointed entities that are unlocked when an object snaps in.
    unlocks: Option<Arc<str>>,
}

/// The event sent when an object snaps into a socket.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Socketed {
    /// The object.
    pub id: Id,
    /// The socket.
    pub other: Id,
}

impl Default for Socket {
    fn default() -> Self {
        Self { holds: None, takes: "".into(), within: 0.15, unlocks: None }
    }
}

impl Tune for Socket {
    const HELP: &str = "Something that is let go near it snaps to its place";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("takes", Required(Text), &mut self.takes)
                .help("The name or kind of something with `grab`"),
            Field::new("unlocks", Optional(Text), &mut self.unlocks)
                .help("The name or kind of the joints that it frees"),
            Field::new("within", Unit::Range, &mut self.within)
                .help("How near the thing must be let go"),
        ]
    }
}

/// Registers the `socket` component and its event. When a scene is linked, the names that each
/// socket refers to are checked and then resolved.
pub(super) fn register(game: &mut Registry) {
    // No system adds this component, so `only_on` refuses a rule that waits for it elsewhere.
    game.component::<Socket>("socket").only_on(Prefab::has::<Socket>);
    game.event_of::<Socketed>("socketed", |prefab| prefab.has::<Grab>() || prefab.has::<Socket>());
    game.event_needs("socketed", Scene::has::<Socket>);
    game.link(|linker, scene_table, _| {
        check_names(linker, scene_table)?;
        qualify_names(linker);
        Ok(None)
    });
}

/// A key of a socket whose value refers to other entities.
struct NamingKey {
    key: &'static str,
    /// At least one of those entities must pass this test.
    is_suitable: fn(&Prefab) -> bool,
    /// The same requirement in words, for error messages.
    needs: &'static str,
}

const NAMING_KEYS: [NamingKey; 2] = [
    NamingKey {
        key: "takes",
        is_suitable: |prefab| prefab.has::<Grab>() && !joint::has_joint(prefab),
        needs: "`grab = true` and no joint",
    },
    NamingKey { key: "unlocks", is_suitable: joint::has_joint, needs: "a `hinge` or a `slider`" },
];

/// Rejects a socket whose `takes` or `unlocks` matches no suitable entity.
fn check_names(linker: &Linker<'_, '_, '_>, scene_table: &mut Table<'_>) -> Result<(), Fault> {
    // Check each name only once, because thousands of sockets may use the same one.
    let mut checked = HashSet::new();
    for file in linker.files {
        file.read(scene_table, |table| {
            let entities = table.get("entity").into_iter().flat_map(Value::items);
            for socket in entities.filter_map(|entity| entity.field("socket")) {
                for naming in &NAMING_KEYS {
                    let Some(value) = socket.field(naming.key) else { continue };
                    let name = linker.names.full_name(value.text()?, &file.scope);
                    if checked.insert((naming.key, name.clone())) {
                        naming.check(value, &name, linker)?;
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}

impl NamingKey {
    /// Checks that `name` matches a suitable entity. `name` is the full name or the kind that
    /// `value` resolves to.
    fn check(
        &self,
        value: Value<'_>,
        name: &str,
        linker: &Linker<'_, '_, '_>,
    ) -> Result<(), Fault> {
        let matching = linker.names.select(name, "");
        if matching.iter().any(|id| (self.is_suitable)(&linker.prefabs[id.0])) {
            return Ok(());
        }

        let word = value.text()?;
        let suitable = linker.prefabs.iter().filter(|prefab| (self.is_suitable)(prefab));
        let names = Vec::from_iter(suitable.map(|prefab| prefab.name.as_str()));

        // If the name matches an unsuitable entity, or no entity is suitable, say what is needed.
        // Otherwise the name is probably mistyped, so suggest a suitable one.
        let help = if names.is_empty() || !matching.is_empty() {
            format!("give that entity {}", self.needs)
        } else {
            suggest(word, &names)
        };
        Err(value.fault(format!("nothing called `{word}` has {}", self.needs)).help(help))
    }
}

/// Replaces the entity names in each socket's `takes` and `unlocks` with full names.
///
/// A name is written relative to the socket's own place in the scene. In an included file, for
/// example, `key` may stand for `house/key`.
fn qualify_names(linker: &mut Linker<'_, '_, '_>) {
    for prefab in linker.prefabs.iter_mut() {
        let Some(mut socket) = prefab.get::<Socket>().cloned() else { continue };
        for word in socket.unlocks.iter_mut().chain([&mut socket.takes]) {
            *word = linker.names.full_name(word, &prefab.name).into();
        }
        prefab.set(Some(socket));
    }
}

impl Socket {
    /// An object snaps in if it is released within this many metres.
    pub fn within(&self) -> f32 {
        self.within
    }

    /// The name or the kind of the objects that fit.
    pub fn takes(&self) -> &str {
        &self.takes
    }

    /// Returns the nearest empty socket that the object `id` would snap into if it were released.
    #[doc(hidden)]
    pub fn near(world: &World, scene: &Scene, id: Id) -> Option<Id> {
        let prefab_id: PrefabId = world.get(id).filter(|_| !joint::is_jointed(world, id))?;
        let height = scene.prefabs[prefab_id.0].size.y;
        let pose = world.pose(id);
        let centre = pose.transform(Vec3::Y * height / 2.0);

        let in_range = world.all::<Self>().into_iter().filter_map(|(socket_id, socket)| {
            let socket_pos = world.pose(socket_id).pos;

            // Either the object's base or its centre may be near the socket.
            let distance = socket_pos.distance(pose.pos).min(socket_pos.distance(centre));
            let can_snap = socket_id != id
                && socket.holds.is_none()
                && distance <= socket.within
                && scene.names().select(&socket.takes, "").contains(&prefab_id)
                && is_open_to(world, socket_id, centre, height);
            can_snap.then_some((socket_id, distance))
        });
        in_range.min_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(socket_id, _)| socket_id)
    }
}

/// Whether no scenery separates a socket from an object whose centre is at `from`. The object is
/// `height` metres tall.
///
/// A socket may lie on a shelf, so two points above it are tried: one just clear of the shelf, and
/// the one where the object's centre would go. Either is enough. A socket may also be sunk into a
/// wall, so a solid that contains the point is ignored.
fn is_open_to(world: &World, socket: Id, from: Vec3, height: f32) -> bool {
    let physics = &world.space.physics;
    let socket_pose = world.pose(socket);
    [SURFACE_OFFSET.min(height / 2.0), height / 2.0].into_iter().any(|offset| {
        let to = socket_pose.transform(Vec3::Y * offset);
        let contains_point = |id| world.get(id).is_some_and(|body| physics.contains(body, to));
        let is_ignored = |id| id == socket || is_loose(world, id) || contains_point(id);
        physics.first_on_ray(from, to, Mask::SCENERY, is_ignored).is_none()
    })
}

/// Snaps an object that has just been released into a socket, if one is near enough.
pub(super) fn try_snap(tick: &mut Tick<'_>, id: Id) {
    let Some(socket_id) = Socket::near(tick.world, tick.scene, id) else { return };

    tick.world.place(id, tick.world.pose(socket_id));
    tick.world.update(socket_id, |socket: &mut Socket| socket.holds = Some(id));
    tick.events.push(Socketed { id, other: socket_id });

    // Unlock the hinges and sliders that the socket's `unlocks` names.
    if let Some(name) = tick.world.get::<Socket>(socket_id).and_then(|socket| socket.unlocks) {
        let prefabs = tick.scene.names().select(&name, "");
        let joints: Scratch<Id> =
            prefabs.iter().flat_map(|&prefab| tick.world.instances(prefab)).copied().collect();
        for other in joints {
            joint::set_locked(tick.world, other, false);
        }
    }
}

/// Removes the object `id` from any socket that holds it.
pub(super) fn take_out(world: &mut World, id: Id) {
    for socket_id in world.ids_where::<&Socket>(|socket| socket.holds == Some(id)) {
        world.update(socket_id, |socket: &mut Socket| socket.holds = None);
    }
}

/// Empties each socket whose object has been despawned.
pub(super) fn forget_despawned(world: &mut World) {
    let is_gone = |id: Id| world.read::<Body>(id).is_none();
    for socket_id in world.ids_where::<&Socket>(|socket| socket.holds.is_some_and(is_gone)) {
        world.update(socket_id, |socket: &mut Socket| socket.holds = None);
    }
}
