// Replaces morph.wgsl for meshes that have no morph targets.

fn apply_morphs(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
    return vertex;
}
