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
    pub fn below(self, hertz: f32) -> Self {
        self.filtered(|_| hertz, FRAC_1_SQRT_2, |bands| bands.low)
    }

    pub fn above(self, hertz: f32) -> Self {
        self.filtered(|_| hertz, FRAC_1_SQRT_2, |bands| bands.high)
    }

    /// The band around `hertz`, which is narrower as `q` is higher.
    pub fn around(self, hertz: f32, q: f32) -> Self {
        self.swept(|_| hertz, q)
    }

    /// A band that moves with time.
    pub fn swept(self, hertz: impl Fn(f32) -> f32, q: f32) -> Self {
        self.filtered(hertz, q, |bands| bands.middle / q)
    }

    fn filtered(self, hertz: impl Fn(f32) -> f32, q: f32, pick: impl Fn(Bands) -> f32) -> Self {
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
