//! `onigokko sim`.

use std::time::Duration;

use onigokko_bot::Bot;
use onigokko_document::plain;
use onigokko_replay::{Line, Plot, Standing};
use onigokko_sim::{Command, Event, Fresh, Input, Pacer, Sim, tick_at};

use crate::failure::Result;
use crate::game::{Game, report};
use crate::load::protect;
use crate::options::{ShotOptions, Simulate};
use crate::scripted::Scripted;
use crate::shot::{Shot, save};
use crate::{output, stop};

/// A night that the bot has neither won nor lost by then never will end.
const LONGEST_NIGHT_SECONDS: f64 = 3600.0;
const MOST_ENTITIES_IN_SUMMARY: usize = 20;

pub fn run(options: &Simulate) -> Result<()> {
    let outputs = &options.outputs;
    let Scripted { script, start, files } =
        Scripted::load(options.script.as_deref(), &options.world)?;
    protect(&files, outputs.files().chain(&options.picture.shot).chain(&options.plot))?;
    let whole_night = (options.bot && start.night().is_some()).then_some(LONGEST_NIGHT_SECONDS);
    let last_tick = options.seconds.or(whole_night).map_or(script.last_tick(), tick_at);
    let mut bot = options.bot.then(|| Bot::new(start.seed(), options.never));
    let mut begin = options
        .world
        .difficulty
        .map(|difficulty| Command::Begin(Fresh { seed: start.seed(), difficulty, endless: false }));
    let input = |sim: &Sim| {
        let mut input =
            bot.as_mut().map_or_else(|| script.inputs.at(sim.tick()), |bot| bot.input(sim));
        input.commands.splice(..0, begin.take());
        input
    };

    let mut game = Game::new(start, outputs)?;
    let mut plot = options.plot.as_ref().map(|path| (Plot::default(), path));
    play(&mut game, input, last_tick, options.fps, |sim| {
        plot.iter_mut().for_each(|(plot, _)| plot.observe(sim))
    })?;
    if let Some((plot, path)) = plot {
        output::write(path, plot.svg(&game.sim).as_bytes())?;
    }
    save_picture(&options.picture, outputs.debug, options.passthrough, &game)?;
    report(outputs, &summary(&game.sim))
}

/// Runs the frames of an imitated display, until `last_tick` or the end of the night. `observe` sees
/// the start and each tick.
pub fn play(
    game: &mut Game,
    mut input: impl FnMut(&Sim) -> Input,
    last_tick: u64,
    fps: f64,
    mut observe: impl FnMut(&Sim),
) -> Result<()> {
    let mut pacer = Pacer::default();
    observe(&game.sim);
    let has_ended = |sim: &Sim| {
        sim.events().iter().any(|event| matches!(event, Event::Began { stage } if stage.is_over()))
    };
    while game.sim.tick() < last_tick && !has_ended(&game.sim) && !stop::requested() {
        let due = pacer.ticks_due(Duration::from_secs_f64(1.0 / fps));
        for _ in 0..due.min(last_tick - game.sim.tick()) {
            if has_ended(&game.sim) {
                break;
            }
            let input = input(&game.sim);
            game.step(input)?;
            observe(&game.sim);
        }
    }
    game.finish()
}

pub fn save_picture(
    &ShotOptions { ref shot, size, stereo }: &ShotOptions,
    debug: bool,
    passthrough: bool,
    game: &Game,
) -> Result<()> {
    shot.iter()
        .try_for_each(|path| save(&Shot { size, stereo, debug, passthrough }.take(game)?, path))
}

fn summary(sim: &Sim) -> String {
    let (line, scene, seed) = (Line::new(sim, &[]), plain(&sim.scene().origin.name), sim.seed());
    let mut text = format!(
        "{scene}: {} ticks ({:.2} s), seed {seed}, hash {}\n",
        line.tick, line.t, line.hash
    );
    if let Some(Standing { phase, lanterns, score, watch, .. }) = Standing::of(sim) {
        text += &format!("{phase}: watch {watch}, {lanterns} lanterns lit, score {score}\n");
    }
    for entity in line.entities.iter().take(MOST_ENTITIES_IN_SUMMARY) {
        let ([x, y, z], state) = (entity.pos.to_array(), entity.state.name());
        let name = plain(entity.name);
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
