// The sky and the screen fade. Each is one triangle that covers the view, at infinite distance.

struct Ray {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
}

// Outputs one corner of a triangle that covers the whole view, with the direction of its view ray.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(view_index) view: u32) -> Ray {
    // Indices 0, 1 and 2 give (0, 0), (2, 0) and (0, 2).
    let corner = vec2f(vec2u(index << 1u, index) & vec2u(2u));
    let clip = vec4f(corner * 2.0 - 1.0, 0.0, 1.0);
    let ray_from_clip = select_for_view(view, frame.views[0].ray_from_clip, frame.views[1].ray_from_clip);
    return Ray(clip, (ray_from_clip * clip).xyz);
}

// Hashes a cell's coordinates to three pseudorandom numbers from 0 to 1. The multipliers are
// arbitrary large odd numbers, which mix the bits.
fn hash_cell(cell: vec3i) -> vec3f {
    var bits = bitcast<vec3u>(cell) * vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    bits = (bits.x ^ bits.y ^ bits.z) * vec3u(0x27d4eb2fu, 0x165667b1u, 0x7feb352du);
    bits = (bits ^ (bits >> vec3u(15u))) * 0x846ca68bu;
    // The top 24 bits convert to a float exactly, and are then divided by 2^24.
    return vec3f(bits >> vec3u(8u)) / 16777216.0;
}

// Returns the starlight in a direction. `pixel_angle` is the width of a pixel in radians.
//
// The sky is treated as a sphere of radius `CELLS` that cuts through a 3D grid. Each cell of the
// grid holds one star at a random position. The view ray picks the cell where it meets the sphere,
// and that cell's star is drawn if it lies near the sphere.
fn star_brightness(direction: vec3f, pixel_angle: f32) -> f32 {
    const CELLS: f32 = 34.0;
    let cell = floor(direction * CELLS);
    let random = hash_cell(vec3i(cell));
    // The star stays near the middle of its cell, so that the cell's walls do not cut it off.
    let star = cell + 0.3 + 0.4 * random;

    // A star is at least a pixel wide, so that it does not flicker as the head turns. It is dimmed
    // by as much as it is widened.
    const STAR_RADIANS: f32 = 0.0016;
    let radius = max(pixel_angle * 1.2, STAR_RADIANS);
    let is_on_sphere = abs(length(star) - CELLS) < 0.2;
    // Multiplying by 61 and taking the fraction gives a further random number. Cubing it makes most
    // stars faint.
    let own_brightness = pow(fract(random.x * 61.0), 3.0);
    let brightness = own_brightness * f32(is_on_sphere) * STAR_RADIANS / radius;
    let from_star = distance(direction, normalize(star));
    return brightness * (1.0 - smoothstep(0.0, radius, from_star));
}

