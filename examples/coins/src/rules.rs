//! Walk into a coin to collect it. A button lays another in front of you.

use onigokko_engine::glam::Vec3;
use onigokko_engine::scene::{Color, Kind, Knob, Tune, Unit};
use onigokko_engine::space::{Category, Shape};
use onigokko_engine::{Action, Game, Id, Pose, Registry, StatusValues, Tick, physics, player};
use serde::{Deserialize, Serialize};

const LAY: Action = Action { name: "lay", controllers: "other_a", gamepad: "B", keyboard: "Q" };

#[derive(Clone, Default, Serialize, Deserialize)]
struct Coin {
    worth: f32,
}

/// What a scene can set, as in `coin = { worth = 5 }`.
impl Tune for Coin {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![("worth", Unit::Plain, &mut self.worth)]
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Score(pub f32);

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Collected {
    pub id: Id,
    pub pos: Vec3,
}

pub struct Coins;

impl Game for Coins {
    const ID: &str = "coins";
    const RULES: u32 = 1;

    fn register(game: &mut Registry) {
        game.component::<Coin>("coin").traced();
        game.resource::<Score>("score").event::<Collected>("collected").action(LAY);
        game.status("score", StatusValues::Count, |world, _| {
            Some(world.resource::<Score>().0.into())
        });
        game.kind("coin", || {
            let disc = Kind::solid(Category::TARGET, [0.4, 0.05, 0.4]).shaped(Shape::Cylinder);
            disc.with(Coin { worth: 1.0 }).changed(|coin| {
                coin.motion = None;
                coin.look.color = Some(Color::GOLD);
            })
        });
    }

    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        physics::step(tick);
        lay(tick);
        collect(tick);
    }
}

fn lay(tick: &mut Tick<'_>) {
    if tick.intent.pressed.actions.has(LAY)
        && let Some(coin) = tick.scene.find("coin")
    {
        let ahead = Pose::new(Vec3::NEG_Z * 2.0, 0.0, 0.0);
        tick.spawn(coin, tick.world.pose(Id::PLAYER) * ahead);
    }
}

fn collect(Tick { world, events, .. }: &mut Tick<'_>) {
    for (id, coin) in world.all::<Coin>() {
        let pos = world.pose(id).pos;
        if pos.distance(world.pose(Id::PLAYER).pos) < 0.5 {
            world.resource_mut::<Score>().0 += coin.worth;
            world.despawn(id);
            events.push(Collected { id, pos });
        }
    }
}
