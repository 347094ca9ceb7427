//! [`GameLoop`], and the first half of a frame: from device input to simulation ticks.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::Vec2;
use onigokko_audio::{HeadsetDevice, Mixer};
use onigokko_world::control::Controls;
use onigokko_world::player::panel::Key;
use onigokko_world::{Command, Input, Sim, seconds_at, ticks};

use super::countdown::Countdown;
use super::devices::{Devices, Sample};
use super::driver::Driver;
use super::frame_control::FrameControl;
use super::menu_state::MenuState;
use super::presentation::Presentation;
use super::scene_change::{Cause, SceneChange};
use super::seating::Seating;
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::input::gamepad::Gamepads;
use crate::input::{HandsInUse, Pulse, Sticks};
use crate::options::Screen;
use crate::present::Soundscape;
use crate::runtime::run::Run;
use crate::runtime::stand_ins::StandIns;
use crate::settings::{Party, Score, Settings, Store};
use crate::ui::{Menu, Page};

/// The score is saved this often, in case the process is killed.
const TICKS_BETWEEN_SAVES: u64 = ticks(30.0) as u64;

/// A running game: all the state that does not depend on a particular headset, window or GPU.
pub struct GameLoop {
    /// The simulation, with its recordings and trace.
    pub run: Run,
    /// The player's settings and best scores.
    pub store: Store,
    pub menus: MenuState,
    pub frames: FrameControl,
    pub driver: Driver,
    /// The models and sounds of the scene that the simulation is running.
    pub(super) loaded: Arc<LoadedScene>,
    pub devices: Devices,
    pub(super) stand_ins: StandIns,
    /// Whether the last frame ran no ticks, as in a menu.
    pub is_halted: bool,
    /// Why the window beside the headset has gone. The next menu to be open shows it.
    pub second_window_failure: Option<String>,
    /// The last input that was replayed, until the person's own devices have carried on from it.
    pub(super) handover: Option<Input>,
    pub(super) sound: Soundscape,
    pub(super) countdown: Countdown,
    pub(super) scene_change: SceneChange,
    pub presentation: Presentation,
}

// The frame.
impl GameLoop {
    /// Runs one frame up to the point of drawing: devices, menus, the ticks that are due, and their
    /// sound and haptics.
    ///
    /// `sample` is what the headset or the window read from its own devices for this frame.
    pub fn advance(&mut self, sample: Sample) -> Result<()> {
        tracing::trace!("a frame starts");
        // The loading screen has no game behind it, and takes no input.
        if self.scene_change.cause() == Some(Cause::Startup) {
            return self.update_scene_change(&sample);
        }
        let started = Instant::now();
        let elapsed = self.begin_frame(sample.elapsed);
        self.update_scene_change(&sample)?;

        // Read the devices. The menu gets them first, since opening it halts the game.
        self.devices.seating = if self.is_replay() {
            Seating::PlayerOnly
        } else {
            // A player with no controllers works the menus with the gamepad, even if it is the guest's.
            let has_controller = sample.input.left.is_some() || sample.input.right.is_some();
            Seating::new(&self.store, sample.immersed, self.menus.is_open() && !has_controller)
        };
        let gamepad_sticks = self.sticks_of(self.devices.seating.guest_has_gamepad());
        let sources = self.devices.read(&sample, gamepad_sticks, &self.store.settings.bindings);
        let menu_input = self.devices.menu_input(sources, &sample, self.menus.may_guest_toggle());
        let was_menu_open = self.menus.is_open();
        self.update_menu(menu_input, sample.input.tracked);
        if was_menu_open && !self.menus.is_open() {
            self.second_window_failure = None;
        }
        if sample.immersed {
            self.hand_over_to_headset();
        }
        self.store.can_catch_up =
            matches!(&self.driver, Driver::Player(player) if player.history.offer().is_some());
        self.update_countdown(elapsed, &sample);
        let halted = self.menus.is_open() || !sample.focused || self.countdown.is_running();

        // Merge the devices into one `Input`.
        // A frame that hands a run over plays no tick, so it must not use up the interruption.
        let halted = halted || self.handover.is_some();
        let mut input = sample.input;
        let previous_controls = self.devices.previous_controls();
        self.devices.merge(sources, halted, self.sticks().hands.holding, &mut input);
        // The devices always fill in `game_stick`, because menus use it. A game that has no stick
        // of its own must not receive it.
        if self.store.settings.bindings.scheme.stick.is_none() {
            input.controls.game_stick = Vec2::ZERO;
        }
        // A benchmark's script may have brought a guest of its own.
        input.guest =
            self.devices.merge_guest(&input, sample.second_window, halted).or(input.guest);
        self.stand_ins.is_player_absent = self.devices.seating == Seating::GuestOnly;
        self.is_halted = halted;

        // Step the world at 90 Hz. The events of each tick become sound and haptics.
        self.update_mixer(halted, sample.focused);
        self.simulate(elapsed, input, previous_controls, halted, sample.focused)?;
        let haptic_strength = self.store.settings.haptic_strength;
        self.devices.pulse = self.devices.pulse.and_then(|pulse| pulse.scaled(haptic_strength));
        self.devices.rumble_gamepad();

        self.presentation.stats.simulation_time = started.elapsed();
        Ok(())
    }

