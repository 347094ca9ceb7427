//! Compares what the player sees with a reference picture.

use std::collections::HashSet;
use std::fs;
use std::path::{self, Path, PathBuf};
use std::sync::Mutex;

use image::{Rgba, RgbaImage};
use onigokko_document::plain;

use crate::failure::{Failure, Result};
use crate::output::{Content, protect};
use crate::runtime::run::Run;
use crate::runtime::shot::{Shot, save};

const NEW_SIZE: [u32; 2] = [480, 360];
/// Drivers differ by less than this many sRGB steps, except along edges.
const PLAIN_DIFFERENCE: u8 = 16;
/// By default, the share of pixels that may differ where a driver has only moved an edge.
const SHARE_ON_EDGES: f32 = 0.005;
/// By default, the share that may differ in any other way: 8 pixels of a new picture.
const SHARE_ELSEWHERE: f32 = 0.00005;

/// The picture checks of one command.
pub struct Pictures {
    update: bool,
    /// The references that a check has used, each with whether one missed it.
    used: Mutex<HashSet<(PathBuf, bool)>>,
}

impl Pictures {
    pub fn new(update: bool) -> Self {
        Self { update, used: Mutex::default() }
    }

    /// The inner error says how the picture differs. It is drawn at the size of the reference.
    pub(super) fn compare(
        &self,
        run: &Run,
        reference: &Path,
        within: Option<f32>,
    ) -> Result<std::result::Result<(), String>> {
        // Held throughout, since two scripts may name one reference.
        let mut used = self.used.lock().unwrap_or_else(|it| it.into_inner());
        let unreadable =
            |error| Failure::Input(format!("cannot read {}: {error}", plain(reference.display())));
        let expected = reference.exists().then(|| image::open(reference).map_err(unreadable));
        let expected = expected.transpose()?.map(|image| image.into_rgba8());
        let size = expected.as_ref().map_or(NEW_SIZE, |image| image.dimensions().into());
        let actual = Shot {
            size,
            stereo: false,
            debug: false,
            passthrough: false,
            language: Default::default(),
        }
        .take(run)?;
        let difference = expected.map(|expected| Difference::new(&expected, &actual));

        let beside = ["actual.png", "diff.png"].map(|ending| reference.with_extension(ending));
        let key = |has_missed| {
            let real = reference.canonicalize().or_else(|_| path::absolute(reference));
            (real.unwrap_or_default(), has_missed)
        };
        match difference {
            Some(difference) if difference.is_within(within) => {}
            // Writing it again would fail the check that has just passed with it.
            _ if self.update && !used.contains(&key(false)) => {
                let in_use = run.models.files_used_by(std::slice::from_ref(run.sim.scene()));
                protect(&in_use, &[(&reference.to_owned(), Content::Picture)])?;
                save(&actual, reference)?;
            }
            None => return Ok(Err("there is no such file; --update-pictures writes it".into())),
            Some(difference) => {
                used.insert(key(true));
                save(&actual, &beside[0])?;
                save(&difference.picture, &beside[1])?;
                let [actual, picture] = beside.map(|it| plain(it.display()));
                let share = difference.share * 100.0;
                return Ok(Err(format!("{share:.3}% differ; see {actual} and {picture}")));
            }
        }
        used.insert(key(false));
        if !used.contains(&key(true)) {
            beside.iter().for_each(|stale| drop(fs::remove_file(stale)));
        }
        Ok(Ok(()))
    }
}

struct Difference {
    /// Of the pixels that plainly differ.
    share: f32,
    /// Of those that neither an edge, moved by up to a pixel, nor a lone speck accounts for.
    share_off_edges: f32,
    /// The reference in grey, with the former in yellow and the latter in red.
    picture: RgbaImage,
}

impl Difference {
    fn new(expected: &RgbaImage, actual: &RgbaImage) -> Self {
        let differs = |x, y| {
            let [old, new] = [expected, actual].map(|it| it.get_pixel(x, y).0);
            old.iter().zip(new).any(|(a, b)| a.abs_diff(b) > PLAIN_DIFFERENCE)
        };
        let is_off_edges = |(x, y)| {
            differs(x, y)
                && !(is_among_neighbours(expected.get_pixel(x, y).0, actual, x, y)
                    && is_among_neighbours(actual.get_pixel(x, y).0, expected, x, y))
        };
        let (mut all, mut off_edges) = (0, 0);
        let picture = RgbaImage::from_fn(expected.width(), expected.height(), |x, y| {
            if !differs(x, y) {
                let old = expected.get_pixel(x, y);
                let grey = 32 + old[0] / 8 + old[1] / 4;
                return Rgba([grey, grey, grey, 255]);
            }
            // One alone is a triangle thinner than a pixel, which one driver hits and another misses.
            let is_a_change = is_off_edges((x, y))
                && around(expected, x, y).filter(|&it| is_off_edges(it)).count() > 1;
            all += 1;
            off_edges += u32::from(is_a_change);
            Rgba([255, if is_a_change { 0 } else { 220 }, 0, 255])
        });
        let share = |count: u32| count as f32 / picture.pixels().len() as f32;
        Self { share: share(all), share_off_edges: share(off_edges), picture }
    }

    fn is_within(&self, within: Option<f32>) -> bool {
        match within {
            Some(share) => self.share <= share,
            None => self.share <= SHARE_ON_EDGES && self.share_off_edges <= SHARE_ELSEWHERE,
        }
    }
}

/// A place in `picture`, and the eight beside it.
fn around(picture: &RgbaImage, x: u32, y: u32) -> impl Iterator<Item = (u32, u32)> {
    let span = |centre: u32, side: u32| centre.saturating_sub(1)..side.min(centre + 2);
    span(y, picture.height()).flat_map(move |y| span(x, picture.width()).map(move |x| (x, y)))
}

/// Whether `color` could be a blend of the nine pixels around a place in `picture`.
fn is_among_neighbours(color: [u8; 4], picture: &RgbaImage, x: u32, y: u32) -> bool {
    let near = || around(picture, x, y).map(|(x, y)| picture.get_pixel(x, y));
    color.into_iter().enumerate().all(|(channel, value)| {
        near().any(|it| it[channel].saturating_sub(PLAIN_DIFFERENCE) <= value)
            && near().any(|it| value <= it[channel].saturating_add(PLAIN_DIFFERENCE))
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
        assert!(Difference::new(&reference, &drawn(|x, _| x < 101)).is_within(None));
        let specked = drawn(|x, y| x < 100 || x % 50 == 7 && y % 50 == 7);
        assert!(Difference::new(&reference, &specked).is_within(None));
        let dotted =
            Difference::new(&reference, &drawn(|x, y| x < 100 || x / 3 == 90 && y / 4 == 9));
        assert!(!dotted.is_within(None) && dotted.is_within(Some(0.005)));
    }
}
