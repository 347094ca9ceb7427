//! Plays a script again, to collect the steps, events and pictures of its report.

use std::collections::{BTreeMap, BTreeSet};

use image::buffer::ConvertBuffer;
use image::codecs::jpeg::JpegEncoder;
use image::{RgbImage, RgbaImage};
use onigokko_replay::script::StepSpan;
use onigokko_replay::steps::Step;
use onigokko_replay::{Failure, NamedEvent, Narrator, Script};

use crate::failure::Result;
use crate::runtime::run::Run;
use crate::runtime::shot::{Camera, Shot};
use crate::stop;

const PICTURE_SIZE: [u32; 2] = [480, 300];
const JPEG_QUALITY: u8 = 80;
/// The most steps and the most failures of one script that get a picture.
const MOST_STEP_PICTURES: usize = 200;
const MOST_FAILURE_PICTURES: usize = 20;

/// What happened in one script's run.
pub struct Story {
    pub first_tick: u64,
    pub last_tick: u64,
    /// Every step, with its span if it was reached.
    pub steps: Vec<(Step, Option<StepSpan>)>,
    pub events: Vec<NamedEvent>,
    pub failures: Vec<Failure>,
    /// The player's view as a JPEG file, at the end of each step, at each failure and at the end.
    pub pictures: BTreeMap<u64, Vec<u8>>,
    /// Why there are no pictures, if there are none.
    pub why_no_pictures: Option<String>,
}

impl Story {
    /// Plays `script` in `run`, which is at the script's start. `failures` are those that it gave.
    pub fn tell(mut run: Run, script: &Script, failures: &[Failure]) -> Result<Self> {
        let first_tick = run.sim.tick();
        let last_tick = script.last_tick(first_tick);
        let step_ends =
            script.step_spans.iter().map(|span| span.last_tick).take(MOST_STEP_PICTURES);
        let failure_ticks = failures.iter().map(|failure| failure.tick).take(MOST_FAILURE_PICTURES);
        let picture_ticks = BTreeSet::from_iter(step_ends.chain(failure_ticks).chain([last_tick]));

        let shot = Shot {
            size: PICTURE_SIZE,
            stereo: false,
            debug: false,
            passthrough: false,
            language: Default::default(),
            viewpoint: Default::default(),
        };
        // A report is still useful without pictures, so nothing that goes wrong with them fails it.
        let mut camera = Camera::new(shot, &run);
        let mut pictures = BTreeMap::new();
        let mut narrator = Narrator::default();
        loop {
            if picture_ticks.contains(&run.sim.tick())
                && let Ok(working) = &mut camera
            {
                match working.take(&run) {
                    Ok(picture) => {
                        pictures.extend(to_jpeg(&picture).map(|jpeg| (run.sim.tick(), jpeg)))
                    }
                    Err(failure) => camera = Err(failure),
                }
            }
            if run.sim.tick() >= last_tick {
                break;
            }
            stop::check(|| "the report was not finished".into())?;
            run.step(script.inputs.at(run.sim.tick()))?;
            narrator.observe(&run.sim);
        }

        let with_span =
            |(index, step): (usize, &Step)| (step.clone(), script.step_spans.get(index).copied());
        Ok(Self {
            first_tick,
            last_tick,
            steps: script.steps.iter().enumerate().map(with_span).collect(),
            events: narrator.events,
            failures: failures.to_vec(),
            pictures,
            why_no_pictures: camera.err().map(|failure| failure.to_string()),
        })
    }
}

fn to_jpeg(picture: &RgbaImage) -> Option<Vec<u8>> {
    let opaque: RgbImage = picture.convert();
    let mut jpeg = Vec::new();
    opaque.write_with_encoder(JpegEncoder::new_with_quality(&mut jpeg, JPEG_QUALITY)).ok()?;
    Some(jpeg)
}
