@group(0) @binding(2) var<storage> joints: array<Rows>;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec4f,
    @location(2) uv: vec2f,
    @location(3) color: vec4f,
    @location(4) joints: vec4u,
    @location(5) weights: vec4f,
}

struct Instance {
    // Alpha is 1 where the colour replaces that of materials which take a tint.
    @location(6) tint: vec4f,
    // Its glow and emission.
    @location(7) shine: vec2f,
    @location(8) first_joint: u32,
    @location(9) flags: u32,
}

fn world_from_mesh(vertex: Vertex, instance: Instance) -> Rows {
    var at = vertex.joints + instance.first_joint;
    var weights = vertex.weights;
    var rows = Rows();
    // The weights come heaviest first, and most vertices have one or two. A loop with no counter is not
    // unrolled, and a software driver takes long to compile each place that reads a matrix.
    while weights.x > 0.0 {
        rows += joints[at.x] * weights.x;
        at = at.yzwx;
        weights = vec4f(weights.yzw, 0.0);
    }
    return rows;
}
