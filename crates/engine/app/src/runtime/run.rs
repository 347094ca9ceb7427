//! A run in progress: the simulation, plus the recordings, trace and effects that follow its ticks.

use std::io::{BufWriter, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use onigokko_replay::Trace;
use onigokko_world::{Input, PreparedGames, Sim};

use crate::app::App;
use crate::assets::ModelSearch;
use crate::assets::loaded::LoadedScene;
use crate::failure::{Failure, Result};
use crate::options::Outputs;
use crate::output::{self, Deferred};
use crate::present::Effects;
use crate::runtime::record::RecordingFile;

const TRACE_BUFFER_BYTES: usize = 1 << 16;

pub struct Run {
    pub app: &'static App,
    pub sim: Sim,
    /// Games that were set up in advance, for a coming tick that will start them.
    pub prepared: PreparedGames,
    pub effects: Effects,
    /// The input of the last tick.
    pub input: Input,
    /// While another screen follows this run, the inputs that it has yet to be sent.
    pub unsent_inputs: Option<Vec<Input>>,
    /// The recordings that are being written.
    pub recordings: Vec<RecordingFile>,
    /// Where to look for the scene's model files.
    pub models: ModelSearch,
    trace: Option<(Trace<Box<dyn Write + Send>>, PathBuf)>,
    /// Whether the run began from a snapshot. A snapshot comes from a file and cannot be fully
    /// validated, so a panic in such a run is reported as bad input.
    is_restored: bool,
}

impl Run {
    /// A run with no recording and no trace.
    pub fn without_outputs(app: &'static App, sim: Sim) -> Self {
        Self {
            app,
            // A simulation that is already past tick 0 is treated as restored from a snapshot.
            is_restored: sim.tick() > 0,
            sim,
            prepared: PreparedGames::default(),
            effects: Effects::default(),
            input: Input::default(),
            unsent_inputs: None,
            recordings: Vec::new(),
            models: ModelSearch::default(),
            trace: None,
        }
    }

    /// A run that writes the trace and the recording in `outputs`. Neither file is opened until
    /// there is something to write to it.
    pub fn new(app: &'static App, sim: Sim, outputs: &Outputs) -> Result<Self> {
        let mut run = Self::without_outputs(app, sim);
        let extras = outputs.extras(&app.registry)?;

        if let Some(path) = outputs.trace.clone() {
            let path_to_open = path.clone();
            let file = Deferred::new(move || output::open(&path_to_open));
            let out: Box<dyn Write + Send> =
                Box::new(BufWriter::with_capacity(TRACE_BUFFER_BYTES, file));
            run.trace = Some((Trace::new(out, outputs.trace_every).with(extras), path));
        }
        if let Some(path) = &outputs.record {
            let recording_file = RecordingFile::to_file(path, &run.sim);
            run.recordings.push(recording_file.map_err(|error| Failure::writing(path, error))?);
        }
        Ok(run)
    }

    /// Sets where the run looks for model files.
    pub fn with_model_search(self, models: ModelSearch) -> Self {
        Self { models, ..self }
    }

    /// Loads the models and sounds of the scene that the simulation is in.
    pub fn loaded_scene(&self) -> Result<LoadedScene> {
        self.models.load(self.app.into(), self.sim.scene())
    }

    /// Runs one tick, and passes it on to the recordings, the effects and the trace.
    pub fn step(&mut self, input: Input) -> Result<()> {
        for recording in &mut self.recordings {
            recording.before_step(&input);
        }

        // A restored run began from a snapshot file, which cannot be fully validated. A panic in
        // such a run is therefore caught, and reported as bad input.
        if !self.is_restored {
            self.sim.step_prepared(&input, &mut self.prepared);
        } else if catch_unwind(AssertUnwindSafe(|| self.sim.step(&input))).is_err() {
            return Err(Failure::Input(format!(
                "the run breaks down at tick {}: the snapshot that it starts from is inconsistent, or it records a crash",
                self.sim.tick()
            )));
        }

        for recording in &mut self.recordings {
            recording.after_step(&self.sim);
        }
        self.app.looks.update_effects(&self.sim, &mut self.effects);
        if let Some(unsent) = &mut self.unsent_inputs {
            unsent.push(input.clone());
        }
        self.input = input;

        let Some((trace, path)) = &mut self.trace else { return Ok(()) };
        let traced = trace.tick(&self.sim).map_err(|error| Failure::writing(path, error));
        // Stop tracing after a failed write. A caller that is verifying a recording carries on
        // after this error, and must not meet it again in every tick.
        traced.inspect_err(|_| self.trace = None)
    }

    /// Flushes the trace.
    pub fn flush_trace(&mut self) -> Result<()> {
        let Some((trace, path)) = &mut self.trace else { return Ok(()) };
        trace.flush().map_err(|error| Failure::writing(path, error))
    }

    /// Sends the ticks that each recording has buffered to its writer thread.
    pub fn flush_recordings(&mut self) {
        for recording in &mut self.recordings {
            recording.flush();
        }
    }

    /// Completes and closes the recordings, and then the trace. The trace is completed even if a
    /// recording fails, and the first error is returned.
    pub fn finish(&mut self) -> Result<()> {
        let recorded = self
            .recordings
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
        let failure = Run::without_outputs(crate::app::for_tests(), sim)
            .step(Input { tracked: false, ..Input::default() });
        assert!(matches!(failure, Err(Failure::Input(cause)) if cause.contains("at tick 2")));
    }
}
