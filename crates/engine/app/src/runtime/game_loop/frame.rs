//! A frame's input and ticks.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use onigokko_audio::Mixer;
use onigokko_render::Renderer;
use onigokko_world::player::panel::{MENU_KEY, Pressed};
use onigokko_world::{Command, Input, Pacer, Pose, Sim, ticks};

use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::input::HandsInUse;
use crate::input::Pulse;
use crate::input::gamepad::Gamepads;
use crate::input::prompts::{Device, Prompts};
use crate::input::{DeviceInput, InputMerger, Sticks};
use crate::options::Screen;
use crate::present::Cost;
use crate::present::Soundscape;
use crate::runtime::loading::{Loading, Outcome, PendingRequest};
use crate::runtime::playback::Playback;
use crate::runtime::player::Player;
use crate::runtime::record::RecordingFile;
use crate::runtime::run::Run;
use crate::runtime::title::Title;
use crate::settings::{BoundDevice, Score, Settings, Store};
use crate::stop;
use crate::ui::{Menu, MenuInput, Page};

/// A game with a score waits this long for a player who has been away.
const COUNT_IN: Duration = Duration::from_secs(3);

/// A score is saved this often, in case the game is killed.
const SAVE_EVERY: u64 = ticks(30.0) as u64;

/// Where the ticks' inputs come from.
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub enum Driver {
    Player(Player),
    Replay(Playback),
}

/// What a frame loop's own devices say.
pub struct Sample {
    pub elapsed: Duration,
    /// With the poses filled in.
    pub input: Input,
    pub device_input: [Option<DeviceInput>; 2],
    /// What points at menus, in the play space.
    pub ray: Option<Pose>,
    pub immersed: bool,
    /// Without it no ticks run and no device counts.
    pub focused: bool,
}

/// Hears of each frame that was shown, and says whether to go on.
pub type FrameCallback = Box<dyn FnMut(&Run) -> Result<ControlFlow<()>>>;

/// Starts the game whose scene has been loaded.
pub type Successor = Box<dyn FnOnce(Outcome, Store) -> Result<GameLoop>>;

pub struct GameLoop {
    /// While there is one, this only shows its progress, and then gives way to it.
    pub next: Option<(Loading, Successor)>,
    pub run: Run,
    pub store: Store,
    /// What the hands should feel of this frame.
    pub pulse: Option<Pulse>,
    /// How a gamepad wants the head of a window turned.
    pub look: Vec2,
    /// A menu is outside the simulation: no ticks run while one is open.
    pub menu: Option<Menu>,
    pub on_frame: Option<FrameCallback>,
    /// What the command line says in place of the setting.
    pub least_scale: Option<f32>,
    pub(super) pending: Option<PendingRequest>,
    pub(super) title: Option<Title>,
    pub(super) driver: Driver,
    pub(super) loaded: Arc<LoadedScene>,
    pub(super) merger: InputMerger,
    gamepads: Gamepads,
    pub(super) sound: Soundscape,
    pub(super) count_in: Duration,
    pub(super) frames_left: Option<u64>,
    pub(super) debug: bool,
    lockstep: bool,
    has_started: bool,
    pub(super) cost: Cost,
    /// With the device and the settings that they were written for.
    pub(super) prompts: Option<(Device, Settings, Arc<Prompts>)>,
    pub(super) footer: String,
    /// The hands of this frame's input, unless the game is halted.
    pub(super) hands: Option<[Option<Pose>; 2]>,
}

impl GameLoop {
    pub fn new(
        loaded: Arc<LoadedScene>,
        run: Run,
        driver: Driver,
        store: Store,
        screen: &Screen,
        debug: bool,
    ) -> Self {
        Self {
            sound: Soundscape::new(Mixer::open(run.app.bank(), run.app.music)),
            next: None,
            run,
            store,
            pulse: None,
            look: Vec2::ZERO,
            menu: None,
            on_frame: None,
            least_scale: screen.least_scale.map(|share| share as f32),
            pending: None,
            title: None,
            driver,
            loaded,
            merger: InputMerger::default(),
            gamepads: Gamepads::open(),
            count_in: Duration::ZERO,
            frames_left: screen.frames,
            debug,
            lockstep: screen.lockstep,
            has_started: false,
            cost: Cost::default(),
            prompts: None,
            footer: String::new(),
            hands: None,
        }
    }

    pub fn sticks(&self) -> Sticks {
        let mut sticks = Sticks::new(
            &self.store.settings,
            self.is_a_replay() || self.run.sim.scene().has_walking(),
        );
        if !self.is_a_replay() {
            sticks.hands = HandsInUse::of(self.run.sim.world());
        }
        sticks
    }

    pub fn is_a_replay(&self) -> bool {
        matches!(self.driver, Driver::Replay(_))
    }

    pub fn reload(&mut self) -> Result<()> {
        let Driver::Player(player) = &mut self.driver else { return Ok(()) };
        player.reload()
    }

    pub fn wants_to_quit(&self) -> bool {
        stop::requested() || self.frames_left == Some(0)
    }

    pub fn pause(&mut self) {
        let page = if self.is_a_replay() { Page::Intermission } else { Page::Pause };
        self.menu.get_or_insert_with(|| Menu::new(&self.run.app.menus, page));
    }

    /// For when there are no frames: all is let go, and a game with a score counts in when they come again.
    pub fn stand_by(&mut self) {
        self.gamepads.catch_up();
        let pad = self.read_gamepad();
        self.merger.merge([None, None, pad], true, &mut Input::default());
        self.keep_score();
        self.sound.mixer.set_paused(true);
        self.run.tapes.iter_mut().for_each(RecordingFile::flush);
        self.count_in = COUNT_IN;
    }

