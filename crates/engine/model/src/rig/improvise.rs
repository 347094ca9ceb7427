//! Generates clips for a model that lacks them. The model leans and hops as one rigid piece, like a
//! toy moved by hand.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::parts::{IMPACT_SECONDS, LEAD_IN_SECONDS};
use super::{Lean, Role, Roles};
use crate::clip::{Channel, Property};
use crate::{Clip, Skeleton};

/// The number of intervals at which a generated clip is sampled.
const STEPS: usize = 40;
/// The distance that one loop of the generated walk covers, as a fraction of the model's height.
pub(super) const STRIDE: f32 = 0.4;

/// A keyframe of a generated clip.
#[derive(Clone, Copy)]
struct Key {
    seconds: f32,
    pose: Lean,
}

impl Key {
    const fn upright(seconds: f32) -> Self {
        Self::lean(seconds, 0.0, 0.0)
    }

    /// A keyframe on the ground, leaning `forward` and `right` by that many degrees.
    const fn lean(seconds: f32, forward: f32, right: f32) -> Self {
        Self { seconds, pose: Lean { forward, right, lift: 0.0 } }
    }
}

/// The keyframes of the clip that is generated for `role` when a model has none of its own. The
/// clip tilts the whole model. The arguments of `Key::lean` are a time in seconds, a forward lean
/// in degrees, and a rightward lean in degrees.
fn keyframes(role: Role, roles: &Roles) -> Vec<Key> {
    let start = Key::upright(0.0);
    match role {
        Role::Idle => vec![start, Key::lean(1.5, 1.5, 0.0), Key::upright(3.0)],
        Role::Walk => {
            vec![Key::lean(0.0, 3.0, -6.0), Key::lean(0.5, 3.0, 6.0), Key::lean(1.0, 3.0, -6.0)]
        }
        Role::Stagger => vec![start, Key::lean(0.12, -18.0, 4.0), Key::upright(0.6)],
        Role::Fall => vec![start, Key::lean(0.25, -20.0, 0.0), Key::lean(0.6, -90.0, 0.0)],
        // An attack winds up to its `poised` pose. Its blow then swings to the `impact` pose, and
        // returns upright.
        Role::LeadIn(attack) => {
            vec![start, Key { seconds: LEAD_IN_SECONDS, pose: roles.attack(attack).poised }]
        }
        Role::Blow(attack) => vec![
            Key { seconds: 0.0, pose: roles.attack(attack).poised },
            Key { seconds: IMPACT_SECONDS, pose: roles.attack(attack).impact },
            Key::upright(0.8),
        ],
    }
}

/// The pose at `time` seconds, eased with a smoothstep between the keyframes on either side.
fn lean_at(keys: &[Key], time: f32) -> Lean {
    // The clamp ensures that there is a keyframe on each side, even at the ends of the clip.
    let next = keys.partition_point(|key| key.seconds <= time).clamp(1, keys.len() - 1);
    let from = keys[next - 1];
    let to = keys[next];
    let t = (time - from.seconds) / (to.seconds - from.seconds);
    let ease = |from: f32, to: f32| from + (to - from) * t * t * (3.0 - 2.0 * t);
    Lean {
        forward: ease(from.pose.forward, to.pose.forward),
        right: ease(from.pose.right, to.pose.right),
        lift: ease(from.pose.lift, to.pose.lift),
    }
}

/// Generates an animation for `role`, such as a walk, for a model that lacks one. The whole model
/// leans about its feet as one rigid piece.
///
/// The limbs do not move: they hold the first frame of the clip `stance`, or the rest pose if that
/// is `None`. `body` is a sample of the model's vertices in that pose.
pub(super) fn improvise(role: Role, roles: &Roles, stance: Option<&Clip>, body: &[Vec3]) -> Clip {
    let [min, max] = crate::bounds(body.iter().copied());
    let keys = keyframes(role, roles);
    // The pivot of the lean: on the ground, below the mean of the vertices.
    let feet = (body.iter().sum::<Vec3>() / body.len() as f32).with_y(min.y);
    let seconds = keys[keys.len() - 1].seconds;

    // The time of one sample of the clip, and the whole model's rotation and translation then.
    let root_transform = |step: usize| {
        let time = seconds * step as f32 / STEPS as f32;
        let Lean { forward, right, lift } = lean_at(&keys, time);

        let rotation =
            Quat::from_euler(EulerRot::XZY, forward.to_radians(), right.to_radians(), 0.0);
        // Raise the model until its lowest point rests on the ground.
        let depth_below_ground =
            body.iter().map(|&point| -(rotation * (point - feet)).y).fold(0.0, f32::max);
        let rise = depth_below_ground + lift * (max.y - min.y);
        // `feet - rotation * feet` makes the rotation turn about the feet, instead of the origin.
        let translation = feet - rotation * feet + vec3(0.0, rise, 0.0);
        (time, rotation, translation)
    };
    let transforms: Vec<_> = (0..=STEPS).map(root_transform).collect();
    let rotations = transforms.iter().map(|&(time, rotation, _)| (time, rotation.into()));
    let translations =
        transforms.iter().map(|&(time, _, translation)| (time, translation.extend(0.0)));

    // The skeleton has two built-in nodes above the file's own: `MOTION_ROOT`, and its child
    // `FACING_ROOT`. The lean animates `MOTION_ROOT`. If the stance already has a channel there, to
    // cancel its root motion, that channel moves down to `FACING_ROOT`.
    let stance_channels = stance.into_iter().flat_map(Clip::first_frame).map(|mut channel| {
        if channel.node == Skeleton::MOTION_ROOT {
            channel.node = Skeleton::FACING_ROOT;
        }
        channel
    });
    let channels = stance_channels.chain([
        Channel::linear(Skeleton::MOTION_ROOT, Property::Rotation, rotations),
        Channel::linear(Skeleton::MOTION_ROOT, Property::Translation, translations),
    ]);
    Clip { name: roles.name(role).into(), seconds, start: 0.0, channels: channels.collect() }
}
