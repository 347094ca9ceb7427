mod rules;

use onigokko_engine::glam::vec3;
use onigokko_engine::present::{Effect, Effects, Frame, Presenter};
use onigokko_engine::scene::Color;
use onigokko_engine::{App, Sim};
use rules::{Coins, Collected, Score};

struct Looks;

impl Presenter for Looks {
    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        for Collected { pos, .. } in sim.events().of() {
            effects.add(Effect::sparks(pos, Color::GOLD, 0.6, 30));
        }
    }

    fn draw(&self, frame: &mut Frame<'_>) {
        let Score(score) = frame.moment.sim.world().resource();
        frame.label(vec3(0.0, 2.0, -8.0), format_args!("Score {score}"));
    }
}

fn main() -> std::process::ExitCode {
    App::new::<Coins>("Coins")
        .scene("lawn", "The lawn", include_bytes!("../lawn.toml"))
        .presenter(&Looks)
        .run()
}
