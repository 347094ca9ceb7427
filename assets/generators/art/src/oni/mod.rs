//! The oni: 1.5 m to the tips of its horns, and more bluster than menace.

pub mod chief;
pub mod dress;
mod limbs;
pub mod mask;
pub mod shield;

mod blows;
mod body;
mod clips;
mod face;
mod gear;
mod mane;
mod skeleton;

use crate::kit::{Colour, Shape, Vec3, vec3};
use crate::model::{Material, Model};
use crate::palette::INK;

const SKIN: Material = Material::new("tint_skin", 0.55).coloured(Colour(0xe8402e));
/// The face and the mane are modelled about this point.
const HEAD_CENTRE: Vec3 = vec3(0.0, 1.11, 0.04);

pub fn model() -> Model {
    dressed("oni", Shape::default())
}

/// The rigged oni, wearing the extra clothes in `dress`, which must already be skinned.
fn dressed(name: &'static str, dress: Shape) -> Model {
    let head = face::head();
    Model::new(name)
        .with(SKIN, body::skin() + on_neck(face::flesh(&head)))
        .with(Material::LACQUER, on_neck(face::features(&head) + mane::horns()))
        .with(
            Material::MATT,
            on_neck(mane::dyed(mane::hair()) + face::brows(&head).coloured(INK))
                + gear::loincloth()
                + dress,
        )
        .with(Material::METAL, gear::in_right_fist(gear::club()) + gear::bangles())
        .with(SKIN, on_neck(head))
        .with_baked_occlusion(0.14)
        .rigged(skeleton::JOINTS, clips::all())
}

/// Moves a shape that was modelled around the origin to the oni's head, and skins it to the head
/// joint.
fn on_neck(shape: Shape) -> Shape {
    shape.moved(HEAD_CENTRE).skinned_to(&skeleton::HEAD)
}
