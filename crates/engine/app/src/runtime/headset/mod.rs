//! Plays a game in a headset, and reconnects if the OpenXR runtime or the headset goes away.
//!
//! The [`GameLoop`] holds the world, and outlives any one OpenXR session. Read in this order:
//!
//! 1. [`play`], here, runs one session after another until the game ends.
//! 2. `connection.rs` has the frame loop of one session.
//! 3. `frame.rs` has one frame, from `xrLocateViews` to `xrEndFrame`.

mod connection;
mod empty;
mod frame;
mod frame_cost;
mod options;
mod resolution;
mod watchdog;

use std::thread;
use std::time::Duration;

use connection::Connection;
pub use connection::sound_device;
pub use empty::submit_empty_frames;
use onigokko_xr::{Error, Headset, SessionOptions};
use options::session_options;
use watchdog::Watchdog;

use super::game_loop::GameLoop;
use super::second_window::SecondWindow;
use crate::failure::{Failure, Result};
use crate::input::action_labels;
use crate::settings::Store;

const RECONNECT_INTERVAL: Duration = Duration::from_millis(500);
/// After this many sessions in a row fail before their first frame, waiting is unlikely to help.
const MAX_FAILED_STARTS: u32 = 5;

/// Opens an OpenXR session. If that fails at a render scale above 100%, tries again at 100%.
pub fn connect(title: &str, store: &mut Store, passthrough: bool) -> onigokko_xr::Result<Headset> {
    let options = session_options(&store.settings, passthrough);
    let labels = action_labels(&store.settings.bindings.scheme);
    match Headset::connect(title, &labels, options) {
        Err(Error::Call(_) | Error::Gpu(_)) if store.settings.render_scale > 1.0 => {
            let headset =
                Headset::connect(title, &labels, SessionOptions { render_scale: 1.0, ..options })?;
            reset_large_render_scale(store);
            Ok(headset)
        }
        outcome => outcome,
    }
}

/// Runs the game in one OpenXR session after another, until the player quits or an error cannot be
/// recovered from.
///
/// A runtime can hang while it shuts down. So a watchdog is armed before each teardown, and ends
/// the process with the given exit status if the teardown takes too long.
pub fn play(mut headset: Headset, mut game_loop: GameLoop) -> Result<()> {
    let watchdog = Watchdog::start();
    let mut second_window = SecondWindow::default();
    let passthrough = headset.options().passthrough;
    if passthrough && !headset.is_passthrough() {
        tracing::warn!("this runtime offers no alpha blending, so there is no passthrough");
    }

    let mut failed_starts = 0;
    loop {
        let mut connection = Connection::new(headset);
        let ending = connection.run(&mut game_loop, &mut second_window);
        game_loop.stand_by();
        failed_starts = if connection.has_shown_a_frame() { 0 } else { failed_starts + 1 };

        if let Some(outcome) = final_outcome(ending, failed_starts, &mut game_loop) {
            let outcome = outcome.and(game_loop.finish());
            // The watchdog is never disarmed, because a runtime's exit handlers can hang too.
            watchdog.arm(outcome.as_ref().err().map_or(0, Failure::status));
            return outcome;
        }

        // A failed runtime may hang while its session is destroyed.
        watchdog.arm(Failure::DEVICE_STATUS);
        drop(connection);
        watchdog.disarm();

        match reconnect(&mut game_loop, &mut second_window, passthrough) {
            Some(reconnected) => headset = reconnected,
            None => {
                let outcome = game_loop.finish();
                watchdog.arm(outcome.as_ref().err().map_or(0, Failure::status));
                return outcome;
            }
        }
    }
}

/// Decides what follows an OpenXR session that ended with the result `ending`. Returns `None` to
/// reconnect, or the result with which the game ends.
///
/// Only a device failure leads to reconnecting. Even then, the game ends if the player has quit, or
/// if `failed_starts` has reached [`MAX_FAILED_STARTS`]. `failed_starts` is the number of sessions
/// in a row that showed no frame.
fn final_outcome(
    ending: Result<()>,
    failed_starts: u32,
    game_loop: &mut GameLoop,
) -> Option<Result<()>> {
    match ending {
        Err(Failure::Device(cause))
            if !game_loop.wants_to_quit() && failed_starts < MAX_FAILED_STARTS =>
        {
            tracing::warn!("{cause}; the game is paused until the headset is back");
            // The session showed no frame, perhaps because its images were too large.
            if failed_starts > 0 {
                reset_large_render_scale(&mut game_loop.store);
            }
            None
        }
        Err(Failure::Device(_)) if game_loop.wants_to_quit() => Some(Ok(())),
        ending => Some(ending),
    }
}

/// Keeps trying to open a session. Returns `None` if the player quits first.
fn reconnect(
    game_loop: &mut GameLoop,
    second_window: &mut SecondWindow,
    passthrough: bool,
) -> Option<Headset> {
    let mut last_cause = String::new();
    while !game_loop.wants_to_quit() {
        second_window.exchange(game_loop, false);
        match connect(game_loop.run.app.menus.title, &mut game_loop.store, passthrough) {
            Ok(headset) => return Some(headset),
            // The same error is logged only once in a row.
            Err(error) if error.to_string() == last_cause => {}
            Err(error) => {
                last_cause = error.to_string();
                tracing::info!("waiting for the headset: {last_cause}");
            }
        }
        thread::sleep(RECONNECT_INTERVAL);
    }
    None
}

/// Lowers the render scale to 100%. A scale that does not fit in GPU memory would otherwise lock
/// the player out of the menu where they could change it.
fn reset_large_render_scale(store: &mut Store) {
    if store.settings.render_scale > 1.0 {
        tracing::warn!(
            "the render scale is back at 100%, since the headset did not take a larger one"
        );
        store.change(|settings| settings.render_scale = 1.0);
    }
}
