//! One view of a hinge or a slider, for code that treats both alike.

use glam::{Quat, Vec3};
use onigokko_world::joint::{Hinge, Joint, Slider};
use onigokko_world::{Id, Pose, World};

/// A joint counts as being at a position within this fraction of its range. The `opened` event comes
/// within 2% of a limit, and a rule often locks the joint there.
const TOLERANCE_FRACTION: f32 = 0.025;

/// A joint as it is in the current tick. Positions are in degrees for a hinge, and otherwise metres.
#[derive(Clone, Copy)]
pub(crate) struct JointState {
    pub is_hinge: bool,
    pub position: f32,
    pub is_locked: bool,
    pub limits: Option<[f32; 2]>,
    /// The body's pose.
    pub pose: Pose,
    /// The axis, and a point on it, in world space.
    axis: Vec3,
    anchor: Vec3,
}

impl JointState {
    /// Reads the joint of the entity `id`, if it has one.
    pub fn of(world: &World, id: Id) -> Option<Self> {
        let hinge = world.get::<Hinge>(id).map(|hinge| Self::new(&hinge, world.pose(id)));
        hinge.or_else(|| world.get::<Slider>(id).map(|slider| Self::new(&slider, world.pose(id))))
    }

    fn new<const TURNS: bool>(joint: &Joint<TURNS>, pose: Pose) -> Self {
        Self {
            is_hinge: TURNS,
            position: joint.position,
            is_locked: joint.locked,
            limits: joint.limits(),
            pose,
            axis: pose.rot * joint.axis(),
            anchor: pose.transform(joint.anchor()),
        }
    }

    /// The pose that the body would have with the joint at `position`.
    pub fn pose_at(&self, position: f32) -> Pose {
        let change = position - self.position;
        if !self.is_hinge {
            return Pose { pos: self.pose.pos + self.axis * change, ..self.pose };
        }
        let turn = Quat::from_axis_angle(self.axis, change.to_radians());
        Pose {
            pos: self.anchor + turn * (self.pose.pos - self.anchor),
            rot: (turn * self.pose.rot).normalize(),
        }
    }

    /// Where the body's `point` would be with the joint at `position`. Both are in world space.
    pub fn point_at(&self, point: Vec3, position: f32) -> Vec3 {
        self.pose_at(position).transform(self.pose.inverse().transform(point))
    }

    /// How the body's `point` moves for each unit by which the position grows, in metres.
    pub fn motion_of(&self, point: Vec3) -> Vec3 {
        if self.is_hinge {
            self.axis.cross(point - self.anchor) * 1_f32.to_radians()
        } else {
            self.axis
        }
    }

    /// The distance in metres from a hinge's axis to `point`.
    pub fn lever(&self, point: Vec3) -> f32 {
        self.axis.cross(point - self.anchor).length()
    }

    /// Chooses between a number of degrees, for a hinge, and a number of metres, for a slider.
    pub fn either(&self, degrees: f32, metres: f32) -> f32 {
        if self.is_hinge { degrees } else { metres }
    }

    /// The size of the joint's range, up to one turn or one metre.
    pub fn span(&self) -> f32 {
        let widest = self.either(360.0, 1.0);
        self.limits.map_or(widest, |[min, max]| (max - min).min(widest))
    }

    /// How far the joint may stop from a position, and still count as being there.
    pub fn tolerance(&self) -> f32 {
        (self.span() * TOLERANCE_FRACTION).max(self.either(2.0, 0.002))
    }

    /// A position with its unit, for a message.
    pub fn describe(&self, position: f32) -> String {
        // Adding zero turns −0 into 0.
        if self.is_hinge {
            format!("{}°", position.round() + 0.0)
        } else {
            format!("{} m", (position * 1000.0).round() / 1000.0 + 0.0)
        }
    }
}
