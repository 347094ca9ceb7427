//! The roles that a model's animation clips can play, which are the keys of an entity's `clips`.

/// The roles that every game has. `windup` and `strike` are the two halves of an attack, and a game
/// can add more attacks as [`AttackRoles`].
pub(crate) const ROLES: [&str; 6] = ["idle", "walk", "stagger", "fall", "windup", "strike"];

/// Two clip roles that a game [adds](crate::Registry::attack_roles): a one-second lead-in, and the
/// blow that continues it.
///
/// A model with only a clip for the blow has that clip cut in two. A walking model with neither clip
/// gets generated ones, in which it leans as one rigid piece.
#[derive(Debug, Clone, Copy)]
pub struct AttackRoles {
    /// The lead-in's role. A clip with this word in its name is guessed to be the lead-in.
    pub lead_in: &'static str,
    /// The blow's role.
    pub blow: &'static str,
    /// A clip is guessed to be the blow if a word of its name starts with one of these. The most
    /// reliable comes first.
    pub blow_stems: &'static [&'static str],
    /// The generated pose at the end of the lead-in.
    pub poised: Lean,
    /// The generated pose as the blow lands.
    pub impact: Lean,
}

/// A pose of a model that moves as one rigid piece.
#[derive(Debug, Clone, Copy)]
pub struct Lean {
    /// The forward lean, in degrees.
    pub forward: f32,
    /// The lean to the right, in degrees.
    pub right: f32,
    /// The height above the ground, as a fraction of the model's height.
    pub lift: f32,
}
