//! A step sequencer that gains parts and tempo as the intensity rises.
//!
//! It triggers every note on the audio thread. The parts therefore cannot drift apart, whatever the
//! frame rate, and the tempo can change without changing their pitch.

use glam::Vec3;
use kira::{Decibels, Frame};

use super::endless::{Controls, Source};
use crate::bank::Bank;
use crate::clip::Clip;
use crate::head::Hearing;
use crate::music::{Music, Note, Part};
use crate::voice::Voice;

/// The most that the intensity rises or falls in one second.
const INTENSITY_RATE: f32 = 0.8;
/// A part fades in over this much of a rise in intensity.
const FADE_IN_RANGE: f32 = 0.15;
const MAX_VOICES: usize = 24;
const STEPS_PER_BEAT: f32 = 4.0;
/// The limits of the tempo, in beats per minute. With a negative or infinite tempo, the steps would
/// never reach the end of a buffer.
const MIN_TEMPO: f32 = 1.0;
const MAX_TEMPO: f32 = 1000.0;

pub struct Sequencer {
    music: Music,
    tracks: Vec<Track>,
    voices: Vec<Voice>,
    /// The intensity, which follows the game's at a limited rate.
    intensity: f32,
    next_step: usize,
    /// The time from the start of the current buffer to `next_step`.
    seconds_to_next_step: f64,
}

/// A part that is ready to play.
struct Track {
    part: Part,
    clip: Clip,
    /// The note at each step of the pattern, or `None` for a rest. This is never empty.
    steps: Vec<Option<Note>>,
}

impl Track {
    /// Prepares one part (instrument) of the music, by looking up its clip and the note for each
    /// character of its pattern. Returns `None`, and logs the reason, if the pattern is empty or
    /// the sound is missing.
    fn new(part: Part, notes: &[Note], bank: &mut Bank) -> Option<Self> {
        if part.pattern.is_empty() {
            tracing::error!("the music's part for `{}` has an empty pattern", part.sound);
            return None;
        }
        let note_for = |symbol| notes.iter().copied().find(|note| note.symbol == symbol);
        let steps = part.pattern.chars().map(note_for).collect();
        Some(Self { part, clip: bank.next_take(part.sound)?, steps })
    }
}

impl Sequencer {
    /// Prepares each playable part of `music`. It stays silent until the intensity rises above
    /// zero.
    pub fn new(&music: &Music, bank: &mut Bank) -> Self {
        let tracks = music.parts.iter().filter_map(|&part| Track::new(part, music.notes, bank));
        Self {
            music,
            tracks: tracks.collect(),
            voices: Vec::with_capacity(MAX_VOICES),
            intensity: 0.0,
            next_step: 0,
            seconds_to_next_step: 0.0,
        }
    }

    /// Starts the notes of the sequencer's next step. Each part (instrument) plays if its pattern
    /// has a note there, and if the intensity is above the part's threshold, `joins`. Each voice is
    /// delayed until the step is due.
    fn play_step(&mut self) {
        let music_gain = self.music.base_gain + self.music.intensity_gain * self.intensity;
        for Track { part, clip, steps } in &self.tracks {
            let Some(note) = steps[self.next_step % steps.len()] else { continue };

            // This is negative until the intensity reaches `part.joins`, and then rises to 1.
            let fade_in = ((self.intensity - part.joins) / FADE_IN_RANGE).min(1.0);
            if fade_in > 0.0 && self.voices.len() < MAX_VOICES {
                let gain = note.gain * fade_in * music_gain;
                let hearing = Hearing::from_direction(Vec3::X * part.side)
                    .scaled(gain * Decibels(part.level).as_amplitude());
                let voice = Voice::new(clip.clone(), part.pitch * note.pitch, hearing);
                self.voices.push(voice.delayed(self.seconds_to_next_step));
            }
        }
    }

    /// Returns the length of one step at the current tempo, which rises with the intensity.
    fn seconds_per_step(&self) -> f32 {
        let [slowest, fastest] = self.music.tempo;
        let beats_per_minute = slowest + (fastest - slowest) * self.intensity;
        (60.0 / STEPS_PER_BEAT) / beats_per_minute.clamp(MIN_TEMPO, MAX_TEMPO)
    }
}

impl Source for Sequencer {
    /// Moves the intensity towards the game's, starts the notes that fall within this buffer, and
    /// mixes in every sounding note.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        let buffer_seconds = out.len() as f64 * dt;
        let max_change = INTENSITY_RATE * buffer_seconds as f32;
        let target = controls.intensity.unwrap_or(0.0);
        self.intensity = target.clamp(self.intensity - max_change, self.intensity + max_change);

        if self.intensity > 0.0 && !self.tracks.is_empty() {
            while self.seconds_to_next_step < buffer_seconds {
                self.play_step();
                self.next_step += 1;
                self.seconds_to_next_step += f64::from(self.seconds_per_step());
            }
            self.seconds_to_next_step -= buffer_seconds;
        } else {
            // The music is stopped. Rewind it, and delay its first step by as long as a part takes
            // to fade in, so that the first beat is heard when the music restarts.
            self.next_step = 0;
            self.seconds_to_next_step = f64::from(FADE_IN_RANGE / INTENSITY_RATE);
        }

        self.voices.retain_mut(|voice| {
            voice.add_to(out, dt, voice.hearing());
            voice.fraction_remaining() > 0.0
        });
    }
}
