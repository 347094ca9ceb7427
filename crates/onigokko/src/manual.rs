//! `onigokko manual` and `onigokko completions`: the command line, described to `man` and to shells.

use std::io::{self, Write};
use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::Cli;
use crate::failure::{Failure, Result};

pub fn print_completions(shell: Shell) -> Result<()> {
    // The generators panic if they cannot write, so they write to memory.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "onigokko", &mut script);
    io::stdout()
        .write_all(&script)
        .map_err(|error| Failure::writing(Path::new("the script"), error))
}

pub fn print_page() -> Result<()> {
    write_page(&mut io::stdout()).map_err(|error| Failure::writing(Path::new("the page"), error))
}

/// One page for all the commands, so that it can be searched.
fn write_page(out: &mut dyn Write) -> io::Result<()> {
    let mut program = Cli::command().disable_help_subcommand(true);
    program.build();
    let page = Man::new(program.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    for command in program.get_subcommands() {
        let (part, mut roff) = (Man::new(command.clone()), Vec::new());
        part.render_synopsis_section(&mut roff)?;
        part.render_description_section(&mut roff)?;
        part.render_options_section(&mut roff)?;
        writeln!(out, ".SH \"ONIGOKKO {}\"", command.get_name().to_uppercase())?;
        for line in String::from_utf8_lossy(&roff).lines() {
            match line.strip_prefix(".SH ") {
                Some("SYNOPSIS" | "DESCRIPTION" | "OPTIONS") => writeln!(out, ".PP")?,
                Some(heading) => writeln!(out, ".SS {heading}")?,
                None => writeln!(out, "{line}")?,
            }
        }
    }
    page.render_extra_section(out)
}
