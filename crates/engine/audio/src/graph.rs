//! The mixing graph: kira's tracks, and the sources that play on each.

use std::time::Duration;

use kira::effect::reverb::ReverbBuilder;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Mix, Tween};

use crate::bank::Bank;
use crate::cue::Rank;
use crate::limiter::Limiter;
use crate::looping::saturate;
use crate::music::Music;
use crate::output::Output;
use crate::sources::ambience::Ambience;
use crate::sources::cues::{Pool, Request, Requests};
use crate::sources::endless::{Controls, Endless, Source, WhilePaused};
use crate::sources::loops::Loops;
use crate::sources::pieces::Pieces;
use crate::sources::sequencer::Sequencer;

/// Only as much capacity as the graph uses. kira allocates it all up front, and its defaults would
/// take 2 MB.
const CAPACITIES: Capacities = Capacities {
    sub_track_capacity: 3,
    send_track_capacity: 0,
    clock_capacity: 0,
    modulator_capacity: 0,
    listener_capacity: 0,
};
const SOURCES_PER_TRACK: usize = 2;

/// The volume sliders, each from 0 to 1. The scale is perceptual, so 0.5 sounds about half as loud.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    /// The volume of everything.
    pub master: f32,
    /// The volume of cues and loops.
    pub effects: f32,
    /// The volume of the music's parts and the ambience.
    pub music: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, effects: 1.0, music: 1.0 }
    }
}

/// The mixer's three tracks (world, music and menu), and the channels that control their sources.
pub struct Graph {
    manager: AudioManager<Output>,
    world: TrackHandle,
    music: TrackHandle,
    menu: TrackHandle,
    world_cues: Requests,
    menu_cues: Requests,
    /// For each source, the channel that sends it the latest controls.
    sources: [triple_buffer::Input<Controls>; 5],
}

impl Graph {
    /// Creates the tracks and starts their sources. The main track has a limiter, and plays into
    /// `output`.
    pub fn new(output: Output, pieces: &[Music], bank: &mut Bank) -> Self {
        let Ok(mut manager) = AudioManager::new(AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(Limiter::new())),
            backend_settings: output,
            capacities: CAPACITIES,
            ..Default::default()
        });

        let mut add_track = |builder: TrackBuilder| {
            let builder = builder.sound_capacity(SOURCES_PER_TRACK).sub_track_capacity(0);
            manager.add_sub_track(builder).expect("a new mixer has room")
        };
        // The reverb is faint and dark, because more would make sounds hard to locate.
        let with_reverb = |feedback, mix| {
            let reverb = ReverbBuilder::new().feedback(feedback).damping(0.6).mix(Mix(mix));
            TrackBuilder::new().with_effect(reverb)
        };
        let mut world = add_track(with_reverb(0.75, 0.015));
        let mut music = add_track(with_reverb(0.82, 0.06));
        let mut menu = add_track(TrackBuilder::new());

        let (world_pool, world_cues) = Pool::new();
        let (menu_pool, menu_cues) = Pool::new();
        // `Pieces` holds one source for each piece of music, and plays only the chosen one. A piece
        // has ambient sounds, and instrumental parts that a sequencer plays.
        let ambience = Pieces(pieces.iter().map(|piece| Ambience::new(piece, bank)).collect());
        let parts = Pieces(pieces.iter().map(|piece| Sequencer::new(piece, bank)).collect());
        let sources = [
            start(&mut world, world_pool, WhilePaused::Waits),
            start(&mut world, Loops::new(), WhilePaused::Waits),
            start(&mut music, ambience, WhilePaused::Waits),
            start(&mut music, parts, WhilePaused::Waits),
            start(&mut menu, menu_pool, WhilePaused::Plays),
        ];

        Self { manager, world, music, menu, world_cues, menu_cues, sources }
    }

    /// Sends a copy of the latest controls to every source on the audio thread.
    pub fn send_controls(&mut self, controls: &Controls) {
        for source in &mut self.sources {
            source.write(controls.clone());
        }
    }

    /// Queues a cue (a one-shot sound effect) for the audio thread. Menu sounds go to the menu's
    /// track, and all others to the world's.
    ///
    /// A world cue is dropped during a pause, because all the queued cues would otherwise play at
    /// once when the pause ends.
    pub fn request(&mut self, request: Request, paused: bool) {
        if request.cue.rank == Rank::Menu {
            self.menu_cues.send(request);
        } else if !paused {
            self.world_cues.send(request);
        }
    }

    /// Fades every track to its new volume over 30 ms.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        let smoothly = Tween { duration: Duration::from_millis(30), ..Tween::default() };
        self.manager.main_track().set_volume(decibels(volumes.master), smoothly);
        self.world.set_volume(decibels(volumes.effects), smoothly);
        self.menu.set_volume(decibels(volumes.effects), smoothly);
        self.music.set_volume(decibels(volumes.music), smoothly);
    }
}

/// Starts a source on a track, and returns the channel for its controls.
fn start(
    track: &mut TrackHandle,
    source: impl Source,
    while_paused: WhilePaused,
) -> triple_buffer::Input<Controls> {
    track.play(Endless { source, while_paused }).expect("a new track has room")
}

/// Converts a volume slider, from 0 to 1, to decibels. Each halving of the slider takes off 10 dB,
/// which sounds half as loud.
fn decibels(volume: f32) -> Decibels {
    let level = 10.0 * saturate(volume).log2();
    // At a volume of zero, the logarithm is minus infinity.
    Decibels(level.max(Decibels::SILENCE.0))
}
