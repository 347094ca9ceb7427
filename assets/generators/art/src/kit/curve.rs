//! Curves and sequences. Trigonometry goes through libm, which gives the same bits everywhere.

use std::ops::{Add, Mul, Sub};

use glam::{Vec3, vec3};

pub fn sin(degrees: f32) -> f32 {
    libm::sinf((degrees % 360.0).to_radians())
}

pub fn cos(degrees: f32) -> f32 {
    libm::cosf((degrees % 360.0).to_radians())
}

/// A sine wave with a period of one.
pub fn wave(turns: f32) -> f32 {
    sin(turns * 360.0)
}

/// The level unit vector `degrees` round from +Z toward +X.
pub fn around(degrees: f32) -> Vec3 {
    vec3(sin(degrees), 0.0, cos(degrees))
}

/// Both ends of `count` equal steps from `from` to `to`.
pub fn steps(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |step| from + (to - from) * (step as f32 / count as f32))
}

/// Goes smoothly from 0 to 1 as `value` goes from `from` to `to`.
pub fn ease(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Eases through `(time, value)` keys, holding the first and last values.
pub fn keyed(keys: &[(f32, f32)], time: f32) -> f32 {
    keys.windows(2).fold(keys[0].1, |value, pair| {
        value + (pair[1].1 - pair[0].1) * ease(pair[0].0, pair[1].0, time)
    })
}

/// A Catmull-Rom curve through `points`, cut into `segments`.
pub fn spline<T>(points: &[T], segments: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = points.len() - 1;
    let tangent = |index: usize| {
        let (before, after) = (index.saturating_sub(1), last.min(index + 1));
        (points[after] - points[before]) * (1.0 / (after - before) as f32)
    };
    steps(0.0, last as f32, segments)
        .map(|along| {
            let index = (along as usize).min(last - 1);
            let t = along - index as f32;
            let blend = ease(0.0, 1.0, t);
            points[index] * (1.0 - blend)
                + points[index + 1] * blend
                + (tangent(index) * (1.0 - t) - tangent(index + 1) * t) * (t * (1.0 - t))
        })
        .collect()
}

/// The way that `path` runs at `index`: from the point before to the point after.
pub fn chord<T: Copy + Sub<Output = T>>(path: &[T], index: usize) -> T {
    path[(index + 1).min(path.len() - 1)] - path[index.saturating_sub(1)]
}

/// Three numbers in -1..1 that look random and depend only on `seed`.
pub fn scatter(seed: usize) -> Vec3 {
    Vec3::from_array([1, 2, 3].map(|axis| {
        let mut bits = seed as u32 * 3 + axis;
        for _ in 0..3 {
            bits = bits.wrapping_mul(0x9e37_79b1);
            bits ^= bits >> 15;
        }
        (bits >> 16) as f32 / 32768.0 - 1.0
    }))
}
