//! A scene's models and shapes on the GPU, and how each blueprint wears one.

use std::collections::hash_map::{Entry, HashMap};
use std::f32::consts::PI;
use std::sync::Arc;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Model, Role, Wheels};
use onigokko_render::{ModelId, Renderer};
use onigokko_sim::Scene;
use onigokko_sim::scene::FittedModel;

use super::{shapes, surfaces};
use crate::failure::Result;
use crate::load::Stage;

pub struct Cast {
    pub scene: Arc<Scene>,
    /// One for each blueprint; `None` where it is not drawn.
    pub costumes: Vec<Option<Costume>>,
    uploaded: Vec<ModelId>,
}

pub struct Costume {
    pub model: ModelId,
    pub entity_from_model: Affine3A,
    /// Metres in one of the model's units.
    pub scale: f32,
    pub rig: Arc<Rig>,
}

/// What a model can do.
#[derive(Default)]
pub struct Rig {
    /// For each [`Role`], its clip and that clip's length in seconds.
    pub clips: [Option<(usize, f32)>; Role::ALL.len()],
    /// In the model's units.
    pub stride: Option<f32>,
    pub wheels: Option<Wheels>,
}

impl Cast {
    pub fn new(renderer: &mut Renderer, stage: &Stage) -> Result<Self> {
        let mut models = Vec::new();
        for model in &stage.models {
            let clips = Role::ALL.map(|role| {
                model.clip_for(role).map(|clip| (clip, model.clips[clip].seconds.max(1e-3)))
            });
            let stride = model.clip_for(Role::Walk).and_then(|walk| model.stride(walk));
            let id = renderer.add_model(
                model,
                &clips.iter().flatten().map(|&(clip, _)| clip).collect::<Vec<_>>(),
            )?;
            models.push((id, Arc::new(Rig { clips, stride, wheels: Wheels::find(model) })));
        }

        // Shapes are added last and from the end, so that the ground is drawn behind what hides it.
        let mut plain = HashMap::new();
        let mut costumes = Vec::new();
        for blueprint in stage.scene.blueprints.iter().rev() {
            let look = &blueprint.look;
            costumes.push(match look.model {
                _ if !look.visible => None,
                Some(FittedModel { index, scale, base }) => {
                    // glTF models face +Z, and entities face −Z.
                    let turned = Affine3A::from_scale_rotation_translation(
                        Vec3::splat(scale),
                        Quat::from_rotation_y(PI),
                        Vec3::ZERO,
                    );
                    let (model, rig) = models[index].clone();
                    Some(Costume {
                        model,
                        entity_from_model: turned * Affine3A::from_translation(-base),
                        scale,
                        rig,
                    })
                }
                None => {
                    let key = (blueprint.shape, look.surface);
                    if let Entry::Vacant(slot) = plain.entry(key) {
                        let (material, images) = surfaces::material(look.surface);
                        let model = Model::rigid(shapes::mesh(blueprint.shape, material), images);
                        slot.insert(renderer.add_model(&model, &[])?);
                    }
                    Some(Costume {
                        model: plain[&key],
                        entity_from_model: Affine3A::from_scale(blueprint.size),
                        scale: 1.0,
                        rig: Arc::default(),
                    })
                }
            });
        }
        costumes.reverse();
        let uploaded = models.into_iter().map(|(id, _)| id).chain(plain.into_values()).collect();
        Ok(Self { scene: Arc::clone(&stage.scene), costumes, uploaded })
    }

    pub fn dismiss(self, renderer: &mut Renderer) {
        self.uploaded.into_iter().for_each(|model| renderer.remove_model(model));
    }
}
