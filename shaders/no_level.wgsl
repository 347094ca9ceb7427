// Replaces level.wgsl in a scene that has no level, where nothing blocks the light.

fn light_visibility(world: vec3f, normal: vec3f) -> LightVisibility {
    return LightVisibility(1.0, 1.0, 1.0);
}

fn floor_occlusion(world: vec3f, gap: f32) -> f32 {
    return 0.0;
}
