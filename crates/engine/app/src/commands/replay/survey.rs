//! Finds the marks of a replay's timeline: its events, its steps and its failures.

use std::path::Path;

use onigokko_replay::recording::Verdict;
use onigokko_replay::{Checker, Script};
use onigokko_world::Sim;

use crate::app::App;
use crate::assets::OpenRecording;
use crate::failure::Result;
use crate::runtime::{Mark, MarkKind, Survey};

/// Plays the recording at `path`, and marks the tick at which it diverges, if it does.
pub fn of_recording(app: &App, path: &Path) -> Result<Survey> {
    let mut recording = OpenRecording::open(path, &app.registry, u64::MAX)?;
    let mut sim = recording.start().sim();
    let first_tick = sim.tick();
    let mut verdict = Verdict::default();
    let mut survey = Survey::play(&mut sim, recording.last_tick(), |sim| {
        if sim.tick() > first_tick {
            recording.verify_step(&mut verdict, sim)?;
        }
        recording.input_at(sim.tick())
    })?;

    if let Verdict::Diverges { tick, .. } = verdict {
        let text = "the replay diverges from the recording".to_owned();
        survey.marks.push(Mark { tick, kind: MarkKind::Failure, text });
    }
    Ok(survey)
}

/// Plays `script` from `sim`, and marks its steps and its failures. Pictures are not compared.
pub fn of_script(script: &Script, mut sim: Sim) -> Result<Survey> {
    let mut checker = Checker::new(script, &sim).ok();
    let mut check = |sim: &Sim| {
        if let Some(checker) = &mut checker {
            checker.observe(sim, &mut |_, _| Ok(()));
        }
    };
    let last_tick = script.last_tick(sim.tick());
    let mut survey = Survey::play(&mut sim, last_tick, |sim| {
        check(sim);
        Ok(script.inputs.at(sim.tick()))
    })?;
    check(&sim);

    for (step, span) in script.steps.iter().zip(&script.step_spans) {
        let text = format!("line {}: {}", step.line, step.text);
        survey.marks.push(Mark { tick: span.first_tick, kind: MarkKind::Step, text });
    }
    for failure in checker.iter().flat_map(|checker| &checker.failures) {
        let text = format!("line {}: {}: {}", failure.line, failure.expected, failure.actual);
        survey.marks.push(Mark { tick: failure.tick, kind: MarkKind::Failure, text });
    }
    Ok(survey)
}
