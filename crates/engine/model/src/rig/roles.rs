//! Guesses the role of each clip from its name.

use crate::Clip;
use crate::words::Words;

/// A clip shorter than this is only a pose.
pub(super) const MIN_MOTION_SECONDS: f32 = 0.1;

/// Words that mark a variant of a motion. A variant is used only if there is no plainer clip.
const VARIANTS: [&str; 22] = [
    "back",
    "backward",
    "backwards",
    "left",
    "right",
    "strafe",
    "turn",
    "start",
    "stop",
    "end",
    "to",
    "crouch",
    "crouching",
    "crouched",
    "sneak",
    "pose",
    "block",
    "ranged",
    "gun",
    "aim",
    "spin",
    "carry",
];
/// Stems of motions that are not performed standing on the ground. Such clips get no role.
const OFF_FEET_STEMS: [&str; 7] = ["jump", "air", "sit", "lie", "swim", "climb", "standup"];

/// What a clip is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Standing.
    Idle,
    /// Moving along.
    Walk,
    /// Being hit.
    Stagger,
    /// Being defeated.
    Fall,
    /// Raising a weapon before a strike.
    WindUp,
    /// Striking with a weapon.
    Strike,
    /// Raising a foot before a stomp.
    Raise,
    /// Stomping with a foot.
    Stomp,
}

impl Role {
    /// Each role, in order.
    pub const ALL: [Self; 8] = [
        Self::Idle,
        Self::Walk,
        Self::Stagger,
        Self::Fall,
        Self::WindUp,
        Self::Strike,
        Self::Raise,
        Self::Stomp,
    ];

    /// The role's key in a scene's `clips`.
    pub fn name(self) -> &'static str {
        ["idle", "walk", "stagger", "fall", "windup", "strike", "raise", "stomp"][self as usize]
    }

    /// The role with this key.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }

    /// The role that leads straight into this one.
    pub fn lead_in(self) -> Option<Self> {
        match self {
            Self::Strike => Some(Self::WindUp),
            Self::Stomp => Some(Self::Raise),
            _ => None,
        }
    }

    /// The stems of clip names for this role, most reliable first.
    fn stems(self) -> &'static [&'static str] {
        match self {
            Self::Idle => &["idle", "stand", "survey", "breath", "wait"],
            Self::Walk => &["walk", "run", "jog", "trot", "gallop", "sprint", "move", "hop", "fly"],
            Self::Stagger => &["stagger", "hit", "hurt", "damage", "flinch", "react"],
            Self::Fall => &["death", "die", "dying", "dead", "defeat", "fall"],
            Self::WindUp => &["windup"],
            Self::Strike => {
                &["strike", "attack", "slash", "swing", "smash", "punch", "bite", "kick"]
            }
            Self::Raise => &["raise"],
            Self::Stomp => &["stomp", "stamp"],
        }
    }

    /// Returns the single role that a name suggests, and the rank of the stem that matched. Roles
    /// are tried in order of priority, so "Standing React Death" is a fall.
    fn from_words(words: &Words) -> Option<(Self, usize)> {
        use Role::*;
        let match_role =
            |role: Self| Some((role, role.stems().iter().position(|stem| words.has_stem(stem))?));
        [Fall, WindUp, Raise, Stomp, Strike, Stagger, Walk, Idle].into_iter().find_map(match_role)
    }
}

/// The words in the name of each of a model's clips.
pub(super) struct ClipNames(Vec<Words>);

impl ClipNames {
    pub fn new(clips: &[Clip]) -> Self {
        let mut all: Vec<_> = clips.iter().map(|clip| Words::of(&clip.name)).collect();
        // If all the names start with the same word, that word is the character's name. Remove it,
        // so that a character called "Walker" does not make every clip a walk.
        while let [first, _, ..] = all.as_slice()
            && all.iter().all(|words| words.0.len() > 1 && words.0[0] == first.0[0])
            && all.iter().any(|words| Role::from_words(&Words(words.0[1..].to_vec())).is_some())
            && Role::named(&first.0[0]).is_none()
        {
            for words in &mut all {
                words.0.remove(0);
            }
        }
        Self(all)
    }

    /// Returns the clip with the plainest name for `role`. It prefers clips that are not variants,
    /// then more reliable stems, then fewer words.
    pub fn clip_for(&self, role: Role) -> Option<usize> {
        let ranked = self.0.iter().enumerate().filter_map(|(clip, words)| {
            let (named_role, stem) = Role::from_words(words)?;
            let length = words.0.iter().filter(|word| word.len() > 1).count();
            (named_role == role && !words.has_any_stem(&OFF_FEET_STEMS))
                .then(|| (words.has_any(&VARIANTS), stem, length, clip))
        });
        ranked.min().map(|(.., clip)| clip)
    }

    /// The clips whose names suggest no role, such as Mixamo's `mixamo.com`.
    pub fn unrecognised(&self) -> impl Iterator<Item = usize> + Clone {
        let has_no_role = |words| Role::from_words(words).is_none();
        (0..self.0.len()).filter(move |&clip| has_no_role(&self.0[clip]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(names: &str, role: Role, expected: Option<&str>) {
        let clip =
            |name: &str| Clip { name: name.into(), seconds: 1.0, start: 0.0, channels: vec![] };
        let clips: Vec<_> = names.split(", ").map(clip).collect();
        assert_eq!(ClipNames::new(&clips).clip_for(role).map(|clip| &*clips[clip].name), expected);
    }

    #[test]
    fn the_plainest_name_wins() {
        check("Walking_Backwards, Running_A, Walking_A", Role::Walk, Some("Walking_A"));
        check("WalkBack, Run", Role::Walk, Some("Run"));
        check("Jump_Idle, 2H_Melee_Idle, Idle", Role::Idle, Some("Idle"));
        check("Block_Attack, 1H_Melee_Attack_Chop", Role::Strike, Some("1H_Melee_Attack_Chop"));
        check("Rig|zombiewalk, Rig|Wind_Up", Role::WindUp, Some("Rig|Wind_Up"));
        check("Rig|zombiewalk, Rig|Wind_Up", Role::Walk, Some("Rig|zombiewalk"));
        check("Walk_Left, Walk_Forward, Walk_Hit", Role::Walk, Some("Walk_Forward"));
    }

    #[test]
    fn a_name_claims_one_role_and_only_by_its_own_words() {
        check("Soldier, White", Role::Fall, None);
        check("Soldier, White", Role::Stagger, None);
        check("Standard Walk, Standing React Death", Role::Idle, None);
        check("Undead_Walk, Blade_Advance", Role::Fall, None);
        check("Walk_Undead, Idle_Undead", Role::Walk, Some("Walk_Undead"));
        check("Jump_Fall", Role::Fall, None);
        check("Walker_Idle, Walker_Run", Role::Walk, Some("Walker_Run"));
        check("Walker_Idle, Walker_Run", Role::Idle, Some("Walker_Idle"));
    }
}
