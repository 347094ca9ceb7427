//! Says how to throw, ring the bell and drive on the device that the player is using.

use std::sync::Arc;

use onigokko_engine::present::{Device, Prompts};
use onigokko_sim::controls::{ATTACK, RECALL};

/// A sentence that says how to throw on the player's current device.
pub(super) fn throw(prompts: &Prompts) -> Arc<str> {
    let control = &prompts.press;
    match prompts.device {
        Device::Controllers(_) => sentence(prompts, "how-throw-hands", control),
        Device::Pointer(_) => sentence(prompts, "how-throw-pointer", control),
        Device::Gamepad => sentence(prompts, "how-throw-gamepad", control),
        Device::Keyboard => sentence(prompts, "control-alone", control),
    }
}

/// A sentence that says how to ring the bell on the player's current device.
pub(super) fn ring(prompts: &Prompts) -> Arc<str> {
    let control = prompts.action(ATTACK);
    match prompts.device {
        Device::Controllers(_) => sentence(prompts, "how-attack-hands", control),
        Device::Pointer(_) => {
            sentence(prompts, "how-attack-pointer", &prompts.messages.get("bell"))
        }
        Device::Gamepad => sentence(prompts, "how-press", control),
        Device::Keyboard => sentence(prompts, "control-alone", control),
    }
}

/// A sentence that says how to drive the car, and how to return it to its start, on the player's
/// current device.
pub(super) fn drive(prompts: &Prompts) -> Arc<str> {
    // These are message ids. The message `control-alone` gives just the name of the control.
    let (how_id, recall_id) = match prompts.device {
        Device::Controllers(_) => ("how-drive-hands", "control-alone"),
        Device::Pointer(_) => ("how-drive-pointer", "how-recall-pointer"),
        Device::Gamepad => ("how-drive-gamepad", "control-alone"),
        Device::Keyboard => ("control-alone", "control-alone"),
    };
    let how = sentence(prompts, how_id, &prompts.stick);
    let recall = sentence(prompts, recall_id, prompts.action(RECALL));
    prompts.messages.with("hint-drive", &[("how", (&*how).into()), ("recall", (&*recall).into())])
}

/// The message `id`, with the name of a control and the off hand's side filled in.
fn sentence(prompts: &Prompts, id: &str, control: &str) -> Arc<str> {
    let side = &*prompts.off_hand_side;
    prompts.messages.with(id, &[("control", control.into()), ("side", side.into())])
}