    fn read_gamepad(&mut self) -> Option<DeviceInput> {
        self.gamepads.read(self.sticks(), &self.store.settings.bindings)
    }

    pub(super) fn keep_score(&mut self) {
        self.score().into_iter().for_each(|(scene, score)| self.store.record(scene, score));
    }

    /// What the player has earned, where that has a place among the best scores.
    pub(super) fn score(&self) -> Option<(&'static str, Score)> {
        let Driver::Player(player) = &self.driver else { return None };
        let scene = self.store.scores.scenes().find(|it| player.plays_all_of(it, &self.loaded))?;
        Some((scene, self.run.app.score(&self.run.sim)?))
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
        if let Some(on_frame) = &mut self.on_frame
            && on_frame(&self.run)?.is_break()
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
        if self.has_started { self.run.finish() } else { Ok(()) }
    }

    /// Handles the menu, and runs the ticks that are due.
    pub fn advance(&mut self, sample: Sample) -> Result<()> {
        tracing::trace!("a frame starts");
        if let Some((loading, _)) = &self.next {
            if let Some(outcome) = loading.within(Duration::ZERO)?
                && let Some((_, begin)) = self.next.take()
            {
                *self = begin(
                    outcome,
                    std::mem::replace(&mut self.store, self.run.app.unsaved_store()),
                )?;
            }
            return Ok(());
        }
        let (started, Sample { elapsed, mut input, device_input, ray, immersed, focused }) =
            (Instant::now(), sample);
        (self.frames_left, self.pulse) =
            (self.frames_left.map(|left| left.saturating_sub(1)), None);
        (self.look, self.cost.frame, self.has_started) = (Vec2::ZERO, elapsed, true);
        let elapsed = if self.lockstep && !elapsed.is_zero() { Pacer::ONE_TICK } else { elapsed };
        if let Driver::Player(player) = &mut self.driver {
            player.take_reloads();
        }
        self.grant_what_has_loaded()?;
        let mut pad = self.read_gamepad();
        // With no headset to turn, the pad's stick must be the head, or it could not aim.
        if let Some(pad) = pad.as_mut().filter(|_| !immersed) {
            (self.look, pad.controls.turn) = (pad.look, 0.0);
        }
        let sources = [device_input[0], device_input[1], pad];
        let pressed = if focused { self.merger.menu_pressed(sources) } else { Default::default() };
        let stick =
            sources.iter().flatten().map(|it| it.controls.walk + it.controls.drive + it.look).sum();
        let mut held = [0; 3];
        for source in sources.iter().flatten().filter(|_| focused) {
            held[match source.device {
                Device::Controllers(_) | Device::Pointer(_) => BoundDevice::Controllers,
                Device::Gamepad => BoundDevice::Gamepad,
                Device::Keyboard => BoundDevice::Keyboard,
            } as usize] |= source.held;
        }
        let menu_input = MenuInput { head: input.head, immersed, ray, stick, pressed, held };
        if pressed.toggle && self.menu.is_none() {
            self.pause();
            self.work_the_menu(MenuInput { pressed: Default::default(), ..menu_input })?;
        } else if input.tracked {
            self.work_the_menu(menu_input)?;
        }

        let is_at_stake = self.run.sim.tick() > 0
            && self.run.app.score(&self.run.sim).is_some()
            && !self.is_a_replay();
        // With no tracking there is no picture, and nobody can play blind.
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
        self.merger.keep_holds(sources, self.sticks().hands.holding, &mut input);
        self.hands = (!halted).then(|| [input.left, input.right].map(|hand| Some(hand?.pose)));
        self.sound.mixer.set_clips(self.loaded.clips());
        self.sound.mixer.set_volumes(self.store.settings.volumes);
        self.sound.mixer.set_paused(halted && self.title.is_none() || !focused);
        match &mut self.title {
            Some(title) if focused => title
                .advance(elapsed, |sim| self.run.app.looks.play_sounds(sim, &mut self.sound))?,
            _ if halted => self.run.tapes.iter_mut().for_each(RecordingFile::flush),
            _ => self.run_ticks(elapsed, input)?,
        }
        if self.merger.device() == Device::Gamepad {
            self.pulse.take().into_iter().for_each(|pulse| self.gamepads.rumble(pulse));
        }
        self.cost.simulation = started.elapsed();
        Ok(())
    }

    fn run_ticks(&mut self, elapsed: Duration, input: Input) -> Result<()> {
        let (looks, mut is_time_to_save, mut wants_the_menu) = (&self.run.app.looks, false, false);
        let mut hear = |sim: &Sim| looks.play_sounds(sim, &mut self.sound);
        match &mut self.driver {
            Driver::Player(player) => {
                let feel = |sim: &Sim| {
                    hear(sim);
                    self.pulse = looks.feel(sim).into_iter().chain(self.pulse).reduce(Pulse::join);
                    wants_the_menu |= sim.events().contains(&Pressed { key: MENU_KEY });
                    is_time_to_save |=
                        sim.has_just_ended() || sim.tick().is_multiple_of(SAVE_EVERY);
                };
                player.advance(
                    (&mut self.run, &mut self.loaded),
                    &self.store.settings,
                    elapsed,
                    input,
                    feel,
                )?;
            }
            Driver::Replay(playback) => {
                playback.advance(&mut self.run, elapsed, &input, hear)?;
                let scene = self.run.sim.scene();
                if !Arc::ptr_eq(scene, &self.loaded.scene)
                    && scene.origin != self.loaded.scene.origin
                {
                    self.loaded = Arc::new(self.run.loaded_scene()?);
                }
            }
        }
        if is_time_to_save {
            self.keep_score();
        }
        if wants_the_menu {
            self.pause();
        }
        Ok(())
    }
}
