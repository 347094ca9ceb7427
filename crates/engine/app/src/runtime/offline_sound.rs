//! A run's sound, in memory, for tests.

use onigokko_audio::Mixer;
use onigokko_world::{Input, Sim};

use crate::app::App;
use crate::assets::ModelSearch;
use crate::assets::sound_file::decode_all;
use crate::present::Soundscape;

impl App {
    /// Plays `ticks` of a run, with the input that `input` gives, and gives what each ear hears of it
    /// at [`Mixer::OFFLINE_RATE`], without the music.
    pub fn listen_to(
        &self,
        sim: &mut Sim,
        ticks: u32,
        mut input: impl FnMut(&Sim) -> Input,
    ) -> Vec<[f32; 2]> {
        let (mut sound, mut frames) =
            (Soundscape::new(Mixer::offline(self.bank(), &[])), Vec::new());
        sound
            .mixer
            .set_clips(&decode_all(&ModelSearch::default().sounds(self.into(), sim.scene())));
        for _ in 0..ticks {
            sim.step(&input(sim));
            self.looks.update_listener(sim, sim.world().player().world_from_head(), &mut sound);
            self.looks.play_sounds(sim, &mut sound);
            frames.extend(sound.mixer.render(onigokko_world::DT));
        }
        frames
    }
}
