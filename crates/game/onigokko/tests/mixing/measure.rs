//! Measurements of a mix.

use std::sync::LazyLock;

use glam::Vec3;
pub use onigokko::cues::*;
use onigokko_engine::App;
use onigokko_engine::audio::{Cue, LoopSound, Mixer, Rank};

pub type Frames = [[f32; 2]];

pub static APP: LazyLock<App> = LazyLock::new(onigokko::app);
pub const CLICK: Cue = Cue::new("click", -9.0, 3.0, Rank::Menu);
pub const ALL: &[Cue] = &[
    FOOTSTEP,
    GROWL,
    ROAR,
    SMASH,
    STOMP,
    THROW,
    THROW_CHARGED,
    EMPTY,
    HIT,
    CLANG,
    SHATTER,
    DEFEAT,
    BURST,
    BLAST,
    BELL,
    LANTERN_OUT,
    LANTERN_LIT,
    STEAL,
    CATCH,
    LEND,
    DELIVER,
    SPILL,
    LESSON,
    GONG,
    CLEARED,
    SUNRISE,
    LOST,
    CLICK,
];
pub const SILENT: f32 = 1e-4;

/// The first moments of one cue, heard from the origin.
pub fn alone(cue: Cue, at: Option<Vec3>) -> Vec<[f32; 2]> {
    let mut mixer = APP.offline_mixer();
    mixer.play(cue, at, 1.0);
    mixer.render(0.4)
}

pub fn looping(id: u32, cue: Cue, at: Vec3) -> LoopSound {
    LoopSound { id, cue, at, loudness: 1.0, pitch: 1.0 }
}

/// The root mean square of each ear.
pub fn ears(frames: &Frames) -> [f32; 2] {
    let energy = |side: usize| frames.iter().map(|frame| frame[side].powi(2)).sum::<f32>();
    [0, 1].map(|side| (energy(side) / frames.len() as f32).sqrt())
}

pub fn loudness(frames: &Frames) -> f32 {
    let [left, right] = ears(frames);
    left.hypot(right)
}

pub fn peak(frames: &Frames) -> f32 {
    assert!(frames.as_flattened().iter().all(|level| level.is_finite()));
    frames.as_flattened().iter().fold(0.0, |most, level| level.abs().max(most))
}

/// The difference between successive frames, which emphasises treble and clicks.
pub fn slopes(frames: &Frames) -> Vec<[f32; 2]> {
    frames.windows(2).map(|pair| [0, 1].map(|side| pair[1][side] - pair[0][side])).collect()
}

/// A measure that rises with pitch and with treble, and does not depend on loudness.
pub fn brightness(frames: &Frames) -> f32 {
    loudness(&slopes(frames)) / loudness(frames)
}

/// Waits for fades and echoes to end, and then measures the output.
pub fn settled(mixer: &mut Mixer) -> Vec<[f32; 2]> {
    mixer.render(1.5);
    mixer.render(0.3)
}
