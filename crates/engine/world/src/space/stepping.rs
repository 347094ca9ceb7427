//! Advances rapier by one tick.
//!
//! Rapier predicts the contacts between moving bodies from their linear velocities alone. The tip of
//! a swung bat would therefore pass through a ball, so a tick in which that could happen is split
//! into substeps.

use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::bounding_volume::BoundingVolume;
use rapier3d_f64::prelude::{
    ActiveHooks, Collider, ColliderHandle, ContactModificationContext, PairFilterContext,
    PhysicsHooks, QueryFilter, RigidBody, RigidBodyHandle, SolverFlags,
};

use super::collider::{id_of, inner_radius, outer_radius};
use super::rapier::{CCD_PREDICTION, PREDICTION_DISTANCE};
use super::{Body, IgnoredPairs, Physics, mesh_contacts};
use crate::{DT, Id, Scratch};

/// The farthest that a body's spin may carry any point of it in one substep, in metres.
const MAX_SUBSTEP_TRAVEL: f64 = 0.03;
/// Enough substeps for a tip that moves at 43 m/s. A faster one takes longer substeps.
const MAX_SUBSTEPS: f64 = 16.0;
/// Two bodies may overlap by this fraction of their combined inner radii, and still be pushed apart
/// to the sides that they came from.
const SAFE_OVERLAP_FRACTION: f64 = 0.5;
/// Spin that carries no point farther than this many metres in a tick never needs substeps.
const NEGLIGIBLE_TRAVEL: f64 = 0.015;

/// The callbacks through which rapier lets us skip a pair of colliders, or change their contacts.
struct Hooks<'a> {
    ignored: &'a IgnoredPairs,
}

impl PhysicsHooks for Hooks<'_> {
    fn filter_contact_pair(&self, pair: &PairFilterContext<'_>) -> Option<SolverFlags> {
        let first = id_of(&pair.colliders[pair.collider1]);
        let second = id_of(&pair.colliders[pair.collider2]);
        let is_ignored = self.ignored.has(first, second) || self.ignored.has(second, first);
        (!is_ignored).then(SolverFlags::default)
    }

    /// Rapier calls this only for the contacts of a mesh.
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext<'_>) {
        mesh_contacts::correct(context);
    }
}

impl Physics {
    /// Lets the dynamic `body` of the entity `id` pass through `other` in the next step.
    pub(crate) fn ignore_pair(&self, id: Id, body: Body, other: Id, pairs: &mut IgnoredPairs) {
        pairs.add(id, self.collider_of(body), other);
    }

    /// Advances every body by one tick.
    pub(crate) fn step(&mut self, mut ignored: IgnoredPairs) {
        ignored.sort();
        self.set_filtering(&ignored, true);
        self.resist_rolling();
        self.resist_rocking();
        self.earlier_contacts.clear();

        let spin_travel = self.longest_risky_spin();
        if spin_travel == 0.0 {
            self.step_rapier(&ignored);
        } else {
            self.step_in_parts(spin_travel, &ignored);
        }

        self.set_filtering(&ignored, false);
    }

    /// Turns the filtering hook on or off for the dynamic bodies in `ignored`. Rapier asks about a pair
    /// only if one of its colliders has that hook, which slows all of that collider's contacts.
    fn set_filtering(&mut self, ignored: &IgnoredPairs, is_on: bool) {
        for collider in ignored.colliders() {
            let collider = &mut self.rapier.colliders[collider];
            let mut hooks = collider.active_hooks();
            hooks.set(ActiveHooks::FILTER_CONTACT_PAIRS, is_on);
            collider.set_active_hooks(hooks);
        }
    }

    /// Runs one step of rapier, and then puts back any body that passed through scenery.
    fn step_rapier(&mut self, ignored: &IgnoredPairs) {
        let starts = self.dynamic_poses();
        self.rapier.step_with_events(&Hooks { ignored }, &());
        self.undo_tunnelling(&starts, ignored);
    }

