// For materials with a colour map at most. rich.wgsl has the same functions, for all the rest.

@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

fn extra_of(index: u32) -> Extra {
    return Extra();
}

fn read_maps(in: Surface, normal: vec3f, front: bool) -> Texel {
    var color = vec4f(1.0);
    if has(COLOR_MAP) {
        color = textureSample(color_map, color_sampler, in.uv.xy);
    }
    return Texel(color, vec2f(1.0), vec3f(1.0), normal, 1.0);
}
