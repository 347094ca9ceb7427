// Point and spot lights, listed in the cells of a grid that lies around the head. It mirrors lights.rs.

struct Light {
    position: vec3f,
    range: f32,
    color: vec3f,
    // The share that goes along a direction is the square of its dot product with `axis`, plus `spread`.
    spread: f32,
    axis: vec3f,
}

@group(0) @binding(6) var<uniform> lights: array<Light, 1024>;
// Where each cell's list starts in this same array, and then the lists.
@group(0) @binding(7) var<storage> light_picks: array<u32>;

// The first and the end of the picks for a place.
fn lights_near(world: vec3f) -> vec2u {
    let offset = world.xz - frame.head.xz;
    let place = vec2u(clamp(sign(offset) * sqrt(abs(offset)) * 1.5 + 16.0, vec2f(0.0), vec2f(31.0)));
    let cell = place.y * 32u + place.x;
    return vec2u(light_picks[cell], light_picks[cell + 1u]);
}
