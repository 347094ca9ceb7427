//! Tests that dark gradients are dithered, whether they are drawn or blended.
#![cfg(target_os = "linux")]

use glam::{Vec3, Vec4, vec3};
use onigokko_model::{Alpha, Material, Model};
use onigokko_render::{Fill, OverlayVertex, ScreenFade, View};

use crate::studio::{Studio, linear, quads_model, view_of};

const SIDE: u32 = 64;

/// An unlit wall of one colour, which fills [`view`].
fn wall(color: Vec4, alpha: Alpha) -> Model {
    let material = Material { color, alpha, unlit: true, ..Material::default() };
    quads_model(&[[vec3(-9.0, -9.0, 0.0), Vec3::X * 18.0, Vec3::Y * 18.0]], material, Vec::new())
}

fn view() -> View {
    view_of(Vec3::ZERO, Vec3::Z * 3.0, 0.5)
}

fn grey(light: f32) -> Vec4 {
    Vec3::splat(light).extend(1.0)
}

/// The linear light that is `fraction` of the way from the sRGB value `byte` to the next.
fn light_above(byte: u8, fraction: f32) -> f32 {
    linear(byte) + (linear(byte + 1) - linear(byte)) * fraction
}

/// The mean of the picture's sRGB values. Without dithering, a flat colour gives a whole number.
fn mean_byte(studio: &mut Studio) -> f32 {
    let pixels = studio.take(view());
    pixels.iter().map(|pixel| f32::from(pixel[1])).sum::<f32>() / pixels.len() as f32
}

#[test]
fn a_surface_is_dithered_by_one_step_at_any_brightness_and_black_stays_black() {
    let mut studio = Studio::new(SIDE);
    for byte in [0, 3, 12, 40, 120, 240] {
        studio.list.instances.clear();
        studio.add(&wall(grey(light_above(byte, 0.5)), Alpha::Opaque), &[Vec3::ZERO]);
        let mean = mean_byte(&mut studio);
        assert!((mean - f32::from(byte) - 0.5).abs() < 0.3, "{byte} {mean}");
        let pixels = studio.take(view());
        assert!(pixels.iter().all(|pixel| pixel[1] == byte || pixel[1] == byte + 1), "{byte}");
        assert_eq!(pixels, studio.take(view()));
    }

    studio.list.instances.clear();
    studio.add(&wall(grey(0.0), Alpha::Opaque), &[Vec3::ZERO]);
    studio.list.screen_fade.fade = 0.5;
    assert_eq!(mean_byte(&mut studio), 0.0);
}

#[test]
fn fades_glass_and_glows_are_dithered_over_a_dark_wall() {
    const WALL: u8 = 40;
    let mut studio = Studio::new(SIDE);
    studio.add(&wall(grey(linear(WALL)), Alpha::Opaque), &[Vec3::ZERO]);
    let bare = mean_byte(&mut studio);
    // Each layer should change the wall by a third of a step, which rounding alone would lose.
    let added_light = light_above(WALL, 0.33) - linear(WALL);
    let opacity = added_light / linear(WALL);
    let assert_changes_by = |studio: &mut Studio, steps: f32| {
        let change = mean_byte(studio) - bare;
        assert!((change - steps).abs() < 0.2, "{change} instead of {steps}");
    };

    studio.list.screen_fade.fade = opacity;
    assert_changes_by(&mut studio, -0.33);
    studio.list.screen_fade.fade = 1.0;
    assert_eq!(mean_byte(&mut studio), 0.0);
    studio.list.screen_fade = ScreenFade::default();

    let glow = Vec3::splat(added_light).extend(0.0);
    let corner = |position| OverlayVertex::new(position, glow, Fill::Solid);
    studio.list.overlay =
        [vec3(-9.0, -9.0, 1.0), vec3(9.0, -9.0, 1.0), vec3(0.0, 9.0, 1.0)].map(corner).into();
    assert_changes_by(&mut studio, 0.33);
    studio.list.overlay.clear();

    studio.add(&wall(Vec4::W * opacity, Alpha::Blend), &[Vec3::Z]);
    assert_changes_by(&mut studio, -0.33);
}
