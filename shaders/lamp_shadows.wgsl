// The shadows that a level casts from point and spot lights. The renderer's lamp_shadows/cube_map.rs
// draws the maps, and describes their layout.
//
// Each sample of a map is a ray from the lamp, and stores the plane of the first triangle that the
// ray hits. A point is tested against those planes, so even a coarse map places a wall exactly.

@group(0) @binding(10) var<storage> baked_lamp_maps: array<vec2u>;
@group(0) @binding(11) var<storage> frame_lamp_maps: array<vec2u>;

// This bit of a sample's second word is set if the 2x2 block that starts at the sample has only one
// plane. It is the lowest bit of the plane's distance.
const STARTS_FLAT_BLOCK: u32 = 0x10000u;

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

// Unpacks a sample's plane: its normal (xyz), and its distance from the lamp (w), both scaled by one
// factor. The normal is zero if the sample's ray hits nothing.
fn unpack_plane(bits: vec2u) -> vec4f {
    return vec4f(unpack2x16snorm(bits.x), unpack2x16snorm(bits.y));
}

// Reads one sample from the buffer that holds a light's map.
fn read_sample(light: Light, index: u32) -> vec2u {
    if (light.bits & HAS_FRAME_MAP) != 0u {
        return frame_lamp_maps[index];
    }
    return baked_lamp_maps[index];
}

// For each of four rays from the lamp, returns 1 divided by the depth at which it crosses `plane`.
// The result is not positive for a ray that never does.
fn crossing_nearness(plane: vec4f, rays: mat4x3f) -> vec4f {
    return (plane.xyz * rays) * (1.0 / plane.w);
}

// For each of the four rays around a point, returns 1 if the ray brings light to the point, and
// otherwise 0. `planes` are what the rays hit, and `is_behind` says which of them the point is behind.
// `tangent_plane` is the point's own surface. All of these are in one face's space.
//
// A ray brings no light if it ends at or before any plane that hides the point. So a ray that ends
// on the floor in front of a wall does not light the same floor behind the wall.
fn lit_rays(rays: mat4x3f, planes: mat4x4f, is_behind: vec4<bool>, tangent_plane: vec4f) -> vec4f {
    // `crossings[k][j]` is the nearness (1 / depth) at which ray `j` crosses plane `k`.
    let crossings = mat4x4f(
        crossing_nearness(planes[0], rays),
        crossing_nearness(planes[1], rays),
        crossing_nearness(planes[2], rays),
        crossing_nearness(planes[3], rays),
    );
    let hit_nearness = vec4f(crossings[0].x, crossings[1].y, crossings[2].z, crossings[3].w);

    // A plane hides the point if the point is behind it, and if the ray's hit rises above the
    // point's own surface. Without the second test, a curved surface would shadow itself.
    let rises_above = (tangent_plane.xyz * rays) > (tangent_plane.w * hit_nearness);
    let hides = is_behind & rises_above;

    // The factor allows for rounding, when two rays hit the same wall.
    let ray_ends = hit_nearness * 1.001;
    let is_stopped = (vec4(hides.x) & (ray_ends >= crossings[0]))
        | (vec4(hides.y) & (ray_ends >= crossings[1]))
        | (vec4(hides.z) & (ray_ends >= crossings[2]))
        | (vec4(hides.w) & (ray_ends >= crossings[3]));
    return select(vec4f(1.0), vec4f(0.0), is_stopped);
}

// Returns the fraction of a point or spot light that the level lets through to a surface.
// `test_point` is the surface's `shadow_test_point`.
fn lamp_visibility(light: Light, surface: Surface, test_point: vec3f) -> f32 {
    let side = extractBits(light.bits, 8u, 8u);
    if side == 0u {
        return 1.0;
    }
    // How far the lamp is behind the surface's plane. It is negative for a lamp in front.
    let lamp_depth = dot(surface.position - light.position, surface.normal);
    let faces_away = lamp_depth > 0.0;
    if faces_away {
        return 0.0;
    }

    let face = cube_face(test_point - light.position);
    let point = to_face_space(test_point - light.position, face);

    // Find the 2x2 block of samples around the point. The samples span the face from -1 to 1.
    let spacing = 2.0 / f32(side - 1u);
    let coordinates = (point.xy / point.z + 1.0) / spacing;
    let corner = clamp(floor(coordinates), vec2f(0.0), vec2f(f32(side - 2u)));
    let first_row = ((light.bits >> 16u) * 6u + face) * side + u32(corner.y);
    let first = first_row * side + u32(corner.x);

    // A plane is stored in 16 bits, so its error grows with the distance from the lamp. A point counts
    // as behind a plane only if it is farther behind than that error.
    let plane_error = dot(abs(point), vec3f(1.0 / 32767.0));

    // Most blocks lie on one flat surface, so testing one sample is enough.
    let first_sample = read_sample(light, first);
    if (first_sample.y & STARTS_FLAT_BLOCK) != 0u {
        return f32(dot(vec4f(point, -1.0), unpack_plane(first_sample)) <= plane_error);
    }
    let planes = mat4x4f(
        unpack_plane(first_sample),
        unpack_plane(read_sample(light, first + 1u)),
        unpack_plane(read_sample(light, first + side)),
        unpack_plane(read_sample(light, first + side + 1u)),
    );
    let is_behind = (vec4f(point, -1.0) * planes) > vec4f(plane_error);

    let normal = to_face_space(surface.normal, face);
    // On a silhouette, the test point can lie under the surface. The tangent plane is then moved to
    // pass through the test point.
    let tangent_plane = vec4f(normal, min(lamp_depth, dot(normal, point)));
    let low = corner * spacing - 1.0;
    let high = low + spacing;
    let rays = mat4x3f(vec3f(low, 1.0), vec3f(high.x, low.y, 1.0), vec3f(low.x, high.y, 1.0), vec3f(high, 1.0));
    let lit = lit_rays(rays, planes, is_behind, tangent_plane);

    // Blending the four results bilinearly softens the shadow's edge.
    let fraction = saturate(coordinates - corner);
    let rows = mix(lit.xz, lit.yw, fraction.x);
    return mix(rows.x, rows.y, fraction.y);
}
