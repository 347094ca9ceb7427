//! A scene's models and shapes, ready to upload. Preparing them is slow, and needs no GPU.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Affine3A, Vec3};
use onigokko_model::{Material, Mesh, Model, Purpose, Rig, RigOptions, Roles};
use onigokko_render::Prepared;
use onigokko_world::scene::{Color, FittedModel, Gait, Prefab};
use onigokko_world::space::{Part, Parts, Shape};
use onigokko_world::{Pose, Scene};

use crate::assets::clip_roles::clip_roles;
use crate::assets::color::linear;
use crate::assets::level_looks::adapt_to_prefab;
use crate::assets::shapes;
use crate::assets::surfaces;

pub struct PrefabModels {
    /// The distinct models, in drawing order.
    pub prepared: Vec<Prepared>,
    /// One entry per prefab, which is `None` for a level or an invisible prefab. Each variant's
    /// `model` is an index into `prepared`.
    pub variants: Vec<Option<ModelVariant<usize>>>,
}

/// A model with the transform and animation rig that one prefab uses it with.
pub struct ModelVariant<M> {
    pub model: M,
    pub entity_from_model: Affine3A,
    /// Metres per model unit.
    pub scale: f32,
    pub rig: Arc<Rig>,
    /// The distance that one loop of the walk covers, in model units. If it is `None`, the walk
    /// plays at its own pace.
    pub stride: Option<f32>,
}

impl<M> ModelVariant<M> {
    /// Builds a variant from a handle to a `model`, its animation `rig`, and the scale and
    /// placement that the scene gives it in `fitted`.
    ///
    /// The stride is the distance that one loop of the walk covers. A stride that the scene gives
    /// takes priority over the rig's.
    pub fn fitted(model: M, fitted: &FittedModel, rig: Arc<Rig>) -> Self {
        // The walk phase is the distance divided by the stride, so a zero stride counts as unknown.
        let stride = fitted.stride.or(rig.stride).filter(|&stride| stride > 0.0);
        Self {
            model,
            entity_from_model: fitted.entity_from_model(),
            scale: fitted.scale,
            rig,
            stride,
        }
    }

    /// The same variant with another handle to its model.
    pub fn with_model<N>(&self, model: N) -> ModelVariant<N> {
        let &Self { entity_from_model, scale, ref rig, stride, .. } = self;
        ModelVariant { model, entity_from_model, scale, rig: Arc::clone(rig), stride }
    }
}

/// The way in which a prefab needs a model prepared. Prefabs with equal requests share the result.
#[derive(PartialEq)]
struct VariantRequest {
    index: usize,
    yaw: f32,
    choices: RigOptions,
    /// Whether the scene gives the prefab a `color`.
    is_colored: bool,
}

impl VariantRequest {
    /// Collects everything about `prefab` that affects how its model is prepared: the model's yaw,
    /// whether it walks or rolls, the clips that the scene names, and whether it is tinted.
    fn new(
        prefab: &Prefab,
        &FittedModel { index, yaw, ref rigging, .. }: &FittedModel,
        roles: &Roles,
    ) -> Self {
        let clips = rigging.clips.iter();
        let choices = RigOptions {
            purpose: match prefab.mover.map(|mover| mover.gait) {
                Some(Gait::Walks) => Purpose::Character,
                Some(Gait::Rolls) => Purpose::Vehicle,
                _ => Purpose::Other,
            },
            roles: roles.clone(),
            clips: clips
                .filter_map(|(role, clip)| Some((roles.named(role)?, clip.clone())))
                .collect(),
            extras: rigging.played.clone(),
            wheels: rigging.wheels.clone(),
            keeps_root_motion: rigging.keeps_root_motion,
        };
        Self { index, yaw, choices, is_colored: prefab.look.is_color_written }
    }

    /// Builds the animation rig of `model`, and prepares the model for upload with all its clips.
    fn prepare(&self, model: &Model) -> (Prepared, Arc<Rig>) {
        let (rig, model) = Rig::new(model, &self.choices);
        let clips = Vec::from_iter(0..model.clips.len());
        (Prepared::new(model, &clips), Arc::new(rig))
    }
}

impl PrefabModels {
    /// Prepares a model or a plain shape for each visible prefab that is not a level. `sources` are
    /// the scene's loaded models.
    pub fn new(scene: &Scene, sources: &[Arc<Model>]) -> Self {
        let mut prepared = Vec::new();
        let mut variants = prepare_models(scene, sources, &mut prepared);
        prepare_shapes(scene, &mut prepared, &mut variants);
        Self { prepared, variants }
    }
}

