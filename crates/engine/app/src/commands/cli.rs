//! Defines the commands and their `--help`. The doc comments on [`Command`] are the help text.

use clap::builder::StyledStr;
use clap::{Arg, ArgMatches, CommandFactory, Parser, Subcommand};
use onigokko_gpu::GpuChoice;

use crate::app::App;
use crate::commands::film::Film;
use crate::commands::inspect::Inspect;
use crate::options::{Diff, Doctor, Explore, Export, New, Play, Replay, Simulate, Test};

const STATUSES: &str = "\
Exit status: 0 fine; 1 a check failed; 2 bad arguments or a bad file; 3 a device that was insisted on is missing;
4 a check found nothing to compare; 130 a check was interrupted.";

/// The engine's commands and the game's own, with the game's names filled into their help.
pub fn command(app: &App) -> clap::Command {
    let command = if app.export.is_some() { commands_of_an_export() } else { Cli::command() };
    adapt_to_game(command.arg(gpu_option()), app)
        .subcommands(app.commands.iter().map(|subcommand| subcommand.command.clone()))
        .mut_subcommands(|subcommand| adapt_to_game(with_gpu_option(subcommand), app))
        .name(app.id())
        .version(app.version)
        .about(format!("{}. With no command, it plays", app.about))
        .after_help(format!("{}\n\n{STATUSES}", app.guide).trim_start().to_owned())
}

/// The commands of an export, which plays only its own scene. It keeps `doctor` and `replay`, for when
/// something goes wrong.
fn commands_of_an_export() -> clap::Command {
    let without_scenes = |command: clap::Command| {
        command.mut_args(|arg| match arg.get_id().as_str() {
            "scene" => {
                arg.hide(true).value_parser(|_: &str| Err::<String, _>("there is only one scene"))
            }
            "stage" | "models" | "difficulty" => arg.hide(true),
            _ => arg,
        })
    };
    without_scenes(Cli::command()).mut_subcommands(|command| match command.get_name() {
        "play" => without_scenes(command),
        "doctor" | "replay" => command,
        _ => command.hide(true),
    })
}

/// The `--gpu` option.
fn gpu_option() -> Arg {
    Arg::new("gpu")
        .long("gpu")
        .value_name("INDEX|NAME")
        .value_parser(clap::value_parser!(GpuChoice))
        .help("Draw with the GPU that has this index, or this text in its name. In a headset, the runtime chooses [default: the best that works]")
}

/// Adds `--gpu` to a subcommand that draws. That includes any of the game's own that takes
/// `--shot`, unless it has a `--gpu` of its own.
fn with_gpu_option(subcommand: clap::Command) -> clap::Command {
    let has_option = |name| subcommand.get_arguments().any(|arg| arg.get_long() == Some(name));
    let draws = has_option("shot") || matches!(subcommand.get_name(), "play" | "test" | "film");
    if draws && !has_option("gpu") { subcommand.arg(gpu_option()) } else { subcommand }
}

/// The GPU that a command's `options` choose.
pub fn gpu_choice(options: &ArgMatches) -> GpuChoice {
    options.try_get_one("gpu").ok().flatten().cloned().unwrap_or_default()
}

/// Fills the placeholders in a command's help, and hides the options that the game has no use for.
fn adapt_to_game(mut command: clap::Command, app: &App) -> clap::Command {
    let stage_name = app.registry.stages().map(|stages| stages.name);
    let placeholders = [
        ("{program}", app.id().to_owned()),
        ("{scenes}", app.scenes.names().join(", ")),
        ("{scene}", app.default_scene().to_owned()),
        ("{stage}", stage_name.unwrap_or_default().to_owned()),
        ("{styles}", app.bot.as_ref().map_or(String::new(), |bot| bot.styles.join(", "))),
        ("{handicaps}", app.bot.as_ref().map_or(String::new(), |bot| bot.handicaps.join(", "))),
    ];
    let fill = |help: &StyledStr| {
        let mut text = help.to_string();
        for (placeholder, value) in &placeholders {
            text = text.replace(placeholder, value);
        }
        text
    };

    if let Some(after_help) = command.get_after_help().map(fill) {
        command = command.after_help(after_help);
    }
    command.mut_args(|mut arg| {
        let is_unused = match arg.get_long() {
            Some("bot" | "never" | "style") => app.bot.is_none(),
            Some("stage") => stage_name.is_none(),
            _ => false,
        };
        // `--stage` is renamed to the game's own word for a stage, such as `--level`.
        if arg.get_long() == Some("stage") {
            arg = arg.long(stage_name.unwrap_or("stage"));
        }
        if let Some(help) = arg.get_help().map(fill) {
            arg = arg.help(help);
        }
        let is_hidden = is_unused || arg.is_hide_set();
        arg.hide(is_hidden)
    })
}

#[derive(Parser)]
#[command(args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub play: Play,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play in the headset; else in a window; else save a picture of a short demo
    Play(Play),
    /// Simulate as fast as possible with no headset, window or GPU, and print a summary
    Sim(Simulate),
    /// Run scripts and check their expectations
    Test(Test),
    /// Play a scene in many ways, to find one that breaks the physics or a script's expectations
    Explore(Explore),
    /// Verify a recording, watch it, or turn it into a test
    Replay(Replay),
    /// Name the first entity and field in which two traces, recordings or scripts differ
    Diff(Diff),
    /// Describe a glTF model and what the game guesses of it, and draw it
    Inspect(Inspect),
    /// Check the loader, runtime, headset, Vulkan, gamepads and sound, and say how to fix each
    Doctor(Doctor),
    /// Write a commented copy of a scene to start from
    New(New),
    /// Write a folder that plays one scene alone, under its own name
    Export(Export),
    /// Turn a stretch of a recording into an animated GIF
    Film(Film),
    /// Print the JSON Schema of scenes or of scripts, for an editor's completion and help
    Schema { of: crate::commands::schema::Format },
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Manual,
}
