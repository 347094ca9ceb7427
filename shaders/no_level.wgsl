// Replaces level.wgsl and lamp_shadows.wgsl in a scene that has no level, where nothing blocks the
// light.

// With no level, all of the sunlight, skylight and ambient light reaches every surface.
fn light_visibility(world: vec3f, normal: vec3f, receives_moving: bool) -> LightVisibility {
    return LightVisibility(1.0, 1.0, 1.0);
}

// With no level, no floor can lie between a surface and a shadow caster.
fn floor_occlusion(world: vec3f, gap: f32) -> f32 {
    return 0.0;
}

// With no level, nothing lies between a surface and a point or spot light.
fn lamp_visibility(light: Light, surface: Surface, test_point: vec3f) -> f32 {
    return 1.0;
}
