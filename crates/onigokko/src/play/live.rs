//! What a frame does, whether it is for a headset or a window.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use onigokko_render::{DrawList, Renderer};
use onigokko_sim::control::StickResponse;
use onigokko_sim::{Comfort, Command, Event, Input, Movement, Pacer, Turning};

use crate::cli::Play;
use crate::failure::Result;
use crate::game::Game;
use crate::input::gamepad::Gamepads;
use crate::input::{Mixer, Sticks, Wishes};
use crate::load::Stage;
use crate::present::{Notice, Presenter, Viewer};
use crate::sound::Sound;
use crate::stop;

pub struct Live<'a> {
    pub game: Game,
    /// A pause is outside the simulation: no ticks run.
    pub paused: bool,
    /// Those of this frame's ticks.
    pub events: Vec<Event>,
    options: &'a Play,
    stage: Stage,
    reloads: Receiver<Result<Stage>>,
    /// Why the last save could not be loaded.
    broken_save: Option<String>,
    pacer: Pacer,
    mixer: Mixer,
    gamepads: Gamepads,
    sound: Sound,
    commands: Vec<Command>,
    frames: u64,
    /// This frame's length, and the part of it that went to simulating.
    times: [Duration; 2],
}

impl<'a> Live<'a> {
    pub fn new(
        options: &'a Play,
        stage: Stage,
        game: Game,
        reloads: Receiver<Result<Stage>>,
    ) -> Self {
        let comfort = Comfort {
            turning: if options.smooth_turn { Turning::Smooth } else { Turning::Snap },
            movement: if options.teleport { Movement::Teleport } else { Movement::Walk },
            vignette: !options.no_vignette,
        };
        Self {
            game,
            paused: false,
            events: Vec::new(),
            options,
            stage,
            reloads,
            broken_save: None,
            pacer: Pacer::default(),
            mixer: Mixer::default(),
            gamepads: Gamepads::open(),
            sound: Sound::open(),
            commands: vec![Command::Comfort(comfort)],
            frames: 0,
            times: Default::default(),
        }
    }

    pub fn presenter(&self, renderer: &mut Renderer) -> Result<Presenter> {
        Presenter::new(renderer, &self.stage, self.options.run.debug)
    }

    pub fn sticks(&self) -> Sticks {
        let response = StickResponse {
            dead_zone: self.options.dead_zone as f32,
            digital: self.options.digital,
        };
        Sticks { response, walking: self.game.sim.scene().has_walking() }
    }

    pub fn wants_to_quit(&self) -> bool {
        stop::requested() || self.options.frames.is_some_and(|most| self.frames >= most)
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
        self.frames += 1;
        self.events.clear();
        self.take_reloads();

        let sources = [own[0], own[1], self.gamepads.read(self.sticks())];
        self.paused ^= focused && self.mixer.menu_pressed(sources);
        let halted = self.paused || !focused;
        self.mixer.mix(sources, halted, &mut sample);
        if !halted {
            sample.commands = std::mem::take(&mut self.commands);
            let mut outcome = Ok(());
            self.pacer.frame(elapsed, sample, |input| {
                if outcome.is_ok() {
                    outcome = self.game.step(&input);
                    self.events.extend(self.game.sim.events());
                }
            });
            outcome?;
            self.game.flush()?;
        }
        self.events.iter().for_each(|event| self.sound.answer(event));
        self.times = [elapsed, started.elapsed()];
        Ok(())
    }

    /// The fraction of a tick to interpolate by.
    pub fn blend(&self) -> f32 {
        self.pacer.blend()
    }

    /// `resume` tells a paused player how to go on.
    pub fn compose<'p>(
        &self,
        presenter: &'p mut Presenter,
        renderer: &mut Renderer,
        viewer: &Viewer,
        resume: &str,
    ) -> Result<&'p DrawList> {
        if Arc::ptr_eq(self.game.sim.scene(), &self.stage.scene) {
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
        presenter.compose(renderer, &self.game, self.blend(), viewer, notice)
    }

    fn take_reloads(&mut self) {
        // A stage waits here until a tick has taken its scene, so that the two never disagree.
        if !Arc::ptr_eq(self.game.sim.scene(), &self.stage.scene) {
            return;
        }
        match self.reloads.try_iter().last() {
            Some(Ok(stage)) => {
                tracing::info!("reloaded the scene");
                self.commands.push(Command::Load(Arc::clone(&stage.scene)));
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
