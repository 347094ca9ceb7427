//! The desktop window's frame loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use glam::{Quat, Vec2, Vec3};
use onigokko_gpu::WindowSurface;
use onigokko_gpu::vk::ImageLayout;
use onigokko_render::{Output, Renderer, Target};
use onigokko_world::{Input, Pose};
use winit::application::ApplicationHandler;
use winit::dpi::PhysicalPosition;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowId};

use super::game_loop::{GameLoop, Sample};
use super::identity;
use crate::failure::{Failure, Result};
use crate::input::keyboard::Keyboard;
use crate::present::{Composer, Viewer, flat_view};
use crate::settings::Control;

const HELP: &str = "Click to look around. WASD walks, space jumps, and Escape pauses.";
const REPLAY_HELP: &str = "Click, and then space pauses, R steps, the arrows seek and set the speed, and a right click frees the camera.";
const STICK_RADIANS_A_SECOND: f32 = 2.5;
const HIDDEN_POLL: Duration = Duration::from_millis(10);

struct WindowLoop {
    game_loop: GameLoop,
    screen: Option<Screen>,
    keyboard: Keyboard,
    locked: bool,
    /// In pixels.
    cursor: Option<Vec2>,
    last_frame: Option<Instant>,
    outcome: Result<()>,
}

/// The renderer's views of the window's images go before the surface does.
struct Screen {
    composer: Composer,
    renderer: Renderer,
    surface: WindowSurface,
    window: Arc<Window>,
}

pub fn play(events: EventLoop<()>, game_loop: GameLoop) -> Result<()> {
    let mut app = WindowLoop {
        game_loop,
        screen: None,
        keyboard: Keyboard::default(),
        locked: false,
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
    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let window = Arc::new(
            events
                .create_window(identity::window(
                    self.game_loop.run.app.id(),
                    self.game_loop.run.app.menus.title,
                    [960, 540],
                ))
                .map_err(|error| Failure::Device(format!("cannot open a window: {error}")))?,
        );
        let surface = WindowSurface::new(Arc::clone(&window))?;
        let mut renderer = Renderer::new(
            surface.gpu(),
            Output {
                format: surface.format(),
                views: 1,
                keeps_depth: false,
                afterwards: ImageLayout::PRESENT_SRC_KHR,
            },
        )?;
        let help = if self.game_loop.is_a_replay() { REPLAY_HELP } else { HELP };
        tracing::info!("playing in a window, drawn by {}. {help}", surface.gpu().name());
        self.screen = Some(Screen {
            composer: self.game_loop.composer(&mut renderer)?,
            renderer,
            surface,
            window,
        });
        Ok(())
    }

    fn frame(&mut self) -> Result<()> {
        let Some(Screen { composer, renderer, surface, window }) = &mut self.screen else {
            return Ok(());
        };
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);
        let (head, size) = (self.keyboard.head(), window.inner_size().into());
        let device_input =
            self.keyboard.read(self.game_loop.sticks(), &self.game_loop.store.settings.bindings);
        self.game_loop.advance(Sample {
            elapsed,
            input: Input { head, ..Input::default() },
            device_input: [Some(device_input), None],
            ray: self.cursor.map(|cursor| through(cursor, head, size)),
            immersed: false,
            focused: true,
        })?;

        if self.game_loop.menu.is_none() {
            // Squared, so that a light push aims finely.
            let stick = self.game_loop.look * self.game_loop.look.length();
            self.keyboard.turn(stick * STICK_RADIANS_A_SECOND * elapsed.as_secs_f32().min(0.25));
        }

        let Some(frame) = surface.acquire(size)? else {
            std::thread::sleep(HIDDEN_POLL);
            return Ok(());
        };
        let viewer = self.game_loop.viewer(|player| Viewer { head, reticle: true, ..player });
        let view = flat_view(viewer.world_from_play * viewer.head, frame.view().size());
        let list = self.game_loop.compose(composer, renderer, &viewer, &[view])?;
        renderer.draw(list, &[view], Target::Window(frame))?;
        self.game_loop.note_shown(Some(renderer))
    }

    fn set_locked(&mut self, locked: bool) {
        let Some(Screen { window, .. }) = &self.screen else { return };
        let grabbed = match locked {
            // X11 can only confine the pointer, and macOS can only lock it.
            true => window
                .set_cursor_grab(CursorGrabMode::Locked)
                .or_else(|_| window.set_cursor_grab(CursorGrabMode::Confined)),
            false => window.set_cursor_grab(CursorGrabMode::None),
        };
        if let Err(error) = grabbed {
            tracing::warn!("the pointer is not held in the window: {error}");
        }
        window.set_cursor_visible(!locked);
        if !locked {
            // The middle is where a menu has its first row. Wayland does not allow this, and that is no harm.
            let size = window.inner_size();
            window.set_cursor_position(PhysicalPosition::new(size.width / 2, size.height / 2)).ok();
        }
        (self.locked, self.cursor) = (locked, self.cursor.filter(|_| !locked));
    }

    fn attempt(&mut self, events: &ActiveEventLoop, outcome: Result<()>) {
        if outcome.is_err() {
            self.outcome = outcome;
            events.exit();
        }
    }
}

impl ApplicationHandler for WindowLoop {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.screen.is_none() {
            let outcome = self.open(events);
            self.attempt(events, outcome);
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(false) if self.locked => {
                self.keyboard.release_all();
                self.set_locked(false);
                self.game_loop.pause();
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::Focused(false) => self.keyboard.release_all(),
            WindowEvent::MouseInput { state, .. }
                if state.is_pressed() && !self.locked && self.game_loop.menu.is_none() =>
            {
                self.set_locked(true)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.keyboard.set(Control::Mouse(button), state.is_pressed())
            }
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => match (key, state.is_pressed(), &mut self.screen) {
                (KeyCode::F3, true, Some(screen)) => screen.composer.debug ^= true,
                (_, down, _) => self.keyboard.set(Control::Key(key), down),
            },
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.locked
        {
            self.keyboard.look(
                Vec2::new(x as f32, y as f32) * self.game_loop.store.settings.mouse_sensitivity,
            );
        }
    }

    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.game_loop.wants_to_quit() || events.exiting() {
            return events.exit();
        }
        let (was_in_a_menu, outcome) = (self.game_loop.menu.is_some(), self.frame());
        match self.game_loop.menu.is_some() {
            true if self.locked => self.set_locked(false),
            false if was_in_a_menu => self.set_locked(true),
            _ => {}
        }
        self.attempt(events, outcome);
    }

    /// A surface must not outlive the connection to its display.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }
}

/// The ray from the head through a pixel of the window.
fn through(pixel: Vec2, head: Pose, size: [u32; 2]) -> Pose {
    let (fov, at) = (
        flat_view(head, size).fov,
        pixel / Vec2::from(size.map(|side| side.max(1) as f32)) * 2.0 - 1.0,
    );
    let way = Vec3::new(at.x * fov.right.tan(), -at.y * fov.up.tan(), -1.0).normalize();
    head * Pose { pos: Vec3::ZERO, rot: Quat::from_rotation_arc(Vec3::NEG_Z, way) }
}
