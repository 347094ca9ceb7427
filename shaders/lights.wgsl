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
}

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
