//! Compares what the player sees with a reference picture.

use std::path::Path;

use image::Rgba;
use onigokko_document::plain;

use crate::failure::{Failure, Result};
use crate::game::Game;
use crate::shot::{Shot, save};

const NEW_SIZE: [u32; 2] = [480, 360];
/// Drivers differ by less than this many sRGB steps, except along edges.
const PLAIN_DIFFERENCE: u8 = 16;

/// The inner error says how the picture differs. It is drawn at the size of the reference.
pub(super) fn compare(
    game: &Game,
    reference: &Path,
    within: f32,
    update: bool,
) -> Result<std::result::Result<(), String>> {
    let unreadable =
        |error| Failure::Input(format!("cannot read {}: {error}", plain(reference.display())));
    let expected = reference
        .exists()
        .then(|| image::open(reference).map_err(unreadable))
        .transpose()?
        .map(|image| image.into_rgba8());
    let size = expected.as_ref().map_or(NEW_SIZE, |image| image.dimensions().into());
    let actual = Shot { size, stereo: false, debug: false, passthrough: false }.take(game)?;

    let differs = |(a, b): &(&Rgba<u8>, &Rgba<u8>)| {
        a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > PLAIN_DIFFERENCE)
    };
    let share = expected.map(|expected| {
        expected.pixels().zip(actual.pixels()).filter(differs).count() as f32
            / (size[0] * size[1]) as f32
    });
    Ok(match share {
        Some(share) if share <= within => Ok(()),
        _ if update => Ok(save(&actual, reference)?),
        None => Err("there is no such file; --update-pictures writes it".into()),
        Some(share) => {
            let beside = reference.with_extension("actual.png");
            save(&actual, &beside)?;
            Err(format!("{:.2}% differ; see {}", share * 100.0, plain(beside.display())))
        }
    })
}
