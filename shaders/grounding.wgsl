// Grounding shadows: soft shadows that fall straight down, and show how high an object is above the
// surface below it. caster.wgsl draws the map and describes its channels.
//
// Three mip levels of the map give a tight, a medium and a wide shadow. The vertical gap between
// the receiving surface and the caster decides how much each one contributes.

@group(0) @binding(4) var shadow_map: texture_2d_array<f32>;
@group(0) @binding(5) var shadow_sampler: sampler;

// The width and height of mip level 0. It must match `MAP_SIZE` in the renderer's cascades.rs.
const SHADOW_MAP_SIZE: f32 = 1024.0;

// Reads one mip level of one cascade of the grounding shadow map, with bilinear filtering.
fn sample_shadow_bilinear(uv: vec2f, cascade: u32, mip: f32) -> vec4f {
    return textureSampleLevel(shadow_map, shadow_sampler, uv, cascade, mip);
}

// Filters with a cubic B-spline, built from four bilinear taps, so that coarse texels do not show.
fn sample_shadow_bicubic(uv: vec2f, cascade: u32, mip: f32) -> vec4f {
    let mip_size = SHADOW_MAP_SIZE / exp2(mip);
    let texel_position = uv * mip_size - 0.5;
    let t = fract(texel_position);
    let s = 1.0 - t;

    // The spline weights four texels on each axis. A bilinear tap that is placed between two of
    // them, in the ratio of their weights, reads both at once. `low` is that place for the first
    // pair, and `high` for the second. `low_weight` is the first pair's total weight.
    let first_weight = s * s * s / 6.0;
    let last_weight = t * t * t / 6.0;
    let low_weight = first_weight + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    let low = (floor(texel_position) + 0.5 - first_weight / low_weight) / mip_size;
    let high = (floor(texel_position) + 1.5 + last_weight / (1.0 - low_weight)) / mip_size;

    let low_row = mix(
        sample_shadow_bilinear(vec2f(high.x, low.y), cascade, mip),
        sample_shadow_bilinear(low, cascade, mip),
        low_weight.x,
    );
    let high_row = mix(
        sample_shadow_bilinear(high, cascade, mip),
        sample_shadow_bilinear(vec2f(low.x, high.y), cascade, mip),
        low_weight.x,
    );
    return mix(high_row, low_row, low_weight.y);
}

// Decodes a texel of the shadow map. Returns the metres from the shaded surface up to the moving
// caster (x) and up to the fixed caster (y). `receiver_height` is the surface's height in metres
// above the cascade's middle.
fn gaps_to_casters(texel: vec4f, receiver_height: f32) -> vec2f {
    // `ga` holds the moving and the fixed height, and `rb` their coverages. Filtering scales each
    // height by its coverage, so divide the coverage out.
    let heights = texel.ga / max(texel.rb, vec2f(1e-4));
    // Make both heights relative to the cascade's middle, which is at 0.5. The map stores a moving
    // caster's height as 1 minus the height, so its sign is flipped.
    let from_middle = vec2f(0.5 - heights.x, heights.y - 0.5);
    return from_middle * 2.0 * SHADOW_HALF_HEIGHT - receiver_height;
}

// The shadow map at one point, at three widths of blur.
struct ShadowSamples {
    tight: vec4f,
    medium: vec4f,
    wide: vec4f,
}

// Samples the shadow map at three widths of blur: at `wide_mip`, and at two and four levels finer.
//
// The finer levels matter only for moving casters. They are skipped if the surface does not receive
// those shadows, or once a level shows no moving caster.
fn sample_shadow_widths(uv: vec2f, cascade: u32, wide_mip: f32, receives_moving: bool) -> ShadowSamples {
    var wide = vec4f(0.0);
    var medium = wide;
    var tight = wide;
    var mip = wide_mip;
    // With a loop, the driver compiles only one copy of the bicubic filter.
    loop {
        // `tight` always holds the latest sample. The first is also kept as `wide`, and the second
        // as `medium`.
        tight = sample_shadow_bicubic(uv, cascade, mip);
        wide = select(wide, tight, mip == wide_mip);
        medium = select(medium, tight, mip == wide_mip - 2.0);
        continuing {
            mip -= 2.0;
            break if mip < 0.0 || !receives_moving || tight.r == 0.0;
        }
    }
    return ShadowSamples(tight, medium, wide);
}

