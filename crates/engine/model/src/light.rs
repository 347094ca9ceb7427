//! The lights that a file places, from `KHR_lights_punctual`.

use glam::Vec3;

/// A light in a model.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Light {
    /// In the model.
    pub position: Vec3,
    /// The way that it shines.
    pub direction: Vec3,
    /// Linear, and at most 1.
    pub color: Vec3,
    /// In candela, or in lux for the sun, if the exporter kept to glTF.
    pub intensity: f32,
    /// In metres.
    pub range: Option<f32>,
    /// Where its light goes.
    pub beam: Beam,
}

/// glTF's types of light.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Beam {
    /// Every way.
    Point,
    /// In a cone: the radians from its axis at which it starts to fade, and at which it ends.
    Spot([f32; 2]),
    /// From far away, as the sun.
    Directional,
}
