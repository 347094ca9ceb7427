// Morph targets, kept only for the vertices that they move.

struct Morph {
    position: vec3f,
    // Counted in numbers from the instance's first joint. Weights follow the joints, twelve to one.
    weight: u32,
    normal: vec3f,
}

// Where each vertex's morphs start, and where the last one's end. With no morphs, it has one entry.
@group(1) @binding(0) var<storage> morph_starts: array<u32>;
@group(1) @binding(1) var<storage> morphs: array<Morph>;

fn morphed(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
    var moved = vertex;
    if index + 1u < arrayLength(&morph_starts) {
        let end = morph_starts[index + 1u];
        for (var at = morph_starts[index]; at < end; at++) {
            let morph = morphs[at];
            let weight = joints[instance.first_joint + morph.weight / 12u][morph.weight / 4u % 3u][morph.weight % 4u];
            moved.position += morph.position * weight;
            moved.normal += vec4f(morph.normal * weight, 0.0);
        }
    }
    return moved;
}