    /// Runs one tick as several substeps, so that a spinning body cannot pass through another.
    /// `spin_travel` is the farthest that spin moves a point of such a body in the whole tick, in
    /// metres.
    fn step_in_parts(&mut self, spin_travel: f64, ignored: &IgnoredPairs) {
        let count = (spin_travel / MAX_SUBSTEP_TRAVEL).ceil().clamp(2.0, MAX_SUBSTEPS);
        let whole_tick = self.rapier.integration_parameters;
        let parameters = &mut self.rapier.integration_parameters;
        parameters.dt /= count;
        parameters.normalized_prediction_distance = PREDICTION_DISTANCE + spin_travel / count;
        // The solver starts from the previous step's impulses. Those were for a whole tick, so they
        // are scaled down for the first substep only.
        parameters.warmstart_coefficient /= count;

        let journeys = self.kinematic_journeys();
        for substep in 1..=count as u32 {
            if substep > 1 {
                self.keep_substep_contacts();
                self.rapier.integration_parameters.warmstart_coefficient =
                    whole_tick.warmstart_coefficient;
            }
            let fraction = f64::from(substep) / count;
            for &(handle, [from, to]) in journeys.iter() {
                self.rapier.bodies[handle].set_next_kinematic_position(from.lerp(&to, fraction));
            }
            self.step_rapier(ignored);
        }
        self.rapier.integration_parameters = whole_tick;
    }

    /// Each kinematic body that moves in this tick, with its poses at the start and at the end.
    fn kinematic_journeys(&self) -> Scratch<(RigidBodyHandle, [Isometry; 2])> {
        let bodies = self.rapier.rigid_bodies();
        bodies
            .filter(|(_, rigid)| rigid.is_kinematic() && rigid.position() != rigid.next_position())
            .map(|(handle, rigid)| (handle, [*rigid.position(), *rigid.next_position()]))
            .collect()
    }

    /// Finds the bodies that spin fast enough to pass through another movable body in this tick.
    /// Returns the farthest that spin moves any point of them, in metres, or zero if there are no
    /// such bodies.
    fn longest_risky_spin(&self) -> f64 {
        let mut longest = 0.0;
        for (_, rigid) in self.rapier.active_bodies().filter(|(_, rigid)| rigid.is_dynamic()) {
            let handle = rigid.colliders()[0];
            let collider = &self.rapier.colliders[handle];
            // A ball covers the same space however it spins.
            if collider.shape().as_ball().is_some() {
                continue;
            }
            let travel = rigid.angvel().length() * outer_radius(collider) * f64::from(DT);
            if travel > NEGLIGIBLE_TRAVEL.max(longest)
                && self.could_spin_through(rigid, handle, travel)
            {
                longest = travel;
            }
        }
        longest
    }

    /// Whether a spinning body could sink so deep into a movable body nearby that the solver would
    /// push it out on the wrong side. Spin moves its points by up to `travel` metres in this tick.
    ///
    /// Fixed bodies are not tested, because rapier's own sweeps handle them.
    fn could_spin_through(&self, rigid: &RigidBody, handle: ColliderHandle, travel: f64) -> bool {
        let collider = &self.rapier.colliders[handle];
        let safe_overlap = |collider: &Collider| inner_radius(collider) * SAFE_OVERLAP_FRACTION;
        // Each of the two bodies can absorb some overlap. `excess` is what the other one must
        // absorb.
        let excess = travel - safe_overlap(collider);
        if excess <= 0.0 {
            return false;
        }

        let own_reach = travel + rigid.linvel().length() * f64::from(DT);
        let own_bounds = collider.compute_aabb().loosened(own_reach);
        let others = QueryFilter::exclude_fixed()
            .groups(collider.collision_groups())
            .exclude_collider(handle);
        let mut nearby =
            self.rapier.intersect_aabb_conservative(own_bounds.loosened(CCD_PREDICTION), others);
        nearby.any(|(_, other)| {
            let velocity = other.parent().map(|parent| self.rapier.bodies[parent].linvel());
            let other_reach = velocity.unwrap_or_default().length() * f64::from(DT);
            excess > safe_overlap(other)
                && other.compute_aabb().loosened(other_reach).intersects(&own_bounds)
        })
    }
}
