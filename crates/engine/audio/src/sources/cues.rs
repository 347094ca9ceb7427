//! A fixed pool of voices for cues. When it is full, more important cues steal voices from less
//! important ones.

use std::cmp::Ordering;

use glam::Vec3;
use kira::Frame;
use rtrb::{Consumer, Producer, RingBuffer};

use super::endless::{Controls, Source};
use crate::clip::Clip;
use crate::cue::{Cue, Rank};
use crate::head::{Head, Hearing};
use crate::voice::{INAUDIBLE, Voice};

const MAX_VOICES: usize = 24;
/// How many stolen voices can be fading out at once. Stopping them dead would click.
const MAX_FADING_VOICES: usize = 8;
/// More simultaneous copies of one sound than this would only be noise.
const MAX_VOICES_PER_SOUND: usize = 8;
const QUEUE_CAPACITY: usize = 512;

/// A request from the game thread to play a cue.
pub struct Request {
    pub cue: Cue,
    pub clip: Clip,
    pub at: Option<Vec3>,
    pub pitch: f32,
}

/// The game thread's end of a pool's queue.
pub struct Requests(Producer<Request>);

/// The voices that play cues. It lives on the audio thread.
pub struct Pool {
    requests: Consumer<Request>,
    playing: Vec<(Request, Voice)>,
    fading: Vec<Voice>,
}

impl Request {
    /// Returns how each ear of `head` hears the cue. A cue with no position is centred.
    fn heard_by(&self, head: &Head) -> Hearing {
        let hearing = self.at.map_or(Hearing::CENTRED, |at| head.hears(at, self.cue.reach));
        hearing.scaled(self.cue.gain())
    }
}

impl Requests {
    /// Queues a cue for the audio thread, or drops it if there is no room. A cue's rank is its
    /// priority. Low ranks may only fill part of the queue, so that a flood of them leaves room for
    /// higher ranks.
    pub fn send(&mut self, request: Request) {
        let reserved_for_higher_ranks = match request.cue.rank {
            Rank::Texture => QUEUE_CAPACITY / 2,
            Rank::Answer => QUEUE_CAPACITY / 4,
            Rank::Signal | Rank::Menu => 0,
        };
        let cue = request.cue;
        let has_room = self.0.slots() > reserved_for_higher_ranks;
        let was_queued = has_room && self.0.push(request).is_ok();
        if !was_queued {
            tracing::trace!("too many sounds at once: dropped {cue:?}");
        }
    }
}

impl Pool {
    /// Creates an empty pool, and the queue through which the game thread sends it cues.
    pub fn new() -> (Self, Requests) {
        let (sender, requests) = RingBuffer::new(QUEUE_CAPACITY);
        let pool = Self {
            requests,
            playing: Vec::with_capacity(MAX_VOICES),
            fading: Vec::with_capacity(MAX_FADING_VOICES),
        };
        (pool, Requests(sender))
    }

    /// Starts a voice for `request`, unless it would be inaudible or no voice can be freed for it.
    fn start(&mut self, request: Request, head: &Head) {
        let hearing = request.heard_by(head);
        if hearing.gain() >= INAUDIBLE && self.make_room(request.cue, hearing.gain()) {
            let voice = Voice::new(request.clip.clone(), request.pitch, hearing);
            self.playing.push((request, voice));
        }
    }

    /// Makes room for a new cue that would be heard at `gain`, and returns whether there is room
    /// now.
    ///
    /// If the pool is full, or too many copies of the cue's sound are playing, the least important
    /// voice is stolen. That fails if the new cue is no more important than that voice.
    fn make_room(&mut self, cue: Cue, gain: f32) -> bool {
        let copies = self.playing.iter().filter(|(other, _)| other.cue.is_same_sound(cue)).count();
        let is_sound_at_limit = copies >= MAX_VOICES_PER_SOUND;
        if !is_sound_at_limit && self.playing.len() < MAX_VOICES {
            return true;
        }

        // A sound that is at its own limit may only steal from its own copies.
        let candidates = self.playing.iter().enumerate().filter_map(|(index, (other, voice))| {
            // A voice that has nearly ended would hardly be missed, so it counts as quieter.
            let loudness = voice.hearing().gain() * voice.fraction_remaining();
            let can_steal = !is_sound_at_limit || other.cue.is_same_sound(cue);
            can_steal.then_some((index, Importance { rank: other.cue.rank, loudness }))
        });
        let least_important = candidates.min_by(|(_, a), (_, b)| a.total_cmp(b));

        let new_importance = Importance { rank: cue.rank, loudness: gain };
        match least_important {
            Some((index, importance)) if importance < new_importance => {
                self.steal(index);
                true
            }
            _ => false,
        }
    }

    /// Frees a playing voice's slot, and lets the voice fade out.
    fn steal(&mut self, index: usize) {
        let (_, voice) = self.playing.swap_remove(index);
        // A voice that has made no sound yet can stop without a click.
        if voice.has_started() {
            if self.fading.len() == MAX_FADING_VOICES {
                self.fading.remove(0);
            }
            self.fading.push(voice);
        }
    }
}

/// How much a voice would be missed. It is ordered by rank, and then by loudness.
#[derive(PartialEq, PartialOrd)]
struct Importance {
    rank: Rank,
    /// The voice's gain, times the fraction of its clip that remains.
    loudness: f32,
}

impl Importance {
    /// Orders by rank, and then by loudness.
    fn total_cmp(&self, other: &Self) -> Ordering {
        self.rank.cmp(&other.rank).then(self.loudness.total_cmp(&other.loudness))
    }
}

impl Source for Pool {
    /// Starts the queued cues, mixes in every voice, and drops the voices that have ended or faded
    /// out.
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        while let Ok(request) = self.requests.pop() {
            self.start(request, &controls.head);
        }

        self.playing.retain_mut(|(request, voice)| {
            voice.add_to(out, dt, request.heard_by(&controls.head));
            voice.fraction_remaining() > 0.0
        });
        self.fading.retain_mut(|voice| {
            // These voices were stolen for other cues. Each eases towards a gain of zero.
            voice.add_to(out, dt, voice.hearing().scaled(0.0));
            voice.hearing().gain() > INAUDIBLE
        });
    }
}
