//! The folder and the environment that a Monado, its X server and its clients share.

use std::cell::RefCell;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result};
use tempfile::TempDir;

use crate::process::{LINE_BUFFERED, Process, program_name};
use crate::{log, sandbox};

pub const PROGRAM: &str = "monado-service";

pub struct Home {
    folder: TempDir,
    runtime_manifest: PathBuf,
    display: String,
    logs: RefCell<Vec<PathBuf>>,
}

impl Home {
    /// Fails outside the sandbox, which keeps everything that needs a `Home` inside it.
    pub fn new(display: &str) -> Result<Self> {
        sandbox::ensure_inside()?;
        Ok(Self {
            folder: TempDir::with_prefix_in("rig-", sandbox::SCRATCH)?,
            runtime_manifest: installed_monado().context("Monado is not installed")?,
            display: display.to_owned(),
            logs: RefCell::default(),
        })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// A command that sees our display and our Monado, whichever runtime the user has made active.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command
            .env("DISPLAY", &self.display)
            .env_remove("WAYLAND_DISPLAY")
            // Compiling shaders is most of a short test, so every rig in a sandbox shares the results.
            .env("MESA_SHADER_CACHE_DIR", Path::new(sandbox::SCRATCH).join("shaders"))
            .env("XDG_RUNTIME_DIR", self.path())
            .env("XR_RUNTIME_JSON", &self.runtime_manifest)
            .stdin(Stdio::null());
        command
    }

    /// Like [`Self::command`], but line-buffered, and blind to the user's settings and layers.
    pub fn isolated_command(&self, program: impl AsRef<OsStr>) -> Command {
        let [stdbuf, mode] = LINE_BUFFERED;
        let mut command = self.command(stdbuf);
        command.arg(mode).arg(program).env("HOME", self.path());
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text.starts_with("XDG_") && text.ends_with("_HOME") {
                command.env_remove(name);
            }
        }
        command
    }

    pub fn write(&self, path: &str, contents: &str) -> Result<()> {
        let file = self.path().join(path);
        fs::create_dir_all(file.parent().unwrap_or(self.path()))
            .and_then(|()| fs::write(&file, contents))
            .with_context(|| format!("cannot write {}", file.display()))
    }

    pub fn spawn(&self, command: &mut Command) -> Result<Process> {
        let mut logs = self.logs.borrow_mut();
        let name = program_name(command);
        let log = self.path().join(format!("{}-{name}.log", logs.len()));
        logs.push(log.clone());
        Process::spawn(command, log)
    }

    /// The end of what each program that was spawned here has printed.
    pub fn logs(&self) -> String {
        let section = |file: &PathBuf| {
            let name = file.file_name().unwrap_or_default().display();
            format!("---- {name} ----\n{}\n", log::tail(file))
        };
        self.logs.borrow().iter().map(section).collect()
    }
}

/// The runtime manifest of the Monado on `PATH`, if there is one.
pub fn installed_monado() -> Option<PathBuf> {
    env::split_paths(&env::var_os("PATH")?)
        .filter(|folder| folder.join(PROGRAM).is_file())
        .find_map(|folder| folder.join("../share/openxr/1/openxr_monado.json").canonicalize().ok())
}
