//! Stands a model upright and turns it to face +Z, so that its bounding box is that of a figure
//! ready to walk.

use std::f32::consts::FRAC_PI_2;

use glam::{Vec2, Vec3Swizzles};

use super::extent::Extent;
use super::probe::{Frame, Probe};
use super::roles::{ClipNames, MIN_MOTION_SECONDS, Role, Roles};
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
    /// The clip whose pose replaced the rest pose, if the two were very different.
    pub clip: Option<usize>,
    /// The direction that the model faced in its file.
    pub facing: Facing,
    /// A description of the evidence for `facing`.
    pub clue: &'static str,
}

/// The axis that a model faces in its file. Each is a quarter turn to the left of the one before.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Facing {
    /// Along +Z, as glTF specifies.
    PlusZ,
    /// Along +X.
    PlusX,
    /// Along -Z.
    MinusZ,
    /// Along -X.
    MinusX,
}

impl Facing {
    /// The axis as text, such as `+Z`.
    pub fn name(self) -> &'static str {
        ["+Z", "+X", "-Z", "-X"][self as usize]
    }

    /// The facing that is closest to a horizontal direction, whose `y` holds the Z component.
    /// Returns `None` unless one component is more than twice the other.
    fn along(direction: Vec2) -> Option<Self> {
        if direction.y.abs() > 2.0 * direction.x.abs() {
            Some(if direction.y > 0.0 { Self::PlusZ } else { Self::MinusZ })
        } else if direction.x.abs() > 2.0 * direction.y.abs() {
            Some(if direction.x > 0.0 { Self::PlusX } else { Self::MinusX })
        } else {
            None
        }
    }
}

impl Model {
    /// Changes the rest pose so that the model stands upright and faces +Z, and returns what was
    /// guessed about it. Call this once, before [`Model::bounds`]. `roles` is used to recognise the
    /// idle and walk clips by their names.
    pub fn settle(&mut self, roles: &Roles) -> Stance {
        let names = ClipNames::new(&self.clips, roles);
        let clip = self.fix_rest_pose(&names);
        // Each clue is a guess at the direction that the model faces in its file, with a
        // description of the evidence. A clue is `None` if the model has no such evidence.
        let clues = [
            self.is_old_vrm.then_some((Facing::MinusZ, "the convention of VRM 0.x")),
            self.facing_of_walk(&names).zip(Some("the way it walks")),
            self.facing_of_limbs().zip(Some("its left and right limbs")),
            self.facing_of_wheels().zip(Some("its wheels")),
        ];

        // The first clue normally wins. But limbs can be misnamed and walks mismeasured, so if any
        // clue gives glTF's standard facing of +Z, that one wins instead.
        let mut clues = clues.into_iter().flatten();
        let plus_z_clue = clues.clone().find(|&(facing, _)| facing == Facing::PlusZ);
        let (facing, clue) =
            plus_z_clue.or(clues.next()).unwrap_or((Facing::PlusZ, "glTF's convention"));
        let quarter_turns_from_plus_z = f32::from(facing as u8);
        self.turn(-quarter_turns_from_plus_z * FRAC_PI_2);
        Stance { clip, facing, clue }
    }

    /// Repairs a rest pose that is unlike every frame of the idle clip, by replacing it with one of
    /// those frames. The walk is used if there is no idle. Returns the clip's index if the pose was
    /// replaced.
    ///
    /// File converters leave rest poses that lie down, hang from the hips or are a hundred times
    /// too large, and only the clips correct that.
    fn fix_rest_pose(&mut self, names: &ClipNames<'_>) -> Option<usize> {
        let index = names.clip_for(Role::Idle).or_else(|| self.likely_walk(names))?;
        let probe = Probe::new(self);
        let clip = &self.clips[index];
        let rest = probe.at_rest();
        let frames = probe.sample_clip(clip);

        // The height of a frame's lowest sole vertex.
        let floor = |frame: &Frame| {
            let [min, _] = bounds(frame.soles.iter().copied());
            min.y
        };
        let height = |frame: &Frame| {
            let [min, max] = bounds(frame.body.iter().copied());
            max.y - min.y
        };
        // A frame resembles the rest pose if it is 0.67 to 1.5 times as tall, and its feet are at
        // the same level to within 6% of the model's height.
        let is_like_rest = |frame: &Frame| {
            (0.67..1.5).contains(&(height(frame) / height(&rest)))
                && (floor(frame) - floor(&rest)).abs() < height(&rest) * 0.06
        };

        // Choose the replacement pose. Among the frames with at least 90% of the greatest height,
        // it is the one whose feet are lowest.
        let tallest = frames.iter().map(height).fold(0.0, f32::max);
        let upright = frames.iter().filter(|frame| height(frame) >= tallest * 0.9);
        let planted = upright.min_by(|a, b| floor(a).total_cmp(&floor(b)))?;
        // A broken clip may throw the vertices to infinity, or scale the model down to nothing.
        let is_usable = planted.body.iter().all(|point| point.length_squared().is_finite())
            && tallest > height(&rest) * 1e-4;
        if frames.iter().any(is_like_rest) || !is_usable {
            return None;
        }

        // Make the chosen frame the new rest pose.
        let mut locals: Vec<_> = self.skeleton.nodes.iter().map(|node| node.rest).collect();
        clip.apply(planted.seconds, &mut locals);
        for (node, local) in self.skeleton.nodes.iter_mut().zip(locals) {
            node.rest = local;
        }
        Some(index)
    }

