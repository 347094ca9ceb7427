//! The desktop window's frame loop.

use std::time::{Duration, Instant};

use glam::{Quat, Vec2, Vec3};
use onigokko_render::Target;
use onigokko_world::{Input, Pose};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, KeyEvent, MouseButton, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use super::game_loop::{Driver, GameLoop, Sample};
use super::identity;
use super::timeline::Timeline;
use super::window_screen::{SIZE, WindowScreen, notches};
use crate::failure::{Failure, Result};
use crate::input::desk_hands::DeskHands;
use crate::input::keyboard::Keyboard;
use crate::present::{HandPose, Viewer, flat_view};
use crate::settings::Control;

const HELP: &str =
    "Click to look around. WASD walks, space jumps, and Escape pauses. Hold 1 or 2 to move a hand.";
const REPLAY_HELP: &str = "Drag the timeline, and click a thing to inspect it. Space pauses, R steps, the arrows seek and set the speed, and a right click frees the camera.";
/// How long to sleep between frames while the window has nothing to draw to.
const HIDDEN_POLL_INTERVAL: Duration = Duration::from_millis(10);

struct WindowLoop {
    game_loop: GameLoop,
    screen: Option<WindowScreen>,
    keyboard: Keyboard,
    hands: DeskHands,
    /// `Some` while a replay is shown.
    timeline: Option<Timeline>,
    /// The cursor's position in the window, in pixels.
    cursor: Option<Vec2>,
    /// The world pose from which the last frame was drawn.
    last_eye: Pose,
    last_frame: Option<Instant>,
    outcome: Result<()>,
}

