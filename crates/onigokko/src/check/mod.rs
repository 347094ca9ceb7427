//! `onigokko test`.

mod junit;
mod picture;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use onigokko_document::plain;
use onigokko_replay::{Judge, Miss};

use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::load::{protect, read_whole};
use crate::options::{Test, WorldChoice};
use crate::replay::watch_command;
use crate::scripted::Scripted;
use crate::{output, stop};

struct Outcome {
    script: PathBuf,
    time: Duration,
    /// A [`Failure::Check`] holds the missed expectations; any other means that it could not run.
    result: Result<()>,
}

pub fn run(options: &Test) -> Result<()> {
    let scripts = find(&options.paths)?;
    protect(&scripts, &options.junit)?;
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
                    let result = judge(script, options.update_pictures);
                    if stop::requested()
                        || sender
                            .send(Outcome {
                                script: script.clone(),
                                time: started.elapsed(),
                                result,
                            })
                            .is_err()
                    {
                        break;
                    }
                }
            });
        }
        drop(sender);
        for outcome in finished {
            let word = if outcome.result.is_ok() { "ok    " } else { "FAILED" };
            writeln!(
                io::stderr(),
                "[{}/{}] {word} {}",
                outcomes.len() + 1,
                scripts.len(),
                plain(outcome.script.display())
            )
            .ok();
            outcomes.push(outcome);
        }
    });
    outcomes.sort_by(|a, b| a.script.cmp(&b.script));
    let failures: Vec<_> =
        outcomes.iter().filter_map(|outcome| outcome.result.as_ref().err()).collect();
    let details: String = failures.iter().map(|failure| format!("\n{failure}\n")).collect();
    write!(io::stderr(), "{details}").ok();
    if let Some(path) = &options.junit {
        output::write(path, junit::report(&outcomes).as_bytes())
            .or_else(Failure::unless_reader_left)?;
    }
    writeln!(io::stdout(), "{} passed, {} failed", outcomes.len() - failures.len(), failures.len())
        .map_err(|error| Failure::writing(Path::new("the result"), error))
        .or_else(Failure::unless_reader_left)?;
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
                && (entry.depth() == 0
                    || is_toml && !onigokko_document::has_key(&read_whole(entry.path())?, "entity"))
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

fn judge(path: &Path, update_pictures: bool) -> Result<()> {
    let Scripted { script, start, .. } = Scripted::load(Some(path), &WorldChoice::default())?;
    for (is_missing, what) in [
        (script.expectations.is_empty(), "`[[expect]]`"),
        (script.scene.is_none() && script.start.is_none(), "`scene`"),
    ] {
        if is_missing {
            return Err(Failure::Input(format!(
                "{}: it has no {what}, which a test needs",
                plain(path.display())
            )));
        }
    }
    let last_tick = script.last_tick().max(start.tick());
    let (mut judge, mut game) =
        (Judge::new(&script.expectations, start.tick()..=last_tick), Game::quiet(start));
    let mut trouble = None;
    loop {
        judge.observe(&game.sim, &mut |file, within| {
            picture::compare(&game, &path.with_file_name(file), within, update_pictures)
                .unwrap_or_else(|failure| {
                    trouble = Some(failure);
                    Ok(())
                })
        });
        if game.sim.tick() >= last_tick || stop::requested() {
            break;
        }
        game.step(script.inputs.at(game.sim.tick()))?;
    }

    let shown = |Miss { line, tick, expected, actual }: &Miss| {
        format!(
            "{}:{line}: at tick {tick}\n  expected: {expected}\n  actual:   {actual}\n  watch:    {}",
            plain(path.display()),
            watch_command(path, *tick)
        )
    };
    match trouble {
        Some(failure) => Err(failure),
        None if judge.misses.is_empty() => Ok(()),
        None => Err(Failure::Check(judge.misses.iter().map(shown).collect::<Vec<_>>().join("\n"))),
    }
}
