//! The game's side of the sound.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::bank::Bank;
use crate::clip::Clip;
use crate::cue::Cue;
use crate::device::Device;
use crate::graph::{Graph, Volumes};
use crate::head::Head;
use crate::looping::{self, LoopSound};
use crate::music::Music;
use crate::output::{self, Output};
use crate::sources::cues::Request;
use crate::sources::endless::Controls;

/// Plays the game's sounds. Once it is made, nothing but `render` blocks or allocates.
pub struct Mixer {
    bank: Bank,
    clips: Arc<[Option<Clip>]>,
    graph: Graph,
    controls: Controls,
    volumes: Volumes,
    sink: Sink,
}

enum Sink {
    Device(Device),
    Memory(Output),
}

impl Mixer {
    /// The frames in a second of [`Self::render`].
    pub const OFFLINE_RATE: u32 = output::RATE;

    /// Plays on the default device. Without one it is silent, and starts when one appears.
    pub fn open(bank: Bank, music: &[Music]) -> Self {
        Self::new(bank, music, |output| Sink::Device(Device::play(output)))
    }

    /// Plays into [`Self::render`], and stands still between calls to it.
    pub fn offline(bank: Bank, music: &[Music]) -> Self {
        Self::new(bank, music, Sink::Memory)
    }

    fn new(mut bank: Bank, music: &[Music], sink: impl FnOnce(Output) -> Sink) -> Self {
        let output = Output::default();
        let graph = Graph::new(output.clone(), music, &mut bank);
        Self {
            bank,
            clips: Arc::default(),
            graph,
            controls: Controls::default(),
            volumes: Volumes::default(),
            sink: sink(output),
        }
    }

    /// The next `seconds` of an offline mixer, left and right. One that has a device gives none.
    pub fn render(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let Sink::Memory(output) = &self.sink else { return Vec::new() };
        let mut frames = vec![[0.0; 2]; (seconds * Self::OFFLINE_RATE as f32).round() as usize];
        output.fill(frames.as_flattened_mut(), 2);
        frames
    }

    /// Places the head, which faces −Z. A pose that is not valid is ignored.
    pub fn set_listener(&mut self, position: Vec3, rotation: Quat) {
        let rotation = rotation.normalize();
        if position.is_finite() && rotation.is_normalized() {
            self.controls.head = Head { position, rotation };
            self.graph.steer(&self.controls);
        }
    }

    /// The sounds that a [`Cue::clip`] counts among. A missing one is silent.
    pub fn set_clips(&mut self, clips: &Arc<[Option<Clip>]>) {
        self.clips = Arc::clone(clips);
    }

    fn clip(&mut self, cue: Cue) -> Option<Clip> {
        match cue.clip {
            Some(index) => self.clips.get(usize::from(index))?.clone(),
            None => self.bank.next(cue.name),
        }
    }

    /// Plays a cue at a place in the world, or else in both ears alike. A pitch of 1 is as made.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        // With no device they would queue up, and all sound when one is plugged in.
        if !matches!(&self.sink, Sink::Device(device) if !device.is_playing())
            && let Some(clip) = self.clip(cue)
        {
            self.graph.request(Request { cue, clip, at, pitch }, self.controls.paused);
        }
    }

    /// States all that loops now. What was in the last list and is not in this one fades out.
    pub fn loops(&mut self, loops: &[LoopSound]) {
        self.controls.loops = looping::loudest(loops, &self.controls.head)
            .map(|it| it.zip(self.clip(it?.cue).map(Clip::looped)));
        self.graph.steer(&self.controls);
    }

    /// 0 is the ambience alone, and drums join up to 1. Before the first call there is neither.
    pub fn music(&mut self, intensity: f32) {
        self.controls.intensity = Some(looping::share(intensity));
        self.graph.steer(&self.controls);
    }

    /// Which of the pieces that it was made with plays. At first it is the first.
    pub fn choose_music(&mut self, piece: usize) {
        self.controls.piece = piece;
    }

    /// Fades to these in 30 ms.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        // A repeat in every frame would restart the fade, which then would never arrive.
        if volumes != self.volumes {
            self.volumes = volumes;
            self.graph.set_volumes(volumes);
        }
    }

    /// Holds every sound where it is, bar a menu's. Other cues are dropped meanwhile.
    pub fn set_paused(&mut self, paused: bool) {
        if std::mem::replace(&mut self.controls.paused, paused) != paused {
            self.graph.steer(&self.controls);
        }
    }
}
