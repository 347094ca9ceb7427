//! Reports each listening body's contacts as they begin, continue and end.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::touches::{Listener, involves};
use crate::space::{Contacts, Touch};
use crate::{Events, Id, Scratch, Tick};

/// The event sent when a body touches another whose category is in its [`Contacts::told_of`].
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Whether the contact begins, continues or ends.
    pub phase: ContactPhase,
    /// The entity that listens for contacts.
    pub id: Id,
    /// The entity that it touches.
    pub other: Id,
    /// The contact point, in world space.
    pub point: Vec3,
    /// The unit direction from `other` toward `id`. It is horizontal unless a dynamic body is involved.
    pub normal: Vec3,
    /// The penetration depth, in metres.
    pub depth: f32,
    /// The impulse of the collision, in newton-seconds.
    pub impulse: f32,
}

/// The phase of a contact.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactPhase {
    /// The first tick in which the bodies touch.
    Begin,
    /// Each later tick in which they still touch.
    Continue,
    /// The first tick in which they no longer touch.
    End,
}

/// Updates each entity's [`Contacts`], and reports them as [`Contact`] events.
pub fn detect_contacts(Tick { world, scene, events, .. }: &mut Tick<'_>) {
    for id in world.ids_where::<&Contacts>(|_| true) {
        // Move the last tick's touches out of the component, which leaves its list empty.
        let mut previous = Scratch::default();
        world.update(id, |contacts: &mut Contacts| previous.append(&mut contacts.touching));

        let listener = Listener::new(world, scene, id, &previous);
        let current = listener.map(|listener| listener.touches()).unwrap_or_default();
        send_events(id, &previous, &current, events);

        let velocity = world.velocity(id);
        world.update(id, |contacts: &mut Contacts| {
            contacts.touching.extend(current);
            contacts.last_velocity = velocity;
        });
    }
}

/// Compares an entity's touches in the last tick and in this one, and sends its events.
fn send_events(id: Id, previous: &[Touch], current: &[Touch], events: &mut Events) {
    for touch in current.iter().filter(|touch| touch.is_reported) {
        let continues = involves(previous, touch.other);
        let phase = if continues { ContactPhase::Continue } else { ContactPhase::Begin };
        events.push(touch.event(id, phase));
    }

    for touch in previous.iter().filter(|touch| touch.is_reported) {
        if !involves(current, touch.other) {
            let ended = Touch { depth: 0.0, impulse: 0.0, ..*touch };
            events.push(ended.event(id, ContactPhase::End));
        }
    }
}

impl Touch {
    /// The event that reports this touch to the listening entity `id`.
    fn event(&self, id: Id, phase: ContactPhase) -> Contact {
        let Self { other, point, normal, depth, impulse, .. } = *self;
        Contact { phase, id, other, point, normal, depth, impulse }
    }
}
