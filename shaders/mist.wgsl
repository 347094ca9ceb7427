// Drifting banks of mist over the ground, which is assumed to be at a height of zero.

// The mist's density halves with every this many metres of height.
const MIST_HALF_HEIGHT: f32 = 0.3;

// Returns smooth waves from 0 to 1 with a period of 1. They are cheaper than sines.
fn smooth_wave(phase: vec4f) -> vec4f {
    let ramp = abs(fract(phase) * 2.0 - 1.0);
    return ramp * ramp * (3.0 - 2.0 * ramp);
}

// Returns the density of the mist bank over a point, from 0 to 1. It is a sum of four waves, each
// distorted by a longer one.
fn mist_bank_density(point: vec2f) -> f32 {
    // Each component is one wave, with its own direction and speed. The numbers are arbitrary, and
    // chosen so that the pattern does not visibly repeat.
    let phases = point.x * vec4f(0.083, -0.047, 0.131, 0.029) + point.y * vec4f(0.037, 0.091, -0.103, 0.173);
    let drift = frame.seconds * vec4f(0.011, -0.008, 0.017, 0.013);
    let waves = smooth_wave(phases * 1.7 + 0.6 * smooth_wave(phases.yzwx + drift) - 2.0 * drift);
    return smoothstep(0.25, 0.85, dot(waves, vec4f(0.32, 0.3, 0.2, 0.18)));
}

// Returns the fraction of a surface's light that mist absorbs on the way to the eye.
fn mist_opacity(eye: vec3f, world: vec3f, distance: f32) -> f32 {
    // The heights of the eye (x) and of the surface (y), in units over which the density halves.
    let heights = max(vec2f(eye.y, world.y), vec2f(0.0)) / MIST_HALF_HEIGHT;
    let rise = max(abs(heights.x - heights.y), 1e-2);
    // The mean of 2^-height along the ray, from its integral.
    const LN_2: f32 = 0.693;
    let mean_density = exp2(-min(heights.x, heights.y)) * (1.0 - exp2(-rise)) / (rise * LN_2);

    // Sample the banks a little way along the ray toward the eye, so that they seem to float above
    // the ground. The point is where the ray's height has changed by 1.2 of the units above, but at
    // most 30% of the way to the eye.
    let point = mix(world.xz, eye.xz, min(1.2 / rise, 0.3));
    // The amount of mist along the ray. The 1.2 m nearest the eye stay clear, and a thin haze of
    // 0.12 remains between the banks.
    let optical_depth = max(distance - 1.2, 0.0) * mean_density * (0.12 + mist_bank_density(point));
    // Absorption is exponential, and even the thickest mist hides only 85% of a surface.
    return 0.85 * (1.0 - exp2(-0.9 * frame.mist * optical_depth));
}
