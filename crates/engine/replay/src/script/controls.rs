//! Reads the sticks and buttons of an `[[input]]` table, which the player and the guest both have.

use glam::Vec2;
use onigokko_document::{Fault, Table, Value};
use onigokko_world::control::Controls;
use onigokko_world::scene::keys::ValueType;
use onigokko_world::{Action, ActionOptions, Registry};

use super::keys::{AXES, INPUT};
use super::migration;

/// The controls that one table sets. A field is `None` if the table leaves it unchanged.
#[derive(Default)]
pub(super) struct ControlsChange {
    game_stick: Option<Vec2>,
    walk: Option<Vec2>,
    turn: Option<f32>,
    jump: Option<bool>,
    select: Option<bool>,
    grab: [Option<bool>; 2],
    actions: Vec<(Action, bool)>,
}

impl ControlsChange {
    pub fn read(table: &mut Table<'_>, game: &Registry) -> Result<Self, Fault> {
        let controls = game.controls();
        // Select is the button that acts on whatever a hand points at, and each hand has one.
        // Scripts for older releases set these two buttons with fixed keys, which are still read.
        let old_buttons = migration::read_fixed_buttons(table, controls)?;
        let off_hand_select =
            old_buttons.off_hand_select.map(|is_down| (controls.off_hand_select.action, is_down));
        Ok(Self {
            game_stick: match controls.stick {
                Some(stick) => table.optional(stick.name, |value| AXES.read(value))?,
                None => None,
            },
            walk: INPUT.walk.read(table)?,
            turn: INPUT.turn.read(table)?,
            jump: INPUT.jump.read(table)?,
            select: table.optional(controls.select_key, Value::flag)?.or(old_buttons.select),
            grab: [INPUT.grab_left.read(table)?, INPUT.grab_right.read(table)?],
            actions: off_hand_select.into_iter().chain(read_actions(table, game)?).collect(),
        })
    }

    /// Overwrites each of the `held` controls that the table sets.
    pub fn apply(&self, held: &mut Controls) {
        held.game_stick = self.game_stick.unwrap_or(held.game_stick);
        held.walk = self.walk.unwrap_or(held.walk);
        held.turn = self.turn.unwrap_or(held.turn);

        let buttons = &mut held.buttons;
        buttons.jump = self.jump.unwrap_or(buttons.jump);
        buttons.select = self.select.unwrap_or(buttons.select);
        for (is_closed, change) in buttons.grab.iter_mut().zip(self.grab) {
            *is_closed = change.unwrap_or(*is_closed);
        }
        for &(action, is_down) in &self.actions {
            buttons.actions.set(action, is_down);
        }
    }
}

/// Reads each game-defined action that the table presses or releases.
fn read_actions(table: &mut Table<'_>, game: &Registry) -> Result<Vec<(Action, bool)>, Fault> {
    let mut actions = Vec::new();
    for &ActionOptions { action, .. } in game.controls().all_actions() {
        let Some(value) = table.get(action.name) else { continue };
        // A game may have an action called `reset`. A table under that key is the reset command
        // instead.
        let is_reset_command = action.name == INPUT.reset.name && value.is_table();
        if !is_reset_command {
            actions.push((action, value.flag()?));
        }
    }
    Ok(actions)
}
