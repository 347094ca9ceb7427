//! One of the two runs that `diff` compares: a trace, a script or a recording, read tick by tick.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use onigokko_document::printable;
use onigokko_replay::recording::{Hashes, RulesVersion, is_recording};
use onigokko_replay::{Extras, Inputs, Narrator, TraceLine, to_json};
use onigokko_world::{Input, Sim};
use serde_json::Value;

use crate::app::App;
use crate::assets::{OpenRecording, read_up_to};
use crate::failure::{Failure, Result};
use crate::options::WorldChoice;
use crate::runtime::run::Run;
use crate::runtime::scripted::Scripted;

pub struct Side {
    pub name: String,
    /// The tick of the previous line. A trace's line holds all the events since that tick.
    pub previous_tick: u64,
    pub tick: u64,
    source: Source,
}

enum Source {
    Trace { lines: NumberedLines, line: Value },
    Script { run: Box<Run>, inputs: Inputs, last_tick: u64 },
    Recording(Box<Replayed>),
}

type NumberedLines = Box<dyn Iterator<Item = (usize, io::Result<String>)>>;

struct Replayed {
    recording: OpenRecording,
    run: Run,
    /// Whether the replay has matched every recorded hash so far, and so has the recorded run's
    /// state.
    matches_recording: bool,
    hashes: Option<Hashes>,
    sample: Option<Vec<u8>>,
}

/// The data that a recording stores for one tick.
pub struct Recorded<'a> {
    pub rules: RulesVersion,
    /// Whether this build is expected to reproduce the recording's hashes.
    pub is_exact: bool,
    pub hashes: Option<Hashes>,
    pub sample: Option<&'a [u8]>,
    /// The replaying simulation, whose registry is needed to decode the sample.
    pub replay: &'a Sim,
}

