@group(0) @binding(2) var<storage> joints: array<Rows>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

fn world_from_mesh(vertex: Vertex, instance: u32) -> Rows {
    let at = vertex.joints + instances[instance].first_joint;
    var rows = joints[at.x] * vertex.weights.x;
    // The weights come heaviest first, and most vertices have one or two.
    if vertex.weights.y > 0.0 {
        rows += joints[at.y] * vertex.weights.y;
        if vertex.weights.z > 0.0 {
            rows += joints[at.z] * vertex.weights.z + joints[at.w] * vertex.weights.w;
        }
    }
    return rows;
}
