// Unlit triangles in the world, with premultiplied colour.

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;

const ATLAS: u32 = 1u;
const GLOW: u32 = 2u;

struct Ink {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) @interpolate(perspective, centroid) color: vec4f,
    @location(2) @interpolate(flat) fill: u32,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) fill: u32,
    @builtin(view_index) view: u32,
) -> Ink {
    return Ink(clip_from_world(view) * vec4f(position, 1.0), uv, color, fill);
}

@fragment
fn fragment(in: Ink) -> @location(0) vec4f {
    // A whole triangle takes one way here, so the derivatives hold.
    if in.fill == ATLAS {
        return in.color * textureSample(atlas, atlas_sampler, in.uv / vec2f(textureDimensions(atlas))).r;
    }
    let falloff = saturate(1.0 - dot(in.uv, in.uv));
    return in.color * select(1.0, falloff * falloff, in.fill == GLOW);
}

// What a lens hides is filled at the near plane, so that nothing behind it is shaded. The other view's
// triangles collapse to a point.
@vertex
fn hidden(
    @location(0) clip: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) own_view: u32,
    @builtin(view_index) view: u32,
) -> Ink {
    return Ink(vec4f(clip.xy * f32(own_view == view), 1.0, 1.0), uv, color, 0u);
}
