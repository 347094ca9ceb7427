//! What the headset's frames and the second window's thread leave for each other.

use std::sync::Arc;
use std::time::Instant;

use onigokko_world::{Checkpoint, Input};

use crate::assets::loaded::LoadedScene;
use crate::input::keyboard::Keyboard;
use crate::input::prompts::Device;
use crate::settings::Settings;

/// The window's thread holds the lock on this only to swap values. The headset's frame never waits
/// for it: if the lock is taken, the frame leaves its news for the next one.
#[derive(Default)]
pub struct Mailbox {
    /// For the window: what to show, or `None` to close.
    pub status: Option<Status>,
    /// For the window: the state from which `inputs` continue, if that is not the one that it has.
    pub start: Option<Checkpoint>,
    /// For the window: the input of each tick that it has yet to run.
    pub inputs: Vec<Input>,
    /// For the window: the assets of the scene that those ticks end in.
    pub loaded: Option<Arc<LoadedScene>>,
    /// For the window: the settings, if they have changed.
    pub settings: Option<Settings>,
    /// For the window: whether the headset has missed a frame since the window last looked.
    pub was_headset_late: bool,
    /// For the window: the program is ending.
    pub is_quitting: bool,
    /// The window has left its inputs for so long that no more are sent until it looks again.
    pub is_window_stalled: bool,

    /// For the game: the state of the window's keyboard and mouse.
    pub keyboard: Keyboard,
    /// For the game: the user has closed the window, or it could not be drawn.
    pub was_closed: bool,
    /// For the game: why the window could not be opened or drawn.
    pub failure: Option<String>,
    /// For the game: a spectator has asked for the other camera.
    pub wants_other_camera: bool,
}

/// The state of the game at the headset's latest frame.
#[derive(Clone, Copy)]
pub struct Status {
    /// Whether the window is a guest's. Otherwise it is for spectators.
    pub has_guest: bool,
    pub is_halted: bool,
    /// The device that the window's prompts name.
    pub device: Device,
    /// How far that frame was from the previous tick (0) to the latest (1).
    pub blend: f32,
    pub posted_at: Instant,
}
