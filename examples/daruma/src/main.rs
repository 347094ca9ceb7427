//! Statues as a game: Onigokko's rules and looks, one behaviour more, and a scene of its own.

use std::process::ExitCode;

use daruma::Statue;
use onigokko_engine::{App, Game, Registry, Tick};
use onigokko_sim::Onigokko;

struct Daruma;

impl Game for Daruma {
    const ID: &str = "daruma";
    const RULES: u32 = Onigokko::RULES + 1;

    fn register(game: &mut Registry) {
        Onigokko::register(game);
        game.behaviour::<Statue>().traced();
    }

    fn step(tick: &mut Tick<'_>) {
        Onigokko::step(tick);
    }
}

fn main() -> ExitCode {
    let app = onigokko::with_looks(App::new::<Daruma>("Daruma"));
    app.scene("statues", "Statues", include_bytes!("../statues.toml")).run()
}
