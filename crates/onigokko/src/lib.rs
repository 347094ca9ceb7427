//! The program: its commands, frame loops and devices, and how the world is shown.
#![forbid(unsafe_code)]

mod anchor;
mod bench;
mod check;
mod cli;
mod doctor;
mod double_click;
mod edit;
mod failure;
mod feedback;
mod film;
mod game;
mod input;
mod inspect;
mod load;
mod manual;
mod menu;
mod new;
mod options;
mod output;
mod play;
mod present;
mod record;
mod replay;
mod scripted;
mod shapes;
mod shot;
mod simulate;
mod stop;
mod store;
mod watch;
mod words;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};
use double_click::ErrorBox;
use failure::Failure;
use onigokko_document::plain_lines;
use options::{Play, Replay, Simulate};
pub use store::{Scores, Settings, Stored};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

/// Does what the command line says.
pub fn run() -> ExitCode {
    let cli = Cli::try_parse().unwrap_or_else(|error| {
        // A shortcut, or Steam's launch options, can hold a wrong flag.
        if error.use_stderr() {
            ErrorBox::for_play().show(&error.to_string());
        }
        error.exit()
    });
    let command = cli.command.unwrap_or(Command::Play(cli.play));
    let error_box =
        if matches!(command, Command::Play(_)) { ErrorBox::for_play() } else { ErrorBox::NONE };
    let verbose = matches!(&command, Command::Play(Play { outputs, .. }) | Command::Sim(Simulate { outputs, .. }) | Command::Replay(Replay { outputs, .. }) if outputs.verbose);
    let level = if verbose { tracing::Level::DEBUG } else { tracing::Level::INFO };
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .fmt_fields(debug_fn(|out, _, value| out.write_str(&plain_lines(format!("{value:?}")))))
        .with_max_level(level)
        .without_time()
        .with_target(false)
        .log_internal_errors(false)
        .finish()
        // What libraries note about their own workings is no help to a player.
        .with(Targets::new().with_default(tracing::Level::ERROR).with_target("onigokko", level))
        .init();
    stop::listen();

    let outcome = match command {
        Command::Play(play) => play::run(&play),
        Command::Sim(sim) => simulate::run(&sim),
        Command::Test(test) => check::run(&test),
        Command::Replay(replay) => replay::run(&replay),
        Command::Inspect(inspect) => inspect::run(&inspect),
        Command::Doctor(doctor) => doctor::run(&doctor),
        Command::New(new) => new::run(&new),
        Command::Bench(bench) => bench::run(&bench),
        Command::Film(film) => film::run(&film),
        Command::Completions { shell } => manual::print_completions(shell),
        Command::Manual => manual::print_page(),
    };
    match outcome {
        Ok(()) | Err(Failure::ReaderLeft) => ExitCode::SUCCESS,
        Err(failure) => {
            // With standard error closed too, the exit status is all that can be said.
            writeln!(io::stderr(), "error: {failure}").ok();
            error_box.show(&failure.to_string());
            failure.status().into()
        }
    }
}
