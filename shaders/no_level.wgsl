// In place of level.wgsl, where the scene has no level.

fn shelter(world: vec3f, normal: vec3f) -> LightVisibility {
    return LightVisibility(1.0, 1.0, 1.0);
}

fn floor_between(world: vec3f, gap: f32) -> f32 {
    return 0.0;
}
