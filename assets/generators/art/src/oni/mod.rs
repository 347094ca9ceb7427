//! The oni: 1.5 m to the tips of its horns, and more bluster than menace.

pub mod chief;
pub mod dress;
mod limbs;
pub mod mask;
pub mod shield;

mod blows;
mod body;
mod clips;
mod eyes;
mod face;
mod gear;
mod mane;
mod skeleton;

use crate::kit::{Colour, Shape, Weights};
use crate::model::{Material, Model};
use crate::palette::INK;
use skeleton::HEAD_CENTRE;

const SKIN: Material = Material::new("tint_skin", 0.55).coloured(Colour(0xe8402e));

pub fn model() -> Model {
    dressed("oni", Shape::default())
}

/// The rigged oni, wearing the extra clothes in `dress`, which must already be skinned.
fn dressed(name: &'static str, dress: Shape) -> Model {
    let head = face::head();
    Model::new(name)
        .with(SKIN, body::skin() + flesh(&head))
        .with(Material::LACQUER, features(&head) + on_pair(mane::horns(), skeleton::HORNS))
        .with(
            Material::MATT,
            on_neck(mane::dyed(mane::hair()))
                + on_pair(face::brows(&head).coloured(INK), skeleton::BROWS)
                + gear::loincloth()
                + dress,
        )
        .with(Material::METAL, gear::in_right_fist(gear::club()) + gear::bangles())
        .with(SKIN, on_neck(head))
        .with_baked_occlusion(0.14)
        // The eyes come after the baking, which would darken the parts that turn into view.
        .with(Material::LACQUER, on_pair(eyes::eyeballs(), skeleton::EYES))
        .with(SKIN, on_pair(eyes::eyelids(), skeleton::EYELIDS))
        .rigged(skeleton::JOINTS, clips::all())
}

/// The skinned parts of the face on `head` that share the material of the skin.
fn flesh(head: &Shape) -> Shape {
    on_neck(face::flesh(head)) + face::nose(head).moved(HEAD_CENTRE).skinned_to(&skeleton::NOSE)
}

/// The skinned, lacquered parts of the face on `head`, apart from the eyeballs.
fn features(head: &Shape) -> Shape {
    on_neck(face::features(head)) + on_pair(face::fangs(head), skeleton::FANGS)
}

/// Like [`on_neck`], but skins the left half of a shape to one joint and the right half to another.
fn on_pair(shape: Shape, [left, right]: skeleton::Pair) -> Shape {
    shape.moved(HEAD_CENTRE).skinned_by(|point| {
        let joint = if point.x > 0.0 { left } else { right };
        Weights::blend(joint, joint, 0.0)
    })
}

/// Moves a shape that was modelled around the origin to the oni's head, and skins it to the head
/// joint.
fn on_neck(shape: Shape) -> Shape {
    shape.moved(HEAD_CENTRE).skinned_to(&skeleton::HEAD)
}
