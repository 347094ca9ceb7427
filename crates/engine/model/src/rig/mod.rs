//! Prepares any model for use as a character or a vehicle. It guesses what the model's clips and
//! nodes are for, and generates the clips that are missing.

mod casting;
mod extent;
mod face;
mod improvise;
mod parts;
mod probe;
mod roles;
mod stance;
mod wheels;

pub use face::{Expression, Face, signed_hash};
pub use parts::{Purpose, Rig, RigClip, RigOptions};
use roles::ClipNames;
pub use roles::{Attack, Lean, Role, Roles};
pub use stance::{Facing, Stance};
pub use wheels::{Wheel, Wheels};

use crate::Model;

impl Rig {
    /// Builds the rig of a model that faces +Z. A rig says which clip plays for each role, such as
    /// idle or walk, or else which parts roll as wheels. Also returns a copy of the model that has
    /// only the clips that the rig plays.
    pub fn new(model: &Model, options: &RigOptions) -> (Self, Model) {
        let (mut rig, mut rigged) = Self::for_roles(model, options);
        // The options can name extra clips, which play no role and are kept unchanged. A name that
        // the model lacks gives `None`.
        let add_extra = |name: &String| {
            let source = model.clip_called(name)?;
            let clip = model.clips[source].clone();
            // A clip that is a single pose still gets a playing time above zero.
            let seconds = clip.seconds.max(1e-3);
            let index = rigged.clips.len();
            rigged.clips.push(clip);
            Some(RigClip { clip: index, seconds, source: Some(source), travel: 0.0 })
        };
        rig.extras = options.extras.iter().map(add_extra).collect();
        if options.purpose == Purpose::Character && rig.wheels.is_none() {
            rig.face = Face::find(&rigged);
        }
        (rig, rigged)
    }

    /// Decides whether the model rolls on wheels or plays clips for roles such as idle and walk,
    /// and builds that rig. A rig never has both. Also returns a copy of the model that has only
    /// the clips that the rig plays.
    fn for_roles(model: &Model, options: &RigOptions) -> (Self, Model) {
        let names = ClipNames::new(&model.clips, &options.roles);
        let has_role_clips = options.roles.all().any(|role| names.clip_for(role).is_some());
        let wheels = match (&options.wheels, options.purpose) {
            // Wheels that the options name are always used.
            (Some(nodes), _) => Wheels::named(model, nodes),
            // A vehicle is searched for wheels, unless the options give it a clip to play.
            (None, Purpose::Vehicle) if options.clips.iter().all(|(_, clip)| clip.is_none()) => {
                Wheels::find(model)
            }
            // A model with a skin or with clips for roles is a creature, even if it has round
            // parts.
            (None, _) if has_role_clips || !options.clips.is_empty() || model.largest_skin > 0 => {
                None
            }
            (None, _) => Wheels::find(model),
        };

        // Only a character gets generated clips, so any other model without clips stays still.
        let stays_still = model.clips.is_empty() && options.purpose != Purpose::Character;
        if wheels.is_some() || stays_still {
            return (Self { wheels, ..Self::default() }, model.with_clips(Vec::new()));
        }
        casting::assign_clips(model, &names, options)
    }

    /// The clip that plays in `role`, if there is one.
    #[inline]
    pub fn clip_for(&self, role: Role) -> Option<RigClip> {
        *self.role_clips.get(role.index())?
    }
}
