//! Times the GPU while it draws a headset's frames, with no OpenXR runtime and no display.

use std::fmt::Write;
use std::ops::Range;
use std::time::{Duration, Instant};

use onigokko_engine::render::GpuTimes;
use onigokko_engine::replay::to_json;
use onigokko_engine::{App, Failure, Harness, Offscreen, OffscreenOptions, Result, SceneSource};
use onigokko_sim::{Input, Pacer, Sim, TICKS_PER_SECOND};

use super::level;
use super::options::Bench;
use super::pilot::{MAX_NIGHT_TICKS, NightPilot, count_oni, is_night_running, strolling_input};
use super::time::{milliseconds, percentile_ms, timed};

/// The GPU's times for a frame are read this many frames later. The warm-up is longer by as many
/// frames, so that none of its own times are counted.
const TIMING_LAG_FRAMES: usize = 2;

/// Produces the input for the next frame.
type Pilot = Box<dyn FnMut(&Sim) -> Input>;

/// Which frames of a run are drawn. They are numbered from 0, and each runs one tick.
struct Schedule {
    /// The frames before this one only advance the game.
    first_drawn: usize,
    measured: Range<usize>,
}

#[derive(Default)]
struct Measurements {
    gpu: Vec<GpuTimes>,
    cpu: Vec<Duration>,
    /// The real time that all the measured frames took.
    wall: Duration,
    most_oni: usize,
    most_draws: u32,
    most_triangles: usize,
}

/// Runs the benchmark with images of `eye_size` pixels, and prints the results as a line of JSON.
///
/// In a night, the bot plays, and the frames with the most oni are measured. In any other scene,
/// the player strolls about, and the first frames after the warm-up are measured.
pub fn run(app: &'static App, options: &Bench, eye_size: [u32; 2]) -> Result<()> {
    let (name, source) = choose_scene(app, options)?;
    let frames = usize::try_from(options.frames.get()).unwrap_or(usize::MAX);
    let warmup = (options.warmup as usize).saturating_add(TIMING_LAG_FRAMES);
    let headset = OffscreenOptions { eye_size, swapchain_per_eye: options.swapchain_an_eye };

    options.harness_without_devices(app, source.clone())?.play_offscreen(headset, |offscreen| {
        let (pilot, first_measured): (Pilot, usize) = if is_night_running(offscreen.sim()) {
            let oni_counts = rehearse_night(app, source, options.endless)?;
            let mut pilot = NightPilot::new(options.endless);
            (Box::new(move |sim| pilot.input(sim)), busiest_start(&oni_counts, frames))
        } else {
            (Box::new(strolling_input), 0)
        };
        let schedule = Schedule::new(first_measured, warmup, frames);
        let measured = measure(offscreen, pilot, &schedule)?;

        let [width, height] = eye_size;
        Ok(format!(
            "{{\"device\":{},\"driver\":{},\"version\":{},\"scene\":{},\"size\":[{width},{height}],\
             \"from_s\":{},{}}}",
            to_json(&offscreen.device()),
            to_json(&offscreen.driver()),
            to_json(&app.version),
            to_json(&name),
            schedule.measured.start / TICKS_PER_SECOND as usize,
            measured.json_fields(),
        ))
    })
}

/// The name and the source of the scene that `--level`, `--night` or `--scene` asks for.
fn choose_scene(app: &'static App, options: &Bench) -> Result<(String, SceneSource)> {
    if let Some(file) = &options.level {
        let source = level::horde_source(app, file, options.count as usize)?;
        return Ok((file.display().to_string(), source));
    }
    let scene = options.night.as_ref().or(options.scene.as_ref());
    let scene = scene.expect("--offscreen requires one of the three options");
    Ok((scene.clone(), options.scene_source(app, scene)))
}

/// Has the bot play the whole night with nothing drawn, and returns the number of oni in each
/// frame. The game is deterministic, so the run that is drawn repeats this one.
fn rehearse_night(app: &'static App, source: SceneSource, endless: bool) -> Result<Vec<usize>> {
    tracing::info!("playing the night once, to find its busiest frames");
    let mut pilot = NightPilot::new(endless);
    let mut oni_counts = Vec::new();
    let harness = Harness::without_devices(app, source, Default::default(), Default::default())?;
    harness.play_headless(|headless| {
        while is_night_running(headless.sim())
            && oni_counts.len() < MAX_NIGHT_TICKS
            && !headless.wants_to_quit()
        {
            headless.skip_frame(Pacer::ONE_TICK, pilot.input(headless.sim()))?;
            oni_counts.push(count_oni(headless.sim()));
        }
        Ok(None)
    })?;
    Ok(oni_counts)
}

