//! Rolling resistance. Rapier has none, so a ball would roll for ever, and a can would creep.

use glam::DVec3;
use rapier3d_f64::prelude::{Collider, RigidBody, RigidBodyHandle};

use super::Physics;
use super::collider::pieces_of;
use super::rigid_contacts::RigidContact;
use crate::{DT, Scratch};

/// The rate at which a rolling body's spin decays, in 1/s. It slows a fast body.
const ROLLING_DRAG: f64 = 2.0;
/// The constant deceleration of a rolling body's rim, in m/s². It brings a slow body to rest, and
/// holds a ball on a slope of up to about 1°.
const RIM_DECELERATION: f64 = 0.5;
/// A body that spins on the spot is slowed as if it rolled with this radius, in metres.
const MIN_ROLLING_RADIUS: f64 = 0.01;

impl Physics {
    /// Slows the spin of every loose, round body that is touching something.
    pub(super) fn resist_rolling(&mut self) {
        let awake = self.rapier.active_bodies();
        let rolling: Scratch<_> = awake
            .filter_map(|(handle, rigid)| Some((handle, self.rolling_radius(handle, rigid)?)))
            .collect();

        let dt = f64::from(DT);
        for (handle, radius) in rolling {
            let rigid = &mut self.rapier.bodies[handle];
            let dragged = rigid.angvel() / (1.0 + ROLLING_DRAG * dt);
            let spin = dragged.move_towards(DVec3::ZERO, RIM_DECELERATION / radius * dt);
            rigid.set_angvel(spin, false);
        }
    }

    /// The distance in metres from a body's axis of spin to the point that it rolls on. Returns `None`
    /// if the body is not rolling.
    fn rolling_radius(&self, handle: RigidBodyHandle, rigid: &RigidBody) -> Option<f64> {
        // A held body is weightless, and only the hand decides how it turns.
        let is_free = rigid.is_dynamic() && rigid.gravity_scale() > 0.0;
        let collider = rigid.colliders()[0];
        if !is_free || !can_roll(&self.rapier.colliders[collider]) || self.has_joints(handle) {
            return None;
        }

        let axis = rigid.angvel().try_normalize()?;
        let pairs = self.rapier.contact_pairs_with(collider);
        let mut contacts = pairs.filter_map(|pair| RigidContact::new(pair, &self.rapier.colliders));
        let contact = contacts.find(|contact| contact.impulse > 0.0)?;
        let arm = contact.point.as_dvec3() - rigid.center_of_mass();
        Some(arm.reject_from_normalized(axis).length().max(MIN_ROLLING_RADIUS))
    }
}

/// Whether any piece of a collider is not a box.
fn can_roll(collider: &Collider) -> bool {
    pieces_of(collider.shape()).any(|(_, piece)| piece.as_cuboid().is_none())
}
