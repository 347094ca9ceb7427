//! The game thread's interface to the audio.

use std::sync::Arc;

use glam::{Quat, Vec3};

use crate::bank::Bank;
use crate::clip::Clip;
use crate::cue::Cue;
use crate::device::{Device, DeviceSetting, HeadsetDevice};
use crate::graph::{Graph, Volumes};
use crate::head::Head;
use crate::looping::{self, LoopSound};
use crate::music::Music;
use crate::output::{self, Output};
use crate::sources::cues::Request;
use crate::sources::endless::Controls;

/// Plays the game's sounds. After construction, only [`Self::render`] blocks. No other method
/// allocates, unless the choice of device changes.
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
    /// The sample rate of [`Self::render`], in hertz.
    pub const OFFLINE_RATE: u32 = output::RATE;

    /// Creates a mixer that plays on the default device. If there is no device, it stays silent
    /// until one appears.
    pub fn open(bank: Bank, music: &[Music]) -> Self {
        Self::new(bank, music, |output| Sink::Device(Device::play(output)))
    }

    /// Creates a mixer that plays into memory. Its time only advances in [`Self::render`].
    pub fn offline(bank: Bank, music: &[Music]) -> Self {
        Self::new(bank, music, Sink::Memory)
    }

    /// Creates a mixer. `sink` connects the mix's output to a device or to memory.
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

    /// Sets the player's choice of device. The sound moves there shortly afterwards.
    pub fn set_device_setting(&mut self, setting: &DeviceSetting) {
        if let Sink::Device(device) = &mut self.sink {
            device.set_setting(setting);
        }
    }

    /// Says which device is the headset's. [`DeviceSetting::Automatic`] prefers that device.
    pub fn set_headset_device(&mut self, headset: &HeadsetDevice) {
        if let Sink::Device(device) = &mut self.sink {
            device.set_headset(headset);
        }
    }

    /// The names of the devices that can be chosen, if they have changed since the last call.
    pub fn changed_device_names(&self) -> Option<Vec<String>> {
        let Sink::Device(device) = &self.sink else { return None };
        device.changed_names()
    }

    /// Renders the next `seconds` of an offline mixer, as left and right samples. A mixer that
    /// plays on a device returns no frames.
    pub fn render(&mut self, seconds: f32) -> Vec<[f32; 2]> {
        let Sink::Memory(output) = &self.sink else { return Vec::new() };
        let mut frames = vec![[0.0; 2]; (seconds * Self::OFFLINE_RATE as f32).round() as usize];
        output.fill(frames.as_flattened_mut(), 2);
        frames
    }

    /// Sets the pose of the listener's head, which faces −Z. An invalid pose is ignored.
    pub fn set_listener(&mut self, position: Vec3, rotation: Quat) {
        let rotation = rotation.normalize();
        if position.is_finite() && rotation.is_normalized() {
            self.controls.head = Head { position, rotation };
            self.graph.send_controls(&self.controls);
        }
    }

    /// Sets the clips that [`Cue::clip`] indexes. A missing clip is silent.
    pub fn set_clips(&mut self, clips: &Arc<[Option<Clip>]>) {
        self.clips = Arc::clone(clips);
    }

    /// Returns the clip that a cue plays: one from [`Self::set_clips`] if the cue has an index, and
    /// otherwise the bank's next take of the cue's name.
    fn clip_for(&mut self, cue: Cue) -> Option<Clip> {
        match cue.clip {
            Some(index) => self.clips.get(usize::from(index))?.clone(),
            None => self.bank.next_take(cue.name),
        }
    }

    /// Plays a cue once: at the world position `at`, or equally in both ears if that is `None`. A
    /// `pitch` of 1 is the original pitch.
    pub fn play(&mut self, cue: Cue, at: Option<Vec3>, pitch: f32) {
        // Without a device, cues would queue up and then all play at once when one is plugged in.
        if matches!(&self.sink, Sink::Device(device) if !device.is_playing()) {
            return;
        }
        if let Some(clip) = self.clip_for(cue) {
            self.graph.request(Request { cue, clip, at, pitch }, self.controls.paused);
        }
    }

    /// Sets the full list of sounds that are looping. A loop that was in the previous list and is
    /// not in this one fades out.
    pub fn loops(&mut self, loops: &[LoopSound]) {
        let loudest = looping::loudest(loops, &self.controls.head);
        self.controls.loops = loudest.map(|slot| {
            let sound = slot?;
            let clip = self.clip_for(sound.cue)?;
            Some((sound, clip.looped()))
        });
        self.graph.send_controls(&self.controls);
    }

    /// Sets the music's intensity, from 0 to 1. At 0 only the ambience plays, and the music's parts
    /// join one by one as the intensity rises. Both the ambience and the music are silent until
    /// this is first called.
    pub fn music(&mut self, intensity: f32) {
        self.controls.intensity = Some(looping::saturate(intensity));
        self.graph.send_controls(&self.controls);
    }

    /// Selects a piece of music, by its index in the list that the mixer was created with. The
    /// default is 0.
    pub fn choose_music(&mut self, piece: usize) {
        self.controls.piece = piece;
    }

    /// Fades to new volumes over 30 ms.
    pub fn set_volumes(&mut self, volumes: Volumes) {
        // Setting the same volumes in every frame would keep restarting the fade, so it would never
        // end.
        if volumes != self.volumes {
            self.volumes = volumes;
            self.graph.set_volumes(volumes);
        }
    }

    /// Pauses or resumes every sound except menu cues. Other cues that are played during a pause
    /// are dropped.
    pub fn set_paused(&mut self, paused: bool) {
        if self.controls.paused != paused {
            self.controls.paused = paused;
            self.graph.send_controls(&self.controls);
        }
    }
}
