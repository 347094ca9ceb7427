//! Checks that the catalog of packages lists every library that the game opens at run time.
//!
//! Packaging tools see only the libraries that a program is linked to. To find those that it opens
//! with `dlopen`, this module runs the game, and reads the log of glibc's dynamic loader.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onigokko_rig::wait_for;

use super::display::{Background, DisplayServer};
use crate::packages::GAME;
use crate::shell::{self, as_text};

const TIMEOUT: Duration = Duration::from_secs(120);

/// Libraries that the game opens, but that have no `opened` entry in the catalog. The catalog lists
/// their development packages, which depend on them.
const IN_DEVELOPMENT_PACKAGES: [&str; 2] = ["libasound.so.2", "libudev.so.1"];

/// One way to run the game. Each makes it open different libraries.
struct Trial {
    name: &'static str,
    start_display: Option<fn(&Path) -> Result<DisplayServer>>,
    arguments: &'static [&'static str],
    exit_status: i32,
    /// A library that this run must open. Without it, an empty or misread log would pass the check.
    must_open: &'static str,
}

const ONE_FRAME_IN_A_WINDOW: &[&str] = &["play", "--desktop", "--frames", "1"];

const TRIALS: [Trial; 3] = [
    Trial {
        name: "a window on X11",
        start_display: Some(DisplayServer::x11),
        arguments: ONE_FRAME_IN_A_WINDOW,
        exit_status: 0,
        must_open: "libXi.so.6",
    },
    Trial {
        name: "a window on Wayland",
        start_display: Some(DisplayServer::wayland),
        arguments: ONE_FRAME_IN_A_WINDOW,
        exit_status: 0,
        must_open: "libwayland-client.so.0",
    },
    // `doctor` tries OpenXR, Vulkan, gamepads and sound. It exits with 1, as it is given no runtime.
    Trial {
        name: "doctor",
        start_display: None,
        arguments: &["doctor"],
        exit_status: 1,
        must_open: "libopenxr_loader.so.1",
    },
];

/// Fails if `game` does not start, or if it opens a library that the catalog does not list.
pub fn ensure_in_catalog(game: &Path) -> Result<()> {
    let mut opened = BTreeSet::new();
    for trial in TRIALS {
        let libraries = trial.run(game).with_context(|| format!("cannot try {}", trial.name))?;
        opened.extend(libraries);
    }
    let unlisted = not_in_catalog(&opened).join(", ");
    ensure!(
        unlisted.is_empty(),
        "xtask/src/packages/catalog.rs lacks what the game opens: {unlisted}"
    );
    Ok(())
}

impl Trial {
    /// Returns the file names of the libraries that the game tried to open.
    fn run(&self, game: &Path) -> Result<BTreeSet<String>> {
        let scratch = tempfile::tempdir()?;
        let folder = scratch.path();
        let display = self.start_display.map(|start| start(folder)).transpose()?;

        let mut command = Command::new(game);
        command.args(self.arguments).current_dir(folder);
        shell::isolate_from_desktop(&mut command, folder);
        if let Some(display) = &display {
            display.connect(&mut command);
        }
        command.env("LD_DEBUG", "files").env("LD_DEBUG_OUTPUT", folder.join("loader"));
        let errors = folder.join("errors");
        command.stdout(Stdio::null()).stderr(File::create(&errors)?);

        let mut process = Background::spawn(&mut command)?;
        let status = wait_for("the game to end", TIMEOUT, || Ok(process.0.try_wait()?))?;
        ensure!(
            status.code() == Some(self.exit_status),
            "the game failed ({status})\n{}",
            fs::read_to_string(errors)?.trim_end()
        );

        // The loader adds the process's id to the name of its log.
        let log = fs::read_to_string(folder.join(format!("loader.{}", process.0.id())))
            .context("the dynamic loader wrote no log")?;
        let opened = opened_by(as_text(game)?, &log);
        ensure!(opened.contains(self.must_open), "the game did not open {}", self.must_open);
        Ok(opened)
    }
}

/// The file names of the libraries that `program` itself opened, from a log of `LD_DEBUG=files`.
/// What a library opens in turn, such as a Vulkan driver, is the concern of that library's package.
fn opened_by(program: &str, log: &str) -> BTreeSet<String> {
    let by_program = format!("dynamically loaded by {program} [");
    let library_in = |line: &str| {
        let (_, after_key) = line.split_once("file=")?;
        let (path, _) = after_key.split_once(" [")?;
        path.rsplit('/').next().map(String::from)
    };
    log.lines().filter(|line| line.contains(&by_program)).filter_map(library_in).collect()
}

fn not_in_catalog(libraries: &BTreeSet<String>) -> Vec<&str> {
    let is_listed = |library: &str| {
        IN_DEVELOPMENT_PACKAGES.contains(&library)
            || GAME.iter().any(|package| package.opened == Some(library))
    };
    libraries.iter().map(String::as_str).filter(|library| !is_listed(library)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_game_itself_opens_is_read_from_the_log() {
        let log = "
            7:\tfile=libm.so.6 [0];  needed by /my game [0]
            7:\tfile=/usr/lib/libX11.so.6 [0];  dynamically loaded by /my game [0]
            7:\tfile=libvulkan.so.1 [0];  dynamically loaded by /my game [0]
            7:\tfile=libvulkan.so.1 [0];  generating link map
            7:\tfile=libvulkan_lvp.so [0];  dynamically loaded by /lib/libvulkan.so.1 [0]";
        assert_eq!(Vec::from_iter(opened_by("/my game", log)), ["libX11.so.6", "libvulkan.so.1"]);
    }

    #[test]
    fn a_new_library_or_another_version_is_not_in_the_catalog() {
        let opened = ["libEGL.so.1", "libXi.so.6", "libXi.so.7"].map(String::from).into();
        assert_eq!(not_in_catalog(&opened), ["libEGL.so.1", "libXi.so.7"]);
    }

    #[test]
    fn the_manual_and_the_deb_name_every_package_that_is_opened() {
        let page = include_str!("../../../docs/installing.md");
        let manifest = include_str!("../../../crates/game/onigokko/Cargo.toml");
        for package in GAME.iter().filter(|package| package.opened.is_some()) {
            let name = package.apt;
            assert!(manifest.split([' ', ',', '"']).any(|word| word == name), "{name}");
            assert!(page.split_whitespace().any(|word| word == name), "{name}");
        }
    }
}
