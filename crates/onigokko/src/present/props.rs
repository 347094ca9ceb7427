//! The models that no scene lists: hands, the bell, shields, and the figure of a watched player.

use std::f32::consts::PI;
use std::sync::LazyLock;
use std::thread;

use glam::{Affine3A, Quat, Vec3};
use onigokko_model::{Material, Model};
use onigokko_render::{
    Assets, ClipTime, DrawList, Instance, Light, ModelId, Posture, Prepared, Shadow,
};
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

static MODELS: LazyLock<Props<Prepared>> = LazyLock::new(|| {
    let skin = || Material {
        color: linear(SKIN).extend(1.0),
        emissive: linear(SKIN) * 0.15,
        roughness: 0.8,
        ..Material::default()
    };
    let flesh = |shape| Prepared::new(Model::rigid(shapes::mesh(shape, skin()), Vec::new()), &[]);
    let built_in = |name, clips| Prepared::new(built_in_model(name), clips);
    let keeper = built_in("tanuki", &[]);
    Props {
        hands: ["hand_left", "hand_right"].map(|name| built_in(name, &[0])),
        flesh: [Shape::Ball, Shape::Cylinder].map(flesh),
        bell: built_in("bell", &[]),
        shield: built_in("shield", &[]),
        mask: built_in("mask", &[]),
        keeper_scale: KEEPER_HEIGHT / keeper.model().bounds()[1].y,
        keeper,
    }
});

pub struct Props<M = ModelId> {
    /// Left and right. Each has one clip, from open to a fist.
    hands: [M; 2],
    /// A joint and a bone of a bare hand.
    flesh: [M; 2],
    bell: M,
    shield: M,
    mask: M,
    keeper: M,
    keeper_scale: f32,
}

/// Has another thread get the props ready, for a caller that is about to wait for a device.
pub fn prepare_props() {
    let prepare = || _ = LazyLock::force(&MODELS);
    // With no thread, their first use prepares them.
    thread::Builder::new().name("props".into()).spawn(prepare).ok();
}

impl Props {
    pub fn new(assets: &mut dyn Assets) -> Result<Self> {
        let (it, mut add) = (&*MODELS, |model| assets.add_prepared(model));
        Ok(Self {
            keeper: add(&it.keeper)?,
            flesh: [add(&it.flesh[0])?, add(&it.flesh[1])?],
            hands: [add(&it.hands[0])?, add(&it.hands[1])?],
            bell: add(&it.bell)?,
            shield: add(&it.shield)?,
            mask: add(&it.mask)?,
            keeper_scale: it.keeper_scale,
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
                ..placed(self.keeper, Pose { rot, ..feet }, self.keeper_scale)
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
