//! The data that describes a game's music and ambience.

use glam::Vec3;

/// One piece of background music and its ambience, which both play at the music volume. The default
/// is silence.
#[derive(Clone, Copy, Default)]
pub struct Music {
    /// Ambient loops that never stop.
    pub winds: &'static [Wind],
    /// Ambient sounds that play periodically while the intensity is low.
    pub calls: &'static [Call],
    /// Drum parts, which join one by one as the intensity rises.
    pub drummers: &'static [Drummer],
    /// The tempo in beats per minute, at zero intensity and at full intensity. A beat has four
    /// steps.
    pub tempo: [f32; 2],
}

/// An ambient loop that swells and fades. It is distant, so it has a direction in the world but no
/// position.
#[derive(Clone, Copy)]
pub struct Wind {
    /// The sound's name in the bank.
    pub sound: &'static str,
    /// The level in decibels.
    pub level: f32,
    /// The playback speed. 1 is the original pitch.
    pub pitch: f32,
    /// The direction that the sound comes from, in world space.
    pub bearing: Vec3,
    /// The periods, in seconds, of two overlapping cycles of gusts. Periods with no simple ratio
    /// hide the loop's repetition.
    pub gusts: [f64; 2],
}

/// A distant sound that repeats at a fixed interval.
#[derive(Clone, Copy)]
pub struct Call {
    /// The sound's name in the bank.
    pub sound: &'static str,
    /// The level in decibels.
    pub level: f32,
    /// The direction that the sound comes from, in world space.
    pub bearing: Vec3,
    /// Seconds until the first call.
    pub first: f64,
    /// Seconds between calls.
    pub every: f64,
}

/// One part of a drum ensemble.
#[derive(Clone, Copy)]
pub struct Drummer {
    /// The drum's name in the bank.
    pub sound: &'static str,
    /// The intensity at which this part starts to play.
    pub joins: f32,
    /// The level in decibels.
    pub level: f32,
    /// The playback speed. 1 is the original pitch.
    pub pitch: f32,
    /// The stereo position, from −1 on the left to 1 on the right.
    pub side: f32,
    /// The rhythm, with one character per step: `X` is a full stroke, `x` a lighter one, `-` a tap
    /// and `.` a rest.
    pub pattern: &'static str,
}
