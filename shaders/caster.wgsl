// Draws shadow casters from above into the grounding shadow map, with one cascade in each view.
// The pass blends by maximum, so each texel ends up holding:
//   r: 1 if a moving caster covers the texel
//   g: 1 minus the height of the lowest moving surface
//   b: 1 if a fixed caster covers the texel
//   a: the height of the highest fixed surface
// Heights run from 0 to 1 through the cascade. A height channel is zero wherever its coverage is
// zero, so the ratio of the two stays correct under linear filtering.

struct CasterVaryings {
    @builtin(position) position: vec4f,
    @location(0) texel: vec4f,
    @location(1) uv: vec2f,
}

// Projects a vertex straight down into this view's cascade, and computes the texel to write there.
@vertex
fn vertex(vertex: Vertex, instance: Instance, @builtin(vertex_index) index: u32, @builtin(view_index) view: u32) -> CasterVaryings {
    let world = vec4f(apply_morphs(vertex, index, instance).position, 1.0) * world_from_mesh(vertex, instance);
    let cascade = select(frame.cascades[0], frame.cascades[1], view == 1u);
    let centre = cascade.xy;
    let clip_per_metre = cascade.z;
    let middle_height = cascade.w;
    let height = 0.5 + (world.y - middle_height) / (2.0 * SHADOW_HALF_HEIGHT);

    let is_moving = (instance.flags & MOVING_CASTER) != 0u;
    let fixed_texel = vec4f(0.0, 0.0, 1.0, height);
    let moving_texel = vec4f(1.0, 1.0 - height, 0.0, 0.0);
    let texel = select(fixed_texel, moving_texel, is_moving);
    // The height is also the depth, so that geometry above or below the cascade is clipped.
    let clip = vec4f((world.xz - centre) * clip_per_metre, height, 1.0);
    return CasterVaryings(clip, texel, vertex.uv);
}

@fragment
fn fragment(in: CasterVaryings) -> @location(0) vec4f {
    return in.texel;
}
