//! The game's sound effects, with each one's level and priority in the mix.

use onigokko_engine::audio::Cue;
use onigokko_engine::audio::Rank::{Answer, Signal, Texture};

// The arguments are the sound's name, its level in decibels, the distance in metres at which it has
// lost 3 dB, and its priority.

/// An oni's foot on gravel.
pub const FOOTSTEP: Cue = Cue::new("footstep", -4.0, 3.0, Texture);
/// An oni arrives, or winds up to strike.
pub const GROWL: Cue = Cue::new("growl", -6.0, 5.0, Signal);
/// Replaces the growl of a giant oni, and marks each new phase of the chief.
pub const ROAR: Cue = Cue::new("roar", -3.0, 14.0, Signal);
/// An oni taunts the player.
pub const JEER: Cue = Cue::new("jeer", -10.0, 5.0, Signal);
/// A club lands.
pub const SMASH: Cue = Cue::new("smash", -3.0, 5.0, Answer);
/// An oni stomps and sends out a shockwave.
pub const STOMP: Cue = Cue::new("stomp", -3.0, 9.0, Signal);
/// The player throws an uncharged ball.
pub const THROW: Cue = Cue::new("throw", -13.0, 2.0, Answer);
/// The player throws a charged ball.
pub const THROW_CHARGED: Cue = Cue::new("throw-charged", -9.0, 2.0, Answer);
/// The player throws with no ball, or rings the bell too soon.
pub const EMPTY: Cue = Cue::new("empty", -7.0, 2.0, Answer);
/// A ball hits an oni.
pub const HIT: Cue = Cue::new("hit", -3.0, 9.0, Answer);
/// A ball hits a shield.
pub const CLANG: Cue = Cue::new("clang", -7.0, 9.0, Answer);
/// A shield breaks.
pub const SHATTER: Cue = Cue::new("shatter", -6.0, 9.0, Answer);
/// An oni is defeated.
pub const DEFEAT: Cue = Cue::new("defeat", -7.0, 8.0, Answer);
/// A spirit or a fireball bursts.
pub const BURST: Cue = Cue::new("burst", -6.0, 5.0, Answer);
/// The bell makes a spirit explode.
pub const BLAST: Cue = Cue::new("blast", -4.0, 8.0, Answer);
/// The player's hand bell.
pub const BELL: Cue = Cue::new("bell", -10.0, 3.0, Signal);
pub const LANTERN_OUT: Cue = Cue::new("lantern-out", -6.0, 14.0, Signal);
pub const LANTERN_LIT: Cue = Cue::new("lantern-lit", -10.0, 10.0, Answer);
/// A red spirit steals charged balls.
pub const STEAL: Cue = Cue::new("steal", -13.0, 4.0, Signal);
/// The car catches a spirit.
pub const CATCH: Cue = Cue::new("catch", -9.0, 5.0, Answer);
/// The car's cargo changes its nature, or the player swaps balls.
pub const LEND: Cue = Cue::new("lend", -9.0, 5.0, Answer);
/// The car delivers its spirits to the offering box.
pub const DELIVER: Cue = Cue::new("deliver", -8.0, 6.0, Signal);
/// The car's spirits escape.
pub const SPILL: Cue = Cue::new("spill", -11.0, 5.0, Answer);
/// A tutorial lesson appears.
pub const LESSON: Cue = Cue::new("lesson", -16.0, 8.0, Signal);
/// A ball hits a head.
pub const HEAD_SHOT: Cue = Cue::new("head-shot", -7.0, 12.0, Answer);
/// The player parries a club with the bell.
pub const PARRY: Cue = Cue::new("parry", -5.0, 5.0, Answer);
/// An oni hurls a fireball, or the player ducks a sweep.
pub const FIREBALL: Cue = Cue::new("fireball", -6.0, 9.0, Signal);
/// A charm is chosen.
pub const CHARM: Cue = Cue::new("charm", -10.0, 5.0, Signal);
/// The player strikes the gong to end a gathering.
pub const READY: Cue = Cue::new("ready", -7.0, 8.0, Signal);
/// A watch begins.
pub const GONG: Cue = Cue::new("gong", -4.0, 25.0, Signal);
/// A watch is won.
pub const CLEARED: Cue = Cue::new("cleared", -6.0, 25.0, Signal);
pub const SUNRISE: Cue = Cue::new("sunrise", -6.0, 25.0, Signal);
pub const LOST: Cue = Cue::new("lost", -5.0, 25.0, Signal);
/// A wind-up toy car, looped.
pub const MOTOR: Cue = Cue::new("motor", -13.0, 2.0, Answer);
/// The toy car's tyres, looped while they slide.
pub const SKID: Cue = Cue::new("skid", -19.0, 2.0, Answer);
/// A red spirit, looped.
pub const WAIL: Cue = Cue::new("wail", -17.0, 2.0, Answer);
