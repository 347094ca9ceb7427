//! A game's music and ambience, as data.

use glam::Vec3;

/// What plays behind the game, at the music's volume. The default is silence.
#[derive(Clone, Copy, Default)]
pub struct Music {
    /// Loops that never stop.
    pub winds: &'static [Wind],
    /// Sounds that come now and then, while the intensity is low.
    pub calls: &'static [Call],
    /// They join one by one as the intensity rises.
    pub drummers: &'static [Drummer],
    /// Beats a minute at no intensity and at full. A beat has four steps.
    pub tempo: [f32; 2],
}

/// A loop that swells and falls. It is far off, so it has a bearing in the world and no position.
#[derive(Clone, Copy)]
pub struct Wind {
    /// Its name in the bank.
    pub sound: &'static str,
    /// In decibels.
    pub level: f32,
    /// 1 plays it as made.
    pub pitch: f32,
    /// The direction that it comes from.
    pub bearing: Vec3,
    /// The seconds between gusts of two kinds. If they share no rhythm, the loop is hidden.
    pub gusts: [f64; 2],
}

/// A far-off sound that repeats.
#[derive(Clone, Copy)]
pub struct Call {
    /// Its name in the bank.
    pub sound: &'static str,
    /// In decibels.
    pub level: f32,
    /// The direction that it comes from.
    pub bearing: Vec3,
    /// Seconds until the first.
    pub first: f64,
    /// Seconds between them.
    pub every: f64,
}

/// One player of an ensemble.
#[derive(Clone, Copy)]
pub struct Drummer {
    /// Its name in the bank.
    pub sound: &'static str,
    /// The intensity at which it starts.
    pub joins: f32,
    /// In decibels.
    pub level: f32,
    /// 1 plays it as made.
    pub pitch: f32,
    /// From −1 on the left to 1 on the right.
    pub side: f32,
    /// A step a letter: `X` is a full stroke, `x` a lighter one, `-` a touch and `.` a rest.
    pub pattern: &'static str,
}
