//! The tracked devices, in metres and degrees in OpenXR's stage space.

/// A place and a heading. +Y is up, and the default faces −Z.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: [f32; 3],
    /// Grows to the left.
    pub yaw: f32,
    /// Grows upward.
    pub pitch: f32,
}

impl Pose {
    /// Level, and facing −Z.
    pub const fn at(position: [f32; 3]) -> Self {
        Self { position, yaw: 0.0, pitch: 0.0 }
    }

    /// The quaternion, as x, y, z, w.
    pub(crate) fn orientation(&self) -> [f32; 4] {
        let (sin_yaw, cos_yaw) = (self.yaw.to_radians() / 2.0).sin_cos();
        let (sin_pitch, cos_pitch) = (self.pitch.to_radians() / 2.0).sin_cos();
        [cos_yaw * sin_pitch, sin_yaw * cos_pitch, -sin_yaw * sin_pitch, cos_yaw * cos_pitch]
    }
}

/// The right grip's position relative to its aim pose, which the layer in `tests/faults` gives it.
const RIGHT_GRIP_POSITION: [f32; 3] = [0.004, -0.071, 0.084];

/// A Valve Index controller.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    /// The aim pose, at the controller's tip. The grip is behind and below it.
    pub pose: Pose,
    /// The tip's velocity, in metres a second.
    pub velocity: [f32; 3],
    /// In radians a second, about the controller's own axes.
    pub angular_velocity: [f32; 3],
    /// From 0 to 1.
    pub trigger: f32,
    /// The force of the grip, from 0 to 1.
    pub squeeze: f32,
    /// Whether the fingers are off the handle, so that only its strap holds the controller.
    pub fingers_open: bool,
    /// Right and up, each from −1 to 1.
    pub stick: [f32; 2],
    pub stick_click: bool,
    pub a: bool,
    pub b: bool,
    /// False for a controller that is off or asleep.
    pub active: bool,
    /// The hand itself is tracked, with or without the controller.
    pub hand_tracked: bool,
    /// Of a tracked hand's fingers, from 0, straight, to 1.
    pub curl: f32,
}

impl Controller {
    /// Switched on, still, and with nothing pressed.
    pub fn at(position: [f32; 3]) -> Self {
        Self { pose: Pose::at(position), active: true, ..Self::default() }
    }

    /// Holds the right controller's grip still at `position`, while the wrist turns upward. The aim
    /// has no yaw, and its pitch is `pitch` degrees and grows by `pitch_rate` degrees a second.
    pub fn pivot_about_grip(&mut self, position: [f32; 3], pitch: f32, pitch_rate: f32) {
        let [x, y, z] = RIGHT_GRIP_POSITION;
        let (sin, cos) = pitch.to_radians().sin_cos();
        // The tip's offset from the grip.
        let tip = [-x, z * sin - y * cos, -y * sin - z * cos];
        let position = [0, 1, 2].map(|axis| position[axis] + tip[axis]);
        self.pose = Pose { position, yaw: 0.0, pitch };

        let spin = pitch_rate.to_radians();
        self.angular_velocity = [spin, 0.0, 0.0];
        self.velocity = [0.0, -spin * tip[2], spin * tip[1]];
    }
}

/// One display of the headset.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Eye {
    /// Relative to the head.
    pub pose: Pose,
    pub fov: Fov,
}

/// The angle of each edge of a view from its axis. `left` and `down` are normally negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Fov {
    pub left: f32,
    pub right: f32,
    pub up: f32,
    pub down: f32,
}
