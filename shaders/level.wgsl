// Light occlusion in a scene with a level: the sun's shadow map, and the ambient occlusion volume
// that the renderer's occlusion.rs builds. no_level.wgsl replaces this file in other scenes.

@group(0) @binding(8) var sun_map: texture_2d_array<f32>;
@group(0) @binding(9) var occlusion_volume: texture_2d<f32>;
@group(0) @binding(12) var moving_sun_map: texture_2d<f32>;

// The width and height of the sun's shadow map. It must match `MAP_SIZE` in sun.rs.
const SUN_MAP_SIZE: f32 = 2048.0;
// The same for the map of moving objects. It must match `MOVING_MAP_SIZE` in sun.rs.
const MOVING_SUN_MAP_SIZE: f32 = 1024.0;
// The largest distance that the volume stores. It must match occlusion.rs.
const MAX_DISTANCE_VOXELS: f32 = 8.0;

// Returns the fraction of sunlight that reaches a surface, according to one cascade of the sun's
// shadow map. A percentage-closer filter, three texels wide, softens the shadow's edge.
fn sun_visibility_in_cascade(cascade: u32, world: vec3f, normal: vec3f) -> f32 {
    let sun_from_world = frame.sun_from_world[cascade];
    // The first row's length converts metres to map units, and the map is 2 units wide.
    let texel_metres = 2.0 / (length(sun_from_world[0].xyz) * SUN_MAP_SIZE);
    // Offset along the normal and toward the sun, so that a surface does not shadow itself.
    let biased = world + normal * (2.5 * texel_metres) + frame.to_sun * (texel_metres + 0.01);
    let position = vec4f(biased, 1.0) * sun_from_world;
    let coordinates = (position.xy * 0.5 + 0.5) * SUN_MAP_SIZE - 0.5;
    let fraction = fract(coordinates);

    // Each of four gathers reads one 2x2 corner of a 4x4 block of texels. The block's outer rows
    // and columns get bilinear weights, so all the weights add up to 9.
    var sum = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        // Whether this corner is the second one along X, and along Y.
        let is_far = vec2u(corner & 1u, corner >> 1u) == vec2u(1u);
        let uv = (floor(coordinates) + select(vec2f(0.0), vec2f(2.0), is_far)) / SUN_MAP_SIZE;
        // A texel is lit unless it holds a surface that is nearer to the sun than this one.
        let nearness = textureGather(0, sun_map, shadow_sampler, uv, cascade);
        let lit = step(nearness, vec4f(max(position.z, 0.0)));
        // The weights of the gather's lower and higher texel along each axis. A texel on the
        // block's border gets a partial weight, and an inner one gets 1.
        let low = select(1.0 - fraction, vec2f(1.0), is_far);
        let high = select(vec2f(1.0), fraction, is_far);
        // The weights are in the order in which `textureGather` returns its texels.
        let weights = vec4f(low.x * high.y, high.x * high.y, high.x * low.y, low.x * low.y);
        sum += dot(lit, weights);
    }
    return sum / 9.0;
}

// Returns the fraction of sunlight that reaches a point. Toward their edges, the near cascade fades
// into the far one, and the far one fades into full light.
fn sun_visibility(world: vec3f, normal: vec3f) -> f32 {
    let near = abs((vec4f(world, 1.0) * frame.sun_from_world[0]).xy);
    let far = abs((vec4f(world, 1.0) * frame.sun_from_world[1]).xy);
    // The weight of the near cascade (x) and of the far one (y), each 1 inside and 0 at its edge.
    let edge_fade = 1.0 - smoothstep(vec2f(0.85), vec2f(0.97), vec2f(max(near.x, near.y), max(far.x, far.y)));

    // Read only the cascades that contribute: the near one (0), the far one (1), or both.
    let first_cascade = select(1u, 0u, edge_fade.x > 0.0);
    let last_cascade = select(1u, 0u, edge_fade.x == 1.0);
    var light = 0.0;
    for (var cascade = first_cascade; cascade <= last_cascade; cascade++) {
        // The near cascade has the weight `edge_fade.x`, and the far one has the rest.
        light += select(1.0 - edge_fade.x, edge_fade.x, cascade == 0u) * sun_visibility_in_cascade(cascade, world, normal);
    }
    return mix(1.0, light, edge_fade.y);
}

