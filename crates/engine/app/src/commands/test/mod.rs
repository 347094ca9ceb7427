//! The command `test`, which runs scripts in parallel and checks their expectations.

mod expectations;
mod html;
mod junit;
mod picture;
mod result;
mod shrink;
mod story;

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

pub use expectations::{Expectations, describe_failure, watch_command};
pub use html::web_page;
use onigokko_document::printable;
use onigokko_replay::{Script, panic_message};
pub use picture::Pictures;
use result::ScriptResult;
use story::Story;

use crate::app::App;
use crate::assets::{is_a_scene, read_script};
use crate::failure::{Failure, Result};
use crate::options::{Test, WorldChoice};
use crate::output;
use crate::output::{OutputKind, check_outputs};
use crate::runtime::run::Run;
use crate::runtime::scripted::Scripted;
use crate::stop;

/// Runs `test`: runs every script, prints each failure and the totals, and writes the reports that
/// were requested.
pub fn run(app: &'static App, options: &Test) -> Result<()> {
    let scripts = find_scripts(&options.paths)?;
    let reports = options.junit.iter().chain(&options.html);
    let written = Vec::from_iter(reports.map(|path| (path, OutputKind::Report)));
    check_outputs(&scripts, &written)?;

    let outcomes = run_in_parallel(app, options, &scripts);
    let (interrupted, finished): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.was_interrupted());
    let failures: Vec<_> =
        finished.iter().filter_map(|outcome| outcome.result.as_ref().err()).collect();
    let details: String = failures.iter().map(|failure| format!("\n{failure}\n")).collect();
    write!(io::stderr(), "{details}").ok();

    // The files that the scripts read are known only after they have run.
    let files_read = Vec::from_iter(outcomes.iter().flat_map(|outcome| outcome.files.clone()));
    check_outputs(&files_read, &written)?;
    if let Some(path) = &options.junit {
        output::write(path, junit::report(app.id(), &outcomes).as_bytes())
            .or_else(Failure::unless_reader_left)?;
    }
    if let Some(path) = &options.html {
        output::write(path, html::report(app.menus.title, &outcomes).as_bytes())
            .or_else(Failure::unless_reader_left)?;
    }

    let mut summary =
        format!("{} passed, {} failed", finished.len() - failures.len(), failures.len());
    if !interrupted.is_empty() {
        summary += &format!(", {} did not finish", interrupted.len());
    }
    output::report(&written, &(summary + "\n")).or_else(Failure::unless_reader_left)?;

    if !interrupted.is_empty() {
        return Err(Failure::Interrupted("not every script was run".into()));
    }
    overall_result(&failures)
}

/// Runs the scripts on `--jobs` threads and prints a line as each ends. The outcomes are sorted by
/// path.
fn run_in_parallel(app: &'static App, options: &Test, scripts: &[PathBuf]) -> Vec<ScriptResult> {
    let jobs = options.jobs.or(thread::available_parallelism().ok()).map_or(1, usize::from);
    let pictures = &Pictures::new(options.update_pictures);
    let next_index = &AtomicUsize::new(0);
    let (sender, receiver) = mpsc::channel();

    let mut outcomes = Vec::new();
    thread::scope(|scope| {
        for _ in 0..jobs.min(scripts.len()) {
            let sender = sender.clone();
            scope.spawn(move || {
                // Each thread takes the next script that no other thread has claimed.
                while let Some(script) = scripts.get(next_index.fetch_add(1, Ordering::Relaxed)) {
                    sender.send(run_timed(app, script, pictures, options)).ok();
                }
            });
        }
        drop(sender);

        for outcome in receiver {
            if !outcome.was_interrupted() {
                let number = outcomes.len() + 1;
                let status = if outcome.result.is_ok() { "ok    " } else { "FAILED" };
                let name = printable(outcome.script.display());
                writeln!(io::stderr(), "[{number}/{}] {status} {name}", scripts.len()).ok();
            }
            outcomes.push(outcome);
        }
    });
    outcomes.sort_by(|a, b| a.script.cmp(&b.script));
    outcomes
}

