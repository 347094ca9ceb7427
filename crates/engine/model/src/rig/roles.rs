//! The roles that clips play, and the guess of each clip's role from its name.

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
    /// Preparing the attack at this index of the [`Roles`].
    LeadIn(u16),
    /// Carrying out the attack at this index of the [`Roles`].
    Blow(u16),
}

impl Role {
    /// Raising a weapon. This is the lead-in of the attack that every game has.
    pub const WIND_UP: Self = Self::LeadIn(0);
    /// Striking with that weapon.
    pub const STRIKE: Self = Self::Blow(0);
    /// The roles that are no part of an attack.
    pub(super) const PLAIN: [Self; 4] = [Self::Idle, Self::Walk, Self::Stagger, Self::Fall];

    /// If this role is an attack's blow, returns the role of the wind-up that comes before it. Any
    /// other role gives `None`.
    pub fn lead_in(self) -> Option<Self> {
        match self {
            Self::Blow(attack) => Some(Self::LeadIn(attack)),
            _ => None,
        }
    }

    /// The role's position in [`Roles::all`]. Idle, walk, stagger and fall come first. Each attack
    /// then takes two places: one for its lead-in (the wind-up), and one for its blow.
    #[inline]
    pub(super) fn index(self) -> usize {
        match self {
            Self::Idle => 0,
            Self::Walk => 1,
            Self::Stagger => 2,
            Self::Fall => 3,
            Self::LeadIn(attack) => Self::PLAIN.len() + 2 * usize::from(attack),
            Self::Blow(attack) => Self::PLAIN.len() + 2 * usize::from(attack) + 1,
        }
    }
}

/// A pose of a model that moves as one rigid piece.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Lean {
    /// The forward lean, in degrees.
    pub forward: f32,
    /// The lean to the right, in degrees.
    pub right: f32,
    /// The height above the ground, as a fraction of the model's height.
    pub lift: f32,
}

/// An attack, which has two roles: a lead-in, and the blow that continues it.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Attack {
    /// The name of the lead-in's role, which is also the stem of its clip's name.
    pub lead_in: &'static str,
    /// The name of the blow's role.
    pub blow: &'static str,
    /// The stems of clip names for the blow, most reliable first.
    pub blow_stems: &'static [&'static str],
    /// The generated pose at the end of the lead-in.
    pub poised: Lean,
    /// The generated pose as the blow lands.
    pub impact: Lean,
}

const STRIKE: Attack = Attack {
    lead_in: "windup",
    blow: "strike",
    blow_stems: &["strike", "attack", "slash", "swing", "smash", "punch", "bite", "kick"],
    poised: Lean { forward: -20.0, right: 0.0, lift: 0.0 },
    impact: Lean { forward: 32.0, right: 0.0, lift: 0.0 },
};

/// The roles that one game's clips can play. By default its only attack is the strike.
#[derive(Debug, Clone, PartialEq)]
pub struct Roles {
    attacks: Vec<Attack>,
}

impl Default for Roles {
    fn default() -> Self {
        Self::with_attacks([])
    }
}

impl Roles {
    /// The default roles, followed by those of a game's own attacks.
    pub fn with_attacks(attacks: impl IntoIterator<Item = Attack>) -> Self {
        Self { attacks: [STRIKE].into_iter().chain(attacks).collect() }
    }

    /// Every role: idle, walk, stagger and fall, and then the wind-up and the blow of each attack.
    pub fn all(&self) -> impl Iterator<Item = Role> {
        Role::PLAIN.into_iter().chain(self.attack_pairs().flatten())
    }

    /// The role's key in a scene's `clips`.
    pub fn name(&self, role: Role) -> &'static str {
        match role {
            Role::Idle => "idle",
            Role::Walk => "walk",
            Role::Stagger => "stagger",
            Role::Fall => "fall",
            Role::LeadIn(attack) => self.attack(attack).lead_in,
            Role::Blow(attack) => self.attack(attack).blow,
        }
    }

    /// The role with this key.
    pub fn named(&self, name: &str) -> Option<Role> {
        self.all().find(|&role| self.name(role) == name)
    }

    pub(super) fn attack(&self, index: u16) -> &Attack {
        &self.attacks[usize::from(index)]
    }

    /// The two roles of each attack: its lead-in (the wind-up), and then its blow.
    pub(super) fn attack_pairs(&self) -> impl DoubleEndedIterator<Item = [Role; 2]> {
        (0..self.attacks.len() as u16).map(|attack| [Role::LeadIn(attack), Role::Blow(attack)])
    }

    /// The word stems that suggest `role` when they appear in a clip's name, most reliable first.
    fn stems(&self, role: Role) -> &[&'static str] {
        match role {
            Role::Idle => &["idle", "stand", "survey", "breath", "wait"],
            Role::Walk => &["walk", "run", "jog", "trot", "gallop", "sprint", "move", "hop", "fly"],
            Role::Stagger => &["stagger", "hit", "hurt", "damage", "flinch", "react"],
            Role::Fall => &["death", "die", "dying", "dead", "defeat", "fall"],
            Role::LeadIn(attack) => std::slice::from_ref(&self.attack(attack).lead_in),
            Role::Blow(attack) => self.attack(attack).blow_stems,
        }
    }

    /// Returns the role that a clip's name suggests, and the position of the matching stem in that
    /// role's [`Self::stems`]. A lower position is a more reliable match.
    ///
    /// A name may suggest several roles, so they are tried in order of priority. For example,
    /// "Standing React Death" is a fall, and not an idle or a stagger.
    fn guess(&self, words: &Words) -> Option<(Role, usize)> {
        let lead_ins = self.attack_pairs().map(|[lead_in, _]| lead_in);
        // The built-in strike is the first attack. The blows are reversed so that it is tried last,
        // because its stem "attack" could name any of them.
        let blows = self.attack_pairs().rev().map(|[_, blow]| blow);
        let mut by_priority = [Role::Fall].into_iter().chain(lead_ins).chain(blows).chain([
            Role::Stagger,
            Role::Walk,
            Role::Idle,
        ]);
        by_priority.find_map(|role| {
            let rank = self.stems(role).iter().position(|stem| words.has_stem(stem))?;
            Some((role, rank))
        })
    }
}

