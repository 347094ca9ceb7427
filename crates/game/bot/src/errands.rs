//! What there is to do between watches besides driving: choosing a charm, and striking the gong.

use glam::Vec3;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::kinds::Gong;
use onigokko_sim::night::{Night, on_the_rack};
use onigokko_sim::{Id, Sim, ticks};

use crate::plan::Plan;
use crate::style::Style;

/// It gives up on a charm that it has not managed to point at by then.
const CHOOSING: u32 = ticks(4.0);
/// With this many balls, it is ready.
const PLENTY: usize = 85;

/// `None` while there is nothing but the car.
pub fn plan(sim: &Sim, night: &Night, style: Style) -> Option<Plan> {
    let world = sim.world();
    let has_plenty = world.read::<Quiver>(Id::PLAYER).is_some_and(|it| it.charged.len() >= PLENTY);
    let look_at = if !night.offers.is_empty() && night.age < CHOOSING {
        // It has no favourite, so that all charms are tried.
        on_the_rack(world, (sim.seed() as usize + night.watch) % night.offers.len())?.0.pos
    } else if has_plenty && style.is_artful() {
        world.pose(*world.those::<&Gong>(|_| true).first()?).pos + Vec3::Y
    } else {
        return None;
    };
    let head = world.player().world_from_head();
    let mut plan = Plan { look_at: Some(look_at), ..Plan::default() };
    plan.controls.buttons.throw =
        night.age % ticks(0.8) < 8 && head.forward().angle_between(look_at - head.pos) < 0.12;
    Some(plan)
}
