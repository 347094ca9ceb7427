//! "Daruma-san ga koronda", or statues: an oni that moves only while nobody is looking.

use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::math::{turn_between, yaw_of};
use onigokko_sim::scene::keys::Field;
use onigokko_sim::scene::{Tune, Unit};
use onigokko_sim::{Game, Onigokko, Registry, Tick, World};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Statue {
    /// How far to each side of the gaze it counts as seen.
    seen_within: f32,
    /// The speed that it had, while it is frozen.
    frozen_from: Option<f32>,
}

impl Default for Statue {
    fn default() -> Self {
        Self { seen_within: 45_f32.to_radians(), frozen_from: None }
    }
}

/// What a scene can set, as in `statue = { seen_within = 20 }`.
impl Tune for Statue {
    const HELP: &str = "It moves only while the player is not looking at it";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("seen_within", Unit::Degrees, &mut self.seen_within)
                .help("The player sees it within this angle of their gaze"),
        ]
    }
}

/// Onigokko's rules, with one component and one system more.
pub struct Daruma;

impl Game for Daruma {
    const ID: &str = "daruma";
    const RULES: u32 = Onigokko::RULES + 2;

    fn register(game: &mut Registry) {
        Onigokko::register(game);
        game.component::<Statue>("statue").traced();
    }

    fn step(tick: &mut Tick<'_>) {
        Onigokko::step(tick);
        freeze_what_is_seen(tick.world);
    }
}

/// Stops each statue that the player is facing, and gives the others their speed back.
fn freeze_what_is_seen(world: &mut World) {
    let head = world.player().world_from_head();
    for (id, mut statue) in world.all::<Statue>() {
        let bearing = yaw_of(world.pose(id).spot() - head.spot());
        let is_seen = turn_between(head.yaw(), bearing).abs() <= statue.seen_within;
        world.update(id, |follow: &mut Follow| {
            let speed = statue.frozen_from.unwrap_or(follow.speed);
            statue.frozen_from = is_seen.then_some(speed);
            follow.speed = if is_seen { 0.0 } else { speed };
        });
        world.set(id, statue);
    }
}
