// Reads grounding shadows from the map that caster.wgsl draws. Three of its levels give three
// widths of shadow, and the gap up to the caster decides how much each counts.

@group(0) @binding(4) var shadow_map: texture_2d_array<f32>;
@group(0) @binding(5) var shadow_sampler: sampler;

const SHADOW_TEXELS: f32 = 1024.0;

fn shadow_tap(uv: vec2f, cascade: u32, level: f32) -> vec4f {
    return textureSampleLevel(shadow_map, shadow_sampler, uv, cascade, level);
}

// A cubic B-spline from four bilinear taps, so that coarse texels do not show.
fn smooth_shadow_tap(uv: vec2f, cascade: u32, level: f32) -> vec4f {
    let texels = SHADOW_TEXELS / exp2(level);
    let at = uv * texels - 0.5;
    let t = fract(at);
    let s = 1.0 - t;
    let first = s * s * s / 6.0;
    let last = t * t * t / 6.0;
    let low_weight = first + 2.0 / 3.0 - t * t * (1.0 - 0.5 * t);
    let low = (floor(at) + 0.5 - first / low_weight) / texels;
    let high = (floor(at) + 1.5 + last / (1.0 - low_weight)) / texels;
    let near = mix(shadow_tap(vec2f(high.x, low.y), cascade, level), shadow_tap(low, cascade, level), low_weight.x);
    let far = mix(shadow_tap(high, cascade, level), shadow_tap(vec2f(low.x, high.y), cascade, level), low_weight.x);
    return mix(far, near, low_weight.y);
}

// Metres from `height` up to the moving caster, and up to the fixed one.
fn gaps(texel: vec4f, height: f32) -> vec2f {
    let heights = texel.ga / max(texel.rb, vec2f(1e-4));
    return (vec2f(0.5 - heights.x, heights.y - 0.5) * 2.0 * SHADOW_HALF_HEIGHT) - height;
}

fn cascade_light(world: vec3f, cascade: u32, takes_moving: bool) -> f32 {
    let volume = select(frame.cascades[0], frame.cascades[1], cascade == 1u);
    let uv = (world.xz - volume.xy) * volume.z * 0.5 + 0.5;
    let height = world.y - volume.w;
    // The far cascade's texels are four times the size, which is two levels.
    let wide_level = 4.0 - 2.0 * f32(cascade);
    let any = shadow_tap(uv, cascade, wide_level);
    if any.r * f32(takes_moving) + any.b == 0.0 {
        return 1.0;
    }

    // Each width is two levels finer than the last, and is empty where that is. In a loop there is one
    // copy of the taps to compile.
    var wide = vec4f(0.0);
    var medium = wide;
    var tight = wide;
    var level = wide_level;
    loop {
        tight = smooth_shadow_tap(uv, cascade, level);
        wide = select(wide, tight, level == wide_level);
        medium = select(medium, tight, level == wide_level - 2.0);
        continuing {
            level -= 2.0;
            break if level < 0.0 || !takes_moving || tight.r == 0.0;
        }
    }
    let wide_gaps = gaps(wide, height);
    let roofed = wide.b * smoothstep(0.03, 0.3, wide_gaps.y);
    var light = 1.0 - 0.5 * roofed * (1.0 - 0.5 * smoothstep(1.5, 5.0, wide_gaps.y));
    if !takes_moving || wide.r == 0.0 {
        return light;
    }

    let gap = vec3f(gaps(tight, height).x, gaps(medium, height).x, wide_gaps.x);
    let above = smoothstep(vec3f(-0.05), vec3f(-0.02), gap);
    let near = 1.0 - smoothstep(vec3f(0.01, 0.05, 2.0), vec3f(0.09, 0.7, 9.0), gap);
    let strength = vec3f(0.6, 0.62, mix(0.2, 0.55, smoothstep(0.05, 0.45, gap.z)));
    // Thin cover is lifted, so that something as small as a ball still shows from high up.
    let cover = vec3f(tight.r, 1.0 - pow(1.0 - vec2f(medium.r, wide.r) * 0.999, vec2f(1.5, 2.5)));
    // A table between the caster and here has caught the shadow already.
    let caught = max(roofed * smoothstep(-0.1, -0.03, gap.z - wide_gaps.y), floor_between(world, gap.z));
    let shade = 1.0 - cover * strength * near * above * (1.0 - caught);
    return light * shade.x * shade.y * shade.z;
}

fn is_within(place: vec2f, bounds: vec4f) -> bool {
    return all(place > bounds.xy) && all(place < bounds.zw);
}

// The share of light that reaches an upward-facing surface.
fn grounding(world: vec3f, normal: vec3f, takes_moving: bool) -> f32 {
    let upward = smoothstep(0.2, 0.7, normal.y);
    let places = (world.xzxz - vec4f(frame.cascades[0].xy, frame.cascades[1].xy)) * vec4f(frame.cascades[0].zz, frame.cascades[1].zz);
    let inside = 1.0 - smoothstep(vec2f(0.85), vec2f(0.95), max(abs(places.xz), abs(places.yw)));
    let reads_near = inside.x > 0.0 && is_within(places.xy, frame.shadow_bounds[0]);
    let reads_far = inside.x < 1.0 && is_within(places.zw, frame.shadow_bounds[1]);
    var shade = 0.0;
    if upward * inside.y > 0.0 && (reads_near || reads_far) {
        // A loop, so that there is one copy of the lookups to compile.
        var cascade = u32(!reads_near);
        loop {
            shade += select(1.0 - inside.x, inside.x, cascade == 0u) * (1.0 - cascade_light(world, cascade, takes_moving));
            continuing {
                cascade++;
                break if cascade > u32(reads_far);
            }
        }
    }
    return 1.0 - shade * upward * inside.y;
}
