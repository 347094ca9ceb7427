//! Results as one web page, which needs no other file and runs no script.

use base64::prelude::*;
use onigokko_replay::script::StepSpan;
use onigokko_replay::steps::Step;
use onigokko_replay::{Failure, NamedEvent, escape_xml};
use onigokko_world::seconds_at;

use super::result::ScriptResult;
use super::story::Story;

const STYLE: &str = include_str!("report.css");
/// The page may load nothing and run nothing, whatever text ends up in it.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";
/// The most events that are marked on one timeline, and that are listed under one step.
const MOST_MARKS: usize = 1000;
const MOST_LISTED: usize = 200;

/// Formats the results as an HTML document. Scripts that failed come first, and are unfolded.
pub(super) fn report(title: &str, outcomes: &[ScriptResult]) -> String {
    let (passed, failed): (Vec<_>, Vec<_>) =
        outcomes.iter().partition(|outcome| outcome.result.is_ok());
    let heading = format!("{title}: {} passed, {} failed", passed.len(), failed.len());
    let is_alone = outcomes.len() == 1;
    let sections = failed
        .iter()
        .chain(&passed)
        .enumerate()
        .map(|(number, outcome)| section(number, outcome, is_alone));
    web_page(&heading, &String::from_iter(sections))
}

/// A whole page. `heading` is text, and `body` is HTML.
pub fn web_page(heading: &str, body: &str) -> String {
    let heading = escape_xml(heading);
    format!(
        "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <title>{heading}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{heading}</h1>\n{body}</body>\n</html>\n"
    )
}

/// The part of the page for one script. `number` makes its anchors unique.
fn section(number: usize, outcome: &ScriptResult, is_alone: bool) -> String {
    let (class, verdict) =
        if outcome.result.is_ok() { ("script", "passed") } else { ("script failed", "failed") };
    let open = if is_alone || outcome.result.is_err() { " open" } else { "" };
    let name = escape_xml(&outcome.script.to_string_lossy());
    let body = match (&outcome.story, &outcome.result) {
        (Some(story), _) => Page { story, number }.body(),
        (None, Err(failure)) => format!("<pre>{}</pre>\n", escape_xml(&failure.to_string())),
        (None, Ok(())) => String::new(),
    };
    format!(
        "<details class=\"{class}\"{open}>\n<summary><span class=\"verdict\">{verdict}</span> {name}</summary>\n{body}</details>\n"
    )
}

/// Writes the HTML for one script's story.
struct Page<'a> {
    story: &'a Story,
    number: usize,
}

