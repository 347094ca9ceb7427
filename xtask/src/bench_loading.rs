//! `cargo xtask bench-loading`.
//!
//! With `-vv`, the game logs what each frame cost its frame thread. This command changes scenes as a
//! player would, and finds the longest frame in each part of that log.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use onigokko_rig::{
    Axis, Button, Gamepad, Options, Process, Rig, built, game_binary, sandbox, wait_for,
};

use crate::monado::Monado;
use crate::packages::{self, GAME, VULKAN_VALIDATION};
use crate::shell;
use crate::workspace::{BUILD, Workspace, cargo_step};

const TARGET_MS: f64 = 5.0;
const PATIENCE: Duration = Duration::from_secs(600);
/// The folder for the pictures, inside the target folder.
const FOLDER: &str = "bench-loading";
/// The number of frames of a new scene that count towards its load. The HUD's text is laid out in
/// them.
const FIRST_FRAMES: usize = 60;
/// The number of frames that a game runs for before anything is measured.
const SETTLING_FRAMES: usize = 20;

// What the game logs.
const FRAME_COST: &str = "frame cost: ";
const SWITCH: &str = "switching scenes";

/// Measures the longest frame on Monado while a night loads from the menu, a scene is hot-reloaded and
/// a large level loads.
#[derive(clap::Args)]
pub struct BenchLoading {
    /// A level that takes over half a second to load, in one file
    #[arg(value_name = "LEVEL.glb")]
    level: PathBuf,
    /// Also save what the headset shows in each frame, in target/bench-loading
    #[arg(long)]
    pictures: bool,
    /// Do the runs, from inside Monado's sandbox
    #[arg(long, hide = true)]
    inside: bool,
}

impl BenchLoading {
    pub fn run(self) -> Result<()> {
        if self.inside {
            return self.measure_all();
        }
        let level = self
            .level
            .canonicalize()
            .with_context(|| format!("cannot read {}", self.level.display()))?;
        let workspace = Workspace::locate()?;
        packages::ensure(&[GAME, VULKAN_VALIDATION])?;
        cargo_step(BUILD)?;

        let monado = Monado::for_rig(&workspace)?;
        let mut inside = shell::command(monado.sandboxed("run")?);
        inside.arg(&workspace.xtask).args(["bench-loading", "--inside"]).arg(level);
        shell::run(inside.args(self.pictures.then_some("--pictures")))
    }

    /// Does every run and prints the table. Fails if any frame misses the target.
    fn measure_all(&self) -> Result<()> {
        let scale_percent = if self.pictures { 50 } else { 12 };
        let rig = Rig::start(Options { scale_percent, ..Options::default() })?;
        let mut rows = Vec::new();
        rows.extend(self.measure_menu(&rig)?);
        rows.push(self.measure_reload(&rig)?);
        rows.extend(self.measure_level(&rig)?);
        // The rig prints its logs when it is dropped, which would bury the table.
        drop(rig);

        println!("| change | frames | median CPU | longest CPU | longest blocked |");
        println!("| --- | --- | --- | --- | --- |");
        for Row { name, frames, median_ms, longest_ms, blocked_ms } in &rows {
            println!(
                "| {name} | {frames} | {median_ms:.1} ms | {longest_ms:.1} ms | {blocked_ms:.1} ms |"
            );
        }
        let is_met = rows.iter().all(|row| row.longest_ms.max(row.blocked_ms) < TARGET_MS);
        ensure!(is_met, "a frame took over {TARGET_MS} ms");
        Ok(())
    }

    /// Chooses a night on the title screen, and then returns to the title screen.
    fn measure_menu(&self, rig: &Rig) -> Result<[Row; 2]> {
        rig.skip_welcome()?;
        let mut game = Game::start(rig, &[], self.pictures)?;
        game.run_frames(SETTLING_FRAMES)?;
        let mut pad = rig.plug_gamepad()?;
        game.process.wait_for_output("gamepad connected")?;

        game.move_focus(&mut pad, -1.0, "Title: Keep the mountain temple")?;
        let night = game.measure("a night from the menu", || pad.press(Button::A))?;
        pad.release(Button::A)?;

        pad.press(Button::Start)?;
        game.process.wait_for_output("Paused: Resume")?;
        pad.release(Button::Start)?;
        game.move_focus(&mut pad, 1.0, "Paused: Quit")?;
        game.move_focus(&mut pad, 1.0, "Paused: Title")?;
        let title = game.measure("the title from the menu", || pad.press(Button::A))?;
        game.process.terminate()?;
        Ok([night, title])
    }

    /// Plays a copy of a night's scene file, and saves that file.
    fn measure_reload(&self, rig: &Rig) -> Result<Row> {
        let scene = rig.folder().join("mine.toml");
        shell::output(
            rig.unchecked_command(game_binary()?).arg("new").arg(&scene).args(["--from", "shrine"]),
        )?;
        let mut game = Game::start(rig, &[&scene], self.pictures)?;
        game.run_frames(SETTLING_FRAMES)?;
        let row = game.measure("a hot reload of a night", || save_again(&scene))?;
        game.process.terminate()?;
        Ok(row)
    }

