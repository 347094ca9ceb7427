//! The game's entity kinds. A kind is only a preset: a scene can override everything that it sets.

use serde::{Deserialize, Serialize};

use crate::behaviour::bell::Bell;
use crate::behaviour::car::Car;
use crate::behaviour::cargo::{Lends, Offering};
use crate::behaviour::flame::Flame;
use crate::behaviour::follow::Follow;
use crate::behaviour::health::Health;
use crate::behaviour::nature::Nature;
use crate::behaviour::spirit::{Reaction, Spirit};
use crate::behaviour::thrower::Thrower;
use crate::behaviour::wander::Wander;
use crate::player::guest::Avatar;
use crate::player::hands::Grab;
use crate::scene::{Color, Fit, Kind, Light};
use crate::space::{Category, Shape};
use crate::{Registry, category, player};

/// Marks an entity whose front face shows the state of the night.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Scoreboard;

/// Marks an entity that the player can strike to end a gathering early.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Gong;

/// Marks an entity on which three charms are offered between watches.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct CharmRack;

/// Registers every `kind` that a scene can name. Each array is a default size in metres.
pub(crate) fn register(game: &mut Registry) {
    game.runtime_component::<Gong>("gong");
    game.runtime_component::<CharmRack>("charm_rack");
    game.runtime_component::<Scoreboard>("scoreboard");
    game.kind("player", || player::kind().with(Thrower::default()).with(Bell::default()))
        .kind("target", || {
            Kind::figure("target", Category::TARGET, [0.5, 1.3, 0.12]).with(Health::BRITTLE)
        })
        .kind("car", car)
        .kind("oni", oni)
        .kind("chaser", || spirit(Reaction::Chase, Color::RED))
        .kind("scared", || spirit(Reaction::Flee, Color::BLUE))
        .kind("walker", || wanderer("tanuki", Nature::Tanuki, &[]))
        .kind("flyer", || wanderer("crow", Nature::Crow, &[Category::WATER]))
        .kind("ghost", || wanderer("ghost", Nature::Ghost, &[Category::WATER, Category::WALL]))
        .kind("table", || {
            scenery("table", [3.0, 0.9, 2.0]).changed(|kind| kind.category = Category::BLOCK)
        })
        .kind("offering_box", || {
            scenery("offering_box", [1.0, 0.65, 0.6]).with(Offering::default())
        })
        .kind("board", || scenery("board", [2.6, 2.6, 0.2]).with(Scoreboard))
        .kind("gong", || scenery("gong", [1.0, 1.7, 0.2]).with(Gong))
        .kind("charm_rack", || scenery("charm_rack", [2.4, 2.2, 0.16]).with(CharmRack))
        .kind("edge", || {
            Kind::solid(category::EDGE, [2.0, 8.0, 0.3]).changed(|kind| kind.look.visible = false)
        })
        .kind("torii", || Kind::scenery("torii", None))
        .kind("path", || Kind::scenery("path", None))
        .kind("hall", || scenery("hall", [6.0, 3.0, 4.0]))
        .kind("fence", || scenery("fence", [2.0, 1.0, 0.1]))
        .kind("lantern", lantern)
        .kind("pine", || scenery("pine", [0.4, 3.0, 0.4]).shaped(Shape::Cylinder))
        .kind("sakura", || scenery("sakura", [0.4, 2.0, 0.4]).shaped(Shape::Cylinder))
        .kind("rock", || scenery("rock", [0.7, 0.5, 0.7]).shaped(Shape::Cylinder));
}

/// A fixed, solid kind that is drawn with the built-in `model`.
fn scenery(model: &'static str, size: [f32; 3]) -> Kind {
    Kind::scenery(model, Some(size))
}

/// The `car` kind: a toy car that the player can drive and pick up.
fn car() -> Kind {
    let figure = Kind::figure("car", category::CAR, [0.16, 0.14, 0.3]);
    Kind { fit: Fit::Length, sized_by_model: true, ..figure }
        .moved_by(Car::default())
        .with(Grab::default())
        .with(Avatar { distance: 0.75, height: 0.24, chase: true })
}

/// The `oni` kind: an ogre that follows the player, and that balls can defeat.
fn oni() -> Kind {
    let figure = Kind::figure("oni", category::ONI, [1.0, 1.5, 1.0]).shaped(Shape::Capsule);
    figure.moved_by(Follow::default()).with(Health::default())
}

/// A glowing spirit that either chases the player or flees.
fn spirit(reaction: Reaction, color: Color) -> Kind {
    let figure = Kind::figure("spirit", category::SPIRIT, [0.3, 0.35, 0.3]).shaped(Shape::Capsule);
    figure.moved_by(Spirit::new(reaction)).changed(|kind| {
        kind.look.color = Some(color);
        kind.look.light = Some(Light { color, strength: 1.0, range: 3.0, height: 0.15 });
    })
}

/// A creature that hops about, and passes through the categories in `passes`. A car that bumps it
/// has its load changed to balls of type `nature`.
fn wanderer(model: &'static str, nature: Nature, passes: &'static [Category]) -> Kind {
    let figure = Kind { passes, ..Kind::figure(model, category::WANDERER, [0.4; 3]) };
    figure.shaped(Shape::Cylinder).moved_by(Wander::default()).with(Lends(nature))
}

/// The `lantern` kind: a lit stone lantern, which the player defends.
fn lantern() -> Kind {
    let stone = scenery("lantern", [0.5, 1.5, 0.5]).shaped(Shape::Cylinder);
    stone.with(Flame::default()).changed(|kind| kind.look.light = Some(Light::default()))
}
