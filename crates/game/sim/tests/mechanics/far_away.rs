//! Motion is the same far from the origin as near it.

use glam::{Vec2, Vec3, vec3};

use crate::run::{Run, scene_of};

/// The position of `name` after three seconds, relative to `origin`.
fn moved(keys: &str, name: &str, origin: Vec3) -> Vec3 {
    let scene = scene_of(&[
        &format!("{{ kind = 'block', pos = {}, size = [60, 1, 60] }}", origin - Vec3::Y),
        &format!("{{ kind = 'player', pos = {}, yaw = 7 }}", origin + vec3(1.0, 0.0, 2.0)),
        &format!("{{ {keys}, name = 'it', pos = {origin}, yaw = 10 }}"),
    ]);
    let mut run = Run::new(scene, 1);
    run.input.controls.game_stick = Vec2::Y;
    match name {
        "player" => run.input.controls.walk = Vec2::NEG_Y * 0.1,
        "ball" => _ = run.wait(0.1).throw(),
        _ => {}
    }
    run.wait(if name == "ball" { 0.5 } else { 3.0 }).pos(name) - origin
}

#[test]
fn each_mover_goes_as_it_does_at_the_origin() {
    for (keys, name) in [
        ("kind = 'car'", "it"),
        ("kind = 'oni', speed = 0.1", "it"),
        ("kind = 'walker', wander = { speed = 0.2, whim_time = 999 }", "it"),
        ("kind = 'scared', spirit = { react_within = 0, calm_beyond = 0 }", "it"),
        ("kind = 'rock'", "player"),
        ("kind = 'rock'", "ball"),
    ] {
        let near = moved(keys, name, Vec3::ZERO);
        for origin in [vec3(5000.0, 0.0, 5000.0), vec3(-9950.0, 9950.0, 9950.0)] {
            let far = moved(keys, name, origin);
            assert!(near.distance(far) < 0.03, "{name} of {keys}: {near} and {far}");
        }
    }
}
