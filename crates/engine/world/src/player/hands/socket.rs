//! Sockets: places that things snap into.

use std::sync::Arc;

use glam::Vec3;
use onigokko_document::{Fault, Table, Value, suggest};
use serde::{Deserialize, Serialize};

use super::grab::Grab;
use crate::prefab::{Prefab, scopes};
use crate::space::Body;
use crate::tune::{Knob, Tune, Unit};
use crate::{Id, Registry, Tick, World, joint};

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
    game.component::<Socket>("socket");
    game.event_of::<Socketed>("socketed", |it| it.has::<Grab>() || it.has::<Socket>());
    game.link(|linker, own| {
        for part in linker.parts {
            part.read(own, |table| {
                let entities = table.get("entity").into_iter().flat_map(Value::items);
                entities.filter_map(|it| it.field("socket")).try_for_each(|socket| {
                    let is_loose = |it: &Prefab| it.has::<Grab>() && !joint::is_on(it);
                    let check = |key, suits, what| {
                        check_name(socket.field(key), linker.prefabs, &part.scope, suits, what)
                    };
                    check("takes", is_loose as fn(&Prefab) -> bool, "`grab = true` and no joint")?;
                    check("unlocks", joint::is_on, "a `hinge` or a `slider`")
                })
            })?;
        }
        for index in 0..linker.prefabs.len() {
            let Some(mut socket) = linker.prefabs[index].get::<Socket>().cloned() else { continue };
            for word in socket.unlocks.iter_mut().chain([&mut socket.takes]) {
                *word = full_name(word, linker.prefabs, &linker.prefabs[index].name).into();
            }
            linker.prefabs[index].set(Some(socket));
        }
        Ok(None)
    });
}

/// An included file's own entity comes before any other of that name.
fn full_name(word: &str, prefabs: &[Prefab], scope: &str) -> String {
    let mut names = scopes(scope).map(|scope| format!("{scope}{word}"));
    names.find(|name| prefabs.iter().any(|it| it.name == *name)).unwrap_or(word.to_owned())
}

fn check_name(
    value: Option<Value<'_>>,
    prefabs: &[Prefab],
    scope: &str,
    suits: fn(&Prefab) -> bool,
    what: &str,
) -> Result<(), Fault> {
    let Some((value, word)) = value.and_then(|it| Some((it, it.as_text()?))) else { return Ok(()) };
    let (suitable, name) =
        (|| prefabs.iter().filter(|it| suits(it)), full_name(word, prefabs, scope));
    if suitable().any(|it| is_called(it, &name)) {
        return Ok(());
    }
    let names = Vec::from_iter(suitable().map(|it| it.name.as_str()));
    let help = match names.is_empty() || prefabs.iter().any(|it| is_called(it, &name)) {
        true => format!("give that entity {what}"),
        false => suggest(word, &names),
    };
    Err(value.fault(format!("nothing called `{word}` has {what}")).help(help))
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
        physics.lead(body, pose);
        own.filter(|_| !physics.is_attached(body))
            .into_iter()
            .for_each(|own| physics.excuse(body, own));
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
