//! What a frame does, whether it is for a headset or a window.

mod requests;
mod showing;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use onigokko_render::Renderer;
use onigokko_sim::player::panel::MENU_KEY;
use onigokko_sim::{Command, Event, Input, Pacer, Pose, Sim};
use onigokko_sound::Mixer;

use super::Transport;
use super::player::Player;
use super::title::Title;
use crate::failure::Result;
use crate::feedback::{Pulse, Soundscape};
use crate::game::Game;
use crate::input::gamepad::Gamepads;
use crate::input::prompts::{Device, Prompts};
use crate::input::{Merger, Sticks, Wishes};
use crate::load::StagedScene;
use crate::menu::{Handling, Menu, Page};
use crate::options::Screen;
use crate::present::Cost;
use crate::record::Tape;
use crate::stop;
use crate::store::{Scores, Settings, Store};

/// A night waits this long for a player who has been away.
const COUNT_IN: Duration = Duration::from_secs(3);

/// Where the ticks' inputs come from.
pub enum Driver {
    Player(Player),
    Replay(Transport),
}

/// What a frame loop's own devices say.
pub struct Sample {
    pub elapsed: Duration,
    /// With the poses filled in.
    pub input: Input,
    pub wishes: [Option<Wishes>; 2],
    /// What points at menus, in the play space.
    pub ray: Option<Pose>,
    pub immersed: bool,
    /// Without it no ticks run and no device counts.
    pub focused: bool,
}

/// Hears of each frame that was shown, and says whether to go on.
pub type Onlooker = Box<dyn FnMut(&Game) -> Result<ControlFlow<()>>>;

pub struct Live {
    pub game: Game,
    pub store: Store,
    /// What the hands should feel of this frame.
    pub pulse: Option<Pulse>,
    /// How a gamepad wants the head of a window turned.
    pub look: Vec2,
    /// A menu is outside the simulation: no ticks run while one is open.
    pub menu: Option<Menu>,
    pub onlooker: Option<Onlooker>,
    /// What the command line says in place of the setting.
    pub least_scale: Option<f32>,
    title: Option<Title>,
    driver: Driver,
    stage: Arc<StagedScene>,
    merger: Merger,
    gamepads: Gamepads,
    sound: Soundscape,
    count_in: Duration,
    frames_left: Option<u64>,
    debug: bool,
    lockstep: bool,
    has_started: bool,
    cost: Cost,
    /// With the device and the settings that they were written for.
    prompts: Option<(Device, Settings, Arc<Prompts>)>,
    footer: String,
}

impl Live {
    pub fn new(
        stage: Arc<StagedScene>,
        game: Game,
        driver: Driver,
        store: Store,
        screen: &Screen,
        debug: bool,
    ) -> Self {
        Self {
            game,
            store,
            pulse: None,
            look: Vec2::ZERO,
            menu: None,
            onlooker: None,
            least_scale: screen.least_scale.map(|share| share as f32),
            title: None,
            driver,
            stage,
            merger: Merger::default(),
            gamepads: Gamepads::open(),
            sound: Soundscape::new(Mixer::open()),
            count_in: Duration::ZERO,
            frames_left: screen.frames,
            debug,
            lockstep: screen.lockstep,
            has_started: false,
            cost: Cost::default(),
            prompts: None,
            footer: String::new(),
        }
    }

    pub fn sticks(&self) -> Sticks {
        Sticks::new(&self.store.settings, self.is_a_replay() || self.game.sim.scene().has_walking())
    }

    pub fn is_a_replay(&self) -> bool {
        matches!(self.driver, Driver::Replay(_))
    }

    pub fn wants_to_quit(&self) -> bool {
        stop::requested() || self.frames_left == Some(0)
    }

    pub fn pause(&mut self) {
        let page = if self.is_a_replay() { Page::Intermission } else { Page::Pause };
        self.menu.get_or_insert_with(|| Menu::new(page));
    }

    /// For when there are no frames: all is let go, and a night counts in when they come again.
    pub fn stand_by(&mut self) {
        self.gamepads.catch_up();
        let pad = self.read_gamepad();
        self.merger.merge([None, None, pad], true, &mut Input::default());
        self.keep_score();
        self.sound.mixer.set_paused(true);
        self.game.tapes.iter_mut().for_each(Tape::flush);
        self.count_in = COUNT_IN;
    }

    fn read_gamepad(&mut self) -> Option<Wishes> {
        self.gamepads.read(self.sticks(), &self.store.settings.bindings)
    }

    fn keep_score(&mut self) {
        if matches!(&self.driver, Driver::Player(player) if player.is_at_the_shrine(&self.stage)) {
            self.store.record(Scores::of(&self.game.sim));
        }
    }

    /// `command` is one of the two that recentre.
    pub fn recentre(&mut self, command: Command) {
        if let Driver::Player(player) = &mut self.driver {
            player.commands.push(command);
        }
        self.menu.iter_mut().for_each(Menu::recentre);
    }

