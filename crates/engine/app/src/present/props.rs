//! The models that no scene lists: the player's hands, and a game's props.

use std::sync::OnceLock;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Material, Model};
use onigokko_render::{Assets, ClipTime, DrawList, Instance, ModelId, Posture, Prepared};
use onigokko_world::Pose;
use onigokko_world::scene::{Color, ModelFailure};
use onigokko_world::space::Shape;
use onigokko_xr::Skeleton;

use super::palette::linear;
use super::viewer::Viewer;
use crate::assets::embedded::Embedded;
use crate::assets::shapes;
use crate::failure::Result;

/// A little light of their own keeps the hands easy to find at night.
const HAND_GLOW: f32 = 0.03;
const SKIN: Color = Color([236, 196, 164]);

/// The left and the right hand, a joint and a bone of a bare hand, and then the game's props.
type PreparedProps = Vec<(&'static str, Prepared)>;

#[derive(Default)]
pub struct PropModels {
    pub names: Vec<&'static str>,
    prepared: OnceLock<std::result::Result<PreparedProps, ModelFailure>>,
}

impl PropModels {
    pub fn prepared(&self, models: &Embedded) -> Result<&PreparedProps> {
        let prepare = || {
            let skin = || Material {
                color: linear(SKIN).extend(1.0),
                emissive: linear(SKIN) * 0.15,
                roughness: 0.8,
                ..Material::default()
            };
            let flesh = |shape| {
                Ok(("", Prepared::new(Model::rigid(shapes::mesh(shape, skin()), Vec::new()), &[])))
            };
            let built_in = |name, clips| Ok((name, Prepared::new(models.model(name)?, clips)));
            // Each hand has one clip, from open to a fist.
            let own = [
                built_in("hand_left", &[0]),
                built_in("hand_right", &[0]),
                flesh(Shape::Ball),
                flesh(Shape::Cylinder),
            ];
            own.into_iter().chain(self.names.iter().map(|name| built_in(name, &[]))).collect()
        };
        self.prepared.get_or_init(prepare).as_ref().map_err(|failure| failure.clone().into())
    }
}

/// A model that is ready to draw.
#[derive(Clone, Copy)]
pub struct Prop {
    model: ModelId,
    /// Of its top above its origin, in its own units.
    pub height: f32,
}

impl Prop {
    /// An instance for [`Frame::list`](super::Frame::list), whose +Z is that of `pose`.
    pub fn at(self, Pose { pos, rot }: Pose, scale: f32) -> Instance {
        Instance::new(
            self.model,
            Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rot, pos),
        )
    }
}

pub struct Props(Vec<(&'static str, Prop)>);

impl Props {
    pub fn new(prepared: &PreparedProps, assets: &mut dyn Assets) -> Result<Self> {
        let add = |(name, it): &(_, Prepared)| {
            Ok((*name, Prop { model: assets.add_prepared(it)?, height: it.model().bounds()[1].y }))
        };
        prepared.iter().map(add).collect::<Result<_>>().map(Self)
    }

    pub fn get(&self, name: &str) -> Prop {
        let found = self.0.iter().find(|it| it.0 == name);
        found.unwrap_or_else(|| panic!("`{name}` is not a prop; add it with `App::prop`")).1
    }

    pub fn draw_hands(&self, viewer: &Viewer, closed: [Option<f32>; 2], list: &mut DrawList) {
        for (role, hand) in viewer.hands.into_iter().enumerate() {
            let Some(hand) = hand else { continue };
            if let Some(skeleton) = &hand.skeleton {
                self.draw_bare_hand(skeleton, viewer.world_from_play, list);
                continue;
            }
            let to =
                Some(ClipTime { clip: 0, phase: 0.15 + 0.7 * closed[role].unwrap_or(hand.closed) });
            list.instances.push(Instance {
                glow: HAND_GLOW,
                posture: Posture::Clips { from: to, to, amount: 1.0 },
                ..self.0[role ^ usize::from(viewer.is_left_handed)]
                    .1
                    .at(viewer.world_from_play * hand.grip, 1.0)
            });
        }
    }

    fn draw_bare_hand(&self, skeleton: &Skeleton, world_from_play: Pose, list: &mut DrawList) {
        let [ball, cylinder] = [self.0[2].1, self.0[3].1];
        for [from, to] in skeleton.bones() {
            let [base, tip] = [from, to].map(|joint| world_from_play.transform(joint.position));
            let ((way, length), girth) =
                ((tip - base).normalize_and_length(), 2.0 * to.radius.clamp(0.004, 0.02));
            let bone = Affine3A::from_scale_rotation_translation(
                Vec3::new(girth, length.max(1e-4), girth),
                Quat::from_rotation_arc(Vec3::Y, way),
                base,
            );
            let knuckle = Pose { pos: tip - Vec3::Y * girth / 2.0, ..Pose::IDENTITY };
            list.instances.extend(
                [Instance::new(cylinder.model, bone), ball.at(knuckle, girth)]
                    .map(|part| Instance { glow: HAND_GLOW, ..part }),
            );
        }
    }
}