// Returns the fraction of sunlight that moving objects let through to a point. Their map covers the
// near cascade, and fades out toward its edge.
fn moving_sun_visibility(world: vec3f) -> f32 {
    let position = vec4f(world + frame.to_sun * 0.03, 1.0) * frame.sun_from_world[0];
    let coordinates = (position.xy * 0.5 + 0.5) * MOVING_SUN_MAP_SIZE - 0.5;
    let uv = (floor(coordinates) + 1.0) / MOVING_SUN_MAP_SIZE;
    let lit = step(textureGather(0, moving_sun_map, shadow_sampler, uv), vec4f(max(position.z, 0.0)));
    // `textureGather` returns the upper row first, and then the lower row in reverse.
    let fraction = fract(coordinates);
    let rows = mix(lit.wx, lit.zy, fraction.x);
    let edge_fade = 1.0 - smoothstep(0.85, 0.97, max(abs(position.x), abs(position.y)));
    return mix(1.0, mix(rows.x, rows.y, fraction.y), edge_fade);
}

// Returns the distance to the nearest surface in voxels (x) and the visible fraction of the sky
// (y), at a position in voxels.
//
// The volume's horizontal layers are tiled in a 2D texture. Each texel holds both values for its
// own layer (rg) and for the layer above (ba), so one tap is enough for trilinear filtering.
fn sample_volume(position: vec3f) -> vec2f {
    let coordinates = clamp(position, vec3f(0.5), frame.volume_size - 0.5);
    let layer = floor(coordinates.y - 0.5);
    // The row and the column of this layer's tile. The 0.5 guards the division against rounding
    // down.
    let row = floor((layer + 0.5) / frame.volume_layers_per_row);
    let column = layer - row * frame.volume_layers_per_row;
    let texel = vec2f(column, row) * frame.volume_size.xz + coordinates.xz;
    let uv = texel / vec2f(textureDimensions(occlusion_volume));
    let two_layers = textureSampleLevel(occlusion_volume, shadow_sampler, uv, 0.0);
    let toward_layer_above = coordinates.y - 0.5 - layer;
    return mix(two_layers.rg, two_layers.ba, toward_layer_above) * vec2f(MAX_DISTANCE_VOXELS, 1.0);
}

// Converts a world position to voxels from the occlusion volume's minimum corner.
fn voxel_from_world(world: vec3f) -> vec3f {
    return (world - frame.volume_origin) * frame.voxels_per_metre;
}

// Rises from 0 at the volume's boundary to 1 well inside it.
fn volume_edge_fade(position: vec3f) -> f32 {
    let border = min(position, frame.volume_size - position);
    return smoothstep(0.0, MAX_DISTANCE_VOXELS, min(border.x, min(border.y, border.z)));
}

// Returns how much sunlight, skylight and ambient light the level lets through to a surface.
// `receives_moving` says whether moving objects shade it too.
fn light_visibility(world: vec3f, normal: vec3f, receives_moving: bool) -> LightVisibility {
    let position = voxel_from_world(world);
    var occlusion = 0.0;
    var sky = 1.0;
    // Probe along the normal. In the open, the nearest surface to each probe is the one being
    // shaded, so a shorter distance means that other geometry is close.
    for (var probe_distance = 1.0; probe_distance <= MAX_DISTANCE_VOXELS; probe_distance *= 2.0) {
        // `probe.x` is the distance to the nearest surface, and `probe.y` is the visible fraction
        // of the sky.
        let probe = sample_volume(position + normal * probe_distance);
        // Each of the four probes hides up to a fifth of the ambient light. The 0.92 tolerates
        // small errors in the stored distance.
        occlusion += 0.2 * saturate(1.0 - probe.x / (0.92 * probe_distance));
        // The sky is read two voxels out, clear of the surface's own voxel.
        sky = select(sky, probe.y, probe_distance == 2.0);
    }

    let weight = volume_edge_fade(position);
    let sun = sun_visibility(world, normal) * select(1.0, moving_sun_visibility(world), receives_moving);
    return LightVisibility(sun, mix(1.0, sky, weight), 1.0 - occlusion * weight);
}

// Returns 1 if the level has a floor between a point and a shadow caster `gap` metres above it, and
// otherwise 0. The result fades out at the volume's edge.
//
// It marches straight up, each time by the distance to the nearest surface, so it cannot step over
// one. A surface within 0.8 voxels counts as a floor.
fn floor_occlusion(world: vec3f, gap: f32) -> f32 {
    let position = voxel_from_world(world);
    let caster_height = gap * frame.voxels_per_metre;
    // Start two voxels up, clear of the point's own surface. A gap of a metre or less is not
    // traced.
    var height = 2.0;
    for (var step_count = 0u; step_count < 8u && height < caster_height && gap > 1.0; step_count++) {
        let clearance = sample_volume(position + vec3f(0.0, height, 0.0)).x;
        if clearance < 0.8 {
            return volume_edge_fade(position);
        }
        height += clearance;
    }
    return 0.0;
}
