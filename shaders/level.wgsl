// What a level keeps from a point: the sun, by its shadow map, and the sky, by the volume of occlusion.rs.

@group(0) @binding(8) var sun_map: texture_2d_array<f32>;
@group(0) @binding(9) var volume: texture_2d<f32>;

const SUN_TEXELS: f32 = 2048.0;
// The most voxels of distance that the volume holds.
const FARTHEST: f32 = 8.0;

// The share of a filter, three texels wide, that the sun reaches.
fn sunlit_in(cascade: u32, world: vec3f, normal: vec3f) -> f32 {
    let rows = frame.sun_from_world[cascade];
    let texel = 2.0 / (length(rows[0].xyz) * SUN_TEXELS);
    let place = vec4f(world + normal * (2.5 * texel) + frame.to_sun * (texel + 0.01), 1.0) * rows;
    let at = (place.xy * 0.5 + 0.5) * SUN_TEXELS - 0.5;
    let along = fract(at);
    var sum = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        let is_far = vec2u(corner & 1u, corner >> 1u) == vec2u(1u);
        let uv = (floor(at) + select(vec2f(0.0), vec2f(2.0), is_far)) / SUN_TEXELS;
        let lit = step(textureGather(0, sun_map, shadow_sampler, uv, cascade), vec4f(max(place.z, 0.0)));
        let low = select(1.0 - along, vec2f(1.0), is_far);
        let high = select(vec2f(1.0), along, is_far);
        sum += dot(lit, vec4f(low.x * high.y, high.x * high.y, high.x * low.y, low.x * low.y));
    }
    return sum / 9.0;
}

fn sunlit(world: vec3f, normal: vec3f) -> f32 {
    let near = abs((vec4f(world, 1.0) * frame.sun_from_world[0]).xy);
    let far = abs((vec4f(world, 1.0) * frame.sun_from_world[1]).xy);
    let inside = 1.0 - smoothstep(vec2f(0.85), vec2f(0.97), vec2f(max(near.x, near.y), max(far.x, far.y)));
    var light = 0.0;
    for (var cascade = select(1u, 0u, inside.x > 0.0); cascade <= select(1u, 0u, inside.x == 1.0); cascade++) {
        light += select(1.0 - inside.x, inside.x, cascade == 0u) * sunlit_in(cascade, world, normal);
    }
    return mix(1.0, light, inside.y);
}

// At a place in voxels: the voxels to the nearest surface, and the share of the sky that is seen.
// The layers lie side by side, and a texel holds its own layer's two numbers and the next one's.
fn probe(place: vec3f) -> vec2f {
    let at = clamp(place, vec3f(0.5), frame.volume_size - 0.5);
    let layer = floor(at.y - 0.5);
    let row = floor((layer + 0.5) / frame.volume_row);
    let texel = vec2f(layer - row * frame.volume_row, row) * frame.volume_size.xz + at.xz;
    let both = textureSampleLevel(volume, shadow_sampler, texel / vec2f(textureDimensions(volume)), 0.0);
    return mix(both.rg, both.ba, at.y - 0.5 - layer) * vec2f(FARTHEST, 1.0);
}

fn in_voxels(world: vec3f) -> vec3f {
    return (world - frame.volume_origin) * frame.volume_scale;
}

// From 0 at the volume's sides to 1 well within them.
fn within(place: vec3f) -> f32 {
    let border = min(place, frame.volume_size - place);
    return smoothstep(0.0, FARTHEST, min(border.x, min(border.y, border.z)));
}

fn shelter(world: vec3f, normal: vec3f) -> LightVisibility {
    let place = in_voxels(world);
    var hemmed = 0.0;
    var sky = 1.0;
    // In the open, each probe is as far from any surface as it is from this one.
    for (var reach = 1.0; reach <= FARTHEST; reach *= 2.0) {
        let found = probe(place + normal * reach);
        hemmed += 0.2 * saturate(1.0 - found.x / (0.92 * reach));
        sky = select(sky, found.y, reach == 2.0);
    }
    let weight = within(place);
    return LightVisibility(sunlit(world, normal), mix(1.0, sky, weight), 1.0 - hemmed * weight);
}

// 1 if a floor lies between a point and a caster that is `gap` metres over it.
fn floor_between(world: vec3f, gap: f32) -> f32 {
    let place = in_voxels(world);
    let top = gap * frame.volume_scale;
    var height = 2.0;
    for (var tries = 0u; tries < 8u && height < top && gap > 1.0; tries++) {
        let room = probe(place + vec3f(0.0, height, 0.0)).x;
        if room < 0.8 {
            return within(place);
        }
        height += room;
    }
    return 0.0;
}
