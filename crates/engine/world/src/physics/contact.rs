//! Finds what each listening body touches, and reports contacts as they begin, continue and end.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::math::lift;
use crate::space::character_controller::Walker;
use crate::space::crowd::way_apart;
use crate::space::{Contacts, KILOGRAMS, Mask, Motion, SOLE, Solid, Touch};
use crate::{Id, Scratch, Tick, World};

/// A share of a body's width. A contact that has been corrected to exactly touching still continues.
const SKIN: f32 = 0.01;

/// The event of a body touching one that it is told of.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// Whether it is new, goes on, or is over.
    pub phase: ContactPhase,
    /// The body that is told.
    pub id: Id,
    /// What it touches.
    pub other: Id,
    /// Where, in the world.
    pub point: Vec3,
    /// Level, and from `other` toward `id`.
    pub normal: Vec3,
    /// Of the overlap, in metres.
    pub depth: f32,
    /// In newton-seconds.
    pub impulse: f32,
}

/// Where a contact is in its life.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ContactPhase {
    /// Its first tick.
    Begin,
    /// Each later tick.
    Continue,
    /// The tick after its last.
    End,
}

/// Brings each entity's [`Contacts`] up to date, and reports them as [`Contact`] events.
pub fn detect_contacts(Tick { world, events, .. }: &mut Tick<'_>) {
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
            events
                .push(Touch { depth: 0.0, impulse: 0.0, ..*contact }.event(id, ContactPhase::End));
        }
        world.update(id, |contacts: &mut Contacts| contacts.touching.extend(touching));
    }
}

fn find(world: &World, own: &Solid, told_of: Mask, before: &[Touch]) -> Scratch<Touch> {
    let Solid { id, body, outline, .. } = *own;
    let heights = [own.bottom + body.size.y * SOLE, own.top];
    let velocity = |id| world.velocity(id).xz();
    let near = world.solids_near(
        outline.centre,
        outline.reach() + body.size.x * SKIN,
        heights,
        told_of.union(body.blocked_by),
    );
    let contact = |other: Solid| {
        let mut gap = other.outline.gap_to(&outline);
        if other.outline.centre == outline.centre && other.body.motion != Motion::Fixed {
            gap.normal = way_apart(other.id, id);
        }
        let (low, high) =
            (heights[0].max(other.bottom), heights[1].min(other.top_near(outline.centre)));
        let skin = if involves(before, other.id) { body.size.x * SKIN } else { 0.0 };
        (other.id != id && low < high && gap.distance < skin).then(|| Touch {
            other: other.id,
            point: lift(gap.point, low.midpoint(high)),
            normal: lift(gap.normal, 0.0),
            depth: positive_part(-gap.distance),
            impulse: positive_part((velocity(other.id) - velocity(id)).dot(gap.normal)) * KILOGRAMS,
            blocks: body.blocked_by.has(other.body.category),
            told: told_of.has(other.body.category),
        })
    };
    let mut touches: Scratch<_> = near
        .into_iter()
        .filter_map(|it| {
            if it.triangle.is_some() { with_triangle(own, &it, told_of) } else { contact(it) }
        })
        .collect();
    touches.dedup_by_key(|it| it.other);
    touches
}

fn with_triangle(own: &Solid, other: &Solid, told_of: Mask) -> Option<Touch> {
    let size = own.body.size;
    let walker = Walker::new(size, size.y * SOLE, Mask::ALL);
    let feet = lift(own.outline.centre, own.bottom);
    let gap = walker.obstacles(&[*other], feet).first()?.gap_to_point(feet.xz());
    (told_of.has(other.body.category) && gap.distance < walker.radius + size.x * SKIN).then(|| {
        Touch {
            other: other.id,
            point: lift(gap.point, own.bottom.midpoint(own.top)),
            normal: lift(gap.normal, 0.0),
            depth: positive_part(walker.radius - gap.distance),
            impulse: 0.0,
            blocks: own.body.blocked_by.has(other.body.category),
            told: true,
        }
    })
}

/// `max(0.0)` may keep a negative zero or not, as the optimiser likes, and a trace shows the sign.
fn positive_part(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

fn involves(contacts: &[Touch], other: Id) -> bool {
    contacts.iter().any(|contact| contact.other == other)
}

impl Touch {
    fn event(&self, id: Id, phase: ContactPhase) -> Contact {
        let Self { other, point, normal, depth, impulse, .. } = *self;
        Contact { phase, id, other, point, normal, depth, impulse }
    }
}