/// Opens a window, and runs the game in it until the player quits.
pub fn play(events: EventLoop<()>, game_loop: GameLoop) -> Result<()> {
    let mut app = WindowLoop {
        timeline: game_loop.is_replay().then(Timeline::new),
        game_loop,
        screen: None,
        hands: DeskHands::default(),
        keyboard: Keyboard::default(),
        cursor: None,
        last_eye: Pose::IDENTITY,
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
        let attributes = identity::window(app, app.menus.title, SIZE);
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
        let Some(screen) = &self.screen else { return Ok(()) };
        let size = screen.window.inner_size().into();
        let now = Instant::now();
        let elapsed = self.last_frame.replace(now).map_or(Duration::ZERO, |last| now - last);

        if let Some(last_input) = self.game_loop.take_handover() {
            self.keyboard.continue_from(last_input.head);
            self.hands = DeskHands::continuing(&last_input, self.keyboard.head());
        }
        let input = self.advance(elapsed, size)?;
        self.run_timeline(size)?;
        self.draw(&input, size)
    }

    /// Reads the keyboard and the mouse, and advances the game. Returns the head and the hands.
    fn advance(&mut self, elapsed: Duration, size: [u32; 2]) -> Result<Input> {
        let head = self.keyboard.head();
        let mut input = Input { head, ..Input::default() };
        let bindings = &self.game_loop.store.settings.bindings;
        let mut keyboard = self.keyboard.read(self.game_loop.keyboard_sticks(), bindings);
        self.hands.add_poses(elapsed, &mut input);
        self.hands
            .add_buttons(bindings.scheme.off_hand_select.action, &mut keyboard.controls.buttons);

        self.game_loop.advance(Sample {
            elapsed,
            input: input.clone(),
            device_input: [Some(keyboard), None],
            second_window: None,
            ray: self.cursor.map(|cursor| ray_through_pixel(cursor, head, size)),
            immersed: false,
            focused: true,
        })?;

        if !self.game_loop.menus.is_open() {
            let look = self.game_loop.devices.look;
            self.keyboard.look_with_stick(look, elapsed, &self.game_loop.store.settings);
        }
        Ok(input)
    }

    /// Lays out a replay's timeline, and does what is asked of it.
    fn run_timeline(&mut self, size: [u32; 2]) -> Result<()> {
        let game_loop = &mut self.game_loop;
        let (Driver::Replay(playback), Some(timeline), Some(screen)) =
            (&mut game_loop.driver, &mut self.timeline, &self.screen)
        else {
            self.timeline = None;
            game_loop.presentation.tools = None;
            return Ok(());
        };

        let points = size.map(|pixels| pixels as f32 / screen.window.scale_factor() as f32);
        let ray = self.cursor.map(|cursor| ray_through_pixel(cursor, self.last_eye, size));
        let (shapes, wishes) = timeline.run(&game_loop.run.sim, playback, points.into(), ray);
        game_loop.presentation.tools = Some(shapes);

        playback.playing ^= wishes.toggles_playing;
        playback.playing &= wishes.seek_to.is_none();
        if let Some(tick) = wishes.seek_to.filter(|&tick| tick != game_loop.run.sim.tick()) {
            playback.seek(&mut game_loop.run, tick)?;
            tracing::debug!("the timeline is at tick {tick}");
            game_loop.load_assets_if_scene_changed()?;
        }
        if wishes.takes_over {
            game_loop.take_over();
        }
        Ok(())
    }

    /// Draws and presents the frame. `input` has its head and hands.
    fn draw(&mut self, input: &Input, size: [u32; 2]) -> Result<()> {
        let Some(WindowScreen { composer, renderer, surface, .. }) = &mut self.screen else {
            return Ok(());
        };
        let Some(frame) = surface.acquire(size)? else {
            std::thread::sleep(HIDDEN_POLL_INTERVAL);
            return Ok(());
        };

        let mut hands = HandPose::both_in(input, Pose::IDENTITY);
        for (side, hand) in hands.iter_mut().flatten().enumerate() {
            hand.closed = self.hands.closed(side);
        }
        let shows_help = self.hands.have_the_mouse();
        let viewer = self.game_loop.viewer(|last_tick_viewer| Viewer {
            head: input.head,
            hands,
            reticle: !self.hands.are_out(),
            caption: shows_help
                .then(|| last_tick_viewer.prompts.messages.get("desk-hands").to_string()),
            ..last_tick_viewer
        });
        self.last_eye = viewer.world_from_play * viewer.head;
        let view = flat_view(self.last_eye, frame.view().size());
        let list = self.game_loop.compose(composer, renderer, &viewer, &[view])?;
        renderer.draw(list, &[view], Target::Window(frame))?;
        self.game_loop.note_shown(Some(renderer))
    }

    /// Whether the mouse should look around. A menu needs the pointer, and so does a replay's timeline
    /// unless the camera is free.
    fn wants_the_pointer(&self) -> bool {
        let is_scrubbing = matches!(&self.game_loop.driver, Driver::Replay(playback) if !playback.has_free_camera());
        !self.game_loop.menus.is_open() && !is_scrubbing
    }

    /// Whether the person is playing as the first player, and so can have a pair of hands.
    fn can_have_hands(&self) -> bool {
        let game_loop = &self.game_loop;
        !game_loop.menus.is_open() && !game_loop.is_replay() && !game_loop.store.has_guest
    }

    fn on_key(&mut self, key: KeyCode, is_down: bool) {
        match (key, is_down, &mut self.screen) {
            (KeyCode::F3, true, Some(screen)) => screen.composer.debug = !screen.composer.debug,
            (KeyCode::F5, true, _) => self.game_loop.catch_up(),
            _ => self.keyboard.set(Control::Key(key), is_down),
        }
        if self.can_have_hands() || !is_down {
            self.hands.key(key, is_down);
        }
    }

    fn on_mouse_button(&mut self, button: MouseButton, is_down: bool) {
        // The click that captures the pointer also reaches the game, since its first prompt may well
        // ask for a click.
        if is_down && !self.is_pointer_locked() && self.wants_the_pointer() {
            self.set_pointer_locked(true);
        }
        if is_down && self.hands.have_the_mouse() && self.can_have_hands() {
            self.hands.click(button);
        } else {
            self.keyboard.set(Control::Mouse(button), is_down);
        }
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
        if let (Some(timeline), Some(screen)) = (&mut self.timeline, &self.screen)
            && !screen.is_pointer_locked
            && !self.game_loop.menus.is_open()
        {
            timeline.note(&event, screen.window.scale_factor());
        }
        match event {
            WindowEvent::CloseRequested => events.exit(),
            WindowEvent::Focused(false) => {
                self.keyboard.release_all();
                self.hands.release_keys();
                // Switching to another window in mid-play pauses the game.
                if self.is_pointer_locked() {
                    self.set_pointer_locked(false);
                    self.game_loop.pause();
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.cursor = Some(Vec2::new(position.x as f32, position.y as f32))
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.on_mouse_button(button, state.is_pressed())
            }
            WindowEvent::MouseWheel { delta, .. } => self.hands.scroll(notches(delta)),
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(key), state, repeat: false, .. },
                ..
            } => self.on_key(key, state.is_pressed()),
            _ => {}
        }
    }

    /// Turns the head, or moves a hand, with raw mouse motion while the pointer is captured.
    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let DeviceEvent::MouseMotion { delta: (x, y) } = event
            && self.is_pointer_locked()
        {
            let counts = Vec2::new(x as f32, y as f32);
            if self.hands.have_the_mouse() {
                self.hands.move_mouse(counts);
            } else {
                self.keyboard.look(counts, &self.game_loop.store.settings);
            }
        }
    }

    /// Runs a frame whenever winit has delivered all its events, or exits if the game has ended.
    fn about_to_wait(&mut self, events: &ActiveEventLoop) {
        if self.game_loop.wants_to_quit() || events.exiting() {
            return events.exit();
        }
        let wanted_the_pointer = self.wants_the_pointer();
        let outcome = self.frame();

        let wants_the_pointer = self.wants_the_pointer();
        if !wants_the_pointer && self.is_pointer_locked() {
            self.set_pointer_locked(false);
        } else if wants_the_pointer && !wanted_the_pointer {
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
