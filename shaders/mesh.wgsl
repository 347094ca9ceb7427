// Shades metallic-roughness materials, lit by the sun or moon, the sky, and point and spot lights.
// build.rs lists the files that supply the functions used here.

struct Material {
    color: vec4f,
    emissive: vec3f,
    // The alpha below which a masked material is not drawn.
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    // If above zero, UVs are projected from world space at this many repeats per metre.
    world_tiling: f32,
    flags: u32,
    normal_scale: f32,
    occlusion_strength: f32,
}

// Bits of `Material.flags`.
const COLOR_MAP: u32 = 1u;
const METAL_ROUGH_MAP: u32 = 2u;
const EMISSIVE_MAP: u32 = 4u;
const NORMAL_MAP: u32 = 8u;
const OCCLUSION_MAP: u32 = 16u;
const UNLIT: u32 = 32u;
const TAKES_TINT: u32 = 64u;
const BLENDED: u32 = 128u;
const FACETED: u32 = 256u;

var<immediate> material: Material;

// A material's maps, sampled at one point. Each value except the normal multiplies the material's
// own factor.
struct MapSamples {
    color: vec4f,
    metal_rough: vec2f,
    emissive: vec3f,
    // In world space, with the normal map applied.
    normal: vec3f,
    // The fraction of ambient light that reaches the point.
    occlusion: f32,
}

// The attributes that few meshes have: a second UV set and a tangent.
struct ExtraAttributes {
    uv: vec2f,
    tangent: vec4f,
}

// The position of `first_covered_sample` within `MeshVaryings.flags`.
const FIRST_SAMPLE_SHIFT: u32 = 30u;

struct MeshVaryings {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    // The first UV set in xy, and the second in zw.
    @location(2) uv: vec4f,
    // Without centroid sampling, MSAA extrapolates the colour past an edge, and thin parts sparkle.
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    @location(4) @interpolate(flat) glow_and_emission: vec2f,
    // The instance's flags, with the triangle's `first_covered_sample` in the top two bits.
    @location(5) @interpolate(flat) flags: u32,
    // w is the sign of the bitangent, or 0 if the mesh has no tangents.
    @location(6) tangent: vec4f,
}

// The point that is being shaded, in world space.
struct Surface {
    position: vec3f,
    // Without the normal map.
    normal: vec3f,
    // The offset from the point to the eye. It is not normalised.
    to_eye: vec3f,
    // The length of surface that the pixel spans, in metres.
    pixel_metres: f32,
}

// The fractions of direct sunlight, of skylight and of ambient light that reach a point.
struct LightVisibility {
    sun: f32,
    sky: f32,
    ambient: f32,
}