/// Prepares the model of each visible prefab that has one and is not a level. Prefabs that need a
/// model in the same way share one copy.
///
/// The models are pushed onto `prepared`, which must start empty. The result has one entry per
/// prefab: an index into `prepared` with its transform, or `None` if the prefab was skipped.
fn prepare_models(
    scene: &Scene,
    sources: &[Arc<Model>],
    prepared: &mut Vec<Prepared>,
) -> Vec<Option<ModelVariant<usize>>> {
    // The request and the rig behind each entry of `prepared`.
    let mut requests = Vec::<(VariantRequest, Arc<Rig>)>::new();
    let roles = clip_roles(&scene.registry);
    let variant_of = |prefab: &Prefab| {
        let fitted = prefab.look.model.as_ref()?;
        if !prefab.look.visible || fitted.is_a_level {
            return None;
        }

        let request = VariantRequest::new(prefab, fitted, &roles);
        let index = requests.iter().position(|(known, _)| *known == request).unwrap_or_else(|| {
            let adapted = adapt_to_prefab(&sources[fitted.index], prefab, fitted);
            let (model, rig) = request.prepare(&adapted);
            prepared.push(model);
            requests.push((request, rig));
            requests.len() - 1
        });
        let (_, rig) = &requests[index];
        Some(ModelVariant::fitted(index, fitted, Arc::clone(rig)))
    };
    scene.prefabs.iter().map(variant_of).collect()
}

/// Prepares the prefabs that have no model, and so are drawn as their collision shapes.
///
/// Shapes come after the models and in reverse order, so that the ground, which scenes usually list
/// first, is drawn after everything that hides it.
///
/// Each new mesh is pushed onto `prepared`. `variants` has one entry per prefab, and the entries of
/// these prefabs are filled in.
fn prepare_shapes(
    scene: &Scene,
    prepared: &mut Vec<Prepared>,
    variants: &mut [Option<ModelVariant<usize>>],
) {
    let mut unit_shapes = HashMap::new();
    let mut materials = HashMap::new();
    let empty_rig = Arc::default();

    for (prefab, variant) in scene.prefabs.iter().zip(variants).rev() {
        let look = &prefab.look;
        if !look.visible || look.model.is_some() {
            continue;
        }
        let (material, images) = materials.entry(look.surface).or_insert_with(|| {
            let (material, images) = surfaces::material(look.surface);
            (material, Arc::<[_]>::from(images))
        });
        let mut add_mesh = |mesh| {
            let mut model = Model::rigid(mesh, Vec::new());
            model.images = Arc::clone(images);
            prepared.push(Prepared::new(model, &[]));
            prepared.len() - 1
        };

        // A compound body or a ring gets its own mesh. Other shapes share a unit mesh and scale it.
        let (model, scale) = if prefab.has::<Parts>() || prefab.shape == Shape::Ring {
            (add_mesh(compound_mesh(prefab, material)), Vec3::ONE)
        } else {
            let add_unit_shape = || add_mesh(shapes::mesh(prefab.shape, material.clone()));
            let key = (prefab.shape, look.surface);
            (*unit_shapes.entry(key).or_insert_with(add_unit_shape), prefab.size)
        };
        *variant = Some(ModelVariant {
            model,
            entity_from_model: Affine3A::from_scale(scale),
            scale: 1.0,
            rig: Arc::clone(&empty_rig),
            stride: None,
        });
    }
}

/// Builds one mesh, in metres, from all the parts of a prefab's body. A prefab with no `Parts`
/// counts as a single part of its own shape and size.
///
/// A part with its own colour ignores the entity's tint. The other parts use `material` unchanged.
fn compound_mesh(prefab: &Prefab, material: &Material) -> Mesh {
    let paint = |color: Option<[u8; 3]>| match color {
        Some(srgb) => Material {
            color: linear(Color(srgb)).extend(1.0),
            takes_tint: false,
            ..material.clone()
        },
        None => material.clone(),
    };
    let single_part = [Part::new(prefab.shape, prefab.size, Pose::IDENTITY)];
    let parts = prefab.get::<Parts>().map_or(&single_part[..], |parts| &parts.0);
    shapes::compound(parts, paint)
}
