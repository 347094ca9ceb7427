// Texture sampling for materials that have at most a colour map. rich.wgsl defines the same
// functions for all other materials.

@group(1) @binding(0) var color_map: texture_2d<f32>;
@group(1) @binding(1) var color_sampler: sampler;

// Returns zeros, because a plain material needs neither a second UV set nor tangents.
fn extra_attributes(index: u32) -> ExtraAttributes {
    return ExtraAttributes();
}

// Returns the fragment's position in the colour map, in texels.
fn color_map_texel(in: MeshVaryings) -> vec2f {
    return in.uv.xy * vec2f(textureDimensions(color_map));
}

// Samples the colour map, if there is one. Every other map gets a value that has no effect.
fn sample_maps(in: MeshVaryings, normal: vec3f, front: bool) -> MapSamples {
    var color = vec4f(1.0);
    if has_flag(COLOR_MAP) {
        color = textureSample(color_map, color_sampler, in.uv.xy);
    }
    return MapSamples(color, vec2f(1.0), vec3f(1.0), normal, 1.0);
}
