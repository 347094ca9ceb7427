//! A festival banner on a bamboo pole, 3.4 m high, that reads "Setsubun" from both sides.

use crate::emblem::{setsubun, tomoe};
use crate::kit::{
    Colour, Shape, Vec3, ball, block, even_steps, hoop, lathe, rod, sheet, sin_turns, smoothstep,
    vec3,
};
use crate::model::{Finish, Material, Model};
use crate::palette::{CRIMSON, DAMP_STONE, GOLD, INDIGO, IVORY, STONE, STRAW, VERMILION};

/// A faint glow stands for the lamplight that thin cloth lets through.
const CLOTH: Material = Material::new("cloth", 0.95).finished(Finish::Glowing(CRIMSON, 0.06));
const CANE: Colour = Colour(0xa89c54);
const LEFT: f32 = 0.07;
const WIDTH: f32 = 0.62;
const TOP: f32 = 3.15;
const HEM: f32 = 0.85;

/// A nobori (a tall festival banner), and the cloth loops that hold it to its pole.
pub fn model() -> Model {
    let loops = even_steps(HEM + 0.08, TOP - 0.08, 6)
        .map(|y| block(0.13, 0.06, 0.062).at(0.025, y - 0.03, 0.0))
        .sum::<Shape>()
        + even_steps(0.16, 0.62, 2).map(|x| block(0.055, 0.11, 0.04).at(x, TOP - 0.02, 0.0)).sum();
    Model::new("nobori")
        .with(Material::PAINTED_WOOD, pole())
        .with(CLOTH, banner() + loops.coloured(IVORY))
}

/// The banner's bamboo pole and crossbar, on a stone footing.
fn pole() -> Shape {
    let footing = lathe(4, &[(0.26, 0.0), (0.2, 0.24), (0.16, 0.27), (0.0, 0.27)])
        .with_crease_angle(20.0)
        .yawed(45.0)
        .coloured(STONE)
        .blended_to(DAMP_STONE, |point| smoothstep(0.25, 0.0, point.y));
    let canes = rod(7, Vec3::Y * 0.2, Vec3::Y * 3.32, 0.026)
        + rod(5, vec3(-0.08, TOP + 0.06, 0.0), vec3(0.76, TOP + 0.06, 0.0), 0.015);
    let nodes = even_steps(0.4, 2.95, 7).map(|y| hoop(6, 0.025, 0.009).at(0.0, y, 0.0));
    footing
        + canes.coloured(CANE)
        + nodes.sum::<Shape>().coloured(STRAW)
        + ball(8, 0.052).coloured(GOLD).at(0.0, 3.35, 0.0)
}

/// The banner's cloth, with the crest and the word "Setsubun" on both sides.
fn banner() -> Shape {
    let band = |from: f32, to: f32, rows: usize| {
        sheet(
            even_steps(from, to, rows)
                .map(|y| even_steps(-WIDTH / 2.0, WIDTH / 2.0, 4).map(move |x| vec3(x, y, 0.0))),
        )
    };
    let cloth = band(HEM, HEM + 0.14, 1).coloured(INDIGO)
        + band(HEM + 0.14, HEM + 0.18, 1).coloured(IVORY)
        + band(HEM + 0.18, 2.56, 10)
            .coloured(VERMILION)
            .blended_to(CRIMSON, |point| smoothstep(2.2, 0.8, point.y))
        + band(2.56, 2.6, 1).coloured(IVORY)
        + band(2.6, TOP, 3).coloured(INDIGO);
    let dye =
        tomoe(0.2).at(0.0, 2.87, 0.0) + setsubun(0.52).scaled(1.0, 1.12, 1.0).at(0.0, 1.82, 0.0);
    (cloth + dye.coloured(IVORY).at(0.0, 0.0, 0.006))
        .repeated_around_y(2)
        .at(LEFT + WIDTH / 2.0, 0.0, 0.0)
        .warped(|point| {
            // It is held along the pole and the top, so only the free corner billows.
            let slack = (point.x - LEFT) / WIDTH * smoothstep(TOP, 1.6, point.y);
            point + Vec3::Z * slack * (0.06 + 0.06 * sin_turns(0.75 * point.y + 0.5 * point.x))
        })
}