    /// Call it when a frame has been handed over, with what drew it.
    pub fn note_shown(&mut self, renderer: Option<&Renderer>) -> Result<()> {
        if let Some(renderer) = renderer {
            (self.cost.load, self.cost.gpu) = (renderer.load(), renderer.gpu_times());
            self.cost.scale = renderer.scale;
        }
        if let Some(onlooker) = &mut self.onlooker
            && onlooker(&self.game)?.is_break()
        {
            self.frames_left = Some(0);
        }
        Ok(())
    }

    /// Writes all that is still to be saved.
    pub fn finish(&mut self) -> Result<()> {
        self.keep_score();
        self.store.close();
        // A run that fails to start leaves its outputs as they were.
        if self.has_started { self.game.finish() } else { Ok(()) }
    }

    /// Handles the menu, and runs the ticks that are due.
    pub fn advance(&mut self, sample: Sample) -> Result<()> {
        let (started, Sample { elapsed, mut input, wishes, ray, immersed, focused }) =
            (Instant::now(), sample);
        (self.frames_left, self.pulse) =
            (self.frames_left.map(|left| left.saturating_sub(1)), None);
        (self.look, self.cost.frame, self.has_started) = (Vec2::ZERO, elapsed, true);
        let elapsed = if self.lockstep && !elapsed.is_zero() { Pacer::ONE_TICK } else { elapsed };
        if let Driver::Player(player) = &mut self.driver {
            player.take_reloads();
        }
        let mut pad = self.read_gamepad();
        // With no headset to turn, the pad's stick must be the head, or it could not aim.
        if let Some(pad) = pad.as_mut().filter(|_| !immersed) {
            (self.look, pad.controls.turn) = (pad.look, 0.0);
        }
        let sources = [wishes[0], wishes[1], pad];
        let pressed = if focused { self.merger.menu_pressed(sources) } else { Default::default() };
        let stick =
            sources.iter().flatten().map(|it| it.controls.walk + it.controls.drive + it.look).sum();
        let handling = Handling { head: input.head, immersed, ray, stick, pressed };
        if pressed.toggle && self.menu.is_none() {
            self.pause();
            self.work_the_menu(Handling { pressed: Default::default(), ..handling })?;
        } else if input.tracked {
            self.work_the_menu(handling)?;
        }

        let is_at_stake =
            self.game.sim.tick() > 0 && self.game.sim.night().is_some() && !self.is_a_replay();
        // With no tracking there is no picture, and nobody can keep a watch blind.
        let can_see = focused && input.tracked;
        if can_see && is_at_stake && self.count_in == COUNT_IN && !elapsed.is_zero() {
            tracing::debug!("counting in: {}", COUNT_IN.as_secs());
        }
        self.count_in = match (can_see, is_at_stake && self.menu.is_none()) {
            (_, false) => Duration::ZERO,
            (false, true) => COUNT_IN,
            (true, true) => self.count_in.saturating_sub(elapsed),
        };
        let halted = self.menu.is_some() || !focused || !self.count_in.is_zero();
        self.merger.merge(sources, halted, &mut input);
        self.sound.mixer.set_volumes(self.store.settings.volumes);
        self.sound.mixer.set_paused(halted && self.title.is_none() || !focused);
        match &mut self.title {
            Some(title) if focused => title.advance(elapsed, |sim| self.sound.hear(sim))?,
            _ if halted => self.game.tapes.iter_mut().for_each(Tape::flush),
            _ => self.run_ticks(elapsed, input)?,
        }
        if self.merger.device() == Device::Gamepad {
            self.pulse.take().into_iter().for_each(|pulse| self.gamepads.rumble(pulse));
        }
        self.cost.simulation = started.elapsed();
        Ok(())
    }

    fn run_ticks(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        let (mut has_ended_a_stage, mut wants_the_menu) = (false, false);
        let mut hear = |sim: &Sim| self.sound.hear(sim);
        match &mut self.driver {
            Driver::Player(player) => {
                let feel = |sim: &Sim| {
                    hear(sim);
                    self.pulse = sim
                        .events()
                        .iter()
                        .filter_map(Pulse::of)
                        .chain(self.pulse)
                        .reduce(Pulse::join);
                    wants_the_menu |= sim.events().contains(&Event::Pressed { key: MENU_KEY });
                    has_ended_a_stage |=
                        sim.events().iter().any(|event| matches!(event, Event::Began { .. }));
                };
                player.advance(
                    (&mut self.game, &mut self.stage),
                    &self.store.settings,
                    elapsed,
                    input,
                    feel,
                )?;
            }
            Driver::Replay(transport) => {
                transport.advance(&mut self.game, elapsed, &input, hear)?;
                let scene = self.game.sim.scene();
                if !Arc::ptr_eq(scene, &self.stage.scene) && scene.origin != self.stage.scene.origin
                {
                    self.stage = Arc::new(self.game.stage()?);
                }
            }
        }
        if has_ended_a_stage {
            self.keep_score();
        }
        if wants_the_menu {
            self.pause();
        }
        Ok(())
    }
}
