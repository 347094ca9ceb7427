//! Runs the binary in a folder of its own, with no display and no OpenXR runtime.

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Folder(TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(TempDir::new().unwrap());
        for (name, bytes) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), bytes).unwrap();
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_onigokko"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("XR_RUNTIME_JSON", self.path("no-runtime.json"));
        command.envs(
            ["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"]
                .map(|name| (name, self.path("home"))),
        );
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        command
    }

    /// Runs the program, asserts that it exits with `status`, and returns its standard error.
    #[track_caller]
    pub fn ends_with(&self, status: i32, arguments: &[&str]) -> String {
        String::from_utf8(checked(self.command(arguments).output().unwrap(), status).stderr)
            .unwrap()
    }

    /// Runs the program, asserts that it exits with `status`, and returns its standard output.
    #[track_caller]
    pub fn prints(&self, status: i32, arguments: &[&str]) -> String {
        String::from_utf8(checked(self.command(arguments).output().unwrap(), status).stdout)
            .unwrap()
    }

    #[track_caller]
    pub fn trace(&self, arguments: &[&str]) -> Vec<Value> {
        let output = checked(self.command(arguments).args(["--trace", "-"]).output().unwrap(), 0);
        String::from_utf8(output.stdout)
            .unwrap()
            .lines()
            .map(|line| serde_json::from_str(line).unwrap())
            .collect()
    }
}

#[track_caller]
pub fn checked(output: Output, status: i32) -> Output {
    assert_eq!(output.status.code(), Some(status), "{}", String::from_utf8_lossy(&output.stderr));
    output
}
