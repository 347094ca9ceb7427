//! One `[[entity]]`, resolved: its kind with the scene's changes, checked and scaled.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use hecs::{Component, EntityBuilder};
use serde::Serialize;

use super::Look;
use crate::activity::State;
use crate::hash::hash;
use crate::space::{Body, Category, DefaultMasks, Mask, Material, Mesh, Motion, Shape};
use crate::{Id, Pose, Random, World};

/// What entities are spawned from: one `[[entity]]` of a scene, with every default filled in.
#[derive(Clone)]
pub struct Prefab {
    /// The name of its [`Kind`](crate::scene::Kind).
    pub kind: String,
    /// Its name in traces and scripts, which need not be unique.
    pub name: String,
    /// Where it starts.
    pub pose: Pose,
    /// How many the scene starts with.
    pub count: u32,
    /// The rectangle in which they are put at seeded random places.
    pub spread: Option<Vec2>,
    /// A panel's switch leaves it where it is.
    pub stays: bool,
    /// Of its body.
    pub shape: Shape,
    /// Of its body, in metres.
    pub size: Vec3,
    /// Of its body.
    pub material: Material,
    /// The triangles of a body whose shape is a mesh.
    pub mesh: Option<Mesh>,
    /// `None` for something that nothing can touch.
    pub motion: Option<Motion>,
    /// What it counts as in masks.
    pub category: Category,
    /// What stops it.
    pub blocked_by: Mask,
    /// What its contacts with are events.
    pub told_of: Mask,
    /// Of the one component that moves it.
    pub mover: Option<Locomotion>,
    /// How it is drawn.
    pub look: Look,
    /// One of its components gives it a state, and so a place in traces.
    pub(crate) has_state: bool,
    /// Only the game's systems spawn it.
    pub(crate) is_unlisted: bool,
    pub(crate) components: Vec<Arc<dyn AnyComponent>>,
}

/// What the names in an included file start with, such as `house/attic/`, and then the same for each
/// file around it, down to the scene's own empty one.
pub(crate) fn scopes(scope: &str) -> impl Iterator<Item = &str> {
    scope.rmatch_indices('/').map(|(at, _)| &scope[..=at]).chain([""])
}

pub(crate) trait AnyComponent: Any + Send + Sync {
    fn id(&self) -> TypeId;
    fn type_name(&self) -> &'static str;
    fn add_to(&self, entity: &mut EntityBuilder);
    fn hash(&self) -> u64;
}

impl<C: Component + Clone + Serialize> AnyComponent for C {
    fn id(&self) -> TypeId {
        TypeId::of::<C>()
    }

    fn type_name(&self) -> &'static str {
        type_name::<C>()
    }

    fn add_to(&self, entity: &mut EntityBuilder) {
        entity.add(self.clone());
    }

    fn hash(&self) -> u64 {
        hash(self)
    }
}

impl Prefab {
    /// The `C` that its entities start with.
    pub fn get<C: Component>(&self) -> Option<&C> {
        self.components.iter().find_map(|it| (&**it as &dyn Any).downcast_ref())
    }

    /// Whether its entities start with a `C`.
    pub fn has<C: Component>(&self) -> bool {
        self.has_type(TypeId::of::<C>())
    }

    /// Whether it starts with a pitch or a roll.
    pub fn is_tilted(&self) -> bool {
        self.pose.rot.x != 0.0 || self.pose.rot.z != 0.0
    }

    /// Adds, replaces or removes a component.
    pub fn set<C: Component + Clone + Serialize>(&mut self, component: Option<C>) {
        self.remove_type(TypeId::of::<C>());
        self.components.extend(component.map(|it| Arc::new(it) as Arc<dyn AnyComponent>));
    }

    pub(crate) fn add_body(&self, world: &mut World, id: Id, motion: Motion) {
        let Self { shape, size, category, blocked_by, .. } = *self;
        let body = Body { shape, size, motion, category, blocked_by, rigid: None };
        world.add_body(
            id,
            body,
            self.mover.is_some_and(|it| (it.is_in_the_crowd)(category)),
            self.material,
            self.mesh.as_ref(),
        );
    }

