//! The activity states of the game's entities, and the animation that each state plays.

use crate::Registry;
use crate::activity::State;
use crate::scene::{AttackRoles, Lean};

pub const STAGGER: State = State::new("stagger");
pub const DEFEATED: State = State::new("defeated");
pub const DRIVE: State = State::new("drive");
pub const FALLING: State = State::new("falling");
pub const WANDER: State = State::new("wander");
pub const CHASE: State = State::new("chase");
pub const FLEE: State = State::new("flee");
pub const DYING: State = State::new("dying");
pub const HOP: State = State::new("hop");
pub const STOP: State = State::new("stop");
pub const TURN: State = State::new("turn");
pub const FLYING: State = State::new("flying");
/// Raising the club.
pub const WIND_UP: State = State::new("wind_up");
/// Bringing the club down.
pub const STRIKE: State = State::new("strike");
/// Raising a foot.
pub const RAISE: State = State::new("raise");
/// Bringing the foot down.
pub const STOMP: State = State::new("stomp");
/// Lifting a fireball.
pub const HEAVE: State = State::new("heave");
/// Throwing the fireball.
pub const HURL: State = State::new("hurl");
/// Marking the ground for a barrage.
pub const SUMMON: State = State::new("summon");
/// Setting the barrage off.
pub const CAST: State = State::new("cast");

/// The clip roles of a stomp. A model that has no such clips tilts onto one foot, and slams down.
const STOMP_ROLES: AttackRoles = AttackRoles {
    lead_in: "raise",
    blow: "stomp",
    blow_stems: &["stomp", "stamp"],
    poised: Lean { forward: -4.0, right: 20.0, lift: 0.06 },
    impact: Lean { forward: 5.0, right: 0.0, lift: 0.0 },
};

/// Registers each activity state, with the role of the animation clip that it plays.
pub(crate) fn register(game: &mut Registry) {
    game.attack_roles(STOMP_ROLES);
    game.state(STAGGER, "stagger").state(DEFEATED, "fall");
    game.state(WIND_UP, "windup")
        .state(STRIKE, "strike")
        .state(RAISE, STOMP_ROLES.lead_in)
        .state(STOMP, STOMP_ROLES.blow);
    game.state(HEAVE, "windup").state(HURL, "strike");
    game.state(SUMMON, "windup").state(CAST, "strike");

    for moving in [DRIVE, WANDER, CHASE, FLEE, HOP] {
        game.state(moving, "walk");
    }
    for resting in [FALLING, DYING, STOP, TURN, FLYING] {
        game.state(resting, "idle");
    }
}