/// Finds the `length` consecutive frames with the most oni in total, and returns the number of the
/// first. Of equally busy stretches it takes the latest, in which the oni have come closest.
fn busiest_start(oni_counts: &[usize], length: usize) -> usize {
    let mut total: usize = oni_counts.iter().take(length).sum();
    let mut most = total;
    let mut busiest = 0;
    // Slide the stretch along, one frame at a time.
    for end in length..oni_counts.len() {
        total = total + oni_counts[end] - oni_counts[end - length];
        if total >= most {
            most = total;
            busiest = end + 1 - length;
        }
    }
    busiest
}

impl Schedule {
    /// Measures `frames` frames from `first_measured`, and draws `warmup` frames before them. If
    /// the run has no room for the warm-up, the measured frames start later.
    fn new(first_measured: usize, warmup: usize, frames: usize) -> Self {
        let start = first_measured.max(warmup);
        Self { first_drawn: start - warmup, measured: start..start.saturating_add(frames) }
    }
}

/// Runs frames up to the end of `schedule`. The pilot's own work is not part of the CPU times.
fn measure(
    offscreen: &mut Offscreen,
    mut pilot: Pilot,
    schedule: &Schedule,
) -> Result<Measurements> {
    let mut measured = Measurements::default();
    let mut measuring_since = Instant::now();

    for frame in 0..schedule.measured.end {
        if offscreen.wants_to_quit() {
            return Err(Failure::Interrupted("the benchmark was not finished".into()));
        }
        let input = pilot(offscreen.sim());
        if frame < schedule.first_drawn {
            offscreen.skip_frame(Pacer::ONE_TICK, input)?;
            continue;
        }

        // Some drivers spin while they wait, which would count as CPU time.
        offscreen.wait_for_gpu()?;
        let (cpu_time, outcome) = timed(|| offscreen.frame(Pacer::ONE_TICK, input));
        outcome?;
        if schedule.measured.contains(&frame) {
            measured.add_frame(offscreen, cpu_time)?;
        } else {
            measuring_since = Instant::now();
        }
    }
    measured.wall = measuring_since.elapsed();
    Ok(measured)
}

impl Measurements {
    /// Adds the frame that `offscreen` has just submitted, which took `cpu_time`.
    fn add_frame(&mut self, offscreen: &Offscreen, cpu_time: Duration) -> Result<()> {
        let no_timestamps = || Failure::Device("the GPU's driver gives no timestamps".into());
        self.gpu.push(offscreen.gpu_times().ok_or_else(no_timestamps)?);
        self.cpu.push(cpu_time);

        let draw_stats = offscreen.draw_stats();
        self.most_oni = self.most_oni.max(count_oni(offscreen.sim()));
        self.most_draws = self.most_draws.max(draw_stats.mesh_draws);
        self.most_triangles = self.most_triangles.max(draw_stats.triangles);
        Ok(())
    }

    /// Formats the results as the fields of a JSON object, without its braces.
    fn json_fields(&self) -> String {
        let Self { most_oni, most_draws, most_triangles, .. } = self;
        let frames = self.cpu.len();
        let gpu_series =
            |part: fn(&GpuTimes) -> Duration| Vec::from_iter(self.gpu.iter().map(part));
        let all_series = [
            ("gpu", gpu_series(|times| times.total())),
            ("pose", gpu_series(|times| times.pose)),
            ("shadow", gpu_series(|times| times.shadow)),
            ("color", gpu_series(|times| times.color)),
            ("copy", gpu_series(|times| times.copy)),
            ("cpu", self.cpu.clone()),
        ];

        let mut fields = format!("\"frames\":{frames},");
        for (name, mut times) in all_series {
            times.sort_unstable();
            for percent in [50, 99] {
                let time = percentile_ms(&times, percent);
                write!(fields, "\"{name}_ms_p{percent}\":{time:.3},").ok();
            }
        }
        let wall_mean = milliseconds(self.wall) / frames as f64;
        format!(
            "{fields}\"wall_ms_mean\":{wall_mean:.3},\"most_oni\":{most_oni},\
             \"most_draws\":{most_draws},\"most_triangles\":{most_triangles}"
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_busiest_stretch_has_the_most_oni_in_total() {
        let oni_counts = [0, 0, 9, 0, 5, 5, 5, 1];
        assert_eq!(busiest_start(&oni_counts, 1), 2);
        assert_eq!(busiest_start(&oni_counts, 2), 5);
        assert_eq!(busiest_start(&oni_counts, 3), 4);
        assert_eq!(busiest_start(&oni_counts, 100), 0);
    }
}
