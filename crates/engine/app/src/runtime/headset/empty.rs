//! The least that an OpenXR program can do in a frame, which is the limit to measure a game against.

use std::ops::ControlFlow;
use std::thread;

use onigokko_xr::{Headset, Status};

use super::connection::IDLE_POLL;
use crate::failure::Result;

/// Locates the eyes, and submits an image that it has drawn nothing in, until `on_frame` breaks.
pub fn submit_empty_frames(
    mut headset: Headset,
    mut on_frame: impl FnMut() -> Result<ControlFlow<()>>,
) -> Result<()> {
    let mut is_leaving = false;
    loop {
        match headset.poll()? {
            Status::Over => return Ok(()),
            Status::Idle => thread::sleep(IDLE_POLL),
            Status::Running { .. } => {
                let frame = headset.next_frame()?;
                let Some(eyes) = frame.eyes()?.filter(|_| frame.should_draw() && !is_leaving)
                else {
                    frame.skip()?;
                    continue;
                };
                frame.draw(eyes, |color, _| Result::Ok(color.size()))?;
                if on_frame()?.is_break() {
                    headset.request_exit()?;
                    is_leaving = true;
                }
            }
        }
    }
}
