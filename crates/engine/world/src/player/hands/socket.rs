//! Sockets: places that things snap into.

use std::collections::HashSet;
use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Table, Value, suggest};
use serde::{Deserialize, Serialize};

use super::grab::Grab;
use crate::prefab::{NameIndex, Prefab, scopes};
use crate::scene::Linker;
use crate::space::Body;
use crate::tune::{Knob, Tune, Unit};
use crate::{Id, Registry, Scene, Tick, World, joint};

/// The component of a place for one thing.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Socket {
    /// What is in it.
    pub holds: Option<Id>,
    /// The name or the kind of what fits.
    takes: Arc<str>,
    within: f32,
    /// The name of the joints that it frees.
    unlocks: Option<Arc<str>>,
}

/// The event of something snapping into a socket.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Socketed {
    /// What was let go.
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
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("within", Unit::Range, &mut self.within)]
    }

    fn read_words(&mut self, table: &mut Table<'_>) -> Result<(), Fault> {
        self.takes = table.require("takes")?.text()?.into();
        table.update("unlocks", &mut self.unlocks, |value| Ok(Some(value.text()?.into())))
    }

    fn from_value(preset: Option<Self>, value: Value<'_>) -> Result<Option<Self>, Fault> {
        let mut socket = preset.unwrap_or_default();
        match value.as_flag() {
            Some(false) => Ok(None),
            _ => value.table(|table| socket.read(table)).map(|()| Some(socket)),
        }
    }
}

fn is_called(prefab: &Prefab, word: &str) -> bool {
    prefab.name == word || prefab.kind.eq_ignore_ascii_case(word)
}

pub(super) fn register(game: &mut Registry) {
    game.component::<Socket>("socket").only_on(Prefab::has::<Socket>);
    game.event_of::<Socketed>("socketed", |it| it.has::<Grab>() || it.has::<Socket>());
    game.event_needs("socketed", Scene::has::<Socket>);
    game.link(|linker, own| {
        check_names(linker, own)?;
        qualify_names(linker);
        Ok(None)
    });
}

/// A key of a socket that names entities, and what one of them must have.
struct NamingKey {
    key: &'static str,
    suits: fn(&Prefab) -> bool,
    needs: &'static str,
}

const NAMING_KEYS: [NamingKey; 2] = [
    NamingKey {
        key: "takes",
        suits: |prefab| prefab.has::<Grab>() && !joint::is_on(prefab),
        needs: "`grab = true` and no joint",
    },
    NamingKey { key: "unlocks", suits: joint::is_on, needs: "a `hinge` or a `slider`" },
];

