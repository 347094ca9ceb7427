//! A scene's models and shapes, ready to upload. Making them is slow, and needs no GPU.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use onigokko_model::{Choices, Material, Model, Purpose, Rig, Role};
use onigokko_render::Prepared;
use onigokko_world::scene::{Color, FittedModel, Gait, Prefab};
use onigokko_world::space::{Part, Parts, Shape};
use onigokko_world::{Pose, Scene};

use crate::assets::color::linear;
use crate::assets::level_looks::as_worn;
use crate::assets::shapes;
use crate::assets::surfaces;

pub struct PrefabModels {
    /// In the order that they are drawn.
    pub prepared: Vec<Prepared>,
    /// One for each prefab, unless it is a level or is not drawn. Its model is a place in `prepared`.
    pub variants: Vec<Option<ModelVariant<usize>>>,
}

/// How a prefab wears a model.
pub struct ModelVariant<M> {
    pub model: M,
    pub entity_from_model: Affine3A,
    /// Metres in one of the model's units.
    pub scale: f32,
    pub rig: Arc<Rig>,
    /// The ground that one loop of its walk covers, in the model's units. With none, the walk
    /// plays at its own pace.
    pub stride: Option<f32>,
}

impl<M> ModelVariant<M> {
    pub fn fitted(model: M, fitted: &FittedModel, rig: Arc<Rig>) -> Self {
        let stride = fitted.stride.or(rig.stride).filter(|&stride| stride > 0.0);
        Self {
            model,
            entity_from_model: fitted.entity_from_model(),
            scale: fitted.scale,
            rig,
            stride,
        }
    }

    pub fn with<N>(&self, model: N) -> ModelVariant<N> {
        let &Self { entity_from_model, scale, ref rig, stride, .. } = self;
        ModelVariant { model, entity_from_model, scale, rig: Arc::clone(rig), stride }
    }
}

/// A model as some prefabs want it. Most want one the same way, and share it.
#[derive(PartialEq)]
struct VariantRequest {
    index: usize,
    yaw: f32,
    choices: Choices,
    /// The scene gives it a `color`.
    is_colored: bool,
}

impl VariantRequest {
    fn new(prefab: &Prefab, &FittedModel { index, yaw, ref rigging, .. }: &FittedModel) -> Self {
        let clips = rigging.clips.iter();
        let choices = Choices {
            purpose: match prefab.mover.map(|mover| mover.gait) {
                Some(Gait::Walks) => Purpose::Character,
                Some(Gait::Rolls) => Purpose::Vehicle,
                _ => Purpose::Other,
            },
            clips: clips
                .filter_map(|(role, clip)| Some((Role::named(role)?, clip.clone())))
                .collect(),
            extras: rigging.played.clone(),
            wheels: rigging.wheels.clone(),
            keeps_root_motion: rigging.keeps_root_motion,
        };
        Self { index, yaw, choices, is_colored: prefab.look.is_color_written }
    }

    fn fill(&self, model: &Model) -> (Prepared, Arc<Rig>) {
        let (rig, model) = Rig::new(model, &self.choices);
        let clips = Vec::from_iter(0..model.clips.len());
        (Prepared::new(model, &clips), Arc::new(rig))
    }
}

impl PrefabModels {
    pub fn new(scene: &Scene, sources: &[Arc<Model>]) -> Self {
        let (mut prepared, mut filled) = (Vec::new(), Vec::<(VariantRequest, Arc<Rig>)>::new());
        let mut variants = Vec::from_iter(scene.prefabs.iter().map(|prefab| {
            let fitted =
                prefab.look.model.as_ref().filter(|it| prefab.look.visible && !it.is_a_level)?;
            let request = VariantRequest::new(prefab, fitted);
            let place = filled.iter().position(|it| it.0 == request).unwrap_or_else(|| {
                let (model, rig) = request.fill(&as_worn(&sources[fitted.index], prefab, fitted));
                prepared.push(model);
                filled.push((request, rig));
                filled.len() - 1
            });
            Some(ModelVariant::fitted(place, fitted, Arc::clone(&filled[place].1)))
        }));

        // Shapes are added last and from the end, so that the ground is drawn behind what hides it.
        let (mut plain, mut materials, rig) = (HashMap::new(), HashMap::new(), Arc::default());
        for (prefab, variant) in scene.prefabs.iter().zip(&mut variants).rev() {
            let look = &prefab.look;
            if !look.visible || look.model.is_some() {
                continue;
            }
            let (material, images) = materials.entry(look.surface).or_insert_with(|| {
                let (material, images) = surfaces::material(look.surface);
                (material, Arc::<[_]>::from(images))
            });
            let mut add = |mesh| {
                let mut model = Model::rigid(mesh, Vec::new());
                model.images = Arc::clone(images);
                prepared.push(Prepared::new(model, &[]));
                prepared.len() - 1
            };
            let (model, size) = if prefab.has::<Parts>() || prefab.shape == Shape::Ring {
                let paint = |color: Option<[u8; 3]>| match color {
                    Some(own) => Material {
                        color: linear(Color(own)).extend(1.0),
                        takes_tint: false,
                        ..material.clone()
                    },
                    None => material.clone(),
                };
                let whole = [Part::new(prefab.shape, prefab.size, Pose::IDENTITY)];
                let parts = prefab.get::<Parts>().map_or(&whole[..], |it| &it.0);
                (add(shapes::compound(parts, paint)), Vec3::ONE)
            } else {
                let mesh = || add(shapes::mesh(prefab.shape, material.clone()));
                (*plain.entry((prefab.shape, look.surface)).or_insert_with(mesh), prefab.size)
            };
            let (entity_from_model, rig) = (Affine3A::from_scale(size), Arc::clone(&rig));
            *variant =
                Some(ModelVariant { model, entity_from_model, scale: 1.0, rig, stride: None });
        }
        Self { prepared, variants }
    }
}
