//! What every game has.

use crate::activity::{Activity, State};
use crate::physics::{self, Contact, Respawned};
use crate::player::on_foot::{Jumped, OnFoot};
use crate::player::panel::{Panel, Pressed, Wrist};
use crate::player::patrol::Patrol;
use crate::player::teleport::{Teleport, Teleported};
use crate::player::{self, Hurt, Player};
use crate::scene::{Kind, LEVEL, Prefab, Surface};
use crate::space::{Body, Category, Contacts, Motion, Parts, Shape};
use crate::{Game, Pose, PrefabId, Previous, Registry, Scene, Start, Tick, joint, rules, zone};

/// The engine with nothing added: a player who walks among solids and pushes loose ones.
pub struct Sandbox;

impl Game for Sandbox {
    const ID: &str = "sandbox";
    const RULES: u32 = 1;

    fn register(_: &mut Registry) {}

    fn step(tick: &mut Tick<'_>) {
        player::step(tick);
        physics::step(tick);
    }
}

impl Registry {
    /// All that the engine has, and all that `G` adds.
    pub fn of<G: Game>() -> Self {
        let mut game = Self::for_game::<G>();
        components(&mut game);
        events(&mut game);
        kinds(&mut game);
        joint::register(&mut game);
        player::hands::register(&mut game);
        game.state(State::WALK, "walk").state(State::IDLE, "idle");
        game.state(State::GROUNDED, "idle").state(State::AIRBORNE, "idle");
        game.category("block", Category::BLOCK).category("wall", Category::WALL);
        game.category("water", Category::WATER).category("sign", Category::SIGN);
        game.category("player", Category::PLAYER).category("target", Category::TARGET);
        zone::register(&mut game);
        G::register(&mut game);
        // Last, so that a game's own `score` and `phase` come first.
        rules::register(&mut game);
        game
    }
}

fn components(game: &mut Registry) {
    game.runtime_component::<PrefabId>("prefab");
    game.runtime_component::<Pose>("pose");
    game.runtime_component::<Previous>("previous");
    game.runtime_component::<Start>("start");
    game.runtime_component::<Activity>("activity");
    game.runtime_component::<Body>("body");
    game.runtime_component::<Parts>("parts");
    game.runtime_component::<Contacts>("contacts");
    game.runtime_component::<Player>("player");
    game.runtime_component::<Teleport>("teleport");
    game.runtime_component::<Wrist>("wrist");
    game.mover::<OnFoot>("on_foot");
    game.mover::<Patrol>("patrol");
    // A panel that put itself away could never bring anything back.
    game.component::<Panel>("panel").only_on(Prefab::has::<Panel>).always_stays = true;
}

fn events(game: &mut Registry) {
    fn is_player(prefab: &Prefab) -> bool {
        prefab.kind == "player"
    }
    game.event_of::<Jumped>("jumped", |it| is_player(it) || it.has::<OnFoot>())
        .event_of::<Teleported>("teleported", is_player)
        .event::<Hurt>("hurt")
        .event::<Respawned>("respawned")
        .event_of::<Pressed>("pressed", |_| false)
        .event_of::<Contact>("contact", |it| it.motion.is_some());
    game.event_needs("jumped", Scene::has::<OnFoot>)
        .event_needs("teleported", Scene::has::<OnFoot>)
        .event_needs("contact", |scene| rules::EventSources::of(scene).has_contacts());
}

fn kinds(game: &mut Registry) {
    // A scene that lists no player takes the first kind for one.
    game.kind("player", player::kind)
        .kind("block", || Kind::solid(Category::BLOCK, [1.0; 3]))
        .kind("ramp", || Kind::solid(Category::BLOCK, [1.0, 0.5, 2.0]).shaped(Shape::Ramp))
        .kind("wall", || Kind::solid(Category::WALL, [2.0, 1.0, 0.1]).made_of(Surface::Stone))
        .kind("water", || {
            let water = Kind::solid(Category::WATER, [2.0, 0.01, 2.0]).made_of(Surface::Water);
            water.changed(|it| it.look.shadow = false)
        })
        .kind("sign", || Kind::figure("sign", Category::SIGN, [0.7, 1.2, 0.12]))
        .kind("panel", || {
            let panel = Kind::solid(Category::SIGN, [0.26, 0.22, 0.01]).with(Panel::default());
            panel.changed(|it| (it.motion, it.look.visible) = (None, false))
        })
        .kind(LEVEL, || {
            let level = Kind { model: None, ..Kind::scenery("", None) }.shaped(Shape::Mesh);
            level.changed(|it| (it.motion, it.category) = (Some(Motion::Fixed), Category::BLOCK))
        })
        .kind("group", || {
            Kind::solid(Category::WALL, [0.1; 3])
                .changed(|it| (it.motion, it.look.visible) = (None, false))
        })
        .kind("prop", || Kind { model: None, ..Kind::scenery("", None) });
}
