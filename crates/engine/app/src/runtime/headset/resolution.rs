//! Dynamic resolution: lowers the render scale before frames are missed, and raises it slowly.
//!
//! A frame's *load* is its GPU time as a fraction of the display's refresh period.

use std::time::Duration;

/// Above this load the scale drops. It is under 1 because the compositor needs the GPU too.
const MAX_LOAD: f32 = 0.85;
/// The load that a change of scale aims for.
const TARGET_LOAD: f32 = 0.75;
/// The scale moves in tenths, so this is 100%.
const FULL_SCALE: u8 = 10;
/// GPU timings arrive this many frames late, so a new scale cannot be judged any sooner.
const TIMING_LAG_FRAMES: u32 = 3;
/// The scale rises only after this many frames in a row would have fitted at the higher scale.
const FRAMES_BEFORE_RAISING: u32 = 180;

pub struct AdaptiveResolution {
    /// The current scale, in tenths.
    tenths: u8,
    /// The display's true refresh period.
    budget: Duration,
    /// Consecutive frames that fitted the budget while the runtime ran at a multiple of it.
    throttled_frames: u32,
    /// The previous frame's load. It takes two slow frames in a row to lower the scale.
    last_load: f32,
    frames_at_this_scale: u32,
    /// Consecutive frames that would have fitted at the next higher scale.
    frames_with_headroom: u32,
}

impl Default for AdaptiveResolution {
    fn default() -> Self {
        Self {
            tenths: FULL_SCALE,
            budget: Duration::MAX,
            throttled_frames: 0,
            last_load: 0.0,
            frames_at_this_scale: 0,
            frames_with_headroom: 0,
        }
    }
}

impl AdaptiveResolution {
    /// The fraction of the width and height at which to draw the next frame, from `min_scale` to 1.
    ///
    /// The scale moves in tenths. It drops at once after two slow frames in a row, and rises by one
    /// tenth after a long run of fast ones. `period` is the frame period that the runtime reports.
    pub fn next_scale(&mut self, gpu_time: Duration, period: Duration, min_scale: f32) -> f32 {
        if !period.is_zero() {
            self.update_budget(period, gpu_time);
        }

        self.frames_at_this_scale = self.frames_at_this_scale.saturating_add(1);
        // The load is the GPU time as a fraction of the display's refresh period. GPU timings
        // arrive a few frames late, so just after a change of scale they still describe the old
        // scale. The load counts as zero until then.
        let load = if self.frames_at_this_scale < TIMING_LAG_FRAMES {
            0.0
        } else {
            gpu_time.div_duration_f32(self.budget)
        };
        // Taking the lower of two frames' loads ignores a single slow frame.
        let sustained_load = load.min(self.last_load);
        self.last_load = load;

        // GPU time is roughly proportional to the area, which is the square of the scale.
        let tenths = f32::from(self.tenths);
        let load_at_next_scale = load * ((tenths + 1.0) / tenths).powi(2);
        let has_headroom = load_at_next_scale < TARGET_LOAD;
        self.frames_with_headroom =
            if has_headroom { self.frames_with_headroom.saturating_add(1) } else { 0 };
        let wanted = if sustained_load > MAX_LOAD {
            // Drop straight to the scale that would give the target load.
            (tenths * (TARGET_LOAD / sustained_load).sqrt()) as u8
        } else if self.frames_with_headroom >= FRAMES_BEFORE_RAISING {
            self.tenths + 1
        } else {
            self.tenths
        };

        let min_tenths = (min_scale * f32::from(FULL_SCALE)).round() as u8;
        let wanted = wanted.max(min_tenths).min(FULL_SCALE);
        if wanted != self.tenths {
            tracing::debug!("the render scale is now {}%", wanted * 10);
            *self = Self { tenths: wanted, budget: self.budget, ..Self::default() };
        }
        f32::from(self.tenths) / f32::from(FULL_SCALE)
    }

