// Point and spot lights, binned into a horizontal grid around the head. The layout and the grid
// must match the renderer's lights.rs.

struct Light {
    position: vec3f,
    range: f32,
    color: vec3f,
    // The cone attenuates light along a direction by `saturate(dot(direction, cone_axis) +
    // cone_offset)`, squared. A point light has a zero axis and an offset of 1.
    cone_offset: f32,
    cone_axis: vec3f,
    // Bits 0 to 7 are the flags below. Bits 8 to 15 are the width in samples of a face of the
    // light's shadow map, or 0 if it has no map. Bits 16 to 31 are the map's index in its buffer.
    bits: u32,
}

// The light falls off by the curve of glTF's `KHR_lights_punctual`.
const GLTF_FALLOFF: u32 = 1u;
// The light's shadow map is in `frame_lamp_maps`, instead of in `baked_lamp_maps`.
const HAS_FRAME_MAP: u32 = 2u;

// The grid's width in cells.
const LIGHT_GRID_SIZE: u32 = 32u;

@group(0) @binding(6) var<uniform> lights: array<Light, 1024>;
// Starts with the offset of each cell's list within this same array. The lists of indices into
// `lights` follow.
@group(0) @binding(7) var<storage> light_indices: array<u32>;

// Returns the start and the end, in `light_indices`, of the list for the cell that holds a point.
fn light_index_range(world: vec3f) -> vec2u {
    let offset = world.xz - frame.head.xz;
    // The square root makes cells grow with their distance from the head, which is at the middle of
    // the 32 by 32 grid. This must match `cell_at` in lights.rs.
    let from_centre = sign(offset) * sqrt(abs(offset)) * 1.5;
    let coordinates = vec2u(clamp(from_centre + 16.0, vec2f(0.0), vec2f(31.0)));
    // A cell's list ends where the next cell's list starts.
    let cell = coordinates.y * LIGHT_GRID_SIZE + coordinates.x;
    return vec2u(light_indices[cell], light_indices[cell + 1u]);
}

// Returns the first slot of `light_indices`, from `first` up to `end`, whose light has a point in
// its range. Returns `end` if there is none. Most lights in a cell miss any one point, and this
// skips them cheaply.
fn next_light_in_range(first: u32, end: u32, world: vec3f) -> u32 {
    var slot = first;
    for (; slot < end; slot++) {
        let index = light_indices[slot];
        let offset = lights[index].position - world;
        if dot(offset, offset) < lights[index].range * lights[index].range {
            break;
        }
    }
    return slot;
}

// Returns the factor by which a light's colour is dimmed at a point, by distance and by a spot
// light's cone. The renderer's `Falloff` describes the two curves.
fn light_attenuation(light: Light, distance_squared: f32, to_light: vec3f) -> f32 {
    let follows_gltf = (light.bits & GLTF_FALLOFF) != 0u;
    // The square of the distance as a fraction of the range.
    let reach = min(distance_squared / (light.range * light.range), 1.0);
    let range_fade = select((1.0 - reach) * (1.0 - reach), 1.0 - reach * reach, follows_gltf);
    let cone_fade = saturate(light.cone_offset - dot(light.cone_axis, to_light));
    // The inverse square law, with a term that keeps it finite at the light itself.
    return range_fade * cone_fade * cone_fade / (distance_squared + select(0.5, 1e-4, follows_gltf));
}