    /// Resets the per-frame state, and returns the game time that this frame covers.
    fn begin_frame(&mut self, real_elapsed: Duration) -> Duration {
        self.devices.begin_frame();
        self.sound.age_captions(real_elapsed);
        self.presentation.stats.frame_time = real_elapsed;
        self.frames.begin_frame(real_elapsed)
    }

    /// Updates the "3, 2, 1" that precedes a return to a scored game. It stays at its start while
    /// the player cannot see the game, and runs down once they can. A menu cancels it.
    fn update_countdown(&mut self, elapsed: Duration, sample: &Sample) {
        let has_score_at_stake = self.run.sim.tick() > 0
            && self.run.app.score(&self.run.sim).is_some()
            && !self.is_replay();
        // Nothing is drawn while the head is not tracked.
        let can_see = sample.focused && sample.input.tracked;
        if can_see && has_score_at_stake {
            self.countdown.log_start(elapsed);
        }

        if !has_score_at_stake || self.menus.is_open() {
            self.countdown.cancel();
        } else if can_see {
            self.countdown.run_down(elapsed);
        } else {
            self.countdown.restart();
        }
    }

    /// Gives the mixer the scene's sounds and the player's sound settings, and fetches its list of
    /// devices for the menu. It pauses the sound while the game is halted or has no input focus.
    fn update_mixer(&mut self, halted: bool, focused: bool) {
        // The game is halted behind the title menu too, but the demo there is still heard.
        let is_silent = (halted && self.menus.title.is_none()) || !focused;
        self.sound.mixer.set_clips(self.loaded.clips());
        self.sound.mixer.set_volumes(self.store.settings.volumes);
        self.sound.mixer.set_device_setting(&self.store.settings.sound_device);
        self.sound.mixer.set_paused(is_silent);
        if let Some(names) = self.sound.mixer.changed_device_names() {
            self.store.sound_devices = names;
        }
    }

    /// Advances whichever simulation is running by `elapsed`. That is the demo behind the title
    /// screen if that is showing and has input focus. Otherwise it is the game, unless that is
    /// `halted`, as it is in a menu. While nothing runs, the recordings are flushed to disk.
    fn simulate(
        &mut self,
        elapsed: Duration,
        input: Input,
        previous_controls: Controls,
        halted: bool,
        focused: bool,
    ) -> Result<()> {
        if let Some(title) = &mut self.menus.title
            && focused
        {
            title.advance(elapsed, |sim| self.run.app.looks.play_sounds(sim, &mut self.sound))
        } else if halted {
            self.run.flush_recordings();
            Ok(())
        } else {
            self.send_known_lessons();
            self.run_ticks(elapsed, input, previous_controls)?;
            if !self.stand_ins.is_player_absent {
                self.save_progress();
            }
            Ok(())
        }
    }

