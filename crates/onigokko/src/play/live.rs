//! What a frame does, whether it is for a headset or a window.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use onigokko_render::{DrawList, Renderer};
use onigokko_sim::control::StickResponse;
use onigokko_sim::{Command, Event, Input, Pacer};

use super::Transport;
use crate::failure::Result;
use crate::game::Game;
use crate::input::gamepad::Gamepads;
use crate::input::{Mixer, Sticks, Wishes};
use crate::load::Stage;
use crate::present::{Notice, Presenter, Viewer, world_from_play};
use crate::record::Tape;
use crate::sound::Sound;
use crate::stop;

/// Where the ticks' inputs come from.
pub enum Driver {
    Player { pacer: Pacer, commands: Vec<Command>, reloads: Receiver<Result<Stage>> },
    Replay(Transport),
}

pub struct Live {
    pub game: Game,
    /// A pause is outside the simulation: no ticks run.
    pub paused: bool,
    /// Those of this frame's ticks.
    pub events: Vec<Event>,
    driver: Driver,
    /// After a reload it is ahead of the simulation until the next tick.
    stage: Stage,
    /// Why the last save could not be loaded.
    broken_save: Option<String>,
    response: StickResponse,
    mixer: Mixer,
    gamepads: Gamepads,
    sound: Sound,
    frames_left: Option<u64>,
    debug: bool,
    /// This frame's length, and the part of it that went to simulating.
    times: [Duration; 2],
}

impl Live {
    pub fn new(
        stage: Stage,
        game: Game,
        driver: Driver,
        response: StickResponse,
        frames: Option<u64>,
        debug: bool,
    ) -> Self {
        Self {
            game,
            paused: false,
            events: Vec::new(),
            driver,
            stage,
            broken_save: None,
            response,
            mixer: Mixer::default(),
            gamepads: Gamepads::open(),
            sound: Sound::open(),
            frames_left: frames,
            debug,
            times: Default::default(),
        }
    }

    pub fn presenter(&self, renderer: &mut Renderer) -> Result<Presenter> {
        Presenter::new(renderer, &self.stage, self.debug)
    }

    pub fn sticks(&self) -> Sticks {
        let flying = matches!(self.driver, Driver::Replay(_));
        Sticks { response: self.response, walking: flying || self.game.sim.scene().has_walking() }
    }

    pub fn wants_to_quit(&self) -> bool {
        stop::requested() || self.frames_left == Some(0)
    }

    /// Runs the ticks that are due. `sample` has the poses, and `own` is what the frame loop's own
    /// devices want. Without `focused` no ticks run and no device counts.
    pub fn advance(
        &mut self,
        elapsed: Duration,
        mut sample: Input,
        own: [Option<Wishes>; 2],
        focused: bool,
    ) -> Result<()> {
        let started = Instant::now();
        self.frames_left = self.frames_left.map(|left| left.saturating_sub(1));
        self.events.clear();
        self.take_reloads();

        let sources = [own[0], own[1], self.gamepads.read(self.sticks())];
        self.paused ^= focused && self.mixer.menu_pressed(sources);
        let halted = self.paused || !focused;
        self.mixer.mix(sources, halted, &mut sample);
        match &mut self.driver {
            _ if halted => self.game.tapes.iter_mut().for_each(Tape::flush),
            Driver::Player { pacer, commands, .. } => {
                sample.commands = std::mem::take(commands);
                let mut outcome = Ok(());
                pacer.frame(elapsed, sample, |input| {
                    if outcome.is_ok() {
                        outcome = self.game.step(input);
                        self.events.extend(self.game.sim.events());
                    }
                });
                outcome.and_then(|()| self.game.flush())?;
            }
            Driver::Replay(transport) => {
                transport.advance(&mut self.game, elapsed, &sample, &mut self.events)?;
                if !self.is_staged() {
                    self.stage = Stage::of(self.game.sim.scene());
                }
            }
        }
        self.events.iter().for_each(|event| self.sound.answer(event));
        self.times = [elapsed, started.elapsed()];
        Ok(())
    }

    /// Places in the world whoever has `own` head and hands.
    pub fn viewer(&self, own: Viewer) -> Viewer {
        match &self.driver {
            Driver::Player { pacer, .. } => Viewer {
                blend: pacer.blend(),
                world_from_play: world_from_play(&self.game.sim, pacer.blend()),
                ..own
            },
            Driver::Replay(transport) => transport.view(&self.game, own),
        }
    }

    /// `resume` tells a paused player how to go on.
    pub fn compose<'p>(
        &self,
        presenter: &'p mut Presenter,
        renderer: &mut Renderer,
        viewer: &Viewer,
        resume: &str,
    ) -> Result<&'p DrawList> {
        if self.is_staged() {
            presenter.change_stage(renderer, &self.stage)?;
        }
        presenter.note_frame(self.times);
        let notice = match &self.broken_save {
            Some(error) => {
                Some(Notice { title: "That save did not load", body: error, is_error: true })
            }
            None => {
                self.paused.then_some(Notice { title: "Paused", body: resume, is_error: false })
            }
        };
        presenter.compose(renderer, &self.game, viewer, notice)
    }

    fn is_staged(&self) -> bool {
        let scene = self.game.sim.scene();
        Arc::ptr_eq(scene, &self.stage.scene) || scene.origin == self.stage.scene.origin
    }

    fn take_reloads(&mut self) {
        // A second reload waits until a tick has taken the first, so that no stage is skipped.
        let is_staged = self.is_staged();
        let Driver::Player { commands, reloads, .. } = &mut self.driver else { return };
        match is_staged.then(|| reloads.try_iter().last()).flatten() {
            Some(Ok(stage)) => {
                tracing::info!("reloaded the scene");
                commands.push(Command::Load(Arc::clone(&stage.scene)));
                (self.stage, self.broken_save) = (stage, None);
            }
            Some(Err(failure)) => {
                tracing::error!("keeping the last good scene: {failure}");
                self.broken_save = Some(failure.to_string());
            }
            None => {}
        }
    }
}