impl Side {
    /// Opens a recording, a trace or a script, which are told apart by their first bytes. A
    /// recording has a signature, a trace starts with the `{` of JSON, and anything else is read as
    /// a script.
    pub fn open(app: &'static App, path: &Path) -> Result<Self> {
        let name = printable(path.display());
        let start = read_up_to(path, 64)?;
        let source = if is_recording(&start) {
            let recording = OpenRecording::open(path, &app.registry, u64::MAX)?;
            recording.check_up_to(u64::MAX)?;
            let run = Run::without_outputs(app, recording.start().sim());
            let matches_recording = recording.start().why_inexact.is_none();
            let replayed =
                Replayed { recording, run, matches_recording, hashes: None, sample: None };
            Source::Recording(replayed.into())
        } else if start.iter().find(|byte| byte.is_ascii_graphic()) == Some(&b'{') {
            let file = File::open(path)
                .map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
            // PowerShell's `>` writes UTF-16.
            let text = encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file);
            let lines = Box::new((1..).zip(BufReader::new(text).lines()));
            Source::Trace { lines, line: Value::Null }
        } else {
            let Scripted { script, start, .. } =
                Scripted::load(app, Some(path), &WorldChoice::default())?;
            let last_tick = script.last_tick(start.tick());
            Source::Script {
                run: Run::without_outputs(app, start).into(),
                inputs: script.inputs,
                last_tick,
            }
        };
        Ok(Self { name, previous_tick: 0, tick: 0, source })
    }

    /// Moves this run on: a trace to its next line, and a script or a recording by simulating one
    /// tick. Returns false if the run has ended.
    pub fn advance(&mut self) -> Result<bool> {
        let run = match &mut self.source {
            Source::Trace { lines, line } => {
                let Some((tick, next)) = next_line(lines, &self.name)? else { return Ok(false) };
                *line = next;
                self.previous_tick = self.tick;
                self.tick = tick;
                return Ok(true);
            }
            Source::Script { run, inputs, last_tick } if run.sim.tick() < *last_tick => {
                run.step(inputs.at(run.sim.tick()))?;
                &**run
            }
            Source::Script { .. } => return Ok(false),
            Source::Recording(replayed) => {
                if replayed.run.sim.tick() >= replayed.recording.last_tick() {
                    return Ok(false);
                }
                replayed.step(&self.name)?;
                &replayed.run
            }
        };
        self.tick = run.sim.tick();
        self.previous_tick = self.tick - 1;
        Ok(true)
    }

    /// Adds the events of the current tick or line to `narrator`.
    pub fn narrate(&self, narrator: &mut Narrator) {
        match &self.source {
            Source::Trace { line, .. } => narrator.read_line(line),
            Source::Script { run, .. } => narrator.observe(&run.sim),
            Source::Recording(replayed) => narrator.observe(&replayed.run.sim),
        }
    }

    /// The input of the latest step. A trace has none.
    pub fn input(&self) -> Option<&Input> {
        match &self.source {
            Source::Trace { .. } => None,
            Source::Script { run, .. } => Some(&run.input),
            Source::Recording(replayed) => Some(&replayed.run.input),
        }
    }

    /// The full state of the run. `None` for a trace, or for a recording that this build does not
    /// reproduce.
    pub fn sim(&self) -> Option<&Sim> {
        match &self.source {
            Source::Trace { .. } => None,
            Source::Script { run, .. } => Some(&run.sim),
            Source::Recording(replayed) => replayed.matches_recording.then_some(&replayed.run.sim),
        }
    }

    /// The current line of the trace, or `None` if this side is not a trace.
    pub fn trace_line(&self) -> Option<&Value> {
        if let Source::Trace { line, .. } = &self.source { Some(line) } else { None }
    }

    /// The data that the recording stores for the current tick, or `None` if this side is not a
    /// recording.
    pub fn recorded(&self) -> Option<Recorded<'_>> {
        let Source::Recording(replayed) = &self.source else { return None };
        let start = replayed.recording.start();
        Some(Recorded {
            rules: start.rules,
            is_exact: start.why_inexact.is_none(),
            hashes: replayed.hashes,
            sample: replayed.sample.as_deref(),
            replay: &replayed.run.sim,
        })
    }

    /// Whether [`Self::line`] is available, from a trace or from a full state.
    pub fn has_trace_line_or_state(&self) -> bool {
        self.sim().is_some() || self.trace_line().is_some()
    }

    /// The hash of the whole state at the current tick, read from the trace or computed from the
    /// simulation. `None` if neither is available.
    pub fn hash(&self) -> Option<u64> {
        match self.trace_line() {
            Some(line) => u64::from_str_radix(line["hash"].as_str()?, 16).ok(),
            None => self.sim().map(Sim::hash),
        }
    }

    /// The current tick as a line of a trace, for comparing with `other`.
    ///
    /// A trace gives its own line. A simulated run builds one, with every component, or with only
    /// the components that `other` has if that is a trace.
    pub fn line(&self, other: &Self) -> Value {
        let Some(sim) = self.sim() else { return self.trace_line().cloned().unwrap_or_default() };
        let mut extras = Extras::all(&sim.scene().registry);
        if let Some(line) = other.trace_line() {
            let entities = line["entities"].as_array().map_or(&[][..], Vec::as_slice);
            let is_traced = |name: &&str| entities.iter().any(|entity| entity.get(name).is_some());
            extras.components.retain(is_traced);
        }

        // Go through JSON text, so that numbers are rounded exactly as they are in a trace.
        let read = |text: String| serde_json::from_str::<Value>(&text).unwrap_or_default();
        let mut line = read(to_json(&TraceLine::with(sim, &extras)));
        line["events"] = read(to_json(&Vec::from_iter(sim.events().iter())));
        line
    }
}

impl Replayed {
    /// Replays one recorded tick, and fetches the hashes and the sample stored for it. The first
    /// hash mismatch logs a warning about the file `name`.
    fn step(&mut self, name: &str) -> Result<()> {
        let recorded = self.recording.tick(self.run.sim.tick())?.clone();
        self.run.step(recorded.input)?;
        let sim = &self.run.sim;
        self.hashes = recorded.hashes;
        self.sample = self.recording.sample(sim.tick())?;
        if self.matches_recording && self.hashes.is_some_and(|hashes| !hashes.agree_with(sim)) {
            self.matches_recording = false;
            tracing::warn!(
                "{name} diverges at tick {}, so from there only the state that it holds is compared",
                sim.tick()
            );
        }
        Ok(())
    }
}

/// Reads the next non-blank line of the trace file `name`, and returns its tick and its JSON.
/// Returns `None` at the end of the file.
fn next_line(lines: &mut NumberedLines, name: &str) -> Result<Option<(u64, Value)>> {
    let is_blank =
        |text: &io::Result<String>| text.as_ref().is_ok_and(|text| text.trim().is_empty());
    let Some((number, text)) = lines.find(|(_, text)| !is_blank(text)) else { return Ok(None) };
    let malformed = |cause: &dyn std::fmt::Display| {
        Failure::Input(format!("{name}:{number}: this is not a line of a trace: {cause}"))
    };
    let text = text.map_err(|error| malformed(&error))?;
    let line: Value = serde_json::from_str(&text).map_err(|error| malformed(&error))?;
    let tick = line["tick"].as_u64().ok_or_else(|| malformed(&"it has no `tick`"))?;
    Ok(Some((tick, line)))
}