impl Page<'_> {
    fn body(&self) -> String {
        let story = self.story;
        let mut html =
            String::from_iter(story.failures.iter().map(|failure| self.failure(failure)));
        if let Some(cause) = &story.why_no_pictures {
            html += &format!("<p class=\"dim\">There are no pictures: {}</p>\n", escape_xml(cause));
        }
        html += &self.timeline();

        // Each event is listed under the first step that ended at or after it.
        let mut events = &story.events[..];
        for (index, (step, span)) in story.steps.iter().enumerate() {
            let count =
                span.map_or(0, |span| events.partition_point(|event| event.tick <= span.last_tick));
            let (during, later) = events.split_at(count);
            html += &self.step(index, step, *span, during);
            events = later;
        }
        let has_run_to_its_end = !story.failures.iter().any(|failure| failure.subject.is_a_step());
        if has_run_to_its_end {
            let heading =
                format!("<span class=\"dim\">Until the end, at {}</span>", time(story.last_tick));
            html += &format!(
                "<div class=\"moment\"><div>{heading}{}</div>{}</div>\n",
                event_list(events),
                self.picture(story.last_tick)
            );
        }
        html
    }

    fn failure(&self, failure: &Failure) -> String {
        let [expected_label, actual_label] = failure.labels();
        let row = |label, value| {
            format!("<tr><th>{label}</th><td><code>{}</code></td></tr>", escape_xml(value))
        };
        format!(
            "<section class=\"failure\"><div><h2>Line {}, at {}</h2><table>{}{}</table></div>{}</section>\n",
            failure.line,
            time(failure.tick),
            row(expected_label, &failure.expected),
            row(actual_label, &failure.actual),
            self.picture(failure.tick)
        )
    }

    /// Whether the step at `index` is the one that could not be done. That is always the last that
    /// was reached.
    fn has_failed(&self, index: usize) -> bool {
        let story = self.story;
        let last_reached = story.steps.iter().rposition(|(_, span)| span.is_some());
        last_reached == Some(index)
            && story.failures.iter().any(|failure| failure.subject.is_a_step())
    }

    /// A bar for each step, and a mark for each event and failure, along the length of the run.
    fn timeline(&self) -> String {
        let story = self.story;
        let length = (story.last_tick - story.first_tick).max(1) as f64;
        let percent = |ticks: u64| format!("{:.2}%", 100.0 * ticks as f64 / length);
        let left = |tick: u64| percent(tick - story.first_tick);

        let mut html = "<div class=\"timeline\">".to_owned();
        for (index, (step, span)) in story.steps.iter().enumerate() {
            let Some(span) = span else { continue };
            let class = if self.has_failed(index) { "step failed" } else { "step" };
            html += &format!(
                "<a class=\"{class}\" href=\"#step-{}-{index}\" title=\"{}\" style=\"left:{};width:{}\"></a>",
                self.number,
                escape_xml(&step.text),
                left(span.first_tick),
                percent(span.last_tick - span.first_tick)
            );
        }
        for event in story.events.iter().step_by(story.events.len().div_ceil(MOST_MARKS).max(1)) {
            let class = if event.kind == "fired" { "event fired" } else { "event" };
            let title = escape_xml(&event.to_string());
            html += &format!(
                "<span class=\"{class}\" title=\"{title}\" style=\"left:{}\"></span>",
                left(event.tick)
            );
        }
        for failure in &story.failures {
            html += &format!(
                "<span class=\"mark failed\" style=\"left:{}\"></span>",
                left(failure.tick)
            );
        }
        let [start, end] = [story.first_tick, story.last_tick].map(time);
        html + &format!(
            "</div>\n<div class=\"axis dim\"><span>{start}</span><span>{end}</span></div>\n"
        )
    }

    fn step(
        &self,
        index: usize,
        step: &Step,
        span: Option<StepSpan>,
        events: &[NamedEvent],
    ) -> String {
        let kind = if step.acts() { "" } else { " check" };
        let failed = if self.has_failed(index) { " failed" } else { "" };
        let when = match span {
            Some(span) if span.first_tick == span.last_tick => time(span.last_tick),
            Some(span) => format!("{} to {}", time(span.first_tick), time(span.last_tick)),
            None => "not reached".into(),
        };
        format!(
            "<div class=\"moment{kind}{failed}\" id=\"step-{}-{index}\"><div><code>{}</code><br><span class=\"dim\">line {}, {when}</span>{}</div>{}</div>\n",
            self.number,
            escape_xml(&step.text),
            step.line,
            event_list(events),
            span.map(|span| self.picture(span.last_tick)).unwrap_or_default()
        )
    }

    /// The picture of `tick`, or nothing if there is none.
    fn picture(&self, tick: u64) -> String {
        let Some(jpeg) = self.story.pictures.get(&tick) else { return String::new() };
        let data = BASE64_STANDARD.encode(jpeg);
        format!(
            "<img alt=\"The player's view at {}\" src=\"data:image/jpeg;base64,{data}\">",
            time(tick)
        )
    }
}

/// Lists events, with each run of equal ones on one line.
fn event_list(events: &[NamedEvent]) -> String {
    let described = Vec::from_iter(events.iter().map(|event| (event.tick, event.to_string())));
    let runs = Vec::from_iter(described.chunk_by(|(_, a), (_, b)| a == b));
    let mut html = "<ul>".to_owned();
    for run in runs.iter().take(MOST_LISTED) {
        let (tick, text) = &run[0];
        let times = if run.len() > 1 { format!(", {} times", run.len()) } else { String::new() };
        html += &format!("<li><time>{}</time>{}{times}</li>", time(*tick), escape_xml(text));
    }
    if runs.len() > MOST_LISTED {
        html += &format!("<li class=\"dim\">and {} more</li>", runs.len() - MOST_LISTED);
    }
    html + "</ul>"
}

fn time(tick: u64) -> String {
    format!("{:.1} s", seconds_at(tick))
}
