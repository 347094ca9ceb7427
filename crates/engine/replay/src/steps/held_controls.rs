//! Reads the table of a `hold` step, whose keys are the sticks and the buttons of the game.

use glam::Vec2;
use onigokko_document::{Fault, Value};
use onigokko_world::control::Controls;
use onigokko_world::player::guest::Seat;
use onigokko_world::scene::keys::{Flag, KeySchema, Number, Numbers, Schema, ValueType};
use onigokko_world::{Registry, key_table};

pub const KEY: &str = "hold";
const AXES: Numbers = Numbers(-1.0..=1.0);

key_table! {
    /// The table of a `hold` step, apart from the game's own controls.
    const HELD: HeldKeys = "held_controls" {
        /// The walk stick's position as [right, forward], each from -1 to 1
        walk: Vec2 = AXES,
        /// The turn stick's position, from -1 (left) to 1 (right)
        turn: f32 = Number(-1.0..=1.0),
        /// Whether the jump button is down
        jump: bool = Flag,
        /// Whether the second player holds these controls, instead of the first
        guest: bool = Flag,
    }
}

pub fn schema(game: &Registry) -> KeySchema {
    let controls = game.controls();
    let stick = controls.stick.map(|stick| {
        KeySchema::new(stick.name, ValueType::<Vec2>::schema(&AXES), "The game's stick")
    });
    let actions = controls.all_actions().map(|options| options.action.name);
    let buttons = actions
        .chain([controls.select_key])
        .map(|name| KeySchema::new(name, Schema::Flag, "Whether this button is down"));
    let table = HELD.schema().with(stick.into_iter().chain(buttons));
    KeySchema::new(KEY, table.into(), "Holds these sticks and buttons for `seconds`, and lets go")
}

/// Returns the controls, and the seat that holds them.
pub fn read(value: Value<'_>, game: &Registry) -> Result<(Controls, Seat), Fault> {
    let scheme = game.controls();
    value.table(|table| {
        let mut controls = Controls::default();
        HELD.walk.update(table, &mut controls.walk)?;
        HELD.turn.update(table, &mut controls.turn)?;
        HELD.jump.update(table, &mut controls.buttons.jump)?;
        if let Some(stick) = scheme.stick {
            let position = table.optional(stick.name, |value| AXES.read(value))?;
            controls.game_stick = position.unwrap_or_default();
        }
        controls.buttons.select = table.optional(scheme.select_key, Value::flag)?.unwrap_or(false);
        for options in scheme.all_actions() {
            let is_down = table.optional(options.action.name, Value::flag)?.unwrap_or(false);
            controls.buttons.actions.set(options.action, is_down);
        }
        let is_the_guest = HELD.guest.read(table)?.unwrap_or(false);
        Ok((controls, if is_the_guest { Seat::Guest } else { Seat::Player }))
    })
}
