//! The command `diff`.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use onigokko_document::plain;
use onigokko_replay::recording::is_recording;
use onigokko_replay::script::changed_keys;
use onigokko_replay::{Difference, Extras, Inputs, Line, Recording, differences, json};
use onigokko_world::{Sim, seconds_at};
use serde_json::Value;

use crate::app::App;
use crate::failure::{Failure, Result};
use crate::load::read_up_to;
use crate::options::{Diff, WorldChoice};
use crate::run::Run;
use crate::scripted::{Scripted, read_recording};
use crate::{output, stop};

/// One of the two, at some tick.
struct Side {
    name: String,
    source: Source,
    /// The tick of the line before, since a trace's line has all the events from there on.
    earlier: u64,
    tick: u64,
}

enum Source {
    Trace {
        lines: Box<dyn Iterator<Item = (usize, std::io::Result<String>)>>,
        line: Value,
    },
    /// A script or a recording, as this build plays it.
    Played {
        run: Box<Run>,
        inputs: Inputs,
        last_tick: u64,
        recording: Option<Box<Recording>>,
    },
}

pub fn run(app: &'static App, Diff { a, b }: &Diff) -> Result<()> {
    let mut sides = [Side::open(app, a)?, Side::open(app, b)?];
    let names = sides.each_ref().map(|it| it.name.clone());
    let (labels, [a, b]) = (names.each_ref().map(String::as_str), &names);
    let is_partial = sides.iter().any(|it| it.sim().is_none());
    let (mut compared, mut first_hash, mut first_input) = (None::<[u64; 2]>, None, None);
    let mut goes_on = [sides[0].advance()?, sides[1].advance()?];
    while goes_on == [true; 2] {
        stop::check(|| format!("they were compared only up to tick {}", sides[0].tick))?;
        let tick = sides[0].tick;
        if tick != sides[1].tick {
            let behind = usize::from(sides[1].tick < tick);
            goes_on[behind] = sides[behind].advance()?;
            continue;
        }
        compared = Some([compared.map_or(tick, |[first, _]| first), tick]);
        first_input = first_input.or_else(|| differing_inputs(app, &sides, labels));
        let is_same = sides[0].hash() == sides[1].hash();
        first_hash = first_hash.or((!is_same).then_some(tick));
        // A trace may have been edited, so its hashes are not taken for its fields.
        if !is_same || is_partial {
            let mut lines = [sides[0].line(app, &sides[1]), sides[1].line(app, &sides[0])];
            if sides[0].earlier != sides[1].earlier {
                lines.iter_mut().for_each(|line| line["events"] = Value::Null);
            }
            let found = differences(lines.each_ref(), is_partial);
            if !found.is_empty() {
                let mut text = format!(
                    "{a} and {b} first differ at tick {tick} ({:.3} s)\n{}",
                    seconds_at(tick),
                    Difference::report(&found, labels)
                );
                text.extend(
                    first_hash
                        .filter(|&it| it < tick)
                        .map(|it| format!("\n  their hashes differ from tick {it}")),
                );
                return differ(text + &first_input.unwrap_or_default());
            }
        }
        goes_on = [sides[0].advance()?, sides[1].advance()?];
    }
    let Some([first, last]) = compared else {
        return Err(Failure::Input(format!("{a} and {b} have no tick in common")));
    };
    if let Some(tick) = first_hash {
        let cause = if is_partial {
            "trace them with `--trace-components all`, or compare their recordings"
        } else {
            "their scenes differ, or the physics' own state does"
        };
        return differ(format!(
            "{a} and {b} have other hashes from tick {tick}, but the same fields up to tick {last}\n  help: {cause}"
        ));
    }
    match goes_on.iter().position(|&it| it) {
        Some(longer) => differ(format!(
            "{a} and {b} are the same up to tick {last}, and only {} goes on",
            labels[longer]
        )),
        None => {
            output::report(&[], &format!("{a} and {b} are the same from tick {first} to {last}\n"))
        }
    }
}

fn differ(text: String) -> Result<()> {
    output::report(&[], &(text + "\n")).or_else(Failure::unless_reader_left)?;
    Err(Failure::Check("they differ".into()))
}

fn differing_inputs(app: &App, sides: &[Side; 2], labels: [&str; 2]) -> Option<String> {
    let [Source::Played { run: a, .. }, Source::Played { run: b, .. }] =
        sides.each_ref().map(|it| &it.source)
    else {
        return None;
    };
    let values = (a.input != b.input).then(|| changed_keys([&a.input, &b.input], &app.registry))?;
    let (of, field) = (
        format!("their inputs first differ at {:.3} s", seconds_at(sides[0].tick - 1)),
        String::new(),
    );
    Some(format!("\n{}", Difference::report(&[Difference { of, field, values }], labels)))
}

