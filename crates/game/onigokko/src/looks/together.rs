//! The HUD of a guest who drives the car in a night.

use onigokko_engine::epaint::pos2;
use onigokko_engine::present::palette::{GOLD, PAPER};
use onigokko_engine::present::{Device, Frame, Presenter};
use onigokko_sim::behaviour::cargo::Cargo;
use onigokko_sim::behaviour::quiver::Quiver;
use onigokko_sim::controls::RECALL;
use onigokko_sim::night::{self, Stage};
use onigokko_sim::player::guest;
use onigokko_sim::{Id, Scratch};

use super::scoreboard::{lantern_icons, watch_name};

pub struct Driving;

impl Presenter for Driving {
    /// Shows how the night stands, how many balls the player has, and what to do next.
    fn draw_guest_hud(&self, frame: &mut Frame<'_>) {
        let sim = frame.moment.sim;
        let world = sim.world();
        let Some((night, rules)) = night::progress_and_rules(sim) else { return };
        let Some(cargo) = guest::avatar(world).and_then(|id| world.get::<Cargo>(id)) else {
            return;
        };
        let messages = frame.messages();
        let ui = &*frame.ui;

        let mut shapes: Scratch<_> = lantern_icons(sim, pos2(0.0, -840.0)).collect();
        let heading = match night.stage {
            Stage::Won => messages.get("sunrise"),
            Stage::Lost => messages.get("tag-darkness"),
            Stage::Gathering | Stage::Watch => watch_name(night, rules, messages),
        };
        shapes.push(ui.outlined(pos2(-850.0, -840.0), heading, 80.0, PAPER));
        shapes.push(ui.outlined(pos2(850.0, -840.0), night.score.points, 80.0, GOLD));
        let balls =
            world.read::<Quiver>(Id::PLAYER).map_or(0, |quiver| quiver.charged.len() as u32);
        shapes.push(ui.outlined(
            pos2(0.0, -710.0),
            messages.with("players-balls", &[("count", balls.into())]),
            64.0,
            PAPER,
        ));

        let prompts = &frame.viewer.prompts;
        let task = if cargo.is_full() { "together-deliver" } else { "together-catch" };
        let how =
            if prompts.device == Device::Keyboard { "together-keys" } else { "together-stick" };
        shapes.push(ui.tag(pos2(0.0, 740.0), messages.get(task), GOLD));
        shapes.push(ui.tag(
            pos2(0.0, 860.0),
            messages.with(how, &[("recall", prompts.action(RECALL).into())]),
            PAPER,
        ));
        frame.banner(0, &shapes);
    }
}