    /// Runs the ticks that are due after `elapsed`, and plays the sounds of each.
    ///
    /// If a person is playing, `input` drives the game. The ticks may then also cause a haptic
    /// pulse, save the score or open the pause menu.
    ///
    /// In a replay, `input` controls the playback instead. `previous_controls` holds the last
    /// frame's controls, so that new presses can be detected.
    fn run_ticks(
        &mut self,
        elapsed: Duration,
        input: Input,
        previous_controls: Controls,
    ) -> Result<()> {
        let looks = &self.run.app.looks;
        let mut is_time_to_save = false;
        let mut wants_menu = false;

        match &mut self.driver {
            Driver::Player(player) if player.is_catching_up() => {
                player.catch_up(&mut self.run)?;
                if !player.is_catching_up() {
                    tracing::info!("caught up, at {:.2} s", seconds_at(self.run.sim.age()));
                    self.hand_back();
                }
            }
            Driver::Player(player) => {
                let pulse = &mut self.devices.pulse;
                let after_tick = |sim: &Sim| {
                    looks.play_sounds(sim, &mut self.sound);
                    // A frame plays one pulse, so combine this tick's with those of its earlier
                    // ticks.
                    *pulse = looks.haptic_pulse(sim).into_iter().chain(*pulse).reduce(Pulse::join);
                    wants_menu |= Key::MENU.was_pressed(sim.events());
                    is_time_to_save |=
                        sim.has_just_ended() || sim.tick().is_multiple_of(TICKS_BETWEEN_SAVES);
                };
                // The comfort settings are the person's, and a bot could not teleport.
                let settings = if self.stand_ins.is_player_absent {
                    Settings::DEFAULT_COMMANDS
                } else {
                    self.store.settings.commands()
                };
                player.send_changes(&mut self.loaded, settings);
                player.advance(&mut self.run, &mut self.stand_ins, elapsed, input, after_tick)?;
            }
            Driver::Replay(playback) => {
                let after_tick = |sim: &Sim| looks.play_sounds(sim, &mut self.sound);
                playback.advance(&mut self.run, elapsed, &input, previous_controls, after_tick)?;
                self.load_assets_if_scene_changed()?;
            }
        }

        if is_time_to_save {
            self.save_score();
        }
        if wants_menu {
            self.pause();
        }
        Ok(())
    }

    /// Loads the models and sounds of the simulation's scene, if it is no longer the loaded one. A
    /// replay can switch scenes, by a recorded command or by seeking.
    pub fn load_assets_if_scene_changed(&mut self) -> Result<()> {
        let scene = self.run.sim.scene();
        // Comparing pointers is only a shortcut. Two copies of a scene with the same origin (its
        // name, text and models) use the same assets.
        if !Arc::ptr_eq(scene, &self.loaded.scene) && scene.origin != self.loaded.scene.origin {
            self.loaded = Arc::new(self.run.loaded_scene()?);
        }
        Ok(())
    }
}

// Starting, pausing and ending.
impl GameLoop {
    /// Creates the loop for `run`, whose scene is `loaded`, and opens the sound device and the
    /// gamepads unless `screen` says not to.
    pub fn new(
        loaded: Arc<LoadedScene>,
        run: Run,
        driver: Driver,
        store: Store,
        screen: &Screen,
        debug: bool,
    ) -> Self {
        let (mixer, gamepads) = if screen.without_devices {
            (Mixer::offline(run.app.sound_bank(), run.app.music), Gamepads::none())
        } else {
            (Mixer::open(run.app.sound_bank(), run.app.music), Gamepads::open())
        };
        Self {
            sound: Soundscape::new(mixer),
            run,
            store,
            menus: MenuState::default(),
            frames: FrameControl::new(screen),
            driver,
            loaded,
            devices: Devices::new(gamepads),
            stand_ins: StandIns::default(),
            is_halted: true,
            second_window_failure: None,
            handover: None,
            countdown: Countdown::default(),
            scene_change: SceneChange::default(),
            presentation: Presentation::new(screen, debug),
        }
    }

