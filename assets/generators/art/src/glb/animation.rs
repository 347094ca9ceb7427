//! Clips as linear keys.

use serde_json::{Value, json};

use super::buffer::Buffer;
use crate::kit::{Clip, Joint, Local, Pose, even_steps};
use crate::model::Model;

/// Adds the clips' keys to `buffer`, and returns the glTF `animations` array.
pub fn write(buffer: &mut Buffer, model: &Model) -> Value {
    model.clips.iter().map(|clip| animation(buffer, model, clip)).collect()
}

/// Writes one clip as a glTF animation, with a channel for each animated property of each joint.
fn animation(buffer: &mut Buffer, model: &Model, clip: &Clip) -> Value {
    let times: Vec<_> =
        even_steps(0.0, clip.seconds, clip.poses.len() - 1).map(|time| [time]).collect();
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

/// Writes one property of one joint for every pose of `clip`, and returns the accessor's index.
///
/// Returns `None` only if no clip of the model animates that property. A clip must also key the
/// properties that other clips animate, or it would inherit their last values.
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
