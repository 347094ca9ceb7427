// The shadows that a level casts from point and spot lights. The renderer's lamp_shadows/cube_map.rs
// draws the maps, and describes their layout.
//
// Each sample of a map is a ray from the lamp, and stores the plane of the first triangle that the
// ray hits. A point is tested against those planes, so even a coarse map places a wall exactly.

@group(0) @binding(10) var<storage> baked_lamp_maps: array<vec2u>;
@group(0) @binding(11) var<storage> frame_lamp_maps: array<vec2u>;

// Returns the face of the cube that a direction points through: +X, -X, +Y, -Y, +Z or -Z.
fn cube_face(direction: vec3f) -> u32 {
    let size = abs(direction);
    let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
    let along_axis = select(select(direction.z, direction.y, axis == 1u), direction.x, axis == 0u);
    return 2u * axis + u32(along_axis < 0.0);
}

// Converts a vector to the space of a face of the cube, in which the face is at z = 1.
fn to_face_space(vector: vec3f, face: u32) -> vec3f {
    let rotated = select(select(vector, vector.zxy, face < 4u), vector.yzx, face < 2u);
    return vec3f(rotated.xy, select(rotated.z, -rotated.z, (face & 1u) == 1u));
}

// Unpacks a sample's plane as a vector whose dot product with a point is 1 on the plane, and more
// than 1 behind it. The vector is zero if the sample's ray hits nothing.
fn unpack_plane(bits: vec2u) -> vec3f {
    let z_and_distance = unpack2x16snorm(bits.y);
    return vec3f(unpack2x16snorm(bits.x), z_and_distance.x) / z_and_distance.y;
}

// Reads the planes of a 2x2 block of samples from a light's map, row by row. `first` is the index
// of the block's first sample, and `side` is the length of a row.
fn read_planes(light: Light, first: u32, side: u32) -> mat4x3f {
    let at = first + vec4u(0u, 1u, side, side + 1u);
    var bits: array<vec2u, 4>;
    if (light.bits & HAS_FRAME_MAP) != 0u {
        bits = array(frame_lamp_maps[at.x], frame_lamp_maps[at.y], frame_lamp_maps[at.z], frame_lamp_maps[at.w]);
    } else {
        bits = array(baked_lamp_maps[at.x], baked_lamp_maps[at.y], baked_lamp_maps[at.z], baked_lamp_maps[at.w]);
    }
    return mat4x3f(unpack_plane(bits[0]), unpack_plane(bits[1]), unpack_plane(bits[2]), unpack_plane(bits[3]));
}

// Converts a surface to the space of a face of the cube around `lamp`.
fn surface_in_face_space(surface: Surface, lamp: vec3f, face: u32) -> Surface {
    return Surface(
        to_face_space(surface.position - lamp, face),
        to_face_space(surface.normal, face),
        to_face_space(surface.to_eye, face),
        mat2x3f(to_face_space(surface.pixel_steps[0], face), to_face_space(surface.pixel_steps[1], face)),
    );
}

// For each of four planes, returns whether a surface is behind it as seen from the lamp.
fn is_behind(surface: Surface, planes: mat4x3f) -> vec4<bool> {
    // Lifting the point allows for the rounding of its own surface's plane.
    let lifted = surface.position + surface.normal * (0.001 * surface.position.z);
    // A pixel at the foot of a wall may have its centre on the hidden side of the wall. So a pixel
    // that straddles a plane counts as being on the eye's side.
    let half_pixel = 0.5 * (abs(surface.pixel_steps[0] * planes) + abs(surface.pixel_steps[1] * planes));
    let is_eye_behind = ((surface.position + surface.to_eye) * planes) > vec4f(1.0);
    return (lifted * planes + select(-half_pixel, half_pixel, is_eye_behind)) > vec4f(1.0);
}

// For each of the four rays around a surface's point, returns 1 if the ray brings light to the
// point, and otherwise 0. `planes` are what the rays hit. Everything is in one face's space.
//
// A ray brings no light if it ends at or before any plane that hides the point. So a ray that ends
// on the floor in front of a wall does not light the same floor behind the wall.
fn lit_rays(surface: Surface, rays: mat4x3f, planes: mat4x3f) -> vec4f {
    // `crossings[k][j]` is the nearness (1 / depth) at which ray `j` crosses plane `k`.
    let crossings = mat4x4f(planes[0] * rays, planes[1] * rays, planes[2] * rays, planes[3] * rays);
    let hit_nearness = vec4f(crossings[0].x, crossings[1].y, crossings[2].z, crossings[3].w);

    // A plane hides the point if the point is behind it, and if the ray's hit rises above the
    // point's own surface. Without the second test, a curved surface would shadow itself.
    let rises_above = (surface.normal * rays) > (dot(surface.normal, surface.position) * hit_nearness);
    let hides = is_behind(surface, planes) & rises_above;

    // The factor allows for rounding, when two rays hit the same wall.
    let ray_ends = hit_nearness * 1.001;
    let is_stopped = (vec4(hides.x) & (ray_ends >= crossings[0]))
        | (vec4(hides.y) & (ray_ends >= crossings[1]))
        | (vec4(hides.z) & (ray_ends >= crossings[2]))
        | (vec4(hides.w) & (ray_ends >= crossings[3]));
    return select(vec4f(1.0), vec4f(0.0), is_stopped);
}

// Returns the fraction of a point or spot light that the level lets through to a surface.
fn lamp_visibility(light: Light, surface: Surface) -> f32 {
    let side = extractBits(light.bits, 8u, 8u);
    let from_lamp = surface.position - light.position;
    // A surface that faces away from the lamp is dark anyway.
    if side == 0u || dot(from_lamp, surface.normal) > 0.0 {
        return f32(side == 0u);
    }

    let face = cube_face(from_lamp);
    let local = surface_in_face_space(surface, light.position, face);

    // Find the 2x2 block of samples around the point. The samples span the face from -1 to 1.
    let spacing = 2.0 / f32(side - 1u);
    let coordinates = (local.position.xy / local.position.z + 1.0) / spacing;
    let corner = clamp(floor(coordinates), vec2f(0.0), vec2f(f32(side - 2u)));
    let first_row = ((light.bits >> 16u) * 6u + face) * side + u32(corner.y);
    let planes = read_planes(light, first_row * side + u32(corner.x), side);

    let low = corner * spacing - 1.0;
    let high = low + spacing;
    let rays = mat4x3f(vec3f(low, 1.0), vec3f(high.x, low.y, 1.0), vec3f(low.x, high.y, 1.0), vec3f(high, 1.0));
    let lit = lit_rays(local, rays, planes);

    // Blending the four results bilinearly softens the shadow's edge.
    let fraction = saturate(coordinates - corner);
    let rows = mix(lit.xz, lit.yw, fraction.x);
    return mix(rows.x, rows.y, fraction.y);
}
