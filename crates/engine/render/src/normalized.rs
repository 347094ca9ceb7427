//! Vulkan's normalized integer formats, which store a fraction in 16 bits.

/// Converts a number from −1 to 1 to Vulkan's 16-bit signed normalized format.
pub fn to_snorm16(value: f32) -> i16 {
    (value * f32::from(i16::MAX)) as i16
}

/// Converts a number from 0 to 1 to Vulkan's 16-bit unsigned normalized format.
pub fn to_unorm16(value: f32) -> u16 {
    (value * f32::from(u16::MAX)).round() as u16
}
