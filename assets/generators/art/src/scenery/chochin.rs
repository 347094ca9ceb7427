//! A string of paper lanterns between two poles, 4 m along X and 2.9 m high.

use super::paper_lantern::{CREAM, HOOK_Y, PAPER, RED, fittings, paper};
use crate::kit::{Shape, even_steps, hoop, lathe, random_vec3, tube, vec3};
use crate::model::{Material, Model};
use crate::palette::{DAMP_STONE, GOLD, IVORY, STRAW, VERMILION};

const POLE_X: f32 = 1.95;

/// Seven paper lanterns (chochin), alternately red and cream, on a rope that sags between two
/// poles.
pub fn model() -> Model {
    let hook = |x: f32| vec3(x, 2.44 + 0.28 * (x / POLE_X) * (x / POLE_X), 0.0);
    let rope =
        tube(4, &Vec::from_iter(even_steps(-POLE_X, POLE_X, 14).map(|x| hook(x).extend(0.012))));
    let frame = Model::new("chochin").with(
        Material::PAINTED_WOOD,
        pole().at(POLE_X, 0.0, 0.0).plus_mirror_x() + rope.coloured(STRAW),
    );
    even_steps(-1.5, 1.5, 6).enumerate().fold(frame, |model, (index, x)| {
        let sway = random_vec3(index) * 5.0;
        let hung = |shape: Shape| {
            shape.at(0.0, -HOOK_Y, 0.0).rolled(sway.x).pitched(sway.z).moved(hook(x))
        };
        model
            .with(PAPER, hung(paper([RED, CREAM][index % 2])))
            .with(Material::PAINTED_WOOD, hung(fittings()))
    })
}

/// A festival pole with red and white bands, on a stone footing.
fn pole() -> Shape {
    let bands = (0..8).map(|band| {
        let foot = 0.2 + 0.325 * band as f32;
        lathe(8, &[(0.04, foot), (0.04, foot + 0.325)]).coloured([VERMILION, IVORY][band % 2])
    });
    let footing = lathe(6, &[(0.17, 0.0), (0.13, 0.18), (0.0, 0.21)])
        .with_crease_angle(35.0)
        .coloured(DAMP_STONE);
    let finial = lathe(8, &[(0.04, 2.79), (0.058, 2.83), (0.0, 2.9)]).coloured(GOLD);
    bands.sum::<Shape>()
        + footing
        + finial
        + hoop(6, 0.044, 0.018).coloured(STRAW).at(0.0, 2.72, 0.0)
}
