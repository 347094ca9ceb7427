//! The one place that changes a body's physics because a hand or a socket has it, and that changes
//! them back.
//!
//! The settings are derived afresh in each tick, so they are right however the object came to be
//! let go, even if it has lost its [`Grab`].

use serde::{Deserialize, Serialize};

use super::grab::{Grab, is_held};
use super::socket::Socket;
use crate::activity::{Activity, State};
use crate::attachment::Attached;
use crate::space::Body;
use crate::{Id, Scratch, World, joint};

/// A released object collides with the player again once it is this many metres from their body.
const PLAYER_CLEARANCE: f32 = 0.05;

/// The component of an object that a hand or a socket has had. It records what must be undone.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Custody {
    /// Whether the player's body passes through the object. This is true while it is held, and
    /// afterwards until it is clear of the player.
    passes_the_player: bool,
    /// Whether the object is pinned to a socket.
    is_pinned: bool,
}

/// Sets the physics of each object that is held, is in a socket, or recently was. A held object is
/// weightless, and the player's body passes through it. An object in a socket is pinned there. Any
/// other object gets its ordinary physics back.
pub(super) fn update(world: &mut World) {
    let socketed = socketed_objects(world);
    let socket_of = |id: Id| {
        let index = socketed.binary_search_by_key(&id, |&(object, _)| object).ok()?;
        Some(socketed[index].1)
    };

    // Visit every object that has settings to undo, is held, or is in a socket.
    let mut objects =
        world.ids_where::<&Custody>(|custody| custody.passes_the_player || custody.is_pinned);
    objects.extend(
        world.ids_where::<(&Grab, &Activity)>(|(_, activity)| activity.state == State::HELD),
    );
    objects.extend(socketed.iter().map(|&(object, _)| object));
    objects.sort_unstable();
    objects.dedup();

    for id in objects {
        let Some(body) = world.get::<Body>(id).filter(|_| !joint::is_jointed(world, id)) else {
            continue;
        };
        let mut custody = world.get::<Custody>(id).unwrap_or_default();

        let is_held = is_held(world, id);
        custody.passes_the_player =
            is_held || (custody.passes_the_player && is_near_player(world, id));

        // A hidden body is skipped by the player's own collision queries.
        world.space.physics.set_hidden(body, custody.passes_the_player);
        world.space.physics.set_weightless(body, is_held);

        let socket = socket_of(id);
        match socket {
            Some(socket) => pin(world, socket, body),
            None if custody.is_pinned => unpin(world, body),
            None => {}
        }
        custody.is_pinned = socket.is_some();
        world.set(id, custody);
    }
}

/// Each object that is in a socket, with that socket, in the order of the objects' ids.
fn socketed_objects(world: &World) -> Scratch<(Id, Id)> {
    let mut sockets = world.query::<(&Id, &Socket)>();
    let mut pairs: Scratch<_> =
        sockets.iter().filter_map(|(&id, socket)| Some((socket.holds?, id))).collect();
    pairs.sort_unstable();
    pairs
}

/// Whether the object `id` is within [`PLAYER_CLEARANCE`] of the player's body as seen from above,
/// and is not wholly below their feet.
fn is_near_player(world: &World, id: Id) -> bool {
    let player = world.player_body();
    world.solid(id).is_some_and(|object| {
        object.outline.gap_to(&player.outline).distance < PLAYER_CLEARANCE
            && object.top > player.bottom
    })
}

/// Makes a body follow `socket`, and stops it from colliding with the socket's own body or its carrier.
fn pin(world: &mut World, socket: Id, body: Body) {
    let socket_pose = world.pose(socket);
    let holders = [world.get::<Body>(socket), Attached::carrying_body(world, socket)];

    let physics = &mut world.space.physics;
    physics.set_pinned(body, true);
    physics.set_kinematic_target(body, socket_pose);
    for rigid in holders.into_iter().flatten().filter_map(|holder| holder.rigid) {
        physics.disable_collision(body, rigid);
    }
}

/// Moves each socketed object to its socket, if the physics step has moved that. The object would
/// otherwise trail a tick behind a cart.
pub(super) fn keep_up_with_sockets(world: &mut World) {
    for (id, socket) in socketed_objects(world) {
        let pose = world.pose(socket);
        if world.read::<Attached>(socket).is_some() && world.pose(id) != pose {
            world.set(id, pose);
        }
    }
}

/// Undoes [`pin`], so that the body is dynamic again and collides with its socket.
fn unpin(world: &mut World, body: Body) {
    world.space.physics.set_pinned(body, false);
    world.space.physics.enable_collisions(body);
}
