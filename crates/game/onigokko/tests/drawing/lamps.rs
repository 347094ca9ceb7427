//! Tests that a level keeps lamps in their rooms, and how a lamp's light falls off.
#![cfg(target_os = "linux")]

use glam::{Vec3, vec3};
use onigokko_model::Material;
use onigokko_render::{Assets, Falloff, Light, Occlusion};

use crate::studio::{Quad, Studio, quads_model, sphere_model, view_of};

const X: Vec3 = Vec3::X;
const Y: Vec3 = Vec3::Y;
const Z: Vec3 = Vec3::Z;

/// The six sides of the box from `min` to `max`.
fn box_sides(min: Vec3, max: Vec3) -> Vec<Quad> {
    let [x, y, z] = Vec3::AXES.map(|axis| axis * (max - min));
    vec![[min, x, y], [min, y, z], [min, z, x], [max, -x, -y], [max, -y, -z], [max, -z, -x]]
}

/// A house of two storeys, from −4 to 4 along X and from −2 to 2 along Z. Each storey is 2.5 m high.
/// `partition` divides the lower one at x = 0. No wall or floor has any thickness.
fn house(partition: &[Quad]) -> Vec<Quad> {
    let upper_floor = [vec3(-4.0, 2.5, -2.0), Z * 4.0, X * 8.0];
    [&box_sides(vec3(-4.0, 0.0, -2.0), vec3(4.0, 5.0, 2.0)), &[upper_floor][..], partition].concat()
}

fn solid_partition() -> Vec<Quad> {
    vec![[Z * -2.0, Y * 2.5, Z * 4.0]]
}

/// A partition with a doorway in its middle, 1 m wide and 2 m high.
fn partition_with_doorway() -> Vec<Quad> {
    let lintel = [vec3(0.0, 2.0, -0.5), Y * 0.5, Z];
    vec![[Z * -2.0, Y * 2.5, Z * 1.5], [Z * 0.5, Y * 2.5, Z * 1.5], lintel]
}

/// A studio that draws `quads` as a level, with baked shadows for `still_lamps`.
fn studio_with_level(quads: &[Quad], still_lamps: &[Light]) -> Studio {
    let material = Material { double_sided: true, roughness: 1.0, ..Material::default() };
    let level = quads_model(quads, material, Vec::new());
    let triangles = Vec::from_iter(level.solid_triangles());
    let occlusion = Occlusion::new(triangles.into_iter(), Vec3::ZERO, still_lamps);
    let mut studio = Studio::new(96);
    studio.picture.renderer.set_occlusion(Some(&occlusion)).unwrap();
    studio.add(&level, &[Vec3::ZERO]);
    studio
}

fn lamp_at(position: Vec3) -> Light {
    Light::point(position, Vec3::splat(3.0), 12.0)
}

/// The brightest byte in the pictures from `eye` in all six directions.
fn brightest_around(studio: &mut Studio, eye: Vec3) -> u8 {
    let pictures = [X, Y, Z, -X, -Y, -Z].map(|gaze| studio.take(view_of(eye + gaze, eye, 1.6)));
    pictures.iter().flatten().map(|pixel| pixel[1]).max().unwrap()
}

/// The linear light that the floor reflects at `point`.
fn floor_light(studio: &mut Studio, point: Vec3) -> f32 {
    studio.mean_light(view_of(point, point + Y * 0.2, 0.05))
}

#[test]
fn no_light_reaches_the_next_room_the_next_storey_or_a_figure_there() {
    // The middle of the room, close to the partition, on the floor, and in a corner.
    let places = [[-2.0, 1.5, 0.3], [-0.05, 1.2, 0.4], [-3.0, 0.1, -0.7], [-2.5, 2.4, 1.9]];
    let still_lamps = places.map(|place| lamp_at(place.into()));
    let mut studio = studio_with_level(&house(&solid_partition()), &still_lamps);
    let figures = [vec3(0.35, 0.3, 0.0), vec3(0.35, 1.2, 1.65), vec3(-2.0, 2.85, 0.0)];
    studio.add(&sphere_model(0.3, Material::default()), &figures);

    // A lamp that has moved from its place has no baked map.
    for shift in [Vec3::ZERO, Z * 0.03] {
        studio.list.lights = still_lamps.map(|lamp| lamp_at(lamp.position + shift)).into();
        assert!(floor_light(&mut studio, X * -0.05) > 0.1);
        for eye in [vec3(1.0, 1.6, -1.0), vec3(3.0, 0.5, 1.0), vec3(0.0, 4.0, 0.0)] {
            assert_eq!(brightest_around(&mut studio, eye), 0, "{shift} {eye}");
        }
    }
}

