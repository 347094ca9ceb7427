// Unlit world-space triangles, with premultiplied alpha.

@group(1) @binding(0) var atlas: texture_2d<f32>;
@group(1) @binding(1) var atlas_sampler: sampler;

// Values of the `fill` attribute, as in the renderer's overlay.rs. Zero is a solid colour.
const FILL_ATLAS: u32 = 1u;
const FILL_GLOW: u32 = 2u;

struct OverlayVaryings {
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
) -> OverlayVaryings {
    return OverlayVaryings(clip_from_world(view) * vec4f(position, 1.0), uv, color, fill);
}

// Fills a triangle with its colour: solid, masked by the glyph atlas, or as a soft round glow.
@fragment
fn fragment(in: OverlayVaryings) -> @location(0) vec4f {
    // Every fragment of a triangle takes the same branch, so the derivatives are valid.
    if in.fill == FILL_ATLAS {
        return in.color * textureSample(atlas, atlas_sampler, in.uv / vec2f(textureDimensions(atlas))).r;
    }
    // A glow's UV is its offset from the centre, with a length of 1 at the rim. Any other fill is
    // solid.
    let falloff = saturate(1.0 - dot(in.uv, in.uv));
    return dither_blended(in.color * select(1.0, falloff * falloff, in.fill == FILL_GLOW), in.clip);
}

// Draws the hidden-area mesh: the part of a view that cannot be seen through the lens. It is drawn
// at the near plane, so the depth test skips all shading behind it. The other view's triangles
// collapse to a point.
@vertex
fn hidden(
    @location(0) clip: vec3f,
    @location(1) uv: vec2f,
    @location(2) color: vec4f,
    @location(3) own_view: u32,
    @builtin(view_index) view: u32,
) -> OverlayVaryings {
    let is_own_view = f32(own_view == view);
    return OverlayVaryings(vec4f(clip.xy * is_own_view, 1.0, 1.0), uv, color, 0u);
}
