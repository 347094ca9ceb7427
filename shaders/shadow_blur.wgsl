// Downsamples and blurs one mip level of the grounding shadow map into the next.

@group(0) @binding(0) var finer_mip: texture_2d_array<f32>;
@group(0) @binding(1) var bilinear: sampler;

// The rectangle to blur in each cascade: a copy of `Frame.shadow_bounds`.
struct Bounds {
    near: vec4f,
    far: vec4f,
}

var<immediate> bounds: Bounds;

// Turns six vertices into two triangles that cover the cascade's rectangle.
@vertex
fn vertex(@builtin(vertex_index) index: u32, @builtin(view_index) cascade: u32) -> @builtin(position) vec4f {
    // The triangles use corners 0, 1, 2 and 1, 2, 3. A corner's first bit selects the maximum X,
    // and its second bit the maximum Y.
    let corner = index % 3u + index / 3u;
    let rectangle = select(bounds.near, bounds.far, cascade == 1u);
    let is_max_corner = (vec2u(corner, corner >> 1u) & vec2u(1u)) == vec2u(1u);
    return vec4f(select(rectangle.xy, rectangle.zw, is_max_corner), 0.0, 1.0);
}

// Blurs the finer mip level into one texel of this one. Four bilinear taps weight the finer texels
// by 1, 3, 3 and 1 along each axis. Repeating that for each level approaches a Gaussian blur.
@fragment
fn fragment(@builtin(position) position: vec4f, @builtin(view_index) cascade: u32) -> @location(0) vec4f {
    let texel_size = 1.0 / vec2f(textureDimensions(finer_mip));
    // The finer level has twice as many texels along each axis.
    let centre = position.xy * 2.0 * texel_size;
    // A tap 0.75 texels from the centre reads the inner texel and the outer one in the ratio 3 to
    // 1.
    let offset = 0.75 * texel_size;
    return 0.25 * (textureSample(finer_mip, bilinear, centre - offset, cascade)
        + textureSample(finer_mip, bilinear, centre + offset, cascade)
        + textureSample(finer_mip, bilinear, centre + offset * vec2f(1.0, -1.0), cascade)
        + textureSample(finer_mip, bilinear, centre + offset * vec2f(-1.0, 1.0), cascade));
}
