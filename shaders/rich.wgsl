// Every map of a glTF material, each with its own sampler, set of UVs and transform.

// From both sets of UVs to a place in one image.
struct Placement {
    u: vec4f,
    v: vec4f,
    offset: vec4f,
}

// The bits of a second UV, and a tangent as four signed 16-bit numbers.
@group(1) @binding(2) var<storage> extras: array<vec4u>;
@group(2) @binding(0) var<uniform> placements: array<Placement, 5>;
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

fn extra_of(index: u32) -> Extra {
    let bits = extras[min(index, arrayLength(&extras) - 1u)];
    return Extra(bitcast<vec2f>(bits.xy), vec4f(unpack2x16snorm(bits.z), unpack2x16snorm(bits.w)));
}

fn place(map: u32, uvs: vec4f) -> vec2f {
    return vec2f(dot(placements[map].u, uvs), dot(placements[map].v, uvs)) + placements[map].offset.xy;
}

// Where a mesh has no tangents, they come from how the image lies on the screen.
fn bent(in: Surface, normal: vec3f, uv: vec2f, bend: vec3f) -> vec3f {
    let across = vec2f(dpdx(uv.x), dpdy(uv.x));
    let down = vec2f(dpdx(uv.y), dpdy(uv.y));
    let steps = mat2x3f(dpdx(in.world), dpdy(in.world));
    let handedness = sign(across.x * down.y - across.y * down.x);
    let is_given = in.tangent.w != 0.0;
    let right = select(steps * vec2f(down.y, -down.x) * handedness, in.tangent.xyz, is_given);
    let up = select(steps * vec2f(across.y, -across.x) * handedness, cross(in.normal, in.tangent.xyz) * in.tangent.w, is_given);
    return unit(bend.x * unit(right - normal * dot(right, normal)) + bend.y * unit(up - normal * dot(up, normal)) + bend.z * normal);
}

fn read_maps(in: Surface, normal: vec3f, front: bool) -> Texel {
    var texel = Texel(vec4f(1.0), vec2f(1.0), vec3f(1.0), normal, 1.0);
    if has(COLOR_MAP) {
        texel.color = textureSample(color_map, color_sampler, place(0u, in.uv));
    }
    if has(METAL_ROUGH_MAP) {
        texel.metal_rough = textureSample(metal_rough_map, metal_rough_sampler, place(1u, in.uv)).bg;
    }
    if has(EMISSIVE_MAP) {
        texel.emissive = textureSample(emissive_map, emissive_sampler, place(2u, in.uv)).rgb;
    }
    if has(NORMAL_MAP) {
        let uv = place(3u, in.uv);
        let bend = textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0;
        // From behind, a bump is a dent.
        let strength = select(-material.normal_scale, material.normal_scale, front);
        texel.normal = bent(in, normal, uv, vec3f(bend.xy * strength, max(bend.z, 0.01)));
    }
    if has(OCCLUSION_MAP) {
        let open = textureSample(occlusion_map, occlusion_sampler, place(4u, in.uv)).r;
        texel.openness = mix(1.0, open, material.occlusion_strength);
    }
    return texel;
}
