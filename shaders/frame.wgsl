// What every pass knows of the frame. The layouts mirror the renderer's layout.rs.

struct View {
    clip_from_world: mat4x4f,
    // From a point on the screen to the direction, in the world, that it looks along.
    ray_from_clip: mat4x4f,
    position: vec4f,
    forward: vec4f,
}

struct Frame {
    views: array<View, 2>,
    to_sun: vec3f,
    sun_disc: f32,
    sunlight: vec3f,
    stars: f32,
    zenith: vec3f,
    fog_density: f32,
    horizon: vec3f,
    sky_ambient: vec3f,
    fade: f32,
    ground_ambient: vec3f,
    vignette: f32,
    // Premultiplied.
    tint: vec4f,
    mist: f32,
    seconds: f32,
    // 0 in passthrough, else 1.
    sky_alpha: f32,
    lamp_count: u32,
    // For each cascade: its centre's x and z, 2 over its side, and the height at its middle.
    cascades: array<vec4f, 2>,
    // For each cascade: the least and the greatest corner of all its shadows, from -1 to 1.
    shadow_bounds: array<vec4f, 2>,
    // For each of the sun's cascades: to its map, from -1 to 1, and to nearness to the sun, from 0 to 1.
    sun_from_world: array<Rows, 2>,
    // The occlusion volume's least corner, its voxels in a metre, its size, and its layers in a row.
    volume_origin: vec3f,
    volume_scale: f32,
    volume_size: vec3f,
    volume_row: f32,
    head: vec3f,
}

// An affine transform as three rows, so that `vec4f(point, 1.0) * rows` applies it.
alias Rows = mat3x4f;

const MOVING_CASTER: u32 = 1u;
// Only the shadows on it are drawn.
const SHADOW_CATCHER: u32 = 2u;

// The shadow map holds heights this far above and below a cascade's middle.
const SHADOW_HALF_HEIGHT: f32 = 16.0;

@group(0) @binding(0) var<uniform> frame: Frame;

// Both are read and one is kept, since a software driver takes long to compile an indexed read.
fn for_view(view: u32, left: mat4x4f, right: mat4x4f) -> mat4x4f {
    if view == 0u {
        return left;
    }
    return right;
}

fn clip_from_world(view: u32) -> mat4x4f {
    return for_view(view, frame.views[0].clip_from_world, frame.views[1].clip_from_world);
}
