//! A roofed notice board, 1.2 m high. Its face is left blank for the game to letter.

use crate::kit::{Colour, Vec3, lathe, panel, plank, rounded_box, smoothstep, vec3};
use crate::model::{Material, Model};
use crate::palette::{DARK_WOOD, GOLD, INK, MOSS, PALE_WOOD, STONE, VERMILION};

const FACE_CENTRE: Vec3 = vec3(0.0, 0.84, 0.024);
const FACE_WIDTH: f32 = 0.64;
const FACE_HEIGHT: f32 = 0.38;
const PLANED_CYPRESS: Colour = Colour(0xf4e6c4);

/// A small wooden sign on one post, with a roof and a blank face.
pub fn model() -> Model {
    let board =
        plank(&[(-0.35, 0.62), (0.35, 0.62), (0.35, 1.06), (0.0, 1.16), (-0.35, 1.06)], 0.04)
            .coloured(PALE_WOOD);
    let post = rounded_box(vec3(0.075, 1.1, 0.06), 0.01, 1).at(0.0, 0.56, -0.05);
    let batten = |y: f32| rounded_box(vec3(0.66, 0.05, 0.025), 0.006, 1).at(0.0, y, -0.03);
    let ledge = rounded_box(vec3(0.73, 0.03, 0.07), 0.008, 1).at(0.0, 0.615, 0.0);
    let eave = rounded_box(vec3(0.44, 0.028, 0.17), 0.008, 1).coloured(INK)
        + rounded_box(vec3(0.41, 0.024, 0.11), 0.006, 1)
            .coloured(VERMILION)
            .at(-0.005, -0.022, 0.0);
    let ridge = rounded_box(vec3(0.05, 0.04, 0.19), 0.012, 1).coloured(INK).at(0.0, 1.18, -0.01);
    let crest = lathe(10, &[(0.026, 0.0), (0.02, 0.008), (0.0, 0.01)])
        .coloured(GOLD)
        .pitched(90.0)
        .at(0.0, 1.08, 0.02);
    let footing = lathe(7, &[(0.16, 0.0), (0.15, 0.06), (0.1, 0.11), (0.0, 0.12)])
        .with_crease_angle(35.0)
        .coloured(STONE)
        .blended_to(MOSS, |point| 0.6 * smoothstep(0.08, 0.0, point.y))
        .at(0.0, 0.0, -0.05);
    let timber = (post + batten(0.7) + batten(0.98) + ledge).coloured(DARK_WOOD);
    let roof = eave.rolled(-16.0).at(0.205, 1.122, -0.01).plus_mirror_x() + ridge;
    let face = panel(FACE_WIDTH, FACE_HEIGHT).coloured(PLANED_CYPRESS).moved(FACE_CENTRE);
    Model::new("sign").with(Material::MATT, board + timber + roof + crest + footing + face)
}
