//! The chief of the oni: the same body, bones and height, dressed as a general.

mod armour;
mod head;
mod regalia;

use super::{SKIN, body, clips, eyes, face, features, flesh, gear, on_neck, on_pair, skeleton};
use crate::kit::{Colour, Shape, even_steps, hoop, lathe};
use crate::model::{Material, Model};
use crate::palette::{CRIMSON, GOLD, INK, VERDIGRIS, WHITE};

const OLD_SKIN: Material = SKIN.coloured(Colour(0xc4222e));

/// Outward, in degrees, to clear the horns.
const CLUB_LEAN: f32 = 13.0;

/// What sets one chief apart from the others.
struct Costume {
    name: &'static str,
    /// Is given the bare head, and returns skinned shapes.
    regalia: fn(&Shape) -> Shape,
    weapon: Shape,
    /// The armour and the hair are dyed these colours. With `None`, they are left as modelled.
    dyes: Option<[Colour; 2]>,
}

/// The chief of the shrine's oni, in a general's crown.
pub fn model() -> Model {
    let regalia = |skull: &Shape| on_neck(head::crown(skull));
    dressed(Costume { name: "chief", regalia, weapon: club(), dyes: None })
}

/// The chief of the mountain's oni, who bristles with ice.
pub fn mountain() -> Model {
    dressed(Costume {
        name: "mountain_chief",
        regalia: |_| regalia::icicles(),
        weapon: regalia::ice_club(),
        dyes: Some([WHITE, regalia::ICE]),
    })
}

/// The chief of the festival's oni, who wears a thunder god's ring of drums.
pub fn festival() -> Model {
    dressed(Costume {
        name: "festival_chief",
        regalia: |_| regalia::drums(),
        weapon: regalia::drumstick(),
        dyes: Some([VERDIGRIS, GOLD]),
    })
}

/// A chief in armour, with the ordinary oni's skeleton and clips.
fn dressed(Costume { name, regalia, weapon, dyes }: Costume) -> Model {
    // A little of the first colour shows through a dye, which keeps the lacing and the shading.
    let dyed = |shape: Shape, dye: Option<Colour>| match dye {
        Some(colour) => shape.blended_to(colour, |_| 0.85),
        None => shape,
    };
    let armour_dye = dyes.map(|[armour, _]| armour);
    let hair_dye = dyes.map(|[_, hair]| hair);

    let skull = face::head();
    let brows = face::brows(&skull).at(0.0, 0.0, 0.006).coloured(WHITE);
    Model::new(name)
        .with(OLD_SKIN, body::skin() + flesh(&skull))
        .with(
            Material::LACQUER,
            features(&skull) + on_neck(head::horns()) + dyed(armour::plates(), armour_dye),
        )
        .with(
            Material::MATT,
            on_neck(dyed(head::mane() + head::whiskers(&skull), hair_dye))
                + on_pair(brows, skeleton::BROWS)
                + armour::rope()
                + gear::pelt(),
        )
        .with(
            Material::METAL,
            gear::in_right_fist(weapon.rolled(CLUB_LEAN))
                + gear::bangles()
                + regalia(&skull)
                + armour::crest(),
        )
        .with(OLD_SKIN, on_neck(skull))
        .with_baked_occlusion(0.12)
        .with(Material::LACQUER, on_pair(eyes::eyeballs(), skeleton::EYES))
        .with(OLD_SKIN, on_pair(eyes::eyelids(), skeleton::EYELIDS))
        .rigged(skeleton::JOINTS, clips::all())
}

/// The chief's spiked club. It is about as long as an ordinary oni's, so that the shared strike
/// clip brings it down to the ground.
fn club() -> Shape {
    let radius_at = |height: f32| 0.055 + (height - 0.17) * 0.075;
    let grip = lathe(8, &[(0.0, -0.12), (0.026, -0.12), (0.026, 0.13)]).coloured(CRIMSON);
    let shaft = lathe(8, &[(radius_at(0.17), 0.17), (radius_at(0.66), 0.66)])
        .with_crease_angle(30.0)
        .coloured(INK);
    let spike = lathe(5, &[(0.024, -0.004), (0.0, 0.05)]);
    let spikes = gear::studs(&spike, even_steps(0.26, 0.58, 3), radius_at);
    let collar = lathe(8, &[(0.026, 0.11), (0.068, 0.14), (0.068, 0.175), (0.05, 0.19)]);
    let cap = lathe(8, &[(0.085, 0.63), (0.103, 0.64), (0.103, 0.68), (0.045, 0.71), (0.0, 0.76)]);
    let pommel = hoop(8, 0.036, 0.012).pitched(90.0).at(0.0, -0.15, 0.0);
    grip + shaft + (spikes + (collar + cap).with_crease_angle(30.0) + pommel).coloured(GOLD)
}
