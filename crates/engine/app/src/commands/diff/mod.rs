//! The command `diff`, which finds the first difference between two runs.

mod comparison;
mod events;
mod side;

use onigokko_replay::Difference;
use onigokko_replay::script::changed_keys;
use onigokko_world::seconds_at;

use self::comparison::Comparison;
use self::side::Side;
use crate::app::App;
use crate::failure::{Failure, Result};
use crate::options::Diff;
use crate::output;
use crate::stop;

/// The result of comparing the ticks that both runs have, up to the first field that differs.
#[derive(Default)]
struct Findings {
    /// The first and the last tick that were compared.
    span: Option<[u64; 2]>,
    /// Whether any hash or field was present on both sides.
    has_compared_state: bool,
    /// The first tick at which the hashes differ.
    first_hash_mismatch: Option<u64>,
    /// A description of the first inputs that differ.
    input_report: Option<String>,
    /// The fields that differ at the last tick of `span`.
    differences: Vec<Difference>,
    /// The index of the side that continues after the other has ended.
    longer_side: Option<usize>,
}

/// Runs `diff`: compares the two files tick by tick, and prints the first difference. Runs that
/// differ give a [`Failure::Check`].
pub fn run(app: &'static App, options: &Diff) -> Result<()> {
    let mut sides = [Side::open(app, &options.a)?, Side::open(app, &options.b)?];
    if options.events {
        return events::compare(&mut sides);
    }
    let findings = compare(app, &mut sides)?;
    let labels = sides.each_ref().map(|side| side.name.as_str());
    let both = labels.join(" and ");
    let Some([first, last]) = findings.span else {
        return Err(Failure::NothingCompared(format!("{both} have no tick in common")));
    };
    let input_report = findings.input_report.as_deref().unwrap_or_default();

    // Report the most specific finding: a field, then a hash, then an input, then the length.
    let report = if !findings.differences.is_empty() {
        let time = seconds_at(last);
        let fields = Difference::report(&findings.differences, labels);
        let hashes = match findings.first_hash_mismatch {
            Some(tick) if tick < last => format!("\n  their hashes differ from tick {tick}"),
            _ => String::new(),
        };
        format!("{both} first differ at tick {last} ({time:.3} s)\n{fields}{hashes}{input_report}")
    } else if let Some(tick) = findings.first_hash_mismatch {
        let help = help_for_hash_mismatch(&sides);
        format!(
            "{both} have other hashes from tick {tick}, but no field that both have differs up to tick {last}\
             {input_report}\n  help: {help}"
        )
    } else if !findings.has_compared_state && findings.input_report.is_some() {
        format!("{both} were played differently{input_report}")
    } else if !findings.has_compared_state {
        return Err(Failure::NothingCompared(format!(
            "nothing was compared, since {both} are of different rules and share no recorded state"
        )));
    } else if let Some(longer) = findings.longer_side {
        format!("{both} are the same up to tick {last}, and only {} goes on", labels[longer])
    } else {
        return output::report(&[], &format!("{both} are the same from tick {first} to {last}\n"));
    };
    output::report(&[], &(report + "\n")).or_else(Failure::unless_reader_left)?;
    Err(Failure::Check("they differ".into()))
}

/// Advice for when the hashes differ, but none of the compared fields does.
fn help_for_hash_mismatch(sides: &[Side; 2]) -> &'static str {
    if sides.iter().any(|side| side.trace_line().is_some()) {
        "trace them with `--trace-components all`, or compare their recordings"
    } else if sides.iter().all(Side::has_trace_line_or_state) {
        "their scenes differ, or the physics' own state does"
    } else {
        "a recording holds only a part of its state, and this build does not repeat the rest"
    }
}

/// Advances both sides in step, until a field differs or one side ends.
///
/// A difference in hashes or inputs does not stop the comparison. Only the first of each is noted
/// in the result.
fn compare(app: &App, sides: &mut [Side; 2]) -> Result<Findings> {
    let mut findings = Findings::default();
    let mut has_more = [sides[0].advance()?, sides[1].advance()?];
    while has_more == [true; 2] {
        let tick = sides[0].tick;
        stop::check(|| format!("they were compared only up to tick {tick}"))?;
        // A trace can skip ticks and a recording can start late, so let the side that is behind
        // catch up.
        if tick != sides[1].tick {
            let behind = if tick < sides[1].tick { 0 } else { 1 };
            has_more[behind] = sides[behind].advance()?;
            continue;
        }

        let first_compared_tick = findings.span.map_or(tick, |[first, _]| first);
        findings.span = Some([first_compared_tick, tick]);
        if findings.input_report.is_none() {
            findings.input_report = report_inputs(app, sides);
        }

        let Comparison { hashes_match, differences } = Comparison::of(sides);
        findings.has_compared_state |= hashes_match.is_some() || differences.is_some();
        if hashes_match == Some(false) {
            findings.first_hash_mismatch.get_or_insert(tick);
        }
        findings.differences = differences.unwrap_or_default();
        if !findings.differences.is_empty() {
            return Ok(findings);
        }
        has_more = [sides[0].advance()?, sides[1].advance()?];
    }
    findings.longer_side = has_more.iter().position(|&has_more| has_more);
    Ok(findings)
}

/// If the two runs had different inputs in their latest step, returns a table of the keys that
/// differ. Returns `None` if the inputs are equal, or if either run is a trace, which stores no
/// inputs.
fn report_inputs(app: &App, [a, b]: &[Side; 2]) -> Option<String> {
    let inputs = [a.input()?, b.input()?];
    if inputs[0] == inputs[1] {
        return None;
    }
    // `Difference::report` prints two values side by side under the heading `owner`, which is
    // normally an entity. Here a sentence takes its place.
    let difference = Difference {
        owner: format!("their inputs first differ at {:.3} s", seconds_at(a.tick - 1)),
        field: String::new(),
        values: changed_keys(inputs, &app.registry),
    };
    Some(format!("\n{}", Difference::report(&[difference], [&a.name, &b.name])))
}
