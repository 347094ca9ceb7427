//! The command `sim`.

use std::path::Path;
use std::time::Duration;

use onigokko_document::plain;
use onigokko_replay::{Line, Plot};
use onigokko_world::{Command, Input, NewGame, Pacer, Sim, tick_at};

use crate::app::{App, InputSource};
use crate::failure::{Failure, Result};
use crate::options::{ShotOptions, Simulate, one_of};
use crate::output::{protect, report};
use crate::record::EarlierRecording;
use crate::run::Run;
use crate::scripted::Scripted;
use crate::shot::{Camera, Shot, save};
use crate::{output, stop};

/// A game that the bot has neither won nor lost by then never will end.
const LONGEST_GAME_SECONDS: f64 = 3600.0;
const MOST_ENTITIES_IN_SUMMARY: usize = 20;

pub fn run(app: &'static App, options: &Simulate) -> Result<()> {
    let outputs = &options.outputs;
    let Scripted { script, start, files, models } =
        Scripted::load(app, options.script.as_deref(), &options.world)?;
    let written = outputs.files(&[&options.picture.shot, &options.plot]);
    protect(&files, &written)?;
    let whole_game =
        (options.bot && start.status().next().is_some()).then_some(LONGEST_GAME_SECONDS);
    let last_tick = options.seconds.or(whole_game).map_or(script.last_tick(start.tick()), tick_at);
    let mut bot =
        options.bot.then(|| start_bot(app, start.seed(), options.never.as_deref())).transpose()?;
    let mut begin = options.world.difficulty.map(|difficulty| {
        Command::Begin(NewGame { seed: start.seed(), difficulty, endless: false })
    });
    let input = |sim: &Sim| {
        let mut input = bot.as_mut().map_or_else(|| script.inputs.at(sim.tick()), |bot| bot(sim));
        input.commands.splice(..0, begin.take());
        input
    };

    let mut run = Run::new(app, start, outputs, EarlierRecording::Replaced)?.finding(models);
    let picture = LastPicture::new(&options.picture, outputs.debug, options.passthrough, &run)?;
    let mut plot = options.plot.as_ref().map(|path| (Plot::default(), path));
    play(&mut run, input, last_tick, options.fps, |sim| {
        plot.iter_mut().for_each(|(plot, _)| plot.observe(sim))
    })?;
    if let Some((plot, path)) = plot {
        output::write(path, plot.svg(&run.sim).as_bytes())?;
    }
    picture.save(&run)?;
    report(&written, &summary(app, &run.sim))
}

fn start_bot(app: &App, seed: u64, never: Option<&str>) -> Result<InputSource> {
    let bot = app.bot.as_ref().ok_or_else(|| Failure::Input("this game has no bot".into()))?;
    let handicap = never.map(|it| one_of(it, bot.handicaps)).transpose();
    let handicap = handicap.map_err(|help| Failure::Input(format!("--never: {help}")))?;
    Ok((bot.start)(seed, handicap.map(|index| bot.handicaps[index])))
}

/// Runs the frames of an imitated display, until `last_tick` or the end of the game. `observe` sees
/// the start and each tick.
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

/// A run's `--shot`. It is made ready first, so that a run with no Vulkan driver writes nothing.
pub struct LastPicture<'a>(Option<(Camera, &'a Path)>);

impl<'a> LastPicture<'a> {
    pub fn new(
        &ShotOptions { ref shot, size, stereo }: &'a ShotOptions,
        debug: bool,
        passthrough: bool,
        run: &Run,
    ) -> Result<Self> {
        let ready = |path| Ok((Camera::new(Shot { size, stereo, debug, passthrough }, run)?, path));
        shot.as_deref().map(ready).transpose().map(Self)
    }

    pub fn save(self, run: &Run) -> Result<()> {
        self.0.map_or(Ok(()), |(mut camera, path)| save(&camera.take(run)?, path))
    }
}

fn summary(app: &App, sim: &Sim) -> String {
    let (line, scene, seed) = (Line::new(sim), plain(&sim.scene().origin.name), sim.seed());
    let mut text = format!(
        "{scene}: {} ticks ({:.2} s), seed {seed}, hash {}\n",
        line.tick, line.t, line.hash
    );
    text.extend((app.summary)(sim).map(|line| plain(line) + "\n"));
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
