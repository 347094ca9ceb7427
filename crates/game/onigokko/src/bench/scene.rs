//! Any scene's frames, with a player who stands at its start, and then a hot reload of it.

use std::time::Duration;

use onigokko_engine::{Headless, Input, Result};
use onigokko_sim::Pacer;

use super::time::{milliseconds, percentile, timed};
use super::usage;

/// Gives the JSON line.
pub fn time(headless: &mut Headless, warmup: u32, frames: u64) -> Result<String> {
    let first = sorted_times(headless, warmup.max(1).into())?;
    let (times, load) = (sorted_times(headless, frames)?, headless.load());
    headless.reload()?;
    let reloaded = sorted_times(headless, 2)?;
    Ok(format!(
        "{{\"frames\":{frames},\"frame_ms_mean\":{:.4},\"frame_ms_p99\":{:.3},\
         \"longest_frame_ms\":{:.3},\"longest_warmup_ms\":{:.3},\"reload_ms\":{:.3},\
         \"peak_rss_mb\":{:.1},\"draws\":{},\"triangles\":{}}}",
        milliseconds(times.iter().sum()) / frames as f64,
        percentile(&times, 99),
        percentile(&times, 100),
        percentile(&first, 100),
        percentile(&reloaded, 100),
        usage::peak_mebibytes()?,
        load.mesh_draws,
        load.triangles,
    ))
}

fn sorted_times(headless: &mut Headless, frames: u64) -> Result<Vec<Duration>> {
    let frame = |_| {
        let (time, outcome) = timed(|| headless.frame(Pacer::ONE_TICK, Input::default()));
        outcome.map(|()| time)
    };
    let mut times = (0..frames).map(frame).collect::<Result<Vec<_>>>()?;
    times.sort_unstable();
    Ok(times)
}
