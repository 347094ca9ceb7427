//! Registers the components, events and entity kinds that the engine gives to every game.

use crate::activity::{Activity, State};
use crate::navigation::RouteBlocker;
use crate::physics::{self, Contact, Respawned};
use crate::player::on_foot::{Jumped, OnFoot};
use crate::player::panel::{Panel, Pressed, Wrist};
use crate::player::patrol::Patrol;
use crate::player::teleport::{Teleport, Teleported};
use crate::player::{self, Hurt, Player};
use crate::rules::zone;
use crate::scene::{Kind, LEVEL, Prefab, Surface};
use crate::space::{Body, Category, Contacts, Motion, Parts, Shape};
use crate::{
    Game, Pose, PrefabId, Previous, Registry, Scene, Start, Tick, attachment, joint, rules,
};

/// A game with no rules of its own. The player walks among solids and pushes the dynamic ones.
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
    /// Creates the registry for the game `G`: the engine's built-ins, plus whatever `G` registers.
    pub fn of<G: Game>() -> Self {
        let mut game = Self::empty(G::ID, G::RULES, G::step);
        register_components(&mut game);
        register_events(&mut game);
        register_kinds(&mut game);
        attachment::register(&mut game);
        joint::register(&mut game);
        player::hands::register(&mut game);
        player::climb::register(&mut game);
        player::guest::register(&mut game);
        register_states(&mut game);
        register_categories(&mut game);
        zone::register(&mut game);

        G::register(&mut game);

        // Scene rules come last, so that a game's own `score` and `phase` take priority over
        // theirs.
        rules::register(&mut game);
        game
    }
}

/// Registers each built-in state with the animation that it plays.
fn register_states(game: &mut Registry) {
    game.state(State::WALK, "walk");
    game.state(State::IDLE, "idle");
    game.state(State::GROUNDED, "idle");
    game.state(State::AIRBORNE, "idle");
}

/// Registers the names by which scenes refer to the built-in collision categories.
fn register_categories(game: &mut Registry) {
    game.category("block", Category::BLOCK);
    game.category("wall", Category::WALL);
    game.category("water", Category::WATER);
    game.category("sign", Category::SIGN);
    game.category("player", Category::PLAYER);
    game.category("target", Category::TARGET);
}

/// Registers the engine's components. A *runtime* component has no key of its own in scenes, so
/// only the last three can be switched on or tuned by name.
fn register_components(game: &mut Registry) {
    game.runtime_component::<PrefabId>("prefab");
    game.runtime_component::<Pose>("pose");
    game.runtime_component::<Previous>("previous");
    game.runtime_component::<Start>("start");
    game.runtime_component::<Activity>("activity");
    game.runtime_component::<Body>("body");
    game.runtime_component::<Parts>("parts");
    game.runtime_component::<Contacts>("contacts");
    game.runtime_component::<Player>("player");
    game.runtime_component::<RouteBlocker>("route_blocker");
    game.runtime_component::<Teleport>("teleport");
    game.runtime_component::<Wrist>("wrist");
    game.mover::<OnFoot>("on_foot");
    game.mover::<Patrol>("patrol");
    // Panels stay when the scene is cleared, so that one of their keys can bring it back.
    game.component::<Panel>("panel").only_on(Prefab::has::<Panel>).always_stays = true;
}

/// Registers the engine's events. `event_of` says which entities an event can involve, and
/// `event_needs` says what a scene must have for the event to occur. Both are used to refuse
/// conditions that could never hold.
fn register_events(game: &mut Registry) {
    fn is_player(prefab: &Prefab) -> bool {
        prefab.kind == "player"
    }

    game.event_of::<Jumped>("jumped", |prefab| is_player(prefab) || prefab.has::<OnFoot>());
    game.event_of::<Teleported>("teleported", is_player);
    game.event::<Hurt>("hurt");
    game.event::<Respawned>("respawned");
    // A key press names no entity.
    game.event_of::<Pressed>("pressed", |_| false);
    game.event_of::<Contact>("contact", |prefab| prefab.motion.is_some());

    game.event_needs("jumped", Scene::has::<OnFoot>);
    game.event_needs("teleported", Scene::has::<OnFoot>);
    game.event_needs("contact", |scene| rules::EventSources::of(scene).has_contacts());
}

/// Registers the built-in kinds, which are the presets that an entity's `kind` key can name. Sizes
/// are in metres.
fn register_kinds(game: &mut Registry) {
    // The player must be first: a scene that lists no player gets one of the first kind.
    game.kind("player", player::kind);
    game.kind("block", || Kind::solid(Category::BLOCK, [1.0; 3]));
    game.kind("ramp", || Kind::solid(Category::BLOCK, [1.0, 0.5, 2.0]).shaped(Shape::Ramp));
    game.kind("wall", || Kind::solid(Category::WALL, [2.0, 1.0, 0.1]).made_of(Surface::Stone));
    game.kind("water", || {
        let water = Kind::solid(Category::WATER, [2.0, 0.01, 2.0]).made_of(Surface::Water);
        water.changed(|prefab| prefab.look.shadow = false)
    });
    game.kind("sign", || Kind::figure("sign", Category::SIGN, [0.7, 1.2, 0.12]));
    game.kind("panel", || {
        let panel = Kind::solid(Category::SIGN, [0.26, 0.22, 0.01]).with(Panel::default());
        panel.changed(hide_and_remove_body)
    });
    game.kind(LEVEL, || {
        // Levels and props have no built-in model, so the empty name is a placeholder.
        let level = Kind { model: None, ..Kind::scenery("", None) }.shaped(Shape::Mesh);
        level.changed(|prefab| {
            prefab.motion = Some(Motion::Fixed);
            prefab.category = Category::BLOCK;
        })
    });
    game.kind("group", || Kind::solid(Category::WALL, [0.1; 3]).changed(hide_and_remove_body));
    game.kind("prop", || Kind { model: None, ..Kind::scenery("", None) });
}

fn hide_and_remove_body(prefab: &mut Prefab) {
    prefab.motion = None;
    prefab.look.visible = false;
}
