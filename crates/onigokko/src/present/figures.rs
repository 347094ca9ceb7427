//! Each entity as an instance, in the pose that its state calls for.

use glam::{Affine3A, Vec3};
use onigokko_render::{DrawList, Instance, Light, Posture, Shadow};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::scene::Blueprint;
use onigokko_sim::space::{Category, Motion};

use super::Moment;
use super::cast::Cast;
use super::glows::color_of;
use super::palette::linear;
use super::posture::posture;

/// What is fixed, and whose top is this near to a height of 0, is the ground.
const GROUND_LEVEL: f32 = 0.1;

pub(super) fn draw(moment: Moment<'_>, cast: &Cast, list: &mut DrawList) {
    let (sim, world) = (moment.sim, moment.sim.world());
    for (id, blueprint) in sim.entities() {
        let (look, pose, color) = (&blueprint.look, moment.pose(id), color_of(sim, id));
        let emission = world
            .get::<Flame>(id)
            .map_or(1.0, |flame| f32::from(flame.lit) * flicker(moment.clock() + id.0 as f32));
        if let Some(light) = look.light.filter(|_| emission > 0.0) {
            let own = color.filter(|_| color != look.color).unwrap_or(light.color);
            let position = pose.transform(Vec3::Y * light.height);
            list.lights.push(Light {
                position,
                color: linear(own) * light.strength * emission,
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
        let posture =
            activity.map_or(Posture::Rest, |activity| posture(moment, id, activity, costume, list));
        list.instances.push(Instance {
            posture,
            emission,
            tint: color.map(linear),
            glow: if activity.is_some() { 0.4 * moment.effects.struck(moment, id) } else { 0.0 },
            catches_shadows: activity.is_none() && is_ground(blueprint),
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

fn is_ground(blueprint: &Blueprint) -> bool {
    blueprint.category != Category::Water
        && (blueprint.pose.pos.y + blueprint.size.y).abs() < GROUND_LEVEL
}

/// Slow and shallow, so that it never reads as a flash.
fn flicker(seconds: f32) -> f32 {
    0.94 + 0.04 * (seconds * 5.3).sin() + 0.02 * (seconds * 8.9).sin()
}
