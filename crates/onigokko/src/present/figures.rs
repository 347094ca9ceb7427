//! Each entity as an instance, in the pose that its state calls for.

use glam::{Affine3A, Vec3};
use onigokko_model::Role;
use onigokko_render::{ClipTime, DrawList, Instance, Light, Posture, Shadow};
use onigokko_sim::Id;
use onigokko_sim::activity::{Activity, State};
use onigokko_sim::behaviour::car::Car;
use onigokko_sim::math::smoothstep;
use onigokko_sim::space::Motion;

use super::cast::{Cast, Costume};
use super::{Moment, linear};

const CROSS_FADE_SECONDS: f32 = 0.15;
const FULL_LOCK_RADIANS: f32 = 0.45;
const STRUCK_GLOW_SECONDS: f32 = 0.25;

pub fn draw(moment: Moment<'_>, cast: &Cast, list: &mut DrawList) {
    let (sim, world) = (moment.sim, moment.sim.world());
    for (id, blueprint) in sim.entities() {
        let (look, pose) = (&blueprint.look, moment.pose(id));
        if let Some(light) = look.light {
            let position = pose.transform(Vec3::Y * light.height);
            list.lights.push(Light {
                position,
                color: linear(light.color) * light.strength,
                range: light.range,
            });
        }
        let Some(Some(costume)) =
            sim.blueprint_index(id).and_then(|index| cast.costumes.get(index))
        else {
            continue;
        };
        let activity = world.get::<Activity>(id);
        let moves = activity.is_some() && blueprint.motion != Some(Motion::Fixed);
        let struck =
            activity.filter(|activity| matches!(activity.state, State::Stagger | State::Defeated));
        let posture =
            activity.map_or(Posture::Rest, |activity| posture(moment, id, activity, costume, list));
        list.instances.push(Instance {
            posture,
            tint: look.color.map(linear),
            glow: struck.map_or(0.0, |activity| {
                0.4 * smoothstep(STRUCK_GLOW_SECONDS, 0.0, moment.seconds(activity.age))
            }),
            shadow: match (look.shadow, moves) {
                (false, _) => Shadow::None,
                (true, false) => Shadow::Fixed,
                (true, true) => Shadow::Moving,
            },
            ..Instance::new(
                costume.model,
                Affine3A::from_rotation_translation(pose.rot, pose.pos) * costume.entity_from_model,
            )
        });
    }
}

fn posture(
    moment: Moment<'_>,
    id: Id,
    activity: Activity,
    costume: &Costume,
    list: &mut DrawList,
) -> Posture {
    let rig = &costume.rig;
    let travelled = (activity.travelled - f64::from(activity.last_step * (1.0 - moment.blend)))
        / f64::from(costume.scale);
    if let Some(wheels) = &rig.wheels {
        let steering = moment.sim.world().get::<Car>(id).map_or(0.0, |car| car.steering);
        let first = list.live_joints.len() as u32;
        list.live_joints.extend(wheels.pose(travelled, -steering * FULL_LOCK_RADIANS));
        return Posture::Live(first);
    }

    // A crowd does not breathe or march in step.
    let own_beat = f64::from(id.0) * 0.618;
    let clip_time = |state, seconds: f32| {
        let role = role(state);
        let walk = |(clip, length): (usize, f32), seconds: f32| {
            let loops = rig.stride.map_or(f64::from(seconds / length), |stride| {
                travelled / f64::from(stride) + own_beat
            });
            ClipTime { clip, phase: loops.rem_euclid(1.0) as f32 }
        };
        let idle = |(clip, length): (usize, f32)| ClipTime {
            clip,
            phase: (f64::from(seconds / length) + own_beat).fract() as f32,
        };
        let own = rig.clips[role as usize].map(|(clip, length)| match role {
            Role::Walk => walk((clip, length), seconds),
            Role::Idle => idle((clip, length)),
            Role::Stagger | Role::Fall => ClipTime { clip, phase: seconds / length },
        });
        // A stopped walk is a better stance than the T of a rest pose.
        own.or(rig.clips[Role::Idle as usize].map(idle))
            .or(rig.clips[Role::Walk as usize].map(|clip| walk(clip, 0.0)))
    };
    let (age, (before, age_before)) = (moment.seconds(activity.age), activity.before);
    Posture::Clips {
        from: clip_time(before, moment.seconds(age_before) + age),
        to: clip_time(activity.state, age),
        amount: smoothstep(0.0, CROSS_FADE_SECONDS, age),
    }
}

fn role(state: State) -> Role {
    match state {
        State::Walk | State::Hop | State::Drive | State::Wander | State::Chase | State::Flee => {
            Role::Walk
        }
        State::Stagger => Role::Stagger,
        State::Defeated => Role::Fall,
        _ => Role::Idle,
    }
}
