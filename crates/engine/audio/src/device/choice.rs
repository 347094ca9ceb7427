//! Chooses which sound device to play on.

/// The ids of the outputs that streaming software adds to a Linux sound server: WiVRn's, and ALVR's.
const STREAMED_HEADSET_IDS: [&str; 2] = ["wivrn.sink", "ALVR Audio"];

/// The player's choice of sound device.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum DeviceSetting {
    /// The headset's device if there is one, and otherwise the system's default.
    #[default]
    Automatic,
    /// The system's default device, even in a headset.
    SystemDefault,
    /// The device with this name or id. While it is missing, this acts as [`Self::Automatic`].
    Named(String),
}

/// What is known about the headset's sound device.
#[derive(Debug, Clone, Default, PartialEq)]
pub enum HeadsetDevice {
    /// The game is not playing in a headset.
    #[default]
    NoHeadset,
    /// The headset's runtime does not say which device is the headset's.
    Unknown,
    /// The runtime's id for the headset's device.
    Id(String),
}

/// Everything that decides which device to play on, apart from which devices exist.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Preference {
    pub setting: DeviceSetting,
    pub headset: HeadsetDevice,
}

/// An output device that the system lists.
#[derive(Debug, Clone, PartialEq)]
pub struct ListedDevice {
    /// A sink's name on Linux, or an endpoint's id on Windows.
    pub id: String,
    /// The name that the system's sound settings show.
    pub name: String,
}

impl Preference {
    /// Returns the one of `devices` to play on, or `None` for the system's default device.
    pub fn choose<'a>(&self, devices: &'a [ListedDevice]) -> Option<&'a ListedDevice> {
        let headsets_device = || devices.iter().find(|device| self.headset.matches(device));
        match &self.setting {
            DeviceSetting::Automatic => headsets_device(),
            DeviceSetting::SystemDefault => None,
            DeviceSetting::Named(name) => {
                devices.iter().find(|device| device.is_called(name)).or_else(headsets_device)
            }
        }
    }
}

impl ListedDevice {
    /// Whether `name` is this device's name or id, ignoring case.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name) || self.id.eq_ignore_ascii_case(name)
    }
}

impl HeadsetDevice {
    /// Whether `device` is the headset's.
    fn matches(&self, device: &ListedDevice) -> bool {
        match self {
            Self::NoHeadset => false,
            Self::Unknown => STREAMED_HEADSET_IDS.contains(&device.id.as_str()),
            // OpenXR does not fix the id's form. It may be Windows' endpoint id, only the GUID at
            // the end of that, or a device path with the endpoint id inside it.
            Self::Id(id) => {
                let runtimes_id = id.to_ascii_lowercase();
                let systems_id = device.id.to_ascii_lowercase();
                runtimes_id.contains(&systems_id) || systems_id.ends_with(&runtimes_id)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::DeviceSetting::{Automatic, Named, SystemDefault};
    use super::HeadsetDevice::{Id, NoHeadset, Unknown};
    use super::*;

    fn chosen(setting: DeviceSetting, headset: HeadsetDevice) -> Option<String> {
        let devices = [
            ("{0.0.0.00000000}.{11-aa}", "Speakers"),
            ("{0.0.0.00000000}.{22-bb}", "Link"),
            ("wivrn.sink", "WiVRn"),
        ];
        let devices = devices.map(|(id, name)| ListedDevice { id: id.into(), name: name.into() });
        Preference { setting, headset }.choose(&devices).map(|device| device.name.clone())
    }

    #[test]
    fn the_runtimes_device_is_found_by_any_form_of_its_id() {
        let path = r"\\?\SWD#MMDEVAPI#{0.0.0.00000000}.{22-bb}#{e6327cad}";
        for id in ["{0.0.0.00000000}.{22-bb}", "{22-BB}", path] {
            assert_eq!(chosen(Automatic, Id(id.into())).as_deref(), Some("Link"), "{id}");
        }
        assert_eq!(chosen(Automatic, Id("{33-cc}".into())), None);
    }

    #[test]
    fn a_streamed_headsets_sink_is_chosen_only_in_a_headset() {
        assert_eq!(chosen(Automatic, Unknown).as_deref(), Some("WiVRn"));
        assert_eq!(chosen(Automatic, NoHeadset), None);
    }

    #[test]
    fn the_setting_comes_before_the_headset_unless_its_device_is_missing() {
        assert_eq!(chosen(SystemDefault, Unknown), None);
        assert_eq!(chosen(Named("speakers".into()), Unknown).as_deref(), Some("Speakers"));
        assert_eq!(chosen(Named("wivrn.sink".into()), NoHeadset).as_deref(), Some("WiVRn"));
        assert_eq!(chosen(Named("unplugged".into()), Unknown).as_deref(), Some("WiVRn"));
        assert_eq!(chosen(Named("unplugged".into()), NoHeadset), None);
    }
}
