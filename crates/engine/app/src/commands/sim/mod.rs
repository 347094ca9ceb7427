//! The command `sim`, which simulates as fast as possible with no headset, window or GPU.

mod stdio;

use std::path::PathBuf;
use std::time::Duration;

use onigokko_document::printable;
use onigokko_replay::{Plot, Script, TraceLine};
use onigokko_world::{Input, Pacer, Sim, tick_at};

use crate::app::{App, InputSource};
use crate::commands::test::describe_failure;
use crate::failure::{Failure, Result};
use crate::options::Simulate;
use crate::output;
use crate::output::{OutputKind, report};
use crate::runtime::run::Run;
use crate::runtime::scripted::{Scripted, start_bot};
use crate::runtime::shot::LastPicture;
use crate::stop;

const MAX_ENTITIES_IN_SUMMARY: usize = 20;

/// Runs `sim`: simulates with inputs from a script, the bot or standard input. Then writes the
/// requested outputs, and prints a summary.
pub fn run(app: &'static App, options: &Simulate) -> Result<()> {
    let outputs = &options.outputs;
    let scripted =
        Scripted::load_without_running_bot(app, options.script.as_deref(), &options.world)?;

    let standard_output = PathBuf::from("-");
    // List every output, so that none overwrites a file that the run reads.
    let mut written = outputs.files(options.picture.shot.as_ref());
    written.extend(options.plot.iter().map(|path| (path, OutputKind::Report)));
    written.extend(options.stdio.then_some((&standard_output, OutputKind::Report)));
    scripted.check_outputs(&written)?;

    let Scripted { script, start, mut files, models, .. } = scripted;
    // Warn of an input that comes after the script's end, unless `--seconds` sets another end.
    if let Some(late) = script.late_input.as_ref().filter(|_| options.seconds.is_none()) {
        tracing::warn!("{late}");
    }
    let mut bot = start_requested_bot(app, options, &script, start.seed())?;
    // A bot is given time to play a whole game.
    let default_last_tick = if bot.is_some() {
        script.last_tick_of_a_game(&start)
    } else {
        script.last_tick(start.tick())
    };
    let last_tick = options.seconds.map_or(default_last_tick, tick_at);
    let input = |sim: &Sim| {
        let scripted = script.inputs.at(sim.tick());
        // The bot replaces the script's controls, but the script's commands still apply.
        let Some(played) = bot.as_mut().map(|bot| bot(sim)) else { return scripted };
        Input { commands: [scripted.commands, played.commands].concat(), ..played }
    };

    let mut run = Run::new(app, start, outputs)?.with_model_search(models);
    let picture = LastPicture::new(&options.picture, outputs.debug, options.passthrough, &run)?;
    let mut plot = options.plot.as_ref().map(|path| (Plot::default(), path));
    let observe = |sim: &Sim| {
        if let Some((plot, _)) = &mut plot {
            plot.observe(sim);
        }
    };
    if options.stdio {
        // With `--stdio`, another program supplies the inputs. It may request pictures too, which
        // must not overwrite any of `files`.
        let first_commands = script.inputs.at(run.sim.tick()).commands;
        files.extend(written.iter().map(|&(path, _)| path.clone()));
        stdio::serve(&mut run, options, first_commands, files, observe)?;
    } else {
        play(&mut run, input, last_tick, options.fps, observe)?;
    }

    if let Some((plot, path)) = plot {
        output::write(path, plot.svg(&run.sim).as_bytes())?;
    }
    picture.save(&run)?;
    report(&written, &summary(app, &run.sim))?;

    let reached_failure =
        script.step_failure.as_ref().filter(|failure| failure.tick <= run.sim.tick());
    match reached_failure.zip(options.script.as_deref()) {
        Some((failure, path)) => {
            Err(Failure::Check(describe_failure(app.id(), path, &script, failure)))
        }
        None => Ok(()),
    }
}

/// Starts the game's bot if `--bot` or the script asks for it, and otherwise returns `None`.
fn start_requested_bot(
    app: &App,
    options: &Simulate,
    script: &Script,
    seed: u64,
) -> Result<Option<InputSource>> {
    // A handicap is a part of the game that the bot may not use. With `--bot` it comes from
    // `--never`. `script.bot` is `Some` if the script asks for the bot, and holds its optional
    // handicap.
    let handicap = if options.bot {
        &options.never
    } else if let Some(handicap) = &script.bot {
        handicap
    } else {
        return Ok(None);
    };
    start_bot(app, seed, handicap.as_deref(), options.style.as_deref()).map(Some)
}

/// Steps `run` until `last_tick`, the end of the game or Ctrl-C, and then completes its output
/// files. `input` supplies each tick's input, and `observe` is called at the start and after each
/// tick.
///
/// The ticks are grouped into frames as on a display of `fps` frames per second, but nothing waits
/// for real time.
pub fn play(
    run: &mut Run,
    mut input: impl FnMut(&Sim) -> Input,
    last_tick: u64,
    fps: f64,
    mut observe: impl FnMut(&Sim),
) -> Result<()> {
    let mut pacer = Pacer::default();
    observe(&run.sim);
    while run.sim.tick() < last_tick && !run.sim.has_just_ended() && !stop::requested() {
        let due = pacer.ticks_due(Duration::from_secs_f64(1.0 / fps));
        for _ in 0..due.min(last_tick - run.sim.tick()) {
            if run.sim.has_just_ended() {
                break;
            }
            let input = input(&run.sim);
            run.step(input)?;
            observe(&run.sim);
        }
    }
    run.finish()
}

/// The text that `sim` prints at the end: the run's length, seed and hash, the game's own summary,
/// and a line for each of the first entities.
fn summary(app: &App, sim: &Sim) -> String {
    let line = TraceLine::new(sim);
    let scene = printable(&sim.scene().origin.name);
    let seed = sim.seed();
    let mut text = format!(
        "{scene}: {} ticks ({:.2} s), seed {seed}, hash {}\n",
        line.tick, line.t, line.hash
    );
    if let Some(game_summary) = (app.summary)(sim) {
        text += &printable(game_summary);
        text.push('\n');
    }

    for entity in line.entities.iter().take(MAX_ENTITIES_IN_SUMMARY) {
        let [x, y, z] = entity.pos.to_array();
        let state = entity.state.name();
        let name = printable(entity.name);
        text += &format!(
            "{:>5} {name:<10} pos [{x:7.3}, {y:7.3}, {z:7.3}]  yaw {:6.1}  {state}\n",
            entity.id.0, entity.yaw
        );
    }
    if line.entities.len() > MAX_ENTITIES_IN_SUMMARY {
        text += &format!(
            "  and {} more; --trace has them all\n",
            line.entities.len() - MAX_ENTITIES_IN_SUMMARY
        );
    }
    text
}
