//! Each entity as an instance, in the pose that its state calls for.

use glam::{Affine3A, Vec3};

use onigokko_render::{DrawList, Instance, Light, Posture, Shadow};

use onigokko_sim::activity::{Activity, State};

use onigokko_sim::math::smoothstep;
use onigokko_sim::space::Motion;

use super::cast::Cast;
use super::posture::posture;
use super::{Moment, linear};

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