// Multiplying two complex numbers adds their angles.
fn complex_multiply(a: vec2f, b: vec2f) -> vec2f {
    return vec2f(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

// Returns the heights of the far (x) and the near (y) range of hills in a direction, as the sines
// of their elevations.
//
// Each outline is a sum of three waves around the horizon, with 3, 7 and 13 crests. The horizontal
// direction is treated as a complex number, whose nth power holds the cosine and the sine of n
// times the bearing. That is cheaper than trigonometry.
fn ridge_heights(direction: vec3f) -> vec2f {
    const PHASES = vec2f(1.0, 4.3);
    // Each `bearing_n` is the cosine and the sine of n times the bearing. The tiny offset avoids
    // normalising zero when looking straight up or down.
    let bearing = normalize(direction.zx + 1e-9);
    let bearing_3 = complex_multiply(complex_multiply(bearing, bearing), bearing);
    let bearing_6 = complex_multiply(bearing_3, bearing_3);
    let bearing_7 = complex_multiply(bearing_6, bearing);
    let bearing_13 = complex_multiply(bearing_7, bearing_6);

    // By the angle sum identity, each of these is a sine with a different phase for each range.
    let broad = bearing_3.y * cos(PHASES) + bearing_3.x * sin(PHASES);
    let medium = bearing_7.y * cos(3.1 * PHASES) + bearing_7.x * sin(3.1 * PHASES);
    let fine = bearing_13.y * cos(PHASES) - bearing_13.x * sin(PHASES);
    // Each range's height scale, times the weighted sum of the waves. `abs` makes the finest wave
    // jagged.
    return vec2f(0.16, 0.085) * (0.5 + 0.28 * broad + 0.15 * medium + 0.06 * abs(fine));
}

// Draws the sky: its gradient, the sun or moon, the stars and two ranges of hills.
@fragment
fn sky(in: Ray) -> @location(0) vec4f {
    // In passthrough, the real room shows instead.
    if frame.sky_alpha == 0.0 {
        return vec4f(0.0);
    }

    let direction = normalize(in.direction);
    let pixel_angle = length(dpdy(direction));
    let haze = sky_color(direction);

    // The disc's edge is smoothed over a pixel, and a faint glow surrounds it.
    const DISC_RADIANS: f32 = 0.04;
    let from_sun = distance(direction, frame.to_sun);
    let disc = 1.0 - smoothstep(DISC_RADIANS - pixel_angle, DISC_RADIANS + pixel_angle, from_sun);
    let glow = 0.1 * exp2(-from_sun * 22.0);
    // The disc is mostly a warm white, with a little of the sunlight's hue.
    // The lower bound keeps a black sun from dividing by zero.
    let brightest_channel = max(max(frame.sunlight.r, frame.sunlight.g), max(frame.sunlight.b, 1e-6));
    let sun_hue = frame.sunlight / brightest_channel;
    let disc_color = mix(sun_hue, vec3f(1.0, 0.93, 0.75), 0.8) * frame.sun_disc;
    var color = haze + disc_color * (disc + glow);
    if frame.stars > 0.0 {
        color += frame.stars * star_brightness(direction, pixel_angle) * smoothstep(0.05, 0.35, direction.y);
    }

    // Draw the far range of hills (x) and then the near one (y). No hill reaches an elevation whose
    // sine is 0.17, so the sky above that is skipped.
    if direction.y < 0.17 {
        let ridges = ridge_heights(direction);
        let covered = 1.0 - smoothstep(ridges - pixel_angle, ridges + pixel_angle, vec2f(direction.y));
        // 0 at the foot of a hill, where it fades into the haze, and 1 at its ridge.
        let clarity = saturate(direction.y / ridges);
        color = mix(color, mix(haze, frame.zenith * 0.9, 0.3 * clarity.x), covered.x);
        color = mix(color, mix(haze, frame.zenith * 0.45, 0.55 * clarity.y), covered.y);
    }

    return vec4f(dither(tone_map(color), in.clip.xy), 1.0);
}

// Draws the fade to black, the vignette and the tint. They depend on the angle from the gaze
// instead of the position on the screen, so that both eyes agree.
@fragment
fn screen_fade(in: Ray, @builtin(view_index) view: u32) -> @location(0) vec4f {
    let gaze_cosine = dot(normalize(in.direction), frame.views[view].forward.xyz);
    // As the vignette strengthens, its soft rim closes in on the gaze. It is fully opaque from a
    // third of its strength.
    let rim_cosine = mix(0.45, 0.8, frame.vignette);
    let outside_rim = 1.0 - smoothstep(rim_cosine - 0.08, rim_cosine + 0.1, gaze_cosine);
    let vignette = min(frame.vignette * 3.0, 1.0) * outside_rim;
    // The fraction of the scene's light that gets through both the vignette and the fade.
    let transmittance = (1.0 - vignette) * (1.0 - frame.fade);
    // The tint is weakest at the centre of the gaze.
    let tint = frame.tint * (1.0 - 0.8 * smoothstep(0.6, 1.0, gaze_cosine));
    // The result is black laid over the tint, with premultiplied alpha.
    let color = vec4f(tint.rgb * transmittance, 1.0 - transmittance * (1.0 - tint.a));
    return dither_blended(color, in.clip);
}
