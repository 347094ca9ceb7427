//! kira's tracks, and the sources that play on each.

use std::time::Duration;

use kira::effect::reverb::ReverbBuilder;
use kira::track::{MainTrackBuilder, TrackBuilder, TrackHandle};
use kira::{AudioManager, AudioManagerSettings, Capacities, Decibels, Mix, Tween};

use crate::bank::Bank;
use crate::cue::Rank;
use crate::limiter::Limiter;
use crate::looping::share;
use crate::music::Music;
use crate::output::Output;
use crate::sources::ambience::Ambience;
use crate::sources::cues::{Pool, Request, Requests};
use crate::sources::drums::Drums;
use crate::sources::endless::{Controls, Endless, InPause, Source};
use crate::sources::loops::Loops;
use crate::sources::pieces::Pieces;

/// Room for just what is used. kira sets it all aside at once, and its defaults come to 2 MB.
const CAPACITIES: Capacities = Capacities {
    sub_track_capacity: 3,
    send_track_capacity: 0,
    clock_capacity: 0,
    modulator_capacity: 0,
    listener_capacity: 0,
};
const SOURCES_A_TRACK: usize = 2;

/// Each from 0 to 1, as a slider shows it: a half sounds about half as loud.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volumes {
    /// Of everything.
    pub master: f32,
    /// Cues and loops.
    pub effects: f32,
    /// The drums and the ambience.
    pub music: f32,
}

impl Default for Volumes {
    fn default() -> Self {
        Self { master: 1.0, effects: 1.0, music: 1.0 }
    }
}

pub struct Graph {
    manager: AudioManager<Output>,
    world: TrackHandle,
    music: TrackHandle,
    menu: TrackHandle,
    world_cues: Requests,
    menu_cues: Requests,
    sources: [triple_buffer::Input<Controls>; 5],
}

impl Graph {
    pub fn new(output: Output, pieces: &[Music], bank: &mut Bank) -> Self {
        let Ok(mut manager) = AudioManager::new(AudioManagerSettings {
            main_track_builder: MainTrackBuilder::new().with_built_effect(Box::new(Limiter::new())),
            backend_settings: output,
            capacities: CAPACITIES,
            ..Default::default()
        });
        let mut track = |builder: TrackBuilder| {
            let builder = builder.sound_capacity(SOURCES_A_TRACK).sub_track_capacity(0);
            manager.add_sub_track(builder).expect("a new mixer has room")
        };
        // A faint, dark echo. More would blur directions.
        let yard = |feedback, mix| {
            let reverb = ReverbBuilder::new().feedback(feedback).damping(0.6).mix(Mix(mix));
            TrackBuilder::new().with_effect(reverb)
        };
        let (mut world, mut music) = (track(yard(0.75, 0.015)), track(yard(0.82, 0.06)));
        let mut menu = track(TrackBuilder::new());
        let (world_pool, world_cues) = Pool::new();
        let (menu_pool, menu_cues) = Pool::new();
        let sources = [
            start(&mut world, world_pool, InPause::Waits),
            start(&mut world, Loops::new(), InPause::Waits),
            start(
                &mut music,
                Pieces(pieces.iter().map(|it| Ambience::new(it, bank)).collect()),
                InPause::Waits,
            ),
            start(
                &mut music,
                Pieces(pieces.iter().map(|it| Drums::new(it, bank)).collect()),
                InPause::Waits,
            ),
            start(&mut menu, menu_pool, InPause::Plays),
        ];
        Self { manager, world, music, menu, world_cues, menu_cues, sources }
    }

    pub fn steer(&mut self, controls: &Controls) {
        self.sources.iter_mut().for_each(|source| source.write(controls.clone()));
    }

    /// The world's cues are dropped in a pause, or they would all sound at its end.
    pub fn request(&mut self, request: Request, paused: bool) {
        if request.cue.rank == Rank::Menu {
            self.menu_cues.send(request);
        } else if !paused {
            self.world_cues.send(request);
        }
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        let smoothly = Tween { duration: Duration::from_millis(30), ..Tween::default() };
        self.manager.main_track().set_volume(decibels(volumes.master), smoothly);
        self.world.set_volume(decibels(volumes.effects), smoothly);
        self.menu.set_volume(decibels(volumes.effects), smoothly);
        self.music.set_volume(decibels(volumes.music), smoothly);
    }
}

fn start(
    track: &mut TrackHandle,
    source: impl Source,
    pause: InPause,
) -> triple_buffer::Input<Controls> {
    track.play(Endless(source, pause)).expect("a new track has room")
}

/// Ten decibels less is heard as half as loud.
fn decibels(volume: f32) -> Decibels {
    Decibels((10.0 * share(volume).log2()).max(Decibels::SILENCE.0))
}