    pub(crate) fn has_type(&self, id: TypeId) -> bool {
        self.components.iter().any(|it| it.id() == id)
    }

    pub(crate) fn remove_type(&mut self, id: TypeId) {
        self.components.retain(|it| it.id() != id);
    }
}

/// A component that moves its entity. An entity has at most one, and naming one replaces its kind's.
pub trait Mover: Component + Clone + Serialize {
    /// The state that its entity starts in.
    const STATE: State = State::IDLE;
    /// The body that it needs.
    const MOTION: Motion = Motion::Kinematic;
    /// How its entity's model is animated.
    const GAIT: Gait = Gait::Other;
    /// Those that a spawner scatters start facing the player, and not at random.
    const FACES_THE_PLAYER: bool = false;
    /// It does not meet scenery as a circle does, so its entity can be tilted and of any shape.
    const TAKES_ANY_SHAPE: bool = false;
    /// It is told of all that blocks it, unless the scene says otherwise.
    const LISTENS: bool = false;

    /// Whether its bodies of this category are kept out of rapier, since they come in thousands or in
    /// heaps. Its system must then call [`World::reindex_crowd`].
    fn is_in_the_crowd(_: Category) -> bool {
        false
    }

    /// What stops an entity of the category `own`, where the scene does not say.
    fn blocked_by(own: Category, defaults: DefaultMasks) -> Mask;

    /// Applies the entity's `speed` key.
    fn set_speed(&mut self, speed: f32);

    /// Runs as its entity spawns at `pose`, and gives the pose that it really starts in.
    fn place(&mut self, _: &World, _: &Prefab, pose: Pose, _: &mut Random) -> Pose {
        pose
    }

    /// Forgets its motion, when its entity is put back at its start.
    fn stop(&mut self) {}
}

/// What is looked for in a mover's model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    /// A walk, which is made up if the model has none.
    Walks,
    /// Wheels.
    Rolls,
    /// Nothing in particular.
    Other,
}

/// What a [`Mover`] says of itself, without its type.
#[derive(Clone, Copy)]
pub struct Locomotion {
    /// [`Mover::GAIT`].
    pub gait: Gait,
    /// [`Mover::STATE`].
    pub state: State,
    pub(crate) id: TypeId,
    pub(crate) motion: Motion,
    pub(crate) is_in_the_crowd: fn(Category) -> bool,
    pub(crate) faces_the_player: bool,
    pub(crate) listens: bool,
    pub(crate) takes_any_shape: bool,
    pub(crate) blocked_by: fn(Category, DefaultMasks) -> Mask,
    pub(crate) set_speed: fn(&mut Prefab, f32),
    pub(crate) place: fn(&mut World, Id, &Prefab, Pose, &mut Random) -> Pose,
    pub(crate) stop: fn(&mut World, Id),
}

impl Locomotion {
    pub(crate) fn of<M: Mover>() -> Self {
        Self {
            gait: M::GAIT,
            id: TypeId::of::<M>(),
            state: M::STATE,
            motion: M::MOTION,
            is_in_the_crowd: M::is_in_the_crowd,
            faces_the_player: M::FACES_THE_PLAYER,
            listens: M::LISTENS,
            takes_any_shape: M::TAKES_ANY_SHAPE,
            blocked_by: M::blocked_by,
            set_speed: |prefab, speed| {
                let mut mover = prefab.get::<M>().cloned();
                mover.iter_mut().for_each(|mover| mover.set_speed(speed));
                prefab.set(mover);
            },
            place: |world, id, prefab, pose, random| {
                let Some(mut mover) = world.get::<M>(id) else { return pose };
                let pose = mover.place(world, prefab, pose, random);
                world.set(id, mover);
                pose
            },
            stop: |world, id| world.update(id, M::stop),
        }
    }
}