    /// Opens the level, which shows the loading screen, and then saves its file.
    fn measure_level(&self, rig: &Rig) -> Result<[Row; 2]> {
        let level = rig.folder().join("level.glb");
        fs::copy(&self.level, &level)?;
        let mut game = Game::start(rig, &[&level], self.pictures)?;
        game.run_frames(1)?;
        ensure!(
            game.process.output()?.contains("INFO loading "),
            "the level loads too quickly to show the loading screen"
        );

        let load = game.measure_from(0, 0, "a level behind the loading screen")?;
        let reload = game.measure("a hot reload of the level", || save_again(&level))?;
        game.process.terminate()?;
        Ok([load, reload])
    }
}

/// Writes a file's own contents back to it, as an editor's save would.
fn save_again(file: &Path) -> Result<()> {
    Ok(fs::write(file, fs::read(file)?)?)
}

/// What one frame cost the frame thread.
struct FrameCost {
    cpu_ms: f64,
    blocked_ms: f64,
}

/// The costs in a log. Each is on a line such as `frame cost: 1.2 ms of CPU, 0.0 ms blocked`.
fn frame_costs(log: &str) -> Vec<FrameCost> {
    let parse = |line: &str| {
        let (_, figures) = line.split_once(FRAME_COST)?;
        let (cpu, blocked) = figures.strip_suffix(" ms blocked")?.split_once(" ms of CPU, ")?;
        Some(FrameCost { cpu_ms: cpu.parse().ok()?, blocked_ms: blocked.parse().ok()? })
    };
    log.lines().filter_map(parse).collect()
}

/// The frames of one change of scene.
struct Row {
    name: &'static str,
    frames: usize,
    median_ms: f64,
    longest_ms: f64,
    blocked_ms: f64,
}

impl Row {
    fn new(name: &'static str, costs: &[FrameCost]) -> Self {
        let mut cpu = Vec::from_iter(costs.iter().map(|cost| cost.cpu_ms));
        cpu.sort_by(f64::total_cmp);
        Self {
            name,
            frames: cpu.len(),
            median_ms: cpu[cpu.len() / 2],
            longest_ms: cpu[cpu.len() - 1],
            blocked_ms: costs.iter().map(|cost| cost.blocked_ms).fold(0.0, f64::max),
        }
    }
}

/// The game, playing in the rig's headset.
struct Game<'a> {
    rig: &'a Rig,
    process: Process,
    saves_pictures: bool,
}

impl<'a> Game<'a> {
    /// Starts `play` with the rig's gamepad, but with no validation layer to slow it down.
    fn start(rig: &'a Rig, scene: &[&Path], saves_pictures: bool) -> Result<Self> {
        let mut command = rig.unchecked_command(game_binary()?);
        command.env("LD_PRELOAD", built("libonigokko_pad.so")?).env("GILRS_DISABLE_UDEV", "1");
        // A software driver is always late. Lockstep runs one tick in each frame, as a headset that
        // keeps up at 90 Hz does.
        command.arg("play").args(scene).args(["--xr", "--lockstep", "-vv"]);
        Ok(Self { rig, process: rig.spawn(&mut command)?, saves_pictures })
    }

    fn frame_count(&self) -> Result<usize> {
        Ok(frame_costs(&self.process.output()?).len())
    }

    /// Waits until `count` more frames have run.
    fn run_frames(&mut self, count: usize) -> Result<()> {
        let wanted = self.frame_count()? + count;
        wait_for("frames", PATIENCE, || {
            self.process.ensure_running()?;
            Ok((self.frame_count()? >= wanted).then_some(()))
        })
    }

    /// Pushes the d-pad up (1) or down (-1) until the menu's focus is on `row`.
    fn move_focus(&mut self, pad: &mut Gamepad, direction: f32, row: &str) -> Result<()> {
        pad.set(Axis::DpadY, direction)?;
        self.process.wait_for_output(row)?;
        pad.set(Axis::DpadY, 0.0)?;
        self.run_frames(2)
    }

    /// Calls `ask` to start a change of scene, and measures the frames of that change.
    fn measure(&mut self, name: &'static str, ask: impl FnOnce() -> Result<()>) -> Result<Row> {
        let first_frame = self.frame_count()?;
        let earlier_switches = self.process.output()?.matches(SWITCH).count();
        ask()?;
        self.measure_from(first_frame, earlier_switches, name)
    }

    /// Waits for the switch of scenes that follows `earlier_switches` others. Measures from
    /// `first_frame` until [`FIRST_FRAMES`] after that switch.
    fn measure_from(
        &mut self,
        first_frame: usize,
        earlier_switches: usize,
        name: &'static str,
    ) -> Result<Row> {
        let folder = Path::new(sandbox::TARGET).join(FOLDER);
        wait_for(name, PATIENCE, || {
            self.process.ensure_running()?;
            let log = self.process.output()?;
            let costs = frame_costs(&log);
            if self.saves_pictures {
                fs::create_dir_all(&folder)?;
                self.rig
                    .screenshot()?
                    .save(folder.join(format!("{name} {:04}.png", costs.len())))?;
            }

            let Some((switch, _)) = log.match_indices(SWITCH).nth(earlier_switches) else {
                return Ok(None);
            };
            let end = frame_costs(&log[..switch]).len() + FIRST_FRAMES;
            Ok(costs.get(first_frame..end).map(|costs| Row::new(name, costs)))
        })
    }
}
