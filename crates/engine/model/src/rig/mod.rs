//! Prepares any model for use as a character or a vehicle. It guesses what the model's clips and
//! nodes are for, and generates the clips that are missing.

mod casting;
mod extent;
mod improvise;
mod parts;
mod probe;
mod roles;
mod stance;
mod wheels;

pub use parts::{Act, Choices, Purpose, Rig};
use roles::ClipNames;
pub use roles::Role;
pub use stance::{Facing, Stance};
pub use wheels::{Wheel, Wheels};

use crate::Model;

impl Rig {
    /// Builds the rig of a model that faces +Z. Also returns a copy of the model that has only the
    /// clips that the rig plays.
    pub fn new(model: &Model, choices: &Choices) -> (Self, Model) {
        let (mut rig, mut rigged) = Self::for_roles(model, choices);
        let extra = |name: &String| {
            let source = model.clip_called(name)?;
            let seconds = rigged.clips.push_mut(model.clips[source].clone()).seconds.max(1e-3);
            Some(Act { clip: rigged.clips.len() - 1, seconds, source: Some(source), travel: 0.0 })
        };
        rig.extras = choices.extras.iter().map(extra).collect();
        (rig, rigged)
    }

    fn for_roles(model: &Model, choices: &Choices) -> (Self, Model) {
        let names = ClipNames::new(&model.clips);
        let has_role_clips = Role::ALL.into_iter().any(|role| names.clip_for(role).is_some());
        let wheels = match (&choices.wheels, choices.purpose) {
            (Some(nodes), _) => Wheels::named(model, nodes),
            (None, Purpose::Vehicle) if choices.clips.iter().all(|(_, clip)| clip.is_none()) => {
                Wheels::find(model)
            }
            (None, _) if has_role_clips || !choices.clips.is_empty() || model.largest_skin > 0 => {
                None
            }
            (None, _) => Wheels::find(model),
        };

        if wheels.is_some() || model.clips.is_empty() && choices.purpose != Purpose::Character {
            return (Self { wheels, ..Self::default() }, model.with_clips(Vec::new()));
        }
        casting::assign_clips(model, &names, choices)
    }

    /// The clip that plays in `role`, if there is one.
    pub fn act(&self, role: Role) -> Option<Act> {
        self.acts[role as usize]
    }
}
