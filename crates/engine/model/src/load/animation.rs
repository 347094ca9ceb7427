//! Animations of node transforms and morph weights.

use std::sync::Arc;

use glam::Vec4;
use gltf::json::animation::{self, Animation};

use super::error::{ErrorContext, Result, fail, require_valid};
use super::file::File;
use super::limits;
use super::nodes::{Hierarchy, default_weights, short_name};
use crate::Clip;
use crate::clip::{Channel, Interpolation, Property};

/// Reads every animation in the file, in order.
pub(super) fn read(file: &File<'_>, hierarchy: &mut Hierarchy<'_>) -> Result<Vec<Clip>> {
    let read_numbered =
        |(index, animation)| read_clip(file, hierarchy, animation).within("animation", index);
    file.root.animations.iter().enumerate().map(read_numbered).collect()
}

/// Reads one animation. The clip runs from the earliest key of any channel to the latest.
fn read_clip(
    file: &File<'_>,
    hierarchy: &mut Hierarchy<'_>,
    animation: &Animation,
) -> Result<Clip> {
    let mut channels = Vec::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        channels
            .extend(read_channel(file, hierarchy, animation, channel).within("channel", index)?);
    }

    // A channel with a single key is constant, so it does not affect the clip's length.
    let spans = channels.iter().filter_map(|channel| match *channel.times {
        [first, .., last] => Some((first, last)),
        _ => None,
    });
    let (start, end) = spans
        .reduce(|(start, end), (first, last)| (start.min(first), end.max(last)))
        .unwrap_or_default();
    // Key times are finite, but the difference between two of them can still overflow.
    if !(end - start).is_finite() {
        return fail("its length is not finite");
    }
    let name = short_name(animation.name.as_deref().unwrap_or_default());
    Ok(Clip { name, seconds: end - start, start, channels })
}

/// Reads one glTF channel. A channel of morph weights becomes one channel for each target that it
/// moves.
fn read_channel(
    file: &File<'_>,
    hierarchy: &mut Hierarchy<'_>,
    animation: &Animation,
    channel: &animation::Channel,
) -> Result<Vec<Channel>> {
    let Some(sampler) = animation.samplers.get(channel.sampler.value()) else {
        return fail(format!("there is no sampler {}", channel.sampler));
    };
    let (interpolation, values_per_key) =
        match require_valid("interpolation", &sampler.interpolation)? {
            animation::Interpolation::Step => (Interpolation::Step, 1),
            animation::Interpolation::Linear => (Interpolation::Linear, 1),
            animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
        };
    let node = hierarchy.skeleton_index(channel.target.node)?;
    let times: Arc<[f32]> = file.floats(sampler.input, [0.0])?.into_flattened().into();
    if !times.is_sorted() {
        return fail("its times go backward");
    }

    let value_count = times.len() * values_per_key;
    // `found` is the number of values in the file. Each of the `targets` morph targets needs
    // `value_count` of them, and a transform channel counts as one target.
    let check_value_count = |found: usize, targets: usize| {
        if value_count == 0 || found < value_count * targets {
            return fail(format!("it has {} times and {found} values", times.len()));
        }
        Ok(())
    };
    let make_channel =
        |property, values| Channel { node, property, interpolation, times: times.clone(), values };

    let property = match require_valid("path", &channel.target.path)? {
        animation::Property::Translation => Property::Translation,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => {
            let defaults = default_weights(file, file.get("node", channel.target.node)?)?;
            let weights = file.floats(sampler.output, [0.0])?.into_flattened();
            check_value_count(weights.len(), defaults.len())?;
            let channel_bytes = value_count * size_of::<Vec4>() + size_of::<Channel>();
            file.charge_budget(defaults.len() * channel_bytes)?;

            // The file interleaves the weights of all the node's morph targets. Split them into one
            // channel for each target, and leave out a target that never leaves its default weight.
            let weights = &weights[..value_count * defaults.len()];
            let mut channels = Vec::new();
            for target in 0..defaults.len() {
                let values = relative_weights(weights, &defaults, target, interpolation);
                let is_ever_moved = values.iter().any(|value| value.x != 0.0);
                if is_ever_moved {
                    channels.push(make_channel(weight_property(hierarchy, node, target)?, values));
                }
            }
            return Ok(channels);
        }
    };

    let values = file.floats(sampler.output, [0.0; 4])?;
    check_value_count(values.len(), 1)?;
    // An animated node must be posed from its translation, rotation and scale.
    hierarchy.skeleton.nodes[node].matrix = None;
    Ok(vec![make_channel(property, values.into_iter().map(Vec4::from).collect())])
}

/// Extracts the keyframe values of morph target number `target`, relative to its default weight.
///
/// `weights` holds one number for every target, keyframe after keyframe, and `defaults` holds each
/// target's default weight. Channels store `Vec4`s, so each result is in X.
fn relative_weights(
    weights: &[f32],
    defaults: &[f32],
    target: usize,
    interpolation: Interpolation,
) -> Vec<Vec4> {
    let to_value = |(index, all_targets): (usize, &[f32])| {
        // A cubic key is a tangent, a value and a tangent. Tangents are slopes, so the default
        // weight does not affect them.
        let is_tangent = interpolation == Interpolation::Cubic && index % 3 != 1;
        let weight = all_targets[target];
        Vec4::X * if is_tangent { weight } else { weight - defaults[target] }
    };
    weights.chunks_exact(defaults.len()).enumerate().map(to_value).collect()
}

/// Returns the [`Property::Weight`] that animates morph target number `target` of `node`. Each such
/// pair gets the next free index among the model's morph weights when it is first seen.
fn weight_property(hierarchy: &mut Hierarchy<'_>, node: usize, target: usize) -> Result<Property> {
    let next = hierarchy.weights.len();
    let weight = *hierarchy.weights.entry((node, target)).or_insert(next);
    hierarchy.skeleton.weight_count = hierarchy.weights.len();
    // Animated morph targets have the same limit as joints.
    if weight >= limits::JOINTS {
        return fail(format!("more than {} morph targets are animated", limits::JOINTS));
    }
    Ok(Property::Weight(weight))
}
