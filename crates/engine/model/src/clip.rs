//! Keyframed animation.

use std::sync::Arc;

use glam::{Quat, Vec3, Vec4};

/// One animation.
#[derive(Debug, Clone)]
pub struct Clip {
    /// The name in the file.
    pub name: String,
    /// The duration.
    pub seconds: f32,
    /// The time of the first key, in seconds. Blender starts at frame 1, so playing from zero would
    /// cause a hitch in every loop.
    pub(crate) start: f32,
    pub(crate) channels: Vec<Channel>,
}

#[derive(Debug, Clone)]
pub(crate) struct Channel {
    pub node: usize,
    pub property: Property,
    pub interpolation: Interpolation,
    /// The time of each key, in seconds. There is at least one.
    pub times: Arc<[f32]>,
    /// One value for each key. Cubic channels have three: the in-tangent, the value and the
    /// out-tangent.
    pub values: Vec<Vec4>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Property {
    Translation,
    Rotation,
    Scale,
    /// The morph weight with this index. The value's X is the difference from the rest weight.
    Weight(usize),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Interpolation {
    Step,
    Linear,
    Cubic,
}

impl Clip {
    /// Overwrites the local transform of each animated node with its value at `seconds` into the
    /// clip.
    pub(crate) fn apply(&self, seconds: f32, locals: &mut [Transform]) {
        for channel in &self.channels {
            let value = channel.sample(self.start + seconds);
            let local = &mut locals[channel.node];
            match channel.property {
                Property::Translation => local.translation = value.truncate(),
                Property::Rotation => local.rotation = rotation(value),
                Property::Scale => local.scale = value.truncate(),
                Property::Weight(_) => {}
            }
        }
    }

    /// Overwrites each animated morph weight with its value at `seconds` into the clip.
    pub(crate) fn apply_weights(&self, seconds: f32, weights: &mut [f32]) {
        for channel in &self.channels {
            if let Property::Weight(weight) = channel.property {
                weights[weight] = channel.sample(self.start + seconds).x;
            }
        }
    }

    /// Returns constant channels that hold the clip's first frame.
    pub(crate) fn first_frame(&self) -> impl Iterator<Item = Channel> {
        self.channels.iter().map(|channel| {
            Channel::linear(channel.node, channel.property, [(0.0, channel.sample(self.start))])
        })
    }
}

/// Converts a value to a unit quaternion. A zero value gives the identity.
pub(crate) fn rotation(value: Vec4) -> Quat {
    Quat::from_vec4(value.normalize_or(Vec4::W))
}

impl Channel {
    /// Creates a channel that interpolates linearly between `keys`, each a time in seconds and a
    /// value.
    pub fn linear(
        node: usize,
        property: Property,
        keys: impl IntoIterator<Item = (f32, Vec4)>,
    ) -> Self {
        let (times, values): (Vec<_>, _) = keys.into_iter().unzip();
        Self { node, property, interpolation: Interpolation::Linear, times: times.into(), values }
    }

    /// Interpolates the keys at a time. Before the first key or after the last, that key's value
    /// holds.
    fn sample(&self, seconds: f32) -> Vec4 {
        // `from` and `to` are the keys on either side of the time. Past either end, they are the
        // same key.
        let after = self.times.partition_point(|&time| time <= seconds);
        let from = after.saturating_sub(1);
        let to = after.min(self.times.len() - 1);
        let span = self.times[to] - self.times[from];
        // `t` goes from 0 at the key `from` to 1 at the key `to`.
        let t = if span > 0.0 { (seconds - self.times[from]) / span } else { 0.0 };

        let values = &self.values;
        match self.interpolation {
            Interpolation::Step => values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                rotation(values[from]).slerp(rotation(values[to]), t).into()
            }
            Interpolation::Linear => values[from].lerp(values[to], t),
            Interpolation::Cubic => {
                // A cubic Hermite spline. Each key has an in-tangent, a value and an out-tangent.
                let (keys, _) = values.as_chunks::<3>();
                let [_, from_value, out_tangent] = keys[from];
                let [in_tangent, to_value, _] = keys[to];
                // The Hermite polynomial, regrouped as a smoothstep between the two values plus a
                // tangent term that is zero at both keys.
                let smoothstep = t * t * (3.0 - 2.0 * t);
                let eased = from_value.lerp(to_value, smoothstep);
                let tangents = out_tangent * (1.0 - t) - in_tangent * t;
                eased + tangents * span * t * (1.0 - t)
            }
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Transform {
    pub translation: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(interpolation: Interpolation, values: &[f32]) -> [f32; 3] {
        let values = values.iter().copied().map(Vec4::splat).collect();
        let channel = Channel {
            node: 0,
            property: Property::Scale,
            interpolation,
            times: [1.0, 3.0].into(),
            values,
        };
        [0.0, 1.5, 9.0].map(|seconds| channel.sample(seconds).x)
    }

    #[test]
    fn each_interpolation_holds_its_ends_and_fills_between_them() {
        assert_eq!(samples(Interpolation::Step, &[2.0, 6.0]), [2.0, 2.0, 6.0]);
        assert_eq!(samples(Interpolation::Linear, &[2.0, 6.0]), [2.0, 3.0, 6.0]);
        // Tangents equal to the slope make a cubic a straight line; flat ones ease it.
        assert_eq!(samples(Interpolation::Cubic, &[0.0, 2.0, 2.0, 2.0, 6.0, 0.0]), [2.0, 3.0, 6.0]);
        assert_eq!(
            samples(Interpolation::Cubic, &[0.0, 2.0, 0.0, 0.0, 6.0, 0.0]),
            [2.0, 2.625, 6.0]
        );
    }
}
