//! Times every frame while the bot plays a whole night.

use std::time::Duration;

use onigokko_engine::{Headless, Result};
use onigokko_sim::{Pacer, TICKS_PER_SECOND};

use super::pilot::{MAX_NIGHT_TICKS, NightPilot, count_oni, is_night_running};
use super::time::{milliseconds, percentile_ms, timed};

const FRAMES_PER_SECOND: usize = TICKS_PER_SECOND as usize;
const FRAMES_PER_MINUTE: usize = 60 * FRAMES_PER_SECOND;
const FRAMES_BETWEEN_OVERDRAW_SAMPLES: usize = 10 * FRAMES_PER_SECOND;

#[derive(Default)]
struct Measurements {
    /// The time of each frame, in the order in which they ran.
    frames: Vec<Duration>,
    most_oni: usize,
    most_draws: u32,
    most_triangles: usize,
    overdraws: Vec<f64>,
}

/// Runs the benchmark, and returns the results as a line of JSON. The bot's own work is not timed.
///
/// The bot plays one level, headless, until it wins, loses or reaches `MAX_NIGHT_TICKS`. With `endless`,
/// it plays the level's endless mode. With `measures_overdraw`, the view is also rendered at
/// intervals, to count how often each pixel is shaded.
pub fn measure(headless: &mut Headless, endless: bool, measures_overdraw: bool) -> Result<String> {
    let mut pilot = NightPilot::new(endless);
    let mut measured =
        Measurements { frames: Vec::with_capacity(MAX_NIGHT_TICKS), ..Measurements::default() };

    while measured.frames.len() < MAX_NIGHT_TICKS && !headless.wants_to_quit() {
        let sim = headless.sim();
        if !is_night_running(sim) {
            break;
        }
        measured.most_oni = measured.most_oni.max(count_oni(sim));

        let input = pilot.input(sim);
        let (time, outcome) = timed(|| headless.frame(Pacer::ONE_TICK, input));
        outcome?;
        measured.frames.push(time);

        if measures_overdraw
            && measured.frames.len().is_multiple_of(FRAMES_BETWEEN_OVERDRAW_SAMPLES)
        {
            measured.overdraws.push(headless.overdraw()?);
        }
        let draw_stats = headless.draw_stats();
        measured.most_draws = measured.most_draws.max(draw_stats.mesh_draws);
        measured.most_triangles = measured.most_triangles.max(draw_stats.triangles);
    }
    Ok(measured.json_line())
}

impl Measurements {
    /// Formats the results as JSON. The percentiles cover the busiest minute, and the longest frame
    /// covers the whole run apart from its first frame.
    fn json_line(&self) -> String {
        let Self { frames, most_oni, most_draws, most_triangles, .. } = self;
        let after_first = frames.iter().copied().enumerate().skip(1);
        let (longest_index, longest_time) =
            after_first.max_by_key(|&(_, time)| time).unwrap_or_default();

        let busiest_start = self.busiest_minute_start();
        let mut busiest = self.minute_from(busiest_start).to_vec();
        busiest.sort_unstable();

        format!(
            "{{\"frames\":{},\"most_oni\":{most_oni},\"busiest_minute_from_s\":{},\
             \"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\"frame_ms_max\":{:.3},\
             \"longest_frame_ms\":{:.3},\"longest_frame\":{longest_index},\
             \"most_draws\":{most_draws},\"most_triangles\":{most_triangles}{}}}",
            frames.len(),
            busiest_start / FRAMES_PER_SECOND,
            percentile_ms(&busiest, 50),
            percentile_ms(&busiest, 99),
            percentile_ms(&busiest, 100),
            milliseconds(longest_time),
            self.overdraw_fields(),
        )
    }

    /// Finds the minute of play whose frames took the most time in total, and returns the index of
    /// its first frame. Only minutes that start on a whole second are compared.
    fn busiest_minute_start(&self) -> usize {
        let last_start = self.frames.len().saturating_sub(FRAMES_PER_MINUTE);
        let starts = (0..=last_start).step_by(FRAMES_PER_SECOND);
        starts.max_by_key(|&start| self.minute_from(start).iter().sum::<Duration>()).unwrap_or(0)
    }

    /// The times of one minute of frames, or fewer if the run ends sooner.
    fn minute_from(&self, first_frame: usize) -> &[Duration] {
        let end = self.frames.len().min(first_frame + FRAMES_PER_MINUTE);
        &self.frames[first_frame..end]
    }

    /// The JSON fields for overdraw, each with a leading comma, or nothing if it was not measured.
    fn overdraw_fields(&self) -> String {
        let Some(most) = self.overdraws.iter().copied().reduce(f64::max) else {
            return String::new();
        };
        let mean = self.overdraws.iter().sum::<f64>() / self.overdraws.len() as f64;
        format!(",\"mean_overdraw\":{mean:.2},\"most_overdraw\":{most:.2}")
    }
}
