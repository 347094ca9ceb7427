// Draws casters from above, one cascade a view, blending by maximum. A texel ends up with
//   r, g: whether a moving thing covers it, and how low the lowest such surface is;
//   b, a: whether a fixed thing covers it, and how high the highest such surface is.
// Each height is zero where its cover is, so both stay right under linear filtering.

struct Cast {
    @builtin(position) position: vec4f,
    @location(0) texel: vec4f,
    @location(1) uv: vec2f,
}

@vertex
fn vertex(vertex: Vertex, instance: Instance, @builtin(vertex_index) index: u32, @builtin(view_index) view: u32) -> Cast {
    let world = vec4f(morphed(vertex, index, instance).position, 1.0) * world_from_mesh(vertex, instance);
    let cascade = select(frame.cascades[0], frame.cascades[1], view == 1u);
    let height = 0.5 + (world.y - cascade.w) / (2.0 * SHADOW_HALF_HEIGHT);
    let moving = (instance.flags & MOVING_CASTER) != 0u;
    let texel = select(vec4f(0.0, 0.0, 1.0, height), vec4f(1.0, 1.0 - height, 0.0, 0.0), moving);
    // Height goes into depth as well, so that whatever lies outside the volume is clipped.
    return Cast(vec4f((world.xz - cascade.xy) * cascade.z, height, 1.0), texel, vertex.uv);
}

@fragment
fn fragment(in: Cast) -> @location(0) vec4f {
    return in.texel;
}
