//! Clips as linear keys.

use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::kit::{Clip, Joint, Local, Pose, steps};
use crate::model::Model;

pub fn write(buffer: &mut Buffer, model: &Model) -> Value {
    model.clips.iter().map(|clip| animation(buffer, model, clip)).collect()
}

fn animation(buffer: &mut Buffer, model: &Model, clip: &Clip) -> Value {
    let times: Vec<_> = steps(0.0, clip.seconds, clip.poses.len() - 1).map(|time| [time]).collect();
    let input = buffer.bounded_floats(&times, None);
    let (mut samplers, mut channels) = (Vec::new(), Vec::new());
    for (node, joint) in model.skeleton.iter().enumerate() {
        let outputs = [
            (
                "translation",
                track(buffer, model, clip, joint, |local| local.translation.to_array()),
            ),
            ("rotation", track(buffer, model, clip, joint, |local| local.rotation.to_array())),
            ("scale", track(buffer, model, clip, joint, |local| local.scale.to_array())),
        ];
        for (path, output) in outputs {
            let Some(output) = output else { continue };
            channels.push(
                json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } }),
            );
            samplers.push(json!({ "input": input, "output": output, "interpolation": "LINEAR" }));
        }
    }
    json!({ "name": clip.name, "samplers": samplers, "channels": channels })
}

/// What any clip moves, every clip keys, so that none is left with another's pose.
fn track<const N: usize>(
    buffer: &mut Buffer,
    model: &Model,
    clip: &Clip,
    joint: &Joint,
    property: fn(Local) -> [f32; N],
) -> Option<usize> {
    let key = |pose: &Pose| property(pose.local(joint));
    let rest = key(&Pose::default());
    let ever_moves = model.clips.iter().flat_map(|clip| &clip.poses).any(|pose| key(pose) != rest);
    ever_moves.then(|| buffer.floats(&clip.poses.iter().map(key).collect::<Vec<_>>(), None))
}
