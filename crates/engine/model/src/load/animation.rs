//! Animations of node transforms and morph weights.

use std::sync::Arc;

use glam::Vec4;
use gltf::json::animation::{self, Animation};

use super::error::{Result, Within, fail, valid};
use super::file::File;
use super::limits;
use super::nodes::{Hierarchy, default_weights, short_name};
use crate::Clip;
use crate::clip::{Channel, Interpolation, Property};

pub(super) fn read(file: &File<'_>, hierarchy: &mut Hierarchy<'_>) -> Result<Vec<Clip>> {
    let clips = file.root.animations.iter().enumerate();
    clips
        .map(|(index, animation)| read_clip(file, hierarchy, animation).within("animation", index))
        .collect()
}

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
    let spans = channels.iter().filter_map(|channel| match *channel.times {
        [first, .., last] => Some((first, last)),
        _ => None,
    });
    let (start, end) = spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or_default();
    if !(end - start).is_finite() {
        return fail("its length is not finite");
    }
    let name = short_name(animation.name.as_deref().unwrap_or_default());
    Ok(Clip { name, seconds: end - start, start, channels })
}

/// A channel of morph weights becomes one for each target that it moves.
fn read_channel(
    file: &File<'_>,
    hierarchy: &mut Hierarchy<'_>,
    animation: &Animation,
    channel: &animation::Channel,
) -> Result<Vec<Channel>> {
    let Some(sampler) = animation.samplers.get(channel.sampler.value()) else {
        return fail(format!("there is no sampler {}", channel.sampler));
    };
    let (interpolation, values_a_key) = match valid("interpolation", &sampler.interpolation)? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let node = hierarchy.place(channel.target.node)?;
    let times: Arc<[f32]> = file.floats(sampler.input, [0.0])?.into_flattened().into();
    if !times.is_sorted() {
        return fail("its times go backward");
    }
    let needed = times.len() * values_a_key;
    let check = |found: usize, each: usize| match needed == 0 || found < needed * each {
        true => fail(format!("it has {} times and {found} values", times.len())),
        false => Ok(()),
    };
    let keyed =
        |property, values| Channel { node, property, interpolation, times: times.clone(), values };

    let property = match valid("path", &channel.target.path)? {
        animation::Property::Translation => Property::Translation,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => {
            let defaults = default_weights(file, file.get("node", channel.target.node)?)?;
            let all = file.floats(sampler.output, [0.0])?.into_flattened();
            check(all.len(), defaults.len())?;
            file.spend(defaults.len() * (needed * size_of::<Vec4>() + size_of::<Channel>()))?;
            let mut channels = Vec::new();
            for (target, &default) in defaults.iter().enumerate() {
                let value = |at: usize| {
                    let is_tangent = at % values_a_key != values_a_key / 2;
                    let weight = all[at * defaults.len() + target];
                    Vec4::X * if is_tangent { weight } else { weight - default }
                };
                let values: Vec<_> = (0..needed).map(value).collect();
                if values.iter().any(|value| value.x != 0.0) {
                    channels.push(keyed(weight(hierarchy, node, target)?, values));
                }
            }
            return Ok(channels);
        }
    };
    let values = file.floats(sampler.output, [0.0; 4])?;
    check(values.len(), 1)?;
    hierarchy.skeleton.nodes[node].matrix = None;
    Ok(vec![keyed(property, values.into_iter().map(Vec4::from).collect())])
}

fn weight(hierarchy: &mut Hierarchy<'_>, node: usize, target: usize) -> Result<Property> {
    let next = hierarchy.weights.len();
    let weight = *hierarchy.weights.entry((node, target)).or_insert(next);
    hierarchy.skeleton.weight_count = hierarchy.weights.len();
    match weight < limits::JOINTS {
        true => Ok(Property::Weight(weight)),
        false => fail(format!("more than {} morph targets are animated", limits::JOINTS)),
    }
}
