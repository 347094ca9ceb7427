//! Playing in a headset. The world outlasts any one connection to the runtime.

mod connection;
mod empty;
mod mirror;
mod resolution;
mod wants;
mod watchdog;

use std::thread;
use std::time::Duration;

use connection::Connection;
pub use empty::submit_empty_frames;
use mirror::Mirror;
use onigokko_xr::{Error, Headset, SessionOptions};
use wants::wants;
use watchdog::Watchdog;

use super::game_loop::GameLoop;
use crate::failure::{Failure, Result};
use crate::settings::Store;

const RETRY_EVERY: Duration = Duration::from_millis(500);
/// So many sessions in a row that fail before their first frame will not come right by waiting.
const MOST_FALSE_STARTS: u32 = 5;

pub fn connect(title: &str, store: &mut Store, passthrough: bool) -> onigokko_xr::Result<Headset> {
    match Headset::connect(title, wants(&store.settings, passthrough)) {
        Err(Error::Call(_) | Error::Gpu(_)) if store.settings.render_scale > 1.0 => {
            let headset = Headset::connect(
                title,
                SessionOptions { render_scale: 1.0, ..wants(&store.settings, passthrough) },
            )?;
            give_up_a_large_scale(store);
            Ok(headset)
        }
        outcome => outcome,
    }
}

/// A scale that the GPU has no room for would otherwise keep the player from the menu that undoes it.
fn give_up_a_large_scale(store: &mut Store) {
    if store.settings.render_scale > 1.0 {
        tracing::warn!(
            "the render scale is back at 100%, since the headset did not take a larger one"
        );
        store.change(|settings| settings.render_scale = 1.0);
    }
}

pub fn play(headset: Headset, mut game_loop: GameLoop) -> Result<()> {
    let (watchdog, mut mirror) = (Watchdog::start(), Mirror::default());
    let (passthrough, mut false_starts) = (headset.wants().passthrough, 0);
    if passthrough && !headset.is_passthrough() {
        tracing::warn!("this runtime offers no alpha blending, so there is no passthrough");
    }
    let mut next = Some(headset);
    while let Some(headset) = next {
        let mut connection = Connection::new(headset);
        let ending = connection.run(&mut game_loop, &mut mirror);
        game_loop.stand_by();
        false_starts = if connection.has_shown_a_frame() { 0 } else { false_starts + 1 };
        let outcome = match ending {
            Err(Failure::Device(cause))
                if !game_loop.wants_to_quit() && false_starts < MOST_FALSE_STARTS =>
            {
                tracing::warn!("{cause}; the game is paused until the headset is back");
                if false_starts > 0 {
                    give_up_a_large_scale(&mut game_loop.store);
                }
                None
            }
            Err(Failure::Device(_)) if game_loop.wants_to_quit() => Some(Ok(())),
            ending => Some(ending),
        };
        if let Some(outcome) = outcome {
            let outcome = outcome.and(game_loop.finish());
            // It stays on, since a runtime's exit handlers can hang too.
            watchdog.expect_progress(outcome.as_ref().err().map_or(0, Failure::status));
            return outcome;
        }
        watchdog.expect_progress(Failure::DEVICE_STATUS);
        drop(connection);
        watchdog.stand_down();
        next = reconnect(&mut game_loop, passthrough);
    }
    game_loop.finish()
}

/// `None` if the player quits first.
fn reconnect(game_loop: &mut GameLoop, passthrough: bool) -> Option<Headset> {
    let mut last_cause = String::new();
    while !game_loop.wants_to_quit() {
        match connect(game_loop.run.app.menus.title, &mut game_loop.store, passthrough) {
            Ok(headset) => return Some(headset),
            Err(error) if error.to_string() == last_cause => {}
            Err(error) => {
                last_cause = error.to_string();
                tracing::info!("waiting for the headset: {last_cause}");
            }
        }
        thread::sleep(RETRY_EVERY);
    }
    None
}
