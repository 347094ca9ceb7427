//! Attaches a body to the world, or to another body, with a hinge or a slider.
//!
//! A door fits its frame so closely that contacts would jam it. So a jointed body does not collide
//! with its *frame*, which is the scenery that it starts beside. Instead, the joint's limits are
//! narrowed to where the frame really is in the way.

use std::f32::consts::TAU;

use glam::{DQuat, DVec3, Quat, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::bounding_volume::BoundingVolume;
use rapier3d_f64::parry::query::{contact, distance};
use rapier3d_f64::prelude::{
    Collider, GenericJoint, GenericJointBuilder, JointAxesMask, JointAxis, Ray, RigidBodyBuilder,
};

use super::collider::{centre_pose, handle, id_of, isometry, query_filter};
use super::{Body, Mask, Physics};
use crate::{Id, Pose};

/// Scenery within this many metres of a jointed body at its start is its frame. The body may also
/// graze its frame by this much.
const FRAME_GAP: f32 = 0.02;
/// A body is sunk in its frame if they overlap by more than this many metres.
const MIN_SUNK_DEPTH: f64 = 0.002;
/// A hinge's arc is traced as straight rays that each span this many radians.
const ARC_STEP: f32 = 0.05;
/// How far the path of a slider with no limits is traced, in metres.
const MAX_SLIDE: f32 = 1000.0;
/// Rapier's angles wrap at half a turn, so a hinge's limits are given relative to the nearest
/// multiple of this many radians.
const HINGE_WINDOW_STEP: f32 = TAU / 4.0;
/// A limit that is farther than this many radians from that multiple is given as this far, and moves
/// on as the hinge turns.
const HINGE_WINDOW_REACH: f32 = 2.9;
/// Sample points that are nearer to a hinge than this fraction of the farthest one are not traced.
const MIN_RELATIVE_ARM: f32 = 0.4;

/// Describes the joint between a body and the world. A *position* is the joint's coordinate, in
/// radians for a hinge and in metres for a slider.
#[derive(Clone, Copy)]
pub(crate) struct Mounting {
    /// The body's pose at position 0.
    pub start: Pose,
    /// A point on the axis, in the body's own frame.
    pub anchor: Vec3,
    /// The unit direction of the axis, in the body's own frame.
    pub axis: Vec3,
    pub is_hinge: bool,
    /// The current position.
    pub position: f32,
    /// The minimum and maximum position.
    pub limits: Option<[f32; 2]>,
    /// The body's linear and angular damping, in 1/s.
    pub damping: f32,
    /// The body that the joint is fixed to, or `None` for the world.
    pub carrier: Option<Carrier>,
}

/// A body that a joint is fixed to. It is also the joint's frame.
#[derive(Clone, Copy)]
pub(crate) struct Carrier {
    pub body: Body,
    /// The jointed body's pose at position 0, relative to the carrier.
    pub carrier_from_start: Pose,
}

impl Mounting {
    /// The perpendicular from the hinge's axis to a point of the body.
    fn arm(&self, point: Vec3) -> Vec3 {
        (point - self.anchor).reject_from_normalized(self.axis)
    }

    /// Where a point of the body is in world space when the joint is at `position`.
    fn point_at(&self, point: Vec3, position: f32) -> Vec3 {
        let moved = if self.is_hinge {
            self.anchor + Quat::from_axis_angle(self.axis, position) * (point - self.anchor)
        } else {
            point + self.axis * position
        };
        self.start.transform(moved)
    }

    /// How far the joint can move from position 0 toward the position `end` before the body hits
    /// `frame`, which is the scenery beside it. The result is in radians or metres, and is never
    /// negative.
    ///
    /// Only the path of one sample `point` of the body is tested, as a series of short rays. The
    /// point lies `inset` inside the body's surface along each axis, so the surface hits the frame
    /// a little before the point does.
    fn free_travel(&self, frame: &[&Collider], point: Vec3, inset: Vec3, end: f32) -> f32 {
        // Each ray covers `step`, and the surface is ahead of the point by `surface_lead`. Both are
        // in radians for a hinge, and in metres for a slider.
        let (step, surface_lead) = if self.is_hinge {
            let arm = self.arm(point);
            let direction = self.axis.cross(arm) / arm.length();
            (ARC_STEP, direction.abs().dot(inset) / arm.length())
        } else {
            (MAX_SLIDE, self.axis.abs().dot(inset))
        };

        let world_point = |travel: f32| self.point_at(point, travel.copysign(end)).as_dvec3();
        let travels = (0..).map(|index| index as f32 * step);
        // A hinge that can make one whole turn can make any number.
        let farthest = if self.is_hinge { end.abs().min(TAU) } else { end.abs() };
        for travel in travels.take_while(|&travel| travel < farthest + surface_lead) {
            let from = world_point(travel);
            let ray = Ray::new(from, world_point(travel + step) - from);
            let hits = frame
                .iter()
                .filter_map(|piece| piece.shape().cast_ray(piece.position(), &ray, 1.0, true));
            if let Some(fraction) = hits.min_by(f64::total_cmp) {
                return (travel + step * fraction as f32 - surface_lead).clamp(0.0, end.abs());
            }
        }
        end.abs()
    }

    /// Builds the rapier joint that attaches the body to the world. A hinge with limits is only
    /// correct near `position`, so [`Physics::update_limits`] rebuilds it as it turns.
    fn joint(&self, position: f32) -> GenericJoint {
        let (locked_axes, free_axis) = if self.is_hinge {
            (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX)
        } else {
            (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX)
        };
        // Rapier's angles wrap at half a turn. So a limited hinge is measured from a `zero` near
        // its present position, and its limits are clamped to within `reach` of that.
        let (zero, reach) = if self.is_hinge && self.limits.is_some() {
            ((position / HINGE_WINDOW_STEP).round() * HINGE_WINDOW_STEP, HINGE_WINDOW_REACH)
        } else {
            (0.0, f32::MAX)
        };

        // Rapier's joints turn about, or slide along, the X axis of their frames.
        let x_to_axis = DQuat::from_rotation_arc(DVec3::X, self.axis.as_dvec3().normalize());
        let on_body = Isometry::from_parts(self.anchor.into(), x_to_axis);
        let on_world =
            on_body * Isometry::from_parts(DVec3::ZERO, DQuat::from_rotation_x(zero.into()));
        let joint = GenericJointBuilder::new(locked_axes).local_frame2(on_body);
        let joint = match self.carrier {
            Some(carrier) => joint
                .local_frame1(isometry(carrier.carrier_from_start) * on_world)
                .contacts_enabled(false),
            None => joint.local_frame1(on_world),
        };

        let relative = |limit: f32| f64::from((limit - zero).clamp(-reach, reach));
        match self.limits {
            Some(limits) => joint.limits(free_axis, limits.map(relative)).build(),
            None => joint.build(),
        }
    }
}

impl Physics {
    /// Joins `body` to the world, and turns off its collisions with its frame. Returns the
    /// limits, narrowed to where the frame is in the way.
    pub(crate) fn mount(&mut self, body: Body, mounting: Mounting) -> Option<[f32; 2]> {
        if let Some(carrier) = mounting.carrier {
            return self.mount_on_carrier(body, carrier.body, mounting);
        }
        let frame = self.find_frame(body, mounting.start);
        let limits = self.limits_within_frame(&frame, body, &mounting);
        let frame_bodies = Vec::from_iter(frame.iter().filter_map(|piece| piece.parent()));

        let anchor = RigidBodyBuilder::fixed().pose(isometry(mounting.start));
        let anchor = self.rapier.insert_body(anchor);
        let joint = Mounting { limits, ..mounting }.joint(mounting.position);
        self.rapier.insert_impulse_joint(anchor, handle(body), joint);

        let rigid = self.rigid_mut(body);
        rigid.set_linear_damping(mounting.damping.into());
        rigid.set_angular_damping(mounting.damping.into());

        for frame_body in frame_bodies {
            self.disable_collision(body, frame_body);
        }
        limits
    }

    /// Like [`Self::mount`], for a joint whose frame is the body `carrier`. Rapier's damping would
    /// resist the carrier's own motion, so the caller must damp this joint.
    fn mount_on_carrier(
        &mut self,
        body: Body,
        carrier: Body,
        mounting: Mounting,
    ) -> Option<[f32; 2]> {
        // A platform has moved on in this tick, but its collider does so only in the physics step.
        let offset = mounting.carrier.map_or(Pose::IDENTITY, |carrier| carrier.carrier_from_start);
        let at_collider = Mounting { start: self.pose(carrier) * offset, ..mounting };
        let limits = self.limits_within_frame(&[self.collider(carrier)], body, &at_collider);

        let joint = Mounting { limits, ..mounting }.joint(mounting.position);
        self.rapier.insert_impulse_joint(handle(carrier), handle(body), joint);
        limits
    }

    /// Rebuilds a body's rapier joint if its limits have changed.
    ///
    /// Rapier measures angles only up to half a turn each way. So a hinge's limits are given relative
    /// to the nearest quarter turn, and must move on with the hinge.
    pub(crate) fn update_limits(&mut self, body: Body, mounting: Mounting) {
        let wanted = mounting.joint(mounting.position);
        let Some(mount) = self.mount_of(body) else { return };
        let bounds = |joint: &GenericJoint| joint.limits.map(|limits| [limits.min, limits.max]);
        let has_changed = self.rapier.impulse_joints.get(mount).is_some_and(|current| {
            current.data.local_frame1 != wanted.local_frame1
                || bounds(&current.data) != bounds(&wanted)
        });
        if has_changed && let Some(joint) = self.rapier.impulse_joints.get_mut(mount, false) {
            joint.data = wanted;
        }
    }

    /// The entities of a mounted body's frame that the body overlaps. The frame is the scenery that
    /// the body starts beside, and does not collide with.
    pub(crate) fn frame_sunk_in(&self, body: Body) -> impl Iterator<Item = Id> {
        let own = self.collider(body);
        let overlaps = move |piece: &Collider| {
            let contact =
                contact(own.position(), own.shape(), piece.position(), piece.shape(), 0.0);
            contact.ok().flatten().is_some_and(|contact| contact.dist < -MIN_SUNK_DEPTH)
        };
        let joints = self.rapier.impulse_joints.attached_joints(handle(body));
        // `mount` links the body to each piece of its frame with a joint that disables collisions.
        // The hinge or slider itself leads to the carrier, or to an anchor with no collider.
        let joints = joints.filter(move |&(_, second_body, ..)| second_body == handle(body));
        let colliders = joints.flat_map(|(other, ..)| self.rapier.bodies[other].colliders());
        let colliders = colliders.map(|&collider| &self.rapier.colliders[collider]);
        colliders.filter(move |piece| overlaps(piece)).map(id_of)
    }

    /// The fixed colliders within [`FRAME_GAP`] of the body at `start`, in id order.
    fn find_frame(&self, body: Body, start: Pose) -> Vec<&Collider> {
        let shape = self.collider(body).shape();
        let pose = centre_pose(body, start);
        let is_close = |other: &Collider| {
            let gap = distance(&pose, shape, other.position(), other.shape());
            gap.is_ok_and(|gap| gap.distance < FRAME_GAP.into())
        };

        let bounds = BoundingVolume::loosened(&shape.compute_aabb(&pose), FRAME_GAP.into());
        let candidates = self.rapier.intersect_aabb_conservative(bounds, query_filter(Mask::ALL));
        let mut frame: Vec<_> = candidates
            .map(|(_, collider)| collider)
            .filter(|collider| self.is_fixed(collider) && is_close(collider))
            .collect();
        frame.sort_unstable_by_key(|collider| id_of(collider));
        frame
    }

    /// Returns the mounting's limits, narrowed to where the body would hit `frame`. It traces the
    /// paths of sample points from all over the body, apart from those near a hinge's axis. Returns
    /// `None` if the mounting has no limits and the frame is never in the way.
    fn limits_within_frame(
        &self,
        frame: &[&Collider],
        body: Body,
        mounting: &Mounting,
    ) -> Option<[f32; 2]> {
        let inset = (body.size / 2.0).min(Vec3::splat(FRAME_GAP));
        let mut points = sample_lattice(body.size, inset);
        let arm_length = |point: Vec3| mounting.arm(point).length();
        let longest_arm = points.iter().copied().map(arm_length).fold(FRAME_GAP, f32::max);
        let is_in_body =
            |point| self.nearest_point(body, Pose::IDENTITY, point).distance(point) < 1e-4;
        points.retain(|&point| is_in_body(point));

        // A drawer may be sunk in a solid chest, so a solid that encloses the body does not limit
        // it.
        let encloses_a_point = |piece: &Collider| {
            let mut world_points = points.iter().map(|&point| mounting.start.transform(point));
            world_points.any(|point| piece.shape().contains_point(piece.position(), point.into()))
        };
        let can_limit =
            |piece: &&Collider| piece.shape().as_trimesh().is_some() || !encloses_a_point(piece);
        let frame = Vec::from_iter(frame.iter().copied().filter(can_limit));

        if mounting.is_hinge {
            points.retain(|&point| arm_length(point) > longest_arm * MIN_RELATIVE_ARM);
        }

        // In each direction, the sample point that hits the frame first sets the limit.
        let unlimited = if mounting.is_hinge { TAU } else { MAX_SLIDE };
        let requested = mounting.limits.unwrap_or([-unlimited, unlimited]);
        let [min, max] = requested.map(|end| {
            if frame.is_empty() {
                return end;
            }
            let travels =
                points.iter().map(|&point| mounting.free_travel(&frame, point, inset, end));
            travels.fold(end.abs(), f32::min).copysign(end)
        });
        if [min, max] == requested {
            return mounting.limits;
        }
        Some([min, max])
    }
}

/// A 5×5×5 lattice of points that fills a body's bounding box, less `inset` on each side. The
/// points are in the body's own frame.
fn sample_lattice(size: Vec3, inset: Vec3) -> Vec<Vec3> {
    const STEPS: [f32; 5] = [-1.0, -0.5, 0.0, 0.5, 1.0];
    let half = size / 2.0;

    let mut points = Vec::with_capacity(STEPS.len().pow(3));
    for z in STEPS {
        for y in STEPS {
            for x in STEPS {
                points.push(Vec3::Y * half.y + Vec3::new(x, y, z) * (half - inset));
            }
        }
    }
    points
}
