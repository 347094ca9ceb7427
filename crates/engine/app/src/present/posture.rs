//! Chooses an entity's animation clips or wheel angles from its state.

use glam::Quat;
use onigokko_model::{RigClip, Role};
use onigokko_render::{ClipTime, DrawList, Posture};
use onigokko_world::Id;
use onigokko_world::activity::{Activity, State};
use onigokko_world::math::smoothstep;
use onigokko_world::rules::Playing;

use super::moment::Moment;
use super::scene_models::{ModelVariant, PrefabLook};
use super::styles::Style;

const CROSS_FADE_SECONDS: f32 = 0.15;
/// The shorter cross-fade from a lead-in, such as a wind-up, to the clip that continues it.
const LEAD_IN_FADE_SECONDS: f32 = 0.04;
/// The angle of a vehicle's front wheels at full steering.
const FULL_LOCK_RADIANS: f32 = 0.45;
/// The phase offset between consecutive entity ids, in loops, so that a crowd does not breathe or
/// march in step. The golden ratio spreads the phases evenly.
const PHASE_OFFSET_PER_ID: f64 = 0.618;

/// The distance that an entity has covered at this moment, in its model's units.
#[inline]
fn distance_travelled(moment: Moment<'_>, activity: Activity, variant: &ModelVariant) -> f64 {
    // The frame lies between two ticks, so subtract the part of the last step that is still to
    // come.
    let metres = activity.travelled - f64::from(activity.last_step * (1.0 - moment.blend));
    metres / f64::from(variant.scale)
}

/// Rolls and steers a vehicle's wheels and leans its body, and adds those joints to `list`. Returns
/// `None` if the model has no wheels.
pub(super) fn vehicle_posture(
    moment: Moment<'_>,
    activity: Activity,
    style: &Style,
    look: &PrefabLook,
    list: &mut DrawList,
) -> Option<Posture> {
    let variant = look.variant.as_ref()?;
    let wheels = variant.rig.wheels.as_ref()?;
    let first_joint = list.live_joints.len();
    look.poses.as_ref()?.append(Posture::Rest, &mut list.live_joints);

    // The model faces +Z, so its right is −X.
    let lean = Quat::from_rotation_z(style.lean.x) * Quat::from_rotation_x(style.lean.y);
    let travelled = distance_travelled(moment, activity, variant);
    let posed = wheels.pose(travelled, -style.steering * FULL_LOCK_RADIANS, lean);
    for (slot, joint) in list.live_joints[first_joint..].iter_mut().zip(posed) {
        *slot = joint;
    }
    Some(Posture::Live(first_joint as u32))
}

/// Plays the clip for an entity's state, cross-fading from the clip of its previous state. `roles`
/// maps each state to the animation role, such as walk or fall, that it plays.
#[inline]
pub(super) fn activity_posture(
    moment: Moment<'_>,
    id: Id,
    activity: Activity,
    variant: &ModelVariant,
    roles: &[(State, Role)],
) -> Posture {
    let travelled = distance_travelled(moment, activity, variant);
    let animator = Animator {
        variant,
        roles,
        is_moving_forward: activity.last_step > 0.0,
        travelled,
        phase_offset: f64::from(id.0) * PHASE_OFFSET_PER_ID,
    };
    let age = moment.seconds(activity.age);
    let to = animator.clip_time(activity.state, age);
    if age >= CROSS_FADE_SECONDS {
        return Posture::Clips { from: None, to, amount: 1.0 };
    }

    // A lead-in is a clip, such as a wind-up, that ends in the pose where the next clip starts. A
    // full cross-fade between those two would only delay the second, so it is shortened.
    let (previous_state, previous_age) = activity.before;
    let follows_lead_in =
        animator.role(activity.state).lead_in() == Some(animator.role(previous_state));
    let fade_seconds = if follows_lead_in { LEAD_IN_FADE_SECONDS } else { CROSS_FADE_SECONDS };
    let amount = smoothstep(0.0, fade_seconds, age);
    let from = if amount < 1.0 {
        animator.clip_time(previous_state, moment.seconds(previous_age) + age)
    } else {
        None
    };
    Posture::Clips { from, to, amount }
}

/// Maps one entity's states to clips and phases.
struct Animator<'a> {
    variant: &'a ModelVariant,
    roles: &'a [(State, Role)],
    is_moving_forward: bool,
    /// The distance that the entity has covered, in the model's units.
    travelled: f64,
    /// Added to the phase of looping clips, in loops.
    phase_offset: f64,
}

