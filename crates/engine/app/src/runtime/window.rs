//! The desktop window's frame loop.

use std::time::{Duration, Instant};

use glam::{Quat, Vec2, Vec3};
use onigokko_render::Target;
use onigokko_world::{Input, Pose};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use super::game_loop::{GameLoop, Sample};
use super::identity;
use super::window_screen::{SIZE, WindowScreen};
use crate::failure::{Failure, Result};
use crate::input::keyboard::Keyboard;
use crate::present::{Viewer, flat_view};
use crate::settings::Control;

const HELP: &str = "Click to look around. WASD walks, space jumps, and Escape pauses.";
const REPLAY_HELP: &str = "Click, and then space pauses, R steps, the arrows seek and set the speed, and a right click frees the camera.";
/// How long to sleep between frames while the window has nothing to draw to.
const HIDDEN_POLL_INTERVAL: Duration = Duration::from_millis(10);

struct WindowLoop {
    game_loop: GameLoop,
    screen: Option<WindowScreen>,
    keyboard: Keyboard,
    /// The cursor's position in the window, in pixels.
    cursor: Option<Vec2>,
    last_frame: Option<Instant>,
    outcome: Result<()>,
}

/// Opens a window, and runs the game in it until the player quits.
pub fn play(events: EventLoop<()>, game_loop: GameLoop) -> Result<()> {
    let mut app = WindowLoop {
        game_loop,
        screen: None,
        keyboard: Keyboard::default(),
        cursor: None,
        last_frame: None,
        outcome: Ok(()),
    };
    events.set_control_flow(ControlFlow::Poll);
    events
        .run_app(&mut app)
        .map_err(|error| Failure::Device(format!("the window failed: {error}")))?;
    app.outcome.and(app.game_loop.finish())
}

impl WindowLoop {
    /// Creates the window, with its Vulkan surface and renderer.
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let app = self.game_loop.run.app;
        let attributes = identity::window(app.id(), app.menus.title, SIZE);
        let screen = WindowScreen::open(events, app, attributes, |renderer| {
            self.game_loop.composer(renderer)
        })?;
        let help = if self.game_loop.is_replay() { REPLAY_HELP } else { HELP };
        tracing::info!("playing in a window, drawn by {}. {help}", screen.surface.gpu().name());
        self.screen = Some(screen);
        Ok(())
    }

    /// Runs one frame: reads the keyboard and the mouse, advances the game, and draws it in the
    /// window.
    fn frame(&mut self) -> Result<()> {
        let Some(WindowScreen { composer, renderer, surface, window, .. }) = &mut self.screen
        else {
            return Ok(());
        };

        // Read the keyboard and the mouse, and advance the game.
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        let head = self.keyboard.head();
        let size = window.inner_size().into();
        let device_input = self
            .keyboard
            .read(self.game_loop.keyboard_sticks(), &self.game_loop.store.settings.bindings);
        self.game_loop.advance(Sample {
            elapsed,
            input: Input { head, ..Input::default() },
            device_input: [Some(device_input), None],
            second_window: None,
            ray: self.cursor.map(|cursor| ray_through_pixel(cursor, head, size)),
            immersed: false,
            focused: true,
        })?;

        if !self.game_loop.menus.is_open() {
            self.keyboard.look_with_stick(
                self.game_loop.devices.look,
                elapsed,
                &self.game_loop.store.settings,
            );
        }

        // Draw and present.
        let Some(frame) = surface.acquire(size)? else {
            std::thread::sleep(HIDDEN_POLL_INTERVAL);
            return Ok(());
        };
        let viewer = self.game_loop.viewer(|last_tick_viewer| Viewer {
            head,
            reticle: true,
            ..last_tick_viewer
        });
        let view = flat_view(viewer.world_from_play * viewer.head, frame.view().size());
        let list = self.game_loop.compose(composer, renderer, &viewer, &[view])?;
        renderer.draw(list, &[view], Target::Window(frame))?;
        self.game_loop.note_shown(Some(renderer))
    }

    /// Captures the pointer for mouse look, or releases it.
    fn set_pointer_locked(&mut self, locked: bool) {
        if let Some(screen) = &mut self.screen {
            screen.set_pointer_locked(locked);
        }
        if locked {
            self.cursor = None;
        }
    }

    fn is_pointer_locked(&self) -> bool {
        self.screen.as_ref().is_some_and(|screen| screen.is_pointer_locked)
    }

    /// If `outcome` is an error, keeps it as the loop's result and ends the event loop.
    fn exit_on_error(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for WindowLoop {
    /// Opens the window on the first call. winit allows that only once the event loop is running.
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let outcome = self.open(events);
            self.exit_on_error(events, outcome);
        }
    }

    /// Handles closing, focus, the cursor, mouse buttons and keys.
    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            // Switching to another window in mid-play pauses the game.
            WindowEvent::Focused(false) if self.is_pointer_locked() => {
                self.keyboard.release_all();
                self.set_pointer_locked(false);
                self.game_loop.pause();
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::Focused(false) => self.keyboard.release_all(),
            WindowEvent::MouseInput { state, button, .. } => {
                // The click that captures the pointer also reaches the game, since its first prompt
                // may well ask for a click.
                if state.is_pressed()
                    && !self.is_pointer_locked()
                    && !self.game_loop.menus.is_open()
                {
                    self.set_pointer_locked(true);
                }
                self.keyboard.set(Control::Mouse(button), state.is_pressed())
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match (key, state.is_pressed(), &mut self.screen) {
                (KeyCode::F3, true, Some(screen)) => {
                    screen.composer.debug = !screen.composer.debug;
                }
                (_, down, _) => self.keyboard.set(Control::Key(key), down),
            },
            _ => {}
        }
    }

    /// Turns the head with raw mouse motion while the pointer is captured.
    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.is_pointer_locked()
        {
            self.keyboard.look(Vec2::new(x as f32, y as f32), &self.game_loop.store.settings);
        }
    }

    /// Runs a frame whenever winit has delivered all its events, or exits if the game has ended.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.game_loop.wants_to_quit() || events.exiting() {
            return events.exit();
        }
        let was_in_menu = self.game_loop.menus.is_open();
        let outcome = self.frame();

        // A menu needs the pointer, and the game takes it back when the menu closes.
        let is_in_menu = self.game_loop.menus.is_open();
        if is_in_menu && self.is_pointer_locked() {
            self.set_pointer_locked(false);
        } else if was_in_menu && !is_in_menu {
            self.set_pointer_locked(true);
        }
        self.exit_on_error(events, outcome);
    }

    /// Drops the window and its surface, which must not outlive the connection to the display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

/// The ray from the head through a pixel of the window.
fn ray_through_pixel(pixel: Vec2, head: Pose, size: [u32; 2]) -> Pose {
    let fov = flat_view(head, size).fov;
    // Each coordinate runs from -1 to 1, with y pointing down.
    let normalised = pixel / Vec2::from(size.map(|side| side.max(1) as f32)) * 2.0 - 1.0;
    // Project the point onto the image plane one unit ahead (-Z). The tangents of the half-angles
    // are that plane's half-width and half-height.
    let direction =
        Vec3::new(normalised.x * fov.right.tan(), -normalised.y * fov.up.tan(), -1.0).normalize();
    head * Pose { pos: Vec3::ZERO, rot: Quat::from_rotation_arc(Vec3::NEG_Z, direction) }
}
