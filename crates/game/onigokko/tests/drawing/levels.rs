//! Tests a level's lighting and shadows, as seen from directly above its floor.
#![cfg(target_os = "linux")]

use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use onigokko_gpu::Gpu;
use onigokko_model::{Alpha, Image, Map, Material, Mesh, Model, Part, Pixels, Vertex};
use onigokko_render::*;

/// A model of horizontal squares that face up, each given by its centre and half its side.
fn squares(squares: &[(Vec3, f32)], material: Material, images: Vec<Image>) -> Model {
    let corners = [vec2(-1.0, -1.0), vec2(-1.0, 1.0), vec2(1.0, -1.0), vec2(1.0, 1.0)];
    let vertices = squares.iter().flat_map(|&(middle, half)| {
        corners.map(|corner| Vertex {
            uv: corner / 2.0 + 0.5,
            ..Vertex::new(middle + vec3(corner.x, 0.0, corner.y) * half, Vec3::Y)
        })
    });
    let indices = Vec::from_iter(
        (0..squares.len() as u32)
            .flat_map(|square| [0, 1, 2, 2, 1, 3].map(|corner| square * 4 + corner)),
    );
    let parts = vec![Part { indices: 0..indices.len() as u32, material }];
    Model::rigid(Mesh { vertices: vertices.collect(), indices, parts, ..Mesh::default() }, images)
}

struct Stage {
    picture: Picture,
    list: DrawList,
}

impl Stage {
    /// A floor, and `more` squares of the same level.
    fn new(more: &[(Vec3, f32)]) -> Self {
        let level =
            squares(&[&[(Vec3::ZERO, 12.0)], more].concat(), Material::default(), Vec::new());
        let mut picture = Picture::new(&Gpu::headless().unwrap(), [8; 2], 1).unwrap();
        picture
            .renderer
            .set_occlusion(Some(&Occlusion::new(
                Vec::from_iter(level.solid_triangles()).into_iter(),
                Vec3::ZERO,
                &[],
            )))
            .unwrap();
        let level = picture.renderer.add_prepared(&Prepared::level(&level).unwrap()).unwrap();
        let instances =
            vec![Instance { shadow: Shadow::Level, ..Instance::new(level, Affine3A::IDENTITY) }];
        let atmosphere = Atmosphere { to_sun: vec3(0.6, 0.8, 0.0), ..Atmosphere::default() };
        Self { picture, list: DrawList { instances, atmosphere, ..DrawList::default() } }
    }

    fn add(&mut self, model: &Model, shadow: Shadow) {
        let model = self.picture.renderer.add_model(model, &[]).unwrap();
        self.list.instances.push(Instance { shadow, ..Instance::new(model, Affine3A::IDENTITY) });
    }

    fn brightness(&mut self, point: Vec3) -> u8 {
        let view = View {
            position: point + Vec3::Y * 0.05,
            rotation: Quat::from_rotation_x(-1.57),
            fov: Fov::symmetric(0.1, [1, 1]),
        };
        self.picture.take(&self.list, &[view]).unwrap()[0]
    }
}

#[test]
fn a_roof_keeps_off_the_sun_and_the_sky_and_leaves_let_the_sun_through_their_holes() {
    let mut stage = Stage::new(&[(vec3(0.0, 2.0, 6.0), 3.0)]);
    stage.list.atmosphere.sunlight = Vec3::splat(0.5);
    let [shaded, under_the_edge, open] =
        [-4.0, 2.0, 8.0].map(|x| stage.brightness(vec3(x, 0.0, 6.0)));
    assert!(
        shaded == 0 && open > 150 && under_the_edge.abs_diff(open) < 10,
        "{shaded} {under_the_edge} {open}"
    );

    let halves =
        Image { size: [2, 1], pixels: Pixels::Rgba(vec![0, 0, 0, 0, 0, 0, 0, 255]), srgb: true };
    let leaf =
        Material { alpha: Alpha::Mask(0.5), color_map: Some(Map::new(0)), ..Material::default() };
    stage.add(&squares(&[(vec3(1.5, 2.0, -6.0), 2.0)], leaf, vec![halves]), Shadow::Fixed);
    let [hole, leaf] = [-1.0, 1.0].map(|x| stage.brightness(vec3(x, 0.0, -6.0)));
    assert!(hole.abs_diff(open) < 10 && leaf == 0, "{hole} {leaf}");

    stage.list.atmosphere.sunlight = Vec3::ZERO;
    stage.list.atmosphere.sky_ambient = Vec3::splat(0.5);
    let [roofed, open] = [0.0, 8.0].map(|x| stage.brightness(vec3(x, 0.0, 6.0)));
    assert!(roofed + 20 < open && roofed > 100, "{roofed} {open}");
}

