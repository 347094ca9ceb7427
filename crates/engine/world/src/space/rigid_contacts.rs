//! Reads the contacts that rapier's solver found in the last tick. Everything that reacts to a
//! dynamic body's collisions gets them from here.

use rapier3d_f64::prelude::{ColliderHandle, ColliderSet, ContactPair};

use super::collider::id_of;
use super::{Body, Physics, RigidContact};
use crate::{Id, Scratch};

/// Two bodies that press on each other, or are at most this many metres apart, are touching.
pub(crate) const TOUCHING_GAP: f32 = 0.001;
/// A contact holds a body up if its normal is this near to vertical. It is the cosine of 78°, so
/// that things that are wedged in a heap count.
const MIN_SUPPORT_COSINE: f32 = 0.2;

impl RigidContact {
    /// Summarises a pair of colliders by its deepest point. Returns `None` unless they touch.
    pub(super) fn new(pair: &ContactPair, colliders: &ColliderSet) -> Option<Self> {
        let (manifold, deepest) = pair.find_deepest_contact()?;
        let impulse = pair.total_impulse_magnitude() as f32;
        let depth = -deepest.dist as f32;
        if impulse <= 0.0 && depth < -TOUCHING_GAP {
            return None;
        }

        // A collider that has been removed stays in its pairs until the next step.
        let first = colliders.get(pair.collider1)?;
        let second = colliders.get(pair.collider2)?;
        let shape_from_piece = manifold.subshape_pos1().copied().unwrap_or_default();
        let point = *first.position() * shape_from_piece * deepest.local_p1;
        // Rapier's normals point from the first collider to the second.
        let (_, strongest_normal) = pair.max_impulse();
        let normal = if impulse > 0.0 { strongest_normal } else { manifold.data.normal };
        Some(Self {
            id: id_of(first),
            other: id_of(second),
            point: point.as_vec3(),
            normal: -normal.as_vec3(),
            depth,
            impulse,
        })
    }

    /// Returns the same contact from the point of view of the entity `id`, which must be one of its
    /// two entities.
    fn felt_by(self, id: Id) -> Self {
        if self.id == id { self } else { Self { id, other: self.id, normal: -self.normal, ..self } }
    }

    /// Whether `id` rests on `other`.
    pub fn is_supported_by_other(&self) -> bool {
        self.normal.y > MIN_SUPPORT_COSINE
    }
}

impl Physics {
    /// The body's contacts in the last tick: one for each entity that it touched, in id order.
    pub(crate) fn contacts(&self, id: Id, body: Body) -> Scratch<RigidContact> {
        // Borrowing the buffer at once means that the scene's first contact does not allocate one.
        let mut contacts = Scratch::<RigidContact>::default();
        contacts.reserve(1);
        let Some(rigid) = self.rigid_or_stand_in(id, body) else { return contacts };
        let collider = self.rapier.bodies[rigid].colliders()[0];

        let pairs = self.rapier.contact_pairs_with(collider);
        let latest = pairs.filter_map(|pair| RigidContact::new(pair, &self.rapier.colliders));
        // Rapier keeps only the last substep's contacts, so those of earlier substeps are added.
        let involves_body = |contact: &RigidContact| contact.id == id || contact.other == id;
        let earlier = self.earlier_contacts.iter().copied().filter(involves_body);
        for contact in earlier.chain(latest) {
            add_contact(&mut contacts, contact.felt_by(id));
        }
        contacts
    }

    /// Whether a contact applied an impulse to the body in the last tick.
    pub(crate) fn is_touching(&self, id: Id, body: Body) -> bool {
        self.contacts(id, body).iter().any(|contact| contact.impulse > 0.0)
    }

    /// Copies the contacts that pushed an awake dynamic body in the last substep to
    /// `earlier_contacts`. Rapier overwrites its own contacts in the next substep.
    pub(super) fn keep_substep_contacts(&mut self) {
        let rapier = &self.rapier;
        let is_awake = |collider: ColliderHandle| {
            let rigid = rapier.colliders[collider].parent().map(|rigid| &rapier.bodies[rigid]);
            rigid.is_some_and(|rigid| rigid.is_dynamic() && !rigid.is_sleeping())
        };
        for pair in rapier.contact_pairs() {
            let has_pushed = pair.total_impulse_magnitude() > 0.0;
            if has_pushed && (is_awake(pair.collider1) || is_awake(pair.collider2)) {
                self.earlier_contacts.extend(RigidContact::new(pair, &rapier.colliders));
            }
        }
    }
}

/// Adds a contact to a list that is sorted by `other`. Two contacts with one entity become the
/// stronger of them, with the sum of their impulses.
fn add_contact(contacts: &mut Vec<RigidContact>, new: RigidContact) {
    match contacts.binary_search_by_key(&new.other, |contact| contact.other) {
        Ok(index) => {
            let old = contacts[index];
            let stronger = if new.impulse > old.impulse { new } else { old };
            contacts[index] = RigidContact { impulse: old.impulse + new.impulse, ..stronger };
        }
        Err(index) => contacts.insert(index, new),
    }
}
