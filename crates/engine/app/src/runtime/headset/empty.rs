//! A frame loop that draws nothing. Benchmarks use it as the baseline cost of OpenXR itself.

use std::ops::ControlFlow;
use std::thread;

use onigokko_xr::{Headset, Status};

use super::connection::IDLE_POLL_INTERVAL;
use crate::failure::Result;

/// Locates the eyes and submits an untouched image in each frame, until `on_frame` breaks.
pub fn submit_empty_frames(
    mut headset: Headset,
    mut on_frame: impl FnMut() -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut is_exiting = false;
    loop {
        match headset.poll()? {
            Status::Over => return Ok(()),
            Status::Idle => thread::sleep(IDLE_POLL_INTERVAL),
            Status::Running { .. } => {
                let frame = headset.next_frame()?;
                // Skip the frame if the head is untracked, the runtime wants no picture, or the
                // session is ending.
                let Some(eyes) = frame.eyes()?.filter(|_| frame.should_draw() && !is_exiting)
                else {
                    frame.skip()?;
                    continue;
                };
                // The closure draws nothing, and reports the whole image as drawn.
                frame.draw(eyes, |color, _| Result::Ok(color.layers.size()))?;
                if on_frame()?.is_break() {
                    headset.request_exit()?;
                    is_exiting = true;
                }
            }
        }
    }
}
