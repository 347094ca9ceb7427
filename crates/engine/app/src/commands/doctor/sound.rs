//! The wording of `doctor`'s finding about sound.

use onigokko_audio::DeviceReport;
use onigokko_document::quoted;

/// Names the device that plays, and the devices that the setting `sound_device` can name.
pub fn describe(report: &DeviceReport) -> String {
    let mut text = match &report.name {
        Some(name) if report.is_default => format!("plays on the default device, {}", quoted(name)),
        Some(name) => format!("plays on {}", quoted(name)),
        None => "plays on the default device".into(),
    };
    if report.is_named_device_missing {
        text += ", because the device in the setting `sound_device` is missing";
    }
    if !report.choices.is_empty() {
        let names = Vec::from_iter(report.choices.iter().map(|name| quoted(name)));
        text += &format!(". The devices are {}", names.join(", "));
    }
    text
}
