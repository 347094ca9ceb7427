//! Where the hands point, and the ball that is ready to throw.

use epaint::pos2;
use glam::{Vec3, Vec4};
use onigokko_render::DrawList;
use onigokko_sim::player::quiver::Quiver;
use onigokko_sim::player::teleport::Teleport;
use onigokko_sim::player::thrower::Thrower;
use onigokko_sim::scene::Color;
use onigokko_sim::{Id, Pose};
use onigokko_xr::Skeleton;

use super::ink::Ink;
use super::palette::{ink_of, linear, name_of_nature, of_nature};
use super::ui::{Sheet, Ui};
use super::{Moment, Viewer, panels};
use crate::menu::Menu;

/// Where a player with no hands carries the ball, from the head and along its heading.
const CARRIED: Vec3 = Vec3::new(0.3, -0.36, -0.75);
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
    /// From 0, open, to 1, a fist.
    pub closed: f32,
    /// For a bare hand.
    pub skeleton: Option<Skeleton>,
}

impl HandPose {
    /// With the grip where a controller usually has it, for a script, which gives only the aim.
    pub fn from_aim(aim: Pose) -> Self {
        Self {
            aim,
            grip: aim * Pose::new(Vec3::new(0.0, -0.035, 0.07), 0.0, 0.9),
            closed: 0.0,
            skeleton: None,
        }
    }
}

/// The next ball, and beside it how many charged ones there are.
pub(super) fn draw_ball(moment: Moment<'_>, viewer: &Viewer, ink: &mut Ink<'_>, ui: &mut Ui) {
    let (world, head) = (moment.sim.world(), moment.head);
    let is_holding = world.get::<Thrower>(Id::PLAYER).is_some_and(|thrower| thrower.holding);
    let carried = CARRIED * Vec3::new(if viewer.is_left_handed { -1.0 } else { 1.0 }, 1.0, 1.0);
    let body = if viewer.immersed { Pose::new(head.pos, head.yaw(), 0.0) } else { head };
    let hand =
        viewer.hands[1].or(viewer.hands[0]).map(|hand| (moment.world_from_play * hand.aim).pos);
    let (place, swell) =
        (hand.unwrap_or(body.transform(carried)), if is_holding { 0.04 } else { 0.022 });
    let Some(quiver) = world.read::<Quiver>(Id::PLAYER) else {
        if is_holding {
            ink.orb(place, swell, linear(Color::GOLD));
        }
        return;
    };
    let next = quiver.charged.front().copied();
    ink.orb(place, swell * quiver.readiness().powi(3), linear(of_nature(next)));
    if let Some(nature) = next {
        let above = pos2(0.0, -70.0 / place.distance(head.pos).max(0.2));
        let count = format_args!("{} {}", quiver.charged.len(), name_of_nature(nature));
        ui.add(Sheet::facing(moment, place), &[ui.tag(above, count, ink_of(of_nature(next)))]);
    }
}

pub(super) fn draw_pointers(
    moment: Moment<'_>,
    viewer: &Viewer,
    menu: Option<&Menu>,
    list: &mut DrawList,
) {
    let (world, mut ink) = (moment.sim.world(), Ink::new(&mut list.overlay, moment.head));
    let [left, right] = viewer.hands.map(|hand| hand.map(|hand| moment.world_from_play * hand.aim));
    let [aimed, by_left] = match menu {
        Some(menu) => [menu.pointed_at().map(|at| moment.world_from_play.transform(at)), None],
        None => panels::pointed_at(moment, viewer),
    };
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
    if let Some(Teleport { arc, landing, .. }) = world.get(Id::PLAYER) {
        ink.path(&arc, 0.008, if landing.is_some() { CAN_LAND } else { CANNOT_LAND });
        landing.into_iter().for_each(|feet| ink.ring(feet + Vec3::Y * 0.03, 0.25, 0.008, CAN_LAND));
    }
    if viewer.reticle && menu.is_none() {
        let (mut ink, centre) =
            (Ink::new(&mut list.on_top, moment.head), moment.head.transform(Vec3::NEG_Z));
        ink.glow(centre, 0.014, Vec4::W * 0.7);
        ink.glow(centre, 0.008, Vec4::ONE);
    }
}
