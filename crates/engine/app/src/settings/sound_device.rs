//! The setting `sound_device`, as the settings file and the menu show it.

use onigokko_audio::DeviceSetting;
use onigokko_document::{Fault, Value, printable, quoted, same_word};

/// A menu row has room for about this many legible characters.
const MAX_MENU_CHARACTERS: usize = 24;

/// Reads `"auto"`, `"default"` or a device's name.
pub fn read(value: Value<'_>) -> Result<DeviceSetting, Fault> {
    Ok(match value.text()? {
        "" => return Err(value.fault("must be \"auto\", \"default\" or the name of a device")),
        word if same_word(word, "auto") => DeviceSetting::Automatic,
        word if same_word(word, "default") => DeviceSetting::SystemDefault,
        name => DeviceSetting::Named(name.into()),
    })
}

/// The setting as a TOML string, which [`read`] accepts.
pub fn to_toml(setting: &DeviceSetting) -> String {
    quoted(match setting {
        DeviceSetting::Automatic => "auto",
        DeviceSetting::SystemDefault => "default",
        DeviceSetting::Named(name) => name,
    })
}

/// The setting as the menu shows it, in English.
pub fn menu_text(setting: &DeviceSetting) -> String {
    match setting {
        DeviceSetting::Automatic => "Automatic".into(),
        DeviceSetting::SystemDefault => "System default".into(),
        DeviceSetting::Named(name) => shortened(&printable(name)),
    }
}

/// Cuts a long name at its start, because names such as "Speakers (USB Audio)" differ at the end.
fn shortened(name: &str) -> String {
    let excess = name.chars().count().saturating_sub(MAX_MENU_CHARACTERS);
    if excess == 0 {
        return name.into();
    }
    format!("…{}", String::from_iter(name.chars().skip(excess)))
}

/// The choice that is `steps` after `current`, wrapping around. The choices are the automatic one,
/// the system's default, and then each of `device_names`.
pub fn cycle(current: &DeviceSetting, steps: i8, device_names: &[String]) -> DeviceSetting {
    let mut choices = vec![DeviceSetting::Automatic, DeviceSetting::SystemDefault];
    for name in device_names {
        // Two devices may share a name. Listing it twice would trap the cycle at the first.
        let choice = DeviceSetting::Named(name.clone());
        if !choices.contains(&choice) {
            choices.push(choice);
        }
    }
    // A device that has been unplugged is not among the choices, and counts as the automatic one.
    let position = choices.iter().position(|choice| choice == current).unwrap_or(0);
    let position = (position as isize + isize::from(steps)).rem_euclid(choices.len() as isize);
    choices.swap_remove(position as usize)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::{Settings, Stored};

    #[test]
    fn the_menu_reaches_every_device_and_each_choice_survives_the_file() {
        let names =
            ["HDMI", "HDMI", "Headphones \"Rift\" (Oculus Virtual Audio)"].map(String::from);
        let mut settings = Settings::default();
        let mut shown = Vec::new();
        for _ in 0..4 {
            settings.sound_device = cycle(&settings.sound_device, 1, &names);
            shown.push(menu_text(&settings.sound_device));
            assert_eq!(
                Settings::default().parse("", settings.text().as_bytes()).unwrap(),
                settings
            );
        }
        assert_eq!(shown, ["System default", "HDMI", "…\" (Oculus Virtual Audio)", "Automatic"]);
        assert!(settings.parse("", b"sound_device = ''").is_err());
    }
}
