//! How much game time a frame covers, and when the frames end.

use std::ops::ControlFlow;
use std::time::Duration;

use onigokko_world::Pacer;

use crate::failure::Result;
use crate::options::Screen;
use crate::runtime::run::Run;
use crate::stop;

/// Called after each frame that is shown. Returning `Break` ends the game.
pub type FrameCallback = Box<dyn FnMut(&Run) -> Result<ControlFlow<()>>>;

pub struct FrameControl {
    pub on_shown: Option<FrameCallback>,
    /// The number of frames before the game quits. `None` means no limit.
    frames_left: Option<u64>,
    /// Whether each frame runs exactly one tick, however long it really took.
    lockstep: bool,
    has_started: bool,
}

impl FrameControl {
    pub fn new(screen: &Screen) -> Self {
        Self {
            on_shown: None,
            frames_left: screen.frames,
            lockstep: screen.lockstep,
            has_started: false,
        }
    }

    /// Counts a frame that took `elapsed` of real time, and returns the game time that it covers.
    ///
    /// The game time is normally `elapsed` itself. In lockstep mode it is exactly one tick.
    pub fn begin_frame(&mut self, elapsed: Duration) -> Duration {
        self.frames_left = self.frames_left.map(|left| left.saturating_sub(1));
        self.has_started = true;
        // `elapsed` is zero for the first frame, and for the first after an idle period. Those
        // frames cover no game time, even in lockstep.
        if self.lockstep && !elapsed.is_zero() { Pacer::ONE_TICK } else { elapsed }
    }

    /// Calls the [`Self::on_shown`] callback, if there is one. The game quits if the callback
    /// returns `Break`.
    pub fn note_shown(&mut self, run: &Run) -> Result<()> {
        if let Some(on_shown) = &mut self.on_shown
            && on_shown(run)?.is_break()
        {
            self.quit();
        }
        Ok(())
    }

    /// Whether any frame has begun.
    pub fn has_started(&self) -> bool {
        self.has_started
    }

    /// Asks the frame loop to end, by leaving it no frames to run.
    pub fn quit(&mut self) {
        self.frames_left = Some(0);
    }

    /// Whether the frame loop should end: after Ctrl-C or SIGTERM, a call to [`Self::quit`], or the
    /// last of a limited number of frames.
    pub fn wants_to_quit(&self) -> bool {
        stop::requested() || self.frames_left == Some(0)
    }
}
