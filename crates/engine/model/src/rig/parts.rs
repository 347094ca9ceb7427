//! What a rig is asked for, and what it has.

use super::{Role, Wheels};

/// How long a wind-up or a raise lasts, and how soon after it the blow lands.
pub(super) const LEAD_IN_SECONDS: f32 = 1.0;

pub(super) const IMPACT_SECONDS: f32 = 0.12;

/// What a model is wanted as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Purpose {
    /// It gets every role, made up if need be.
    Character,
    /// It rolls on its wheels, if it has any.
    Vehicle,
    /// Nothing in particular.
    #[default]
    Other,
}

/// What overrides the guesses. A name that the model lacks leaves the guess.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Choices {
    /// What the model is wanted for.
    pub purpose: Purpose,
    /// `None` turns down the clip that was guessed.
    pub clips: Vec<(Role, Option<String>)>,
    /// Clips that are wanted whole, besides those of its roles.
    pub extras: Vec<String>,
    /// The nodes that turn as it moves, in place of the guess.
    pub wheels: Option<Vec<String>>,
    /// Its clips move it away from its entity, as they were made to.
    pub keeps_root_motion: bool,
}

impl From<Purpose> for Choices {
    fn from(purpose: Purpose) -> Self {
        Self { purpose, ..Self::default() }
    }
}

/// What a model can do.
#[derive(Debug, Default)]
pub struct Rig {
    pub(super) acts: [Option<Act>; Role::ALL.len()],
    /// The ground that one loop of the walk covers, in the model's units.
    pub stride: Option<f32>,
    /// One for each of [`Choices::extras`] that the model has.
    pub extras: Vec<Option<Act>>,
    /// A model that rolls has no acts.
    pub wheels: Option<Wheels>,
}

/// The clip that plays in one role.
#[derive(Debug, Clone, Copy)]
pub struct Act {
    /// Into the clips of the model that came with the [`Rig`].
    pub clip: usize,
    /// How long it takes to play.
    pub seconds: f32,
    /// The file's clip that it is all or part of; `None` if it is made up.
    pub source: Option<usize>,
    /// The root motion that was taken out of it, in the model's units.
    pub travel: f32,
}
