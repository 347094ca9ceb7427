//! Readies any model to play a part: guesses what its clips and nodes are for, and makes up the rest.

mod casting;
mod extent;
mod improvise;
mod parts;
mod probe;
mod roles;
mod stance;
mod wheels;

pub use parts::{Act, Choices, Purpose, Rig};
use roles::Names;
pub use roles::Role;
pub use stance::{Facing, Stance};
pub use wheels::{Wheel, Wheels};

use crate::Model;

impl Rig {
    /// The rig of a model that faces +Z, and the model with just the clips that the rig plays.
    pub fn new(model: &Model, choices: &Choices) -> (Self, Model) {
        let (mut rig, mut cast) = Self::for_roles(model, choices);
        let extra = |name: &String| {
            let source = model.clip_called(name)?;
            let seconds = cast.clips.push_mut(model.clips[source].clone()).seconds.max(1e-3);
            Some(Act { clip: cast.clips.len() - 1, seconds, source: Some(source), travel: 0.0 })
        };
        rig.extras = choices.extras.iter().map(extra).collect();
        (rig, cast)
    }

    fn for_roles(model: &Model, choices: &Choices) -> (Self, Model) {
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

    /// What plays in `role`, if anything does.
    pub fn act(&self, role: Role) -> Option<Act> {
        self.acts[role as usize]
    }
}
