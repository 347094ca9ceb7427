//! Benchmarks the frames of any scene while the player stands still, and then a hot reload of it.

use std::time::Duration;

use onigokko_engine::{Headless, Input, Result};
use onigokko_sim::Pacer;

use super::time::{milliseconds, percentile_ms, timed};
use super::usage;

/// Runs the benchmark, and returns the results as a line of JSON.
///
/// It runs `warmup` frames (at least one), then `frames` measured frames, and then reloads the
/// scene. The cost of the reload is taken as the longer of the next two frames.
pub fn measure(headless: &mut Headless, warmup: u32, frames: u64) -> Result<String> {
    let warmup_times = sorted_times(headless, warmup.max(1).into())?;
    let times = sorted_times(headless, frames)?;
    let draw_stats = headless.draw_stats();

    headless.reload()?;
    let reload_times = sorted_times(headless, 2)?;

    Ok(format!(
        "{{\"frames\":{frames},\"frame_ms_mean\":{:.4},\"frame_ms_p99\":{:.3},\
         \"longest_frame_ms\":{:.3},\"longest_warmup_ms\":{:.3},\"reload_ms\":{:.3},\
         \"peak_rss_mb\":{:.1},\"draws\":{},\"triangles\":{}}}",
        milliseconds(times.iter().sum()) / frames as f64,
        percentile_ms(&times, 99),
        percentile_ms(&times, 100),
        percentile_ms(&warmup_times, 100),
        percentile_ms(&reload_times, 100),
        usage::peak_mebibytes()?,
        draw_stats.mesh_draws,
        draw_stats.triangles,
    ))
}

/// Runs `frames` frames with no input, and returns their times in ascending order.
fn sorted_times(headless: &mut Headless, frames: u64) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for _ in 0..frames {
        let (time, outcome) = timed(|| headless.frame(Pacer::ONE_TICK, Input::default()));
        outcome?;
        times.push(time);
    }
    times.sort_unstable();
    Ok(times)
}
