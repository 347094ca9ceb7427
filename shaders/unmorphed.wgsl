// Replaces morph.wgsl for meshes that have no morph targets.

// Returns the vertex unchanged, because the mesh has no morph targets.
fn apply_morphs(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
    return vertex;
}
