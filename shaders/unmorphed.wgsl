// In place of morph.wgsl, where no morph target moves the mesh.
fn morphed(vertex: Vertex, index: u32, instance: Instance) -> Vertex {
    return vertex;
}
