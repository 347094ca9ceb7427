//! Finds what each listening body touches, and reports contacts as they begin, continue and end.

use glam::{Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::math::lift;
use crate::navigation::crowd::separation_direction;
use crate::space::character_controller::Walker;
use crate::space::{CONTACT_MASS, Contacts, Mask, Motion, SOLE_FRACTION, Solid, Touch};
use crate::{Events, Id, Scratch, Tick, World};

/// A contact continues across a gap of up to this fraction of the body's width, so that it does not
/// end when the two bodies are pushed apart until they only just touch.
const SKIN: f32 = 0.01;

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
    /// The horizontal unit direction from `other` toward `id`.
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
pub fn detect_contacts(Tick { world, events, .. }: &mut Tick<'_>) {
    for id in world.ids_where::<&Contacts>(|_| true) {
        let mut told_of = Mask::NONE;
        let mut previous = Scratch::default();
        world.update(id, |contacts: &mut Contacts| {
            told_of = contacts.told_of;
            previous.append(&mut contacts.touching);
        });

        let current = match world.solid(id) {
            Some(own) => find_touches(world, &own, told_of, &previous),
            None => Scratch::default(),
        };
        send_events(id, &previous, &current, events);
        world.update(id, |contacts: &mut Contacts| contacts.touching.extend(current));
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

/// One touch for each entity that `own` touches, in id order. `previous` are the last tick's
/// touches.
fn find_touches(world: &World, own: &Solid, told_of: Mask, previous: &[Touch]) -> Scratch<Touch> {
    let reach = own.outline.bounding_radius() + own.body.size.x * SKIN;
    let mask = told_of.union(own.body.blocked_by);
    let nearby = world.solids_near(own.outline.centre, reach, contact_heights(own), mask);

    let touch_with = |other: Solid| {
        if other.triangle.is_some() {
            touch_with_triangle(own, &other, told_of)
        } else {
            touch_with_outline(world, own, &other, told_of, previous)
        }
    };
    let mut touches: Scratch<_> = nearby.into_iter().filter_map(touch_with).collect();
    touches.dedup_by_key(|touch| touch.other);
    touches
}

/// The heights between which a solid has contacts: all of it but its sole.
fn contact_heights(solid: &Solid) -> [f32; 2] {
    [solid.bottom + solid.body.size.y * SOLE_FRACTION, solid.top]
}

/// Tests `own` against a solid that is not a mesh triangle. A touch that is in `previous` continues
/// across a gap of up to [`SKIN`].
fn touch_with_outline(
    world: &World,
    own: &Solid,
    other: &Solid,
    told_of: Mask,
    previous: &[Touch],
) -> Option<Touch> {
    let mut gap = other.outline.gap_to(&own.outline);
    if other.outline.centre == own.outline.centre && other.body.motion != Motion::Fixed {
        gap.normal = separation_direction(other.id, own.id);
    }

    let [own_low, own_high] = contact_heights(own);
    let low = own_low.max(other.bottom);
    let high = own_high.min(other.top_near(own.outline.centre));
    let skin = if involves(previous, other.id) { own.body.size.x * SKIN } else { 0.0 };
    let is_touching = other.id != own.id && low < high && gap.distance < skin;
    if !is_touching {
        return None;
    }

    let relative_velocity = world.velocity(other.id).xz() - world.velocity(own.id).xz();
    Some(Touch {
        other: other.id,
        point: lift(gap.point, low.midpoint(high)),
        normal: lift(gap.normal, 0.0),
        depth: positive_part(-gap.distance),
        impulse: positive_part(relative_velocity.dot(gap.normal)) * CONTACT_MASS,
        blocks: own.body.blocked_by.has(other.body.category),
        is_reported: told_of.has(other.body.category),
    })
}

/// Tests `own`, as an upright cylinder, against one triangle of a mesh whose category is in
/// `told_of`.
fn touch_with_triangle(own: &Solid, other: &Solid, told_of: Mask) -> Option<Touch> {
    let size = own.body.size;
    let walker = Walker::new(size, size.y * SOLE_FRACTION, Mask::ALL);
    let feet = lift(own.outline.centre, own.bottom);
    let gap = walker.obstacles(&[*other], feet).first()?.gap_to_point(feet.xz());

    let is_touching = gap.distance < walker.radius + size.x * SKIN;
    (told_of.has(other.body.category) && is_touching).then(|| Touch {
        other: other.id,
        point: lift(gap.point, own.bottom.midpoint(own.top)),
        normal: lift(gap.normal, 0.0),
        depth: positive_part(walker.radius - gap.distance),
        impulse: 0.0,
        blocks: own.body.blocked_by.has(other.body.category),
        is_reported: true,
    })
}

/// Like `max(0.0)`, but never returns -0.0. The optimiser is free to make `max` keep either zero,
/// and the sign would show in a trace.
fn positive_part(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// Whether any of `touches` is with the entity `other`.
fn involves(touches: &[Touch], other: Id) -> bool {
    touches.iter().any(|touch| touch.other == other)
}

impl Touch {
    fn event(&self, id: Id, phase: ContactPhase) -> Contact {
        let Self { other, point, normal, depth, impulse, .. } = *self;
        Contact { phase, id, other, point, normal, depth, impulse }
    }
}
