// Texture sampling for all the maps of a glTF material. Each map has its own sampler, UV set and UV
// transform.

// An affine transform from both UV sets, as one vec4, to a position in one map.
struct UvTransform {
    u: vec4f,
    v: vec4f,
    offset: vec4f,
}

// For each vertex: the bits of its second UV (xy), and its tangent as four 16-bit snorms (zw).
@group(1) @binding(2) var<storage> extras: array<vec4u>;
@group(2) @binding(0) var<uniform> uv_transforms: array<UvTransform, 5>;
@group(2) @binding(1) var color_map: texture_2d<f32>;
@group(2) @binding(2) var color_sampler: sampler;
@group(2) @binding(3) var metal_rough_map: texture_2d<f32>;
@group(2) @binding(4) var metal_rough_sampler: sampler;
@group(2) @binding(5) var emissive_map: texture_2d<f32>;
@group(2) @binding(6) var emissive_sampler: sampler;
@group(2) @binding(7) var normal_map: texture_2d<f32>;
@group(2) @binding(8) var normal_sampler: sampler;
@group(2) @binding(9) var occlusion_map: texture_2d<f32>;
@group(2) @binding(10) var occlusion_sampler: sampler;

// Unpacks the second UV and the tangent of the vertex at `index`. A mesh that has neither has a
// single element of zeros, so the index is clamped.
fn extra_attributes(index: u32) -> ExtraAttributes {
    let bits = extras[min(index, arrayLength(&extras) - 1u)];
    return ExtraAttributes(bitcast<vec2f>(bits.xy), vec4f(unpack2x16snorm(bits.z), unpack2x16snorm(bits.w)));
}

// Returns the position to sample in one of the material's five maps. `uvs` holds both UV sets.
fn map_uv(map: u32, uvs: vec4f) -> vec2f {
    return vec2f(dot(uv_transforms[map].u, uvs), dot(uv_transforms[map].v, uvs)) + uv_transforms[map].offset.xy;
}

// Returns the fragment's position in the colour map, in texels.
fn color_map_texel(in: MeshVaryings) -> vec2f {
    return map_uv(0u, in.uv) * vec2f(textureDimensions(color_map));
}

// Converts a tangent-space normal to world space. If the mesh has no tangents, they are derived
// from the screen-space derivatives of the UV.
fn apply_normal_map(in: MeshVaryings, normal: vec3f, uv: vec2f, tangent_normal: vec3f) -> vec3f {
    let u_gradient = vec2f(dpdx(uv.x), dpdy(uv.x));
    let v_gradient = vec2f(dpdx(uv.y), dpdy(uv.y));
    let world_gradient = mat2x3f(dpdx(in.world), dpdy(in.world));
    // Inverting the 2x2 matrix of UV gradients gives the world-space directions in which U grows
    // and V shrinks. They are normalised later, so only the sign of its determinant matters.
    let handedness = sign(u_gradient.x * v_gradient.y - u_gradient.y * v_gradient.x);
    let derived_tangent = world_gradient * vec2f(v_gradient.y, -v_gradient.x) * handedness;
    let derived_bitangent = world_gradient * vec2f(u_gradient.y, -u_gradient.x) * handedness;

    let has_tangent = in.tangent.w != 0.0;
    let tangent = select(derived_tangent, in.tangent.xyz, has_tangent);
    let bitangent = select(derived_bitangent, cross(in.normal, in.tangent.xyz) * in.tangent.w, has_tangent);

    // Make both perpendicular to the normal.
    let unit_tangent = normalize_or_zero(tangent - normal * dot(tangent, normal));
    let unit_bitangent = normalize_or_zero(bitangent - normal * dot(bitangent, normal));
    return normalize_or_zero(tangent_normal.x * unit_tangent + tangent_normal.y * unit_bitangent + tangent_normal.z * normal);
}

// Samples each map that the material has. A missing map gets a value that has no effect.
fn sample_maps(in: MeshVaryings, normal: vec3f, front: bool) -> MapSamples {
    var texel = MapSamples(vec4f(1.0), vec2f(1.0), vec3f(1.0), normal, 1.0);
    if has_flag(COLOR_MAP) {
        texel.color = textureSample(color_map, color_sampler, map_uv(0u, in.uv));
    }
    if has_flag(METAL_ROUGH_MAP) {
        // glTF stores the metalness in blue, and the roughness in green.
        texel.metal_rough = textureSample(metal_rough_map, metal_rough_sampler, map_uv(1u, in.uv)).bg;
    }
    if has_flag(EMISSIVE_MAP) {
        texel.emissive = textureSample(emissive_map, emissive_sampler, map_uv(2u, in.uv)).rgb;
    }
    if has_flag(NORMAL_MAP) {
        let uv = map_uv(3u, in.uv);
        let tangent_normal = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
        // Seen from the back face, a bump is a dent.
        let strength = select(-material.normal_scale, material.normal_scale, front);
        texel.normal = apply_normal_map(in, normal, uv, vec3f(tangent_normal.xy * strength, max(tangent_normal.z, 0.01)));
    }
    if has_flag(OCCLUSION_MAP) {
        let occlusion = textureSample(occlusion_map, occlusion_sampler, map_uv(4u, in.uv)).r;
        texel.occlusion = mix(1.0, occlusion, material.occlusion_strength);
    }
    return texel;
}
