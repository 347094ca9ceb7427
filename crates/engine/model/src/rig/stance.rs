//! Stands a model up and turns it to face +Z, so that its box is that of a figure ready to walk.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3Swizzles};

use super::extent::Extent;
use super::probe::{Frame, Probe};
use super::roles::{Names, Role, SHORTEST_MOVE_SECONDS};
use super::wheels::Wheels;
use crate::words::Words;
use crate::{Model, bounds};

const LIMBS: [&str; 9] =
    ["arm", "upperarm", "forearm", "hand", "shoulder", "leg", "upperleg", "thigh", "foot"];
const FRONT: [&str; 7] = ["front", "fl", "fr", "lf", "rf", "headlight", "headlights"];
const REAR: [&str; 9] = ["rear", "back", "rl", "rr", "bl", "br", "lr", "taillight", "taillights"];

/// What [`Model::settle`] guessed.
#[derive(Debug, Clone, Copy)]
pub struct Stance {
    /// The clip that it is measured in, where the rest pose is nothing like it.
    pub clip: Option<usize>,
    /// Which way the file had it face.
    pub facing: Facing,
    /// What told the facing.
    pub clue: &'static str,
}

/// The axis that a model faces in its file. Each is a quarter turn to the left of the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    /// As glTF asks.
    PlusZ,
    /// Along +X.
    PlusX,
    /// Along -Z.
    MinusZ,
    /// Along -X.
    MinusX,
}

impl Facing {
    /// The axis, as a person writes it.
    pub fn name(self) -> &'static str {
        ["+Z", "+X", "-Z", "-X"][self as usize]
    }

    /// From X and Z; `None` for a direction that is near no axis.
    fn along(way: Vec2) -> Option<Self> {
        match way {
            _ if way.y.abs() > 2.0 * way.x.abs() => {
                Some(if way.y > 0.0 { Self::PlusZ } else { Self::MinusZ })
            }
            _ if way.x.abs() > 2.0 * way.y.abs() => {
                Some(if way.x > 0.0 { Self::PlusX } else { Self::MinusX })
            }
            _ => None,
        }
    }
}

impl Model {
    /// Makes the rest pose one that stands and faces +Z. Call it once, before [`Model::bounds`].
    pub fn settle(&mut self) -> Stance {
        let names = Names::new(&self.clips);
        let clip = self.stand(&names);
        let clues = [
            self.is_old_vrm.then_some((Facing::MinusZ, "the convention of VRM 0.x")),
            self.facing_of_walk(&names).zip(Some("the way it walks")),
            self.facing_of_limbs().zip(Some("its left and right limbs")),
            self.facing_of_wheels().zip(Some("its wheels")),
        ];
        // Limbs are misnamed and walks mismeasured, so one clue for glTF's own front is enough.
        let mut clues = clues.into_iter().flatten();
        let usual = clues.clone().find(|&(facing, _)| facing == Facing::PlusZ);
        let (facing, clue) = usual.or(clues.next()).unwrap_or((Facing::PlusZ, "glTF's convention"));
        self.turn(-f32::from(facing as u8) * FRAC_PI_2);
        Stance { clip, facing, clue }
    }

    /// Converters leave rest poses that lie down, hang from the hips or are a hundred times too
    /// large, and only the clips put that right.
    fn stand(&mut self, names: &Names) -> Option<usize> {
        let index = names.clip_for(Role::Idle).or_else(|| self.likely_walk(names))?;
        let (probe, clip) = (Probe::new(self), &self.clips[index]);
        let (rest, frames) = (probe.at_rest(), probe.watch(clip));
        let floor = |frame: &Frame| bounds(frame.soles.iter().copied())[0].y;
        let height = |frame: &Frame| {
            let [min, max] = bounds(frame.body.iter().copied());
            max.y - min.y
        };
        let is_like_rest = |frame: &Frame| {
            (0.67..1.5).contains(&(height(frame) / height(&rest)))
                && (floor(frame) - floor(&rest)).abs() < height(&rest) * 0.06
        };
        let tallest = frames.iter().map(height).fold(0.0, f32::max);
        let upright = frames.iter().filter(|frame| height(frame) >= tallest * 0.9);
        let planted = upright.min_by(|a, b| floor(a).total_cmp(&floor(b)))?;
        let is_usable = planted.body.iter().all(|point| point.length_squared().is_finite())
            && tallest > height(&rest) * 1e-4;
        if frames.iter().any(is_like_rest) || !is_usable {
            return None;
        }
        let mut locals: Vec<_> = self.skeleton.nodes.iter().map(|node| node.rest).collect();
        clip.apply(planted.seconds, &mut locals);
        self.skeleton.nodes.iter_mut().zip(locals).for_each(|(node, local)| node.rest = local);
        Some(index)
    }

    /// Without a skin, a clip whose name says nothing is more likely a door's or a wheel's.
    fn likely_walk(&self, names: &Names) -> Option<usize> {
        let moves = |&clip: &usize| self.clips[clip].seconds >= SHORTEST_MOVE_SECONDS;
        names
            .clip_for(Role::Walk)
            .or(names.unclaimed().find(moves).filter(|_| self.largest_skin > 0))
    }

    fn facing_of_walk(&self, names: &Names) -> Option<Facing> {
        let walk = &self.clips[self.likely_walk(names)?];
        Facing::along(Probe::new(self).stride(walk)?)
    }

    fn facing_of_limbs(&self) -> Option<Facing> {
        let places = self.skeleton.model_from_nodes(None);
        let limbs = self.skeleton.nodes.iter().zip(places).filter_map(|(node, place)| {
            let words = Words::of(&node.name);
            words.has_any(&LIMBS).then(|| (words, place.translation.xz()))
        });
        let leftward = between(limbs, &["left", "l"], &["right", "r"])?;
        Facing::along(leftward.perp())
    }

    fn facing_of_wheels(&self) -> Option<Facing> {
        let count = |model: &Self| Wheels::find(model).map_or(0, |wheels| wheels.all().len());
        let mut turned = self.with_clips(Vec::new());
        turned.turn(FRAC_PI_2);
        let axis = match (count(self), count(&turned)) {
            (0, 0) => return None,
            (along_z, along_x) if along_x > along_z => Vec2::X,
            _ => Vec2::Y,
        };
        let skeleton = &self.skeleton;
        let extents = Extent::of_joints(self, &skeleton.pose(None));
        let parts = skeleton.joints.iter().zip(extents).filter(|(_, extent)| !extent.is_empty());
        let parts = parts.map(|(joint, extent)| {
            let names = skeleton.ancestry(joint.node).take(2).map(|it| &skeleton.nodes[it].name);
            (Words(names.flat_map(|name| Words::of(name).0).collect()), extent.centre().xz())
        });
        let is_reversed = between(parts, &FRONT, &REAR).is_some_and(|way| way.dot(axis) < 0.0);
        Facing::along(if is_reversed { -axis } else { axis })
    }
}

/// The way from the middle of the places with a name in `from` to that of those with one in `to`.
fn between(
    places: impl Iterator<Item = (Words, Vec2)>,
    to: &[&str],
    from: &[&str],
) -> Option<Vec2> {
    let mut sums = [(Vec2::ZERO, 0.0); 2];
    for (words, place) in places {
        for ((sum, count), names) in sums.iter_mut().zip([to, from]) {
            if words.has_any(names) {
                (*sum, *count) = (*sum + place, *count + 1.0);
            }
        }
    }
    let [to, from] = sums.map(|(sum, count)| sum / count);
    Some(to - from).filter(|way| way.is_finite())
}