// Whether the material has one of the flags above.
fn has_flag(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

// Like `normalize`, but a zero vector stays zero.
fn normalize_or_zero(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

// Chooses which of a pixel's four samples a partly covered, masked triangle takes first. The choice
// varies arbitrarily with the position of a corner, so that layers of foliage cover different
// samples and add up.
fn first_covered_sample(corner: vec3f) -> u32 {
    return u32(4.0 * fract(dot(corner, vec3f(1.3, 1.7, 2.3)))) & 3u;
}

// Morphs and skins a vertex, and computes its world-space normal and tangent, its UVs and its
// colour.
@vertex
fn vertex(rest_vertex: Vertex, instance: Instance, @builtin(vertex_index) vertex_index: u32, @builtin(view_index) view: u32) -> MeshVaryings {
    let vertex = apply_morphs(rest_vertex, vertex_index, instance);
    let rows = world_from_mesh(vertex, instance);
    let world = vec4f(vertex.position, 1.0) * rows;

    // The cofactor matrix transforms normals correctly even under non-uniform scale.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    // The sign of the determinant, which is negative if the transform mirrors.
    let handedness = sign(dot(rows[0].xyz, cofactors[0]));
    let normal = normalize_or_zero(vertex.normal.xyz * cofactors) * handedness;
    let extra = extra_attributes(vertex_index);
    let tangent = vec4f(normalize_or_zero(vec4f(extra.tangent.xyz, 0.0) * rows), extra.tangent.w * handedness);

    var uv = vertex.uv;
    if material.world_tiling > 0.0 {
        // The material is tiled in world space. A floor takes its UVs from X and Z. A steep surface
        // takes them from the distance along the wall and the height.
        let along_wall = dot(world.xz, normalize(vec2f(normal.z, -normal.x) + 1e-6));
        uv = select(vec2f(along_wall, -world.y), world.xz, abs(normal.y) > 0.6) * material.world_tiling;
    }

    // The instance's tint replaces the colour if the tint's alpha is 1 and the material accepts
    // tints.
    let color = mix(material.color.rgb, instance.tint.rgb, instance.tint.a * f32(has_flag(TAKES_TINT)));
    let clip = clip_from_world(view) * vec4f(world, 1.0);
    let uvs = vec4f(uv, extra.uv);
    let vertex_color = vec4f(color, material.color.a) * vertex.color;
    let flags = instance.flags | (first_covered_sample(world) << FIRST_SAMPLE_SHIFT);
    return MeshVaryings(clip, world, normal, uvs, vertex_color, instance.glow_and_emission, flags, tangent);
}

struct BrdfInputs {
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
    occlusion: f32,
}

// Widens a roughness by how much the normal changes across the pixel. A highlight that is narrower
// than a pixel would flash on and off as the head moves. This is Tokuyoshi and Kaplanyan's
// geometric specular antialiasing.
fn antialiased_roughness(roughness: f32, normal: vec3f) -> f32 {
    // The limit keeps creases and silhouettes, where the derivatives are huge, from turning matt.
    const MAX_WIDENING: f32 = 0.18;
    let along_x = dpdx(normal);
    let along_y = dpdy(normal);
    let widening = min(0.5 * (dot(along_x, along_x) + dot(along_y, along_y)), MAX_WIDENING);
    // The widening is a variance, so it adds to the square of GGX's alpha.
    let alpha = roughness * roughness;
    return sqrt(sqrt(min(alpha * alpha + widening, 1.0)));
}

// Returns the light reflected toward the eye per unit of incoming light: Lambert diffuse plus GGX
// specular, both multiplied by pi.
fn reflected_light(brdf: BrdfInputs, normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let halfway = normalize(to_eye + to_light);
    let alpha = brdf.roughness * brdf.roughness;
    let n_dot_h = saturate(dot(normal, halfway));
    let l_dot_h = saturate(dot(to_light, halfway));
    // GGX's normal distribution, times a cheap approximation of its visibility and Fresnel terms.
    let denominator = n_dot_h * n_dot_h * (alpha * alpha - 1.0) + 1.0;
    let highlight = alpha * alpha / (denominator * denominator * max(l_dot_h * l_dot_h, 0.1) * (brdf.roughness * 4.0 + 2.0));
    return (brdf.diffuse + brdf.specular * highlight) * saturate(dot(normal, to_light));
}

struct Lighting {
    // The light that the surface reflects toward the eye.
    surface: vec3f,
    // The light that point and spot lights cast on the mist in front of the surface.
    mist: vec3f,
}

// Returns the ambient light that a surface reflects. The diffuse term comes from a hemisphere of
// sky and ground, and the specular term reflects the sky. `edge` is 0 where the surface faces the
// eye, and 1 where it is seen edge-on.
fn ambient_light(brdf: BrdfInputs, normal: vec3f, to_eye: vec3f, edge: f32) -> vec3f {
    // Schlick's approximation of the Fresnel term, weakened on rough surfaces.
    let gloss = 1.0 - brdf.roughness;
    let edge_reflectance = max(vec3f(gloss * gloss), brdf.specular);
    let fresnel = brdf.specular + (edge_reflectance - brdf.specular) * (edge * edge) * (edge * edge) * edge;

    let ambient = mix(frame.ground_ambient, frame.sky_ambient, normal.y * 0.5 + 0.5);
    let reflection = reflect(-to_eye, normal);
    // A reflection that points upward shows the sky. One that points downward soon shows the
    // ground.
    let environment = mix(sky_color(reflection), frame.ground_ambient, saturate(-3.0 * reflection.y));
    return (brdf.diffuse * ambient + fresnel * mix(ambient, environment, gloss)) * brdf.occlusion;
}

// Returns the point at which to test whether a surface is in a lamp's shadow.
//
// A pixel at the foot of a wall may have its centre behind the wall, where the light is different.
// So the point is moved a few pixels' length toward the eye, along a line that is known to be clear.
// It is also lifted slightly, so that rounding cannot put it under its own surface.
fn shadow_test_point(surface: Surface) -> vec3f {
    let toward_eye = min(3.0 * surface.pixel_metres / length(surface.to_eye), 0.25);
    return surface.position + surface.to_eye * toward_eye + surface.normal * 0.005;
}

// Adds up the point and spot lights that reach a surface. `normal` includes the normal map.
fn lamp_lighting(brdf: BrdfInputs, normal: vec3f, surface: Surface) -> Lighting {
    var total = Lighting();
    if frame.light_count == 0u {
        return total;
    }

    let to_eye = normalize(surface.to_eye);
    let test_point = shadow_test_point(surface);
    let slots = light_index_range(surface.position);
    var slot = next_light_in_range(slots.x, slots.y, surface.position);
    if slot < slots.y {
        // The test is at the loop's end, because a software driver runs the whole body even in the
        // pass that leaves the loop.
        loop {
            let source = lights[light_indices[slot]];
            let offset = source.position - surface.position;
            let distance_squared = dot(offset, offset);
            let to_light = offset * inverseSqrt(distance_squared + 1e-6);
            let attenuation = light_attenuation(source, distance_squared, to_light);
            let irradiance = source.color * attenuation * lamp_visibility(source, surface, test_point);
            total.mist += irradiance;
            total.surface += irradiance * reflected_light(brdf, normal, to_eye, to_light);
            continuing {
                slot = next_light_in_range(slot + 1u, slots.y, surface.position);
                break if slot >= slots.y;
            }
        }
    }
    return total;
}

// Adds up the ambient light, the sunlight, and the nearby point and spot lights on a surface.
// `normal` includes the normal map, and `surface` does not.
fn compute_lighting(in: MeshVaryings, brdf: BrdfInputs, normal: vec3f, surface: Surface) -> Lighting {
    let to_eye = normalize(surface.to_eye);
    let is_moving = (in.flags & MOVING_CASTER) != 0u;
    let visibility = light_visibility(in.world, surface.normal, !is_moving);
    let edge = 1.0 - saturate(dot(normal, to_eye));
    var light = ambient_light(brdf, normal, to_eye, edge);

    // Indoor light has bounced, so it is dimmer and warmer, and a little stronger from the sun's
    // side.
    let bounced = vec3f(0.66, 0.59, 0.53) * (1.0 + 0.22 * dot(normal.xz, frame.to_sun.xz));
    light *= mix(bounced, vec3f(1.0), visibility.sky) * visibility.ambient;

    light += frame.sunlight * visibility.sun * reflected_light(brdf, normal, to_eye, frame.to_sun);

    let lamps = lamp_lighting(brdf, normal, surface);
    light += lamps.surface * visibility.ambient;

    // A rim of skylight lifts characters off a dark background.
    light += f32(is_moving) * frame.sky_ambient * (brdf.diffuse + 0.15) * edge * edge * edge;
    return Lighting(light, lamps.mist);
}

struct Shaded {
    // With premultiplied alpha.
    color: vec4f,
    // The colour map's alpha, even if the material is not blended. The alpha mask uses this.
    map_alpha: f32,
}

// Computes a fragment's colour: it samples the material, lights it, and then applies mist, fog and
// tone mapping. `front` says whether the triangle's front face is seen.
fn shade(in: MeshVaryings, front: bool, view: u32) -> Shaded {
    let pixel_metres = length(fwidth(in.world));
    var normal = select(-in.normal, in.normal, front);
    if has_flag(FACETED) {
        // The screen-space derivatives lie in the triangle's plane, so this is its flat normal.
        normal = cross(dpdy(in.world), dpdx(in.world));
    }
    normal = normalize_or_zero(normal);

    let maps = sample_maps(in, normal, front);
    let base = in.color * maps.color;
    let metal_rough = vec2f(material.metallic, material.roughness) * maps.metal_rough;
    let metallic = metal_rough.x;
    let roughness = antialiased_roughness(clamp(metal_rough.y, 0.12, 1.0), maps.normal);
    let glow = in.glow_and_emission.x;
    let emissive = material.emissive * maps.emissive * in.glow_and_emission.y;

    var color = base.rgb;
    let catches_shadows = (in.flags & SHADOW_CATCHER) != 0u;
    if !has_flag(UNLIT) || catches_shadows {
        // Moving objects do not receive one another's shadows, or their own.
        let receives_moving = (in.flags & MOVING_CASTER) == 0u;
        let grounding = grounding_light(in.world, normal, receives_moving);
        // A shadow catcher stands in for the real floor in passthrough, and draws only the shadow.
        if catches_shadows {
            return Shaded(vec4f(0.0, 0.0, 0.0, 1.0 - grounding), maps.color.a);
        }

        let eye = select(frame.views[0].position.xyz, frame.views[1].position.xyz, view == 1u);
        let offset = eye - in.world;
        let to_eye = normalize(offset);
        // Metals have no diffuse colour, and other materials reflect 4% of the light specularly.
        let diffuse = base.rgb * (1.0 - metallic);
        let specular = mix(vec3f(0.04), base.rgb, metallic);
        let brdf = BrdfInputs(diffuse, specular, roughness, maps.occlusion);
        let lighting = compute_lighting(in, brdf, maps.normal, Surface(in.world, normal, offset, pixel_metres));
        var light = lighting.surface * grounding + emissive + glow;

        if frame.mist > 0.0 {
            // The mist's own colour, lit by the sky, the sun and the nearby lights.
            let mist = 0.5 * frame.sky_ambient + 0.3 * frame.sunlight + 0.2 * lighting.mist;
            // The mist lies close to the ground, so it is in the grounding shadow too. Over dark
            // ground it would otherwise wash the shadow out.
            light = mix(light, mist * grounding, mist_opacity(eye, in.world, length(offset)));
        }
        // Exponential squared fog, which fades a distant surface into the sky behind it.
        let fog_depth = length(offset) * frame.fog_density;
        color = tone_map(mix(sky_color(-to_eye), light, exp2(-fog_depth * fog_depth)));
    }

    let alpha = select(1.0, base.a, has_flag(BLENDED));
    return Shaded(vec4f(color * alpha, alpha), maps.color.a);
}

// Shades an opaque material.
@fragment
fn fragment(in: MeshVaryings, @builtin(front_facing) front: bool, @builtin(view_index) view: u32) -> @location(0) vec4f {
    let color = shade(in, front, view).color;
    return vec4f(dither(color.rgb, in.clip.xy), color.a);
}

// Shades a material that is blended over the picture.
@fragment
fn blended(in: MeshVaryings, @builtin(front_facing) front: bool, @builtin(view_index) view: u32) -> @location(0) vec4f {
    return dither_blended(shade(in, front, view).color, in.clip);
}

struct MaskedFragment {
    @location(0) color: vec4f,
    // Vulkan requires an array here, where WGSL has a `u32`. build.rs allows for that.
    @builtin(sample_mask) samples: array<u32, 1>,
}

// Shades an alpha-masked material. This is separate from `fragment` because a shader that chooses
// its own samples loses the early depth test.
@fragment
fn masked(in: MeshVaryings, @builtin(front_facing) front: bool, @builtin(view_index) view: u32) -> MaskedFragment {
    let shaded = shade(in, front, view);
    let color = vec4f(dither(shaded.color.rgb, in.clip.xy), shaded.color.a);
    return MaskedFragment(color, array(covered_samples(in, shaded.map_alpha)));
}
