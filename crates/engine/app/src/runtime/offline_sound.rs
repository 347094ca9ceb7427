//! Renders a run's sound into memory, for tests.

use onigokko_audio::Mixer;
use onigokko_world::{Input, Sim};

use crate::app::App;
use crate::assets::ModelSearch;
use crate::assets::sound_file::decode_all;
use crate::present::Soundscape;

impl App {
    /// Runs `ticks` ticks, taking each one's input from `input`. Returns the sound without the
    /// music, as left and right samples at [`Mixer::OFFLINE_RATE`].
    pub fn listen_to(
        &self,
        sim: &mut Sim,
        ticks: u32,
        mut input: impl FnMut(&Sim) -> Input,
    ) -> Vec<[f32; 2]> {
        let mut sound = Soundscape::new(Mixer::offline(self.sound_bank(), &[]));
        let clips = decode_all(&ModelSearch::default().sounds(self.into(), sim.scene()));
        sound.mixer.set_clips(&clips);

        let mut frames = Vec::new();
        for _ in 0..ticks {
            sim.step(&input(sim));
            self.looks.update_listener(sim, sim.world().player().world_from_head(), &mut sound);
            self.looks.play_sounds(sim, &mut sound);
            frames.extend(sound.mixer.render(onigokko_world::DT));
        }
        frames
    }
}
