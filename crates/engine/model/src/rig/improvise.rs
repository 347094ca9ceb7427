//! Clips for a model that lacks them. It moves as a whole, as a toy does in a hand.

use glam::{EulerRot, Quat, Vec3, vec3};

use super::Role;
use super::parts::{IMPACT_SECONDS, LEAD_IN_SECONDS};
use crate::clip::{Channel, Property};
use crate::{Clip, Skeleton};

const STEPS: usize = 40;
/// What one loop of the waddle covers, as a share of the model's height.
pub(super) const STRIDE: f32 = 0.4;

/// Seconds; a lean forward and one to the right, in degrees; and a lift, as a share of the height.
type Key = [f32; 4];

fn keys(role: Role) -> &'static [Key] {
    match role {
        Role::Idle => &[[0.0; 4], [1.5, 1.5, 0.0, 0.0], [3.0, 0.0, 0.0, 0.0]],
        Role::Walk => &[[0.0, 3.0, -6.0, 0.0], [0.5, 3.0, 6.0, 0.0], [1.0, 3.0, -6.0, 0.0]],
        Role::Stagger => &[[0.0; 4], [0.12, -18.0, 4.0, 0.0], [0.6, 0.0, 0.0, 0.0]],
        Role::Fall => &[[0.0; 4], [0.25, -20.0, 0.0, 0.0], [0.6, -90.0, 0.0, 0.0]],
        Role::WindUp => &[[0.0; 4], [LEAD_IN_SECONDS, -20.0, 0.0, 0.0]],
        Role::Strike => {
            &[[0.0, -20.0, 0.0, 0.0], [IMPACT_SECONDS, 32.0, 0.0, 0.0], [0.8, 0.0, 0.0, 0.0]]
        }
        Role::Raise => &[[0.0; 4], [LEAD_IN_SECONDS, -4.0, 20.0, 0.06]],
        Role::Stomp => {
            &[[0.0, -4.0, 20.0, 0.06], [IMPACT_SECONDS, 5.0, 0.0, 0.0], [0.8, 0.0, 0.0, 0.0]]
        }
    }
}

/// `stance` is held at its first frame. `body` are points of the model in that pose.
pub(super) fn improvise(role: Role, stance: Option<&Clip>, body: &[Vec3]) -> Clip {
    let ([min, max], keys) = (crate::bounds(body.iter().copied()), keys(role));
    let feet = (body.iter().sum::<Vec3>() / body.len() as f32).with_y(min.y);
    let seconds = keys[keys.len() - 1][0];
    let place = |step: usize| {
        let time = seconds * step as f32 / STEPS as f32;
        let next = keys.partition_point(|key| key[0] <= time).clamp(1, keys.len() - 1);
        let (from, to) = (keys[next - 1], keys[next]);
        let along = (time - from[0]) / (to[0] - from[0]);
        let [_, forward, right, lift] = std::array::from_fn(|part| {
            from[part] + (to[part] - from[part]) * along * along * (3.0 - 2.0 * along)
        });
        let turn = Quat::from_euler(EulerRot::XZY, forward.to_radians(), right.to_radians(), 0.0);
        // Whatever is lowest rests on the ground.
        let sunk = body.iter().map(|&point| -(turn * (point - feet)).y).fold(0.0, f32::max);
        (time, turn, feet - turn * feet + vec3(0.0, sunk + lift * (max.y - min.y), 0.0))
    };
    let places: Vec<_> = (0..=STEPS).map(place).collect();
    let turns = places.iter().map(|&(time, turn, _)| (time, turn.into()));
    let shifts = places.iter().map(|&(time, _, shift)| (time, shift.extend(0.0)));
    // The stance's own shift, which holds it in place, goes inside the lean.
    let held = stance.into_iter().flat_map(Clip::first_frame).map(|mut channel| {
        if channel.node == Skeleton::CARRIER {
            channel.node = Skeleton::TURNTABLE;
        }
        channel
    });
    let channels = held.chain([
        Channel::linear(Skeleton::CARRIER, Property::Rotation, turns),
        Channel::linear(Skeleton::CARRIER, Property::Translation, shifts),
    ]);
    Clip { name: role.name().into(), seconds, start: 0.0, channels: channels.collect() }
}
