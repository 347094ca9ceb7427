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

struct Instance {
    world_from_model: Rows,
    // Alpha is 1 where the colour replaces that of materials which take a tint.
    tint: vec4f,
    // The first joint of four poses: two frames of one clip, then two of another.
    poses: vec4u,
    // How far between the first two, between the last two, and from the first clip to the second.
    blends: vec3f,
    glow: f32,
    first_joint: u32,
    flags: u32,
    emission: f32,
}

// Its pose is in this frame's `live` joints, not the model's baked ones.
const LIVE: u32 = 1u;
const MOVING_CASTER: u32 = 2u;
// Only the shadows on it are drawn.
const SHADOW_CATCHER: u32 = 4u;

// The shadow map holds heights this far above and below a cascade's middle.
const SHADOW_HALF_HEIGHT: f32 = 16.0;

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var<storage> instances: array<Instance>;
// A draw or a dispatch covers a run of these, each the number of an instance.
@group(0) @binding(4) var<storage> picks: array<u32>;
