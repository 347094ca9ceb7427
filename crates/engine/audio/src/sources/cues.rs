//! A bounded pool of voices for cues, in which what matters most is always heard.

use glam::Vec3;
use kira::Frame;
use rtrb::{Consumer, Producer, RingBuffer};

use super::endless::{Controls, Source};
use crate::clip::Clip;
use crate::cue::{Cue, Rank};
use crate::head::{Head, Hearing};
use crate::voice::{INAUDIBLE, Voice};

const VOICES: usize = 24;
/// Room for voices that have lost their place to fade, rather than stop with a click.
const FADING: usize = 8;
/// More of one cue than this is only noise.
const MOST_OF_ONE_CUE: usize = 8;
const QUEUE: usize = 512;

pub struct Request {
    pub cue: Cue,
    pub clip: Clip,
    pub at: Option<Vec3>,
    pub pitch: f32,
}

/// The game's end of a pool.
pub struct Requests(Producer<Request>);

pub struct Pool {
    requests: Consumer<Request>,
    playing: Vec<(Request, Voice)>,
    fading: Vec<Voice>,
}

impl Request {
    fn heard_by(&self, head: &Head) -> Hearing {
        let hearing = self.at.map_or(Hearing::CENTRED, |at| head.hears(at, self.cue.reach));
        hearing.scaled(self.cue.gain())
    }
}

impl Requests {
    /// A flood of lesser cues is dropped early, to leave room in the queue for greater ones.
    pub fn send(&mut self, request: Request) {
        let reserved = match request.cue.rank {
            Rank::Texture => QUEUE / 2,
            Rank::Answer => QUEUE / 4,
            Rank::Signal | Rank::Menu => 0,
        };
        let cue = request.cue;
        if self.0.slots() <= reserved || self.0.push(request).is_err() {
            tracing::trace!("too many sounds at once: dropped {cue:?}");
        }
    }
}

impl Pool {
    pub fn new() -> (Self, Requests) {
        let (sender, requests) = RingBuffer::new(QUEUE);
        let pool = Self {
            requests,
            playing: Vec::with_capacity(VOICES),
            fading: Vec::with_capacity(FADING),
        };
        (pool, Requests(sender))
    }

    fn start(&mut self, request: Request, head: &Head) {
        let hearing = request.heard_by(head);
        if hearing.gain() >= INAUDIBLE && self.make_room(request.cue, hearing.gain()) {
            let voice = Voice::new(request.clip.clone(), request.pitch, hearing);
            self.playing.push((request, voice));
        }
    }

    /// Frees the voice that will be missed least, unless the newcomer would be missed less.
    fn make_room(&mut self, cue: Cue, gain: f32) -> bool {
        let alike = self.playing.iter().filter(|(other, _)| other.cue.is_of_the_sound(cue)).count();
        if alike < MOST_OF_ONE_CUE && self.playing.len() < VOICES {
            return true;
        }
        let worths = self.playing.iter().enumerate().filter_map(|(index, (other, voice))| {
            let worth = (other.cue.rank, voice.hearing().gain() * voice.left());
            (alike < MOST_OF_ONE_CUE || other.cue.is_of_the_sound(cue)).then_some((index, worth))
        });
        let least = worths.min_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        let Some((index, _)) = least.filter(|&(_, worth)| worth < (cue.rank, gain)) else {
            return false;
        };
        let (_, voice) = self.playing.swap_remove(index);
        if voice.has_started() {
            if self.fading.len() == FADING {
                self.fading.remove(0);
            }
            self.fading.push(voice);
        }
        true
    }
}

impl Source for Pool {
    fn add_to(&mut self, out: &mut [Frame], dt: f64, controls: &Controls) {
        while let Ok(request) = self.requests.pop() {
            self.start(request, &controls.head);
        }
        self.playing.retain_mut(|(request, voice)| {
            voice.add_to(out, dt, request.heard_by(&controls.head));
            voice.left() > 0.0
        });
        self.fading.retain_mut(|voice| {
            voice.add_to(out, dt, voice.hearing().scaled(0.0));
            voice.hearing().gain() > INAUDIBLE
        });
    }
}
