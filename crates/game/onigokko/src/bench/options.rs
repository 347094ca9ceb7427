//! The command line of `onigokko bench`.

use std::num::NonZeroU64;
use std::path::{Path, PathBuf};

use clap::builder::ArgPredicate::IsPresent;
use clap::{ArgGroup, Args};
use onigokko_engine::{App, Harness, Outputs, Result, SceneSource, ShotOptions, parse_size};

use super::horde;

#[derive(Args)]
#[command(group = ArgGroup::new("drawable").args(["night", "level", "scene"]))]
pub struct Bench {
    /// The glTF model of each oni [default: the game's own]
    #[arg(long, value_name = "FILE")]
    pub model: Option<PathBuf>,
    /// How many oni there are; with --offscreen, 40 by default
    #[arg(long, value_name = "N", default_value = "1000", default_value_if("offscreen", IsPresent, "40"), value_parser = clap::value_parser!(u32).range(1..=horde::MAX_COUNT))]
    pub count: u32,
    /// How many frames are measured; with --offscreen, 900 by default
    #[arg(
        long,
        value_name = "N",
        default_value = "300",
        default_value_if("offscreen", IsPresent, "900")
    )]
    pub frames: NonZeroU64,
    /// How many frames come between the first and those
    #[arg(long, value_name = "N", default_value = "30")]
    pub warmup: u32,
    /// Use no headset, and do all that a frame does short of calling Vulkan
    #[arg(long)]
    pub headless: bool,
    /// Start the horde already pressed together round the head
    #[arg(long, conflicts_with_all = ["night", "bodies", "level"])]
    pub packed: bool,
    /// In place of the horde, time the bot's whole night, headless: shrine, terraces or bridge
    #[arg(long, value_name = "SCENE", num_args = 0..=1, default_missing_value = "shrine", conflicts_with = "count")]
    pub night: Option<String>,
    /// In place of the horde, time the ticks of N loose bodies that two held ones stir
    #[arg(long, value_name = "N", conflicts_with_all = ["count", "night"], value_parser = clap::value_parser!(u32).range(1..=10_000))]
    pub bodies: Option<u32>,
    /// Time the loading of a level, and the ticks of a horde that chases a player through it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["bodies", "night", "model"])]
    pub level: Option<PathBuf>,
    /// In place of the horde, time the frames of a scene and a hot reload of it, headless
    #[arg(long, value_name = "SCENE", conflicts_with_all = ["bodies", "night", "level", "count", "packed"])]
    pub scene: Option<String>,
    /// In place of the horde, submit empty frames to the headset: the least that any game could take
    #[arg(long, conflicts_with_all = ["bodies", "night", "level", "scene", "packed", "headless"])]
    pub empty: bool,
    /// Open a guest's window beside the headset
    #[arg(long, conflicts_with_all = ["bodies", "night", "level", "scene", "empty", "headless"])]
    pub guest: bool,
    /// Make the night the endless one
    #[arg(long, requires = "night")]
    pub endless: bool,
    /// Draw the night's view every ten seconds too, and count how often each pixel is shaded
    #[arg(long, requires = "night")]
    pub overdraw: bool,
    /// Draw the night, level or scene in stereo at this size for each eye, with no headset, and time the GPU
    #[arg(long, value_name = "WxH", value_parser = parse_size, requires = "drawable", conflicts_with_all = ["headless", "overdraw", "size", "stereo"])]
    pub offscreen: Option<[u32; 2]>,
    /// Copy each off-screen frame to an image for each eye, as on SteamVR
    #[arg(long, requires = "offscreen")]
    pub swapchain_an_eye: bool,
    /// The peer's choice of thread pools, which changes nothing here
    #[arg(long)]
    pub stock_pools: bool,
    #[command(flatten)]
    picture: ShotOptions,
    #[command(flatten)]
    outputs: Outputs,
}

impl Bench {
    /// The `--model` option, as a list of entity kinds and the files that replace their models.
    pub fn model_overrides(&self) -> Vec<(String, PathBuf)> {
        Vec::from_iter(self.model.clone().map(|file| ("oni".to_owned(), file)))
    }

    /// A harness that plays `source`, with this command's options for pictures and output files.
    pub fn harness(&self, app: &'static App, source: SceneSource) -> Result<Harness> {
        Ok(Harness::new(app, source, self.outputs.clone(), self.picture.clone())?
            .with_guest(self.guest))
    }

    /// Like [`Self::harness`], but it opens no sound device and no gamepad.
    pub fn harness_without_devices(
        &self,
        app: &'static App,
        source: SceneSource,
    ) -> Result<Harness> {
        Harness::without_devices(app, source, self.outputs.clone(), self.picture.clone())
    }

    /// The source of a built-in scene or a scene file, with the `--model` option applied.
    pub fn scene_source(&self, app: &'static App, scene: &str) -> SceneSource {
        SceneSource::new(app, scene, Path::new(""), &self.model_overrides())
    }

    /// A harness for a built-in scene or a scene file.
    pub fn harness_for_scene(&self, app: &'static App, scene: &str) -> Result<Harness> {
        self.harness(app, self.scene_source(app, scene))
    }
}
