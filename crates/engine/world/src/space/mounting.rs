//! Fixes a body to the world by a hinge or a slider.
//!
//! A door fits its frame so closely that contacts would jam it. So it has none with the scenery that it
//! starts beside, and the joint's limits are drawn in to where that scenery is really in the way.

use std::f32::consts::TAU;

use glam::{DQuat, DVec3, Quat, Vec3};
use rapier3d_f64::math::Pose as Isometry;
use rapier3d_f64::parry::bounding_volume::BoundingVolume;
use rapier3d_f64::parry::query::distance;
use rapier3d_f64::prelude::{
    Collider, GenericJointBuilder, JointAxesMask, JointAxis, Ray, RigidBodyBuilder,
};

use super::collider::{filter, handle, id_of, isometry, middle};
use super::{Body, Mask, Physics};
use crate::Pose;

/// Metres. Scenery this near to a jointed body at its start is its frame, and it may graze that by as much.
const FRAME_GAP: f32 = 0.02;
/// Radians of a turn that count as straight.
const ARC: f32 = 0.05;
/// Metres that a slider with no limits is followed for, and radians that a hinge can have between its own.
const LONGEST_SLIDE: f32 = 1000.0;
const WIDEST_TURN: f32 = 6.1;

/// How a body is fixed to the world.
pub(crate) struct Mounting {
    /// Where the body is at position 0.
    pub start: Pose,
    /// A point of the axis, and its direction, in the body's own frame.
    pub line: [Vec3; 2],
    pub turns: bool,
    /// In radians or metres.
    pub limits: Option<[f32; 2]>,
    pub damping: f32,
}

impl Mounting {
    /// From a point of the body to the axis of its hinge.
    fn arm(&self, point: Vec3) -> Vec3 {
        (point - self.line[0]).reject_from_normalized(self.line[1])
    }

    /// Where a point of the body is at a position, in the body's frame at its start.
    fn moved(&self, point: Vec3, position: f32) -> Vec3 {
        let [anchor, axis] = self.line;
        match self.turns {
            true => anchor + Quat::from_axis_angle(axis, position) * (point - anchor),
            false => point + axis * position,
        }
    }

    /// How far a point, which lies `inset` under the body's surface, can go toward `end`.
    fn room(&self, frame: &[&Collider], point: Vec3, inset: Vec3, end: f32) -> f32 {
        let (lever, stride) =
            if self.turns { (self.arm(point).length(), ARC) } else { (1.0, LONGEST_SLIDE) };
        let way =
            if self.turns { self.line[1].cross(self.arm(point)) / lever } else { self.line[1] };
        let lead = way.abs().dot(inset) / lever;
        for from in (0..).map(|it| it as f32 * stride).take_while(|&it| it < end.abs() + lead) {
            let [a, b] = [from, from + stride]
                .map(|it| self.start.transform(self.moved(point, it.copysign(end))).as_dvec3());
            let hits = frame.iter().filter_map(|it| {
                it.shape().cast_ray(it.position(), &Ray::new(a, b - a), 1.0, true)
            });
            if let Some(share) = hits.min_by(f64::total_cmp) {
                return (from + stride * share as f32 - lead).clamp(0.0, end.abs());
            }
        }
        end.abs()
    }
}

