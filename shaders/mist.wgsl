// Mist that lies on the ground, at a height of zero, in banks that drift.

// It is half as dense this many metres up.
const MIST_HALVING: f32 = 0.3;

// Smooth waves from 0 to 1 with a period of 1, at less cost than sines.
fn billow(phase: vec4f) -> vec4f {
    let ramp = abs(fract(phase) * 2.0 - 1.0);
    return ramp * ramp * (3.0 - 2.0 * ramp);
}

// How thick the bank over a spot is, from 0 to 1: four waves, each bent by a longer one.
fn mist_bank(spot: vec2f) -> f32 {
    let along = spot.x * vec4f(0.083, -0.047, 0.131, 0.029) + spot.y * vec4f(0.037, 0.091, -0.103, 0.173);
    let drift = frame.seconds * vec4f(0.011, -0.008, 0.017, 0.013);
    let waves = billow(along * 1.7 + 0.6 * billow(along.yzwx + drift) - 2.0 * drift);
    return smoothstep(0.25, 0.85, dot(waves, vec4f(0.32, 0.3, 0.2, 0.18)));
}

// The share of a surface's light that mist takes on its way to the eye.
fn mist_cover(eye: vec3f, world: vec3f, distance: f32) -> f32 {
    let heights = max(vec2f(eye.y, world.y), vec2f(0.0)) / MIST_HALVING;
    let rise = max(abs(heights.x - heights.y), 1e-2);
    let mean_density = exp2(-min(heights.x, heights.y)) * (1.0 - exp2(-rise)) / (rise * 0.693);
    // The banks are read part of the way to the eye, so that they float and are not painted on.
    let spot = mix(world.xz, eye.xz, min(1.2 / rise, 0.3));
    // What is within reach stays clear.
    let depth = max(distance - 1.2, 0.0) * mean_density * (0.12 + mist_bank(spot));
    return 0.85 * (1.0 - exp2(-0.9 * frame.mist * depth));
}
