//! `test --shrink`: writes the short script beside the long one.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use onigokko_document::{plain, quoted};
use onigokko_replay::script::{SceneChoice, scene_keys};
use onigokko_replay::{Failure, Script, Shrunk, recording, shrink};
use onigokko_world::{Sim, seconds_at};

use crate::app::App;
use crate::options::WorldChoice;
use crate::scripted::load_choice;
use crate::{output, stop};

const BETWEEN_NOTES: Duration = Duration::from_secs(5);

/// Gives what to tell the user. Ctrl-C ends the search, and what it has by then is written.
pub fn write(
    app: &'static App,
    path: &Path,
    script: &Script,
    start: &Sim,
    failure: &Failure,
) -> String {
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
    let named = |number: u32, ending| match number {
        1 => path.with_extension(format!("shrunk.{ending}")),
        _ => path.with_extension(format!("shrunk{number}.{ending}")),
    };
    let both = (1..).map(|number| [named(number, "toml"), named(number, "onirec")]);
    let [own, snapshot] =
        both.into_iter().find(|it| !it.iter().any(|it| it.exists())).unwrap_or_default();
    let beginning = match (&later, &script.start) {
        (Some(_), _) => format!(
            "start = {}\n",
            quoted(&snapshot.file_name().unwrap_or_default().to_string_lossy())
        ),
        (None, Some(recording)) => format!("start = {}\n", quoted(recording)),
        (None, None) => scene_and_seed(app, path, script, start),
    };
    let mut files: Vec<(PathBuf, _)> =
        Vec::from_iter(later.map(|it| (snapshot, recording::beginning(&it))));
    files.push((own.clone(), (beginning + &text).into_bytes()));
    let [after, before] = ticks.map(seconds_at);
    match output::create_all(&files) {
        Ok(()) => format!(
            "{} has {} of its {} inputs, and {after:.2} s of its {before:.2} s",
            plain(own.display()),
            entries[0],
            entries[1]
        ),
        Err(failure) => format!("no: {failure}"),
    }
}

/// In the fewest words that give the same scene.
fn scene_and_seed(app: &'static App, path: &Path, script: &Script, start: &Sim) -> String {
    let (scene, folder) = (start.scene(), path.parent().unwrap_or(path));
    let file = script.scene.as_ref().filter(|it| it.text.is_none()).map(|it| it.scene.as_str());
    let built_in =
        app.scenes.0.iter().filter(|it| it.1 == scene.origin.text.as_bytes()).map(|it| it.0);
    let is_the_same = |name: &&str| {
        let choice = SceneChoice { scene: (*name).to_owned(), text: None, measurements: None };
        load_choice(app, &choice, folder, &WorldChoice::default(), &mut Vec::new())
            .is_ok_and(|it| it == *scene)
    };
    let keys = match built_in.chain(file).find(is_the_same) {
        Some(name) => format!("scene = {}", quoted(name)),
        None => scene_keys(file, &scene.origin, &|it| it.name.clone()).join("\n"),
    };
    if start.seed() == 0 { keys + "\n" } else { format!("{keys}\nseed = {}\n", start.seed()) }
}
