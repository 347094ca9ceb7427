// The vertex and instance attributes of meshes, and linear blend skinning.

// The world-space joint transforms that pose.wgsl wrote for this frame.
@group(0) @binding(2) var<storage> joints: array<AffineRows>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

struct Instance {
    // Alpha is 1 if this colour replaces the colour of tintable materials, and otherwise 0.
    @location(6) tint: vec4f,
    @location(7) glow_and_emission: vec2f,
    @location(8) first_joint: u32,
    @location(9) flags: u32,
}

// Returns a vertex's transform to world space: the weighted sum of its joints.
fn world_from_mesh(vertex: Vertex, instance: Instance) -> AffineRows {
    var joint_indices = vertex.joints + instance.first_joint;
    var weights = vertex.weights;
    var rows = AffineRows();
    // Add the joint in x, and then shift the next one into x. The weights are sorted in descending
    // order, so the first zero ends the loop. The loop has no counter so that it is not unrolled,
    // because software drivers are slow to compile each matrix read.
    while weights.x > 0.0 {
        rows += joints[joint_indices.x] * weights.x;
        joint_indices = joint_indices.yzwx;
        weights = vec4f(weights.yzw, 0.0);
    }
    return rows;
}
