//! A picture that is rendered at a reduced scale must continue past its edges, because a compositor's
//! filter samples there.
#![cfg(target_os = "linux")]

use glam::{Affine3A, Quat, Vec3};
use onigokko_gpu::Gpu;
use onigokko_render::{Assets, DrawList, Fov, Instance, Picture, Posture, Prepared, Shadow, View};

#[test]
fn half_of_a_target_shows_what_a_half_size_one_does_and_then_more_of_the_same() {
    let rock =
        onigokko_model::load(onigokko_assets::MODELS.get("rock").unwrap(), &mut |_| unreachable!());
    let gpu = Gpu::headless().unwrap();
    let rock = Prepared::new(rock.unwrap(), &[]);
    let take = |side: u32, scale, reach: f32| {
        let mut picture = Picture::new(&gpu, [side; 2], 1).unwrap();
        picture.renderer.scale = scale;
        let rock = Instance {
            model: picture.renderer.add_prepared(&rock).unwrap(),
            world_from_model: Affine3A::from_translation(Vec3::new(0.9, -1.1, -1.0)),
            posture: Posture::Rest,
            emission: 1.0,
            tint: None,
            glow: 1.0,
            catches_shadows: false,
            shadow: Shadow::None,
        };
        let near = 1_f32.atan();
        let far = reach.atan();
        let fov = Fov { left: -near, right: far, up: near, down: -far };
        let view = View { position: Vec3::ZERO, rotation: Quat::IDENTITY, fov };
        let pixels = picture
            .take(&DrawList { instances: vec![rock], ..DrawList::default() }, &[view])
            .unwrap();
        pixels
            .chunks(4 * side as usize)
            .take(68)
            .flat_map(|row| row[..4 * 68].to_vec())
            .collect::<Vec<_>>()
    };
    let shrunken = take(128, 0.5, 1.0);
    let wider = take(68, 1.0, 1.125);
    assert!(shrunken.iter().zip(&wider).all(|(a, b)| a.abs_diff(*b) <= 2));
    assert_ne!(shrunken[..4], shrunken[shrunken.len() - 4..], "the rock must be in the corner");
}
