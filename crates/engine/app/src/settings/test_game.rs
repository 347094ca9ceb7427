//! A game for tests, which uses every option of a control scheme.
#![cfg(test)]

use onigokko_world::{Action, ActionOptions, Game, Registry, Stick, Tick};

use super::Settings;

pub const PUNCH: Action =
    Action { name: "punch", controllers: "other_trigger", gamepad: "X", keyboard: "Right_click" };
pub const DIG: Action = Action { name: "dig", controllers: "main_b", gamepad: "Y", keyboard: "R" };
const FLY: Stick = Stick {
    name: "fly",
    label: "Fly",
    direction_labels: ["Bank left", "Bank right", "Dive", "Climb"],
    controllers: "other_grip",
    gamepad: "LB",
    keyboard: ["Left", "Right", "Down", "Up"],
};

struct TestGame;

impl Game for TestGame {
    const ID: &str = "test";
    const RULES: u32 = 1;

    fn register(game: &mut Registry) {
        let punch = ActionOptions::new(PUNCH).in_settings_as("fist").pressed_by_shaking();
        game.name_select("fire", "Fire").off_hand_select(punch).action(DIG).stick(FLY);
    }

    fn step(_: &mut Tick<'_>) {}
}

/// The game's default settings.
pub fn settings() -> Settings {
    Settings::for_game(Registry::of::<TestGame>().controls())
}

/// The game's settings after reading `text`.
pub fn settings_with(text: &str) -> Settings {
    super::Stored::parse(&settings(), "", text.as_bytes()).unwrap()
}
