//! Animations of node transforms.

use glam::Vec4;
use gltf::json::animation::{self, Animation};

use super::nodes::Hierarchy;
use super::{File, Result, Within, fail, valid};
use crate::Clip;
use crate::clip::{Channel, Interpolation, Property};

pub(super) fn read(file: &File<'_>, hierarchy: &Hierarchy<'_>) -> Result<Vec<Clip>> {
    let clips = file.root.animations.iter().enumerate();
    clips
        .map(|(index, animation)| read_clip(file, hierarchy, animation).within("animation", index))
        .collect()
}

fn read_clip(file: &File<'_>, hierarchy: &Hierarchy<'_>, animation: &Animation) -> Result<Clip> {
    let mut channels = Vec::new();
    for (index, channel) in animation.channels.iter().enumerate() {
        channels
            .extend(read_channel(file, hierarchy, animation, channel).within("channel", index)?);
    }
    let seconds =
        channels.iter().filter_map(|channel| channel.times.last().copied()).fold(0.0, f32::max);
    Ok(Clip { name: animation.name.clone().unwrap_or_default(), seconds, channels })
}

fn read_channel(
    file: &File<'_>,
    hierarchy: &Hierarchy<'_>,
    animation: &Animation,
    channel: &animation::Channel,
) -> Result<Option<Channel>> {
    let property = match valid("path", &channel.target.path)? {
        animation::Property::Translation => Property::Translation,
        animation::Property::Rotation => Property::Rotation,
        animation::Property::Scale => Property::Scale,
        animation::Property::MorphTargetWeights => return Ok(None),
    };
    let Some(sampler) = animation.samplers.get(channel.sampler.value()) else {
        return fail(format!("there is no sampler {}", channel.sampler));
    };
    let (interpolation, values_a_key) = match valid("interpolation", &sampler.interpolation)? {
        animation::Interpolation::Step => (Interpolation::Step, 1),
        animation::Interpolation::Linear => (Interpolation::Linear, 1),
        animation::Interpolation::CubicSpline => (Interpolation::Cubic, 3),
    };
    let times = file.floats(sampler.input, [0.0])?.into_flattened();
    let values: Vec<_> =
        file.floats(sampler.output, [0.0; 4])?.into_iter().map(Vec4::from).collect();
    if times.is_empty() || values.len() < times.len() * values_a_key {
        return fail(format!("it has {} times and {} values", times.len(), values.len()));
    }
    if !times.is_sorted() {
        return fail("its times go backward");
    }
    Ok(Some(Channel {
        node: hierarchy.place(channel.target.node)?,
        property,
        interpolation,
        times,
        values,
    }))
}
