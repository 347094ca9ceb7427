//! Results as JUnit XML, which CI systems show.

use std::path::PathBuf;
use std::time::Duration;

use onigokko_document::plain;
use onigokko_replay::xml;

use crate::failure::{Failure, Result};

pub struct Outcome {
    pub script: PathBuf,
    pub time: Duration,
    /// Every file that it read.
    pub files: Vec<PathBuf>,
    /// A [`Failure::Check`] holds the missed expectations; any other means that it could not run.
    pub result: Result<()>,
}

impl Outcome {
    pub fn was_interrupted(&self) -> bool {
        matches!(self.result, Err(Failure::Interrupted(_)))
    }
}

pub(super) fn report(program: &str, outcomes: &[Outcome]) -> String {
    let element =
        |outcome: &Outcome| {
            outcome.result.as_ref().err().map(|failure| {
                if matches!(failure, Failure::Check(_)) { "failure" } else { "error" }
            })
        };
    let count = |kind| outcomes.iter().filter(|outcome| element(outcome) == Some(kind)).count();
    let case = |outcome: &Outcome| {
        let detail = element(outcome).zip(outcome.result.as_ref().err()).map_or(
            String::new(),
            |(element, failure)| {
                let text = failure.to_string();
                format!(
                    "<{element} message=\"{}\">{}</{element}>",
                    xml(text.lines().next().unwrap_or_default()),
                    xml(&text)
                )
            },
        );
        let (name, time) = (xml(&plain(outcome.script.display())), outcome.time.as_secs_f32());
        format!(
            "    <testcase classname=\"{program}\" name=\"{name}\" time=\"{time:.3}\">{detail}</testcase>\n"
        )
    };
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite name=\"{program}\" tests=\"{}\" failures=\"{}\" errors=\"{}\">\n{}  </testsuite>\n</testsuites>\n",
        outcomes.len(),
        count("failure"),
        count("error"),
        outcomes.iter().map(case).collect::<String>(),
    )
}
