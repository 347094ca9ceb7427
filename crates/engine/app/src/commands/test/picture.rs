//! Compares what the player sees with a reference picture.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use image::{Rgba, RgbaImage};
use onigokko_document::printable;

use crate::failure::{Failure, Result};
use crate::output::{OutputKind, check_outputs};
use crate::runtime::run::Run;
use crate::runtime::shot::{Shot, save};

const NEW_REFERENCE_SIZE: [u32; 2] = [480, 360];
/// Away from edges, GPU drivers differ by less than this many sRGB steps in each channel.
const CHANNEL_TOLERANCE: u8 = 16;
/// The default limit on the share of pixels that differ, which allows a driver to move edges.
const MAX_DIFFERING_SHARE: f32 = 0.005;
/// The default limit on the share of pixels that differ away from edges: 8 pixels of a new
/// reference.
const MAX_SHARE_OFF_EDGES: f32 = 0.00005;

/// The picture checks of one command, which all its threads share.
pub struct Pictures {
    /// Whether `--update-pictures` was given.
    update: bool,
    history: Mutex<History>,
}

/// The reference pictures that checks have used so far, by their resolved paths.
#[derive(Default)]
struct History {
    passed: HashSet<PathBuf>,
    failed: HashSet<PathBuf>,
}

impl Pictures {
    /// `update` is the `--update-pictures` option, which rewrites references that are missing or
    /// differ.
    pub fn new(update: bool) -> Self {
        Self { update, history: Mutex::default() }
    }

    /// Draws the player's view of `run` at the size of the picture file `reference`, and compares
    /// the two. `tolerance` is the fraction of the pixels that may differ.
    ///
    /// - `Ok(Ok(()))`: they match, or `--update-pictures` has rewritten the reference.
    /// - `Ok(Err(text))`: the reference is missing or differs. If it differs, the actual picture
    ///   and a picture of the differences are saved beside it.
    /// - `Err(_)`: no comparison could be made.
    pub(super) fn compare(
        &self,
        run: &Run,
        reference: &Path,
        tolerance: Option<f32>,
    ) -> Result<std::result::Result<(), String>> {
        // The lock is held throughout, because two scripts may name the same reference.
        let mut history = self.history.lock().unwrap_or_else(PoisonError::into_inner);

        let expected = read_reference(reference)?;
        let size = expected.as_ref().map_or(NEW_REFERENCE_SIZE, |image| image.dimensions().into());
        let shot = Shot {
            size,
            stereo: false,
            debug: false,
            passthrough: false,
            language: Default::default(),
            viewpoint: Default::default(),
        };
        let actual = shot.take(run)?;
        let difference = expected.map(|expected| Difference::new(&expected, &actual));

        let actual_path = reference.with_extension("actual.png");
        let diff_path = reference.with_extension("diff.png");
        match difference {
            // The picture passes, which is recorded below.
            Some(difference) if difference.is_acceptable(tolerance) => {}
            // `--update-pictures` rewrites a missing or different reference. The exception is one
            // that an earlier check in this command has passed with, since that check would then
            // fail.
            _ if self.update && !history.passed.contains(&resolve(reference)) => {
                let in_use = run.models.files_used_by(std::slice::from_ref(run.sim.scene()));
                check_outputs(&in_use, &[(&reference.to_owned(), OutputKind::Picture)])?;
                save(&actual, reference)?;
            }
            None => return Ok(Err("there is no such file; --update-pictures writes it".into())),
            Some(difference) => {
                history.failed.insert(resolve(reference));
                save(&actual, &actual_path)?;
                save(&difference.picture, &diff_path)?;

                let actual = printable(actual_path.display());
                let diff = printable(diff_path.display());
                let percent = difference.share * 100.0;
                return Ok(Err(format!("{percent:.3}% differ; see {actual} and {diff}")));
            }
        }

        history.passed.insert(resolve(reference));
        // Remove the pictures that a failure in an earlier command left behind. Those of a failure
        // in this command are kept.
        if !history.failed.contains(&resolve(reference)) {
            fs::remove_file(actual_path).ok();
            fs::remove_file(diff_path).ok();
        }
        Ok(Ok(()))
    }
}

/// Reads a reference picture. Returns `None` if the file does not exist.
fn read_reference(path: &Path) -> Result<Option<RgbaImage>> {
    if !path.exists() {
        return Ok(None);
    }
    let image = image::open(path).map_err(|error| {
        Failure::Input(format!("cannot read {}: {error}", printable(path.display())))
    })?;
    Ok(Some(image.into_rgba8()))
}

/// An absolute path that identifies `reference`, however a script spells it.
fn resolve(reference: &Path) -> PathBuf {
    reference.canonicalize().or_else(|_| path::absolute(reference)).unwrap_or_default()
}

