//! The command `test`.

mod expectations;
mod junit;
mod picture;
mod shrink;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::Instant;

pub use expectations::{Expectations, watch_command};
use junit::Outcome;
use onigokko_document::plain;
pub use picture::Pictures;

use crate::app::App;
use crate::assets::{is_a_scene, read_script};
use crate::failure::{Failure, Result};
use crate::options::{Test, WorldChoice};
use crate::output;
use crate::output::{Content, protect};
use crate::runtime::run::Run;
use crate::runtime::scripted::Scripted;
use crate::stop;

pub fn run(app: &'static App, options: &Test) -> Result<()> {
    let scripts = find(&options.paths)?;
    let written = Vec::from_iter(options.junit.iter().map(|path| (path, Content::Report)));
    protect(&scripts, &written)?;
    let pictures = &Pictures::new(options.update_pictures);
    let (next, (sender, finished)) = (AtomicUsize::new(0), mpsc::channel());
    let mut outcomes = Vec::new();
    thread::scope(|scope| {
        for _ in 0..options
            .jobs
            .or(thread::available_parallelism().ok())
            .map_or(1, usize::from)
            .min(scripts.len())
        {
            let (sender, scripts, next) = (sender.clone(), &scripts, &next);
            scope.spawn(move || {
                while let Some(script) = scripts.get(next.fetch_add(1, Ordering::Relaxed)) {
                    let started = Instant::now();
                    let mut files = Vec::new();
                    let result = stop::check(|| unfinished(script)).and_then(|()| {
                        run_script(app, script, pictures, options.shrink, &mut files)
                    });
                    let time = started.elapsed();
                    sender.send(Outcome { script: script.clone(), time, files, result }).ok();
                }
            });
        }
        drop(sender);
        for outcome in finished {
            if !outcome.was_interrupted() {
                let word = if outcome.result.is_ok() { "ok    " } else { "FAILED" };
                let (number, name) = (outcomes.len() + 1, plain(outcome.script.display()));
                writeln!(io::stderr(), "[{number}/{}] {word} {name}", scripts.len()).ok();
            }
            outcomes.push(outcome);
        }
    });
    outcomes.sort_by(|a, b| a.script.cmp(&b.script));
    let (stopped, ended): (Vec<_>, Vec<_>) = outcomes.iter().partition(|it| it.was_interrupted());
    let failures: Vec<_> =
        ended.iter().filter_map(|outcome| outcome.result.as_ref().err()).collect();
    let details: String = failures.iter().map(|failure| format!("\n{failure}\n")).collect();
    write!(io::stderr(), "{details}").ok();
    if let Some(path) = &options.junit {
        // Only now is it known which files the scripts read.
        protect(
            &Vec::from_iter(outcomes.iter().flat_map(|outcome| outcome.files.clone())),
            &written,
        )?;
        output::write(path, junit::report(app.id(), &outcomes).as_bytes())
            .or_else(Failure::unless_reader_left)?;
    }
    let mut summary = format!("{} passed, {} failed", ended.len() - failures.len(), failures.len());
    summary.extend((!stopped.is_empty()).then(|| format!(", {} did not finish", stopped.len())));
    output::report(&written, &(summary + "\n")).or_else(Failure::unless_reader_left)?;
    if !stopped.is_empty() {
        return Err(Failure::Interrupted("not every script was run".into()));
    }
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
fn find(paths: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut scripts = Vec::new();
    for path in paths {
        let before = scripts.len();
        for entry in walkdir::WalkDir::new(path).follow_links(true).sort_by_file_name() {
            let entry = entry.map_err(|error| Failure::Input(plain(error)))?;
            let is_toml =
                entry.path().extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml"));
            if !entry.file_type().is_dir()
                && (entry.depth() == 0 || is_toml && !is_a_scene(&read_script(entry.path())?))
            {
                scripts.push(entry.into_path());
            }
        }
        if scripts.len() == before {
            return Err(Failure::Input(format!("there is no script in {}", plain(path.display()))));
        }
    }
    Ok(scripts)
}

/// `read` gains the files that the script's run reads.
fn run_script(
    app: &'static App,
    path: &Path,
    pictures: &Pictures,
    shrinks: bool,
    read: &mut Vec<PathBuf>,
) -> Result<()> {
    let Scripted { script, start, models, files, .. } =
        Scripted::load(app, Some(path), &WorldChoice::default())?;
    read.extend(files);
    for (is_missing, what) in [
        (!script.expects_anything(), "`[[expect]]`"),
        (script.scene.is_none() && script.start.is_none(), "`scene`"),
    ] {
        if is_missing {
            return Err(Failure::Input(format!(
                "{}: it has no {what}, which a test needs",
                plain(path.display())
            )));
        }
    }
    let last_tick = script.last_tick(start.tick());
    let mut expectations = Expectations::new(path, &script, &start, pictures)?;
    let kept = shrinks.then(|| start.fork());
    let mut run = Run::quiet(app, start).finding(models.strict());
    expectations.observe(&run)?;
    while run.sim.tick() < last_tick {
        stop::check(|| unfinished(path))?;
        run.step(script.inputs.at(run.sim.tick()))?;
        expectations.observe(&run)?;
    }
    let shrunk = kept
        .zip(expectations.first_failure())
        .map(|(start, failure)| shrink::write(app, path, &script, &start, failure));
    match (expectations.verdict(), shrunk) {
        (Err(Failure::Check(missed)), Some(note)) => {
            Err(Failure::Check(format!("{missed}\n  shrunk:   {note}")))
        }
        (verdict, _) => verdict,
    }
}

fn unfinished(script: &Path) -> String {
    format!("{} did not run to its end", plain(script.display()))
}
