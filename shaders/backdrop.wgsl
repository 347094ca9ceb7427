// One triangle over each view, at infinite distance.

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(view_index) view: u32) -> Ray {
    let clip = vec4f(vec2f(vec2u(index << 1u, index) & vec2u(2u)) * 2.0 - 1.0, 0.0, 1.0);
    return Ray(clip, (for_view(view, frame.views[0].ray_from_clip, frame.views[1].ray_from_clip) * clip).xyz);
}

fn scramble(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = (bits.x ^ bits.y ^ bits.z) * vec3u(0x27d4eb2fu, 0x165667b1u, 0x7feb352du);
    bits = (bits ^ (bits >> vec3u(15u))) * 0x846ca68bu;
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// Each star is at least a pixel wide, so that none twinkles as the head turns.
fn stars(direction: vec3f, pixel: f32) -> f32 {
    const CELLS: f32 = 34.0;
    let cell = floor(direction * CELLS);
    let chance = scramble(vec3i(cell));
    let star = cell + 0.3 + 0.4 * chance;
    let radius = max(pixel * 1.2, 0.0016);
    let is_on_sphere = abs(length(star) - CELLS) < 0.2;
    let brightness = pow(fract(chance.x * 61.0), 3.0) * f32(is_on_sphere) * 0.0016 / radius;
    return brightness * (1.0 - smoothstep(0.0, radius, distance(direction, normalize(star))));
}

// The product of two complex numbers, which adds their angles.
fn turned(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// The heights of two far ranges of hills, as the sines of their elevations. Each is a sum of sines of 3,
// 7 and 13 times the bearing, which powers of the direction give at less cost.
fn ridges(direction: vec3f) -> vec2f {
    const SEEDS = vec2f(1.0, 4.3);
    let once = normalize(direction.zx + 1e-9);
    let three = turned(turned(once, once), once);
    let six = turned(three, three);
    let seven = turned(six, once);
    let thirteen = turned(seven, six);
    let broad = three.y * cos(SEEDS) + three.x * sin(SEEDS);
    let middle = seven.y * cos(3.1 * SEEDS) + seven.x * sin(3.1 * SEEDS);
    let fine = thirteen.y * cos(SEEDS) - thirteen.x * sin(SEEDS);
    return vec2f(0.16, 0.085) * (0.5 + 0.28 * broad + 0.15 * middle + 0.06 * abs(fine));
}

@fragment
fn sky(in: Ray) -> @location(0) vec4f {
    if frame.sky_alpha == 0.0 {
        return vec4f(0.0);
    }
    let direction = normalize(in.direction);
    let pixel = length(dpdy(direction));
    let haze = air(direction);
    let from_sun = distance(direction, frame.to_sun);
    let disc = 1.0 - smoothstep(0.04 - pixel, 0.04 + pixel, from_sun);
    let disc_color = mix(frame.sunlight / max(frame.sunlight.r, frame.sunlight.b), vec3f(1.0, 0.93, 0.75), 0.8) * frame.sun_disc;
    var color = haze + disc_color * (disc + 0.1 * exp2(-from_sun * 22.0));
    if frame.stars > 0.0 {
        color += frame.stars * stars(direction, pixel) * smoothstep(0.05, 0.35, direction.y);
    }

    // Two ranges, each rising out of the haze that the ground fades into.
    if direction.y < 0.17 {
        let tops = ridges(direction);
        let covered = 1.0 - smoothstep(tops - pixel, tops + pixel, vec2f(direction.y));
        let clear = saturate(direction.y / tops);
        color = mix(color, mix(haze, frame.zenith * 0.9, 0.3 * clear.x), covered.x);
        color = mix(color, mix(haze, frame.zenith * 0.45, 0.55 * clear.y), covered.y);
    }
    // Noise of about one sRGB step hides the bands in a dark gradient.
    let noise = scramble(vec3i(vec2i(in.clip.xy), 0)).x - 0.5;
    return vec4f(tone_map(color + noise * 0.006 * sqrt(color)), 1.0);
}

// Fade, vignette and tint, by angle from the gaze so that both eyes agree.
@fragment
fn screen_fade(in: Ray, @builtin(view_index) view: u32) -> @location(0) vec4f {
    let centrality = dot(normalize(in.direction), frame.views[view].forward.xyz);
    let rim = mix(0.45, 0.8, frame.vignette);
    let narrowed = min(frame.vignette * 3.0, 1.0) * (1.0 - smoothstep(rim - 0.08, rim + 0.1, centrality));
    let clear = (1.0 - narrowed) * (1.0 - frame.fade);
    let tint = frame.tint * (1.0 - 0.8 * smoothstep(0.6, 1.0, centrality));
    return vec4f(tint.rgb * clear, 1.0 - clear * (1.0 - tint.a));
}