#[test]
fn a_grounding_shadow_falls_on_its_own_storey_under_a_roof() {
    let mut stage = Stage::new(&[(Vec3::Y * 3.0, 8.0), (Vec3::Y * 6.0, 8.0)]);
    stage.list.atmosphere.sky_ambient = Vec3::splat(0.5);
    let before = [0.0, 3.0].map(|y| stage.brightness(Vec3::Y * y));
    stage.add(&squares(&[(Vec3::Y * 3.2, 0.4)], Material::default(), Vec::new()), Shadow::Moving);
    let after = [0.0, 3.0].map(|y| stage.brightness(Vec3::Y * y));
    assert!(after[0] == before[0] && after[1] + 30 < before[1], "{before:?} {after:?}");
}

#[test]
fn each_of_hundreds_of_lamps_shines_and_a_spot_keeps_to_its_cone() {
    let mut stage = Stage::new(&[]);
    let places = Vec::from_iter(
        (0..400).map(|index| vec3((index % 20) as f32 - 9.5, 0.0, (index / 20) as f32 - 9.5)),
    );
    let lamp = |&place: &Vec3| Light::point(place + Vec3::Y * 0.2, Vec3::splat(0.3), 0.45);
    stage.list.lights = places.iter().map(lamp).collect();
    let view = View {
        position: Vec3::Y * 10.0,
        rotation: Quat::from_rotation_x(-std::f32::consts::FRAC_PI_2),
        fov: Fov::symmetric(2.0 * 1_f32.atan(), [1, 1]),
    };
    let mut wide = Picture::new(&Gpu::headless().unwrap(), [60; 2], 1).unwrap();
    wide.renderer
        .add_model(&squares(&[(Vec3::ZERO, 12.0)], Material::default(), Vec::new()), &[])
        .unwrap();
    let pixels = wide.take(&stage.list, &[view]).unwrap();
    assert!(
        (0..400).all(|index| pixels[4 * ((index / 20 * 3 + 1) * 60 + index % 20 * 3 + 1)] > 100)
    );

    let cone = Some(Cone { axis: Vec3::NEG_Y, angles: [0.3, 0.5] });
    stage.list.lights = vec![Light { cone, ..Light::point(Vec3::Y * 2.0, Vec3::ONE, 9.0) }];
    let [inside, outside] = [0.5, 1.2].map(|x| stage.brightness(Vec3::X * x));
    assert!(inside > 100 && outside == 0, "{inside} {outside}");
}

#[test]
fn only_the_chunks_in_view_are_drawn() {
    let tile =
        |index: i32| (Vec2::new((index % 200 - 100) as f32, (index / 200 - 100) as f32), 0.5);
    let tiles =
        Vec::from_iter((0..40_000).map(tile).map(|(spot, half)| (vec3(spot.x, 0.0, spot.y), half)));
    let mut planner = Planner::default();
    let level = planner
        .add_prepared(&Prepared::level(&squares(&tiles, Material::default(), Vec::new())).unwrap())
        .unwrap();
    let list = DrawList {
        instances: vec![Instance::new(level, Affine3A::IDENTITY)],
        ..DrawList::default()
    };
    planner.plan(
        &list,
        &[View { position: Vec3::Y, rotation: Quat::IDENTITY, fov: Fov::symmetric(1.57, [1, 1]) }],
        [99; 2],
    );
    assert!(
        (20_000..32_000).contains(&planner.draw_stats().triangles),
        "{:?}",
        planner.draw_stats()
    );
}
