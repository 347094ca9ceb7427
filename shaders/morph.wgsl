// Sparse morph targets: only the vertices that a target moves have an entry.

struct Morph {
    position: vec3f,
    // Counted in floats from the instance's first joint. The morph weights follow the instance's
    // joints in `joints`, twelve in the space of each joint.
    weight_index: u32,
    normal: vec3f,
}

// The index in `morphs` of each vertex's first entry, and then the end of the last vertex's
// entries. A mesh with no morph targets has a single element here.
@group(1) @binding(0) var<storage> morph_starts: array<u32>;
@group(1) @binding(1) var<storage> morphs: array<Morph>;

// Returns the vertex at `index` with its morph targets applied, at this instance's weights.
fn apply_morphs(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
    var morphed = vertex;
    // This is false for a mesh that has no morph targets.
    if index + 1u < arrayLength(&morph_starts) {
        let end = morph_starts[index + 1u];
        for (var entry = morph_starts[index]; entry < end; entry++) {
            let morph = morphs[entry];
            // Each joint's slot holds twelve weights, as three rows of four.
            let slot = instance.first_joint + morph.weight_index / 12u;
            let row = morph.weight_index / 4u % 3u;
            let column = morph.weight_index % 4u;
            let weight = joints[slot][row][column];
            morphed.position += morph.position * weight;
            morphed.normal += vec4f(morph.normal * weight, 0.0);
        }
    }
    return morphed;
}
