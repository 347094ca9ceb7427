//! The options of the commands, and the groups of options that several commands share.
//!
//! The doc comments on these structs and their fields are the `--help` text.

use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use onigokko_replay::Extras;
use onigokko_world::{Difficulty, LONGEST_RUN_SECONDS, Pose, Registry, Scene};
use strum::VariantArray;

use crate::failure::Failure;
use crate::language::Language;
use crate::output::OutputKind;
use crate::present::Viewpoint;

const MAX_PICTURE_SIDE: u32 = 8192;

const SCRIPT_GUIDE: &str = "\
A script is a TOML file of what the player does, and of what must come of it:

  scene = \"{scene}\"
  seconds = 2
  input = [{ at = 0.5, jump = true }, { at = 0.6, jump = false }]
  expect = [{ event = \"jumped\", count = 1 }, { at = 2, entity = \"player\", state = \"grounded\" }]

In place of `input` it can have steps, which name things and so survive an edit to the scene:

  step = [{ grab = \"key\" }, { place = \"lock\" }, { operate = \"door\", to = 90 }]

`{program} replay FILE --to-test OUT.toml` writes the steps of a recording, and `--to-script` its exact inputs.";

/// Which world `play` and `sim` run.
#[derive(Args, Default, Clone)]
pub struct WorldChoice {
    /// {scenes}, or the path of a scene file [default: {scene}; `play` opens any title screen]
    pub scene: Option<String>,
    /// The seed of all chance in the world [default: a script's, if there is one; else 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// easy, normal or hard
    #[arg(long, value_name = "LEVEL", value_parser = difficulty)]
    pub difficulty: Option<Difficulty>,
    /// Start the game at this {stage}, counted from 1
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub stage: Option<u32>,
    /// Use this glTF model for every entity of a kind
    #[arg(long = "model", value_name = "KIND=FILE", value_parser = model)]
    pub models: Vec<(String, PathBuf)>,
}

/// What a run writes and shows of itself.
#[derive(Args, Clone)]
pub struct Outputs {
    /// Write the world's state as JSON Lines; - is standard output
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Trace only every so many ticks, and the last
    #[arg(long, value_name = "TICKS", default_value = "1")]
    pub trace_every: NonZeroU64,
    /// Trace these components too, such as `health,pose`; `all` adds the resources as well
    #[arg(long, value_name = "NAMES", value_delimiter = ',')]
    pub trace_components: Vec<String>,
    /// Record the run, for `{program} replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Show colliders, contacts, steering goals and frame times (F3 in the window)
    #[arg(long)]
    pub debug: bool,
    /// Say more about what is happening; given twice, note each frame too
    #[arg(long, short, action = clap::ArgAction::Count)]
    pub verbose: u8,
}

impl Default for Outputs {
    fn default() -> Self {
        Self {
            trace: None,
            trace_every: NonZeroU64::MIN,
            trace_components: Vec::new(),
            record: None,
            debug: false,
            verbose: 0,
        }
    }
}

impl Outputs {
    /// Works out which optional data each line of the trace holds, from the component names given
    /// to `--trace-components`.
    ///
    /// The name `all` selects every component and the resources too. An unknown name is an error.
    pub(crate) fn extras(&self, registry: &Registry) -> crate::failure::Result<Extras> {
        let all = Extras::all(registry);
        let known = Vec::from_iter(all.components.iter().copied().chain(["all"]));
        let find = |name: &String| one_of(name, &known).map(|index| known[index]);
        let components: Result<Vec<_>, _> = self.trace_components.iter().map(find).collect();
        let mut components =
            components.map_err(|help| Failure::Input(format!("--trace-components: {help}")))?;

        components.sort_unstable();
        components.dedup();
        Ok(if components.contains(&"all") { all } else { Extras { components, resources: false } })
    }

    /// The files that will be written: the trace, the recording, and the command's `--shot`.
    pub(crate) fn files<'a>(&'a self, shot: Option<&'a PathBuf>) -> Vec<(&'a PathBuf, OutputKind)> {
        let all = [
            (shot, OutputKind::Picture),
            (self.trace.as_ref(), OutputKind::Report),
            (self.record.as_ref(), OutputKind::Recording),
        ];
        all.into_iter().filter_map(|(path, kind)| Some((path?, kind))).collect()
    }
}

#[derive(Args, Default, Clone)]
pub struct Screen {
    /// Insist on the headset
    #[arg(long, conflicts_with = "desktop")]
    pub xr: bool,
    /// Insist on a window
    #[arg(long)]
    pub desktop: bool,
    /// Show the real room in place of the sky and the ground, if the headset can
    #[arg(long)]
    pub passthrough: bool,
    /// Quit after this many frames
    #[arg(long, value_name = "N")]
    pub frames: Option<u64>,
    /// Run one tick a frame, however long the frame takes
    #[arg(long)]
    pub lockstep: bool,
    /// In a headset, let the picture shrink to this share of its size before frames are missed [default: the setting; on a software driver, 1]
    #[arg(long, value_name = "SHARE", value_parser = within(0.5..=1.0))]
    pub least_scale: Option<f64>,
    /// Open no sound device and no gamepad. Only benchmarks set this.
    #[arg(skip)]
    pub without_devices: bool,
}

/// A picture of a run's last frame.
#[derive(Args, Clone, Default)]
#[command(about = None, long_about = None)]
pub struct ShotOptions {
    /// Draw the last frame to a PNG file
    #[arg(long, value_name = "FILE.png")]
    pub shot: Option<PathBuf>,
    /// The size of the whole picture
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Draw both eyes, side by side
    #[arg(long)]
    pub stereo: bool,
    /// Of the words that are drawn: en or ja [default: en]
    #[arg(long, value_name = "CODE", value_parser = language)]
    pub language: Option<Language>,
    /// Whose view is drawn
    #[arg(long, value_enum, default_value_t)]
    pub view: Viewpoint,
    /// Draw from this place in the world, in metres, with this yaw and pitch in degrees
    #[arg(long, value_name = "X,Y,Z[,YAW[,PITCH]]", value_parser = camera, allow_hyphen_values = true, requires = "shot", conflicts_with = "view")]
    pub camera: Option<Pose>,
    /// Point the camera at the entity with this name. Without --camera, it also goes near
    #[arg(long, value_name = "NAME", requires = "shot", conflicts_with = "view")]
    pub look_at: Option<String>,
}

#[derive(Args, Clone)]
pub struct Play {
    #[command(flatten)]
    pub world: WorldChoice,
    #[command(flatten)]
    pub screen: Screen,
    #[command(flatten)]
    pub outputs: Outputs,
    /// en or ja [default: the setting, which follows the system]
    #[arg(long, value_name = "CODE", value_parser = language)]
    pub language: Option<Language>,
    /// While in the headset, show the game to spectators in a window
    #[arg(long)]
    pub mirror: bool,
    /// Give the gamepad, the keyboard and the mouse to a second player, who has a window
    #[arg(long)]
    pub guest: bool,
    /// Turn smoothly, not in steps of 30°
    #[arg(long, help_heading = "Comfort")]
    pub smooth_turn: bool,
    /// Teleport with the walk stick: push it forward, aim, and let go
    #[arg(long, help_heading = "Comfort")]
    pub teleport: bool,
    /// Do not narrow the view while moving
    #[arg(long, help_heading = "Comfort")]
    pub no_vignette: bool,
    /// Make each stick axis on or off
    #[arg(long, help_heading = "Comfort")]
    pub digital: bool,
    /// The share of a stick's travel that counts as rest
    #[arg(long, value_name = "SHARE", value_parser = within(0.0..=0.9), help_heading = "Comfort")]
    pub dead_zone: Option<f64>,
}

#[derive(Args)]
pub struct Simulate {
    #[command(flatten)]
    pub world: WorldChoice,
    /// Take the inputs from this script
    #[arg(long, value_name = "FILE")]
    pub script: Option<PathBuf>,
    /// Let the bot play
    #[arg(long, conflicts_with = "script")]
    pub bot: bool,
    /// Read one JSON object of inputs a line, and answer each with a line of the trace
    #[arg(long, conflicts_with_all = ["script", "bot", "seconds"])]
    pub stdio: bool,
    /// What the bot never does: {handicaps}
    #[arg(long, value_name = "WHAT", requires = "bot")]
    pub never: Option<String>,
    /// How the bot plays: {styles}
    #[arg(long, value_name = "STYLE", requires = "bot", conflicts_with = "never")]
    pub style: Option<String>,
    /// How long to simulate at most [default: the script's; with the bot, a whole game; else 10]
    #[arg(long, value_name = "S", value_parser = within(0.0..=LONGEST_RUN_SECONDS))]
    pub seconds: Option<f64>,
    /// The display rate to imitate
    #[arg(long, value_name = "HZ", default_value = "90", value_parser = within(0.1..=10_000.0))]
    pub fps: f64,
    /// Leave the sky and ground of the picture transparent, but for shadows
    #[arg(long, requires = "shot")]
    pub passthrough: bool,
    /// Draw the paths of all entities from above
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,
    #[command(flatten)]
    pub picture: ShotOptions,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(Args)]
pub struct Explore {
    /// {scenes}, a scene file, or a script that has expectations and no inputs
    #[arg(value_name = "FILE")]
    pub file: String,
    /// The seed of the search. Each seed always gives the same result
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many minutes to simulate in all
    #[arg(long, value_name = "N", default_value_t = 180.0, value_parser = minutes)]
    pub minutes: f64,
    /// The folder in which each finding is written as a test
    #[arg(long, value_name = "DIR", default_value = "findings")]
    pub out: PathBuf,
    /// Write the findings, the coverage and a map of where it went as one web page
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "explore.html")]
    pub html: Option<PathBuf>,
    /// How many threads to use. It does not change the result [default: one a core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
}

fn minutes(text: &str) -> Result<f64, String> {
    const MOST_MINUTES: f64 = 1e6;
    let minutes = text.parse().ok().filter(|&minutes| minutes > 0.0 && minutes <= MOST_MINUTES);
    minutes.ok_or(format!("it must be a number above 0, and at most {MOST_MINUTES}"))
}

#[derive(Args)]
#[command(after_help = SCRIPT_GUIDE)]
pub struct Test {
    /// Scripts, or folders of them
    #[arg(required = true, value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Write the results as JUnit XML; - is standard output
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write a report of each script's steps, events and failures, with pictures, as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// How many scripts run at once [default: one a core]
    #[arg(long, short, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Write each expected picture that is missing or differs
    #[arg(long)]
    pub update_pictures: bool,
    /// Cut each failing script down to the few inputs or steps that still fail it, as NAME.shrunk.toml
    #[arg(long)]
    pub shrink: bool,
}

#[derive(Args)]
#[command(
    after_help = "It exits with 0 if they are the same, with 1 if they differ, and with 4 if nothing could be compared."
)]
pub struct Diff {
    /// A trace, a recording or a script
    pub a: PathBuf,
    /// Another, of any of those
    pub b: PathBuf,
    /// Compare only what happened, matching entities by name
    #[arg(long)]
    pub events: bool,
}

