//! The Vulkan and OpenXR validation layers: turning them on, and reading what they print.
//!
//! Both print to standard output, and both announce themselves there. So output that holds both
//! announcements would also hold any complaint.

use anyhow::{Result, ensure};

pub(crate) const OPENXR_LAYER: &str = "XR_APILAYER_LUNARG_core_validation";
pub(crate) const ENVIRONMENT: [(&str, &str); 5] = [
    ("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation"),
    ("VK_KHRONOS_VALIDATION_VALIDATE_SYNC", "true"),
    // Unless told to print, the layer stops as soon as a program has a debug messenger.
    ("VK_KHRONOS_VALIDATION_DEBUG_ACTION", "VK_DBG_LAYER_ACTION_LOG_MSG"),
    // Its announcement is an `info`.
    ("VK_KHRONOS_VALIDATION_REPORT_FLAGS", "error,warn,info"),
    ("XR_CORE_VALIDATION_EXPORT_TYPE", "text"),
];

/// What marks the first line of a complaint.
const COMPLAINTS: [&str; 4] =
    ["Validation Error:", "Validation Warning:", "[VALID_ERROR", "[VALID_WARNING"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layer {
    Vulkan,
    OpenXr,
}

impl Layer {
    /// Whether a program's output shows that this layer was watching it.
    pub fn was_loaded(self, output: &str) -> bool {
        output.contains(match self {
            Self::Vulkan => {
                "Current Enables: VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION"
            }
            Self::OpenXr => "Core Validation Layer is initialized",
        })
    }
}

/// The errors and warnings of both layers in a program's output.
pub fn validation_messages(output: &str) -> Vec<String> {
    let mut messages = Vec::new();
    let mut lines = output.lines().peekable();
    while let Some(line) = lines.next() {
        if !is_complaint(line) {
            continue;
        }
        // Vulkan's gives only an id on the first line, and the reason on the next.
        let reason = lines.next_if(|next| line.contains("MessageID") && next.starts_with("vk"));
        messages.push(reason.map_or_else(|| line.to_owned(), |reason| format!("{line}\n{reason}")));
    }
    messages
}

/// Fails unless a program's output shows that all of `layers` were loaded, and holds no complaint.
pub fn ensure_validated(output: &str, layers: &[Layer]) -> Result<()> {
    for layer in layers {
        ensure!(layer.was_loaded(output), "the {layer:?} validation layer was never loaded");
    }
    let messages = validation_messages(output);
    ensure!(messages.is_empty(), "validation failed:\n{}", messages.join("\n"));
    Ok(())
}

fn is_complaint(line: &str) -> bool {
    COMPLAINTS.iter().any(|mark| line.contains(mark))
}

#[cfg(test)]
mod tests {
    use super::*;

    const BOTH: &[Layer] = &[Layer::Vulkan, Layer::OpenXr];

    // As printed by Debian 13's layers.
    const VULKAN_LOADED: &str = "\
Validation Information: [ WARNING-CreateInstance-status-message ] | MessageID = 0x23dfd876
vkCreateInstance(): Khronos Validation Layer Active:
    Current Enables: VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION.
";
    const OPENXR_LOADED: &str = "\
[2026-12-25 05:52:04][VALID_DEBUG|VUID-CoreValidation-Initialize|xrCreateApiLayerInstance]: \
Core Validation Layer is initialized
XR_ERROR_FUNCTION_UNSUPPORTED: xrGetInstanceProcAddr(name = \"xrCreateHandTrackerEXT\")
";
    const VULKAN_ERROR: &str = "\
Validation Error: [ VUID-VkPhysicalDeviceProperties2-sType-sType ] | MessageID = 0x39d10d9c
vkGetPhysicalDeviceProperties2(): pProperties->sType must be \
VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2.";
    const OPENXR_ERROR: &str = "\
[2026-12-25 05:52:04][VALID_ERROR|VUID-xrGetSystem-getInfo-parameter|xrGetSystem]: \
Command xrGetSystem param getInfo is invalid";

    #[test]
    fn complaints_are_picked_out_with_their_reasons() {
        let output =
            format!("{VULKAN_LOADED}{VULKAN_ERROR}\nObjects: 1\n{OPENXR_LOADED}{OPENXR_ERROR}\n");
        assert_eq!(validation_messages(&output), [VULKAN_ERROR, OPENXR_ERROR]);
        assert!(ensure_validated(&output, BOTH).is_err());
    }

    #[test]
    fn announcements_are_not_complaints() {
        ensure_validated(&format!("{VULKAN_LOADED}{OPENXR_LOADED}"), BOTH).unwrap();
    }

    #[test]
    fn the_silence_of_a_layer_that_was_not_loaded_proves_nothing() {
        assert!(ensure_validated(VULKAN_LOADED, BOTH).is_err());
        assert!(ensure_validated(OPENXR_LOADED, BOTH).is_err());
    }
}
