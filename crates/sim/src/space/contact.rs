//! Finds what each listening body touches, and reports contacts as they begin, continue and end.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::crowd::way_apart;
use super::{Mask, Motion, Solid};
use crate::math::lift;
use crate::{ContactPhase, Event, Id, Scratch, World};

/// Shares of a body's own size. What stays below its soles is floor, which raises no contact; and
/// a contact that has been corrected to exactly touching still continues.
pub(crate) const SOLE: f32 = 0.05;
const SKIN: f32 = 0.01;
/// Every body weighs the same in a contact's impulse.
pub(crate) const KILOGRAMS: f32 = 1.0;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Contacts {
    pub told_of: Mask,
    /// With what it is told of or blocked by, in id order.
    pub touching: Vec<Contact>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Contact {
    pub other: Id,
    pub point: Vec3,
    /// From the other body toward this one.
    pub normal: Vec3,
    pub depth: f32,
    pub impulse: f32,
    pub blocks: bool,
    told: bool,
}

pub(crate) fn detect(world: &mut World, events: &mut Vec<Event>) {
    for id in world.those::<&Contacts>(|_| true) {
        let (mut told_of, mut before) = (Mask::NONE, Scratch::default());
        world.update(id, |contacts: &mut Contacts| {
            told_of = contacts.told_of;
            before.append(&mut contacts.touching);
        });
        let touching =
            world.solid(id).map(|own| find(world, &own, told_of, &before)).unwrap_or_default();
        for contact in touching.iter().filter(|contact| contact.told) {
            let continues = involves(&before, contact.other);
            events.push(
                contact.event(
                    id,
                    if continues { ContactPhase::Continue } else { ContactPhase::Begin },
                ),
            );
        }
        for contact in
            before.iter().filter(|contact| contact.told && !involves(&touching, contact.other))
        {
            events.push(
                Contact { depth: 0.0, impulse: 0.0, ..*contact }.event(id, ContactPhase::End),
            );
        }
        world.update(id, |contacts: &mut Contacts| contacts.touching.extend(touching));
    }
}

fn find(world: &World, own: &Solid, told_of: Mask, before: &[Contact]) -> Scratch<Contact> {
    let Solid { id, body, outline, .. } = *own;
    let heights = [own.bottom + body.size.y * SOLE, own.top];
    let velocity = |id| world.velocity(id).xz();
    let near =
        world.solids_near(outline.centre, outline.reach(), heights, told_of.union(body.blocked_by));
    let contact = |other: Solid| {
        let mut gap = other.outline.gap_to(&outline);
        if other.outline.centre == outline.centre && other.body.motion != Motion::Fixed {
            gap.normal = way_apart(other.id, id);
        }
        let (low, high) =
            (heights[0].max(other.bottom), heights[1].min(other.top_near(outline.centre)));
        let skin = if involves(before, other.id) { body.size.x * SKIN } else { 0.0 };
        (other.id != id && low < high && gap.distance < skin).then(|| Contact {
            other: other.id,
            point: lift(gap.point, low.midpoint(high)),
            normal: lift(gap.normal, 0.0),
            depth: positive_part(-gap.distance),
            impulse: positive_part((velocity(other.id) - velocity(id)).dot(gap.normal)) * KILOGRAMS,
            blocks: body.blocked_by.has(other.body.category),
            told: told_of.has(other.body.category),
        })
    };
    near.into_iter().filter_map(contact).collect()
}

/// `max(0.0)` may keep a negative zero or not, as the optimiser likes, and a trace shows the sign.
fn positive_part(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

fn involves(contacts: &[Contact], other: Id) -> bool {
    contacts.iter().any(|contact| contact.other == other)
}

impl Contact {
    fn event(&self, id: Id, phase: ContactPhase) -> Event {
        let Self { other, point, normal, depth, impulse, .. } = *self;
        Event::Contact { phase, id, other, point, normal, depth, impulse }
    }
}
