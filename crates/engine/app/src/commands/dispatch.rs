//! The program's entry point: parses the command line, runs the command and sets the exit status.

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{ArgMatches, FromArgMatches};
use onigokko_document::printable_lines;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;

use crate::app::App;
use crate::commands::cli::{self, Cli, Command};
use crate::commands::diff;
use crate::commands::doctor;
use crate::commands::double_click::ErrorBox;
use crate::commands::explore;
use crate::commands::export;
use crate::commands::film;
use crate::commands::inspect;
use crate::commands::manual;
use crate::commands::new;
use crate::commands::play;
use crate::commands::replay;
use crate::commands::schema;
use crate::commands::sim;
use crate::commands::test;
use crate::exported::Exported;
use crate::failure::{Failure, Result};
use crate::settings::check_default_controls;
use crate::stop;

impl App {
    /// Runs the command that the command line names, or `play` if it names none.
    ///
    /// Every command exits with 2 if a default control of one of the game's actions does not exist,
    /// or is already taken.
    pub fn run(mut self) -> ExitCode {
        match Exported::of_this_program() {
            Ok(Some(export)) => self.become_export(Box::leak(Box::new(export))),
            Ok(None) => {}
            Err(failure) => {
                writeln!(io::stderr(), "error: {failure}").ok();
                return failure.status().into();
            }
        }
        self.menus.title_page =
            self.title_screen.as_ref().map(|screen| (screen.tagline, screen.items));
        // On Windows, a game that was started without a terminal shows errors in a message box.
        let error_box = || ErrorBox::for_play(self.menus.title, self.id());

        let matches = cli::command(&self).try_get_matches().unwrap_or_else(|error| {
            // A desktop shortcut or Steam's launch options can hold a wrong flag, with no terminal.
            if error.use_stderr() {
                error_box().show(&error.to_string());
            }
            error.exit()
        });
        let (name, options) = matches.subcommand().unwrap_or(("play", &matches));
        let error_box = if name == "play" { error_box() } else { ErrorBox::NONE };
        self.gpu = cli::gpu_choice(options);

        // The app lasts as long as the process, and other threads need a `'static` reference to it.
        let app = &*Box::leak(Box::new(self));
        start_logging(app, log_level(options));
        stop::listen();

        let outcome = check_default_controls(app.registry.controls())
            .and_then(|()| run_command(app, name, options, &matches));
        match outcome {
            Ok(()) | Err(Failure::ReaderLeft) => ExitCode::SUCCESS,
            Err(failure) => {
                // If standard error is closed too, the exit status is the only report.
                writeln!(io::stderr(), "error: {failure}").ok();
                error_box.show(&failure.to_string());
                failure.status().into()
            }
        }
    }
}

/// Runs the command called `name`, which is one of the game's own or else one of the engine's.
/// `options` holds that command's arguments, and `matches` the whole command line.
fn run_command(
    app: &'static App,
    name: &str,
    options: &ArgMatches,
    matches: &ArgMatches,
) -> Result<()> {
    match app.commands.iter().find(|custom| custom.command.get_name() == name) {
        Some(custom) => (custom.run)(app, options),
        None => run_built_in(app, matches),
    }
}

/// Runs one of the engine's own commands. With no command, it runs `play`.
fn run_built_in(app: &'static App, matches: &ArgMatches) -> Result<()> {
    let cli = Cli::from_arg_matches(matches).map_err(|error| Failure::Input(error.to_string()))?;
    match cli.command.unwrap_or(Command::Play(cli.play)) {
        Command::Play(options) => play::run(app, &options),
        Command::Sim(options) => sim::run(app, &options),
        Command::Test(options) => test::run(app, &options),
        Command::Explore(options) => explore::run(app, &options),
        Command::Replay(options) => replay::run(app, &options),
        Command::Diff(options) => diff::run(app, &options),
        Command::Schema { of } => schema::print(app, of),
        Command::Inspect(options) => inspect::run(app, &options),
        Command::Doctor(options) => doctor::run(app, &options),
        Command::New(options) => new::run(app, &options),
        Command::Export(options) => export::run(app, &options),
        Command::Film(options) => film::run(app, &options),
        Command::Completions { shell } => manual::print_completions(app, shell),
        Command::Manual => manual::print_page(app),
    }
}

/// The log level that `--verbose` asks for.
///
/// The engine's commands count how often the flag is given, but a game's own command may define it
/// as a boolean, so both forms are read.
fn log_level(options: &ArgMatches) -> tracing::Level {
    let count = options.try_get_one::<u8>("verbose").ok().flatten().copied();
    let is_set = matches!(options.try_get_one("verbose"), Ok(Some(true)));
    match count.unwrap_or(if is_set { 1 } else { 0 }) {
        0 => tracing::Level::INFO,
        1 => tracing::Level::DEBUG,
        _ => tracing::Level::TRACE,
    }
}

/// Sends the log to standard error, with control characters escaped. `level` applies to the
/// engine's and the game's crates.
fn start_logging(app: &App, level: tracing::Level) {
    tracing_subscriber::fmt()
        .with_writer(io::stderr)
        .fmt_fields(debug_fn(|out, _, value| out.write_str(&printable_lines(format!("{value:?}")))))
        .with_max_level(level)
        .without_time()
        .with_target(false)
        .log_internal_errors(false)
        .finish()
        // Libraries' notes about their internals do not help a player, so only their errors are
        // shown.
        .with(
            Targets::new()
                .with_default(tracing::Level::ERROR)
                .with_targets([("onigokko", level), (&app.registry.game.replace('-', "_"), level)]),
        )
        .init();
}
