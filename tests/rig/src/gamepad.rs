//! An Xbox 360 pad: a FIFO in `/dev/input` that carries evdev events. `onigokko-pad`, preloaded into
//! the program that reads it, answers the ioctls.

use std::ffi::c_long;
use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Context, Result};
use rustix::fs::{CWD, Mode, OFlags};

const EV_SYN: u16 = 0;
const EV_KEY: u16 = 1;
const EV_ABS: u16 = 3;

/// Sticks and the d-pad run from −1 to 1, with right and up positive; triggers from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Axis {
    LeftX = 0x00,
    LeftY = 0x01,
    LeftTrigger = 0x02,
    RightX = 0x03,
    RightY = 0x04,
    RightTrigger = 0x05,
    DpadX = 0x10,
    DpadY = 0x11,
}

impl Axis {
    /// The value as evdev reports it, where down is positive.
    fn raw(self, value: f32) -> i32 {
        let (lowest, scale) = match self {
            Self::LeftX | Self::RightX => (-1.0, 32767.0),
            Self::LeftY | Self::RightY => (-1.0, -32767.0),
            Self::LeftTrigger | Self::RightTrigger => (0.0, 255.0),
            Self::DpadX => (-1.0, 1.0),
            Self::DpadY => (-1.0, -1.0),
        };
        (value.clamp(lowest, 1.0) * scale).round() as i32
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Button {
    A = 0x130,
    B = 0x131,
    X = 0x133,
    Y = 0x134,
    LeftBumper = 0x136,
    RightBumper = 0x137,
    Back = 0x13a,
    Start = 0x13b,
    LeftStick = 0x13d,
    RightStick = 0x13e,
}

/// A pad that is plugged in until it is dropped. Its events wait for the program to read them.
pub struct Gamepad {
    node: PathBuf,
    fifo: File,
}

impl Gamepad {
    pub(crate) fn plug() -> Result<Self> {
        let node = (0..)
            .map(|number| PathBuf::from(format!("/dev/input/event{number}")))
            .find(|node| !node.exists())
            .context("/dev/input is full")?;
        rustix::fs::mkfifoat(CWD, &node, Mode::RUSR | Mode::WUSR)
            .with_context(|| format!("cannot make {}", node.display()))?;
        // Opened for reading as well, a FIFO takes events before the program has found it.
        let flags = OFlags::RDWR | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let fifo = rustix::fs::open(&node, flags, Mode::empty())?.into();
        Ok(Self { node, fifo })
    }

    pub fn set(&mut self, axis: Axis, value: f32) -> Result<()> {
        self.report(EV_ABS, axis as u16, axis.raw(value))
    }

    pub fn press(&mut self, button: Button) -> Result<()> {
        self.report(EV_KEY, button as u16, 1)
    }

    pub fn release(&mut self, button: Button) -> Result<()> {
        self.report(EV_KEY, button as u16, 0)
    }

    /// Pulls the cable, without letting go of anything first.
    pub fn unplug(self) {}

    fn report(&mut self, kind: u16, code: u16, value: i32) -> Result<()> {
        let now = SystemTime::UNIX_EPOCH.elapsed()?;
        let time = [now.as_secs() as c_long, now.subsec_micros() as c_long];
        let mut events = Vec::new();
        for (kind, code, value) in [(kind, code, value), (EV_SYN, 0, 0)] {
            events.extend(time.map(c_long::to_ne_bytes).as_flattened());
            events.extend([kind, code].map(u16::to_ne_bytes).as_flattened());
            events.extend(value.to_ne_bytes());
        }
        self.fifo.write_all(&events).context("nothing is reading the gamepad")
    }
}

impl Drop for Gamepad {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.node);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn axes_are_scaled_flipped_and_clamped_as_the_kernel_reports_them() {
        assert_eq!(Axis::LeftX.raw(0.5), 16384);
        assert_eq!(Axis::RightY.raw(2.0), -32767);
        assert_eq!(Axis::LeftTrigger.raw(1.0), 255);
        assert_eq!(Axis::RightTrigger.raw(-1.0), 0);
        assert_eq!(Axis::DpadY.raw(1.0), -1);
    }
}
