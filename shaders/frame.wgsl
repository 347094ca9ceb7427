// The per-frame uniforms that every pass shares. The structs must match the renderer's layout.rs.
// The renderer's `Atmosphere` and `ScreenFade` document the fields that come from them.

struct View {
    clip_from_world: mat4x4f,
    // Maps a point in clip space to the world-space direction of its view ray.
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
    // The screen tint, with premultiplied alpha.
    tint: vec4f,
    mist: f32,
    seconds: f32,
    // 0 in passthrough, else 1.
    sky_alpha: f32,
    light_count: u32,
    // For each grounding shadow cascade: its centre's world X and Z (xy), 2 divided by its width in
    // metres (z), and the world height of its middle (w).
    cascades: array<vec4f, 2>,
    // For each grounding shadow cascade: the minimum (xy) and maximum (zw) corner of the rectangle
    // that holds all its shadows, from -1 to 1.
    shadow_bounds: array<vec4f, 2>,
    // For each sun cascade: the transform to a position in its map (xy, from -1 to 1) and to
    // nearness to the sun (z, from 0 to 1).
    sun_from_world: array<AffineRows, 2>,
    // The minimum corner of the ambient occlusion volume, in world space.
    volume_origin: vec3f,
    voxels_per_metre: f32,
    // The volume's size in voxels.
    volume_size: vec3f,
    // How many of the volume's horizontal layers lie side by side in its 2D texture.
    volume_layers_per_row: f32,
    // The midpoint of the eyes, in world space.
    head: vec3f,
}

// An affine transform as three rows, so that `vec4f(point, 1.0) * rows` applies it.
alias AffineRows = mat3x4f;

// Bits of `Instance.flags`.
const MOVING_CASTER: u32 = 1u;
// The instance is invisible, except for the shadows that fall on it.
const SHADOW_CATCHER: u32 = 2u;

// The grounding shadow map holds heights this many metres above and below a cascade's middle.
const SHADOW_HALF_HEIGHT: f32 = 16.0;

@group(0) @binding(0) var<uniform> frame: Frame;

// Returns `left` for view 0, and otherwise `right`. Callers read both views' matrices and select
// one, because software drivers are slow to compile an indexed read.
fn select_for_view(view: u32, left: mat4x4f, right: mat4x4f) -> mat4x4f {
    if view == 0u {
        return left;
    }
    return right;
}

fn clip_from_world(view: u32) -> mat4x4f {
    return select_for_view(view, frame.views[0].clip_from_world, frame.views[1].clip_from_world);
}
