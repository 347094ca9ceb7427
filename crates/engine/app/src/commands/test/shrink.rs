//! `test --shrink`: writes the short script beside the long one.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use onigokko_document::{plain, quoted};
use onigokko_replay::script::SceneChoice;
use onigokko_replay::{Failure, Script, Shrunk, recording, shrink};
use onigokko_world::{Sim, seconds_at};

use crate::app::App;
use crate::options::WorldChoice;
use crate::output;
use crate::runtime::scripted::load_choice;
use crate::stop;

const BETWEEN_NOTES: Duration = Duration::from_secs(5);

/// Gives what to tell the user. Ctrl-C ends the search, and what it has by then is written.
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
    let mut noted = Instant::now();
    let mut progress = |ticks, entries| {
        if noted.elapsed() > BETWEEN_NOTES {
            noted = Instant::now();
            tracing::info!(
                "shrinking {}: {entries} inputs over {:.1} s",
                plain(path.display()),
                seconds_at(ticks)
            );
        }
        !stop::requested()
    };
    let Shrunk { text, start: later, entries, ticks } =
        match shrink(script, start, failure, &mut progress) {
            Ok(shrunk) => shrunk,
            Err(cause) => return format!("no, since {cause}"),
        };
    let snapshot = later.as_ref().map(recording::beginning);
    let beginning = beginning_keys(app, script, start, later.as_ref());
    let files_numbered = |number| {
        let mut files = Vec::new();
        let mut start_key = String::new();
        if let Some(snapshot) = &snapshot {
            let file = output_name(path, number, "onirec");
            let name = file.file_name().unwrap_or_default().to_string_lossy();
            start_key = format!("start = {}\n", quoted(&name));
            files.push((file, snapshot.clone()));
        }
        files.push((
            output_name(path, number, "toml"),
            (start_key + &beginning + &text).into_bytes(),
        ));
        files
    };
    // The same failure shrinks to the same script, which then need not be written a second time.
    let is_written =
        |(file, bytes): &(PathBuf, Vec<u8>)| fs::read(file).is_ok_and(|old| old == *bytes);
    let mut number = 1;
    let outcome = loop {
        let files = files_numbered(number);
        if files.iter().all(is_written) {
            break Ok(());
        } else if !files.iter().any(|(file, _)| file.exists()) {
            break output::create_all(&files);
        }
        number += 1;
    };
    let own = output_name(path, number, "toml");
    let [after, before] = ticks.map(seconds_at);
    match outcome {
        Ok(()) => format!(
            "{} has {} of its {} inputs, and {after:.2} s of its {before:.2} s",
            plain(own.display()),
            entries[0],
            entries[1]
        ),
        Err(failure) => format!("no: {failure}"),
    }
}

/// `bug.shrunk.toml` for the first, and then `bug.shrunk2.toml` and so on.
fn output_name(script: &Path, number: u32, ending: &str) -> PathBuf {
    let number = if number == 1 { String::new() } else { number.to_string() };
    script.with_extension(format!("shrunk{number}.{ending}"))
}

/// Whether [`output_name`] could have given it.
fn is_an_output(script: &Path) -> bool {
    let mark = script.file_stem().and_then(|stem| Path::new(stem).extension()?.to_str());
    mark.is_some_and(|mark| {
        mark.trim_end_matches(|letter: char| letter.is_ascii_digit()) == "shrunk"
    })
}

/// The keys that say what the short script starts from, apart from the `start` of a `later` snapshot.
/// It names the same files as the long script does, so that it feels an edit to them.
fn beginning_keys(app: &'static App, script: &Script, start: &Sim, later: Option<&Sim>) -> String {
    let has_changed_scene = later.is_some_and(|later| later.scene() != start.scene());
    let mut keys = match &script.scene {
        Some(choice) if !has_changed_scene => scene_keys(app, choice, start),
        _ => Vec::new(),
    };
    match &script.start {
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

/// A copy of a built-in scene is named as that scene, which is shorter.
fn scene_keys(app: &'static App, choice: &SceneChoice, start: &Sim) -> Vec<String> {
    let scene = start.scene();
    let is_a_copy = choice.measurements.is_some();
    let alike =
        app.scenes.0.iter().filter(|(_, text)| is_a_copy && *text == scene.origin.text.as_bytes());
    let built_in = alike.map(|(name, _)| SceneChoice::named(name)).find(|built_in| {
        load_choice(app, built_in, Path::new(""), &WorldChoice::default(), &mut Vec::new())
            .is_ok_and(|loaded| loaded == *scene)
    });
    built_in.as_ref().unwrap_or(choice).pairs()
}
