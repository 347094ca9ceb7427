//! A run in progress: the simulation, and who hears of each tick.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use onigokko_replay::Trace;
use onigokko_sim::{Input, Scene, Sim};

use crate::cli::Run;
use crate::failure::{Failure, Result};
use crate::present::Effects;

pub struct Game {
    pub sim: Sim,
    pub effects: Effects,
    trace: Option<(Trace<Box<dyn Write>>, PathBuf)>,
}

impl Game {
    pub fn new(scene: &Arc<Scene>, seed: u64, run: &Run) -> Result<Self> {
        let open = |path: &PathBuf| -> Result<_> {
            let out: Box<dyn Write> = match is_standard_output(path) {
                true => Box::new(BufWriter::new(io::stdout())),
                false => Box::new(BufWriter::with_capacity(
                    1 << 16,
                    File::create(path).map_err(|error| Failure::writing(path, error))?,
                )),
            };
            Ok((Trace::new(out, run.trace_every), path.clone()))
        };
        Ok(Self {
            trace: run.trace.as_ref().map(open).transpose()?,
            sim: Sim::new(Arc::clone(scene), seed),
            effects: Effects::default(),
        })
    }

    pub fn step(&mut self, input: &Input) -> Result<()> {
        self.sim.step(input);
        self.effects.observe(&self.sim);
        self.trace.iter_mut().try_for_each(|(trace, path)| {
            trace.tick(&self.sim).map_err(|error| Failure::writing(path, error))
        })
    }

    pub fn flush(&mut self) -> Result<()> {
        self.trace.iter_mut().try_for_each(|(trace, path)| {
            trace.flush().map_err(|error| Failure::writing(path, error))
        })
    }

    /// Ends the trace with the last tick.
    pub fn finish(&mut self) -> Result<()> {
        let Some((trace, path)) = self.trace.take() else { return Ok(()) };
        trace.finish(&self.sim).map_err(|error| Failure::writing(&path, error))
    }
}

pub fn is_standard_output(path: &Path) -> bool {
    path == Path::new("-")
}
