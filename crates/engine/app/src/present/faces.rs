//! Makes characters watch the player, blink, wince and taunt, and makes the copies in a crowd differ.
//!
//! All of it follows from ids and the clock, so it changes nothing in the simulation and a run always
//! looks the same. A face is posed on the CPU, so only the nearest characters get one.

use std::f32::consts::{PI, TAU};

use glam::{Vec3, Vec3Swizzles};
use onigokko_model::{Expression, signed_hash};
use onigokko_render::{DrawList, Posture};
use onigokko_world::math::smoothstep;
use onigokko_world::{Id, Scratch};

use super::moment::Moment;
use super::scene_models::SceneModels;
use super::styles::{Style, Styles};

/// The most faces that are posed in one frame.
const MAX_FACES: usize = 32;
/// A face is too small to read from more than this many times its character's height.
const RANGE_IN_HEIGHTS: f32 = 14.0;
/// A face eases back to the plain clip over this last fraction of the range.
const FADE_FRACTION: f32 = 0.2;

const BLINK_SECONDS: f32 = 0.18;
/// Each character blinks at its own interval, of this many seconds give or take a third.
const SECONDS_BETWEEN_BLINKS: f32 = 3.4;
const WAGS_PER_SECOND: f32 = 2.6;
/// The copies in a crowd differ by up to these fractions in width, height and depth.
const BUILD_VARIATION: Vec3 = Vec3::new(0.11, 0.07, 0.11);

/// Their colours differ by up to this fraction in brightness.
const BRIGHTNESS_VARIATION: f32 = 0.3;
/// Their hues differ by up to this fraction of the way to the next primary colour.
const HUE_VARIATION: f32 = 0.1;

/// The separate ways in which the copies in a crowd differ.
#[derive(Clone, Copy)]
enum Trait {
    Width,
    Height,
    BlinkInterval,
    Eyelids,
    Brows,
    HeadTilt,
    Features,
    Brightness,
    Hue,
}

impl Trait {
    /// The seed of this trait in the entity `id`.
    fn seed(self, id: Id) -> u32 {
        id.0.wrapping_mul(16).wrapping_add(self as u32)
    }

    /// This trait's value in the entity `id`, from −1 to 1.
    fn of(self, id: Id) -> f32 {
        signed_hash(self.seed(id))
    }
}

/// The scale that makes one copy in a crowd stouter or taller than the next.
#[inline]
pub(super) fn build_of(id: Id) -> Vec3 {
    let width = Trait::Width.of(id);
    1.0 + Vec3::new(width, Trait::Height.of(id), width) * BUILD_VARIATION
}

/// The shade of the linear `color` that one copy in a crowd has.
#[inline]
pub(super) fn complexion_of(id: Id, color: Vec3) -> Vec3 {
    // Rotating the channels moves a colour a third of the way round the colour wheel.
    let hue = Trait::Hue.of(id);
    let neighbour = if hue > 0.0 { color.zxy() } else { color.yzx() };
    let brightness = 1.0 + Trait::Brightness.of(id) * BRIGHTNESS_VARIATION;
    (color.lerp(neighbour, hue.abs() * HUE_VARIATION) * brightness).min(Vec3::ONE)
}

/// A character in view that has a face.
pub(super) struct Candidate {
    id: Id,
    prefab: usize,
    /// Its index in [`DrawList::instances`].
    instance: usize,
    /// Its distance from the viewer, in multiples of its height.
    distance: f32,
}

impl Candidate {
    /// Returns `None` if the character is too far away for its face to be seen.
    #[inline]
    pub fn new(id: Id, prefab: usize, instance: usize, distance_in_heights: f32) -> Option<Self> {
        let distance = distance_in_heights;
        (distance < RANGE_IN_HEIGHTS).then_some(Self { id, prefab, instance, distance })
    }
}

