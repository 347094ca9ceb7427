//! Skeletons, skin weights, poses and clips.

use std::collections::BTreeMap;

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::{even_steps, smoothstep};

/// A joint in its rest pose. No joint is rotated at rest, so poses are written in the model's axes.
#[derive(Clone, Copy, PartialEq)]
pub struct Joint {
    pub name: &'static str,
    pub parent: Option<&'static Joint>,
    /// In model space.
    pub origin: Vec3,
}

/// The root joint of a skeleton, at the origin.
pub const fn root() -> Joint {
    Joint { name: "root", parent: None, origin: Vec3::ZERO }
}

/// A child joint. `origin` is its rest position in model space.
pub const fn joint(name: &'static str, parent: &'static Joint, origin: Vec3) -> Joint {
    Joint { name, parent: Some(parent), origin }
}

impl Joint {
    pub fn offset_from_parent(&self) -> Vec3 {
        self.origin - self.parent.map_or(Vec3::ZERO, |parent| parent.origin)
    }
}

/// A rotation about X. A positive angle tips the top forward, towards +Z.
pub fn pitch(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// A rotation about Y. A positive angle turns the front towards +X.
pub fn yaw(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}

/// A rotation about Z. A positive angle tips the top towards −X.
pub fn roll(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

/// The two joints that move a vertex, and the share of each.
#[derive(Clone, Copy)]
pub struct Weights(pub [(&'static Joint, f32); 2]);

impl Weights {
    /// Skin weights that give `share_of_second` to `second`, and the rest to `first`.
    pub fn blend(first: &'static Joint, second: &'static Joint, share_of_second: f32) -> Self {
        Self([(first, 1.0 - share_of_second), (second, share_of_second)])
    }

    /// Skin weights for a vertex at `value` along a chain of joints.
    ///
    /// `stops` lists, in ascending order, the value at which each joint has full weight. Between
    /// two stops, the weight eases from one joint to the next.
    pub fn along(stops: &[(f32, &'static Joint)], value: f32) -> Self {
        let stops_passed = stops.partition_point(|&(stop, _)| stop < value);
        let next = stops_passed.clamp(1, stops.len() - 1);
        let (from, first) = stops[next - 1];
        let (to, second) = stops[next];
        Self::blend(first, second, smoothstep(from, to, value))
    }
}

/// A joint's transform in its parent's space.
#[derive(Clone, Copy)]
pub struct Local {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

/// The local transforms of the joints that are not at rest, by joint name.
#[derive(Clone, Default)]
pub struct Pose(BTreeMap<&'static str, Local>);

impl Pose {
    /// The joint's transform relative to its parent. A joint that the pose has not changed is at
    /// rest.
    pub fn local(&self, joint: &Joint) -> Local {
        self.0.get(joint.name).copied().unwrap_or(Local {
            translation: joint.offset_from_parent(),
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
        })
    }

    /// Rotates a joint, on top of any rotation that it already has.
    pub fn turn(self, joint: &Joint, rotation: Quat) -> Self {
        self.change(joint, |local| local.rotation = (rotation * local.rotation).normalize())
    }

    /// Moves a joint by `offset`, in its parent's space.
    pub fn shift(self, joint: &Joint, offset: Vec3) -> Self {
        self.change(joint, |local| local.translation += offset)
    }

    /// Makes a joint taller by a fraction, and thinner to keep its volume.
    pub fn stretch(self, joint: &Joint, fraction: f32) -> Self {
        let height = 1.0 + fraction;
        self.change(joint, |local| local.scale *= Vec3::splat(1.0 / height.sqrt()).with_y(height))
    }

    /// Poses a leg or an arm by two-bone inverse kinematics.
    ///
    /// The ankle goes to `target`, the foot takes the orientation `attitude`, and the knee bends
    /// towards `knee_direction`. All three are in model space.
    pub fn solve_ik(
        self,
        [hip, knee, ankle]: [&Joint; 3],
        target: Vec3,
        attitude: Quat,
        knee_direction: Vec3,
    ) -> Self {
        let model_from_hip = self.model_from(hip);
        let hip_from_model = model_from_hip.inverse();
        let goal = hip_from_model.transform_point3(target);
        let (thigh, shin) = (knee.offset_from_parent(), ankle.offset_from_parent());

        // By the law of cosines, the knee is `along` the line from the hip to the goal, and
        // `aside` from that line.
        let distance = goal.length().min(thigh.length() + shin.length());
        let along = (thigh.length_squared() - shin.length_squared() + distance * distance)
            / (2.0 * distance);
        let aside = (thigh.length_squared() - along * along).max(0.0).sqrt();
        let bend = hip_from_model.transform_vector3(knee_direction).reject_from(goal).normalize();
        let bent_thigh = goal.normalize() * along + bend * aside;

        // Rotate each bone from its rest direction to its bent direction.
        let hip_turn = Quat::from_rotation_arc(thigh.normalize(), bent_thigh.normalize());
        let bent_shin = hip_turn.inverse() * (goal - bent_thigh);
        let knee_turn = Quat::from_rotation_arc(shin.normalize(), bent_shin.normalize());
        let shin_attitude =
            Quat::from_mat3(&Mat3::from(model_from_hip.matrix3)) * hip_turn * knee_turn;
        self.turn(hip, hip_turn)
            .turn(knee, knee_turn)
            .turn(ankle, shin_attitude.inverse() * attitude)
    }

    /// Interpolates every joint of `skeleton` towards `other`. A `share` of 0 keeps this pose, and
    /// 1 gives `other`. Values outside that range extrapolate.
    pub fn blended_towards(self, other: &Self, share: f32, skeleton: &[&Joint]) -> Self {
        skeleton.iter().fold(self, |pose, joint| {
            let goal = other.local(joint);
            pose.change(joint, |local| {
                local.translation += (goal.translation - local.translation) * share;
                local.rotation = local.rotation.slerp(goal.rotation, share).normalize();
                local.scale += (goal.scale - local.scale) * share;
            })
        })
    }

    /// The transform from the joint's space to model space, in this pose.
    pub fn model_from(&self, joint: &Joint) -> Affine3A {
        let Local { translation, rotation, scale } = self.local(joint);
        joint.parent.map_or(Affine3A::IDENTITY, |parent| self.model_from(parent))
            * Affine3A::from_scale_rotation_translation(scale, rotation, translation)
    }

    /// Applies `change` to the joint's local transform.
    fn change(mut self, joint: &Joint, change: impl FnOnce(&mut Local)) -> Self {
        let mut local = self.local(joint);
        change(&mut local);
        self.0.insert(joint.name, local);
        self
    }
}

/// Poses at even intervals, from the first instant to the last.
pub struct Clip {
    pub name: &'static str,
    pub seconds: f32,
    pub poses: Vec<Pose>,
}

impl Clip {
    const INTERVALS: usize = 40;

    /// Samples an animation that plays once. `pose_at` is given the fraction of the clip that has
    /// passed.
    pub fn once(name: &'static str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        Self { name, seconds, poses: even_steps(0.0, 1.0, Self::INTERVALS).map(pose_at).collect() }
    }

    /// Samples a looping animation. The last pose is taken at phase 0, so it equals the first.
    pub fn looping(name: &'static str, seconds: f32, pose_at: impl Fn(f32) -> Pose) -> Self {
        Self::once(name, seconds, |phase| pose_at(phase.fract()))
    }
}
