//! What `explore` has found and covered, as text and as a web page.

use std::path::PathBuf;

use onigokko_document::printable;
use onigokko_replay::explore::{Explorer, Finding, Tally};
use onigokko_replay::{coverage_map, escape_xml};
use onigokko_world::{Sim, seconds_at};

use crate::app::App;
use crate::commands::test::web_page;
use crate::output::shell_word::shell_word;

/// The most names that are listed on one line of text. The page lists them all.
const MOST_NAMES: usize = 12;

pub struct Report<'a> {
    pub app: &'static App,
    /// The scene or the script, as the user named it.
    pub subject: &'a str,
    pub start: &'a Sim,
    pub explorer: &'a Explorer<'a>,
    pub findings: &'a [Finding],
    /// The script of each finding.
    pub files: &'a [PathBuf],
}

impl Report<'_> {
    fn heading(&self) -> String {
        let minutes = seconds_at(self.explorer.ticks_spent) / 60.0;
        let count = match self.findings.len() {
            0 => "no findings".into(),
            1 => "1 finding".into(),
            count => format!("{count} findings"),
        };
        format!("{}: {count} in {minutes:.0} simulated minutes", printable(self.subject))
    }

    /// One line for each sort of thing that the scene has, such as "rules fired: 3 of 4; never: a".
    fn coverage_lines(&self, most_names: usize) -> Vec<String> {
        let coverage = &self.explorer.coverage;
        let line = |(label, tally): (&str, &Tally)| {
            let missed = Vec::from_iter(tally.missed().map(printable));
            let total = tally.reached.len() + missed.len();
            let mut line = format!("{label}: {} of {total}", tally.reached.len());
            if !missed.is_empty() {
                line += &format!("; never: {}", missed[..missed.len().min(most_names)].join(", "));
            }
            if missed.len() > most_names {
                line += &format!(" and {} more", missed.len() - most_names);
            }
            (total > 0).then_some(line)
        };
        let tallies = [
            ("rules fired", &coverage.rules),
            ("zones entered", &coverage.zones),
            ("things picked up", &coverage.objects),
            ("endings reached", &coverage.endings),
        ];
        tallies.into_iter().filter_map(line).collect()
    }

    fn watch_command(&self, file: &std::path::Path) -> String {
        format!("{} replay {} --desktop", self.app.id(), shell_word(file))
    }

    pub fn text(&self) -> String {
        let mut lines = vec![self.heading()];
        lines.extend(self.coverage_lines(MOST_NAMES).iter().map(|line| format!("  {line}")));
        for (ending, steps) in &self.explorer.coverage.ways_to_end {
            lines.push(format!("  the game was {} in {} steps", printable(ending), steps.len()));
        }
        for (number, (finding, file)) in (1..).zip(self.findings.iter().zip(self.files)) {
            lines.push(format!("\n{number}. {}", printable(&finding.description)));
            lines.push(format!(
                "   test:  {} (steps: {})",
                printable(file.display()),
                finding.step_count
            ));
            lines.push(format!("   watch: {}", self.watch_command(file)));
        }
        lines.join("\n") + "\n"
    }

    pub fn html(&self) -> String {
        let coverage = &self.explorer.coverage;
        let mut body = String::new();
        for (number, (finding, file)) in (1..).zip(self.findings.iter().zip(self.files)) {
            body += &format!(
                "<section class=\"failure\"><div><h2>{number}. {}</h2><pre>{}</pre><code>{}</code></div></section>\n",
                escape_xml(&finding.description),
                escape_xml(&finding.text),
                escape_xml(&self.watch_command(file))
            );
        }

        let items = self
            .coverage_lines(usize::MAX)
            .into_iter()
            .map(|line| format!("<li>{}</li>", escape_xml(&line)));
        body += &format!("<ul>{}</ul>\n", String::from_iter(items));
        for (ending, steps) in &coverage.ways_to_end {
            let lines = String::from_iter(steps.iter().map(|step| format!("{{ {step} }},\n")));
            let [ending, lines] = [ending, &lines].map(|text| escape_xml(text));
            body += &format!(
                "<details><summary>How the game was {ending}</summary><pre>{lines}</pre></details>\n"
            );
        }
        body += "<p class=\"dim\">The player went over the green ground. The map is seen from above, with −Z up the page.</p>\n";
        body += &coverage_map(self.start, coverage, self.findings);
        web_page(&self.heading(), &body)
    }
}
