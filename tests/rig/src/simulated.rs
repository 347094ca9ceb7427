//! Monado's simulated headset, for a person to watch rather than a test to steer.

use std::env;
use std::ffi::OsStr;
use std::process::Command;

use anyhow::{Context, Result};
use image::RgbImage;

use crate::Process;
use crate::home::Home;
use crate::screen::{self, Screen};
use crate::service::{self, Driver};

/// The size of Monado's window: half that of the simulated display.
const WINDOW_SIZE: [u32; 2] = [640, 360];

/// Where Monado opens its window.
#[derive(Debug, PartialEq)]
pub enum Display {
    /// The user's X display, by name.
    Desktop(String),
    /// An X server of our own, seen only in screenshots.
    Hidden,
}

impl Display {
    /// The user's display if it is a local one: the sandbox has no network to reach another.
    pub fn detect() -> Self {
        match env::var("DISPLAY") {
            Ok(name) if name.starts_with(':') => Self::Desktop(name),
            _ => Self::Hidden,
        }
    }
}

/// A Monado whose headset sways by itself, with two controllers that never press anything.
pub struct SimulatedHeadset {
    _service: Process,
    screen: Option<Screen>,
    home: Home,
}

impl SimulatedHeadset {
    pub fn start(display: &Display) -> Result<Self> {
        let (home, screen) = match display {
            Display::Desktop(name) => (Home::new(name)?, None),
            Display::Hidden => {
                let home = Home::new(screen::DISPLAY)?;
                let screen = Screen::start(&home, WINDOW_SIZE)?;
                (home, Some(screen))
            }
        };
        Ok(Self { _service: service::start(&home, Driver::Simulated)?, screen, home })
    }

    /// A command whose OpenXR runtime is this Monado.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.command(program);
        // udev's news of a plugged gamepad does not reach a private network.
        command.env("GILRS_DISABLE_UDEV", "1");
        command
    }

    /// What Monado shows on a [`Display::Hidden`]: both eyes, side by side.
    pub fn screenshot(&self) -> Result<RgbImage> {
        self.screen.as_ref().context("only a hidden display can be captured")?.capture()
    }

    /// The end of what Monado and its X server have printed.
    pub fn logs(&self) -> String {
        self.home.logs()
    }
}
