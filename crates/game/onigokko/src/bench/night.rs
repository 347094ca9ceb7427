//! The bot's whole night, with each frame timed.

use std::time::Duration;

use onigokko_bot::Bot;
use onigokko_engine::{Headless, Result};
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::{Command, NewGame, Pacer, TICKS_PER_SECOND, night};

use super::time::{milliseconds, percentile, timed};

const MINUTE: usize = 60 * TICKS_PER_SECOND as usize;
const BETWEEN_PICTURES: usize = MINUTE / 6;
const LONGEST: usize = 30 * MINUTE;

/// Gives the JSON line. The bot's own thinking is not timed.
pub fn time(headless: &mut Headless, endless: bool, measures_overdraw: bool) -> Result<String> {
    let (mut bot, mut frames, mut most_oni) =
        (Bot::new(0, Default::default()), Vec::with_capacity(LONGEST), 0);
    let (mut draws, mut triangles, mut overdraws) = (0, 0, Vec::new());
    let mut begin = endless.then(|| Command::Begin(NewGame { endless, ..NewGame::default() }));
    while frames.len() < LONGEST && !headless.wants_to_quit() {
        let sim = headless.sim();
        if night::of(sim).is_none_or(|(night, _)| night.stage.is_over()) {
            break;
        }
        most_oni = most_oni.max(sim.world().query::<&Follow>().iter().len());
        let mut input = bot.input(sim);
        input.commands.extend(begin.take());
        let (time, outcome) = timed(|| headless.frame(Pacer::ONE_TICK, input));
        frames.push(outcome.map(|()| time)?);
        if measures_overdraw && frames.len().is_multiple_of(BETWEEN_PICTURES) {
            overdraws.push(headless.overdraw()?);
        }
        let load = headless.load();
        (draws, triangles) = (draws.max(load.mesh_draws), triangles.max(load.triangles));
    }

    let longest =
        frames.iter().copied().enumerate().skip(1).max_by_key(|it| it.1).unwrap_or_default();
    let minute = |first: usize| &frames[first..frames.len().min(first + MINUTE)];
    let seconds = (0..=frames.len().saturating_sub(MINUTE)).step_by(TICKS_PER_SECOND as usize);
    let first = seconds.max_by_key(|&first| minute(first).iter().sum::<Duration>()).unwrap_or(0);
    let mut busiest = minute(first).to_vec();
    busiest.sort_unstable();
    let overdraw = overdraws.iter().copied().reduce(f64::max).map_or(String::new(), |most| {
        let mean = overdraws.iter().sum::<f64>() / overdraws.len() as f64;
        format!(",\"mean_overdraw\":{mean:.2},\"most_overdraw\":{most:.2}")
    });
    Ok(format!(
        "{{\"frames\":{},\"most_oni\":{most_oni},\"busiest_minute_from_s\":{},\
         \"frame_ms_p50\":{:.3},\"frame_ms_p99\":{:.3},\"frame_ms_max\":{:.3},\
         \"longest_frame_ms\":{:.3},\"longest_frame\":{},\"most_draws\":{draws},\"most_triangles\":{triangles}{overdraw}}}",
        frames.len(),
        first / TICKS_PER_SECOND as usize,
        percentile(&busiest, 50),
        percentile(&busiest, 99),
        percentile(&busiest, 100),
        milliseconds(longest.1),
        longest.0,
    ))
}
