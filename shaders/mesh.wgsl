// Metal-rough materials under the sun or moon, the sky, and lamps.

struct Material {
    color: vec4f,
    emissive: vec3f,
    cutoff: f32,
    metallic: f32,
    roughness: f32,
    // Above zero, the maps are laid over the world at this many repeats a metre.
    world_tiling: f32,
    flags: u32,
    normal_scale: f32,
    occlusion_strength: f32,
}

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

// What a material's maps say at one point. Each number multiplies the material's own.
struct Texel {
    color: vec4f,
    metal_rough: vec2f,
    emissive: vec3f,
    // In the world.
    normal: vec3f,
    // The share of ambient light that reaches it.
    openness: f32,
}

// What few vertices have: a second UV and a tangent.
struct Extra {
    uv: vec2f,
    tangent: vec4f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) world: vec3f,
    @location(1) normal: vec3f,
    // Both sets.
    @location(2) uv: vec4f,
    // Multisampling would otherwise extrapolate past an edge, and make thin parts sparkle.
    @location(3) @interpolate(perspective, centroid) color: vec4f,
    // The instance's glow and emission.
    @location(4) @interpolate(flat) shine: vec2f,
    @location(5) @interpolate(flat) flags: u32,
    // With the sign of the bitangent, which is 0 where the mesh has none.
    @location(6) tangent: vec4f,
}

// The shares of the sun, of the sky, and of the light from all around that reach a point.
struct LightVisibility {
    sun: f32,
    sky: f32,
    around: f32,
}

fn has(flag: u32) -> bool {
    return (material.flags & flag) != 0u;
}

// As `normalize`, but nothing stays nothing.
fn unit(vector: vec3f) -> vec3f {
    return vector * inverseSqrt(max(dot(vector, vector), 1e-36));
}

@vertex
fn vertex(at_rest: Vertex, instance: Instance, @builtin(vertex_index) number: u32, @builtin(view_index) view: u32) -> Surface {
    let vertex = morphed(at_rest, number, instance);
    let rows = world_from_mesh(vertex, instance);
    let world = vec4f(vertex.position, 1.0) * rows;
    // The cofactors carry normals through any scale, even or not.
    let cofactors = mat3x3f(cross(rows[1].xyz, rows[2].xyz), cross(rows[2].xyz, rows[0].xyz), cross(rows[0].xyz, rows[1].xyz));
    let handedness = sign(dot(rows[0].xyz, cofactors[0]));
    let normal = unit(vertex.normal.xyz * cofactors) * handedness;
    let extra = extra_of(number);
    let tangent = vec4f(unit(vec4f(extra.tangent.xyz, 0.0) * rows), extra.tangent.w * handedness);

    var uv = vertex.uv;
    if material.world_tiling > 0.0 {
        let along_wall = dot(world.xz, normalize(vec2f(normal.z, -normal.x) + 1e-6));
        uv = select(vec2f(along_wall, -world.y), world.xz, abs(normal.y) > 0.6) * material.world_tiling;
    }
    let color = mix(material.color.rgb, instance.tint.rgb, instance.tint.a * f32(has(TAKES_TINT)));
    let clip = clip_from_world(view) * vec4f(world, 1.0);
    return Surface(clip, world, normal, vec4f(uv, extra.uv), vec4f(color, material.color.a) * vertex.color, instance.shine, instance.flags, tangent);
}

struct Finish {
    diffuse: vec3f,
    specular: vec3f,
    roughness: f32,
    openness: f32,
}

// The light sent toward the eye for each unit that arrives: Lambert and GGX, both times pi.
fn reflected(finish: Finish, normal: vec3f, to_eye: vec3f, to_light: vec3f) -> vec3f {
    let half = normalize(to_eye + to_light);
    let alpha = finish.roughness * finish.roughness;
    let aligned = saturate(dot(normal, half));
    let grazing = saturate(dot(to_light, half));
    let spread = aligned * aligned * (alpha * alpha - 1.0) + 1.0;
    let highlight = alpha * alpha / (spread * spread * max(grazing * grazing, 0.1) * (finish.roughness * 4.0 + 2.0));
    return (finish.diffuse + finish.specular * highlight) * saturate(dot(normal, to_light));
}

struct Lit {
    // What the surface sends to the eye, and what lamps shed on the air before it.
    surface: vec3f,
    air: vec3f,
}

