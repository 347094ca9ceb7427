//! Shrinks the picture while the GPU still has a little time to spare, and grows it back with care.

use std::time::Duration;

/// Shares of the display's period. The runtime's compositor needs the GPU too.
const TOO_BUSY: f32 = 0.85;
const COMFORTABLE: f32 = 0.75;
/// The scale moves in tenths.
const FULL: u8 = 10;
/// The GPU's times are this many frames old, so a change shows only after them.
const LAG: u32 = 3;
/// A step up waits for so many frames in a row that it would have fitted.
const PATIENCE: u32 = 180;

pub struct AdaptiveResolution {
    tenths: u8,
    /// The display's own period.
    budget: Duration,
    /// Frames in a row that were given a multiple of the budget, though they fitted in it.
    frames_held_back: u32,
    /// The share of it that the frame before took. One slow frame alone is no trend.
    last_load: f32,
    frames_at_this_scale: u32,
    calm_frames: u32,
}

impl Default for AdaptiveResolution {
    fn default() -> Self {
        Self {
            tenths: FULL,
            budget: Duration::MAX,
            frames_held_back: 0,
            last_load: 0.0,
            frames_at_this_scale: 0,
            calm_frames: 0,
        }
    }
}

impl AdaptiveResolution {
    /// The share of the width and height to draw the next frame at, from `least` to 1.
    pub fn next_scale(&mut self, gpu: Duration, period: Duration, least: f32) -> f32 {
        if !period.is_zero() {
            self.follow(period, gpu);
        }
        self.frames_at_this_scale = self.frames_at_this_scale.saturating_add(1);
        let load =
            if self.frames_at_this_scale < LAG { 0.0 } else { gpu.div_duration_f32(self.budget) };
        let (lasting, tenths) =
            (load.min(std::mem::replace(&mut self.last_load, load)), f32::from(self.tenths));
        // The time goes about as the area does.
        let has_room = load * ((tenths + 1.0) / tenths).powi(2) < COMFORTABLE;
        self.calm_frames = if has_room { self.calm_frames.saturating_add(1) } else { 0 };
        let wanted = match lasting > TOO_BUSY {
            true => (tenths * (COMFORTABLE / lasting).sqrt()) as u8,
            false => self.tenths + u8::from(self.calm_frames >= PATIENCE),
        };

        let wanted = wanted.max((least * f32::from(FULL)).round() as u8).min(FULL);
        if wanted != self.tenths {
            tracing::debug!("the render scale is now {}%", wanted * 10);
            *self = Self { tenths: wanted, budget: self.budget, ..Self::default() };
        }
        f32::from(self.tenths) / f32::from(FULL)
    }

    /// A runtime multiplies the period once frames are late, and that is no room to grow into. Any
    /// other change is the display's, and so is a multiple that lasts while frames are on time.
    fn follow(&mut self, period: Duration, gpu: Duration) {
        let times = period.div_duration_f32(self.budget);
        let is_a_multiple = times > 1.5 && (times - times.round()).abs() < 0.05;
        let is_held_back = is_a_multiple && gpu.div_duration_f32(self.budget) < TOO_BUSY;
        self.frames_held_back = if is_held_back { self.frames_held_back + 1 } else { 0 };
        if !is_a_multiple || self.frames_held_back >= PATIENCE {
            self.budget = period;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: f32 = 11.1;

    /// Plays frames that would each take so many milliseconds at full size, on a GPU whose times come
    /// two frames late and a runtime that halves the rate when it must. Gives each scale and time.
    fn play(full_size: impl IntoIterator<Item = f32>) -> Vec<(f32, f32)> {
        let (mut resolution, mut scale, mut frames) =
            (AdaptiveResolution::default(), 1.0_f32, Vec::new());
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
            let (mut resolution, mut scale) = (AdaptiveResolution::default(), 1.0);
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
        assert!(play([7.0, 7.0, 7.0, 7.0, 40.0, 7.0, 7.0, 7.0, 7.0]).iter().all(|it| it.0 == 1.0));
        assert_eq!(play([5.0; 3].into_iter().chain([500.0; 20]))[22].0, 0.6);
    }
}
