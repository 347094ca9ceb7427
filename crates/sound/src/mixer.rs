//! The game's side of the sound.

use glam::{Quat, Vec3};

use crate::cue::Cue;
use crate::device::Device;
use crate::graph::{Graph, Volumes};
use crate::head::Head;
use crate::hum::{self, Humming};
use crate::output::{self, Output};
use crate::sources::Controls;
use crate::sources::cues::Request;

/// Plays the game's sounds. Once it is made, nothing but `render` blocks or allocates.
pub struct Mixer {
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
    pub fn open() -> Self {
        Self::new(|output| Sink::Device(Device::play(output)))
    }

    /// Plays into [`Self::render`], and stands still between calls to it.
    pub fn offline() -> Self {
        Self::new(Sink::Memory)
    }

    fn new(sink: impl FnOnce(Output) -> Sink) -> Self {
        let output = Output::default();
        let graph = Graph::new(output.clone());
        Self {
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
    pub fn listen(&mut self, position: Vec3, rotation: Quat) {
        let rotation = rotation.normalize();
        if position.is_finite() && rotation.is_normalized() {
            self.controls.head = Head { position, rotation };
            self.graph.steer(self.controls);
        }
    }

    /// Plays a cue at a place in the world, or else in both ears alike. A pitch of 1 is as made.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        // With no device they would queue up, and all sound when one is plugged in.
        if !matches!(&self.sink, Sink::Device(device) if !device.is_playing()) {
            self.graph.request(Request { cue, at, pitch }, self.controls.paused);
        }
    }

    /// States all that hums now. What was in the last list and is not in this one fades out.
    pub fn hums(&mut self, hums: &[Humming]) {
        self.controls.hums = hum::loudest(hums, &self.controls.head);
        self.graph.steer(self.controls);
    }

    /// 0 is the night alone, and drums join up to 1. Before the first call there is neither.
    pub fn music(&mut self, intensity: f32) {
        self.controls.intensity = Some(hum::share(intensity));
        self.graph.steer(self.controls);
    }

    pub fn set_volumes(&mut self, volumes: Volumes) {
        // A repeat in every frame would restart the fade, which then would never arrive.
        if volumes != self.volumes {
            self.volumes = volumes;
            self.graph.set_volumes(volumes);
        }
    }

    /// Holds every sound where it is, bar [`Cue::Click`]. Other cues are dropped meanwhile.
    pub fn set_paused(&mut self, paused: bool) {
        self.controls.paused = paused;
        self.graph.steer(self.controls);
    }
}
