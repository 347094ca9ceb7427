//! A kagura-suzu in grip space: three tiers of bells toward -Z, and five ribbons from the butt.

use crate::kit::{Colour, Shape, Vec3, ball, even_steps, hoop, lathe, rod, sheet, sin_turns, vec3};
use crate::model::{Finish, Material, Model};
use crate::palette::{GOLD, INK, VERMILION, WHITE};

/// A faint glow keeps it gold under blue moonlight.
const BRASS: Material =
    Material { name: "brass", ..Material::METAL }.finished(Finish::Glowing(GOLD, 0.06));
const RIBBONS: [Colour; 5] =
    [Colour(0x2f9e62), Colour(0xffd23c), VERMILION, WHITE, Colour(0x7a46b4)];

/// The hand bell. It is modelled upright, and then pitched to lie along the grip.
pub fn model() -> Model {
    let handle = lathe(10, &[(0.0105, -0.055), (0.0115, 0.0), (0.0105, 0.058)]).coloured(VERMILION);
    let butt = lathe(10, &[(0.0, -0.068), (0.012, -0.066), (0.0125, -0.052), (0.01, -0.05)])
        .with_crease_angle(50.0)
        + hoop(8, 0.009, 0.0022).pitched(90.0).at(0.0, -0.074, 0.0);
    let guard = lathe(
        16,
        &[
            (0.01, 0.05),
            (0.014, 0.058),
            (0.034, 0.064),
            (0.034, 0.067),
            (0.008, 0.068),
            (0.003, 0.078),
        ],
    )
    .with_crease_angle(40.0);
    let stem = lathe(6, &[(0.003, 0.078), (0.003, 0.182), (0.007, 0.189), (0.0, 0.204)]);
    let tiers = tier(7, 0.042, 0.108) + tier(5, 0.031, 0.143) + tier(3, 0.019, 0.177);
    Model::new("bell")
        .with(Material::LACQUER, handle.pitched(-90.0))
        .with(BRASS, ((butt + guard + stem).coloured(GOLD) + tiers).pitched(-90.0))
        .with(Material::MATT, ribbons().pitched(-90.0))
}

/// One horizontal ring of small bells on spokes, at height `y`.
fn tier(bells: usize, radius: f32, y: f32) -> Shape {
    const BELL: f32 = 0.0135;
    let (front_arc, _) = hoop(9, BELL * 0.93, 0.0018).split(|point| point.z > BELL * 0.3);
    let slit = front_arc.coloured(INK);
    let bell = (ball(9, BELL).coloured(GOLD) + slit).pitched(25.0).at(0.0, -BELL * 0.8, radius);
    let spoke = rod(3, Vec3::ZERO, Vec3::Z * radius, 0.0014).coloured(GOLD);
    ((bell + spoke).repeated_around_y(bells) + hoop(bells.max(5), radius, 0.0016).coloured(GOLD))
        .at(0.0, y, 0.0)
}

/// Five rippling ribbons that fan out from the butt of the bell's handle.
fn ribbons() -> Shape {
    let ribbon = |(index, colour): (usize, Colour)| {
        // `fan` runs from −2 to 2 across the ribbons, and `along` from 0 to 1 down each one.
        let fan = index as f32 - 2.0;
        let rows = even_steps(0.0, 1.0, 7).map(|along| {
            let ripple = 0.01 * along * sin_turns(1.3 * along + 0.04 * fan);
            // They trail toward the knuckles' side, which is down when the bell is held out.
            let middle =
                vec3(0.017 * fan * along, -0.08 - 0.13 * along, -0.06 * along * along + ripple);
            [-1.0, 1.0]
                .map(|edge| middle + vec3(1.0, 0.0, 0.6) * edge * (0.003 + 0.005 * along.sqrt()))
        });
        sheet(rows).two_sided().coloured(colour)
    };
    RIBBONS.into_iter().enumerate().map(ribbon).sum()
}
