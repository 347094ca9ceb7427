//! Reads the bindings in settings files that earlier releases wrote.

use onigokko_document::{Fault, Table};
use onigokko_world::ControlScheme;

use super::controls::Named;
use super::jobs::{Binding, Job};

/// Updates `bindings` from the legacy keys of a device's table in the settings file. Release
/// 2822715 wrote the same four keys for every game, and `old_keys` lists them.
///
/// The first two set the controls of the main hand's and the off hand's select buttons. `recall`
/// and `drive` are accepted and ignored, because the engine has no such buttons.
///
/// If the game uses one of these keys for a binding of its own, the key is skipped here, and read
/// with the game's bindings.
pub(super) fn read_fixed_buttons<C: Named>(
    table: &mut Table<'_>,
    scheme: &ControlScheme,
    bindings: &mut [Binding<C>],
) -> Result<(), Fault> {
    let off_hand_select = Job::Action(scheme.off_hand_select.action);
    let old_keys = [
        ("throw", Some(Job::Select)),
        ("attack", Some(off_hand_select)),
        ("recall", None),
        ("drive", None),
    ];

    for (key, job) in old_keys {
        // `peek` does not mark the key as known, so a legacy key is never suggested as the fix for
        // a typo. `require`, below, marks only the legacy keys that the file really has.
        if table.peek(key).is_none() || bindings.iter().any(|binding| binding.key == key) {
            continue;
        }
        let value = table.require(key)?;
        if let Some(binding) = bindings.iter_mut().find(|binding| Some(binding.job) == job) {
            binding.control = value.choice(C::NAMED)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use crate::settings::{Settings, Stored};

    #[test]
    fn any_game_reads_the_fixed_buttons() {
        let old = "[controllers]\nthrow = 'main_grip'\nattack = 'other_b'\nrecall = 'main_b'\ndrive = 'other_grip'
            [gamepad]\nthrow = 'B'\nselect = 'LT'\nattack = 'X'
            [keyboard]\nrecall = 'R'\ndrive = ['Left', 'Right', 'Down', 'Up']";
        let new = "[controllers]\nselect = 'main_grip'\nother_select = 'other_b'\n[gamepad]\nselect = 'LT'";
        let [old, new] =
            [old, new].map(|text| Settings::default().parse("", text.as_bytes()).unwrap());
        assert_eq!(old, new);
        assert_ne!(old, Settings::default());
    }
}
