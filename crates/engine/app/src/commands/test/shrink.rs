//! `test --shrink`: reduces a failing script to a short one that still fails, and writes that
//! beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use onigokko_document::{printable, quoted};
use onigokko_replay::script::SceneChoice;
use onigokko_replay::{Failure, Script, Shrunk, recording, shrink};
use onigokko_world::{Sim, seconds_at};

use crate::app::App;
use crate::options::WorldChoice;
use crate::output;
use crate::runtime::scripted::load_choice;
use crate::stop;

const PROGRESS_INTERVAL: Duration = Duration::from_secs(5);

/// Reduces the failing script at `path` to a short one that still fails, and writes that beside it.
/// `start` is the state that the script starts from, and `failure` is the expectation that it
/// missed.
///
/// Returns the text for the report's `shrunk:` line, which names the new file or says why there is
/// none. Ctrl-C ends the search, and the best result so far is written.
pub fn write(
    app: &'static App,
    path: &Path,
    script: &Script,
    start: &Sim,
    failure: &Failure,
) -> String {
    if is_an_output(path) {
        return "no, since it is a shrunk script already".into();
    }

    let entry_name = if script.steps.is_empty() { "inputs" } else { "steps" };
    let mut last_report = Instant::now();
    // The search calls this as it goes, and continues while it returns true.
    let mut progress = |ticks, entries| {
        if last_report.elapsed() > PROGRESS_INTERVAL {
            last_report = Instant::now();
            tracing::info!(
                "shrinking {}: {entries} {entry_name} over {:.1} s",
                printable(path.display()),
                seconds_at(ticks)
            );
        }
        !stop::requested()
    };
    let Shrunk { text, start: later, size, original_size } =
        match shrink(script, start, failure, &mut progress) {
            Ok(shrunk) => shrunk,
            Err(cause) => return format!("no, since {cause}"),
        };

    // `later` is the mid-run state that the shrunk script starts from, if it skips the beginning.
    let snapshot = later.as_ref().map(recording::beginning);
    let text = beginning_keys(app, script, start, later.as_ref()) + &text;
    let [entries_after, entries_before] = [size.entries, original_size.entries];
    let [after, before] = [size.ticks, original_size.ticks].map(seconds_at);
    match write_under_free_name(path, &text, snapshot.as_deref()) {
        Ok(written) => format!(
            "{} has {entries_after} of its {entries_before} {entry_name}, and {after:.2} s of its {before:.2} s",
            printable(written.display())
        ),
        Err(failure) => format!("no: {failure}"),
    }
}

/// Writes the shrunk script beside `original`, under the first unused name of `NAME.shrunk.toml`,
/// `NAME.shrunk2.toml` and so on. Any `snapshot` is written with it. Returns the script's path.
fn write_under_free_name(
    original: &Path,
    text: &str,
    snapshot: Option<&[u8]>,
) -> crate::failure::Result<PathBuf> {
    // The same failure shrinks to the same script, which need not be written a second time.
    let is_already_written =
        |(file, bytes): &(PathBuf, Vec<u8>)| fs::read(file).is_ok_and(|old| old == *bytes);
    let mut number = 1;
    loop {
        let files = output_files(original, number, text, snapshot);
        if files.iter().all(is_already_written) {
            break;
        }
        if !files.iter().any(|(file, _)| file.exists()) {
            output::create_all(&files)?;
            break;
        }
        number += 1;
    }
    Ok(output_name(original, number, "toml"))
}

/// Lists the path and the contents of each file to write for a shrunk script. `number` picks their
/// names, as in [`output_name`].
///
/// The script's own file holds `text`. If the script starts from a `snapshot` of a mid-run state,
/// that goes into a second file, and a `start` key that names it is put before `text`.
fn output_files(
    original: &Path,
    number: u32,
    text: &str,
    snapshot: Option<&[u8]>,
) -> Vec<(PathBuf, Vec<u8>)> {
    let mut files = Vec::new();
    let mut start_key = String::new();
    if let Some(snapshot) = snapshot {
        let file = output_name(original, number, "onirec");
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        start_key = format!("start = {}\n", quoted(&name));
        files.push((file, snapshot.to_vec()));
    }
    files.push((output_name(original, number, "toml"), (start_key + text).into_bytes()));
    files
}

/// The path of a shrunk copy of `script`. For `bug.toml`, `number` 1 gives `bug.shrunk.toml`, 2
/// gives `bug.shrunk2.toml`, and so on.
fn output_name(script: &Path, number: u32, extension: &str) -> PathBuf {
    let number = if number == 1 { String::new() } else { number.to_string() };
    script.with_extension(format!("shrunk{number}.{extension}"))
}

/// Whether `script` is named like a shrunk script, such as `bug.shrunk.toml` or `bug.shrunk2.toml`.
fn is_an_output(script: &Path) -> bool {
    let suffix = script.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str());
    suffix.is_some_and(|suffix| {
        suffix.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "shrunk"
    })
}

/// The TOML lines that give the shrunk script's scene and starting state. They name the same files
/// as the original `script`, so that edits to those files affect both.
///
/// `start` is the state that the original starts from. `later` is the snapshot that the shrunk
/// script starts from instead, if it has one. [`output_files`] adds the `start` key for that
/// snapshot.
fn beginning_keys(app: &'static App, script: &Script, start: &Sim, later: Option<&Sim>) -> String {
    let has_changed_scene = later.is_some_and(|later| later.scene() != start.scene());
    let mut keys = match &script.scene {
        Some(choice) if !has_changed_scene => scene_keys(app, choice, start),
        _ => Vec::new(),
    };
    match &script.start {
        // The snapshot replaces both the original's recording and its seed.
        _ if later.is_some() => {}
        Some(recording) => {
            keys.push(format!("start = {}", quoted(recording)));
            keys.extend(script.start_at.map(|tick| format!("start_at = {:.4}", seconds_at(tick))));
        }
        None if start.seed() != 0 => keys.push(format!("seed = {}", start.seed())),
        None => {}
    }
    keys.into_iter().map(|key| key + "\n").collect()
}

/// The TOML entries with which the shrunk script names its scene. These are normally the entries of
/// `choice`, which is how the original script names it.
///
/// However, if `choice` is a recorded copy of a built-in scene that is still the same, the built-in
/// scene's name is used, because it is shorter.
fn scene_keys(app: &'static App, choice: &SceneChoice, start: &Sim) -> Vec<String> {
    let scene = start.scene();
    // Only a scene that was copied out of a recording comes with measurements.
    let is_a_copy = choice.measurements.is_some();
    for &(name, text) in &app.scenes.0 {
        if is_a_copy && text == scene.origin.text.as_bytes() {
            // The same text gives another scene if the built-in models have changed.
            let built_in = SceneChoice::named(name);
            let loaded = load_choice(
                app,
                &built_in,
                Path::new(""),
                &WorldChoice::default(),
                &mut Vec::new(),
            );
            if loaded.is_ok_and(|loaded| loaded == *scene) {
                return built_in.toml_entries();
            }
        }
    }
    choice.toml_entries()
}
