//! Curves and sequences. Trigonometry goes through libm, which gives the same bits everywhere.

use std::ops::{Add, Mul, Sub};

use glam::{Vec3, vec3};

/// The sine of an angle in degrees.
pub fn sin(degrees: f32) -> f32 {
    libm::sinf((degrees % 360.0).to_radians())
}

/// The cosine of an angle in degrees.
pub fn cos(degrees: f32) -> f32 {
    libm::cosf((degrees % 360.0).to_radians())
}

/// The sine of an angle in turns. One turn is 360°.
pub fn sin_turns(turns: f32) -> f32 {
    sin(turns * 360.0)
}

/// The horizontal unit vector at a bearing of `degrees`, measured from +Z towards +X.
pub fn from_bearing(degrees: f32) -> Vec3 {
    vec3(sin(degrees), 0.0, cos(degrees))
}

/// `count + 1` evenly spaced values from `from` to `to`, including both ends.
pub fn even_steps(from: f32, to: f32, count: usize) -> impl Iterator<Item = f32> + Clone {
    (0..=count).map(move |step| from + (to - from) * (step as f32 / count as f32))
}

/// Rises smoothly from 0 to 1 as `value` goes from `from` to `to`. `from` may be the greater.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let t = ((value - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// The value at `time` of a curve that eases through `(time, value)` keys. The curve is constant
/// before the first key and after the last.
pub fn keyframed(keys: &[(f32, f32)], time: f32) -> f32 {
    // Each pair of keys adds all of its change once it is past, and none before it begins.
    let (_, mut value) = keys[0];
    for pair in keys.windows(2) {
        let (start_time, start_value) = pair[0];
        let (end_time, end_value) = pair[1];
        value += (end_value - start_value) * smoothstep(start_time, end_time, time);
    }
    value
}

/// Samples a Catmull-Rom spline through `points`, and returns `segments + 1` points.
pub fn spline<T>(points: &[T], segments: usize) -> Vec<T>
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let last = points.len() - 1;
    let tangent = |index: usize| {
        let (before, after) = (index.saturating_sub(1), last.min(index + 1));
        (points[after] - points[before]) * (1.0 / (after - before) as f32)
    };
    even_steps(0.0, last as f32, segments)
        .map(|along| {
            let index = (along as usize).min(last - 1);
            let t = along - index as f32;
            // This is cubic Hermite interpolation, written as an eased blend plus a tangent term.
            let blend = smoothstep(0.0, 1.0, t);
            points[index] * (1.0 - blend)
                + points[index + 1] * blend
                + (tangent(index) * (1.0 - t) - tangent(index + 1) * t) * (t * (1.0 - t))
        })
        .collect()
}

/// The direction of `path` at `index`, not normalised. It runs from the previous point to the next.
pub fn tangent_at<T: Copy + Sub<Output = T>>(path: &[T], index: usize) -> T {
    path[(index + 1).min(path.len() - 1)] - path[index.saturating_sub(1)]
}

/// A pseudo-random vector that depends only on `seed`. Each component is in −1..1.
pub fn random_vec3(seed: usize) -> Vec3 {
    Vec3::from_array([1, 2, 3].map(|axis| {
        // Hash the seed and the axis with three rounds of multiply and xorshift.
        let mut bits = seed as u32 * 3 + axis;
        for _ in 0..3 {
            bits = bits.wrapping_mul(0x9e37_79b1);
            bits ^= bits >> 15;
        }
        let top_16_bits = bits >> 16;
        top_16_bits as f32 / 32768.0 - 1.0
    }))
}
