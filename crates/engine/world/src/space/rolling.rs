//! Rolling resistance. Rapier has none, so a ball would roll for ever, and a can would creep.

use glam::DVec3;
use rapier3d_f64::prelude::{Collider, RigidBody, RigidBodyHandle};

use super::Physics;
use super::collider::pieces_of;
use super::contacts::RigidContact;
use crate::{DT, Scratch};

/// The rate at which a rolling body's spin decays, in 1/s. It slows a fast body.
const ROLLING_DRAG: f64 = 2.0;
/// The constant deceleration of a rolling body's rim, in m/s². It brings a slow body to rest, and
/// holds a ball on a slope of up to about 1°.
const RIM_DECELERATION: f64 = 0.5;
/// A body that spins on the spot is slowed as if it rolled with this radius, in metres.
const MIN_ROLLING_RADIUS: f64 = 0.01;
/// A slower spin than this, in radians per second, has no reliable axis.
const MIN_SPIN: f64 = 1e-6;

impl Physics {
    /// Slows the spin of every loose, round body that is touching something.
    pub(super) fn resist_rolling(&mut self) {
        let awake = self.rapier.active_bodies();
        let rolling: Scratch<_> = awake
            .filter_map(|(handle, rigid)| Some((handle, self.rolling_arm(handle, rigid)?)))
            .collect();

        let dt = f64::from(DT);
        for (handle, arm) in rolling {
            let rigid = &mut self.rapier.bodies[handle];
            let old_spin = rigid.angvel();
            // The rolling radius is the distance from the contact point to the axis of spin.
            let radius = arm.reject_from(old_spin).length().max(MIN_ROLLING_RADIUS);
            let dragged = old_spin / (1.0 + ROLLING_DRAG * dt);
            let spin = dragged.move_towards(DVec3::ZERO, RIM_DECELERATION / radius * dt);
            rigid.set_angvel(spin, false);

            // Once the spin stops, also remove the linear velocity that came from rolling.
            // Otherwise friction would spin the body up again.
            if spin == DVec3::ZERO {
                rigid.set_linvel(rigid.linvel() - old_spin.cross(arm), false);
            }
        }
    }

    /// The offset from the point that a body rolls on to its centre of mass, in metres. Returns `None`
    /// if the body is not rolling.
    fn rolling_arm(&self, handle: RigidBodyHandle, rigid: &RigidBody) -> Option<DVec3> {
        // A held body is weightless, and only the hand decides how it turns.
        let is_free = rigid.is_dynamic() && rigid.gravity_scale() > 0.0;
        let is_spinning = rigid.angvel().length() > MIN_SPIN;
        let collider = rigid.colliders()[0];
        if !(is_free && is_spinning && can_roll(&self.rapier.colliders[collider]))
            || self.is_constrained(handle)
        {
            return None;
        }

        let pairs = self.rapier.contact_pairs_with(collider);
        let mut contacts = pairs.filter_map(|pair| RigidContact::new(pair, &self.rapier.colliders));
        let contact = contacts.find(|contact| contact.impulse > 0.0)?;
        Some(rigid.center_of_mass() - contact.point.as_dvec3())
    }
}

/// Whether a collider has a piece that is neither a box nor a ramp.
fn can_roll(collider: &Collider) -> bool {
    /// Rapier holds a ramp as a convex hull, so a ramp is recognised by its number of corners. Any
    /// other hull with six corners counts as a ramp too.
    const WEDGE_CORNERS: usize = 6;
    pieces_of(collider.shape()).any(|(_, piece)| {
        let is_a_wedge =
            piece.as_convex_polyhedron().is_some_and(|hull| hull.points().len() == WEDGE_CORNERS);
        !is_a_wedge && piece.as_cuboid().is_none()
    })
}
