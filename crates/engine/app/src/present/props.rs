//! The models that are loaded in every scene: the player's hands, and a game's props.

use std::sync::OnceLock;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Material, Model};
use onigokko_render::{Assets, ClipTime, DrawList, Instance, ModelId, Posture, Prepared, Shadow};
use onigokko_world::Pose;
use onigokko_world::scene::{Color, LoadFailure};
use onigokko_world::space::Shape;
use onigokko_xr::Skeleton;

use super::palette::linear;
use super::viewer::Viewer;
use crate::assets::embedded::Embedded;
use crate::assets::shapes;
use crate::failure::Result;

/// A faint glow keeps the hands visible at night.
const HAND_GLOW: f32 = 0.03;
const SKIN: Color = Color([236, 196, 164]);

// The engine's own models come first in the list of props, at these indices.
const LEFT_HAND: usize = 0;
const RIGHT_HAND: usize = 1;
const BARE_HAND_JOINT: usize = 2;
const BARE_HAND_BONE: usize = 3;
const FIRST_FIGURE_PART: usize = 4;

/// One of the ellipsoids from which the player is drawn. Its centre is in metres from between the eyes.
struct FigurePart {
    centre: Vec3,
    size: Vec3,
    color: Color,
    follows_pitch: bool,
}

/// The face, the hair, the headset and the chest.
const FIGURE: [FigurePart; 4] = [
    FigurePart {
        centre: Vec3::new(0.0, -0.02, 0.09),
        size: Vec3::new(0.22, 0.28, 0.24),
        color: SKIN,
        follows_pitch: true,
    },
    FigurePart {
        centre: Vec3::new(0.0, 0.03, 0.115),
        size: Vec3::new(0.24, 0.23, 0.25),
        color: Color([60, 42, 38]),
        follows_pitch: true,
    },
    FigurePart {
        centre: Vec3::new(0.0, 0.0, -0.02),
        size: Vec3::new(0.25, 0.13, 0.16),
        color: Color([40, 120, 220]),
        follows_pitch: true,
    },
    FigurePart {
        centre: Vec3::new(0.0, -0.46, 0.12),
        size: Vec3::new(0.42, 0.58, 0.26),
        color: Color([235, 235, 245]),
        follows_pitch: false,
    },
];

/// The engine's own models and then the game's props, each with its name.
type PreparedProps = Vec<(&'static str, Prepared)>;

/// The names of a game's props, and their models on the CPU, which are prepared on first use.
#[derive(Default)]
pub struct PropModels {
    pub names: Vec<&'static str>,
    prepared: OnceLock<std::result::Result<PreparedProps, LoadFailure>>,
}

impl PropModels {
    /// The props' models, ready to upload. The first call prepares them, and later calls reuse its
    /// result.
    pub fn prepared(&self, models: &Embedded) -> Result<&PreparedProps> {
        let prepared = self.prepared.get_or_init(|| self.prepare(models));
        prepared.as_ref().map_err(|failure| failure.clone().into())
    }

    /// Prepares every model that is loaded in all scenes. The engine's four come first: the left
    /// and right hands, and the ball and the cylinder from which a tracked hand is drawn. That
    /// order must match the constants from [`LEFT_HAND`] to [`BARE_HAND_BONE`]. The parts of [`FIGURE`] and then the game's props
    /// follow.
    fn prepare(&self, models: &Embedded) -> std::result::Result<PreparedProps, LoadFailure> {
        let mut props = vec![
            ("hand_left", prepare_hand(models, "hand_left")?),
            ("hand_right", prepare_hand(models, "hand_right")?),
            // The parts of a bare hand are found only by index, so they have no names.
            ("", colored(Shape::Ball, SKIN)),
            ("", colored(Shape::Cylinder, SKIN)),
        ];
        props.extend(FIGURE.iter().map(|part| ("", colored(Shape::Ball, part.color))));
        for &name in &self.names {
            props.push((name, Prepared::new(models.model(name)?, &[])));
        }
        Ok(props)
    }
}

/// Prepares a hand with its first clip, which goes from an open hand to a fist.
fn prepare_hand(models: &Embedded, name: &str) -> std::result::Result<Prepared, LoadFailure> {
    let model = models.model(name)?;
    if model.clips.is_empty() {
        return Err(LoadFailure {
            cause: format!("the built-in model `{name}` has no clip"),
            help: "a hand needs a clip that goes from an open hand to a fist".into(),
        });
    }
    Ok(Prepared::new(model, &[0]))
}

/// A plain shape for a bare hand or the player's figure.
fn colored(shape: Shape, color: Color) -> Prepared {
    let material = Material {
        color: linear(color).extend(1.0),
        emissive: linear(color) * 0.15,
        roughness: 0.8,
        ..Material::default()
    };
    Prepared::new(Model::rigid(shapes::mesh(shape, material), Vec::new()), &[])
}

/// An uploaded model that a presenter can draw.
#[derive(Clone, Copy)]
pub struct Prop {
    model: ModelId,
    /// The height of the model's top above its origin, in the model's units.
    pub height: f32,
}

impl Prop {
    /// Makes an instance for [`Frame::list`](super::Frame::list). The model's +Z is the pose's +Z.
    pub fn at(self, Pose { pos, rot }: Pose, scale: f32) -> Instance {
        let world_from_model =
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rot, pos);
        Instance::new(self.model, world_from_model)
    }
}

