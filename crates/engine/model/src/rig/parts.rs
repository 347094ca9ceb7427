//! The inputs and the results of rigging a model.

use super::{Face, Role, Roles, Wheels};

/// The duration of a lead-in, such as the wind-up before a strike.
pub(super) const LEAD_IN_SECONDS: f32 = 1.0;

/// The time from the end of a lead-in until the blow lands.
pub(super) const IMPACT_SECONDS: f32 = 0.12;

/// What a model is used as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Purpose {
    /// Gets a clip for every role, generated if necessary.
    Character,
    /// Rolls on its wheels, if it has any.
    Vehicle,
    /// Any other use.
    #[default]
    Other,
}

/// Overrides for the rig's guesses. A name that the model does not have leaves the guess in place.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct RigOptions {
    /// What the model is used as.
    pub purpose: Purpose,
    /// The roles to find clips for.
    pub roles: Roles,
    /// The name of the clip for a role. `None` rejects the guessed clip.
    pub clips: Vec<(Role, Option<String>)>,
    /// The names of further clips to keep unchanged, besides those of the roles.
    pub extras: Vec<String>,
    /// The names of the nodes that roll as wheels.
    pub wheels: Option<Vec<String>>,
    /// Whether clips keep their root motion, which moves the model away from its entity.
    pub keeps_root_motion: bool,
}

impl From<Purpose> for RigOptions {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

/// The animations and wheels of a model.
#[derive(Debug, Default)]
pub struct Rig {
    /// In the order of [`Roles::all`]. It is empty if no role has a clip.
    pub(super) role_clips: Vec<Option<RigClip>>,
    /// The distance that one loop of the walk covers, in model units.
    pub stride: Option<f32>,
    /// One for each of [`RigOptions::extras`], or `None` where the model has no such clip.
    pub extras: Vec<Option<RigClip>>,
    /// The wheels, if there are any. A model with wheels has no clips for its roles.
    pub wheels: Option<Wheels>,
    /// The face of a character that has a neck or a head.
    pub face: Option<Face>,
}

/// The clip that plays in one role.
#[derive(Debug, Clone, Copy)]
pub struct RigClip {
    /// An index into the clips of the model that was returned with the [`Rig`].
    pub clip: usize,
    /// The playing time.
    pub seconds: f32,
    /// The index of the file's clip that this was taken from, or `None` if it is generated.
    pub source: Option<usize>,
    /// The distance of the root motion that was removed, in model units.
    pub travel: f32,
}
