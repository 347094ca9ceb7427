//! `onigokko sim`.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use onigokko_replay::{Line, Script};
use onigokko_sim::{Input, Pacer, Sim, TICKS_PER_SECOND};

use crate::cli::{DEFAULT_SCENE, Simulate};
use crate::failure::{Failure, Result};
use crate::game::{Game, is_standard_output};
use crate::load::{Source, protect, read_document};
use crate::shot::Shot;
use crate::stop;

const SECOND: u64 = TICKS_PER_SECOND as u64;
const MOST_ENTITIES_IN_SUMMARY: usize = 20;

pub fn run(options: &Simulate) -> Result<()> {
    let run = &options.run;
    let script = match &options.script {
        Some(path) => Script::parse(&path.display().to_string(), &read_document(path)?)?,
        None => Script::default(),
    };
    let source = match (&run.scene, &script.scene, options.script.as_deref().and_then(Path::parent))
    {
        (None, Some(scene), Some(folder)) => Source::new(scene, folder, &run.models),
        (scene, ..) => {
            Source::new(scene.as_deref().unwrap_or(DEFAULT_SCENE), Path::new(""), &run.models)
        }
    };
    let mut files = Vec::from_iter(options.script.clone());
    let stage = source.load(&mut files)?;
    protect(&files, run.trace.iter().chain(&options.shot))?;
    let seed = run.seed.or(script.seed).unwrap_or(0);
    let asked = options.seconds.map(|seconds| (seconds * SECOND as f64).round() as u64);
    let ticks = asked
        .or(script.ticks)
        .unwrap_or(script.last_change().map_or(0, |last| last + SECOND).max(10 * SECOND));

    let mut game = Game::new(&stage.scene, seed, run)?;
    let last_input = play(&mut game, script, ticks, options.fps)?;
    if let Some(path) = &options.shot {
        Shot { size: options.size, stereo: options.stereo, debug: run.debug }.save(
            path,
            &stage,
            &game,
            &last_input,
        )?;
    }

    let summary = summary(&source.name, seed, &game.sim);
    let printed = match run.trace.as_deref().is_some_and(is_standard_output) {
        true => io::stderr().write_all(summary.as_bytes()),
        false => io::stdout().write_all(summary.as_bytes()),
    };
    printed.map_err(|error| Failure::writing(Path::new("the summary"), error))
}

/// Runs `script` through frames of an imitated display, and gives its last input.
pub fn play(game: &mut Game, script: Script, ticks: u64, fps: f64) -> Result<Input> {
    let (mut playback, mut pacer) = (script.play(), Pacer::default());
    let mut last = Input::default();
    while game.sim.tick() < ticks && !stop::requested() {
        let mut due = 0;
        pacer.frame(Duration::from_secs_f64(1.0 / fps), Input::default(), |_| due += 1);
        for tick in game.sim.tick()..ticks.min(game.sim.tick() + due) {
            last.clone_from(playback.input(tick));
            game.step(&last)?;
        }
    }
    game.finish()?;
    Ok(last)
}

fn summary(scene: &str, seed: u64, sim: &Sim) -> String {
    let line = Line::new(sim, &[]);
    let mut text = format!(
        "{scene}: {} ticks ({:.2} s), seed {seed}, hash {}\n",
        line.tick, line.t, line.hash
    );
    for entity in line.entities.iter().take(MOST_ENTITIES_IN_SUMMARY) {
        let ([x, y, z], state) =
            (entity.pos.to_array(), format!("{:?}", entity.state).to_lowercase());
        let name = entity.name.escape_debug().to_string();
        text += &format!(
            "{:>5} {name:<10} pos [{x:7.3}, {y:7.3}, {z:7.3}]  yaw {:6.1}  {state}\n",
            entity.id.0, entity.yaw
        );
    }
    if line.entities.len() > MOST_ENTITIES_IN_SUMMARY {
        text += &format!(
            "  and {} more; --trace has them all\n",
            line.entities.len() - MOST_ENTITIES_IN_SUMMARY
        );
    }
    text
}
