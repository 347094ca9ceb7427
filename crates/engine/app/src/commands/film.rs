//! The command `film`, which turns part of a recording into an animated GIF.

use std::io;
use std::path::PathBuf;

use gif::{Encoder, Frame, Repeat};
use onigokko_world::LONGEST_RUN_SECONDS;
use onigokko_world::tick_at;

use crate::app::App;
use crate::assets::{ModelSearch, OpenRecording};
use crate::failure::{Failure, Result};
use crate::options::{size, within};
use crate::output;
use crate::output::{OutputKind, any_exists, check_outputs};
use crate::runtime::run::Run;
use crate::runtime::shot::{Camera, Shot};
use crate::stop;

/// A GIF counts time in hundredths of a second, so this gives 12.5 frames per second.
const CENTISECONDS_PER_FRAME: u16 = 8;
const MAX_SECONDS: f64 = 60.0;
/// The speed of colour quantisation, from 1 (the best palette) to 30 (the fastest).
const QUANTISER_SPEED: i32 = 3;

#[derive(clap::Args)]
pub struct Film {
    pub recording: PathBuf,
    #[arg(value_name = "FILE.gif")]
    pub film: PathBuf,
    /// The moment that it starts at [default: the recording's first]
    #[arg(long, value_name = "SECONDS", value_parser = within(0.0..=LONGEST_RUN_SECONDS))]
    pub at: Option<f64>,
    /// How long it lasts at most
    #[arg(long, value_name = "S", default_value = "5", value_parser = within(0.1..=MAX_SECONDS))]
    pub seconds: f64,
    #[arg(long, value_name = "WxH", default_value = "640x360", value_parser = size)]
    pub size: [u32; 2],
}

/// Runs `film`: checks the options and the output path, renders the GIF and writes it.
pub fn run(app: &'static App, options: &Film) -> Result<()> {
    let path = &options.recording;
    let mut recording = OpenRecording::open(path, &app.registry, u64::MAX)?;
    let start = options.at.map_or(0, tick_at).max(recording.start().tick);
    let end = start + tick_at(options.seconds);
    let last_tick = recording.last_tick();
    recording.check_up_to(end)?;

    let models = ModelSearch::near(Some(path), std::slice::from_ref(path));
    // Refuse an output path that would overwrite the recording or a file that its scenes use.
    let written = [(&options.film, OutputKind::Report)];
    // Listing the scenes decodes the recording, which is needed only if a file would be
    // overwritten.
    let scenes = if any_exists(&written) { recording.scenes_before(end)? } else { Vec::new() };
    check_outputs(&models.files_used_by(&scenes), &written)?;
    if start > last_tick {
        return Err(Failure::Input(format!("{} ends before `--at`", options.recording.display())));
    }

    let frame_seconds = f64::from(CENTISECONDS_PER_FRAME) / 100.0;
    let frame_count = (options.seconds / frame_seconds) as u32;
    let frame_ticks = (0..frame_count)
        .map(|frame| start + tick_at(f64::from(frame) * frame_seconds))
        .take_while(|&tick| tick <= last_tick);
    let run = Run::without_outputs(app, recording.start().sim()).with_model_search(models);
    let gif = render_gif(run, &mut recording, frame_ticks, options)?;
    output::write(&options.film, &gif)
}

/// Plays the recording, and encodes a picture at each of `frame_ticks`.
fn render_gif(
    mut run: Run,
    recording: &mut OpenRecording,
    frame_ticks: impl Iterator<Item = u64>,
    options: &Film,
) -> Result<Vec<u8>> {
    let shot = Shot {
        size: options.size,
        stereo: false,
        debug: false,
        passthrough: false,
        language: Default::default(),
        viewpoint: Default::default(),
    };
    let mut camera = Camera::new(shot, &run)?;
    let write_failure = |error| Failure::writing(&options.film, io::Error::other(error));
    let [width, height] = options.size.map(|side| side as u16);
    let mut encoder = Encoder::new(Vec::new(), width, height, &[]).map_err(write_failure)?;
    encoder.set_repeat(Repeat::Infinite).map_err(write_failure)?;

    for tick in frame_ticks {
        while run.sim.tick() < tick {
            stop::check(|| "the film is not written".into())?;
            run.step(recording.input_at(run.sim.tick())?)?;
        }
        let frame = Frame::from_rgba_speed(width, height, &mut camera.take(&run)?, QUANTISER_SPEED);
        encoder
            .write_frame(&Frame { delay: CENTISECONDS_PER_FRAME, ..frame })
            .map_err(write_failure)?;
    }
    encoder.into_inner().map_err(write_failure)
}
