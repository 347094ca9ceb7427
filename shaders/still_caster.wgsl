// More ways to draw a caster that has no morph targets: from the sun, and with holes.

// From the first UVs to the colour map, and the least alpha in it that casts a shadow.
struct Cutout {
    u: vec3f,
    cutoff: f32,
    v: vec4f,
}

var<immediate> holes: Cutout;
@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

// A texel ends up with how near to the sun the nearest surface is.
@vertex
fn from_the_sun(vertex: Vertex, instance: Instance, @builtin(view_index) view: u32) -> Cast {
    let world = vec4f(vertex.position, 1.0) * world_from_mesh(vertex, instance);
    let place = vec4f(world, 1.0) * frame.sun_from_world[view];
    return Cast(vec4f(place.xy, 0.5, 1.0), vec4f(place.z), vertex.uv);
}

@fragment
fn cutout(in: Cast) -> @location(0) vec4f {
    let uv = vec3f(in.uv, 1.0);
    let alpha = textureSample(color_map, color_sampler, vec2f(dot(holes.u, uv), dot(holes.v.xyz, uv))).a;
    return select(vec4f(0.0), in.texel, alpha >= holes.cutoff);
}
