//! The command `doctor --shaders`, which prints the driver's statistics for every shader pipeline.

use onigokko_document::printable;
use onigokko_gpu::{Executable, Gpu};
use serde_json::{Map, Value, json};

use crate::failure::Result;
use crate::output;

/// Builds every pipeline, and prints the driver's statistics for each of its shader stages, as text
/// or as JSON.
pub(super) fn run(as_json: bool) -> Result<()> {
    let gpu = Gpu::with_statistics()?;
    let mut text = format!("{}\n", printable(gpu.name()));
    let mut objects = Vec::new();
    for (pipeline, executables) in onigokko_render::pipeline_statistics(&gpu)? {
        for Executable { stage, statistics } in executables {
            let listed: Vec<_> =
                statistics.iter().map(|(name, value)| format!("{name} {value}")).collect();
            text += &(printable(format_args!("{pipeline}, {stage}: {}", listed.join(", "))) + "\n");

            let statistics: Map<_, Value> =
                statistics.into_iter().map(|(name, value)| (name, value.into())).collect();
            objects.push(json!({ "pipeline": pipeline, "stage": stage, "statistics": statistics }));
        }
    }

    if as_json {
        text =
            onigokko_replay::to_json(&json!({ "device": gpu.name(), "shaders": objects })) + "\n";
    }
    output::report(&[], &text)
}