impl Physics {
    pub(crate) fn mount(&mut self, body: Body, mounting: &Mounting) {
        let &Mounting { start, line: [point, axis], turns, damping, .. } = mounting;
        let frame = self.frame_of(body, start);
        let limits = self.limits_within(&frame, body, mounting);
        let frame = Vec::from_iter(frame.iter().filter_map(|it| it.parent()));
        let own = Isometry::from_parts(
            point.into(),
            DQuat::from_rotation_arc(DVec3::X, axis.as_dvec3().normalize()),
        );
        let (locked, free) = match turns {
            true => (JointAxesMask::LOCKED_REVOLUTE_AXES, JointAxis::AngX),
            false => (JointAxesMask::LOCKED_PRISMATIC_AXES, JointAxis::LinX),
        };
        // Angles wrap at half a turn, so rapier's are counted from the middle of the range.
        let zero = limits.filter(|_| turns).map_or(0.0, |[min, max]| min.midpoint(max));
        let outer = own * Isometry::from_parts(DVec3::ZERO, DQuat::from_rotation_x(zero.into()));
        let joint = GenericJointBuilder::new(locked).local_frame1(outer).local_frame2(own);
        let joint = limits
            .into_iter()
            .fold(joint, |joint, it| joint.limits(free, it.map(|it| f64::from(it - zero))));
        let anchor = self.rapier.insert_body(RigidBodyBuilder::fixed().pose(isometry(start)));
        self.rapier.insert_impulse_joint(anchor, handle(body), joint);

        let rigid = self.rigid(body);
        rigid.set_linear_damping(damping.into());
        rigid.set_angular_damping(damping.into());

        frame.into_iter().for_each(|other| self.disable_collision(body, other));
    }

    fn frame_of(&self, body: Body, start: Pose) -> Vec<&Collider> {
        let (shape, pose) = (self.collider(body).shape(), middle(body, start));
        let bounds = BoundingVolume::loosened(&shape.compute_aabb(&pose), FRAME_GAP.into());
        let near =
            self.rapier.intersect_aabb_conservative(bounds, filter(Mask::ALL)).map(|it| it.1);
        let mut frame = Vec::from_iter(near.filter(|it| {
            it.parent().is_some_and(|it| self.rapier.bodies[it].is_fixed())
                && distance(&pose, shape, it.position(), it.shape())
                    .is_ok_and(|gap| gap.distance < FRAME_GAP.into())
        }));
        frame.sort_unstable_by_key(|it| id_of(it));
        frame
    }

    /// Follows points all over the body, but not near its hinge, until one meets the frame.
    fn limits_within(
        &self,
        frame: &[&Collider],
        body: Body,
        mounting: &Mounting,
    ) -> Option<[f32; 2]> {
        let (half, inset) = (body.size / 2.0, (body.size / 2.0).min(Vec3::splat(FRAME_GAP)));
        let lattice = (0..125)
            .map(|it| Vec3::from([it % 5, it / 5 % 5, it / 25].map(|it| it as f32 / 2.0 - 1.0)));
        let mut points = Vec::from_iter(lattice.map(|it| Vec3::Y * half.y + it * (half - inset)));
        let longest_arm =
            points.iter().map(|&it| mounting.arm(it).length()).fold(FRAME_GAP, f32::max);
        points.retain(|&it| self.nearest_point(body, Pose::IDENTITY, it).distance(it) < 1e-4);
        // A drawer may be sunk in a solid chest.
        let is_around_it = |it: &Collider| {
            points.iter().any(|&point| {
                it.shape().contains_point(it.position(), mounting.start.transform(point).into())
            })
        };
        let frame = Vec::from_iter(
            frame
                .iter()
                .copied()
                .filter(|it| it.shape().as_trimesh().is_some() || !is_around_it(it)),
        );
        points.retain(|&it| !mounting.turns || mounting.arm(it).length() > longest_arm * 0.4);

        let farthest = if mounting.turns { TAU } else { LONGEST_SLIDE };
        let wanted = mounting.limits.unwrap_or([-farthest, farthest]);
        let [min, max] = wanted.map(|end| {
            let rooms = points
                .iter()
                .filter(|_| !frame.is_empty())
                .map(|&it| mounting.room(&frame, it, inset, end));
            rooms.fold(end.abs(), f32::min).copysign(end)
        });
        let share = if mounting.turns { (WIDEST_TURN / (max - min)).min(1.0) } else { 1.0 };
        if [min, max] == wanted { mounting.limits } else { Some([min * share, max * share]) }
    }
}
