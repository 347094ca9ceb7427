//! `cargo xtask cross`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::monado::Monado;
use crate::packages::{self, GAME};
use crate::shell::{self, as_text, step};
use crate::workspace::{BUILD, Workspace, cache_folder, cargo, cargo_step};

/// Filters for the tests that look at what is drawn.
const PICTURE_TESTS: [&str; 4] = ["picture", "models::", "scenarios::", "half_of_a_target"];
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";

/// Runs the game on other systems, drivers and desktop servers.
#[derive(clap::Args)]
pub struct Cross {
    /// All of them, if none is named
    parts: Vec<Part>,
}

/// All but `Swiftshader`, `Course` and `Outside` are modules of `tests/cross`.
#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Part {
    /// The program that `dist --windows` packs, under Wine
    Windows,
    /// The scenarios on the program that `dist --arm` packs, under qemu
    Arm,
    /// A night that each of the three systems records, verified on the other two
    Nights,
    /// Every pipeline through the compilers of AMD's, NVIDIA's and Qualcomm's open drivers
    Drivers,
    /// The picture tests on a second driver that draws
    Swiftshader,
    /// The window and the mirror on Weston
    Wayland,
    /// Sound through a server, which is restarted
    Pulseaudio,
    /// An export of examples/training, won on Monado and with the desk's hands
    Course,
    /// A copy of examples/daruma that takes the last commit's engine by a git URL, on Monado
    Outside,
}

impl Cross {
    pub fn run(self, workspace: &Workspace) -> Result<()> {
        let parts = if self.parts.is_empty() { Part::value_variants() } else { &self.parts };
        let needs = |users: &[Part]| parts.iter().any(|part| users.contains(part));

        packages::ensure(&[GAME])?;
        let monado = step("Debian 13 root", || Monado::in_cross_root(workspace))?;
        cargo_step(BUILD)?;
        let mut builds = Vec::new();
        if needs(&[Part::Windows, Part::Nights]) {
            let binary = step("build for Windows", || crate::dist::windows_binary(workspace))?;
            builds.push(("ONIGOKKO_FOR_WINDOWS", binary));
        }
        if needs(&[Part::Arm, Part::Nights, Part::Drivers]) {
            let binary = step("build for ARM", || crate::dist::arm_binary(workspace))?;
            builds.push(("ONIGOKKO_FOR_ARM", binary));
        }

        // A part that fails does not stop the others, since the builds took so long.
        let mut failed = Vec::new();
        for &part in parts {
            let name = format!("{part:?}").to_lowercase();
            if let Err(error) = step(&name, || part.run(&name, workspace, &monado, &builds)) {
                eprintln!("error: {error:#}");
                failed.push(name);
            }
        }
        ensure!(failed.is_empty(), "these parts failed: {}", failed.join(", "));
        Ok(())
    }
}

impl Part {
    /// Runs this part's tests. `builds` has the path of the game for each other system, with the
    /// environment variable in which the tests expect it.
    fn run(
        self,
        name: &str,
        workspace: &Workspace,
        monado: &Monado<'_>,
        builds: &[(&str, PathBuf)],
    ) -> Result<()> {
        match self {
            Self::Swiftshader => {
                let driver = [("VK_DRIVER_FILES", SWIFTSHADER.as_ref())];
                monado.run_tests("--test cli --test drawing", &PICTURE_TESTS, &driver)
            }
            Self::Course => monado.run_tests("--test monado", &["--ignored", "course::"], &[]),
            Self::Outside => {
                build_outside(workspace)?;
                let program = [("ONIGOKKO_DARUMA", "outside".as_ref())];
                monado.run_tests("--test monado", &["daruma"], &program)
            }
            _ => {
                let builds = builds.iter().map(|(variable, game)| (*variable, game.as_os_str()));
                monado.run_tests("--test cross", &[&format!("{name}::")], &Vec::from_iter(builds))
            }
        }
    }
}

/// Builds a copy of `examples/daruma` outside the repository, as a program called `outside`. It uses
/// the workspace's target folder, so that it shares the dependencies that are built there.
fn build_outside(workspace: &Workspace) -> Result<()> {
    let copy = cache_folder()?.join("outside");
    std::fs::create_dir_all(&copy)?;
    let files = ["examples/daruma/src", "examples/daruma/statues.toml", "Cargo.lock"];
    shell::run(shell::command(["cp", "-r"]).args(files).arg(&copy).current_dir(&workspace.root))?;
    let git_source = format!("{{ git = {:?} }}", format!("file://{}", as_text(&workspace.root)?));
    let manifest = format!(
        "package = {{ name = 'outside', edition = '2024' }}
lib.name = 'daruma'
profile.dev.package.'*' = {{ opt-level = 2, debug = false, debug-assertions = false, overflow-checks = false }}
[dependencies]
onigokko = {git_source}
onigokko-engine = {git_source}
onigokko-sim = {git_source}
serde = {{ version = '1', features = ['derive'] }}"
    );
    std::fs::write(copy.join("Cargo.toml"), manifest)?;
    shell::run(cargo("build --target-dir").arg(&workspace.target).current_dir(copy))
}
