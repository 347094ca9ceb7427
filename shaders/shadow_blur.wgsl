@group(0) @binding(0) var finer: texture_2d_array<f32>;
@group(0) @binding(1) var bilinear: sampler;

// As the frame's `shadow_bounds`.
struct Bounds {
    near: vec4f,
    far: vec4f,
}

var<immediate> bounds: Bounds;

@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(view_index) cascade: u32) -> @builtin(position) vec4f {
    let corner = index % 3u + index / 3u;
    let own = select(bounds.near, bounds.far, cascade == 1u);
    return vec4f(select(own.xy, own.zw, (vec2u(corner, corner >> 1u) & vec2u(1u)) == vec2u(1u)), 0.0, 1.0);
}

// Four bilinear taps make the kernel 1 3 3 1 each way, whose repeats converge on a smooth bell.
@fragment
fn fragment(@builtin(position) position: vec4f, @builtin(view_index) cascade: u32) -> @location(0) vec4f {
    let texel = 1.0 / vec2f(textureDimensions(finer));
    let centre = position.xy * 2.0 * texel;
    let reach = 0.75 * texel;
    return 0.25 * (textureSample(finer, bilinear, centre - reach, cascade)
        + textureSample(finer, bilinear, centre + reach, cascade)
        + textureSample(finer, bilinear, centre + reach * vec2f(1.0, -1.0), cascade)
        + textureSample(finer, bilinear, centre + reach * vec2f(-1.0, 1.0), cascade));
}