#[derive(Args)]
#[command(group = ArgGroup::new("written").multiple(true).args(["trace", "record", "shot", "to_script", "to_test"]).conflicts_with_all(["xr", "desktop"]))]
#[command(
    after_help = "While watching: space or A pauses, R or B steps, the left and right arrows seek, up and down set the speed, \
and a right click or the left trigger frees the camera. In a window, drag the timeline, and click a thing to inspect it. \
To play on from any moment, choose Take over in the menu."
)]
pub struct Replay {
    /// A recording, or a script
    pub file: PathBuf,
    /// Go only as far as this moment; in a window or headset, start there, paused
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=LONGEST_RUN_SECONDS))]
    pub at: Option<f64>,
    /// Start the trace, the recording and the script that are written at this moment
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=LONGEST_RUN_SECONDS), conflicts_with_all = ["xr", "desktop"])]
    pub from: Option<f64>,
    /// Write the recording as a script that gives the same run; - is standard output
    #[arg(long, value_name = "FILE")]
    pub to_script: Option<PathBuf>,
    /// Write the recording as a test of steps, which survives edits to the scene; - is standard output
    #[arg(long, value_name = "FILE", conflicts_with_all = ["to_script", "record"])]
    pub to_test: Option<PathBuf>,
    /// Only play it, and compare nothing
    #[arg(long)]
    pub no_verify: bool,
    #[command(flatten)]
    pub screen: Screen,
    #[command(flatten)]
    pub picture: ShotOptions,
    #[command(flatten)]
    pub outputs: Outputs,
}

