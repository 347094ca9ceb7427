//! Rolling resistance. Rapier has none, so a ball would roll for ever, a can would creep, and a card
//! would rock for ever on the side of a barrel.

use glam::DVec3;
use rapier3d_f64::prelude::{Collider, RigidBody, RigidBodyHandle, ShapeType};

use super::Physics;
use super::collider::{inner_radius, pieces_of};
use super::contacts::RigidContact;
use crate::{DT, GRAVITY, Scratch};

/// The rate at which a rolling body's spin decays, in 1/s. It slows a fast body.
const ROLLING_DRAG: f64 = 2.0;
/// The constant deceleration of a rolling body's rim, in m/s². It brings a slow body to rest, and
/// holds a ball on a slope of up to about 1°.
const RIM_DECELERATION: f64 = 0.5;
/// A body that spins on the spot is slowed as if it rolled with this radius, in metres.
const MIN_ROLLING_RADIUS: f64 = 0.01;
/// A slower spin than this, in radians per second, has no reliable axis.
const MIN_SPIN: f64 = 1e-6;
/// Rapier keeps a contact where it is until the body has turned by this many radians.
const CONTACT_REUSE_ANGLE: f64 = 1.0_f64.to_radians();

impl Physics {
    /// Damps the spin of every loose box that presses on something curved.
    ///
    /// As a box rocks on a surface of radius R, the true contact moves by R for each radian. Rapier's
    /// contact lags behind it, by one tick's turn plus [`CONTACT_REUSE_ANGLE`]. The box's weight on that
    /// lever would keep it rocking, so this applies an equal and opposite torque.
    pub(super) fn resist_rocking(&mut self) {
        let awake = self.rapier.active_bodies();
        let rocking: Scratch<_> = awake
            .filter_map(|(handle, rigid)| Some((handle, self.rocking_radius(handle, rigid)?)))
            .collect();

        let dt = f64::from(DT);
        for (handle, radius) in rocking {
            let rigid = &mut self.rapier.bodies[handle];
            let spin = rigid.angvel();
            let (axis, spin_rate) = spin.normalize_and_length();
            let lever = radius * (spin_rate * dt + CONTACT_REUSE_ANGLE);
            let torque = rigid.mass() * f64::from(GRAVITY) * lever;

            let inverse_inertia = rigid.mass_properties().effective_world_inv_inertia;
            let deceleration = inverse_inertia.mul_vec(axis * torque).dot(axis);
            rigid.set_angvel(spin.move_towards(DVec3::ZERO, deceleration * dt), false);
        }
    }

    /// The radius of the curved body that a box is rocking on, in metres. Returns `None` if `rigid` is
    /// not a spinning box, or presses on nothing curved.
    fn rocking_radius(&self, handle: RigidBodyHandle, rigid: &RigidBody) -> Option<f64> {
        let colliders = &self.rapier.colliders;
        if !self.spins_freely(handle, rigid) || can_roll(&colliders[rigid.colliders()[0]]) {
            return None;
        }
        self.rapier.contact_pairs_with(rigid.colliders()[0]).find_map(|pair| {
            // This also skips a pair whose other collider has been removed since the last step.
            RigidContact::new(pair, colliders).filter(|contact| contact.impulse > 0.0)?;
            let both = [pair.collider1, pair.collider2].map(|handle| &colliders[handle]);
            both.into_iter().find(|collider| is_curved(collider)).map(inner_radius)
        })
    }

    /// Whether a body is spinning, and no hand or joint decides how it turns.
    fn spins_freely(&self, handle: RigidBodyHandle, rigid: &RigidBody) -> bool {
        // A held body is weightless.
        let is_free = rigid.is_dynamic() && rigid.gravity_scale() > 0.0;
        is_free && rigid.angvel().length() > MIN_SPIN && !self.is_constrained(handle)
    }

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
        if !self.spins_freely(handle, rigid) {
            return None;
        }
        let collider = rigid.colliders()[0];
        if !can_roll(&self.rapier.colliders[collider]) {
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
        !is_a_wedge && !matches!(piece.shape_type(), ShapeType::Cuboid | ShapeType::RoundCuboid)
    })
}

/// Whether a collider has a piece that is a ball, a capsule or a cylinder.
fn is_curved(collider: &Collider) -> bool {
    pieces_of(collider.shape()).any(|(_, piece)| {
        matches!(piece.shape_type(), ShapeType::Ball | ShapeType::Capsule | ShapeType::Cylinder)
    })
}
