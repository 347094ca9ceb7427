//! The game under the rig, watched through its trace.

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use glam::{Quat, Vec3};
use onigokko_rig::{
    FRAME_STARTS, Faults, Layer, Options, Process, Rig, ensure_validated, game_binary, wait_for,
};
use serde_json::Value;

pub const PATIENCE: Duration = Duration::from_secs(90);

/// A rig that draws small eyes, for tests that do not look at them.
pub fn small_rig() -> Result<Rig> {
    Rig::start(Options { scale_percent: 12, ..Options::default() })
}

pub struct Game {
    pub process: Process,
    trace: PathBuf,
}

/// A line of the trace.
#[derive(Debug, Clone)]
pub struct Tick(pub Value);

impl Game {
    /// Starts `onigokko play` and waits for its first tick.
    pub fn play(rig: &Rig, arguments: &[&str]) -> Result<Self> {
        let mut game = Self::start(rig, &mut rig.command(game_binary()?), arguments)?;
        game.until("a first tick", |_| true)?;
        Ok(game)
    }

    /// As [`Self::play`], with the fault layer and `--xr --verbose`.
    pub fn afflicted(rig: &Rig, faults: &Faults, arguments: &[&str]) -> Result<Self> {
        let arguments = [arguments, &["--xr", "--verbose"]].concat();
        let mut game =
            Self::start(rig, faults.afflict(&mut rig.command(game_binary()?)), &arguments)?;
        game.until("a first tick", |_| true)?;
        Ok(game)
    }

    pub fn times_said(&self, text: &str) -> Result<usize> {
        Ok(self.process.output()?.matches(text).count())
    }

    /// Does `deed`, and waits until the game has printed `text` once more.
    pub fn hear_after(&mut self, text: &str, deed: impl FnOnce() -> Result<()>) -> Result<()> {
        let before = self.times_said(text)?;
        deed()?;
        self.until_said(text, before + 1)
    }

    /// Starts `onigokko play` through `command`, and does not wait.
    pub fn start(rig: &Rig, command: &mut Command, arguments: &[&str]) -> Result<Self> {
        let trace = rig.folder().join("trace.jsonl");
        _ = fs::remove_file(&trace);
        Ok(Self {
            process: rig.spawn(command.arg("play").args(arguments).arg("--trace").arg(&trace))?,
            trace,
        })
    }

    /// Waits until the game has printed `text` so many times.
    pub fn until_said(&mut self, text: &str, times: usize) -> Result<()> {
        wait_for(text, PATIENCE, || {
            self.process.ensure_running()?;
            Ok((self.times_said(text)? >= times).then_some(()))
        })
    }

    /// Waits until so many more frames have started. The game must have been given `-vv`.
    pub fn after_frames(&mut self, frames: usize) -> Result<()> {
        self.until_said(FRAME_STARTS, self.times_said(FRAME_STARTS)? + frames)
    }

    pub fn ticks(&self) -> Vec<Tick> {
        self.lines().lines().filter_map(|line| serde_json::from_str(line).ok().map(Tick)).collect()
    }

    #[track_caller]
    pub fn assert_unbroken(&self) {
        assert!(self.ticks().iter().zip(1..).all(|(tick, number)| tick.number() == number));
    }

    /// The newest tick, once `is_so` of it.
    pub fn until(&mut self, what: &str, is_so: impl Fn(&Tick) -> bool) -> Result<Tick> {
        wait_for(what, PATIENCE, || {
            self.process.ensure_running()?;
            let newest =
                self.lines().lines().rev().find_map(|line| serde_json::from_str(line).ok());
            Ok(newest.map(Tick).filter(&is_so))
        })
    }

    /// The newest tick, once `ticks` more have run.
    pub fn after(&mut self, ticks: u64) -> Result<Tick> {
        let now = self.until("a tick", |_| true)?.number();
        self.until("more ticks", |tick| tick.number() >= now + ticks)
    }

    pub fn until_event(&mut self, kind: &str) -> Result<()> {
        wait_for(kind, PATIENCE, || {
            self.process.ensure_running()?;
            Ok(self.has_seen(kind).then_some(()))
        })
    }

    pub fn has_seen(&self, kind: &str) -> bool {
        self.lines().contains(&format!("\"type\":\"{kind}\""))
    }

    pub fn has_fired(&self, rule: &str) -> bool {
        self.lines().contains(&format!("\"rule\":\"{rule}\""))
    }

    /// Sends SIGTERM, and requires a clean exit with the layers loaded and silent.
    pub fn quit(mut self, layers: &[Layer]) -> Result<()> {
        let status = self.process.terminate()?;
        ensure!(status.success(), "the game ended with {status}");
        ensure_validated(&self.process.output()?, layers)
    }

    pub fn leave_headset(self) -> Result<()> {
        self.quit(&[Layer::Vulkan, Layer::OpenXr])
    }

    fn lines(&self) -> String {
        fs::read_to_string(&self.trace).unwrap_or_default()
    }
}

impl Tick {
    pub fn number(&self) -> u64 {
        self.0["tick"].as_u64().unwrap()
    }

    /// The entity of that name, or the head; null if there is none.
    pub fn of(&self, name: &str) -> &Value {
        let entity =
            self.0["entities"].as_array().unwrap().iter().find(|entity| entity["name"] == name);
        entity.unwrap_or(&self.0[name])
    }

    pub fn pos(&self, name: &str) -> Vec3 {
        Vec3::from([0, 1, 2].map(|axis| self.of(name)["pos"][axis].as_f64().unwrap() as f32))
    }

    /// The rotation of an entity that can tilt.
    pub fn rotation(&self, name: &str) -> Quat {
        Quat::from_array(serde_json::from_value(self.of(name)["quat"].clone()).unwrap())
    }

    /// The position of the right hand's grip.
    pub fn right_grip(&self) -> Vec3 {
        Vec3::from_array(serde_json::from_value(self.0["grips"]["right"]["pos"].clone()).unwrap())
    }

    pub fn yaw(&self, name: &str) -> f32 {
        self.of(name)["yaw"].as_f64().unwrap() as f32
    }

    pub fn is(&self, name: &str, state: &str) -> bool {
        self.of(name)["state"] == state
    }

    /// The velocity of `name` since an `earlier` tick.
    pub fn velocity_since(&self, earlier: &Self, name: &str) -> Vec3 {
        (self.pos(name) - earlier.pos(name)) * 90.0 / (self.number() - earlier.number()) as f32
    }
}
