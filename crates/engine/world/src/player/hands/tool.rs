//! Lets a hand use what it holds, with its trigger.

use serde::{Deserialize, Serialize};

use super::grab::Grab;
use super::state::{Hands, Side};
use crate::{Id, Tick};

/// The event sent when the trigger of the hand that holds an object goes down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Used {
    /// The object.
    pub id: Id,
    /// The hand that holds it.
    pub hand: Side,
}

/// The event sent when that trigger comes up again, or the hand lets go.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Unused {
    /// The object.
    pub id: Id,
    /// The hand that held it.
    pub hand: Side,
}

/// Starts and ends each hand's use of its object. A trigger that is in use is hidden from later
/// systems, so that it does nothing else.
pub(super) fn step(tick: &mut Tick<'_>, hands: &mut Hands) {
    let off_hand_trigger = tick.scene.registry.controls().off_hand_select.action;
    for hand in [Side::Right, Side::Left] {
        let [is_down, was_pressed] =
            [tick.intent.controls.buttons, tick.intent.pressed].map(|buttons| match hand {
                Side::Right => buttons.select,
                Side::Left => buttons.actions.has(off_hand_trigger),
            });
        let grip = &mut hands.0[hand as usize];
        let held = grip.hold.map(|hold| hold.id);

        if let Some(id) = grip.using.filter(|&id| !is_down || held != Some(id)) {
            grip.using = None;
            tick.events.push(Unused { id, hand });
            let is_still_used = hands.0.iter().any(|grip| grip.using == Some(id));
            tick.world.update(id, |grab: &mut Grab| grab.in_use = is_still_used);
        } else if let Some(id) = held.filter(|_| was_pressed) {
            grip.using = Some(id);
            grip.is_trigger_taken = true;
            tick.events.push(Used { id, hand });
            tick.world.update(id, |grab: &mut Grab| grab.in_use = true);
        }

        // The trigger stays hidden until it is released, even if the object is dropped first.
        let grip = &mut hands.0[hand as usize];
        grip.is_trigger_taken &= is_down;
        match hand {
            _ if !grip.is_trigger_taken => {}
            Side::Right => tick.intent.consume_select(),
            Side::Left => tick.intent.consume_action(off_hand_trigger),
        }
    }
}
