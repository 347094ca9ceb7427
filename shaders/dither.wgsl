// Dithering. The picture has 8 bits for each channel, so a dark, smooth gradient would show as
// bands of equal colour. Noise that is one step of the sRGB encoding wide breaks the bands up.
//
// The noise does not change with time, so the same frame always gives the same picture.

// The noise is at most this many times as wide as the value that it dithers. Zero therefore gets no
// noise, and black stays black.
const MAX_NOISE_RATIO: f32 = 16.0;

// Returns noise from -0.5 to 0.5 for a pixel. Each `phase` gives a different pattern.
//
// The multipliers are those of the R2 low-discrepancy sequence. They spread the values evenly over
// any small patch of pixels, so the noise has no clumps.
fn pixel_noise(pixel: vec2f, phase: f32) -> f32 {
    return fract(dot(pixel, vec2f(0.7548777, 0.5698403)) + phase) - 0.5;
}

// Returns the size of one 8-bit sRGB step at `color`, in linear light.
fn srgb_step(color: vec3f) -> vec3f {
    // The sRGB curve is a straight line in the dark.
    const DARKEST_STEP: f32 = 1.0 / (255.0 * 12.92);
    // Elsewhere, this is within 12% of the curve's slope, and is cheaper than a power.
    return max(0.0059 * sqrt(color) + 0.003 * color, vec3f(DARKEST_STEP));
}

// Dithers a linear colour that replaces the pixel's colour.
fn dither(color: vec3f, pixel: vec2f) -> vec3f {
    return color + pixel_noise(pixel, 0.0) * min(srgb_step(color), color * MAX_NOISE_RATIO);
}

// Dithers a linear colour with premultiplied alpha, which is blended over the picture. Blending
// rounds the pixel to 8 bits again, which would make new bands. `position` is the fragment's
// built-in position.
fn dither_blended(color: vec4f, position: vec4f) -> vec4f {
    // The size of a step depends on the result of blending, and a shader cannot read the pixel that
    // it blends over. So that pixel is assumed to be a little darker than the fog. In passthrough,
    // the alpha is itself an output, and assuming white keeps its noise to about one step.
    let darker_than_fog = max(0.5 * frame.horizon, vec3f(0.02));
    let behind = mix(vec3f(1.0), darker_than_fog, frame.sky_alpha);
    // Interpolation can round an alpha to just over 1, and `srgb_step` takes a square root.
    let transmittance = saturate(1.0 - color.a);
    let step_size = srgb_step(color.rgb + transmittance * behind);

    // The noise goes into the light that this layer adds. A layer that adds too little, such as the
    // vignette, makes up the rest by varying its alpha. A wholly clear or opaque alpha is kept.
    let color_noise = min(step_size, color.rgb * MAX_NOISE_RATIO);
    let missing_noise = step_size.g - color_noise.g;
    let alpha_noise = min(missing_noise / behind.g, min(color.a, transmittance) * MAX_NOISE_RATIO);

    // The phase depends on the depth, so that stacked layers do not all brighten the same pixels.
    let noise = pixel_noise(position.xy, position.w * 97.37);
    return color + noise * vec4f(color_noise, -alpha_noise);
}