struct Difference {
    /// The share of pixels that differ by more than [`CHANNEL_TOLERANCE`].
    share: f32,
    /// The share of pixels that differ, leaving out lone specks and edges that moved by up to a
    /// pixel.
    share_off_edges: f32,
    /// The reference in grey, with the pixels of `share_off_edges` in red and other differences in
    /// yellow.
    picture: RgbaImage,
}

impl Difference {
    /// Compares two pictures of the same size, pixel by pixel.
    ///
    /// GPU drivers place edges slightly differently. So a differing pixel counts as part of an edge
    /// if its colour in each picture could be a blend of its neighbours in the other.
    fn new(expected: &RgbaImage, actual: &RgbaImage) -> Self {
        let differs = |x, y| {
            let [old, new] = [expected, actual].map(|picture| picture.get_pixel(x, y).0);
            old.iter().zip(new).any(|(a, b)| a.abs_diff(b) > CHANNEL_TOLERANCE)
        };
        let is_off_edges = |(x, y)| {
            differs(x, y)
                && !(is_among_neighbours(expected.get_pixel(x, y).0, actual, x, y)
                    && is_among_neighbours(actual.get_pixel(x, y).0, expected, x, y))
        };

        let mut differing = 0;
        let mut off_edges = 0;
        let picture = RgbaImage::from_fn(expected.width(), expected.height(), |x, y| {
            if !differs(x, y) {
                let old = expected.get_pixel(x, y);
                // A dim grey, from the red and green channels, makes the marked pixels stand out.
                let grey = 32 + old[0] / 8 + old[1] / 4;
                return Rgba([grey, grey, grey, 255]);
            }
            // A real change covers at least two neighbouring pixels (the count includes this one).
            // A lone pixel comes from a triangle thinner than a pixel, which one driver hits and
            // another misses.
            let is_a_change = is_off_edges((x, y))
                && neighbourhood(expected, x, y).filter(|&pixel| is_off_edges(pixel)).count() > 1;
            differing += 1;
            if is_a_change {
                off_edges += 1;
                Rgba([255, 0, 0, 255])
            } else {
                Rgba([255, 220, 0, 255])
            }
        });
        let share = |count: u32| count as f32 / picture.pixels().len() as f32;
        Self { share: share(differing), share_off_edges: share(off_edges), picture }
    }

    /// Whether few enough pixels differ. A script's own `tolerance`, a fraction of all pixels,
    /// replaces both of the default limits.
    fn is_acceptable(&self, tolerance: Option<f32>) -> bool {
        match tolerance {
            Some(share) => self.share <= share,
            None => {
                self.share <= MAX_DIFFERING_SHARE && self.share_off_edges <= MAX_SHARE_OFF_EDGES
            }
        }
    }
}

/// The coordinates of a pixel and of its eight neighbours, as far as they are inside `picture`.
fn neighbourhood(picture: &RgbaImage, x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> {
    let span = |centre: u32, side: u32| centre.saturating_sub(1)..side.min(centre + 2);
    span(y, picture.height()).flat_map(move |y| span(x, picture.width()).map(move |x| (x, y)))
}

/// Whether `color` could be a blend of the nine pixels around (`x`, `y`) in `picture`. Each of its
/// channels must lie between their lowest and highest values, within [`CHANNEL_TOLERANCE`].
fn is_among_neighbours(color: [u8; 4], picture: &RgbaImage, x: u32, y: u32) -> bool {
    let near = || neighbourhood(picture, x, y).map(|(x, y)| picture.get_pixel(x, y));
    color.into_iter().enumerate().all(|(channel, value)| {
        near().any(|pixel| pixel[channel].saturating_sub(CHANNEL_TOLERANCE) <= value)
            && near().any(|pixel| value <= pixel[channel].saturating_add(CHANNEL_TOLERANCE))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edge_may_move_and_specks_may_come_but_a_small_thing_may_not_vanish() {
        let drawn = |is_lit: fn(u32, u32) -> bool| {
            RgbaImage::from_fn(480, 360, |x, y| {
                Rgba([if is_lit(x, y) { 200 } else { 20 }, 20, 20, 255])
            })
        };
        let reference = drawn(|x, _| x < 100);
        assert!(Difference::new(&reference, &drawn(|x, _| x < 101)).is_acceptable(None));
        let specked = drawn(|x, y| x < 100 || x % 50 == 7 && y % 50 == 7);
        assert!(Difference::new(&reference, &specked).is_acceptable(None));
        let dotted =
            Difference::new(&reference, &drawn(|x, y| x < 100 || x / 3 == 90 && y / 4 == 9));
        assert!(!dotted.is_acceptable(None) && dotted.is_acceptable(Some(0.005)));
    }
}
