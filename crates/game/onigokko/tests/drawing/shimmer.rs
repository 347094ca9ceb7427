//! Tests that foliage and highlights hold still while the head moves by less than a pixel.
#![cfg(target_os = "linux")]

use glam::{Vec3, Vec4, vec2, vec3};
use onigokko_model::{Alpha, Image, Map, Material, Model, Pixels};
use onigokko_render::View;

use crate::studio::{Studio, linear, quads_model, sphere_model, view_of};

const SIDE: u32 = 64;
/// The fraction of [`foliage`] that its leaves cover.
const LEAF_COVERAGE: f32 = 0.29;

/// A white, unlit square in the plane z = 0, 2 m wide, with 16 × 16 round leaves of 16 texels each.
fn foliage() -> Model {
    let texel = |index: u32| {
        let from_centre = vec2((index % 16) as f32, (index / 256 % 16) as f32) - 7.5;
        [255, 255, 255, if from_centre.length() < 4.9 { 255 } else { 0 }]
    };
    let pixels = Pixels::Rgba((0..256 * 256).flat_map(texel).collect());
    let material = Material {
        alpha: Alpha::Mask(0.5),
        color_map: Some(Map::new(0)),
        unlit: true,
        ..Material::default()
    };
    let square = [vec3(-1.0, -1.0, 0.0), Vec3::X * 2.0, Vec3::Y * 2.0];
    quads_model(&[square], material, vec![Image { size: [256; 2], pixels, srgb: true }])
}

/// A view of the origin from 10 m away, in which `width` metres fill the picture.
fn view_across(width: f32) -> View {
    view_of(Vec3::ZERO, Vec3::Z * 10.0, 2.0 * (width / 20.0).atan())
}

/// Takes nine pictures, and moves the head an eighth of a pixel after each. Returns the linear
/// light of each picture's pixels.
fn pictures_of_a_drifting_head(studio: &mut Studio, width: f32) -> [Vec<f32>; 9] {
    let step = vec3(0.8, 0.6, 0.0) * width / SIDE as f32 / 8.0;
    std::array::from_fn(|index| {
        let mut view = view_across(width);
        view.position += step * index as f32;
        studio.take(view).iter().map(|pixel| linear(pixel[1])).collect()
    })
}

/// The root mean square of each pixel's change from one picture to the next.
fn rms_change(pictures: &[Vec<f32>]) -> f32 {
    let pairs = pictures.windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]));
    let squares = Vec::from_iter(pairs.map(|(before, after)| (after - before).powi(2)));
    (squares.iter().sum::<f32>() / squares.len() as f32).sqrt()
}

#[test]
fn the_edges_of_leaves_change_gradually() {
    let mut studio = Studio::new(SIDE);
    studio.add(&foliage(), &[Vec3::ZERO]);
    let changes =
        [0.4, 1.9].map(|width| rms_change(&pictures_of_a_drifting_head(&mut studio, width)));
    println!("change in foliage, near and far: {changes:?}");
    assert!(changes[0] < 0.05 && changes[1] < 0.1, "{changes:?}");

    // A partly covered pixel is still opaque, or passthrough would show the room there.
    assert!(studio.take(view_across(0.4)).iter().all(|pixel| pixel[3] == 255));
}

#[test]
fn foliage_keeps_its_density_at_any_distance_and_its_layers_add_up() {
    let mut studio = Studio::new(SIDE);
    studio.add(&foliage(), &[Vec3::ZERO]);
    let coverages = [0.5_f32, 0.75, 1.0, 2.0, 4.0, 8.0].map(|width| {
        let share_of_picture = (2.0 / width).min(1.0).powi(2);
        studio.mean_light(view_across(width)) / share_of_picture
    });
    println!("coverage of foliage: {coverages:?}");
    assert!(coverages.iter().all(|mean| (mean - LEAF_COVERAGE).abs() < 0.04), "{coverages:?}");

    studio.add(&foliage(), &[-0.11, -0.22, -0.33].map(|z| Vec3::Z * z));
    let four_layers = studio.mean_light(view_across(8.0)) * 16.0;
    assert!(four_layers > 2.0 * LEAF_COVERAGE, "{four_layers}");
}

#[test]
fn a_highlight_on_a_small_glossy_ball_keeps_its_brightness() {
    let mut studio = Studio::new(SIDE);
    let glossy = Material { color: Vec4::W, roughness: 0.15, metallic: 0.0, ..Material::default() };
    studio.add(&sphere_model(0.1, glossy), &[Vec3::ZERO]);
    studio.list.atmosphere.to_sun = vec3(0.3, 0.4, 1.0).normalize();
    studio.list.atmosphere.sunlight = Vec3::ONE;

    // The ball is 12 pixels wide.
    let pictures = pictures_of_a_drifting_head(&mut studio, 1.07);
    let totals = pictures.map(|picture| picture.iter().sum::<f32>());
    let dimmest = totals.into_iter().fold(f32::MAX, f32::min);
    let brightest = totals.into_iter().fold(0.0, f32::max);
    println!("brightest highlight over dimmest: {}", brightest / dimmest);
    assert!(brightest < 1.3 * dimmest, "{totals:?}");
}