/// The uploaded props, each with its name.
pub struct Props(Vec<(&'static str, Prop)>);

impl Props {
    /// Uploads each prepared prop to `assets`.
    pub fn new(prepared: &PreparedProps, assets: &mut dyn Assets) -> Result<Self> {
        let mut props = Vec::with_capacity(prepared.len());
        for (name, prop) in prepared {
            let model = assets.add_prepared(prop)?;
            let [_, max] = prop.model().bounds();
            props.push((*name, Prop { model, height: max.y }));
        }
        Ok(Self(props))
    }

    /// The prop called `name`. It panics if the game has not added that prop.
    pub fn get(&self, name: &str) -> Prop {
        match self.0.iter().find(|(known, _)| *known == name) {
            Some(&(_, prop)) => prop,
            None => panic!("`{name}` is not a prop; add it with `App::prop`"),
        }
    }

    fn at_index(&self, index: usize) -> Prop {
        let (_, prop) = self.0[index];
        prop
    }

    /// Draws the viewer's hands: a hand model for a controller, and the skeleton for a tracked
    /// hand.
    ///
    /// `closed` has an entry for the off hand and one for the main hand. If it is `Some`, it
    /// overrides how far that hand is closed, from 0 (open) to 1 (a fist).
    pub fn draw_hands(&self, viewer: &Viewer, closed: [Option<f32>; 2], list: &mut DrawList) {
        let models =
            if viewer.is_left_handed { [RIGHT_HAND, LEFT_HAND] } else { [LEFT_HAND, RIGHT_HAND] };
        for (index, hand) in viewer.drawn_hands().into_iter().enumerate() {
            let Some(hand) = hand else { continue };
            if let Some(skeleton) = &hand.skeleton {
                self.draw_bare_hand(skeleton, viewer.world_from_play, list);
                continue;
            }

            // The hand is never shown fully flat or fully clenched.
            let phase = 0.15 + 0.7 * closed[index].unwrap_or(hand.closed);
            // A hand's first clip goes from an open hand to a fist.
            let clip_time = Some(ClipTime { clip: 0, phase });
            list.instances.push(Instance {
                glow: HAND_GLOW,
                posture: Posture::Clips { from: clip_time, to: clip_time, amount: 1.0 },
                ..self.at_index(models[index]).at(viewer.world_from_play * hand.grip, 1.0)
            });
        }
    }

    /// Draws the player's head and chest, for those who see them from outside.
    pub fn draw_figure(&self, world_from_head: Pose, list: &mut DrawList) {
        // The chest stays upright when the head nods.
        let upright = Pose::new(world_from_head.pos, world_from_head.yaw(), 0.0);
        for (index, part) in FIGURE.iter().enumerate() {
            let pose = if part.follows_pitch { world_from_head } else { upright };
            // The ball's origin is at its bottom.
            let bottom = pose.transform(part.centre - Vec3::Y * part.size.y / 2.0);
            let world_from_part =
                Affine3A::from_scale_rotation_translation(part.size, pose.rot, bottom);
            let ball =
                Instance::new(self.at_index(FIRST_FIGURE_PART + index).model, world_from_part);
            list.instances.push(Instance { glow: HAND_GLOW, shadow: Shadow::Moving, ..ball });
        }
    }

    /// Draws a tracked hand as a cylinder for each bone, with a ball at its tip.
    fn draw_bare_hand(&self, skeleton: &Skeleton, world_from_play: Pose, list: &mut DrawList) {
        let ball = self.at_index(BARE_HAND_JOINT);
        let cylinder = self.at_index(BARE_HAND_BONE);
        for [from, to] in skeleton.bones() {
            let base = world_from_play.transform(from.position);
            let tip = world_from_play.transform(to.position);
            let (direction, length) = (tip - base).normalize_and_length();
            let diameter = 2.0 * to.radius.clamp(0.004, 0.02);

            let world_from_bone = Affine3A::from_scale_rotation_translation(
                Vec3::new(diameter, length.max(1e-4), diameter),
                Quat::from_rotation_arc(Vec3::Y, direction),
                base,
            );
            // The ball's origin is at its bottom.
            let knuckle = Pose { pos: tip - Vec3::Y * diameter / 2.0, ..Pose::IDENTITY };
            let parts =
                [Instance::new(cylinder.model, world_from_bone), ball.at(knuckle, diameter)];
            list.instances.extend(parts.map(|part| Instance { glow: HAND_GLOW, ..part }));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_replaces_a_hand_by_name_and_the_hand_needs_a_clip() {
        let mut models = Embedded::engine_models();
        assert!(PropModels::default().prepare(&models).is_ok());

        let without_clips = models.get("sign").unwrap();
        models.add("hand_right", without_clips);
        let failure = PropModels::default().prepare(&models).err().unwrap();
        assert_eq!(failure.cause, "the built-in model `hand_right` has no clip");
    }
}
