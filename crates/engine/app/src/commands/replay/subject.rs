//! What `replay` plays, and what it is checked against.

use onigokko_document::printable;
use onigokko_replay::recording::{SAMPLE_TOLERANCE, Verdict};
use onigokko_replay::{Difference, Script};
use onigokko_world::{Input, seconds_at, tick_at};

use crate::assets::OpenRecording;
use crate::commands::test::{Expectations, watch_command};
use crate::failure::{Failure, Result};
use crate::options::Replay;
use crate::runtime::run::Run;

/// The source of the inputs. `verdict` and `expectations` are `None` if the run is not checked.
pub enum Subject<'a> {
    Recording { recording: OpenRecording, verdict: Option<Verdict> },
    Script { script: &'a Script, expectations: Option<Expectations<'a>> },
}

impl Subject<'_> {
    /// A recording to play. With `is_verified`, each step is compared with the recorded state.
    pub fn recording(recording: OpenRecording, is_verified: bool) -> Self {
        Self::Recording { recording, verdict: is_verified.then(Verdict::default) }
    }

    /// The input for the step that starts at `tick`.
    pub fn input_at(&mut self, tick: u64) -> Result<Input> {
        match self {
            Self::Recording { recording, .. } => recording.input_at(tick),
            Self::Script { script, .. } => Ok(script.inputs.at(tick)),
        }
    }

    /// Checks the step that `run` has just made, against the recorded state or the script's
    /// expectations. Call this after each step. A mismatch is kept for [`Self::conclude`] to
    /// report.
    pub fn check_step(&mut self, run: &Run) -> Result<()> {
        match self {
            Self::Recording { recording, verdict: Some(verdict) } => {
                recording.verify_step(verdict, &run.sim)
            }
            Self::Script { expectations: Some(expectations), .. } => expectations.observe(run),
            _ => Ok(()),
        }
    }

    /// Puts the run of a recording that was made under other rules back where the recording's sample
    /// of this tick has it, if there is such a sample.
    pub fn keep_on_course(&mut self, run: &mut Run) -> Result<()> {
        if let Self::Recording { recording, .. } = self
            && recording.start().why_inexact.is_some()
            && let Some(sample) = recording.sample(run.sim.tick())?
        {
            run.sim.steer_towards_sample(&sample);
        }
        Ok(())
    }

    /// Ends the check, and returns its result as words for the summary, such as "verified".
    ///
    /// It fails if the replay diverged or missed an expectation. It also fails if verifying was the
    /// command's only purpose and there was nothing to compare.
    pub fn conclude(&mut self, options: &Replay, run: &Run) -> Result<String> {
        // Each arm returns early if something was checked, and otherwise gives the reason why not.
        let why_unchecked = match self {
            Self::Recording { recording, verdict } => {
                let checked = match verdict {
                    Some(verdict) => describe_verdict(verdict, recording, options, run)?,
                    None => None,
                };
                check_for_damage(recording, options.at.map_or(u64::MAX, tick_at))?;
                match checked {
                    Some(checked) => return Ok(checked),
                    None if run.sim.tick() == recording.start().tick => "no tick was played",
                    None if recording.start().why_inexact.is_none() => "it holds no hashes",
                    None => {
                        "its hashes are of other rules, and it holds no state to compare instead"
                    }
                }
            }
            Self::Script { expectations: Some(expectations), .. } => {
                expectations.stop_early();
                expectations.verdict()?;
                match (expectations.has_decided_any(), options.at) {
                    (true, None) => return Ok("played, and met its expectations".into()),
                    (true, Some(_)) => return Ok("played, and met its expectations so far".into()),
                    (false, _) => "none of its expectations is due by `--at`",
                }
            }
            Self::Script { expectations: None, .. } => "it has no `[[expect]]`",
        };
        if options.is_only_verifying() && !options.no_verify {
            return Err(Failure::NothingCompared(format!(
                "{}: nothing was compared, since {why_unchecked}\n  help: `--no-verify` only plays it",
                printable(options.file.display())
            )));
        }
        Ok("played, with nothing compared".into())
    }
}

/// Turns the result of verifying a recording into words for the summary. Returns `None` if nothing
/// was compared.
///
/// A replay that diverged from the recording is an error, whose message lists the fields that
/// differ. The exception is when this build is not expected to reproduce the recording, as after a
/// change to the simulation, and the user asked for an output. The divergence is then only a
/// warning.
fn describe_verdict(
    verdict: &Verdict,
    recording: &OpenRecording,
    options: &Replay,
    run: &Run,
) -> Result<Option<String>> {
    let (tick, sample) = match verdict {
        Verdict::NothingCompared => return Ok(None),
        Verdict::SameHashes => return Ok(Some("verified".into())),
        Verdict::SimilarSamples(count) => {
            return Ok(Some(format!(
                "verified by {count} samples of its state, within {SAMPLE_TOLERANCE}"
            )));
        }
        Verdict::Diverges { tick, sample } => (*tick, sample),
    };
    // A sample is the partial copy of the state that a recording stores once a second. `sample`
    // holds the tick and the differences of one that did not match.
    let cause = match sample {
        Some((tick, found)) => format!(
            "it holds its state once a second, and at tick {tick} this differs:\n{}",
            Difference::report(found, ["recorded", "now"])
        ),
        None => "the part of its state that it holds is the same, as far as it was played".into(),
    };
    let name = printable(options.file.display());
    let watch = watch_command(run.app.id(), &options.file, tick);
    let message = format!("{name} diverges at tick {tick}\n  {cause}\n  watch: {watch}");

    // A recording made under other rules is expected to diverge. If the user asked for an output,
    // they want it from the run as it plays in this build, so this is only a warning.
    if recording.start().why_inexact.is_some() && !options.is_only_verifying() {
        tracing::warn!("{message}");
        return Ok(Some("played, and differs from the recorded run".into()));
    }
    Err(Failure::Check(message))
}

/// Fails if damage ends the recording before `tick`, and says how to play the intact part.
pub fn check_for_damage(recording: &OpenRecording, tick: u64) -> Result<()> {
    recording.check_up_to(tick).map_err(|damage| {
        let intact = seconds_at(recording.last_tick());
        Failure::Input(format!("{damage}\n  help: `--at {intact:.3}` takes the part that is whole"))
    })
}