/// Refuses a socket that could take or unlock nothing.
fn check_names(linker: &Linker<'_, '_, '_>, own: &mut Table<'_>) -> Result<(), Fault> {
    // Thousands of sockets may name the same thing.
    let mut checked = HashSet::new();
    for part in linker.parts {
        part.read(own, |table| {
            let entities = table.get("entity").into_iter().flat_map(Value::items);
            for socket in entities.filter_map(|entity| entity.field("socket")) {
                for naming in &NAMING_KEYS {
                    let Some(value) = socket.field(naming.key) else { continue };
                    let name = full_name(value.text()?, &linker.names, &part.scope);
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
    /// `name` is the full name or the kind that `value` stands for.
    fn check(
        &self,
        value: Value<'_>,
        name: &str,
        linker: &Linker<'_, '_, '_>,
    ) -> Result<(), Fault> {
        let called =
            || linker.names.named(name).iter().copied().chain(linker.names.of_kind(name, ""));
        if called().any(|id| (self.suits)(&linker.prefabs[id.0])) {
            return Ok(());
        }
        let word = value.text()?;
        let suitable = linker.prefabs.iter().filter(|prefab| (self.suits)(prefab));
        let names = Vec::from_iter(suitable.map(|prefab| prefab.name.as_str()));
        let help = if names.is_empty() || called().next().is_some() {
            format!("give that entity {}", self.needs)
        } else {
            suggest(word, &names)
        };
        Err(value.fault(format!("nothing called `{word}` has {}", self.needs)).help(help))
    }
}

/// Replaces the words in each socket with full names.
fn qualify_names(linker: &mut Linker<'_, '_, '_>) {
    for prefab in linker.prefabs.iter_mut() {
        let Some(mut socket) = prefab.get::<Socket>().cloned() else { continue };
        for word in socket.unlocks.iter_mut().chain([&mut socket.takes]) {
            *word = full_name(word, &linker.names, &prefab.name).into();
        }
        prefab.set(Some(socket));
    }
}

/// An included file's own entity comes before any other of that name.
fn full_name(word: &str, names: &NameIndex, scope: &str) -> String {
    let mut candidates = scopes(scope).map(|scope| format!("{scope}{word}"));
    candidates.find(|name| !names.named(name).is_empty()).unwrap_or(word.to_owned())
}

impl Socket {
    /// The nearest empty socket that `id` would snap into, if it were let go now.
    pub fn near(world: &World, id: Id, prefab: &Prefab) -> Option<Id> {
        let pose = world.pose(id);
        let middle = pose.transform(Vec3::Y * prefab.size.y / 2.0);
        let fitting = world.all::<Self>().into_iter().filter_map(|(other, socket)| {
            let place = world.pose(other).pos;
            let distance = place.distance(pose.pos).min(place.distance(middle));
            let fits = other != id && socket.holds.is_none() && is_called(prefab, &socket.takes);
            (fits && distance <= socket.within && !joint::is_on(prefab))
                .then_some((other, distance))
        });
        fitting.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }
}

/// Snaps what has just been let go into a socket, if one is near.
pub(super) fn offer(tick: &mut Tick<'_>, id: Id) {
    let Some(other) = tick.prefab(id).and_then(|it| Socket::near(tick.world, id, it)) else {
        return;
    };
    tick.world.place(id, tick.world.pose(other));
    tick.world.update(other, |socket: &mut Socket| socket.holds = Some(id));
    tick.events.push(Socketed { id, other });
    if let Some(word) = tick.world.get::<Socket>(other).and_then(|it| it.unlocks) {
        for jointed in tick.world.those::<&Body>(|_| true) {
            if tick.prefab(jointed).is_some_and(|it| is_called(it, &word)) {
                tick.world.set_locked(jointed, false);
            }
        }
    }
}

/// Frees `id` from any socket that it is in.
pub(super) fn take_out(world: &mut World, id: Id) {
    for other in world.those::<&Socket>(|it| it.holds == Some(id)) {
        world.update(other, |socket: &mut Socket| socket.holds = None);
    }
}

/// Keeps each thing in its socket, and frees one whose socket is empty or gone.
pub(super) fn keep(world: &mut World) {
    let mut filled = world.all::<Socket>();
    filled.retain(|(_, socket)| socket.holds.is_some());
    for (other, socket) in filled.iter() {
        let Some((id, body)) = socket.holds.and_then(|id| Some((id, world.get::<Body>(id)?)))
        else {
            world.update(*other, |socket: &mut Socket| socket.holds = None);
            continue;
        };
        let (pose, own) = (world.pose(*other), world.get::<Body>(*other).and_then(|it| it.rigid));
        let physics = &mut world.space.physics;
        physics.set_pinned(body, true);
        physics.set_kinematic_target(body, pose);
        own.filter(|_| !physics.is_attached(body))
            .into_iter()
            .for_each(|own| physics.disable_collision(body, own));
        world.update(id, |grab: &mut Grab| grab.is_in_a_socket = true);
    }
    filled.sort_unstable_by_key(|it| it.1.holds);
    for id in world.those::<&Grab>(|it| it.is_in_a_socket) {
        let is_free = filled.binary_search_by_key(&Some(id), |it| it.1.holds).is_err();
        if let Some(body) = world.get(id).filter(|_| is_free) {
            world.space.physics.set_pinned(body, false);
            world.space.physics.detach(body);
            world.update(id, |grab: &mut Grab| grab.is_in_a_socket = false);
        }
    }
}