impl Replay {
    /// Whether the replay is shown in a headset or a window.
    pub(crate) fn is_watched(&self) -> bool {
        self.screen.xr || self.screen.desktop
    }

    /// Every file that the replay will write, including any script.
    pub(crate) fn written_files(&self) -> Vec<(&PathBuf, OutputKind)> {
        let mut files = self.outputs.files(self.picture.shot.as_ref());
        files.extend(self.written_script().map(|path| (path, OutputKind::Report)));
        files
    }

    /// The script that `--to-script` or `--to-test` will write.
    pub(crate) fn written_script(&self) -> Option<&PathBuf> {
        self.to_script.as_ref().or(self.to_test.as_ref())
    }

    /// Whether the replay has no output and no screen, so that only its exit status matters.
    pub(crate) fn is_only_verifying(&self) -> bool {
        !self.is_watched() && self.written_files().is_empty()
    }
}

#[derive(Args)]
pub struct Doctor {
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Instead, build every shader pipeline, and print what the driver's compiler made of each
    #[arg(long)]
    pub shaders: bool,
}

#[derive(Args)]
pub struct New {
    /// The file to write. It must not exist; - is standard output
    pub file: PathBuf,
    /// A built-in scene, or the path of a scene file [default: {scene}]
    #[arg(long, value_name = "SCENE")]
    pub from: Option<String>,
}