fn lit(in: Surface, finish: Finish, normal: vec3f, to_eye: vec3f, shelter: LightVisibility) -> Lit {
    let edge = 1.0 - saturate(dot(normal, to_eye));
    let gloss = 1.0 - finish.roughness;
    let fresnel = finish.specular + (max(vec3f(gloss * gloss), finish.specular) - finish.specular) * (edge * edge) * (edge * edge) * edge;
    let ambient = mix(frame.ground_ambient, frame.sky_ambient, normal.y * 0.5 + 0.5);
    let mirrored = reflect(-to_eye, normal);
    let surroundings = mix(air(mirrored), frame.ground_ambient, saturate(-3.0 * mirrored.y));
    var light = (finish.diffuse * ambient + fresnel * mix(ambient, surroundings, gloss)) * finish.openness;
    // Indoors the light has bounced, so it is dimmer and warmer, and a little stronger from the sun's side.
    let bounced = vec3f(0.66, 0.59, 0.53) * (1.0 + 0.22 * dot(normal.xz, frame.to_sun.xz));
    light *= mix(bounced, vec3f(1.0), shelter.sky) * shelter.around;
    light += frame.sunlight * shelter.sun * reflected(finish, normal, to_eye, frame.to_sun);

    var shed = vec3f(0.0);
    if frame.lamp_count > 0u {
        let near = lights_near(in.world);
        for (var pick = near.x; pick < near.y; pick++) {
            let lamp = lights[light_picks[pick]];
            let offset = lamp.position - in.world;
            let squared = dot(offset, offset);
            let to_lamp = offset * inverseSqrt(squared + 1e-6);
            let window = max(1.0 - squared / (lamp.range * lamp.range), 0.0) * saturate(lamp.spread - dot(lamp.axis, to_lamp));
            let arriving = lamp.color * window * window / (squared + 0.5);
            shed += arriving;
            light += arriving * shelter.around * reflected(finish, normal, to_eye, to_lamp);
        }
    }
    let moving = (in.flags & MOVING_CASTER) != 0u;
    // A rim of skylight lifts characters off a dark background.
    light += f32(moving) * frame.sky_ambient * (finish.diffuse + 0.15) * edge * edge * edge;
    return Lit(light, shed);
}

struct Shade {
    // Premultiplied.
    color: vec4f,
    // The material's own alpha, whether it blends or not.
    cover: f32,
}

fn shade(in: Surface, front: bool, view: u32) -> Shade {
    var normal = select(-in.normal, in.normal, front);
    if has(FACETED) {
        normal = cross(dpdy(in.world), dpdx(in.world));
    }
    normal = unit(normal);
    let texel = read_maps(in, normal, front);
    let base = in.color * texel.color;
    let metal_rough = vec2f(material.metallic, material.roughness) * texel.metal_rough;
    let emissive = material.emissive * texel.emissive * in.shine.y;

    var color = base.rgb;
    let catches_shadows = (in.flags & SHADOW_CATCHER) != 0u;
    if !has(UNLIT) || catches_shadows {
        let unshaded = grounding(in.world, normal, (in.flags & MOVING_CASTER) == 0u);
        if catches_shadows {
            return Shade(vec4f(0.0, 0.0, 0.0, 1.0 - unshaded), base.a);
        }
        let eye = select(frame.views[0].position.xyz, frame.views[1].position.xyz, view == 1u);
        let offset = eye - in.world;
        let to_eye = normalize(offset);
        let finish = Finish(base.rgb * (1.0 - metal_rough.x), mix(vec3f(0.04), base.rgb, metal_rough.x), clamp(metal_rough.y, 0.12, 1.0), texel.openness);
        let lighting = lit(in, finish, texel.normal, to_eye, shelter(in.world, normal));
        var light = lighting.surface * unshaded + emissive + in.shine.x;
        if frame.mist > 0.0 {
            let mist = 0.5 * frame.sky_ambient + 0.3 * frame.sunlight + 0.2 * lighting.air;
            light = mix(light, mist, mist_cover(eye, in.world, length(offset)));
        }
        let depth = length(offset) * frame.fog_density;
        color = tone_map(mix(air(-to_eye), light, exp2(-depth * depth)));
    }
    let alpha = select(1.0, base.a, has(BLENDED));
    return Shade(vec4f(color * alpha, alpha), base.a);
}

@fragment
fn fragment(in: Surface, @builtin(front_facing) front: bool, @builtin(view_index) view: u32) -> @location(0) vec4f {
    return shade(in, front, view).color;
}

// Apart from `fragment`, because a shader that can discard loses the early depth test.
@fragment
fn masked(in: Surface, @builtin(front_facing) front: bool, @builtin(view_index) view: u32) -> @location(0) vec4f {
    let shaded = shade(in, front, view);
    if shaded.cover < material.cutoff {
        discard;
    }
    return shaded.color;
}
