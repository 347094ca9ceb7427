//! Finds what is in or on a held object, so that a snap turn or a teleport takes it along.

use super::grab;
use super::socket::Socket;
use crate::space::Body;
use crate::{Id, Scratch, World, joint};

/// Returns the *cargo* of the held object `carrier`: the objects that lie in it or on it, directly
/// or stacked on each other. An object that also rests on anything else is left out.
pub(super) fn of(world: &World, carrier: Id) -> Scratch<Id> {
    // Search breadth first. `load` is also the queue, and has the carrier at index 0.
    let mut load = Scratch::from_iter([carrier]);
    let mut searched = 0;
    while let Some(&bearer) = load.get(searched) {
        for id in borne_by(world, bearer) {
            if !load.contains(&id) {
                load.push(id);
            }
        }
        searched += 1;
    }

    // Remove each object that also rests on something outside the load. Anything stacked on a
    // removed object then does so too, so the search repeats. The carrier is skipped.
    while let Some(index) =
        (1..load.len()).find(|&index| rests_elsewhere(world, load[index], &load))
    {
        load.remove(index);
    }
    // The carrier is not part of its own cargo.
    load.remove(0);
    load
}

/// The loose objects that lie in or on `bearer`, and the one in its socket, in id order.
fn borne_by(world: &World, bearer: Id) -> Scratch<Id> {
    let Some(bearer_body) = world.get::<Body>(bearer) else { return Scratch::default() };
    let physics = &world.space.physics;
    let is_borne = |&id: &Id| {
        let Some(body) = world.get::<Body>(id) else { return false };
        let is_loose = !grab::is_held(world, id) && !joint::is_jointed(world, id);
        let rests_on_bearer = || {
            let contacts = physics.contacts(id, body);
            contacts
                .iter()
                .any(|contact| contact.other == bearer && contact.is_supported_by_other())
        };
        is_loose && (physics.holds(bearer_body, body) || rests_on_bearer())
    };

    let mut borne: Scratch<_> = physics.dynamic_neighbours(bearer_body).filter(is_borne).collect();
    borne.extend(world.read::<Socket>(bearer).and_then(|socket| socket.holds));
    borne.sort_unstable();
    borne
}

/// Whether the object `id` rests on something that is not in `load`.
fn rests_elsewhere(world: &World, id: Id, load: &[Id]) -> bool {
    let Some(body) = world.get::<Body>(id) else { return true };
    let contacts = world.space.physics.contacts(id, body);
    contacts.iter().any(|contact| contact.is_supported_by_other() && !load.contains(&contact.other))
}
