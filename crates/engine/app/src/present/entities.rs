//! Adds each entity to the draw list: its model instance, its lights and the kind of its shadow.
//!
//! The grounding shadow, which shows where an object touches the floor, is only chosen here, in
//! [`shadow_kind`]. The renderer draws it.

use glam::{Affine3A, Vec3};
use onigokko_render::{DrawList, Frustums, Instance, Light, Posture, Shadow};
use onigokko_world::activity::Activity;
use onigokko_world::{Id, Pose, PrefabId, Previous, Scratch};

use super::faces::{self, Candidate};
use super::moment::Moment;
use super::palette::linear;
use super::posture::{activity_posture, idle_posture, rule_clip_posture, vehicle_posture};
use super::scene_models::{PrefabLook, SceneModels};
use super::styles::{Style, Styles};
use crate::assets::level_looks::lamp_in_world;

type EntityQuery<'a> = (&'a Id, &'a PrefabId, &'a Pose, Option<&'a Previous>, Option<&'a Activity>);

/// The change in scale for each unit of [`Style::squash`]: lower, and wider on both level axes.
const SCALE_PER_SQUASH: Vec3 = Vec3::new(0.5, -1.0, 0.5);

/// Adds the entities' instances and lights to `list`, and returns the entities that carry text.
///
/// Entities outside `sight` are culled. Each model is posed by the first of these that applies: a
/// clip that a scene rule is playing, the entity's activity, its idle clip, or its rest pose.
pub(super) fn draw(
    moment: Moment<'_>,
    sight: &Frustums,
    models: &SceneModels,
    styles: &Styles,
    list: &mut DrawList,
) -> Scratch<Id> {
    let mut entities_with_text = Scratch::default();
    let mut faces = Scratch::<Candidate>::default();
    faces.reserve(list.instances.capacity());
    for (&id, &PrefabId(prefab), &pose, previous, activity) in
        moment.sim.world().query::<EntityQuery<'_>>().iter()
    {
        let Some(look) = models.prefab_looks.get(prefab) else { continue };
        let style = styles.get(id);
        if style.is_hidden {
            continue;
        }
        if look.has_text {
            entities_with_text.push(id);
        }
        let is_animated = look.has_idle_clip || look.has_rule_clips;
        let can_move = is_animated || (activity.is_some() && !look.is_fixed);

        // Static scenery in a level is never culled, because its sun shadow can reach into view
        // from anywhere.
        let can_be_culled = can_move || models.level_atmosphere.is_none();
        // Cull before interpolating the whole pose, which costs more than the position alone.
        if can_be_culled
            && let Some((variant, radius)) = look.variant.as_ref().zip(look.cull_radius)
        {
            let position = moment.interpolate_position(id, previous, pose.pos);
            if !sight.may_be_visible(position, radius * (1.0 + style.squash.abs())) {
                list.culled.push(variant.model);
                continue;
            }
        }

        let pose = moment.interpolate_pose(id, previous, pose);
        if let Some(light) = entity_light(look, style, pose) {
            list.lights.push(light);
        }

        let Some(variant) = &look.variant else { continue };
        let rule_posture =
            if look.has_rule_clips { rule_clip_posture(moment, id, variant) } else { None };
        let posture = rule_posture.unwrap_or_else(|| match activity {
            Some(&activity) => vehicle_posture(moment, activity, style, look, list)
                .unwrap_or_else(|| activity_posture(moment, id, activity, variant, &models.roles)),
            None if look.has_idle_clip => idle_posture(moment, variant),
            None => Posture::Rest,
        });

        if let Some(height) = look.height_with_face {
            let distance = pose.pos.distance(moment.head.pos) / height;
            faces.extend(Candidate::new(id, prefab, list.instances.len(), distance));
        }

        let is_varied = look.is_one_of_many && !style.is_uniform;
        let build = if is_varied { faces::build_of(id) } else { Vec3::ONE };
        let scale = (1.0 + SCALE_PER_SQUASH * style.squash) * build;
        let world_from_entity =
            Affine3A::from_scale_rotation_translation(scale, pose.rot, pose.pos);
        let world_from_model = world_from_entity * variant.entity_from_model;
        if let Some(lamps) = &look.level_lamps {
            let lights =
                lamps.iter().map(|lamp| lamp_in_world(lamp, world_from_model, variant.scale));
            list.lights.extend(lights);
        }

        list.instances.push(Instance {
            model: variant.model,
            world_from_model,
            posture,
            emission: style.emission,
            tint: tint(id, look, style, is_varied),
            glow: style.glow,
            // In passthrough the ground stands for the real floor, so only its shadows are drawn.
            catches_shadows: activity.is_none() && look.is_ground,
            shadow: shadow_kind(look, can_move),
        });
    }
    faces::pose(faces, moment, models, styles, list);
    entities_with_text
}

/// The colour of the entity `id`. With `is_varied`, it differs a little from that of other copies.
#[inline]
fn tint(id: Id, look: &PrefabLook, style: &Style, is_varied: bool) -> Option<Vec3> {
    let color = linear(style.color.or(look.color)?);
    Some(if is_varied { faces::complexion_of(id, color) } else { color })
}

/// Chooses the kind of shadow that an entity casts. `can_move` is set for a moving or animated
/// entity.
///
/// - `Moving` is a soft shadow straight below the entity, which is tight at contact and widens with
///   height.
/// - `Level` is for a static model of a whole environment. It casts only a sun shadow, because its
///   other shading is precomputed.
/// - `Fixed` is for other static scenery, which shades the floor under it and receives the shadows
///   of moving entities.
#[inline]
fn shadow_kind(look: &PrefabLook, can_move: bool) -> Shadow {
    if !look.casts_shadow {
        Shadow::None
    } else if can_move {
        Shadow::Moving
    } else if look.is_level() {
        Shadow::Level
    } else {
        Shadow::Fixed
    }
}

/// The point light that an entity carries, unless it has none or its style switches it off.
#[inline]
fn entity_light(look: &PrefabLook, style: &Style, pose: Pose) -> Option<Light> {
    let light = look.light.filter(|_| style.emission > 0.0)?;
    // A style that recolours the entity recolours its light too.
    let changed_color = style.color.filter(|_| style.color != look.color);
    let color = linear(changed_color.unwrap_or(light.color)) * light.strength * style.emission;
    Some(Light::point(pose.transform(Vec3::Y * light.height), color, light.range))
}