#[derive(Args)]
pub struct Export {
    /// The path of a scene file, or a built-in scene
    pub scene: String,
    /// The name in the window's title and in the headset. In lower case, it names the program and its settings folder
    #[arg(long)]
    pub name: String,
    /// The folder to write. It must be new, empty, or an earlier export
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// A square picture for the program's icon [default: a plain one]
    #[arg(long, value_name = "FILE.png")]
    pub icon: Option<PathBuf>,
}

/// Fails if the scene does not have the starting `stage`, which counts from 1. A stage is one part
/// of a game, such as a level, and the error uses the game's own word for it.
pub fn check_stage(scene: &Scene, stage: Option<u32>) -> crate::failure::Result<()> {
    let Some(stage) = stage else { return Ok(()) };
    let (name, count) = match scene.registry.stages() {
        Some(stages) => (stages.name, (stages.count)(scene)),
        None => ("stage", 0),
    };
    if stage <= count {
        return Ok(());
    }

    let help = if count == 0 { "it has none".into() } else { format!("it has 1 to {count}") };
    Err(Failure::Input(format!("{} has no {name} {stage}: {help}", scene.origin.name)))
}

/// A value parser for a number in `range`.
pub fn within(range: RangeInclusive<f64>) -> impl Fn(&str) -> Result<f64, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| range.contains(number));
        number.ok_or_else(|| format!("use a number from {} to {}", range.start(), range.end()))
    }
}

/// The index of `text` in `names`, ignoring letter case. The error suggests a name.
pub fn one_of(text: &str, names: &[&str]) -> Result<usize, String> {
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
    found.ok_or_else(|| onigokko_document::suggest(text, names))
}

/// A value parser for the name of a difficulty.
fn difficulty(text: &str) -> Result<Difficulty, String> {
    let names = Vec::from_iter(Difficulty::VARIANTS.iter().map(|difficulty| difficulty.name()));
    one_of(text, &names).map(|index| Difficulty::VARIANTS[index])
}

/// A value parser for a language code.
fn language(text: &str) -> Result<Language, String> {
    Language::from_tag(text).ok_or_else(|| "use en or ja".into())
}

/// A value parser for a picture's size in pixels, such as `1280x720`.
pub fn size(text: &str) -> Result<[u32; 2], String> {
    let side =
        |text: &str| text.trim().parse().ok().filter(|side| (2..=MAX_PICTURE_SIDE).contains(side));
    let sides = text
        .split_once(['x', 'X', '×'])
        .and_then(|(width, height)| Some([side(width)?, side(height)?]));
    sides.ok_or_else(|| format!("write it as 1280x720, each from 2 to {MAX_PICTURE_SIDE}"))
}

/// A value parser for a camera's position, which a yaw and a pitch may follow.
fn camera(text: &str) -> Result<Pose, String> {
    const FARTHEST: f32 = 1e5;
    let number = |word: &str| word.trim().parse().ok().filter(|x: &f32| x.abs() <= FARTHEST);
    let numbers: Option<Vec<f32>> = text.split(',').map(number).collect();
    let Some([x, y, z, angles @ ..]) = numbers.as_deref().filter(|all| all.len() <= 5) else {
        return Err("write three to five numbers, such as 2,1.5,-3 or 2,1.5,-3,90,-20".into());
    };
    let [yaw, pitch] =
        [0, 1].map(|index| angles.get(index).map_or(0.0, |angle| angle.to_radians()));
    Ok(Pose::new(glam::Vec3::new(*x, *y, *z), yaw, pitch))
}

/// A value parser for `--model KIND=FILE`.
fn model(text: &str) -> Result<(String, PathBuf), String> {
    let (kind, file) =
        text.split_once('=').ok_or("write it as KIND=FILE, such as sign=mine.glb")?;
    Ok((kind.trim().to_lowercase(), file.into()))
}
