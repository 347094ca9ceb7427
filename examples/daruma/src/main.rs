//! Statues as a game: Onigokko's rules and looks, one system more, and a scene of its own.

use std::process::ExitCode;

use daruma::Daruma;
use onigokko_engine::App;

fn main() -> ExitCode {
    let app = onigokko::with_looks(App::new::<Daruma>("Daruma"));
    app.scene("statues", "Statues", include_bytes!("../statues.toml")).run()
}
