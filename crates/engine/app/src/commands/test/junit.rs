//! Results as JUnit XML, which CI systems show.

use onigokko_document::printable;
use onigokko_replay::escape_xml;

use super::result::ScriptResult;
use crate::failure::Failure;

/// Formats the results as a JUnit XML document, with one test case for each script.
pub(super) fn report(program: &str, outcomes: &[ScriptResult]) -> String {
    let count = |name| {
        let failures = outcomes.iter().filter_map(|outcome| outcome.result.as_ref().err());
        failures.filter(|failure| element_name(failure) == name).count()
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{program}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
        outcomes.len(),
        count("failure"),
        count("error"),
        outcomes.iter().map(|outcome| test_case(program, outcome)).collect::<String>(),
    )
}

/// The name of the XML element for `failure`. JUnit calls an unmet expectation a failure, and
/// anything else an error.
fn element_name(failure: &Failure) -> &'static str {
    if matches!(failure, Failure::Check(_)) { "failure" } else { "error" }
}

/// The `<testcase>` element of one script, holding its failure if it had one.
fn test_case(program: &str, outcome: &ScriptResult) -> String {
    let name = escape_xml(&printable(outcome.script.display()));
    let time = outcome.time.as_secs_f32();
    let detail = outcome.result.as_ref().err().map(failure_element).unwrap_or_default();
    format!(
        "    <testcase classname=\"{program}\" name=\"{name}\" time=\"{time:.3}\">{detail}</testcase>\n"
    )
}

/// The `<failure>` or `<error>` element for `failure`. Its `message` is the first line of the text.
fn failure_element(failure: &Failure) -> String {
    let element = element_name(failure);
    let text = failure.to_string();
    let first_line = text.lines().next().unwrap_or_default();
    format!("<{element} message=\"{}\">{}</{element}>", escape_xml(first_line), escape_xml(&text))
}
