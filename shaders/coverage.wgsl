// Alpha to coverage: chooses which of a pixel's four samples an alpha-masked material covers.
//
// The shader computes the sample mask itself. The pipeline's own alpha to coverage would also write
// the coverage to the picture's alpha, and the real room would show through in passthrough.

// Vulkan's standard positions of the four samples, in pixels from the pixel's centre.
const SAMPLE_OFFSETS_X = vec4f(-0.125, 0.375, -0.375, 0.125);
const SAMPLE_OFFSETS_Y = vec4f(-0.375, -0.125, 0.125, 0.375);

// The cutoff with which the opaque texels of a blended material are drawn. It must match the
// renderer's material.rs.
const SOLID_ALPHA: f32 = 0.98;

// For each sample, how far its alpha is above the cutoff. The alpha is extrapolated from the
// pixel's centre by its derivatives, so the mask's edge is as sharp and smooth as a triangle's.
fn margins_over_cutoff(alpha: f32, cutoff: f32) -> vec4f {
    return alpha + dpdx(alpha) * SAMPLE_OFFSETS_X + dpdy(alpha) * SAMPLE_OFFSETS_Y - cutoff;
}

// For each sample, a number that is positive if the sample is covered. On average, the covered
// samples make up `fraction` of the pixel. They are taken in order, starting at `first_sample`.
fn margins_for_fraction(fraction: f32, first_sample: u32, pixel: vec2f) -> vec4f {
    let ranks = vec4f((vec4u(0u, 1u, 2u, 3u) - first_sample) & vec4u(3u));
    // The noise gives the fractions that lie between whole samples. It is narrowed slightly, so
    // that 0 covers no sample and 1 covers them all.
    let thresholds = (ranks + 0.5 + 0.98 * pixel_noise(pixel, 0.0)) / 4.0;
    return fraction - thresholds;
}

// Returns 0 where a map's texels are at least a pixel wide, rising to 1 where a pixel spans two
// texels. `texel` is the fragment's position in the map, in texels.
fn minification(texel: vec2f) -> f32 {
    let texels_per_pixel = max(length(dpdx(texel)), length(dpdy(texel)));
    return saturate(texels_per_pixel - 1.0);
}

// Returns a bit for each sample that a masked fragment covers. `map_alpha` is the colour map's
// alpha.
//
// Up close, each sample is tested against the material's cutoff. Far away, mipmaps average leaves
// with their gaps, and sparse foliage would fall below the cutoff and vanish. That average is the
// fraction of the pixel that the leaves cover, so there it is used as the coverage.
fn covered_samples(in: MeshVaryings, map_alpha: f32) -> u32 {
    let near = margins_over_cutoff(in.color.a * map_alpha, material.cutoff);
    let far = margins_for_fraction(map_alpha, in.flags >> FIRST_SAMPLE_SHIFT, in.clip.xy);

    // The average is the coverage only if the cutoff separates the map's clear texels from its
    // opaque ones.
    let cuts_map = has_flag(COLOR_MAP) && material.cutoff > 0.0 && material.cutoff < SOLID_ALPHA * in.color.a;
    let margins = mix(near, far, minification(color_map_texel(in)) * f32(cuts_map));
    let samples = dot(select(vec4u(0u), vec4u(1u, 2u, 4u, 8u), margins >= vec4f(0.0)), vec4u(1u));
    // A cutoff of zero keeps every sample, even where the extrapolated alpha is negative.
    return select(samples, 15u, material.cutoff <= 0.0);
}