    /// Returns the index of the clip that is named as a walk. If there is none, a skinned model
    /// uses its first clip that moves and whose name suggests no other role. A model with no skin
    /// does not, because such a clip is more likely to move a door or a wheel.
    fn likely_walk(&self, names: &ClipNames<'_>) -> Option<usize> {
        let moves = |&clip: &usize| self.clips[clip].seconds >= MIN_MOTION_SECONDS;
        match names.clip_for(Role::Walk) {
            None if self.largest_skin > 0 => names.unrecognised().find(moves),
            named => named,
        }
    }

    /// The direction in which the walk clip travels.
    fn facing_of_walk(&self, names: &ClipNames<'_>) -> Option<Facing> {
        let walk = &self.clips[self.likely_walk(names)?];
        Facing::along(Probe::new(self).stride(walk)?)
    }

    /// Guesses which way the model faces, from the positions of the nodes that are named as left
    /// and right limbs. Returns `None` if a side has no such node, or the result is not close to an
    /// axis.
    fn facing_of_limbs(&self) -> Option<Facing> {
        let positions = self.skeleton.model_from_nodes(None);
        let limbs = self.skeleton.nodes.iter().zip(positions).filter_map(|(node, position)| {
            let words = Words::of(&node.name);
            words.has_any(&LIMBS).then(|| (words, position.translation.xz()))
        });
        let leftward = offset_between(limbs, &["left", "l"], &["right", "r"])?;
        // A model whose left is +X faces +Z, and `perp` makes that quarter turn.
        Facing::along(leftward.perp())
    }

    /// Guesses a vehicle's facing from its wheels, or returns `None` if it has none.
    ///
    /// The vehicle faces along X or Z, whichever more of its wheels can roll along. It faces the
    /// positive direction, unless parts that are named as front and rear show otherwise.
    fn facing_of_wheels(&self) -> Option<Facing> {
        let count = |model: &Self| Wheels::find(model).map_or(0, |wheels| wheels.all().len());
        // Wheels are found only if they roll along Z, so a turned copy tests the X axis.
        let mut turned = self.with_clips(Vec::new());
        turned.turn(FRAC_PI_2);
        // The counts are of the wheels that roll along Z, and of those that roll along X.
        // Horizontal directions are `Vec2`s of X and Z, so `Vec2::Y` stands for the Z axis.
        let axis = match (count(self), count(&turned)) {
            (0, 0) => return None,
            (along_z, along_x) if along_x > along_z => Vec2::X,
            _ => Vec2::Y,
        };

        let skeleton = &self.skeleton;
        let extents = Extent::of_joints(self, &skeleton.pose(None));
        let parts = skeleton.joints.iter().zip(extents).filter(|(_, extent)| !extent.is_empty());
        // Pair each part's position with the words in its node's name and its parent's.
        let parts = parts.map(|(joint, extent)| {
            let names =
                skeleton.ancestry(joint.node).take(2).map(|node| &skeleton.nodes[node].name);
            (Words(names.flat_map(|name| Words::of(name).0).collect()), extent.centre().xz())
        });
        // The vehicle faces the negative direction if going from its rear parts to its front parts
        // goes against `axis`.
        let is_reversed =
            offset_between(parts, &FRONT, &REAR).is_some_and(|direction| direction.dot(axis) < 0.0);
        Facing::along(if is_reversed { -axis } else { axis })
    }
}

/// The horizontal offset from one group of parts to another, such as from the right limbs to the
/// left ones.
///
/// `positions` has the words in each part's name, and its X and Z. A part is in a group if its name
/// has one of the words in `from` or in `to`. The offset is between the groups' means, and is
/// `None` if either group is empty.
fn offset_between(
    positions: impl Iterator<Item = (Words, Vec2)>,
    to: &[&str],
    from: &[&str],
) -> Option<Vec2> {
    // The sum of the positions and the number of parts, for the group `to` and then for `from`.
    let mut sums = [(Vec2::ZERO, 0.0); 2];
    for (words, position) in positions {
        for ((sum, count), names) in sums.iter_mut().zip([to, from]) {
            if words.has_any(names) {
                *sum += position;
                *count += 1.0;
            }
        }
    }
    let [to, from] = sums.map(|(sum, count)| sum / count);
    // The mean of an empty group is NaN.
    Some(to - from).filter(|direction| direction.is_finite())
}
