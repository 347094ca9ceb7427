//! The frame loop of one OpenXR session.

use std::thread;
use std::time::{Duration, Instant};

use onigokko_audio::HeadsetDevice;
use onigokko_xr::{Headset, Side, Status, System};

use super::frame::FrameRunner;
use super::options::session_options;
use crate::failure::Result;
use crate::input::Pulse;
use crate::input::controllers::by_role;
use crate::runtime::game_loop::GameLoop;
use crate::runtime::pipeline_cache::PipelineCacheFile;
use crate::runtime::second_window::SecondWindow;
use crate::settings::Settings;

/// How long to sleep between polls while the runtime wants no frames.
pub const IDLE_POLL_INTERVAL: Duration = Duration::from_millis(20);
/// How long to wait for the runtime to end the session after the game asks to exit.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

/// One OpenXR session and everything on its GPU. Reconnecting replaces all of it.
pub struct Connection {
    /// Declared first, because its views of the swapchain images must be dropped before the
    /// swapchain.
    runner: Option<FrameRunner>,
    pipeline_cache: Option<PipelineCacheFile>,
    headset: Headset,
}

impl Connection {
    pub fn new(headset: Headset) -> Self {
        Self { runner: None, pipeline_cache: None, headset }
    }

    pub fn has_shown_a_frame(&self) -> bool {
        self.runner.as_ref().is_some_and(FrameRunner::has_shown_a_frame)
    }

    /// Runs frames until the session ends or fails.
    ///
    /// To quit, the game asks the OpenXR runtime to end the session. It then submits frames with no
    /// picture until the runtime does so, or until `EXIT_TIMEOUT` has passed.
    pub fn run(
        &mut self,
        game_loop: &mut GameLoop,
        second_window: &mut SecondWindow,
    ) -> Result<()> {
        let headset = &mut self.headset;
        tracing::info!("playing in {}, drawn by {}", headset.describe()?, headset.gpu().name());
        self.pipeline_cache = Some(PipelineCacheFile::open(game_loop.run.app.id(), headset.gpu()));
        let runner = self.runner.insert(FrameRunner::new(headset, game_loop)?);
        game_loop.set_headset_sound_device(&sound_device(headset.system()));
        // Keep the game muted, with its controls released, until frames start.
        game_loop.stand_by();

        let mut exit_requested_at: Option<Instant> = None;
        while exit_requested_at.is_none_or(|since| since.elapsed() < EXIT_TIMEOUT) {
            if exit_requested_at.is_none() && game_loop.wants_to_quit() {
                // Save first, because some runtimes kill a program soon after it asks to exit.
                game_loop.finish()?;
                headset.request_exit()?;
                exit_requested_at = Some(Instant::now());
            }

            match headset.poll()? {
                Status::Over => break,
                Status::Idle => {
                    runner.reset_clock();
                    game_loop.stand_by();
                    thread::sleep(IDLE_POLL_INTERVAL);
                }
                Status::Running { .. } if exit_requested_at.is_some() => {
                    headset.next_frame()?.skip()?;
                }
                Status::Running { focused } => {
                    runner.fetch_hidden_areas(headset);

                    let is_worn =
                        headset.is_user_present() || !game_loop.store.settings.presence_sensor;

                    // `next_frame` calls xrWaitFrame and xrBeginFrame. `run_frame` ends the frame.
                    let frame = headset.next_frame()?;
                    // A runtime may leave the focus with a game that nobody can see. Virtual
                    // Desktop does so while it hides the picture. That pauses the game too.
                    let focused = focused && is_worn && frame.should_draw();
                    runner.run_frame(frame, focused, second_window.sample, game_loop)?;

                    // Taking the pulse keeps it from playing again after a skipped frame.
                    if let Some(pulse) = game_loop.devices.pulse.take() {
                        vibrate(headset, pulse, &game_loop.store.settings);
                    }
                }
            }

            second_window.exchange(game_loop, std::mem::take(&mut runner.was_late));
            apply_changed_settings(headset, runner, game_loop)?;
        }
        Ok(())
    }
}

/// What the runtime says about the headset's sound device.
pub fn sound_device(system: &System) -> HeadsetDevice {
    let device = system.sound_device_id().map_or(HeadsetDevice::Unknown, HeadsetDevice::Id);
    tracing::debug!("the headset's sound device is {device:?}");
    device
}

/// Recreates the swapchains if the player has changed a headset setting.
fn apply_changed_settings(
    headset: &mut Headset,
    runner: &mut FrameRunner,
    game_loop: &GameLoop,
) -> Result<()> {
    let options = session_options(&game_loop.store.settings, headset.options().passthrough);
    if options == headset.options() {
        return Ok(());
    }

    let submitted_depth = headset.submits_depth();
    runner.forget_swapchains();
    headset.set_options(options)?;

    // A renderer is built either to keep its depth buffer or to discard it.
    if headset.submits_depth() != submitted_depth {
        *runner = FrameRunner::new(headset, game_loop)?;
    }
    Ok(())
}

/// Plays `pulse` on the controllers that it is meant for. In one-handed play, the main hand gets
/// every pulse.
fn vibrate(headset: &Headset, pulse: Pulse, settings: &Settings) {
    let roles = if settings.one_handed { Pulse::MAIN } else { pulse.hands };
    // `roles` has a flag for the off hand and one for the main hand. `by_role` swaps the two for a
    // left-handed player, which puts them in left and right order.
    let left_and_right = by_role(roles, settings);
    for (side, vibrates) in [Side::Left, Side::Right].into_iter().zip(left_and_right) {
        if vibrates && let Err(error) = headset.pulse(side, pulse.strength, pulse.length) {
            tracing::debug!("a pulse was dropped: {error}");
        }
    }
}
