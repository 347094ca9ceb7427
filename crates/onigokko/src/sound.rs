//! Short synthesised sounds for events. Having no sound device is no error.

use std::f32::consts::TAU;

use kira::sound::static_sound::StaticSoundData;
use kira::{AudioManager, AudioManagerSettings, DefaultBackend, Frame};
use onigokko_sim::Event;

const SAMPLES_A_SECOND: u32 = 44_100;

/// A struck thing: each mode's frequency in hertz, loudness, and rate of decay.
type Modes = &'static [(f32, f32, f32)];

const HURT: Modes = &[(82.0, 0.45, 9.0), (131.0, 0.25, 14.0), (196.0, 0.1, 22.0)];
const BELL: Modes =
    &[(1318.0, 0.16, 6.0), (1327.0, 0.1, 6.5), (3560.0, 0.06, 11.0), (5270.0, 0.03, 18.0)];
const HIT: Modes = &[(233.0, 0.3, 26.0), (587.0, 0.16, 40.0)];
const CLICK: Modes = &[(1480.0, 0.12, 110.0), (2350.0, 0.05, 160.0)];

pub struct Sound {
    output: Option<AudioManager<DefaultBackend>>,
    sounds: [StaticSoundData; 4],
}

impl Sound {
    pub fn open() -> Self {
        let output = AudioManager::new(AudioManagerSettings::default())
            .inspect_err(|error| tracing::info!("playing with no sound: {error}"));
        let sound = |modes| StaticSoundData {
            sample_rate: SAMPLES_A_SECOND,
            frames: strike(modes).map(Frame::from_mono).collect(),
            settings: Default::default(),
            slice: None,
        };
        Self { output: output.ok(), sounds: [HURT, BELL, HIT, CLICK].map(sound) }
    }

    pub fn answer(&mut self, event: &Event) {
        let [hurt, bell, hit, click] = &self.sounds;
        let sound = match event {
            Event::Hurt { .. } => hurt,
            Event::Attack { .. } => bell,
            Event::Hit { .. } => hit,
            Event::Pressed { .. } => click,
            _ => return,
        };
        if let Some(Err(error)) = self.output.as_mut().map(|output| output.play(sound.clone())) {
            tracing::debug!("a sound was dropped: {error}");
        }
    }
}

fn strike(modes: Modes) -> impl Iterator<Item = f32> {
    (0..SAMPLES_A_SECOND).map(move |sample| {
        let time = sample as f32 / SAMPLES_A_SECOND as f32;
        modes
            .iter()
            .map(|&(hertz, loudness, decay)| {
                loudness * (-decay * time).exp() * (TAU * hertz * time).sin()
            })
            .sum()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_sound_is_audible_does_not_clip_and_ends_in_silence() {
        for modes in [HURT, BELL, HIT, CLICK] {
            let levels: Vec<_> = strike(modes).map(f32::abs).collect();
            assert!((0.1..1.0).contains(&levels.iter().copied().fold(0.0, f32::max)));
            assert!(levels[levels.len() - 100..].iter().all(|&level| level < 1e-3));
        }
    }
}