#[test]
fn light_falls_through_a_doorway_and_follows_a_moving_lamp() {
    let still = lamp_at(vec3(-2.0, 1.5, 0.0));
    let mut studio = studio_with_level(&house(&partition_with_doorway()), &[still]);
    let mut light_beyond_doorway = |lamp: Light| {
        studio.list.lights = vec![lamp];
        [-1.5, 0.0, 1.5].map(|z| floor_light(&mut studio, vec3(1.5, 0.0, z)) > 0.01)
    };
    assert_eq!(light_beyond_doorway(still), [false, true, false]);
    assert_eq!(light_beyond_doorway(lamp_at(vec3(-1.5, 1.5, 1.5))), [true, false, false]);
    assert_eq!(light_beyond_doorway(lamp_at(vec3(-1.5, 1.5, -1.5))), [false, false, true]);
    assert_eq!(light_beyond_doorway(lamp_at(vec3(1.0, 1.5, 0.0))), [true; 3]);
}

#[test]
fn a_shade_lets_its_lamp_out_but_a_finely_divided_wall_beside_it_does_not() {
    let lamp = lamp_at(vec3(-0.15, 1.5, 0.0));
    let mut quads = house(&box_sides(lamp.position - 0.1, lamp.position + 0.1));
    for row in 0..20 {
        for column in -16..16 {
            quads.push([vec3(0.0, row as f32, column as f32) / 8.0, Y / 8.0, Z / 8.0]);
        }
    }
    let mut studio = studio_with_level(&quads, &[lamp]);
    studio.list.lights = vec![lamp];
    assert!(floor_light(&mut studio, -X) > 0.1);
    assert_eq!(brightest_around(&mut studio, vec3(2.0, 1.6, 0.0)), 0);
}

#[test]
fn a_room_does_not_shadow_its_own_walls_and_corners() {
    let lamp = lamp_at(vec3(-3.0, 0.4, 1.0));
    let view = view_of(vec3(0.0, 1.0, -2.0), vec3(-3.5, 1.6, 1.5), 1.6);
    let mut studio = studio_with_level(&house(&solid_partition()), &[]);
    studio.list.lights = vec![lamp];
    let darkest = studio.take(view).iter().map(|pixel| pixel[1]).min().unwrap();
    assert!(darkest > 10, "{darkest}");
}

#[test]
fn a_far_lamp_does_not_shadow_the_slope_that_it_lights() {
    let up = vec3(0.31, 1.0, 0.23).normalize();
    let (along, across) = up.any_orthonormal_pair();
    let slope = [(along + across) * -60.0, along * 120.0, across * 120.0];
    for side in [along, -along, across, -across] {
        let lamp = Light::point(up * 25.0 + side * 40.0, Vec3::splat(4000.0), 200.0);
        let mut studio = studio_with_level(&[slope], &[lamp]);
        studio.list.lights = vec![lamp];
        assert!(floor_light(&mut studio, Vec3::ZERO) > 0.05, "{side}");
    }
}

#[test]
fn the_gltf_falloff_follows_the_specification() {
    const RANGE: f32 = 4.0;
    let mut studio = Studio::new(8);
    let floor = [vec3(-1.0, 0.0, -1.0), Z * 2.0, X * 2.0];
    let matt = Material { roughness: 1.0, ..Material::default() };
    studio.add(&quads_model(&[floor], matt, Vec::new()), &[Vec3::ZERO]);
    for distance in [0.5_f32, 1.0, 2.0, 3.5] {
        let attenuation = (1.0 - (distance / RANGE).powi(4)) / distance.powi(2);
        let lamp = Light::point(Y * distance, Vec3::splat(0.5 / attenuation), RANGE);
        studio.list.lights = vec![Light { falloff: Falloff::Gltf, ..lamp }];
        let light = floor_light(&mut studio, Vec3::ZERO);
        assert!((light - 0.5).abs() < 0.015, "{light} at {distance} m");
    }
}
