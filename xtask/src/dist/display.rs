//! Display servers that need no screen, on which the packed game can open a window.

use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use onigokko_rig::{terminate, wait_for};

use crate::shell;

const START_TIMEOUT: Duration = Duration::from_secs(60);

/// A child process that is ended when this is dropped.
pub struct Background(pub Child);

impl Background {
    pub fn spawn(command: &mut Command) -> Result<Self> {
        let child = command.stdin(Stdio::null()).spawn();
        Ok(Self(child.with_context(|| format!("cannot run `{}`", shell::show(command)))?))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        // SIGTERM comes first, so that a server can remove its socket.
        if terminate(&mut self.0).is_err() {
            _ = self.0.kill();
        }
    }
}

/// A server that runs until this is dropped.
pub struct DisplayServer {
    _process: Background,
    /// The environment variable from which a client takes `address`.
    variable: &'static str,
    address: OsString,
}

impl DisplayServer {
    /// Starts Xvfb, which keeps its files in `folder`.
    pub fn x11(folder: &Path) -> Result<Self> {
        // With `-displayfd 1`, Xvfb picks a free display, and prints its number when it is ready.
        let printed = folder.join("display-number");
        let mut xvfb = shell::command(["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset"]);
        xvfb.stdout(File::create(&printed)?);
        Self::start(&mut xvfb, folder, "DISPLAY", || {
            let line = fs::read_to_string(&printed).ok()?;
            let number = line.strip_suffix('\n')?;
            Some(format!(":{number}").into())
        })
    }

    /// Starts Weston, which keeps its files in `folder`.
    pub fn wayland(folder: &Path) -> Result<Self> {
        // Debian 12's Weston knows its modules only by these file names.
        let mut weston = Command::new("weston");
        weston.args(["--backend=headless-backend.so", "--shell=kiosk-shell.so", "--no-config"]);
        weston.arg("--socket=wayland").env("XDG_RUNTIME_DIR", folder);
        let socket = folder.join("wayland");
        Self::start(&mut weston, folder, "WAYLAND_DISPLAY", || {
            socket.exists().then(|| socket.clone().into())
        })
    }

    /// Makes `client` open its windows on this server.
    pub fn connect(&self, client: &mut Command) {
        client.env(self.variable, &self.address);
    }

    /// Runs `server`, and waits until `address_when_ready` returns its address.
    fn start(
        server: &mut Command,
        folder: &Path,
        variable: &'static str,
        address_when_ready: impl Fn() -> Option<OsString>,
    ) -> Result<Self> {
        let log = folder.join("server.log");
        let mut process = Background::spawn(server.stderr(File::create(&log)?))?;
        let address = wait_for(&format!("`{}`", shell::show(server)), START_TIMEOUT, || {
            if let Some(status) = process.0.try_wait()? {
                bail!("it ended ({status})\n{}", fs::read_to_string(&log)?.trim_end());
            }
            Ok(address_when_ready())
        })?;
        Ok(Self { _process: process, variable, address })
    }
}
