//! A scene's models and shapes on the GPU, and how each blueprint wears one.

use std::collections::hash_map::{Entry, HashMap};
use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Choices, Model, Purpose, Rig, Role};
use onigokko_render::{Assets, ModelId, Prepared};
use onigokko_sim::Scene;
use onigokko_sim::scene::{Blueprint, Color, FittedModel, Light, Mover};
use onigokko_sim::space::{Category, Motion};

use super::surfaces;
use crate::failure::Result;
use crate::load::StagedScene;
use crate::shapes;

/// What is fixed, and whose top is this near to a height of 0, is the ground.
const GROUND_LEVEL: f32 = 0.1;

pub struct Cast {
    pub scene: Arc<Scene>,
    /// One for each blueprint.
    pub parts: Vec<Part>,
    uploaded: Vec<ModelId>,
}

/// All that a frame needs of a blueprint, close together.
pub struct Part {
    /// `None` where it is not drawn.
    pub costume: Option<Costume>,
    pub color: Option<Color>,
    pub light: Option<Light>,
    pub casts_a_shadow: bool,
    pub is_fixed: bool,
    pub is_ground: bool,
    /// It has words on it.
    pub is_lettered: bool,
    /// The scene names its `idle` clip, so it plays even on a prop.
    pub idles: bool,
}

impl Part {
    fn new((blueprint, costume): (&Blueprint, Option<Costume>)) -> Self {
        let look = &blueprint.look;
        Self {
            costume,
            color: look.color,
            light: look.light,
            casts_a_shadow: look.shadow,
            is_fixed: blueprint.motion == Some(Motion::Fixed),
            is_ground: blueprint.category != Category::Water
                && (blueprint.pose.pos.y + blueprint.size.y).abs() < GROUND_LEVEL,
            is_lettered: look.tally || look.text.is_some(),
            idles: (look.model.iter().flat_map(|it| &it.rigging.clips))
                .any(|(role, clip)| role == Role::Idle.name() && clip.is_some()),
        }
    }
}

pub struct Costume {
    pub model: ModelId,
    pub entity_from_model: Affine3A,
    /// Metres in one of the model's units.
    pub scale: f32,
    pub rig: Arc<Rig>,
    /// The ground that one loop of its walk covers, in the model's units. With none, the walk
    /// plays at its own pace.
    pub stride: Option<f32>,
}

/// A model as some blueprints want it. Most want one the same way, and share it.
#[derive(PartialEq)]
struct Order {
    index: usize,
    yaw: f32,
    choices: Choices,
    /// The scene gives it a `color`.
    is_colored: bool,
}

impl Order {
    fn new(
        blueprint: &Blueprint,
        &FittedModel { index, yaw, ref rigging, .. }: &FittedModel,
    ) -> Self {
        let clips = rigging.clips.iter();
        let choices = Choices {
            purpose: match blueprint.mover {
                Some(Mover::Follow(_) | Mover::Wander(_)) => Purpose::Character,
                Some(Mover::Drive(_)) => Purpose::Vehicle,
                _ => Purpose::Other,
            },
            clips: clips
                .filter_map(|(role, clip)| Some((Role::named(role)?, clip.clone())))
                .collect(),
            wheels: rigging.wheels.clone(),
            keeps_root_motion: rigging.keeps_root_motion,
        };
        Self { index, yaw, choices, is_colored: blueprint.look.is_color_written }
    }

    fn fill(&self, assets: &mut dyn Assets, stage: &StagedScene) -> Result<(ModelId, Arc<Rig>)> {
        let mut model = Model::clone(&stage.models[self.index]);
        model.turn(self.yaw);
        if self.is_colored && !model.mesh.parts.iter().any(|part| part.material.takes_tint) {
            Arc::make_mut(&mut model.mesh)
                .parts
                .iter_mut()
                .for_each(|part| part.material.takes_tint = true);
        }
        let (rig, model) = Rig::new(&model, &self.choices);
        let clips = Vec::from_iter(0..model.clips.len());
        Ok((assets.add_prepared(&Prepared::new(model, &clips))?, Arc::new(rig)))
    }
}

impl Cast {
    pub fn new(assets: &mut dyn Assets, stage: &StagedScene) -> Result<Self> {
        let (mut orders, mut models) = (Vec::new(), Vec::new());
        for blueprint in stage.scene.blueprints.iter().filter(|it| it.look.visible) {
            let order = blueprint.look.model.as_ref().map(|fitted| Order::new(blueprint, fitted));
            if let Some(order) = order.filter(|order| !orders.contains(order)) {
                models.push(order.fill(assets, stage)?);
                orders.push(order);
            }
        }

        // Shapes are added last and from the end, so that the ground is drawn behind what hides it.
        let mut plain = HashMap::new();
        let mut costumes = Vec::new();
        for blueprint in stage.scene.blueprints.iter().rev() {
            let look = &blueprint.look;
            costumes.push(match look.model {
                _ if !look.visible => None,
                Some(ref fitted @ FittedModel { scale, base, stride, .. }) => {
                    // glTF models face +Z, and entities face −Z.
                    let turned = Affine3A::from_scale_rotation_translation(
                        Vec3::splat(scale),
                        Quat::from_rotation_y(PI),
                        Vec3::ZERO,
                    );
                    let order = Order::new(blueprint, fitted);
                    let place = orders.iter().position(|filled| *filled == order);
                    let (model, rig) = models[place.expect("every order was filled")].clone();
                    Some(Costume {
                        model,
                        entity_from_model: turned * Affine3A::from_translation(-base),
                        scale,
                        stride: stride.or(rig.stride).filter(|&stride| stride > 0.0),
                        rig,
                    })
                }
                None => {
                    let key = (blueprint.shape, look.surface);
                    if let Entry::Vacant(slot) = plain.entry(key) {
                        let (material, images) = surfaces::material(look.surface);
                        let model = Model::rigid(shapes::mesh(blueprint.shape, material), images);
                        slot.insert(assets.add_prepared(&Prepared::new(model, &[]))?);
                    }
                    Some(Costume {
                        model: plain[&key],
                        entity_from_model: Affine3A::from_scale(blueprint.size),
                        scale: 1.0,
                        rig: Arc::default(),
                        stride: None,
                    })
                }
            });
        }
        let parts =
            stage.scene.blueprints.iter().zip(costumes.into_iter().rev()).map(Part::new).collect();
        let uploaded = models.into_iter().map(|(id, _)| id).chain(plain.into_values()).collect();
        Ok(Self { scene: Arc::clone(&stage.scene), parts, uploaded })
    }

    pub fn dismiss(self, assets: &mut dyn Assets) {
        self.uploaded.into_iter().for_each(|model| assets.remove_model(model));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_scene_can_name_a_clip_for_every_role() {
        assert_eq!(onigokko_sim::scene::ROLES, super::Role::ALL.map(super::Role::name));
    }
}
