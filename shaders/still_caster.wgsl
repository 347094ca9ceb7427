// Extra entry points for shadow casters that have no morph targets: one draws into the sun's shadow
// map, and one applies an alpha mask.

// `u` and `v` are the rows of the affine transform from the first UV set to the colour map. Texels
// with less alpha than `cutoff` cast no shadow.
struct AlphaMask {
    u: vec3f,
    cutoff: f32,
    v: vec4f,
}

var<immediate> alpha_mask: AlphaMask;
@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

// Projects a vertex into this view's cascade of the sun's shadow map, and outputs its nearness to
// the sun. The pass blends by maximum, so each texel keeps the nearest surface.
@vertex
fn from_the_sun(vertex: Vertex, instance: Instance, @builtin(view_index) view: u32) -> CasterVaryings {
    let world = vec4f(vertex.position, 1.0) * world_from_mesh(vertex, instance);
    let in_cascade = vec4f(world, 1.0) * frame.sun_from_world[view];
    return CasterVaryings(vec4f(in_cascade.xy, 0.5, 1.0), vec4f(in_cascade.z), vertex.uv);
}

// Casts the shadow of an alpha-masked material. It outputs zero in the mask's holes, which leaves
// the texel unchanged under maximum blending.
@fragment
fn cutout(in: CasterVaryings) -> @location(0) vec4f {
    let uv = vec3f(in.uv, 1.0);
    let alpha = textureSample(color_map, color_sampler, vec2f(dot(alpha_mask.u, uv), dot(alpha_mask.v.xyz, uv))).a;
    return select(vec4f(0.0), in.texel, alpha >= alpha_mask.cutoff);
}
