//! The lights that a file places, from `KHR_lights_punctual`.

use glam::Vec3;

/// A light in a model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// The position in model space.
    pub position: Vec3,
    /// The direction in which the light shines.
    pub direction: Vec3,
    /// The linear colour, with each channel at most 1.
    pub color: Vec3,
    /// If the exporter follows glTF, this is in candela, or in lux for a directional light.
    pub intensity: f32,
    /// How far the light reaches, in metres.
    pub range: Option<f32>,
    /// The type of light.
    pub beam: Beam,
}

/// glTF's types of light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Beam {
    /// Shines in all directions.
    Point,
    /// Shines in a cone. The angles from its axis, in radians, are where it starts to fade and
    /// where it ends.
    Spot([f32; 2]),
    /// Shines with parallel rays, like the sun.
    Directional,
}