// Returns the fraction of light that the casters in one cascade let through to a point.
//
// A fixed caster gives one wide, soft shadow. A moving caster gives three shadows (tight, medium
// and wide), each of which fades as the gap up to the caster grows. The result is the product of
// the light that all four let through. `receives_moving` says whether moving casters shade this
// surface.
fn cascade_light(world: vec3f, cascade: u32, receives_moving: bool) -> f32 {
    // `placement` holds the cascade's centre (xy), its scale (z) and the height of its middle (w).
    let placement = select(frame.cascades[0], frame.cascades[1], cascade == 1u);
    let uv = (world.xz - placement.xy) * placement.z * 0.5 + 0.5;
    let height = world.y - placement.w;

    // The far cascade's texels are four times as large, so the same blur is two mip levels lower.
    let wide_mip = 4.0 - 2.0 * f32(cascade);
    let coarse = sample_shadow_bilinear(uv, cascade, wide_mip);
    // One cheap tap rejects the points that have no caster nearby. The moving casters' coverage (r)
    // counts only if the surface receives their shadows. The fixed casters' (b) always counts.
    if coarse.r * f32(receives_moving) + coarse.b == 0.0 {
        return 1.0;
    }
    let samples = sample_shadow_widths(uv, cascade, wide_mip, receives_moving);

    // Fixed casters have only the wide shadow, which weakens under a high roof.
    let wide_gaps = gaps_to_casters(samples.wide, height);
    let fixed_gap = wide_gaps.y;
    // A caster must be a little above the surface, so that scenery does not shade its own top.
    let fixed_coverage = samples.wide.b * smoothstep(0.03, 0.3, fixed_gap);
    // Full coverage takes away half of the light, or a quarter under a caster 5 m or more above.
    let fixed_light = 1.0 - 0.5 * fixed_coverage * (1.0 - 0.5 * smoothstep(1.5, 5.0, fixed_gap));
    if !receives_moving || samples.wide.r == 0.0 {
        return fixed_light;
    }

    // Moving casters have all three. Each vector below holds the tight, medium and wide values.
    let gap = vec3f(gaps_to_casters(samples.tight, height).x, gaps_to_casters(samples.medium, height).x, wide_gaps.x);
    let caster_is_above = smoothstep(vec3f(-0.05), vec3f(-0.02), gap);
    // The tight shadow is gone at a gap of 9 cm, the medium one at 1.5 m, and the wide one at 9 m.
    let gap_fade = 1.0 - smoothstep(vec3f(0.01, 0.05, 2.0), vec3f(0.09, 1.5, 9.0), gap);
    // The most light that each shadow takes away. The wide one is faint while the caster is low,
    // where the other two are strong.
    let strength = vec3f(0.6, 0.7, mix(0.2, 0.55, smoothstep(0.05, 0.45, gap.z)));
    // Low coverage is boosted, so that a caster as small as a ball still shows from high up.
    let blurred_coverage = vec2f(samples.medium.r, samples.wide.r);
    let boosted_coverage = 1.0 - pow(1.0 - blurred_coverage * 0.999, vec2f(1.5, 2.5));
    let coverage = vec3f(samples.tight.r, boosted_coverage);

    // A table or a floor between the moving caster and the surface intercepts the shadow. That is
    // either a fixed caster which is lower than the moving one, or a floor of the level.
    let is_fixed_caster_lower = smoothstep(-0.1, -0.03, gap.z - fixed_gap);
    let intercepted = max(fixed_coverage * is_fixed_caster_lower, floor_occlusion(world, gap.z));
    let moving_light = 1.0 - coverage * strength * gap_fade * caster_is_above * (1.0 - intercepted);
    return fixed_light * moving_light.x * moving_light.y * moving_light.z;
}

// Whether a point is inside a rectangle. `bounds` holds the minimum corner in xy and the maximum
// corner in zw.
fn is_within(point: vec2f, bounds: vec4f) -> bool {
    return all(point > bounds.xy) && all(point < bounds.zw);
}

// Returns the fraction of light that grounding shadows let through to a surface. Only surfaces that
// face up are darkened. `receives_moving` says whether moving casters shade this surface.
fn grounding_light(world: vec3f, normal: vec3f, receives_moving: bool) -> f32 {
    let faces_up = smoothstep(0.2, 0.7, normal.y);

    // The point in the near cascade (xy) and in the far one (zw), from -1 to 1.
    let centres = vec4f(frame.cascades[0].xy, frame.cascades[1].xy);
    let scales = vec4f(frame.cascades[0].zz, frame.cascades[1].zz);
    let in_cascades = (world.xzxz - centres) * scales;
    // Toward their edges, the near cascade (x) fades into the far one, and the far one (y) fades out.
    let edge_fade = 1.0 - smoothstep(vec2f(0.85), vec2f(0.95), max(abs(in_cascades.xz), abs(in_cascades.yw)));
    let reads_near = edge_fade.x > 0.0 && is_within(in_cascades.xy, frame.shadow_bounds[0]);
    let reads_far = edge_fade.x < 1.0 && is_within(in_cascades.zw, frame.shadow_bounds[1]);

    var shadow = 0.0;
    if faces_up * edge_fade.y > 0.0 && (reads_near || reads_far) {
        // Blend the near cascade (0), the far one (1), or both. With a loop, the driver compiles
        // only one copy of `cascade_light`.
        var cascade = select(1u, 0u, reads_near);
        loop {
            let weight = select(1.0 - edge_fade.x, edge_fade.x, cascade == 0u);
            shadow += weight * (1.0 - cascade_light(world, cascade, receives_moving));
            continuing {
                cascade++;
                break if cascade > select(0u, 1u, reads_far);
            }
        }
    }
    return 1.0 - shadow * faces_up * edge_fade.y;
}