impl Animator<'_> {
    /// The animation role, such as walk or fall, that `state` plays. An unlisted state plays the
    /// idle.
    #[inline]
    fn role(&self, state: State) -> Role {
        if state == State::IDLE {
            return Role::Idle;
        }
        let entry = self.roles.iter().find(|&&(listed, _)| listed == state);
        entry.map_or(Role::Idle, |&(_, role)| role)
    }

    /// Chooses the animation clip for an entity that has been in `state` for `seconds`, and the
    /// phase within that clip. Walking and idling loop, and any other clip plays once.
    ///
    /// If the model has no clip for the state, the idle clip is used, or else the walk clip.
    /// Returns `None` if it has neither.
    #[inline]
    fn clip_time(&self, state: State, seconds: f32) -> Option<ClipTime> {
        let rig = &self.variant.rig;
        let is_walking = state == State::GROUNDED && self.is_moving_forward;
        let role = if is_walking { Role::Walk } else { self.role(state) };
        if let Some(role_clip) = rig.clip_for(role) {
            return Some(match role {
                Role::Walk => self.walk(role_clip, seconds),
                Role::Idle => self.idle(role_clip, seconds),
                _ => ClipTime { clip: role_clip.clip, phase: seconds / role_clip.seconds },
            });
        }

        // The model has no clip for the role. Even a paused walk looks better than a T-pose.
        let idle = rig.clip_for(Role::Idle).map(|role_clip| self.idle(role_clip, seconds));
        idle.or_else(|| rig.clip_for(Role::Walk).map(|role_clip| self.walk(role_clip, 0.0)))
    }

    /// The phase of the walk clip. With a known stride it follows the distance covered, so that the
    /// feet do not slide. Otherwise it follows the time in `seconds`.
    #[inline]
    fn walk(&self, role_clip: RigClip, seconds: f32) -> ClipTime {
        let loops = match self.variant.stride {
            Some(stride) => self.travelled / f64::from(stride) + self.phase_offset,
            None => f64::from(seconds / role_clip.seconds),
        };
        ClipTime { clip: role_clip.clip, phase: loop_phase(loops) }
    }

    /// The phase of the looping idle clip after `seconds`.
    #[inline]
    fn idle(&self, role_clip: RigClip, seconds: f32) -> ClipTime {
        let loops = f64::from(seconds / role_clip.seconds) + self.phase_offset;
        ClipTime { clip: role_clip.clip, phase: loop_phase(loops) }
    }
}

/// Loops the idle clip of an entity that has no [`Activity`], such as scenery.
pub(super) fn idle_posture(moment: Moment<'_>, variant: &ModelVariant) -> Posture {
    let to = variant.rig.clip_for(Role::Idle).map(|RigClip { clip, seconds, .. }| ClipTime {
        clip,
        phase: loop_phase(f64::from(moment.clock() / seconds)),
    });
    Posture::Clips { from: None, to, amount: 1.0 }
}

/// The posture of an entity while a scene rule plays a clip on it, and otherwise `None`.
pub(super) fn rule_clip_posture(
    moment: Moment<'_>,
    id: Id,
    variant: &ModelVariant,
) -> Option<Posture> {
    let Playing { clip, age, loops } = moment.sim.world().get(id)?;
    // `extras` has an entry for each clip that the scene's rules name. An entry is `None` if the
    // model lacks that clip.
    let entry = *variant.rig.extras.get(usize::from(clip))?;
    let RigClip { clip, seconds, .. } = entry?;
    // `age` counts the ticks since the clip began. The tick in which it began counts too.
    let progress = moment.seconds(age + 1) / seconds;
    let phase = if loops { loop_phase(progress.into()) } else { progress };
    Some(Posture::Clips { from: None, to: Some(ClipTime { clip, phase }), amount: 1.0 })
}

/// Wraps a number of loops into a phase from 0 to 1.
///
/// It truncates with a cast, because `rem_euclid` would be a slow call for every entity.
fn loop_phase(loops: f64) -> f32 {
    let whole_loops = loops as i64 as f64;
    let fraction = (loops - whole_loops) as f32;
    if fraction < 0.0 { fraction + 1.0 } else { fraction }
}
