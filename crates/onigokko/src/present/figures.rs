//! Each entity as an instance, in the pose that its state calls for.

use glam::{Affine3A, Vec3};
use onigokko_render::{DrawList, Instance, Light, Posture, Shadow};
use onigokko_sim::activity::Activity;
use onigokko_sim::behaviour::ball::Ball;
use onigokko_sim::behaviour::flame::Flame;
use onigokko_sim::{Id, Pose, Previous, Scratch, Source};

use super::Moment;
use super::cast::Cast;
use super::glows::color_of;
use super::palette::linear;
use super::posture::{idling, posture};

type Figure<'a> = (
    (&'a Id, &'a Source, &'a Pose),
    (Option<&'a Previous>, Option<&'a Activity>, Option<&'a Flame>, Option<&'a Ball>),
);

/// Gives the entities that have words on them.
pub(super) fn draw(moment: Moment<'_>, cast: &Cast, list: &mut DrawList) -> Scratch<Id> {
    let (struck, mut lettered) = (moment.effects.struck(moment), Scratch::default());
    for figure in moment.sim.world().query::<Figure<'_>>().iter() {
        let ((&id, &Source(blueprint), &pose), (previous, activity, flame, ball)) = figure;
        let Some(part) = cast.parts.get(blueprint) else { continue };
        lettered.extend(part.is_lettered.then_some(id));
        let pose = moment.between(previous, pose);
        let color = if ball.is_some() { color_of(moment.sim, id) } else { part.color };
        let emission =
            flame.map_or(1.0, |flame| f32::from(flame.lit) * flicker(moment.clock() + id.0 as f32));
        if let Some(light) = part.light.filter(|_| emission > 0.0) {
            let own = color.filter(|_| color != part.color).unwrap_or(light.color);
            list.lights.push(Light {
                position: pose.transform(Vec3::Y * light.height),
                color: linear(own) * light.strength * emission,
                range: light.range,
            });
        }
        let Some(costume) = &part.costume else { continue };
        let posture = match activity {
            Some(&activity) => posture(moment, id, activity, costume, list),
            None if part.idles => idling(moment, costume),
            None => Posture::Rest,
        };
        list.instances.push(Instance {
            model: costume.model,
            world_from_model: Affine3A::from_rotation_translation(pose.rot, pose.pos)
                * costume.entity_from_model,
            posture,
            emission,
            tint: color.map(linear),
            glow: struck.iter().find(|&&(it, _)| it == id).map_or(0.0, |(_, glow)| 0.4 * glow),
            catches_shadows: activity.is_none() && part.is_ground,
            shadow: match (part.casts_a_shadow, part.idles || activity.is_some() && !part.is_fixed)
            {
                (false, _) => Shadow::None,
                (true, false) => Shadow::Fixed,
                (true, true) => Shadow::Moving,
            },
        });
    }
    lettered
}

/// Slow and shallow, so that it never reads as a flash.
fn flicker(seconds: f32) -> f32 {
    0.94 + 0.04 * (seconds * 5.3).sin() + 0.02 * (seconds * 8.9).sin()
}
