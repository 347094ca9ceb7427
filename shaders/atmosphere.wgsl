// The sky gradient and tone mapping, which the backdrop and the meshes share.

// The colour of the sky in a direction. Distant surfaces also fade into this colour as fog.
fn sky_color(direction: vec3f) -> vec3f {
    let toward_horizon = 1.0 - saturate(direction.y);
    let toward_sun = saturate(dot(direction, frame.to_sun));
    // Repeated multiplication raises these to the fourth power, which narrows the halo around the
    // sun and the band of colour along the horizon.
    let halo = toward_sun * toward_sun * toward_sun * toward_sun;
    let horizon_weight = toward_horizon * toward_horizon * toward_horizon * toward_horizon;
    // The gradient from the zenith to the horizon, plus a faint halo. Squaring narrows the halo
    // again.
    return mix(frame.zenith, frame.horizon, horizon_weight) + frame.sunlight * 0.035 * halo * halo;
}

// Compresses bright colours into the displayable range. A colour whose channels are all below
// `KNEE` is unchanged. A brighter one is scaled down without shifting its hue, and fades toward
// white.
fn tone_map(color: vec3f) -> vec3f {
    const KNEE: f32 = 0.7;
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    // This curve leaves the knee with a slope of 1, and approaches 1 as the peak grows.
    let mapped = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    let same_hue = color * mapped / peak;
    // The more that the peak was compressed, the more the colour fades to white.
    let saturation = 1.0 / (1.0 + 0.15 * (peak - mapped));
    return mix(vec3f(mapped), same_hue, saturation);
}
