//! Readies any model to play a part: guesses what its clips and nodes are for, and makes up the rest.

mod casting;
mod extent;
mod improvise;
mod probe;
mod roles;
mod stance;
mod wheels;
pub(crate) mod words;

use roles::Names;
pub use roles::Role;
pub use stance::{Facing, Stance};
pub use wheels::{Wheel, Wheels};

use crate::Model;

/// How long a wind-up or a raise lasts, and how soon after it the blow lands.
const LEAD_IN_SECONDS: f32 = 1.0;
const IMPACT_SECONDS: f32 = 0.12;

/// What a model is wanted as.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub enum Purpose {
    /// It gets every role, made up if need be.
    Character,
    /// It rolls on its wheels, if it has any.
    Vehicle,
    #[default]
    Other,
}

/// What overrides the guesses. A name that the model lacks leaves the guess.
#[derive(Debug, Clone, PartialEq, Default)]
pub struct Choices {
    pub purpose: Purpose,
    /// `None` turns down the clip that was guessed.
    pub clips: Vec<(Role, Option<String>)>,
    pub wheels: Option<Vec<String>>,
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
    acts: [Option<Act>; Role::ALL.len()],
    /// The ground that one loop of the walk covers, in the model's units.
    pub stride: Option<f32>,
    /// A model that rolls has no acts.
    pub wheels: Option<Wheels>,
}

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

impl Rig {
    /// The rig of a model that faces +Z, and the model with just the clips that the rig plays.
    pub fn new(model: &Model, choices: &Choices) -> (Self, Model) {
        let names = Names::new(&model.clips);
        let acts_by_name = Role::ALL.into_iter().any(|role| names.clip_for(role).is_some());
        let wheels = match (&choices.wheels, choices.purpose) {
            (Some(nodes), _) => Wheels::named(model, nodes),
            (None, Purpose::Vehicle) if choices.clips.iter().all(|it| it.1.is_none()) => {
                Wheels::find(model)
            }
            (None, _) if acts_by_name || !choices.clips.is_empty() || model.largest_skin > 0 => {
                None
            }
            (None, _) => Wheels::find(model),
        };
        if wheels.is_some() || model.clips.is_empty() && choices.purpose != Purpose::Character {
            return (Self { wheels, ..Self::default() }, model.with_clips(Vec::new()));
        }
        casting::cast(model, &names, choices)
    }

    pub fn act(&self, role: Role) -> Option<Act> {
        self.acts[role as usize]
    }
}