impl Side {
    fn open(app: &'static App, path: &Path) -> Result<Self> {
        let (name, start) = (plain(path.display()), read_up_to(path, 64)?);
        let played = |start, inputs, last_tick, recording| Source::Played {
            run: Run::quiet(app, start).into(),
            inputs,
            last_tick,
            recording,
        };
        let source = if is_recording(&start) {
            let mut recording = read_recording(app, path)?;
            recording
                .check_up_to(u64::MAX)
                .map_err(|cause| Failure::Input(format!("{name}: {cause}")))?;
            let inputs = std::mem::take(&mut recording.inputs);
            played(recording.start(), inputs, recording.last_tick, Some(recording.into()))
        } else if start.iter().find(|it| it.is_ascii_graphic()) == Some(&b'{') {
            let file = File::open(path)
                .map_err(|error| Failure::Input(format!("cannot read {name}: {error}")))?;
            // PowerShell's `>` writes UTF-16.
            let lines = BufReader::new(
                encoding_rs_io::DecodeReaderBytesBuilder::new().strip_bom(true).build(file),
            )
            .lines();
            Source::Trace { lines: Box::new((1..).zip(lines)), line: Value::Null }
        } else {
            let Scripted { script, start, .. } =
                Scripted::load(app, Some(path), &WorldChoice::default())?;
            let last_tick = script.last_tick(start.tick());
            played(start, script.inputs, last_tick, None)
        };
        Ok(Self { name, source, earlier: 0, tick: 0 })
    }

    /// False at its end.
    fn advance(&mut self) -> Result<bool> {
        let (earlier, name) = (self.tick, &self.name);
        (self.earlier, self.tick) = match &mut self.source {
            Source::Trace { lines, line } => {
                let is_blank = |it: &(usize, std::io::Result<String>)| {
                    it.1.as_ref().is_ok_and(|it| it.trim().is_empty())
                };
                let Some((number, text)) = lines.find(|it| !is_blank(it)) else { return Ok(false) };
                let bad = |cause: &dyn std::fmt::Display| {
                    Failure::Input(format!(
                        "{name}:{number}: this is not a line of a trace: {cause}"
                    ))
                };
                *line =
                    serde_json::from_str(&text.map_err(|it| bad(&it))?).map_err(|it| bad(&it))?;
                (earlier, line["tick"].as_u64().ok_or_else(|| bad(&"it has no `tick`"))?)
            }
            Source::Played { run, last_tick, .. } if run.sim.tick() >= *last_tick => {
                return Ok(false);
            }
            Source::Played { run, inputs, recording, .. } => {
                run.step(inputs.at(run.sim.tick()))?;
                if recording.take_if(|it| it.disagrees_with(&run.sim)).is_some() {
                    tracing::warn!(
                        "{name} diverges at tick {}, so from there it is compared as this build plays it",
                        run.sim.tick()
                    );
                }
                (run.sim.tick() - 1, run.sim.tick())
            }
        };
        Ok(true)
    }

    fn sim(&self) -> Option<&Sim> {
        if let Source::Played { run, .. } = &self.source { Some(&run.sim) } else { None }
    }

    fn hash(&self) -> Option<u64> {
        match &self.source {
            Source::Trace { line, .. } => u64::from_str_radix(line["hash"].as_str()?, 16).ok(),
            Source::Played { run, .. } => Some(run.sim.hash()),
        }
    }

    /// A run's has all that it has, or else the entities that the `other` side's trace could have.
    fn line(&self, app: &App, other: &Self) -> Value {
        let sim = match &self.source {
            Source::Trace { line, .. } => return line.clone(),
            Source::Played { run, .. } => &run.sim,
        };
        let mut extras = Extras::all(&app.registry);
        if let Source::Trace { line, .. } = &other.source {
            let entities = line["entities"].as_array().map_or(&[][..], Vec::as_slice);
            extras.components.retain(|&name| entities.iter().any(|it| it.get(name).is_some()));
        }
        // By way of text, so that its numbers read as a trace's do.
        let read = |text: String| serde_json::from_str::<Value>(&text).unwrap_or_default();
        let mut line = read(json(&Line::with(sim, &extras)));
        line["events"] = read(json(&Vec::from_iter(sim.events().iter())));
        line
    }
}
