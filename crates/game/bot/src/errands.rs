//! The bot's tasks between watches, other than driving: choosing a charm, and striking the gong.

use glam::Vec3;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::kinds::Gong;
use onigokko_sim::night::{Night, rack_slot};
use onigokko_sim::{Id, Sim, ticks};

use crate::plan::Plan;
use crate::style::Style;

/// The bot gives up on choosing a charm this long after a gathering begins.
const CHOOSING_TICKS: u32 = ticks(4.0);
/// With this many charged balls, the bot strikes the gong to start the watch early.
const PLENTY_OF_BALLS: usize = 85;
/// The bot presses `throw` at most once in this many ticks.
const PRESS_INTERVAL_TICKS: u32 = ticks(0.8);
const PRESS_TICKS: u32 = 8;
/// The bot presses `throw` only while it is looking within this many radians of its target.
const ON_TARGET_ANGLE: f32 = 0.12;

/// Plans a task for the pause between fights: shooting at a charm to take that upgrade, or at the
/// gong to start the fight early. Returns `None` if neither is due.
pub fn plan(sim: &Sim, night: &Night, style: Style) -> Option<Plan> {
    let world = sim.world();
    // With plenty of charged balls, there is no need to gather more before the fight.
    let has_plenty = world
        .read::<Quiver>(Id::PLAYER)
        .is_some_and(|quiver| quiver.charged.len() >= PLENTY_OF_BALLS);

    let target = if !night.charms.offers.is_empty() && night.ticks_in_stage < CHOOSING_TICKS {
        // The choice varies with the seed and the watch, so that every charm gets tried.
        let offer = (sim.seed() as usize + night.watch) % night.charms.offers.len();
        let (charm, _) = rack_slot(world, offer)?;
        charm.pos
    } else if has_plenty && style.is_skilled() && style != Style::Expert {
        // An expert uses the rest of the time to earn points at the altar.
        let gong = *world.ids_where::<&Gong>(|_| true).first()?;
        // The gong's position is at its base, so aim a metre higher.
        world.pose(gong).pos + Vec3::Y
    } else {
        return None;
    };

    let head = world.player().world_from_head();
    let is_on_target = head.forward().angle_between(target - head.pos) < ON_TARGET_ANGLE;
    let mut plan = Plan { look_at: Some(target), ..Plan::default() };
    // Tap the button at intervals, since a ball is thrown only when the button is released.
    let is_time_to_press = night.ticks_in_stage % PRESS_INTERVAL_TICKS < PRESS_TICKS;
    plan.controls.buttons.select = is_time_to_press && is_on_target;
    Some(plan)
}