    /// The settings and game state that the devices need in order to interpret their sticks and
    /// grips: the dead zone and speed, whether the scene has walking, and which hands hold
    /// something or are near something.
    pub fn sticks(&self) -> Sticks {
        // In a replay, walking flies the free camera.
        let can_walk = self.is_replay() || self.run.sim.scene().has_walking();
        let mut sticks = Sticks::new(&self.store.settings, can_walk);
        if !self.is_replay() {
            sticks.hands = HandsInUse::of(self.run.sim.world());
        }
        sticks
    }

    /// Like [`Self::sticks`], for the keyboard, which may be the guest's.
    pub fn keyboard_sticks(&self) -> Sticks {
        self.sticks_of(self.devices.seating.guest_has_keyboard())
    }

    fn sticks_of(&self, is_the_guest: bool) -> Sticks {
        if is_the_guest { Sticks::for_guest(&self.store.settings) } else { self.sticks() }
    }

    /// Says which sound device is the headset's, so that the sound can play there.
    pub fn set_headset_sound_device(&mut self, device: &HeadsetDevice) {
        self.sound.mixer.set_headset_device(device);
    }

    pub fn is_replay(&self) -> bool {
        matches!(self.driver, Driver::Replay(_))
    }

    pub fn wants_to_quit(&self) -> bool {
        self.frames.wants_to_quit()
    }

    /// Opens the pause menu, unless a menu is open already.
    pub fn pause(&mut self) {
        let page = if self.is_replay() { Page::ReplayPause } else { Page::Pause };
        self.menus.open.get_or_insert_with(|| Menu::new(&self.run.app.menus, page));
    }

    /// Puts the game on hold while no frames are running, as when the headset is taken off. It
    /// releases the controls, saves the score, pauses the sound and flushes the recordings. A
    /// scored game later resumes with a countdown.
    pub fn stand_by(&mut self) {
        self.devices.release_all(self.sticks(), &self.store.settings.bindings);
        self.save_score();
        self.sound.mixer.set_paused(true);
        self.run.flush_recordings();
        self.countdown.restart();
        self.is_halted = true;
    }

    /// Recentres the player and any open menu. `command` must be [`Command::Recentre`] or
    /// [`Command::RuntimeRecentre`].
    pub fn recentre(&mut self, command: Command) {
        if let Driver::Player(player) = &mut self.driver {
            player.commands.push(command);
        }
        if let Some(menu) = &mut self.menus.open {
            menu.recentre();
        }
    }

    /// Saves the score and the settings, and completes the recordings and the trace.
    pub fn finish(&mut self) -> Result<()> {
        self.save_score();
        self.store.close();
        // A run that failed to start must leave its output files untouched.
        if self.frames.has_started() { self.run.finish() } else { Ok(()) }
    }

    /// Saves the current score if it counts and is a new best.
    pub(super) fn save_score(&mut self) {
        if let Some((scene, score)) = self.score() {
            self.store.record(scene, self.party(), score);
        }
    }

    /// Whose best scores the current game counts towards.
    pub(super) fn party(&self) -> Party {
        if self.run.sim.world().has_had_a_guest() { Party::Together } else { Party::Alone }
    }

    /// The scene's name and the current score, if this game counts towards the best scores.
    ///
    /// It counts only if a person is playing one of the scored built-in scenes from its start.
    pub(super) fn score(&self) -> Option<(&'static str, Score)> {
        let Driver::Player(player) = &self.driver else { return None };
        if self.stand_ins.has_played_for_the_player {
            return None;
        }
        let mut scored_scenes = self.store.scores.scenes();
        let scene =
            scored_scenes.find(|scene| player.is_playing_from_start(scene, &self.loaded))?;
        Some((scene, self.run.app.score(&self.run.sim)?))
    }
}
