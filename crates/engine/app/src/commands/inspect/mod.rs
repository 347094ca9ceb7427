//! The command `inspect`, which describes a model and can draw it.

mod portrait;
mod report;

use std::path::PathBuf;

use onigokko_document::printable;
use onigokko_gpu::Gpu;
use onigokko_model::{Model, Purpose, Rig, RigOptions};
use report::Report;

use crate::app::App;
use crate::assets::{clip_roles, no_such_clip, read_model};
use crate::failure::Result;
use crate::options::size;
use crate::output::{self, OutputKind, check_outputs};
use crate::runtime::shot::save;

#[derive(clap::Args)]
pub struct Inspect {
    /// A .glb, .gltf or .vrm file, or the name of a built-in model
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Draw it, framed, to a PNG file
    #[arg(long, value_name = "FILE.png")]
    shot: Option<PathBuf>,
    /// The size of the picture
    #[arg(long, value_name = "WxH", default_value = "800x800", value_parser = size, requires = "shot")]
    size: [u32; 2],
    /// Look from this far round to the model's left; 0 is from +Z
    #[arg(long, value_name = "DEGREES", default_value = "30", value_parser = finite, allow_negative_numbers = true, requires = "shot")]
    from: f32,
    /// Draw it in a clip: one of the file's by name or number, or a role as the game plays it
    #[arg(long, value_name = "NAME", requires = "shot")]
    clip: Option<String>,
    /// How far into the clip
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = finite, requires = "clip")]
    at: f32,
}

/// Runs `inspect`: loads the model, draws it if `--shot` is given, and prints the report.
pub fn run(app: &App, options: &Inspect) -> Result<()> {
    let mut files = Vec::new();
    let built_in = options.model.to_str().filter(|name| app.looks.models.get(name).is_some());
    // A file takes priority over a built-in model of the same name.
    let model = match built_in.filter(|_| !options.model.is_file()) {
        Some(name) => app.looks.models.model(name)?,
        None => read_model(&options.model, &mut files)?,
    };
    let written = Vec::from_iter(options.shot.iter().map(|path| (path, OutputKind::Picture)));
    check_outputs(&files, &written)?;

    let name = printable(options.model.display());
    for warning in &model.warnings {
        tracing::warn!("{name}: {}", printable(warning));
    }
    // The model's clips are given roles, such as walk, as if it were one of the game's characters.
    let rigging = RigOptions { roles: clip_roles(&app.registry), ..Purpose::Character.into() };
    // Settling turns the copy to stand upright and face +Z, as it would in a game. `stance` says
    // how its orientation was guessed.
    let mut settled = model.clone();
    let stance = settled.settle(&rigging.roles);

    if let Some(path) = &options.shot {
        let shown = match &options.clip {
            Some(name) => with_only_clip(&model, &settled, &rigging, name)?,
            None => model.with_clips(Vec::new()),
        };
        let picture = portrait::take(
            &Gpu::headless_on(&app.gpu)?,
            &shown,
            options.at,
            options.from.to_radians(),
            options.size,
        )?;
        save(&picture, path)?;
    }

    let report = Report::new(&model, &settled, stance, &rigging);
    let text =
        if options.json { onigokko_replay::to_json(&report) } else { format!("{name}\n{report}") };
    output::report(&written, &format!("{}\n", text.trim_end()))
}

/// A copy of the model whose only clip is `name`, for `--clip`.
///
/// If `name` is an animation role such as `walk`, the clip is shown as the game plays it. That uses
/// `settled`, which is the model stood upright and facing +Z. Otherwise `name` must be one of the
/// file's own clips, and `model` is used.
fn with_only_clip(
    model: &Model,
    settled: &Model,
    rigging: &RigOptions,
    name: &str,
) -> Result<Model> {
    let keep_only = |model: &Model, clip: usize| model.with_clips(vec![model.clips[clip].clone()]);
    if let Some(role) = rigging.roles.named(name) {
        let (rig, rigged) = Rig::new(settled, rigging);
        if let Some(role_clip) = rig.clip_for(role) {
            return Ok(keep_only(&rigged, role_clip.clip));
        }
    }
    match model.clip_called(name) {
        Some(clip) => Ok(keep_only(model, clip)),
        None => Err(no_such_clip(model, name).into()),
    }
}

/// A value parser for a finite number.
fn finite(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse().ok().filter(|number: &f32| number.is_finite()).ok_or("use a number")
}
