//! Each entity as an instance, in the pose that its state calls for.

use glam::{Affine3A, Vec3};
use onigokko_render::{DrawList, Instance, Light, Posture, Shadow, Sight};
use onigokko_world::activity::Activity;
use onigokko_world::{Id, Pose, PrefabId, Previous, Scratch};

use super::moment::Moment;
use super::palette::linear;
use super::posture::{idling, playing, posture};
use super::scene_models::SceneModels;
use super::styles::{Style, Styles};
use crate::assets::level_looks::placed;

type Figure<'a> = (&'a Id, &'a PrefabId, &'a Pose, Option<&'a Previous>, Option<&'a Activity>);

/// Gives the entities that have words on them.
pub(super) fn draw(
    moment: Moment<'_>,
    sight: &Sight,
    models: &SceneModels,
    styles: &Styles,
    list: &mut DrawList,
) -> Scratch<Id> {
    let mut lettered = Scratch::default();
    for (&id, &PrefabId(prefab), &pose, previous, activity) in
        moment.sim.world().query::<Figure<'_>>().iter()
    {
        let Some(part) = models.parts.get(prefab) else { continue };
        if part.is_lettered {
            lettered.push(id);
        }
        let &Style { color, emission, glow, squash, steering } = styles.get(id);
        let moves = part.idles || part.is_played || activity.is_some() && !part.is_fixed;
        // In a level, what stands still shades the sun from anywhere.
        if let Some((variant, reach)) = part.variant.as_ref().zip(part.reach)
            && (moves || models.air.is_none())
            && !sight
                .may_show(moment.position(id, previous, pose.pos), reach * (1.0 + squash.abs()))
        {
            list.left_out.push(variant.model);
            continue;
        }
        let pose = moment.between(id, previous, pose);
        let color = color.or(part.color);
        if let Some(light) = part.light.filter(|_| emission > 0.0) {
            let own = color.filter(|_| color != part.color).unwrap_or(light.color);
            list.lights.push(Light {
                position: pose.transform(Vec3::Y * light.height),
                color: linear(own) * light.strength * emission,
                range: light.range,
                cone: None,
            });
        }
        let Some(variant) = &part.variant else { continue };
        let played = part.is_played.then(|| playing(moment, id, variant)).flatten();
        let posture = played.unwrap_or_else(|| match activity {
            Some(&activity) => {
                posture(moment, id, activity, steering, variant, &models.roles, list)
            }
            None if part.idles => idling(moment, variant),
            None => Posture::Rest,
        });
        let world_from_model = Affine3A::from_scale_rotation_translation(
            1.0 + Vec3::new(0.5, -1.0, 0.5) * squash,
            pose.rot,
            pose.pos,
        ) * variant.entity_from_model;
        if let Some(lamps) = &part.lamps {
            list.lights.extend(lamps.iter().map(|it| placed(it, world_from_model, variant.scale)));
        }
        list.instances.push(Instance {
            model: variant.model,
            world_from_model,
            posture,
            emission,
            tint: color.map(linear),
            glow,
            catches_shadows: activity.is_none() && part.is_ground,
            shadow: match (part.casts_a_shadow, moves) {
                (false, _) => Shadow::None,
                (true, false) if part.lamps.is_some() => Shadow::Level,
                (true, false) => Shadow::Fixed,
                (true, true) => Shadow::Moving,
            },
        });
    }
    lettered
}
