//! Wanage, a festival ring toss: `cargo run --bin wanage`.

mod rules;

use onigokko_engine::audio::{Cue, Rank};
use onigokko_engine::glam::{Vec3, vec3};
use onigokko_engine::present::{Effect, Effects, Frame, Presenter, Pulse, Soundscape};
use onigokko_engine::scene::Color;
use onigokko_engine::{App, Events, MenuItem, Sim};
use rules::{AGAIN, Ringed, Score, Wanage, rings_left};

const CHIME: Cue = Cue::new("deliver", -5.0, 4.0, Rank::Signal);

struct Looks;

impl Presenter for Looks {
    /// Shows sparks and the points at each peg that has just been ringed.
    fn effects(&self, sim: &Sim, effects: &mut Effects) {
        for Ringed { other, points, .. } in sim.events().of() {
            let at = sim.world().pose(other).pos + Vec3::Y * 0.2;
            effects.add(Effect::sparks(at, Color::GOLD, 0.5, 40));
            effects.add(Effect::Words { at, color: Color::GOLD, text: format!("+{points}") });
        }
    }

    /// Plays a chime at each ringed peg. More points give a higher pitch.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        for Ringed { other, points, .. } in sim.events().of() {
            sound.play(CHIME, Some(sim.world().pose(other).pos), 0.9 + points as f32 / 100.0);
        }
    }

    fn pulse(&self, events: &Events) -> Option<Pulse> {
        events.any::<Ringed>().then_some(Pulse::new(Pulse::BOTH, 0.4, 80))
    }

    /// Shows the score. Below it is a prompt to start a new round, or to take a first ring.
    fn draw(&self, frame: &mut Frame<'_>) {
        let world = frame.moment.sim.world();
        let prompts = &frame.viewer.prompts;
        let Score { points, best } = world.resource();
        frame.label(vec3(0.0, 1.39, -3.0), format_args!("Score {points}    Best {best}"));
        let below = vec3(0.0, 1.2, -3.0);
        match rings_left(world) {
            0 => frame.label(below, format_args!("New round: {}", prompts.action(AGAIN))),
            _ if *best == 0 => frame.label(below, format_args!("Take a ring: {}", prompts.grab)),
            _ => {}
        }
    }
}

macro_rules! models {
    ($($name:literal)*) => {
        [$(($name, &include_bytes!(concat!("../assets/models/", $name, ".glb"))[..])),*]
    };
}

fn main() -> std::process::ExitCode {
    let models = models!("cedar" "chochin" "mask" "nobori" "sakura" "taiko" "tanuki" "torii");
    let mut app = App::new::<Wanage>("Wanage");
    for (name, glb) in models {
        app = app.model(name, glb);
    }
    app.scene("stall", "The stall", include_bytes!("../stall.toml"))
        .sound("deliver", include_bytes!("../assets/sounds/deliver.wav"))
        .presenter(&Looks)
        .menu_item(MenuItem::Press("New round", AGAIN))
        .run()
}
