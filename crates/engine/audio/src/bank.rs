//! The sound bank, which looks up a game's built-in sounds by name.

use crate::clip::Clip;

/// A game's WAV files, by name. A file is not read until it is first played, so that unused sounds
/// are never paged into memory.
#[derive(Default)]
pub struct Bank(Vec<Sound>);

struct Sound {
    name: &'static str,
    /// The sound's variations, with the next one to play first.
    takes: Vec<Take>,
}

struct Take {
    wav: &'static [u8],
    /// The clip, once the take has been played.
    clip: Option<Clip>,
}

impl Bank {
    /// Creates a bank from file names and their contents. Files called `name-1`, `name-2` and so on
    /// are takes (variations) of one sound, `name`.
    pub fn new(files: impl IntoIterator<Item = (&'static str, &'static [u8])>) -> Self {
        let mut sounds = Vec::<Sound>::new();
        for (file, wav) in files {
            let name = match file.rsplit_once('-') {
                Some((stem, number)) if number.parse::<u8>().is_ok() => stem,
                _ => file,
            };
            let take = Take { wav, clip: None };
            match sounds.iter_mut().find(|sound| sound.name == name) {
                Some(sound) => sound.takes.push(take),
                None => sounds.push(Sound { name, takes: vec![take] }),
            }
        }
        Self(sounds)
    }

    /// Returns the next take (variation) of a sound, so that repeated calls cycle through its
    /// takes. A missing or damaged sound is logged once, and stays silent.
    pub(crate) fn next_take(&mut self, name: &'static str) -> Option<Clip> {
        let Some(Sound { takes, .. }) = self.0.iter_mut().find(|sound| sound.name == name) else {
            tracing::error!("there is no sound called `{name}`");
            // Record the name with no takes, so that the next call does not log it again.
            self.0.push(Sound { name, takes: Vec::new() });
            return None;
        };

        let take = takes.first_mut()?;
        if take.clip.is_none() {
            match Clip::built_in(take.wav) {
                Ok(clip) => take.clip = Some(clip),
                Err(error) => {
                    tracing::error!("the sound `{name}` cannot be played: {error}");
                    // With no takes left, the next call returns early and does not log again.
                    takes.clear();
                    return None;
                }
            }
        }

        let clip = take.clip.clone();
        // Move this take to the back, so that the next call returns the following one.
        takes.rotate_left(1);
        clip
    }
}
