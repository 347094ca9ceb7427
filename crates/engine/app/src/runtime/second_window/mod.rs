//! The window beside a headset. It is the guest's if there is one, and otherwise shows spectators
//! the game.
//!
//! The window has its own thread, its own Vulkan device and its own copy of the simulation. The
//! simulation is deterministic, so the headset's frame only hands over each tick's input, and one
//! checkpoint whenever the window starts to follow a run. That frame never waits for the window.
//!
//! This file is the headset's side. `host.rs` is the window's, and `replica.rs` is what it draws.

mod host;
mod mailbox;
mod pace;
mod replica;

use std::mem;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::Instant;

use mailbox::{Mailbox, Status};
use onigokko_world::ticks;

use super::game_loop::{GameLoop, WindowSample};
use crate::app::App;
use crate::settings::Settings;

/// A window that has left this many inputs unread has stalled.
const MOST_UNREAD_INPUTS: usize = ticks(30.0) as usize;
/// A window that has left this many unread is not hearing of released keys either.
const UNREAD_INPUTS_THAT_RELEASE_KEYS: usize = ticks(1.0) as usize;

#[derive(Default)]
pub struct SecondWindow {
    mailbox: Arc<Mutex<Mailbox>>,
    /// The thread starts when the window is first wanted. It then outlives the window, because winit
    /// can create only one event loop in a process.
    thread: Option<JoinHandle<()>>,
    /// The window's keyboard and mouse at the last exchange, or `None` while it is closed.
    pub sample: Option<WindowSample>,
    last_exchange: Option<Instant>,
    sent_settings: Option<Settings>,
    /// Why the window last failed to open or to draw.
    failure: Option<String>,
    /// Whether the window's copy is of the demo behind the title.
    follows_the_title: bool,
}

impl SecondWindow {
    /// Sends the window the ticks that have run, and reads its keyboard and mouse. It opens or closes
    /// the window as the settings ask. Call this between frames. `was_late` says that the headset has
    /// just missed a frame.
    pub fn exchange(&mut self, game_loop: &mut GameLoop, was_late: bool) {
        let is_wanted =
            |game_loop: &GameLoop| game_loop.store.has_guest || game_loop.store.settings.mirror;
        if is_wanted(game_loop) && self.thread.is_none() {
            self.thread = self.start_thread(game_loop.run.app);
        }
        let mailbox = Arc::clone(&self.mailbox);
        let Ok(mut mailbox) = mailbox.try_lock() else { return };

        let has_no_thread = self.thread.as_ref().is_none_or(JoinHandle::is_finished);
        let was_closed = mem::take(&mut mailbox.was_closed);
        if let Some(failure) = mailbox.failure.take() {
            tracing::warn!("there is no second window: {failure}");
            self.failure = Some(failure);
        }
        if was_closed || has_no_thread {
            if is_wanted(game_loop) {
                // A thread that has ended cannot start again, so its failure holds for every later try.
                let failure =
                    if has_no_thread { self.failure.clone() } else { self.failure.take() };
                game_loop.second_window_failure = failure;
            }
            if game_loop.store.has_guest {
                tracing::info!("the guest has left, since their window is closed");
            }
            game_loop.store.has_guest = false;
            game_loop.store.settings.mirror = false;
        }
        if mem::take(&mut mailbox.wants_other_camera) {
            game_loop.store.change(|settings| settings.third_person = !settings.third_person);
        }

        if is_wanted(game_loop) {
            mailbox.was_headset_late |= was_late;
            self.send(&mut mailbox, game_loop);
            self.read_devices(&mut mailbox, game_loop);
        } else {
            mailbox.status = None;
            self.sample = None;
            let (run, ..) = game_loop.shown_mut();
            run.unsent_inputs = None;
        }
    }

    fn start_thread(&self, app: &'static App) -> Option<JoinHandle<()>> {
        let mailbox = Arc::clone(&self.mailbox);
        let run = move || {
            if let Err(error) = host::run(app, Arc::clone(&mailbox)) {
                host::lock(&mailbox).failure = Some(error.to_string());
            }
        };
        let thread = thread::Builder::new().name("second-window".into()).spawn(run);
        thread.inspect_err(|error| host::lock(&self.mailbox).failure = Some(error.to_string())).ok()
    }

    fn send(&mut self, mailbox: &mut Mailbox, game_loop: &mut GameLoop) {
        let settings = &game_loop.store.settings;
        if self.sent_settings.as_ref() != Some(settings) {
            self.sent_settings = Some(settings.clone());
            mailbox.settings = Some(settings.clone());
        }

        let is_title = game_loop.menus.title.is_some();
        let has_guest = game_loop.store.has_guest && !is_title;
        let device =
            if has_guest { game_loop.devices.guests_device() } else { game_loop.devices.in_use() };
        let is_halted = game_loop.is_halted && !is_title;
        let (run, loaded, blend) = game_loop.shown_mut();
        let was_open = mailbox.status.is_some();
        mailbox.status =
            Some(Status { has_guest, is_halted, device, blend, posted_at: Instant::now() });

        if mailbox.inputs.len() > UNREAD_INPUTS_THAT_RELEASE_KEYS {
            mailbox.keyboard.release_all();
        }
        mailbox.is_window_stalled |= mailbox.inputs.len() > MOST_UNREAD_INPUTS;
        if mailbox.is_window_stalled {
            run.unsent_inputs = None;
            return;
        }
        mailbox.loaded = Some(Arc::clone(loaded));
        let is_the_same_run = self.follows_the_title == is_title;
        self.follows_the_title = is_title;
        match &mut run.unsent_inputs {
            Some(inputs) if was_open && is_the_same_run => mailbox.inputs.append(inputs),
            unsent_inputs => {
                *unsent_inputs = Some(Vec::new());
                mailbox.inputs.clear();
                mailbox.start = Some(run.sim.checkpoint());
            }
        }
    }

    fn read_devices(&mut self, mailbox: &mut Mailbox, game_loop: &GameLoop) {
        let now = Instant::now();
        let elapsed = now - self.last_exchange.replace(now).unwrap_or(now);
        let settings = &game_loop.store.settings;
        if !game_loop.is_halted {
            mailbox.keyboard.look_with_stick(game_loop.devices.look, elapsed, settings);
        }
        let keyboard = mailbox.keyboard.read(game_loop.keyboard_sticks(), &settings.bindings);
        self.sample = Some(WindowSample { keyboard, head: mailbox.keyboard.head() });
    }
}

impl Drop for SecondWindow {
    /// Waits for the window to close, since a Vulkan driver may crash if the process ends while it draws.
    fn drop(&mut self) {
        if let Ok(mut mailbox) = self.mailbox.lock() {
            mailbox.is_quitting = true;
        }
        if let Some(thread) = self.thread.take() {
            thread.join().ok();
        }
    }
}
