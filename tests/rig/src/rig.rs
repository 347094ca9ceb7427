//! An X server, a Monado and the devices in front of it, for the length of one test.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, ensure};
use image::RgbImage;

use crate::home::Home;
use crate::remote::Remote;
use crate::screen::{self, Screen};
use crate::service::{self, Driver};
use crate::wait::PATIENCE;
use crate::{Controller, Eye, Faults, Gamepad, Pose, Process, faults, packet, sandbox, validation};

/// The size of Monado's window: half that of the remote headset's display.
const WINDOW_SIZE: [u32; 2] = [960, 540];

/// The sandbox has one display, one port and one `/dev/input`, so rigs take turns.
static TURN: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// The size at which the eyes are drawn, in percent of 960 × 1080. Smaller is faster.
    pub scale_percent: u32,
    /// False starts only the X server, as on a desktop with no headset.
    pub runtime: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { scale_percent: 50, runtime: true }
    }
}

/// Change the public fields, then call [`Rig::send`].
///
/// Dropping a rig stops its servers and prints the logs, which the test harness shows on a failure.
pub struct Rig {
    pub head: Pose,
    pub left: Controller,
    pub right: Controller,
    /// The left and right displays, in place of Monado's parallel and symmetric ones.
    pub eyes: Option<[Eye; 2]>,
    scale_percent: u32,
    runtime: Option<Runtime>,
    screen: Screen,
    home: Home,
    pad_library: PathBuf,
    _turn: MutexGuard<'static, ()>,
}

struct Runtime {
    _service: Process,
    remote: Remote,
}

impl Rig {
    /// Starts with a standing player who faces −Z. Fails outside the [`sandbox`].
    pub fn start(options: Options) -> Result<Self> {
        // A test that failed during its turn has still cleaned up after itself.
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let home = Home::new(screen::DISPLAY)?;
        faults::install_layer(&home, &built(faults::LIBRARY)?)?;
        let mut rig = Self {
            head: Pose::at([0.0, 1.6, 0.0]),
            left: Controller::at([-0.2, 1.3, -0.4]),
            right: Controller::at([0.2, 1.3, -0.4]),
            eyes: None,
            scale_percent: options.scale_percent,
            runtime: None,
            pad_library: built("libonigokko_pad.so")?,
            screen: Screen::start(&home, WINDOW_SIZE)?,
            home,
            _turn: turn,
        };
        if options.runtime {
            rig.start_runtime()?;
        }
        Ok(rig)
    }

    /// Tells Monado the state of the head, the eyes and the controllers.
    pub fn send(&mut self) -> Result<()> {
        let packet = packet::encode(&self.head, self.eyes.as_ref(), [&self.left, &self.right]);
        self.runtime.as_mut().context("Monado is not running")?.remote.send(&packet)
    }

    /// Starts Monado, and sends it the devices as they stand.
    pub fn start_runtime(&mut self) -> Result<()> {
        ensure!(self.runtime.is_none(), "Monado is running already");
        let driver = Driver::Remote { scale_percent: self.scale_percent };
        self.runtime = Some(Runtime {
            _service: service::start(&self.home, driver)?,
            remote: Remote::connect()?,
        });
        self.send()
    }

    /// Ends Monado as a crash would.
    pub fn kill_runtime(&mut self) {
        self.runtime = None;
    }

    /// A command for the program under test, with both validation layers on, the layer that offsets
    /// the controllers' grips, an empty home folder, and the pad library preloaded.
    ///
    /// The child's pid is the program's own, so signals reach it.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.home.isolated_command(program);
        command
            .envs(validation::ENVIRONMENT)
            .env("XR_ENABLE_API_LAYERS", faults::layers())
            .env("LD_PRELOAD", &self.pad_library)
            // gilrs then watches /dev/input for itself; udev knows nothing of a FIFO.
            .env("GILRS_DISABLE_UDEV", "1");
        command
    }

    /// As [`Self::command`], with no layer or library that would slow the program down.
    pub fn unchecked_command(&self, program: impl AsRef<OsStr>) -> Command {
        self.home.isolated_command(program)
    }

    /// Starts a command with its output kept, and shown among the logs.
    pub fn spawn(&self, command: &mut Command) -> Result<Process> {
        self.home.spawn(command)
    }

    /// Runs a tool such as `xdotool` or `monado-ctl` to its end, and returns what it printed.
    pub fn tool(&self, program: &str, args: &[&str]) -> Result<String> {
        let mut tool = self.spawn(self.home.isolated_command(program).args(args))?;
        let status = tool.wait(PATIENCE)?;
        let output = tool.output()?;
        ensure!(status.success(), "{program} {args:?} failed ({status}):\n{output}");
        Ok(output)
    }

    /// The home folder of the rig's programs, and a place for traces. It goes with the rig.
    pub fn folder(&self) -> &Path {
        self.home.path()
    }

    /// Records that the player has been asked about comfort, so that the game opens at its title.
    pub fn skip_welcome(&self) -> Result<()> {
        let folder = self.folder().join(".local/share/onigokko");
        std::fs::create_dir_all(&folder)?;
        Ok(std::fs::write(folder.join("progress.toml"), "asked_about_comfort = true\n")?)
    }

    /// The whole X screen, which Monado's window fills with the left and the right eye.
    pub fn screenshot(&self) -> Result<RgbImage> {
        self.screen.capture()
    }

    pub fn faults(&self) -> Result<Faults> {
        Faults::install(&self.home, &built(faults::LIBRARY)?)
    }

    pub fn plug_gamepad(&self) -> Result<Gamepad> {
        Gamepad::plug()
    }

    /// Starts another OpenXR program, and waits until Monado has given it the focus.
    pub fn steal_focus(&self) -> Result<FocusThief> {
        let mut command = self.home.isolated_command("hello_xr");
        // It quits at the end of its input, so that must stay open.
        let mut thief = self.spawn(command.args(["-g", "Vulkan2"]).stdin(Stdio::piped()))?;
        thief.wait_for_output("->XR_SESSION_STATE_FOCUSED")?;
        Ok(FocusThief { _process: thief })
    }
}

impl Drop for Rig {
    fn drop(&mut self) {
        eprint!("{}", self.home.logs());
    }
}

/// Another program, which holds the OpenXR focus until it is dropped.
#[must_use = "dropping it gives the focus back"]
pub struct FocusThief {
    _process: Process,
}

impl FocusThief {
    pub fn give_back(self) {}
}

/// What the game prints at each frame when it is given `-vv`. A paused game has no ticks to count.
pub const FRAME_STARTS: &str = "TRACE a frame starts";

/// The game, as `cargo xtask test` has just built it.
pub fn game_binary() -> Result<PathBuf> {
    built("onigokko")
}

/// A file of the workspace's debug build.
pub fn built(name: &str) -> Result<PathBuf> {
    sandbox::ensure_inside()?;
    let file = Path::new(sandbox::TARGET).join("debug").join(name);
    ensure!(file.is_file(), "{name} is not built: run `cargo build --workspace`");
    Ok(file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outside_the_sandbox_a_rig_refuses_to_start() {
        let error = Rig::start(Options::default()).err().unwrap();
        assert!(error.to_string().contains("cargo xtask test"), "{error}");
    }
}