    /// Updates `budget`, the estimate of the display's true refresh period, from the `period` that
    /// the runtime reports.
    ///
    /// A new period is normally accepted at once. The exception is a whole multiple of the budget,
    /// because that is how a runtime throttles a late program, and the extra time must not count as
    /// headroom. A multiple is accepted only after [`FRAMES_BEFORE_RAISING`] frames in a row that
    /// fitted the old budget, which shows that lateness is not the cause.
    fn update_budget(&mut self, period: Duration, gpu_time: Duration) {
        let ratio = period.div_duration_f32(self.budget);
        // A multiple is a ratio within 0.05 of 2, 3 or a higher whole number.
        let is_multiple = ratio > 1.5 && (ratio - ratio.round()).abs() < 0.05;
        let is_multiple_while_on_time =
            is_multiple && gpu_time.div_duration_f32(self.budget) < MAX_LOAD;
        self.throttled_frames =
            if is_multiple_while_on_time { self.throttled_frames + 1 } else { 0 };

        if !is_multiple || self.throttled_frames >= FRAMES_BEFORE_RAISING {
            self.budget = period;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: f32 = 11.1;

    /// Simulates frames with the given GPU times at full scale, in milliseconds. Timings arrive two
    /// frames late, and the runtime throttles late frames. Returns each frame's scale and time.
    fn play(full_size: impl IntoIterator<Item = f32>) -> Vec<(f32, f32)> {
        let mut resolution = AdaptiveResolution::default();
        let mut scale = 1.0_f32;
        let mut frames = Vec::new();
        for milliseconds in full_size {
            frames.push((scale, milliseconds * (0.1 + 0.9 * scale * scale)));
            let (_, known) = frames[frames.len().saturating_sub(3)];
            let [gpu, period] = [known, PERIOD * (known / PERIOD).ceil()]
                .map(|milliseconds| Duration::from_secs_f32(milliseconds / 1000.0));
            scale = resolution.next_scale(gpu, period, 0.6);
        }
        frames
    }

    #[test]
    fn a_horde_that_doubles_the_work_misses_no_frame_and_the_picture_comes_back_after_it() {
        let rising = (0..500_u16).map(|frame| 7.0 + f32::from(frame) * 0.024);
        let frames = play(rising.chain([7.0; 1000]));
        assert!(frames.iter().all(|&(_, time)| time < PERIOD));
        assert_eq!([0, 499, 1499].map(|frame| frames[frame].0), [1.0, 0.6, 1.0]);
    }

    #[test]
    fn a_sudden_load_is_met_in_four_frames_and_the_scale_then_holds_still() {
        let frames = play([7.0; 10].into_iter().chain([14.0; 2000]));
        assert!(frames[14..].iter().all(|&(scale, time)| scale == 0.7 && time < PERIOD));
    }

    #[test]
    fn a_slower_refresh_rate_gives_the_picture_its_size_back() {
        for (fast, slow) in [(120.0, 72.0), (144.0, 72.0)] {
            let mut resolution = AdaptiveResolution::default();
            let mut scale = 1.0;
            let scales = [fast, slow].map(|hertz| {
                for _ in 0..2000 {
                    let [gpu, period] =
                        [0.009 * scale * scale, 1.0 / hertz].map(Duration::from_secs_f32);
                    scale = resolution.next_scale(gpu, period, 0.6);
                }
                scale
            });
            assert!(scales[0] < 0.9 && scales[1] == 1.0, "{scales:?}");
        }
    }

    #[test]
    fn one_slow_frame_changes_nothing_and_a_hopeless_load_stops_at_the_least() {
        assert!(
            play([7.0, 7.0, 7.0, 7.0, 40.0, 7.0, 7.0, 7.0, 7.0])
                .iter()
                .all(|&(scale, _)| scale == 1.0)
        );
        assert_eq!(play([5.0; 3].into_iter().chain([500.0; 20]))[22].0, 0.6);
    }
}
