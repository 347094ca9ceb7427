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
    /// A call is skipped unless the intensity is below this.
    pub calls_below: f32,
    /// The parts of the music, which join one by one as the intensity rises.
    pub parts: &'static [Part],
    /// The notes that the parts' patterns can use.
    pub notes: &'static [Note],
    /// The gain of every part at zero intensity.
    pub base_gain: f32,
    /// The gain that full intensity adds to `base_gain`.
    pub intensity_gain: f32,
    /// The tempo in beats per minute, at zero intensity and at full intensity. A beat has four
    /// steps. The tempo is kept between 1 and 1,000.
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

/// One sound that plays in a repeating pattern.
#[derive(Clone, Copy)]
pub struct Part {
    /// The sound's name in the bank.
    pub sound: &'static str,
    /// The intensity at which this part starts to play.
    pub joins: f32,
    /// The level in decibels.
    pub level: f32,
    /// The playback speed. 1 is the original pitch.
    pub pitch: f32,
    /// The stereo position, from −1 on the left to 1 on the right.
    pub side: f32,
    /// The rhythm, with one character per step. The symbol of one of [`Music::notes`] plays that
    /// note, and any other character is a rest. A part with an empty pattern is silent.
    pub pattern: &'static str,
}

/// One way to play a part's sound.
#[derive(Clone, Copy)]
pub struct Note {
    /// The character that stands for this note in a [`Part::pattern`].
    pub symbol: char,
    /// Multiplies the part's amplitude.
    pub gain: f32,
    /// Multiplies the part's playback speed.
    pub pitch: f32,
}
