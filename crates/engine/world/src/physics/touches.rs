//! Finds what one body touches, and how hard.
//!
//! Rapier knows the contacts that it solves, which are those of dynamic bodies. Any other contact is
//! found by comparing outlines.

use std::f32::consts::PI;

use glam::Vec3;

use crate::math::lift;
use crate::navigation::crowd::separation_direction;
use crate::player::patrol::Patrol;
use crate::space::character_controller::Walker;
use crate::space::{
    Body, Contacts, DENSITY, Gap, Mask, Motion, RigidContact, SOLE_FRACTION, Solid, TOUCHING_GAP,
    Touch,
};
use crate::{Id, PrefabId, Scene, Scratch, World};

/// A contact continues across a gap of up to this fraction of the body's width, so that it does not
/// end when the two bodies are pushed apart until they only just touch.
const SKIN: f32 = 0.01;
/// A contact whose normal is this near to vertical is with the floor. It is the cosine of 50°.
const MIN_FLOOR_COSINE: f32 = 0.64;
/// Meeting the floor is a contact only at this speed or more, in m/s. Standing on it is not one.
const MIN_LANDING_SPEED: f32 = 0.4;

/// An entity that listens for contacts.
pub(super) struct Listener<'a> {
    world: &'a World,
    scene: &'a Scene,
    own: Solid,
    told_of: Mask,
    /// The velocity before any collision in this tick, in m/s.
    last_velocity: Vec3,
    /// The last tick's touches.
    previous: &'a [Touch],
    /// Whether the entity's mover steers by its contacts. Such a mover walks into things on purpose, so
    /// only a real overlap of its outline counts as a touch.
    needs_overlap: bool,
}

impl<'a> Listener<'a> {
    /// Creates the listener for the entity `id`, whose touches in the last tick were `previous`.
    /// Returns `None` if the entity has no [`Contacts`] or no body.
    pub fn new(world: &'a World, scene: &'a Scene, id: Id, previous: &'a [Touch]) -> Option<Self> {
        let Contacts { told_of, last_velocity, .. } = *world.read(id)?;
        let PrefabId(prefab) = world.get(id)?;
        let needs_overlap = scene.prefabs[prefab].mover.is_some_and(|mover| mover.listens);
        Some(Self {
            world,
            scene,
            own: world.solid(id)?,
            told_of,
            last_velocity,
            previous,
            needs_overlap,
        })
    }

    /// Returns one touch for each entity that the listener's body touches, in id order.
    ///
    /// Touches have two sources. Rapier reports the contacts that it solves, which involve a
    /// dynamic body. The rest are found by comparing the bodies' outlines, as seen from above.
    pub fn touches(&self) -> Scratch<Touch> {
        let own = &self.own;
        let reach = own.outline.bounding_radius() + own.body.size.x * SKIN;
        let mask = self.told_of.union(own.body.blocked_by);
        // The player's body passes through what they hold.
        let query_mask = if own.id == Id::PLAYER { mask.past_held() } else { mask };
        let nearby = self.world.solids_near(own.outline.centre, reach, self.heights(), query_mask);

        let by_outline =
            nearby.iter().filter(|other| other.id != own.id && !self.is_left_to_rapier(other.body));
        let mut touches: Scratch<_> =
            by_outline.filter_map(|other| self.touch_by_outline(other)).collect();
        // A body has one solid for each part or triangle, and only its first touch is kept.
        touches.dedup_by_key(|touch| touch.other);

        // Merge in rapier's contacts. A body that both methods find gets the larger impulse.
        for contact in self.world.space.physics.contacts(own.id, own.body) {
            let Some(other) =
                self.world.get::<Body>(contact.other).filter(|other| mask.has(other.category))
            else {
                continue;
            };
            match touches.binary_search_by_key(&contact.other, |touch| touch.other) {
                Ok(index) => touches[index].impulse = touches[index].impulse.max(contact.impulse),
                // This listener counts only overlaps of its outline, so rapier cannot add a touch.
                Err(_) if self.needs_overlap => {}
                Err(index) => {
                    if let Some(touch) = self.touch_by_rapier(contact, other) {
                        touches.insert(index, touch);
                    }
                }
            }
        }
        touches
    }

