//! The clips or wheel angles that an entity's state calls for.

use onigokko_model::{Act, Role};
use onigokko_render::{ClipTime, DrawList, Posture};
use onigokko_world::Id;
use onigokko_world::activity::{Activity, State};
use onigokko_world::math::smoothstep;
use onigokko_world::rules::Playing;

use super::moment::Moment;
use super::scene_models::ModelVariant;

const CROSS_FADE_SECONDS: f32 = 0.15;
const JOIN_SECONDS: f32 = 0.04;
const FULL_LOCK_RADIANS: f32 = 0.45;

#[inline]
pub(super) fn posture(
    moment: Moment<'_>,
    id: Id,
    activity: Activity,
    steering: f32,
    variant: &ModelVariant,
    roles: &[(State, Role)],
    list: &mut DrawList,
) -> Posture {
    let rig = &variant.rig;
    let travelled = (activity.travelled - f64::from(activity.last_step * (1.0 - moment.blend)))
        / f64::from(variant.scale);
    if let Some(wheels) = &rig.wheels {
        let first = list.live_joints.len() as u32;
        list.live_joints.extend(wheels.pose(travelled, -steering * FULL_LOCK_RADIANS));
        return Posture::Live(first);
    }

    let role = |state| match state {
        State::IDLE => Role::Idle,
        _ => roles.iter().find(|it| it.0 == state).map_or(Role::Idle, |it| it.1),
    };
    // A crowd does not breathe or march in step.
    let own_beat = f64::from(id.0) * 0.618;
    let clip_time = |state, seconds: f32| {
        let role = match state {
            State::GROUNDED if activity.last_step > 0.0 => Role::Walk,
            _ => role(state),
        };
        let walk = |Act { clip, seconds: length, .. }, seconds: f32| {
            let loops = variant.stride.map_or(f64::from(seconds / length), |stride| {
                travelled / f64::from(stride) + own_beat
            });
            ClipTime { clip, phase: phase(loops) }
        };
        let idle = |Act { clip, seconds: length, .. }| ClipTime {
            clip,
            phase: phase(f64::from(seconds / length) + own_beat),
        };
        let own = rig.act(role).map(|act| match role {
            Role::Walk => walk(act, seconds),
            Role::Idle => idle(act),
            _ => ClipTime { clip: act.clip, phase: seconds / act.seconds },
        });
        // A stopped walk is a better stance than the T of a rest pose.
        own.or_else(|| rig.act(Role::Idle).map(idle))
            .or_else(|| rig.act(Role::Walk).map(|act| walk(act, 0.0)))
    };
    let (age, (before, age_before)) = (moment.seconds(activity.age), activity.before);
    if age >= CROSS_FADE_SECONDS {
        return Posture::Clips { from: None, to: clip_time(activity.state, age), amount: 1.0 };
    }
    // A blow starts in the pose that its lead-in ends in, and a fade would only make it late.
    let follows_on = role(activity.state).lead_in() == Some(role(before));
    let amount = smoothstep(0.0, if follows_on { JOIN_SECONDS } else { CROSS_FADE_SECONDS }, age);
    let from =
        (amount < 1.0).then(|| clip_time(before, moment.seconds(age_before) + age)).flatten();
    Posture::Clips { from, to: clip_time(activity.state, age), amount }
}

/// For a prop, which has no state.
pub(super) fn idling(moment: Moment<'_>, variant: &ModelVariant) -> Posture {
    let to = variant.rig.act(Role::Idle).map(|Act { clip, seconds, .. }| ClipTime {
        clip,
        phase: phase(f64::from(moment.clock() / seconds)),
    });
    Posture::Clips { from: None, to, amount: 1.0 }
}

/// For an entity on which a rule plays a clip.
pub(super) fn playing(moment: Moment<'_>, id: Id, variant: &ModelVariant) -> Option<Posture> {
    let Playing { clip, age, loops } = moment.sim.world().get(id)?;
    let Act { clip, seconds, .. } = (*variant.rig.extras.get(usize::from(clip))?)?;
    let along = moment.seconds(age + 1) / seconds;
    let to = Some(ClipTime { clip, phase: if loops { phase(along.into()) } else { along } });
    Some(Posture::Clips { from: None, to, amount: 1.0 })
}

/// How far into its loop something is. `rem_euclid` would be a slow call for each entity.
fn phase(loops: f64) -> f32 {
    let part = (loops - loops as i64 as f64) as f32;
    part + f32::from(part < 0.0)
}
