//! The controllers in the hands, and whatever shows where they point.

use glam::{Affine3A, Vec3, Vec4};
use onigokko_render::{DrawList, Instance, ModelId, Renderer};
use onigokko_sim::player::teleport::Teleport;
use onigokko_sim::player::thrower::Thrower;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose};

use super::ink::Ink;
use super::{Moment, Viewer, linear, panels};
use crate::failure::Result;
use crate::load::built_in_model;

const RAY: Vec4 = Vec4::new(0.75, 0.7, 0.55, 0.75);
const RAY_RADIANS: f32 = 0.004;
/// The length of a ray that meets no panel.
const STUB: f32 = 0.35;
const CAN_LAND: Vec4 = Vec4::new(0.15, 0.8, 0.7, 0.9);
const CANNOT_LAND: Vec4 = Vec4::new(0.5, 0.06, 0.04, 0.6);

#[derive(Clone, Copy)]
pub struct HandPose {
    pub aim: Pose,
    pub grip: Pose,
}

impl HandPose {
    /// With the grip where a controller usually has it, for a script, which gives only the aim.
    pub fn from_aim(aim: Pose) -> Self {
        Self { aim, grip: aim * Pose::new(Vec3::new(0.0, -0.035, 0.07), 0.0, 0.6) }
    }
}

pub struct Hands([ModelId; 2]);

impl Hands {
    pub fn new(renderer: &mut Renderer) -> Result<Self> {
        let mut add = |name| renderer.add_model(&built_in_model(name), &[]);
        Ok(Self([add("controller_left")?, add("controller_right")?]))
    }

    pub(super) fn draw(&self, moment: Moment<'_>, viewer: &Viewer, list: &mut DrawList) {
        for (model, hand) in self.0.into_iter().zip(viewer.hands) {
            let Some(Pose { pos, rot }) = hand.map(|hand| moment.world_from_play * hand.grip)
            else {
                continue;
            };
            // A little light of their own keeps them easy to find at night.
            list.instances.push(Instance {
                glow: 0.015,
                ..Instance::new(model, Affine3A::from_rotation_translation(rot, pos))
            });
        }
    }
}

pub(super) fn draw_pointers(moment: Moment<'_>, viewer: &Viewer, list: &mut DrawList) {
    let (world, mut ink) = (moment.sim.world(), Ink::new(&mut list.overlay, moment.head));
    let [left, right] = viewer.hands.map(|hand| hand.map(|hand| moment.world_from_play * hand.aim));
    let [aimed, by_left] = panels::pointed_at(moment, viewer);
    for (hand, target, always) in [(right.or(left), aimed, true), (right.and(left), by_left, false)]
    {
        let Some(aim) = hand.filter(|_| always || target.is_some()) else { continue };
        let length = target.map_or(STUB, |target| target.distance(aim.pos));
        ink.line(
            [aim.pos, aim.pos + aim.forward() * length],
            RAY_RADIANS,
            [RAY, RAY * f32::from(target.is_some())],
        );
    }
    if world.get::<Thrower>(Id::PLAYER).is_some_and(|thrower| thrower.holding) {
        let held = right
            .or(left)
            .map_or(moment.head.transform(Vec3::new(0.0, -0.22, -0.4)), |aim| aim.pos);
        ink.glow(held, 0.09, (linear(Color::GOLD) * 1.5).extend(0.6));
    }
    if let Some(Teleport { arc, landing, .. }) = world.get(Id::PLAYER) {
        ink.path(&arc, 0.008, if landing.is_some() { CAN_LAND } else { CANNOT_LAND });
        landing.into_iter().for_each(|feet| ink.ring(feet + Vec3::Y * 0.03, 0.25, 0.008, CAN_LAND));
    }
    if viewer.reticle {
        let (mut ink, centre) =
            (Ink::new(&mut list.on_top, moment.head), moment.head.transform(Vec3::NEG_Z));
        ink.glow(centre, 0.014, Vec4::W * 0.7);
        ink.glow(centre, 0.008, Vec4::ONE);
    }
}