/// Replaces the postures of the nearest `candidates` in `list` with ones whose faces are posed.
pub(super) fn pose(
    mut candidates: Scratch<Candidate>,
    moment: Moment<'_>,
    models: &SceneModels,
    styles: &Styles,
    list: &mut DrawList,
) {
    // Room is kept for the most that could come into view, so that a frame does not allocate.
    list.live_joints.reserve(MAX_FACES * models.largest_face_pose);

    // In a dense crowd, the range ends at the first character that is left out. Faces then still
    // fade in and out, instead of popping.
    let mut range = RANGE_IN_HEIGHTS;
    if candidates.len() > MAX_FACES {
        let by_distance = |a: &Candidate, b: &Candidate| a.distance.total_cmp(&b.distance);
        let (_, first_left_out, _) = candidates.select_nth_unstable_by(MAX_FACES, by_distance);
        range = first_left_out.distance;
        candidates.truncate(MAX_FACES);
    }

    let player = moment.player_head().pos;
    for &Candidate { id, prefab, instance, distance } in candidates.iter() {
        let look = &models.prefab_looks[prefab];
        let face = look.variant.as_ref().and_then(|variant| variant.rig.face.as_ref());
        let Some((face, poses)) = face.zip(look.poses.as_ref()) else { continue };
        let instance = &mut list.instances[instance];

        let strength = smoothstep(range, range * (1.0 - FADE_FRACTION), distance);
        let is_varied = look.is_one_of_many && !styles.get(id).is_uniform;
        let individuality = if is_varied { strength } else { 0.0 };
        let expression = Expression {
            target: instance.world_from_model.inverse().transform_point3(player),
            ..expression(id, styles.get(id), moment.clock(), strength, individuality)
        };

        let first_joint = list.live_joints.len();
        poses.append(instance.posture, &mut list.live_joints);
        face.apply(&expression, &mut list.live_joints[first_joint..]);
        instance.posture = Posture::Live(first_joint as u32);
    }
}

/// The expression of the character `id` at the time `seconds`, apart from its target. Its angles are
/// in radians.
///
/// `strength` scales everything that the face does, and `individuality` the ways in which it differs
/// from others. Both run from 0 to 1.
fn expression(
    id: Id,
    style: &Style,
    seconds: f32,
    strength: f32,
    individuality: f32,
) -> Expression {
    let habit = |of: Trait| of.of(id) * individuality;
    let wag = (seconds * WAGS_PER_SECOND * TAU).sin();
    // Half of a crowd have heavy eyelids, and the rest are wide-eyed.
    let droop = 0.2 * habit(Trait::Eyelids).max(-0.4);
    let shut = blink(id, seconds).max(style.wince).max(style.eyes_shut) * strength;

    Expression {
        target: Vec3::ZERO,
        attention: style.attention * strength,
        nod: (0.4 * style.wince - 0.16 * style.taunt) * strength,
        tilt: 0.09 * habit(Trait::HeadTilt) + 0.3 * wag * style.taunt * strength,
        eyes_shut: droop + (1.0 - droop) * shut,
        frown: 0.22 * habit(Trait::Brows) + (0.2 * style.wince - 0.35 * style.taunt) * strength,
        seed: signed_hash(Trait::Features.seed(id)).to_bits(),
        individuality,
    }
}

/// How far the character `id` has shut its eyes to blink at the time `seconds`, from 0 to 1.
fn blink(id: Id, seconds: f32) -> f32 {
    let interval = SECONDS_BETWEEN_BLINKS * (1.0 + Trait::BlinkInterval.of(id) / 3.0);
    // Starting after the first blink keeps a scene from opening on shut eyes.
    let into_blink = (seconds + 2.0 * BLINK_SECONDS) % interval / BLINK_SECONDS;
    if into_blink < 1.0 { (into_blink * PI).sin() } else { 0.0 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_character_blinks_every_few_seconds_and_not_with_its_neighbour() {
        let shut_frames =
            |id| Vec::from_iter((0..900).filter(|&frame| blink(Id(id), frame as f32 / 90.0) > 0.9));
        assert!((4..30).contains(&shut_frames(7).len()));
        assert_ne!(shut_frames(7), shut_frames(8));
    }
}
