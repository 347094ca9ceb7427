//! Four fingers and a thumb, each a chain of three bones that curls from open to a fist.

use crate::kit::root;
use crate::kit::{
    Joint, Pose, Quat, Shape, Vec3, Weights, joint, pitch, roll, smoothstep, tube, vec3,
};

pub const ROOT: Joint = root();

/// The bend at each knuckle, in degrees.
const RELAXED: [f32; 3] = [8.0, 14.0, 10.0];
/// Leaves room for the bell's handle.
const CLENCHED: [f32; 3] = [76.0, 84.0, 58.0];
/// Each bone's share of a finger's length.
const BONES: [f32; 3] = [0.47, 0.3, 0.23];

/// Three joints and the tip.
type Chain = [Vec3; 4];

pub struct Digit {
    pub joints: [&'static Joint; 3],
    open: Chain,
    closed: Chain,
    radius: f32,
    mirror: Vec3,
}

/// The thumb and the four fingers. `side` is 1 for the right hand, and −1 for the left.
pub fn all(side: f32) -> [Digit; 5] {
    let finger = |names, knuckle, length: f32, splay: f32, radius| {
        // Lays the three bones end to end from the knuckle. Each bend adds to those before it.
        let chain = |bends: [f32; 3], splay: f32| {
            let (mut chain, mut bend) = ([knuckle; 4], 0.0);
            for bone in 0..3 {
                bend += bends[bone];
                chain[bone + 1] =
                    chain[bone] + pitch(splay) * roll(-bend) * Vec3::NEG_Y * length * BONES[bone];
            }
            chain
        };
        Digit::new(names, [chain(RELAXED, splay), chain(CLENCHED, 0.0)], radius, side)
    };
    // The thumb's joints are placed directly: first open, and then closed.
    let thumb = [
        [
            vec3(0.02, 0.044, -0.004),
            vec3(0.007, 0.024, -0.036),
            vec3(-0.002, 0.005, -0.055),
            vec3(-0.006, -0.011, -0.067),
        ],
        [
            vec3(0.02, 0.044, -0.004),
            vec3(-0.008, 0.03, -0.03),
            vec3(-0.029, 0.013, -0.04),
            vec3(-0.038, -0.006, -0.033),
        ],
    ];
    [
        Digit::new(["thumb_1", "thumb_2", "thumb_3"], thumb, 0.0135, side),
        finger(["index_1", "index_2", "index_3"], vec3(0.029, -0.018, -0.028), 0.076, 9.0, 0.0113),
        finger(
            ["middle_1", "middle_2", "middle_3"],
            vec3(0.03, -0.02, -0.0075),
            0.082,
            2.0,
            0.0116,
        ),
        finger(["ring_1", "ring_2", "ring_3"], vec3(0.029, -0.018, 0.013), 0.077, -5.0, 0.0112),
        finger(
            ["little_1", "little_2", "little_3"],
            vec3(0.027, -0.013, 0.032),
            0.063,
            -13.0,
            0.0102,
        ),
    ]
}

impl Digit {
    /// Creates a digit's three joints from its open and closed positions on the right hand. A
    /// `side` of −1 mirrors the joints for the left hand.
    fn new(names: [&'static str; 3], [open, closed]: [Chain; 2], radius: f32, side: f32) -> Self {
        let mirror = vec3(side, 1.0, 1.0);
        let mut parent = &ROOT;
        // A joint refers to its parent by a `'static` reference, so the joints are leaked.
        let joints = [0, 1, 2].map(|bone| {
            parent = Box::leak(Box::new(joint(names[bone], parent, open[bone] * mirror)));
            parent
        });
        Self { joints, open, closed, radius, mirror }
    }

    /// The skinned mesh of the open digit, on the right hand.
    pub fn shape(&self) -> Shape {
        let [base, first, second, tip] = self.open;
        let (leaving, arriving) = ((first - base).normalize(), (tip - second).normalize());
        // Each ring is (its centre, its radius as a multiple of the digit's).
        let rings = [
            (base - leaving * 0.014, 0.7),
            (base - leaving * 0.005, 1.1),
            (base + leaving * 0.005, 1.12),
            (base.lerp(first, 0.8), 1.0),
            (first, 1.06),
            (first.lerp(second, 0.3), 0.98),
            (first.lerp(second, 0.8), 0.94),
            (second.lerp(tip, 0.25), 0.94),
            (tip - arriving * 0.003, 0.9),
            (tip + arriving * self.radius * 0.4, 0.64),
            (tip + arriving * self.radius * 0.7, 0.0),
        ];
        tube(10, &rings.map(|(centre, girth)| centre.extend(girth * self.radius)))
            .skinned_by(|point| self.weights_at(point))
    }

    /// The position of the fingertip when the hand is open.
    pub fn tip(&self) -> Vec3 {
        self.open[3]
    }

    /// Four spheres, each a `(centre, radii)`, that fill the bone nearest to the palm.
    pub fn root(&self) -> [(Vec3, Vec3); 4] {
        [0.1, 0.35, 0.6, 0.85]
            .map(|along| (self.open[0].lerp(self.open[1], along), Vec3::splat(0.85 * self.radius)))
    }

    /// The skin weights at `point`. Around each knuckle, they blend from the parent joint to the
    /// child.
    fn weights_at(&self, point: Vec3) -> Weights {
        const SOFTNESS: f32 = 0.008;
        // The signed distance of the point beyond the start of a bone, along that bone.
        let past = |bone: usize| {
            (point - self.open[bone]).dot((self.open[bone + 1] - self.open[bone]).normalize())
        };
        // The point belongs to the last bone whose blend zone it has reached.
        let bone = (1..3).rfind(|&bone| past(bone) > -SOFTNESS).unwrap_or(0);
        let joint = self.joints[bone];
        Weights::blend(
            joint.parent.unwrap_or(&ROOT),
            joint,
            smoothstep(-SOFTNESS, SOFTNESS, past(bone)),
        )
    }

    /// Adds this digit's bend to `pose`. `share` runs from 0 for an open hand to 1 for a fist.
    pub fn curl(&self, mut pose: Pose, share: f32) -> Pose {
        let heading = |chain: &Chain, bone: usize| {
            ((chain[bone + 1] - chain[bone]) * self.mirror).normalize()
        };
        // This is the rotation that a bone inherits from the bones before it, in a full fist.
        let mut carried = Quat::IDENTITY;
        for bone in 0..3 {
            let turn = Quat::from_rotation_arc(
                heading(&self.open, bone),
                carried.inverse() * heading(&self.closed, bone),
            );
            carried *= turn;
            pose = pose.turn(self.joints[bone], Quat::IDENTITY.slerp(turn, share));
        }
        pose
    }
}