/// Runs one script unless the user has asked to stop, and measures how long it takes.
fn run_timed(
    app: &'static App,
    script: &Path,
    pictures: &Pictures,
    options: &Test,
) -> ScriptResult {
    let started = Instant::now();
    let mut outcome = ScriptResult::new(script);
    // A panic in one script fails that script, and the others still run.
    let result = catch_unwind(AssertUnwindSafe(|| {
        stop::check(|| unfinished(script))?;
        run_script(app, pictures, options, &mut outcome)
    }));
    outcome.result = result.unwrap_or_else(|payload| {
        let [name, message] = [printable(script.display()), printable(panic_message(&payload))];
        Err(Failure::Check(format!("{name}: it panicked: {message}")))
    });
    outcome.time = started.elapsed();
    outcome
}

/// Reduces the failures of all the scripts to the one that sets the exit status. A script that
/// could not run at all takes priority over one that ran and missed an expectation.
fn overall_result(failures: &[&Failure]) -> Result<()> {
    match failures.iter().find(|failure| !matches!(failure, Failure::Check(_))) {
        Some(Failure::Device(_)) => {
            Err(Failure::Device("a script needs a device that is missing".into()))
        }
        Some(_) => Err(Failure::Input("a script could not be run".into())),
        None if failures.is_empty() => Ok(()),
        None => Err(Failure::Check("expectations were not met".into())),
    }
}

/// The named files, and the `.toml` files under the named folders that are not scenes.
fn find_scripts(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| Failure::Input(printable(error)))?;
            if entry.file_type().is_dir() {
                continue;
            }
            let is_named_directly = entry.depth() == 0;
            let is_toml = entry
                .path()
                .extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
            if is_named_directly || (is_toml && !is_a_scene(&read_script(entry.path())?)) {
                scripts.push(entry.into_path());
            }
        }
        if scripts.len() == before {
            return Err(Failure::Input(format!(
                "there is no script in {}",
                printable(path.display())
            )));
        }
    }
    Ok(scripts)
}

/// Runs the script of `outcome` and checks its expectations. It fills in the files that the script
/// reads, and its story if `--html` needs one.
///
/// With `--shrink`, a script that fails is also reduced to a short one that still fails. That script
/// is written beside the original, and the failure's message names it.
fn run_script(
    app: &'static App,
    pictures: &Pictures,
    options: &Test,
    outcome: &mut ScriptResult,
) -> Result<()> {
    let path = &outcome.script;
    let Scripted { script, start, models, files, .. } =
        Scripted::load(app, Some(path), &WorldChoice::default())?;
    outcome.files = files;
    check_is_a_test(path, &script)?;

    let last_tick = script.last_tick(start.tick());
    let mut expectations = Expectations::new(path, &script, &start, pictures)?;
    let start_for_shrinking = options.shrink.then(|| start.fork());
    let run_for_story = options
        .html
        .as_ref()
        .map(|_| Run::without_outputs(app, start.fork()).with_model_search(models.clone()));
    let mut run = Run::without_outputs(app, start).with_model_search(models.strict());
    expectations.observe(&run)?;
    while run.sim.tick() < last_tick {
        stop::check(|| unfinished(path))?;
        run.step(script.inputs.at(run.sim.tick()))?;
        expectations.observe(&run)?;
    }

    let failures = expectations.failures();
    if let Some(run) = run_for_story {
        outcome.story = Some(Story::tell(run, &script, &failures)?);
    }
    let shrunk = start_for_shrinking
        .zip(failures.first())
        .map(|(start, failure)| shrink::write(app, path, &script, &start, failure));
    match (expectations.verdict(), shrunk) {
        (Err(Failure::Check(missed)), Some(note)) => {
            Err(Failure::Check(format!("{missed}\n  shrunk:   {note}")))
        }
        (verdict, _) => verdict,
    }
}

/// Fails unless the script has an expectation or a step, and names a scene or a recording to start from.
fn check_is_a_test(path: &Path, script: &Script) -> Result<()> {
    let missing = if !script.expects_anything() {
        "`[[expect]]` or `step`"
    } else if script.scene.is_none() && script.start.is_none() {
        "`scene`"
    } else {
        return Ok(());
    };
    let name = printable(path.display());
    Err(Failure::Input(format!("{name}: it has no {missing}, which a test needs")))
}

/// The message for a script that was interrupted.
fn unfinished(script: &Path) -> String {
    format!("{} did not run to its end", printable(script.display()))
}
