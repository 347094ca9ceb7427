//! Two-pole filters, in the state-variable form that stays stable while its frequency moves.

use std::f32::consts::{FRAC_1_SQRT_2, PI};

use libm::tanf;

use crate::wave::{RATE, Wave};

struct Bands {
    low: f32,
    middle: f32,
    high: f32,
}

impl Wave {
    /// Removes the frequencies above `hertz`.
    pub fn low_pass(self, hertz: f32) -> Self {
        self.filtered(|_| hertz, FRAC_1_SQRT_2, |bands| bands.low)
    }

    /// Removes the frequencies below `hertz`.
    pub fn high_pass(self, hertz: f32) -> Self {
        self.filtered(|_| hertz, FRAC_1_SQRT_2, |bands| bands.high)
    }

    /// Keeps a band of frequencies around `hertz`. A higher `q` gives a narrower band.
    pub fn band_pass(self, hertz: f32, q: f32) -> Self {
        self.swept_band_pass(|_| hertz, q)
    }

    /// A band-pass filter whose centre frequency is a function of time. Its gain at the centre is
    /// 1.
    pub fn swept_band_pass(self, hertz: impl Fn(f32) -> f32, q: f32) -> Self {
        self.filtered(hertz, q, |bands| bands.middle / q)
    }

    /// Runs a state-variable filter with trapezoidal integration. `hertz` gives the cutoff at each
    /// time, and `pick` selects the low-pass, band-pass or high-pass output.
    fn filtered(self, hertz: impl Fn(f32) -> f32, q: f32, pick: impl Fn(Bands) -> f32) -> Self {
        // These are the states of the filter's two integrators.
        let (mut first, mut second) = (0.0, 0.0);
        self.map(|time, sample| {
            let step = tanf(PI * hertz(time) / RATE);
            let damping = 1.0 / q + step;
            let high = (sample - damping * first - second) / (1.0 + step * damping);
            let middle = first + step * high;
            let low = second + step * middle;
            (first, second) = (middle + step * high, low + step * middle);
            pick(Bands { low, middle, high })
        })
    }
}
