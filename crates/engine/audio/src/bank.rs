//! A game's sounds, by name.

use crate::clip::Clip;

/// WAV files by their names. One is not read until it is played, so that it is not paged in.
#[derive(Default)]
pub struct Bank(Vec<Sound>);

struct Sound {
    name: &'static str,
    /// The next to play is first.
    takes: Vec<(&'static [u8], Option<Clip>)>,
}

impl Bank {
    /// Those called `name-1`, `name-2` and so on are takes of one sound, `name`.
    pub fn new(files: impl IntoIterator<Item = (&'static str, &'static [u8])>) -> Self {
        let mut sounds = Vec::<Sound>::new();
        for (file, wav) in files {
            let take = file.rsplit_once('-').filter(|(_, take)| take.parse::<u8>().is_ok());
            let name = take.map_or(file, |(stem, _)| stem);
            match sounds.iter_mut().find(|it| it.name == name) {
                Some(sound) => sound.takes.push((wav, None)),
                None => sounds.push(Sound { name, takes: vec![(wav, None)] }),
            }
        }
        Self(sounds)
    }

    /// The next take of a sound. One that is missing or damaged is reported once, and is silent.
    pub(crate) fn next(&mut self, name: &'static str) -> Option<Clip> {
        let Some(Sound { takes, .. }) = self.0.iter_mut().find(|it| it.name == name) else {
            tracing::error!("there is no sound called `{name}`");
            self.0.push(Sound { name, takes: Vec::new() });
            return None;
        };
        let (wav, decoded) = takes.first_mut()?;
        match decoded.take().map_or_else(|| Clip::built_in(wav), Ok) {
            Ok(clip) => *decoded = Some(clip),
            Err(error) => {
                tracing::error!("the sound `{name}` cannot be played: {error}");
                takes.clear();
                return None;
            }
        }
        takes.rotate_left(1);
        takes.last()?.1.clone()
    }
}
