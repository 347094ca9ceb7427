//! `onigokko sim`.

use std::path::Path;
use std::time::Duration;

use onigokko_bot::Bot;
use onigokko_document::plain;
use onigokko_replay::{Line, Plot, Standing};
use onigokko_sim::{Command, Event, Fresh, Input, Pacer, Sim, tick_at};

use crate::failure::Result;
use crate::game::Game;
use crate::options::{ShotOptions, Simulate};
use crate::output::{protect, report};
use crate::record::EarlierRecording;
use crate::scripted::Scripted;
use crate::shot::{Camera, Shot, save};
use crate::{output, stop};

/// A night that the bot has neither won nor lost by then never will end.
const LONGEST_NIGHT_SECONDS: f64 = 3600.0;
const MOST_ENTITIES_IN_SUMMARY: usize = 20;

pub fn run(options: &Simulate) -> Result<()> {
    let outputs = &options.outputs;
    let Scripted { script, start, files, models } =
        Scripted::load(options.script.as_deref(), &options.world)?;
    let written = outputs.files(&[&options.picture.shot, &options.plot]);
    protect(&files, &written)?;
    let whole_night = (options.bot && start.night().is_some()).then_some(LONGEST_NIGHT_SECONDS);
    let last_tick = options.seconds.or(whole_night).map_or(script.last_tick(start.tick()), tick_at);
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

    let mut game = Game::new(start, outputs, EarlierRecording::Replaced)?.finding(models);
    let picture = LastPicture::new(&options.picture, outputs.debug, options.passthrough, &game)?;
    let mut plot = options.plot.as_ref().map(|path| (Plot::default(), path));
    play(&mut game, input, last_tick, options.fps, |sim| {
        plot.iter_mut().for_each(|(plot, _)| plot.observe(sim))
    })?;
    if let Some((plot, path)) = plot {
        output::write(path, plot.svg(&game.sim).as_bytes())?;
    }
    picture.save(&game)?;
    report(&written, &summary(&game.sim))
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

/// A run's `--shot`. It is made ready first, so that a run with no Vulkan driver writes nothing.
pub struct LastPicture<'a>(Option<(Camera, &'a Path)>);

impl<'a> LastPicture<'a> {
    pub fn new(
        &ShotOptions { ref shot, size, stereo }: &'a ShotOptions,
        debug: bool,
        passthrough: bool,
        game: &Game,
    ) -> Result<Self> {
        let ready =
            |path| Ok((Camera::new(Shot { size, stereo, debug, passthrough }, game)?, path));
        shot.as_deref().map(ready).transpose().map(Self)
    }

    pub fn save(self, game: &Game) -> Result<()> {
        self.0.map_or(Ok(()), |(mut camera, path)| save(&camera.take(game)?, path))
    }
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