    /// The range of heights in which the listener's outline can touch others. Its lowest part is
    /// left out, so that the floor is not a contact.
    fn heights(&self) -> [f32; 2] {
        [self.own.bottom + self.own.body.size.y * SOLE_FRACTION, self.own.top]
    }

    /// Whether contacts with `other` come only from rapier, and not from comparing outlines.
    ///
    /// That is so when rapier collides the two bodies' real shapes: at least one is dynamic, and
    /// neither passes through the other. The exception is a kinematic listener, which is moved by
    /// its outline and so needs both sorts of contact.
    fn is_left_to_rapier(&self, other: Body) -> bool {
        let own = self.own.body;
        // Whether `body` lets rapier collide it with `other`. Only a dynamic body's mask is
        // consulted.
        let allows_collision = |body: Body, other: Body| {
            body.motion != Motion::Dynamic || body.blocked_by.has(other.category)
        };
        let has_a_dynamic_body = own.motion == Motion::Dynamic || other.motion == Motion::Dynamic;
        own.motion != Motion::Kinematic
            && has_a_dynamic_body
            && allows_collision(own, other)
            && allows_collision(other, own)
    }

    /// Converts one of rapier's contacts, unless it is only the floor that the listener stands on.
    fn touch_by_rapier(&self, contact: RigidContact, other: Body) -> Option<Touch> {
        let RigidContact { other: other_id, point, normal, depth, impulse, .. } = contact;
        let closing_speed = (self.world.velocity(other_id) - self.last_velocity).dot(normal);
        let is_resting_on_floor = normal.y > MIN_FLOOR_COSINE && closing_speed < MIN_LANDING_SPEED;
        if is_resting_on_floor {
            return None;
        }

        // Rapier spreads a collision over two ticks: it slows a body just enough to arrive, and
        // then stops it. The first event must report the whole impulse. So a new touch also gets
        // the impulse that will remove the closing speed that is left.
        let velocity_at_point = |body: Body| {
            if body.is_in_the_crowd() {
                Vec3::ZERO
            } else {
                self.world.space.physics.velocity_at(body, point)
            }
        };
        let speed_left = (velocity_at_point(other) - velocity_at_point(self.own.body)).dot(normal);
        let is_new = !involves(self.previous, other_id);
        let impulse_to_come = if is_new { self.impulse_to_stop(other_id, speed_left) } else { 0.0 };

        Some(Touch {
            other: other_id,
            point,
            normal,
            depth: positive_part(depth),
            impulse: impulse + impulse_to_come,
            closing_speed: positive_part(closing_speed),
            blocks: self.own.body.blocked_by.has(other.category),
            is_reported: self.told_of.has(other.category),
        })
    }

    /// Compares the listener's outline with one solid, as seen from above. Returns their touch, or
    /// `None` if they are apart.
    fn touch_by_outline(&self, other: &Solid) -> Option<Touch> {
        let is_reported = self.told_of.has(other.body.category);
        let (gap, height) = match other.triangle {
            // A body is kept out of a mesh by its own movement, so only a report needs the contact.
            Some(_) if !is_reported => return None,
            Some(_) => self.gap_to_triangle(other)?,
            None => self.gap_to_outline(other)?,
        };

        // Decide how wide a gap still counts as touching. An existing touch gets a margin, the
        // skin, so that it does not flicker. So does any touch with a mesh, whose triangles have no
        // inside to overlap.
        let is_new = !involves(self.previous, other.id);
        let skin =
            if is_new && other.triangle.is_none() { 0.0 } else { self.own.body.size.x * SKIN };

        // A walker stops exactly at a surface, so even a new touch allows a tiny gap, unless this
        // listener counts only real overlaps.
        let max_gap = if self.needs_overlap { skin } else { skin.max(TOUCHING_GAP) };
        if gap.distance >= max_gap {
            return None;
        }

        let normal = lift(gap.normal, 0.0);
        // The speed at which the two approach, if the listener moves at `velocity`.
        let closing_from = |velocity: Vec3| (self.world.velocity(other.id) - velocity).dot(normal);
        let closing_speed = positive_part(closing_from(self.world.velocity(self.own.id)));
        // A walker that has just been stopped came in faster than it moved in this tick.
        let impact_speed = if is_new {
            closing_speed.max(closing_from(self.last_velocity))
        } else {
            closing_speed
        };
        Some(Touch {
            other: other.id,
            point: lift(gap.point, height),
            normal,
            depth: positive_part(-gap.distance),
            impulse: self.impulse_to_stop(other.id, impact_speed),
            closing_speed,
            blocks: self.own.body.blocked_by.has(other.body.category),
            is_reported,
        })
    }

