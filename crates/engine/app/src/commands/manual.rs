//! The commands `manual` and `completions`, which generate the man page and shell completions.

use std::io::{self, Write};
use std::path::Path;

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use clap_mangen::roff::{Roff, bold, italic, roman};

use crate::app::App;
use crate::commands::cli;
use crate::failure::{Failure, Result};

const ENVIRONMENT: &[(&str, &str)] = &[
    ("XR_RUNTIME_JSON", "The manifest of the OpenXR runtime to use in place of the active one"),
    (
        "XDG_CONFIG_HOME, XDG_DATA_HOME, XDG_STATE_HOME",
        "Take the places of ~/.config, ~/.local/share and ~/.local/state",
    ),
];

const FILES: &[(&str, &str)] = &[
    ("~/.config/{program}/settings.toml", "The settings and controls"),
    ("~/.local/share/{program}/scores.toml", "The best scores"),
    ("~/.local/state/{program}/latest.onirec", "A recording of the latest run"),
];

/// Runs `completions`: prints the completion script for `shell`.
pub fn print_completions(app: &App, shell: Shell) -> Result<()> {
    // The generators panic if they cannot write, so they write to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli::command(app), app.id(), &mut script);
    io::stdout()
        .write_all(&script)
        .map_err(|error| Failure::writing(Path::new("the script"), error))
}

/// Runs `manual`: prints the man page as roff.
pub fn print_page(app: &App) -> Result<()> {
    write_page(app, &mut io::stdout())
        .map_err(|error| Failure::writing(Path::new("the page"), error))
}

/// Writes a single page for all the commands, so that one search covers them all.
fn write_page(app: &App, out: &mut dyn Write) -> io::Result<()> {
    let mut program = cli::command(app).disable_help_subcommand(true).disable_help_flag(true);
    program.build();
    introduction(app, &program).to_writer(out)?;
    for command in program.get_subcommands() {
        write_command(app.id(), out, command)?;
    }
    closing_sections(app, &program).to_writer(out)
}

/// Builds the last sections of the man page: one for each section of the text that ends `--help`,
/// and then ENVIRONMENT and FILES.
fn closing_sections(app: &App, program: &Command) -> Roff {
    let mut page = Roff::new();
    let guide = program.get_after_help().map(ToString::to_string).unwrap_or_default();
    // Blank lines separate the sections of that text, and each starts with a heading and a colon.
    for (heading, body) in guide.split("\n\n").filter_map(|section| section.split_once(':')) {
        // In roff, `SH` starts a section, `TP` starts a term with its description, and `nf` and
        // `fi` turn the refilling of lines off and on.
        page.control("SH", [heading.to_uppercase().as_str()]);
        // A body that starts on its own line is a table, so roff must not refill its lines.
        match body.strip_prefix('\n') {
            Some(table) => page.control("nf", []).text([roman(table)]).control("fi", []),
            None => page.text([roman(body.trim_start())]),
        };
    }
    for (heading, rows) in [("ENVIRONMENT", ENVIRONMENT), ("FILES", FILES)] {
        page.control("SH", [heading]);
        for &(term, meaning) in rows {
            page.control("TP", [])
                .text([bold(term.replace("{program}", app.id()))])
                .text([roman(meaning)]);
        }
    }
    page
}

/// The man page's title and its NAME, SYNOPSIS and DESCRIPTION sections, which list the commands.
fn introduction(app: &App, program: &Command) -> Roff {
    let name = app.id();
    let source = format!("{name} {}", program.get_version().unwrap_or_default());
    let mut page = Roff::new();
    // `TH` gives the page's title, manual section, date and source. The date is left empty, because
    // a build date would make builds differ from each other.
    page.control("TH", [&name.to_uppercase(), "1", "\"\"", &source]);
    // Turn off hyphenation and justification, because many lines hold something to type. groff 1.23
    // takes its justification from the string `AD`.
    page.control("nh", []).control("ad", ["l"]).control("ds", ["AD", "l"]);
    page.control("SH", ["NAME"]);
    page.text([roman(format!("{name} - {}", app.about))]);
    page.control("SH", ["SYNOPSIS"]);
    page.text([bold(name), roman(" "), italic("[COMMAND] [ARGUMENTS]")]);
    page.control("SH", ["DESCRIPTION"]).text([roman(format!("{}.", about(program)))]);
    page.text([roman("Every command takes "), bold("--help"), roman(".")]);
    for command in program.get_subcommands() {
        page.control("TP", ["13"]).text([bold(command.get_name())]).text([roman(about(command))]);
    }
    page
}

/// Writes one command's section of the man page: its usage, its description and its options.
fn write_command(program: &str, out: &mut dyn Write, command: &Command) -> io::Result<()> {
    let usage = command.clone().render_usage().to_string();
    let mut head = Roff::new();
    head.control("SH", [format!("{program} {}", command.get_name()).to_uppercase().as_str()]);
    head.text([bold(usage.trim_start_matches("Usage: "))]);
    head.control("PP", []).text([roman(about(command))]).to_writer(out)?;

    let generated = Man::new(command.clone());
    let mut roff = Vec::new();
    generated.render_options_section(&mut roff)?;
    if command.get_after_help().is_some() {
        generated.render_extra_section(&mut roff)?;
    }
    // clap_mangen assumes one page per command, so its sections are demoted to subsections.
    for line in String::from_utf8_lossy(&roff).lines() {
        match line.strip_prefix(".SH ") {
            Some("OPTIONS") => {}
            Some("EXTRA") => writeln!(out, ".PP")?,
            Some(heading) => writeln!(out, ".SS {heading}")?,
            None => writeln!(out, "{line}")?,
        }
    }
    Ok(())
}

fn about(command: &Command) -> String {
    command.get_about().map(ToString::to_string).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_every_command_and_option() {
        let app = crate::app::for_tests();
        let mut page = Vec::new();
        write_page(app, &mut page).unwrap();
        let page = String::from_utf8(page).unwrap().replace(r"\-", "-");
        assert!(!page.contains("{program}") && !page.contains("{scene"));
        for command in cli::command(app).get_subcommands() {
            let heading = format!("SANDBOX {}\"\n", command.get_name().to_uppercase());
            let section = page.split(&heading).nth(1).unwrap().split("\n.SH").next().unwrap();
            let shown = command.get_arguments().filter(|arg| !arg.is_hide_set());
            for option in shown.filter_map(clap::Arg::get_long) {
                assert!(section.contains(&format!(r"\fB--{option}\fR")), "{heading} {option}");
            }
        }
    }
}
