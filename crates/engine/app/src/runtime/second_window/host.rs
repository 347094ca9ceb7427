//! The second window's thread: its event loop, its keyboard and mouse, and when it draws.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use glam::Vec2;
use onigokko_world::Input;
use winit::application::ApplicationHandler;
use winit::error::EventLoopError;
use winit::event::{DeviceEvent, DeviceId, ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use super::mailbox::{Mailbox, Status};
use super::pace::next_interval;
use super::replica::Replica;
use crate::app::App;
use crate::failure::Result;
use crate::present::Composer;
use crate::runtime::identity;
use crate::runtime::run::Run;
use crate::runtime::window_screen::{SIZE, WindowScreen};
use crate::settings::{Control, Settings};

/// How often the mailbox is read while nothing is drawn.
const POLL_INTERVAL: Duration = Duration::from_millis(30);
/// The refresh rate of a monitor that reports none, in millihertz.
const USUAL_REFRESH_RATE: u32 = 60_000;

struct Host {
    app: &'static App,
    mailbox: Arc<Mutex<Mailbox>>,
    settings: Settings,
    status: Option<Status>,
    /// The inputs that were last taken from the mailbox. The list is kept to reuse its memory.
    inputs: Vec<Input>,
    replica: Option<Replica>,
    screen: Option<WindowScreen>,
    /// Whether the window's title says that it is a guest's.
    is_titled_for_guest: bool,
    monitor_period: Duration,
    frame_interval: Duration,
    next_frame_at: Instant,
    was_headset_late: bool,
    gpu_time: GpuTime,
}

/// The frames that the GPU has timed since the window opened.
#[derive(Default)]
struct GpuTime {
    frames: u32,
    total: Duration,
}

/// Runs the window's event loop on this thread, until the program ends.
pub fn run(
    app: &'static App,
    mailbox: Arc<Mutex<Mailbox>>,
) -> std::result::Result<(), EventLoopError> {
    #[cfg(windows)]
    use winit::platform::windows::EventLoopBuilderExtWindows;
    // On Linux, this X11 option applies to Wayland too.
    #[cfg(not(windows))]
    use winit::platform::x11::EventLoopBuilderExtX11;

    EventLoop::builder().with_any_thread(true).build()?.run_app(&mut Host {
        app,
        mailbox,
        settings: app.default_settings(),
        status: None,
        inputs: Vec::new(),
        replica: None,
        screen: None,
        is_titled_for_guest: false,
        monitor_period: POLL_INTERVAL,
        frame_interval: Duration::ZERO,
        next_frame_at: Instant::now(),
        was_headset_late: false,
        gpu_time: GpuTime::default(),
    })
}

pub fn lock(mailbox: &Mutex<Mailbox>) -> MutexGuard<'_, Mailbox> {
    mailbox.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Host {
    /// Empties the mailbox, and runs the ticks that were in it.
    fn catch_up(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let mut mailbox = lock(&self.mailbox);
        if mailbox.is_quitting {
            events.exit();
        }
        // Until the game has heard that the window was closed, it still asks for one.
        self.status = mailbox.status.filter(|_| !mailbox.was_closed && !mailbox.is_quitting);
        self.was_headset_late |= mem::take(&mut mailbox.was_headset_late);
        mailbox.is_window_stalled = false;
        mem::swap(&mut mailbox.inputs, &mut self.inputs);
        let start = mailbox.start.take();
        let loaded = mailbox.loaded.take();
        let settings = mailbox.settings.take();
        drop(mailbox);

        if let Some((start, loaded)) = start.zip(loaded.clone()) {
            self.replica =
                Some(Replica::new(Run::without_outputs(self.app, start.resume()), loaded));
        }
        if self.status.is_none() {
            self.replica = None;
        }
        if let Some(settings) = settings {
            self.settings = settings;
            if let Some(replica) = &mut self.replica {
                replica.prompts = None;
            }
        }

        let inputs = self.inputs.drain(..);
        let Some(replica) = &mut self.replica else { return Ok(()) };
        if let Some(loaded) = loaded {
            replica.loaded = loaded;
        }
        for input in inputs {
            replica.run.step(input)?;
        }
        Ok(())
    }

    /// Opens the window if there is something to show, and closes it otherwise.
    fn open_or_close(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some((replica, status)) = self.replica.as_ref().zip(self.status) else {
            self.close();
            return Ok(());
        };
        let game = self.app.menus.title;
        let title = || format!("{game} {}", if status.has_guest { "guest" } else { "mirror" });
        if self.screen.is_none() {
            // Spectators need no keyboard, so their window does not take the focus.
            let attributes =
                identity::window(self.app, &title(), SIZE).with_active(status.has_guest);
            let upload = |renderer: &mut onigokko_render::Renderer| {
                Composer::new(&self.app.looks, renderer, &replica.loaded, false)
            };
            let screen =
                self.screen.insert(WindowScreen::open(events, self.app, attributes, upload)?);
            screen.composer.is_live = true;
            self.note_monitor();
        }
        if let Some(screen) = &mut self.screen {
            if self.is_titled_for_guest != status.has_guest {
                self.is_titled_for_guest = status.has_guest;
                screen.window.set_title(&title());
            }
            if screen.is_pointer_locked && (status.is_halted || !status.has_guest) {
                screen.set_pointer_locked(false);
            }
        }
        Ok(())
    }

    /// Finds the refresh rate of the monitor that the window is on.
    fn note_monitor(&mut self) {
        let monitor = self.screen.as_ref().and_then(|screen| screen.window.current_monitor());
        let rate =
            monitor.and_then(|monitor| monitor.refresh_rate_millihertz()).filter(|&rate| rate > 0);
        self.monitor_period = Duration::from_secs(1000) / rate.unwrap_or(USUAL_REFRESH_RATE);
    }

    fn close(&mut self) {
        if self.screen.take().is_none() {
            return;
        }
        lock(&self.mailbox).keyboard.release_all();
        let GpuTime { frames, total } = mem::take(&mut self.gpu_time);
        if frames > 0 {
            let milliseconds = (total / frames).as_secs_f64() * 1000.0;
            tracing::info!(
                "the second window drew {frames} frames, at {milliseconds:.3} ms each on the GPU"
            );
        }
    }

    /// Closes the window, and tells the game. The headset's player goes on alone.
    fn give_up(&mut self) {
        lock(&self.mailbox).was_closed = true;
        self.replica = None;
        self.close();
    }

    fn give_up_on_error(&mut self, outcome: Result<()>) {
        if let Err(failure) = outcome {
            lock(&self.mailbox).failure = Some(failure.to_string());
            self.give_up();
        }
    }

    fn draw(&mut self) -> Result<()> {
        let (Some(replica), Some(screen), Some(status)) =
            (&mut self.replica, &mut self.screen, self.status)
        else {
            return Ok(());
        };
        if let Some(time) = replica.draw(screen, status, &self.settings)? {
            self.gpu_time.frames += 1;
            self.gpu_time.total += time;
        }
        Ok(())
    }

    fn has_guest(&self) -> bool {
        self.status.is_some_and(|status| status.has_guest)
    }
}

impl ApplicationHandler for Host {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, _: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        let has_guest = self.has_guest();
        let Some(screen) = self.screen.as_mut().filter(|screen| screen.window.id() == id) else {
            return;
        };
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => self.give_up(),
            WindowEvent::RedrawRequested => {
                let outcome = self.draw();
                self.give_up_on_error(outcome);
            }
            WindowEvent::Moved(_) => self.note_monitor(),
            WindowEvent::Focused(false) => {
                if screen.is_pointer_locked {
                    screen.set_pointer_locked(false);
                }
                lock(&self.mailbox).keyboard.release_all();
            }
            // The click that captures the pointer does nothing else, since a stray press may give a
            // hiding guest away.
            WindowEvent::MouseInput { state: ElementState::Pressed, .. }
                if has_guest && !screen.is_pointer_locked =>
            {
                screen.set_pointer_locked(true);
            }
            WindowEvent::MouseInput { state, button, .. } => {
                lock(&self.mailbox).keyboard.set(Control::Mouse(button), state.is_pressed());
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => {
                let mut mailbox = lock(&self.mailbox);
                mailbox.wants_other_camera |=
                    key == KeyCode::Tab && state.is_pressed() && !has_guest;
                mailbox.keyboard.set(Control::Key(key), state.is_pressed());
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.settings.guest_keyboard
            && self.screen.as_ref().is_some_and(|screen| screen.is_pointer_locked)
        {
            lock(&self.mailbox).keyboard.look(Vec2::new(x as f32, y as f32), &self.settings);
        }
    }

    /// Keeps up with the game, and asks for a redraw if one is due.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        let outcome = self.catch_up(events).and_then(|()| self.open_or_close(events));
        self.give_up_on_error(outcome);

        let now = Instant::now();
        if now >= self.next_frame_at {
            let was_late = mem::take(&mut self.was_headset_late);
            self.frame_interval = next_interval(self.frame_interval, self.monitor_period, was_late);
            let interval = if self.screen.is_some() { self.frame_interval } else { POLL_INTERVAL };
            // Counting from the last deadline keeps the rate exact, unless a frame has overrun it.
            self.next_frame_at = (self.next_frame_at + interval).max(now + interval / 2);
            if let Some(screen) = &self.screen {
                screen.window.request_redraw();
            }
        }
        events.set_control_flow(ControlFlow::WaitUntil(self.next_frame_at));
    }

    /// Drops the window and its surface, which must not outlive the connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.close();
    }
}
