//! A run in progress: the simulation, and who hears of each tick.

use std::io::{BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use onigokko_replay::Trace;
use onigokko_world::{Input, Sim};

use crate::app::App;
use crate::assets::ModelSearch;
use crate::assets::loaded::LoadedScene;
use crate::failure::{Failure, Result};
use crate::options::Outputs;
use crate::output::{self, Deferred};
use crate::present::Effects;
use crate::runtime::record::RecordingFile;

pub struct Run {
    pub app: &'static App,
    pub sim: Sim,
    pub effects: Effects,
    /// What the last tick was given.
    pub input: Input,
    pub tapes: Vec<RecordingFile>,
    pub models: ModelSearch,
    trace: Option<(Trace<Box<dyn Write>>, PathBuf)>,
    /// It began from a snapshot, which a file gave and which nothing can check whole.
    is_restored: bool,
}

impl Run {
    /// A run that writes nothing.
    pub fn quiet(app: &'static App, sim: Sim) -> Self {
        Self {
            app,
            is_restored: sim.tick() > 0,
            sim,
            effects: Effects::default(),
            input: Input::default(),
            tapes: Vec::new(),
            models: ModelSearch::default(),
            trace: None,
        }
    }

    /// No output is touched until there is something to write to it.
    pub fn new(app: &'static App, sim: Sim, outputs: &Outputs) -> Result<Self> {
        let (mut run, extras) = (Self::quiet(app, sim), outputs.extras(&app.registry)?);
        if let Some(path) = outputs.trace.clone() {
            let own = path.clone();
            let out = BufWriter::with_capacity(1 << 16, Deferred::new(move || output::open(&own)));
            run.trace = Some((
                Trace::new(Box::new(out) as Box<dyn Write>, outputs.trace_every).with(extras),
                path,
            ));
        }
        if let Some(path) = &outputs.record {
            let recording_file = RecordingFile::to_file(path, &run.sim);
            run.tapes.push(recording_file.map_err(|error| Failure::writing(path, error))?);
        }
        Ok(run)
    }

    pub fn finding(self, models: ModelSearch) -> Self {
        Self { models, ..self }
    }

    /// Its present scene, with the models found.
    pub fn loaded_scene(&self) -> Result<LoadedScene> {
        self.models.load(self.app.into(), self.sim.scene())
    }

    pub fn step(&mut self, input: Input) -> Result<()> {
        self.tapes.iter_mut().for_each(|recording_file| recording_file.before_step(&input));
        if !self.is_restored {
            self.sim.step(&input);
        } else if catch_unwind(AssertUnwindSafe(|| self.sim.step(&input))).is_err() {
            return Err(Failure::Input(format!(
                "the run breaks down at tick {}: the snapshot that it starts from is inconsistent, or it records a crash",
                self.sim.tick()
            )));
        }
        self.tapes.iter_mut().for_each(|recording_file| recording_file.after_step(&self.sim));
        self.app.looks.observe(&self.sim, &mut self.effects);
        self.input = input;
        let Some((trace, path)) = &mut self.trace else { return Ok(()) };
        let traced = trace.tick(&self.sim).map_err(|error| Failure::writing(path, error));
        // A run that is being verified goes on without it.
        traced.inspect_err(|_| self.trace = None)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.trace.iter_mut().try_for_each(|(trace, path)| {
            trace.flush().map_err(|error| Failure::writing(path, error))
        })
    }

    /// Ends the recordings, and the trace with the last tick.
    pub fn finish(&mut self) -> Result<()> {
        let recorded = self
            .tapes
            .drain(..)
            .try_for_each(|mut recording_file| recording_file.finish(&self.sim));
        let Some((trace, path)) = self.trace.take() else { return recorded };
        recorded.and(trace.finish(&self.sim).map_err(|error| Failure::writing(&path, error)))
    }
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Game, Registry, Scene, Tick};

    use super::*;

    struct Fragile;

    impl Game for Fragile {
        const ID: &str = "fragile";
        const RULES: u32 = 1;

        fn register(_: &mut Registry) {}

        fn step(tick: &mut Tick<'_>) {
            assert!(tick.input.tracked);
        }
    }

    #[test]
    fn a_run_from_a_snapshot_that_breaks_down_is_a_bad_file() {
        let scene =
            Scene::parse_with("it", b"version = 1", &mut |_| Ok(None), &Registry::of::<Fragile>())
                .unwrap();
        let mut sim = Sim::new(scene.into(), 0);
        sim.step(&Input::default());
        let failure = Run::quiet(crate::app::for_tests(), sim)
            .step(Input { tracked: false, ..Input::default() });
        assert!(matches!(failure, Err(Failure::Input(cause)) if cause.contains("at tick 2")));
    }
}