/// Whether the clips' names all start with the character's name, as in `Walker_Idle` and
/// `Walker_Attack`.
///
/// There must be at least two clips, and all must share their first word. That word must not be the
/// name of a role, and at least one clip must still suggest a role without it.
fn start_with_a_character_name(names: &[Words], roles: &Roles) -> bool {
    // This pattern fails if there are fewer than two clips.
    let [Words(first_name), _, ..] = names else { return false };
    let Some(prefix) = first_name.first() else { return false };
    let all_share_it = names.iter().all(|Words(words)| words.len() > 1 && words[0] == *prefix);
    let suggests_a_role_without_it =
        |Words(words): &Words| roles.guess(&Words(words[1..].to_vec())).is_some();
    all_share_it && names.iter().any(suggests_a_role_without_it) && roles.named(prefix).is_none()
}

/// The words in the name of each of a model's clips.
pub(super) struct ClipNames<'a> {
    words: Vec<Words>,
    roles: &'a Roles,
}

impl<'a> ClipNames<'a> {
    /// Splits each clip's name into words, leaving out a leading character name that they all
    /// share.
    pub fn new(clips: &[Clip], roles: &'a Roles) -> Self {
        let mut all: Vec<_> = clips.iter().map(|clip| Words::of(&clip.name)).collect();
        // A character called "Walker" must not make every clip a walk.
        while start_with_a_character_name(&all, roles) {
            for words in &mut all {
                words.0.remove(0);
            }
        }
        Self { words: all, roles }
    }

    /// Returns the index of the clip whose name best suggests `role`. Clips of motions such as
    /// jumping or sitting are never chosen.
    ///
    /// Among several matches, a plain motion beats a variant such as "walk backward". Ties go to
    /// the name with the more reliable stem, and then to the one with fewer words.
    pub fn clip_for(&self, role: Role) -> Option<usize> {
        let ranks = self.words.iter().enumerate().filter_map(|(clip, words)| {
            let (named_role, stem_rank) = self.roles.guess(words)?;
            if named_role != role || words.has_any_stem(&OFF_FEET_STEMS) {
                return None;
            }
            let is_variant = words.has_any(&VARIANTS);
            // A single letter, such as the `A` of `Idle_A`, does not count as a word.
            let word_count = words.0.iter().filter(|word| word.len() > 1).count();
            Some((is_variant, stem_rank, word_count, clip))
        });
        // Tuples compare field by field, so the smallest is the plainest name.
        let (.., clip) = ranks.min()?;
        Some(clip)
    }

    /// The clips whose names suggest no role, such as Mixamo's `mixamo.com`.
    pub fn unrecognised(&self) -> impl Iterator<Item = usize> + Clone {
        let has_no_role = |words| self.roles.guess(words).is_none();
        (0..self.words.len()).filter(move |&clip| has_no_role(&self.words[clip]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(names: &str, role: Role, expected: Option<&str>) {
        check_with(&Roles::default(), names, role, expected);
    }

    #[track_caller]
    fn check_with(roles: &Roles, names: &str, role: Role, expected: Option<&str>) {
        let clip =
            |name: &str| Clip { name: name.into(), seconds: 1.0, start: 0.0, channels: vec![] };
        let clips: Vec<_> = names.split(", ").map(clip).collect();
        assert_eq!(
            ClipNames::new(&clips, roles).clip_for(role).map(|clip| &*clips[clip].name),
            expected
        );
    }

    #[test]
    fn the_plainest_name_wins() {
        check("Walking_Backwards, Running_A, Walking_A", Role::Walk, Some("Walking_A"));
        check("WalkBack, Run", Role::Walk, Some("Run"));
        check("Jump_Idle, 2H_Melee_Idle, Idle", Role::Idle, Some("Idle"));
        check("Block_Attack, 1H_Melee_Attack_Chop", Role::STRIKE, Some("1H_Melee_Attack_Chop"));
        check("Rig|zombiewalk, Rig|Wind_Up", Role::WIND_UP, Some("Rig|Wind_Up"));
        check("Rig|zombiewalk, Rig|Wind_Up", Role::Walk, Some("Rig|zombiewalk"));
        check("Walk_Left, Walk_Forward, Walk_Hit", Role::Walk, Some("Walk_Forward"));
    }

    #[test]
    fn a_game_adds_attacks_whose_names_take_priority_over_the_strike() {
        let spit = Attack { lead_in: "inhale", blow: "spit", blow_stems: &["spit"], ..STRIKE };
        let roles = Roles::with_attacks([spit]);
        let names = "Spit_Attack, Inhale";
        check_with(&roles, names, roles.named("spit").unwrap(), Some("Spit_Attack"));
        check_with(&roles, names, roles.named("inhale").unwrap(), Some("Inhale"));
        check_with(&roles, names, Role::STRIKE, None);
        check(names, Role::STRIKE, Some("Spit_Attack"));
        assert!(roles.all().map(Role::index).eq(0..8));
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
