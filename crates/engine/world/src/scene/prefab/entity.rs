//! A prefab is one `[[entity]]` after loading: its kind's defaults with the scene's changes,
//! validated and scaled.

use std::any::{Any, TypeId, type_name};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use hecs::{Component, EntityBuilder};
use serde::Serialize;

use super::Look;
use crate::activity::State;
use crate::base::hash::hash;
use crate::space::{Body, Category, DefaultMasks, Mask, Material, Mesh, Motion, Shape};
use crate::{Id, Pose, Random, World};

/// A template that entities are spawned from: one `[[entity]]` of a scene, with every default
/// filled in.
#[derive(Clone)]
pub struct Prefab {
    /// The name of its [`Kind`](crate::scene::Kind).
    pub kind: String,
    /// Its name in traces and scripts, which need not be unique.
    pub name: String,
    /// The pose that its entities start in.
    pub pose: Pose,
    /// How many entities the scene starts with.
    pub count: u32,
    /// The size in metres of a rectangle over which its entities are scattered at seeded random
    /// positions.
    pub spread: Option<Vec2>,
    /// Whether its entities remain when the game [clears](crate::Tick::clear_scene) the scene.
    pub stays: bool,
    /// Whether it is a zone that the player's hands enter and leave too.
    pub notices_hands: bool,
    /// The shape of its body.
    pub shape: Shape,
    /// The size of its body, in metres.
    pub size: Vec3,
    /// The mass, friction and bounce of its body.
    pub material: Material,
    /// The triangles of a body whose shape is a mesh.
    pub mesh: Option<Mesh>,
    /// How its body moves. `None` if it has no body, so that nothing can touch it.
    pub motion: Option<Motion>,
    /// Its collision category, which masks refer to.
    pub category: Category,
    /// The categories that it collides with.
    pub blocked_by: Mask,
    /// The categories whose contacts with it are reported as `contact` events.
    pub told_of: Mask,
    /// The properties of the component that moves it, if it has one.
    pub mover: Option<Locomotion>,
    /// How it is drawn.
    pub look: Look,
    /// One of its components gives it a state, so it appears in traces.
    pub(crate) has_state: bool,
    /// It is of an unlisted kind, which only the game's systems spawn.
    pub(crate) is_unlisted: bool,
    /// The components that its entities start with.
    pub(crate) components: Vec<Arc<dyn AnyComponent>>,
}

/// The name prefixes to search from within an included file, innermost first. For `house/attic/`
/// they are `house/attic/`, `house/` and the empty prefix of the scene's own file.
pub(crate) fn scopes(scope: &str) -> impl Iterator<Item = &str> {
    scope.rmatch_indices('/').map(|(at, _)| &scope[..=at]).chain([""])
}

/// A component of a prefab, with its type erased.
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
        self.components.iter().find_map(|component| (&**component as &dyn Any).downcast_ref())
    }

    /// Whether its entities start with a `C`.
    pub fn has<C: Component>(&self) -> bool {
        self.has_type(TypeId::of::<C>())
    }

    /// Whether it starts with a pitch or a roll.
    #[doc(hidden)]
    pub fn is_tilted(&self) -> bool {
        // A rotation that is only a yaw has a quaternion whose x and z are zero.
        self.pose.rot.x != 0.0 || self.pose.rot.z != 0.0
    }

    /// Adds or replaces the component `C`, or removes it if given `None`.
    pub fn set<C: Component + Clone + Serialize>(&mut self, component: Option<C>) {
        self.remove_type(TypeId::of::<C>());
        if let Some(component) = component {
            self.components.push(Arc::new(component));
        }
    }

    /// Gives the entity `id` this prefab's body.
    pub(crate) fn add_body(&self, world: &mut World, id: Id, motion: Motion) {
        let Self { shape, size, category, blocked_by, .. } = *self;
        let body = Body { shape, size, motion, category, blocked_by, rigid: None };
        // The *crowd* is the numerous movers that are kept in a spatial grid instead of in rapier.
        let is_in_the_crowd = self.mover.is_some_and(|mover| (mover.is_in_the_crowd)(category));
        world.add_body(id, body, is_in_the_crowd, self.material, self.mesh.as_ref());
    }

    pub(crate) fn has_type(&self, id: TypeId) -> bool {
        self.components.iter().any(|component| component.id() == id)
    }

    pub(crate) fn remove_type(&mut self, id: TypeId) {
        self.components.retain(|component| component.id() != id);
    }
}

/// A component that moves its entity. An entity has at most one, and a mover that a scene names
/// replaces the kind's.
pub trait Mover: Component + Clone + Serialize {
    /// The state that its entity starts in.
    const STATE: State = State::IDLE;
    /// The type of body that the mover needs.
    const MOTION: Motion = Motion::Kinematic;
    /// How its entity's model is animated.
    const GAIT: Gait = Gait::Other;
    /// Whether scattered entities start facing the player, instead of in a random direction.
    const FACES_THE_PLAYER: bool = false;
    /// Whether its entity can be tilted and have any shape. False for a mover that collides with
    /// scenery as an upright circle.
    const TAKES_ANY_SHAPE: bool = false;
    /// Whether its entity reports contacts with everything that blocks it, unless the scene gives a
    /// `told_of`.
    const LISTENS: bool = false;

    /// Whether an entity with this mover and this collision category belongs to the *crowd*. Crowd
    /// members come in thousands or pile up, so they are kept in a spatial grid instead of in
    /// rapier.
    fn is_in_the_crowd(_: Category) -> bool {
        false
    }

    /// The categories that block an entity of the category `own`, if the scene gives no
    /// `blocked_by`.
    fn blocked_by(own: Category, defaults: DefaultMasks) -> Mask;

    /// Applies the entity's `speed` key.
    fn set_speed(&mut self, speed: f32);

    /// Called when its entity spawns at `pose`. Returns the pose that the entity actually starts
    /// in.
    fn place(&mut self, _: &World, _: &Prefab, pose: Pose, _: &mut Random) -> Pose {
        pose
    }

    /// Clears the mover's motion when its entity is put back at its start.
    fn stop(&mut self) {}
}

/// The type of animation that a mover's model is searched for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gait {
    /// A walk cycle. One is generated if the model has none.
    Walks,
    /// Wheels that turn.
    Rolls,
    /// Nothing in particular.
    Other,
}

/// The constants and methods of a [`Mover`], with its type erased.
#[derive(Clone, Copy)]
pub struct Locomotion {
    /// [`Mover::GAIT`].
    #[doc(hidden)]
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
    /// Captures the constants and methods of the mover `M`. Each function pointer fetches the `M`
    /// from the prefab or the entity, calls its method, and stores it again.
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
                if let Some(mover) = &mut mover {
                    mover.set_speed(speed);
                }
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
