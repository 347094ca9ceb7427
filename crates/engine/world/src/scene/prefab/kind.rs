//! Kinds of entity. A kind is only a preset: a scene can override everything that it sets.

use glam::Vec3;
use hecs::Component;
use serde::Serialize;
use strum::{IntoStaticStr, VariantArray};

use super::{Locomotion, Look, Mover, Prefab, Surface};
use crate::Pose;
use crate::space::{Category, Mask, Material, Motion, Shape};

/// How a model is scaled to its entity.
#[derive(Debug, Clone, Copy, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Fit {
    /// As tall as the body.
    Height,
    /// As long as the body.
    Length,
    /// As large as will fit inside the body.
    Inside,
    /// Unscaled, and placed by its own origin.
    None,
}

/// The defaults that an entity's `kind` stands for.
///
/// ```
/// # use onigokko_world::scene::Kind;
/// # use onigokko_world::space::{Category, Motion, Shape};
/// # fn register(game: &mut onigokko_world::Registry) {
/// game.kind("barrel", || {
///     Kind::solid(Category::BLOCK, [0.6, 0.9, 0.6])
///         .shaped(Shape::Cylinder)
///         .changed(|prefab| prefab.motion = Some(Motion::Dynamic))
/// });
/// # }
/// ```
#[derive(Clone)]
pub struct Kind {
    /// The entity as it is when its table has no key except `kind`.
    pub prefab: Prefab,
    /// The name of a built-in model.
    pub model: Option<&'static str>,
    /// How the built-in model, or a model that the scene names, is scaled.
    pub fit: Fit,
    /// The body takes its extent from the fitted model, unless the scene gives a `size`.
    pub sized_by_model: bool,
    /// Categories that do not block the entity, even though its mover's default mask has them.
    pub passes: &'static [Category],
}

impl Kind {
    /// A fixed box with no model.
    pub fn solid(category: Category, size: impl Into<Vec3>) -> Self {
        let prefab = Prefab {
            kind: String::new(),
            name: String::new(),
            pose: Pose::IDENTITY,
            count: 1,
            spread: None,
            stays: false,
            notices_hands: false,
            shape: Shape::Box,
            size: size.into(),
            material: Material::default(),
            mesh: None,
            motion: Some(Motion::Fixed),
            category,
            blocked_by: Mask::NONE,
            told_of: Mask::NONE,
            mover: None,
            look: Look { visible: true, shadow: true, ..Look::default() },
            has_state: false,
            is_unlisted: false,
            components: Vec::new(),
        };
        Self { prefab, model: None, fit: Fit::Inside, sized_by_model: false, passes: &[] }
    }

    /// A fixed box, with a model that is scaled to its height.
    pub fn figure(model: &'static str, category: Category, size: impl Into<Vec3>) -> Self {
        Self { model: Some(model), fit: Fit::Height, ..Self::solid(category, size) }
    }

    /// An unscaled model. It has a fixed body of `size` in the wall category, or no body if `size`
    /// is `None`.
    pub fn scenery(model: &'static str, size: Option<[f32; 3]>) -> Self {
        let figure = Self::figure(model, Category::WALL, size.unwrap_or([1.0; 3]));
        Self { fit: Fit::None, sized_by_model: size.is_none(), ..figure }
            .changed(|prefab| prefab.motion = size.map(|_| Motion::Fixed))
    }

    /// Sets the body's shape.
    pub fn shaped(self, shape: Shape) -> Self {
        self.changed(|prefab| prefab.shape = shape)
    }

    /// Sets the surface pattern that is drawn if the entity has no model.
    pub fn made_of(self, surface: Surface) -> Self {
        self.changed(|prefab| prefab.look.surface = surface)
    }

    /// Adds a component.
    pub fn with<C: Component + Clone + Serialize>(self, component: C) -> Self {
        self.changed(|prefab| prefab.set(Some(component)))
    }

    /// Adds the component that moves the entity.
    pub fn moved_by<M: Mover>(self, mover: M) -> Self {
        self.with(mover).changed(|prefab| prefab.mover = Some(Locomotion::of::<M>()))
    }

    /// Applies any other change to the prefab.
    pub fn changed(mut self, change: impl FnOnce(&mut Prefab)) -> Self {
        change(&mut self.prefab);
        self
    }
}
