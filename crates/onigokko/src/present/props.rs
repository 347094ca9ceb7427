//! The models that no scene lists: hands, the bell, shields, and the figure of a watched player.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Material, Model};
use onigokko_render::{Assets, ClipTime, DrawList, Instance, Light, ModelId, Posture, Shadow};
use onigokko_sim::behaviour::shield::{self, Shield};
use onigokko_sim::math::smoothstep;
use onigokko_sim::player::bell::Bell;
use onigokko_sim::scene::Color;
use onigokko_sim::space::Shape;
use onigokko_sim::{Id, Pose};
use onigokko_xr::Skeleton;

use super::palette::linear;
use super::{Moment, Viewer};
use crate::failure::Result;
use crate::load::built_in_model;
use crate::shapes;

/// A little light of their own keeps the hands easy to find at night.
const HAND_GLOW: f32 = 0.03;
const SKIN: Color = Color([236, 196, 164]);
const KEEPER_HEIGHT: f32 = 1.15;
/// The height of the oni that the shield was made for.
const BEARER_HEIGHT: f32 = 1.5;

pub struct Props {
    /// Left and right. Each has one clip, from open to a fist.
    hands: [ModelId; 2],
    /// A joint and a bone of a bare hand.
    flesh: [ModelId; 2],
    bell: ModelId,
    shield: ModelId,
    mask: ModelId,
    /// With its scale.
    keeper: (ModelId, f32),
}

impl Props {
    pub fn new(assets: &mut dyn Assets) -> Result<Self> {
        let tanuki = built_in_model("tanuki");
        let keeper = (assets.add_model(&tanuki, &[])?, KEEPER_HEIGHT / tanuki.bounds()[1].y);
        let skin = || Material {
            color: linear(SKIN).extend(1.0),
            emissive: linear(SKIN) * 0.15,
            roughness: 0.8,
            ..Material::default()
        };
        let mut shape =
            |shape| assets.add_model(&Model::rigid(shapes::mesh(shape, skin()), Vec::new()), &[]);
        let flesh = [shape(Shape::Ball)?, shape(Shape::Cylinder)?];
        let mut add = |name, clips| assets.add_model(&built_in_model(name), clips);
        Ok(Self {
            hands: [add("hand_left", &[0])?, add("hand_right", &[0])?],
            bell: add("bell", &[])?,
            shield: add("shield", &[])?,
            mask: add("mask", &[])?,
            keeper,
            flesh,
        })
    }

    pub(super) fn draw(&self, moment: Moment<'_>, viewer: &Viewer, list: &mut DrawList) {
        let (sim, world) = (moment.sim, moment.sim.world());
        for (role, hand) in viewer.hands.into_iter().enumerate() {
            let Some(hand) = hand else { continue };
            if let Some(skeleton) = &hand.skeleton {
                self.draw_bare_hand(skeleton, moment.world_from_play, list);
                continue;
            }
            let grip = moment.world_from_play * hand.grip;
            let bell = world.get::<Bell>(Id::PLAYER).filter(|_| role == 0);
            let to = Some(ClipTime {
                clip: 0,
                phase: if bell.is_some() { 0.85 } else { 0.15 + 0.7 * hand.closed },
            });
            let model = self.hands[role ^ usize::from(viewer.is_left_handed)];
            list.instances.push(Instance {
                glow: HAND_GLOW,
                posture: Posture::Clips { from: to, to, amount: 1.0 },
                ..placed(model, grip, 1.0)
            });
            list.instances.extend(bell.map(|bell| Instance {
                glow: if bell.ticks_left > 0 { 0.15 } else { HAND_GLOW },
                ..placed(self.bell, grip, 1.0)
            }));
        }
        for (id, _) in world.all::<Shield>() {
            let (activity, scale) =
                (world.activity(id), sim.blueprint(id).map_or(1.0, |it| it.size.y / BEARER_HEIGHT));
            let [before, now] = [activity.before.0, activity.state]
                .map(|state| f32::from(shield::is_raised(state)));
            let raised =
                before + (now - before) * smoothstep(0.0, 0.2, moment.seconds(activity.age));
            let aside = Pose::new(Vec3::new(-0.62, 0.55, -0.1) * scale, PI + 1.3, 0.0);
            let held =
                aside.lerp(Pose::new(Vec3::new(-0.08, 0.62, -0.56) * scale, PI, 0.0), raised);
            let standing = world.solid(id).is_some();
            list.instances.extend(standing.then(|| Instance {
                shadow: Shadow::Moving,
                ..placed(self.shield, moment.pose(id) * held, scale)
            }));
        }
        if !viewer.is_the_player {
            let (feet, waddle) = (
                moment.pose(Id::PLAYER),
                (world.activity(Id::PLAYER).travelled * 6.0).sin() as f32,
            );
            let rot = feet.rot * Quat::from_rotation_y(PI) * Quat::from_rotation_z(waddle * 0.1);
            list.instances.push(Instance {
                shadow: Shadow::Moving,
                ..placed(self.keeper.0, Pose { rot, ..feet }, self.keeper.1)
            });
        }
    }

    fn draw_bare_hand(&self, skeleton: &Skeleton, world_from_play: Pose, list: &mut DrawList) {
        let [ball, cylinder] = self.flesh;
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
                [Instance::new(cylinder, bone), placed(ball, knuckle, girth)]
                    .map(|part| Instance { glow: HAND_GLOW, ..part }),
            );
        }
    }

    /// Over the title, in a light of its own.
    pub(super) fn draw_mask(&self, world_from_menu: Pose, seconds: f32, list: &mut DrawList) {
        let mask = world_from_menu
            * Pose::new(Vec3::new(0.0, 0.55, -0.05), 0.2 * (seconds * 0.7).sin(), 0.25);
        list.instances.push(placed(self.mask, mask, 1.1));
        list.lights.push(Light {
            position: world_from_menu.transform(Vec3::new(0.2, 0.4, 0.6)),
            color: Vec3::new(1.5, 1.2, 0.9),
            range: 1.5,
        });
    }
}

fn placed(model: ModelId, Pose { pos, rot }: Pose, scale: f32) -> Instance {
    Instance::new(model, Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rot, pos))
}
