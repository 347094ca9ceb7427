//! What the game's entities can be doing.

use crate::Registry;
use crate::activity::State;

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
/// Raising the club, and then bringing it down.
pub const WIND_UP: State = State::new("wind_up");
pub const STRIKE: State = State::new("strike");
/// Raising a foot, and then bringing it down.
pub const RAISE: State = State::new("raise");
pub const STOMP: State = State::new("stomp");
/// Lifting a fireball, and then hurling it.
pub const HEAVE: State = State::new("heave");
pub const HURL: State = State::new("hurl");

pub(crate) fn register(game: &mut Registry) {
    game.state(STAGGER, "stagger").state(DEFEATED, "fall");
    game.state(WIND_UP, "windup")
        .state(STRIKE, "strike")
        .state(RAISE, "raise")
        .state(STOMP, "stomp");
    game.state(HEAVE, "windup").state(HURL, "strike");
    [DRIVE, WANDER, CHASE, FLEE, HOP].into_iter().for_each(|it| _ = game.state(it, "walk"));
    [FALLING, DYING, STOP, TURN, FLYING].into_iter().for_each(|it| _ = game.state(it, "idle"));
}
