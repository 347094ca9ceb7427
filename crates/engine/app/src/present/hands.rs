//! Where the hands point.

use glam::{Vec3, Vec4};
use onigokko_render::DrawList;
use onigokko_world::Id;
use onigokko_world::player::hands::Side;
use onigokko_world::player::teleport::Teleport;

use super::line_batch::LineBatch;
use super::moment::Moment;
use super::panels;
use super::viewer::Viewer;
use crate::ui::Menu;

const RAY: Vec4 = Vec4::new(0.75, 0.7, 0.55, 0.75);
const RAY_RADIANS: f32 = 0.004;
/// The length of a ray that meets no panel.
const STUB: f32 = 0.35;
const CAN_LAND: Vec4 = Vec4::new(0.15, 0.8, 0.7, 0.9);
const CANNOT_LAND: Vec4 = Vec4::new(0.5, 0.06, 0.04, 0.6);

pub(super) fn draw_pointers(
    moment: Moment<'_>,
    viewer: &Viewer,
    menu: Option<&Menu>,
    list: &mut DrawList,
) {
    let (world, mut lines) = (moment.sim.world(), LineBatch::new(&mut list.overlay, moment.head));
    let [left, right] = viewer.hands.map(|hand| hand.map(|hand| moment.world_from_play * hand.aim));
    let [aimed, by_left] = match menu {
        Some(menu) => [menu.pointed_at().map(|at| moment.world_from_play.transform(at)), None],
        None => panels::pointed_at(moment, viewer),
    };
    let is_empty = menu.is_some() || world.hold(Side::Right).is_none();
    for (hand, target, always) in
        [(right.or(left), aimed, is_empty), (right.and(left), by_left, false)]
    {
        let Some(aim) = hand.filter(|_| always || target.is_some()) else { continue };
        let length = target.map_or(STUB, |target| target.distance(aim.pos));
        lines.line(
            [aim.pos, aim.pos + aim.forward() * length],
            RAY_RADIANS,
            [RAY, RAY * f32::from(target.is_some())],
        );
    }
    if let Some(Teleport { arc, landing, .. }) = world.get(Id::PLAYER) {
        lines.path(&arc, 0.008, if landing.is_some() { CAN_LAND } else { CANNOT_LAND });
        landing
            .into_iter()
            .for_each(|feet| lines.ring(feet + Vec3::Y * 0.03, 0.25, 0.008, CAN_LAND));
    }
    if viewer.reticle && menu.is_none() {
        let (mut lines, centre) =
            (LineBatch::new(&mut list.on_top, moment.head), moment.head.transform(Vec3::NEG_Z));
        lines.glow(centre, 0.014, Vec4::W * 0.7);
        lines.glow(centre, 0.008, Vec4::ONE);
    }
}