    /// The gap to a solid that is not a triangle, and the height at which the two would meet. Returns
    /// `None` if they have no heights in common.
    fn gap_to_outline(&self, other: &Solid) -> Option<(Gap, f32)> {
        let own = &self.own;
        let mut gap = other.outline.gap_to(&own.outline);

        // Two movable bodies on exactly the same spot have no direction between them, so one is
        // derived from their ids.
        if other.outline.centre == own.outline.centre && other.body.motion != Motion::Fixed {
            gap.normal = separation_direction(other.id, own.id);
        }

        let [own_low, own_high] = self.heights();
        let low = own_low.max(other.bottom);
        let high = own_high.min(other.top_near(own.outline.centre));
        (low < high).then_some((gap, low.midpoint(high)))
    }

    /// Returns the gap between the listener and a mesh triangle, and the height at which the two
    /// meet. The listener is treated as an upright cylinder, and the height is that of its middle.
    /// Returns `None` if the triangle cannot obstruct that cylinder.
    fn gap_to_triangle(&self, other: &Solid) -> Option<(Gap, f32)> {
        let own = &self.own;
        let size = own.body.size;
        let walker = Walker::new(size, size.y * SOLE_FRACTION, Mask::ALL);
        let to_centre = walker.gap_to(other, lift(own.outline.centre, own.bottom))?;

        // That gap is measured to the cylinder's axis. Subtract the radius to measure it to the
        // side.
        let gap = Gap { distance: to_centre.distance - walker.radius, ..to_centre };
        Some((gap, own.bottom.midpoint(own.top)))
    }

    /// The impulse, in newton-seconds, that stops the listener and `other` from approaching at
    /// `speed`. It is zero if neither of them can be slowed.
    fn impulse_to_stop(&self, other: Id, speed: f32) -> f32 {
        let inverse_mass = self.inverse_mass(self.own.id) + self.inverse_mass(other);
        if inverse_mass > 0.0 { positive_part(speed) / inverse_mass } else { 0.0 }
    }

    /// One over an entity's mass in kilograms. It is zero for scenery and platforms, which nothing
    /// slows.
    fn inverse_mass(&self, id: Id) -> f32 {
        let Some(body) = self.world.get::<Body>(id) else { return 0.0 };
        match body.motion {
            Motion::Fixed => 0.0,
            Motion::Kinematic if self.world.read::<Patrol>(id).is_some() => 0.0,
            Motion::Dynamic if self.world.space.physics.is_pinned(body) => 0.0,
            Motion::Dynamic => self.world.space.physics.mass(body).recip(),
            Motion::Kinematic => {
                // Estimate the mass as that of a solid cylinder of the same size.
                let prefab = self.world.get(id).map(|PrefabId(index)| &self.scene.prefabs[index]);
                // The prefab's size is used, so that crouching does not make the player lighter.
                let size = prefab.map_or(body.size, |prefab| prefab.size);
                let cylinder_volume = PI / 4.0 * size.element_product();
                (cylinder_volume * DENSITY as f32).recip()
            }
        }
    }
}

/// Like `max(0.0)`, but never returns -0.0. The optimiser is free to make `max` keep either zero,
/// and the sign would show in a trace.
fn positive_part(value: f32) -> f32 {
    if value > 0.0 { value } else { 0.0 }
}

/// Whether any of `touches` is with the entity `other`.
pub(super) fn involves(touches: &[Touch], other: Id) -> bool {
    touches.iter().any(|touch| touch.other == other)
}
