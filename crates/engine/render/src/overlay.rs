//! The vertex format for unlit triangles: panels, rays and particles.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use onigokko_gpu::vk::Format;

/// How an overlay triangle is filled.
#[derive(Debug, Clone, Copy)]
pub enum Fill {
    /// The vertex colour alone.
    Solid,
    /// The vertex colour, multiplied by the atlas's coverage at this position in texels.
    Atlas(Vec2),
    /// A soft spot, which fades from full strength at the origin to nothing at a distance of 1.
    Glow(Vec2),
}

/// A vertex of an unlit triangle, such as those of text and panels.
#[repr(C)]
#[derive(Debug, Clone, Copy, Pod, Zeroable)]
pub struct OverlayVertex {
    position: [f32; 3],
    uv: [f32; 2],
    color: [f32; 4],
    fill: u32,
}

impl OverlayVertex {
    pub(crate) const ATTRIBUTES: &[(Format, u32)] = &[
        (Format::R32G32B32_SFLOAT, 12),
        (Format::R32G32_SFLOAT, 8),
        (Format::R32G32B32A32_SFLOAT, 16),
        (Format::R32_UINT, 4),
    ];

    /// Creates a vertex of the hidden-area mesh, which covers the part of a view that the lens does
    /// not show. `clip` is its position in clip space. The mesh needs no fill, so that field holds
    /// the index of the view that the vertex belongs to.
    pub(crate) fn hidden(clip: Vec2, view: u32) -> Self {
        Self { position: clip.extend(0.0).into(), uv: [0.0; 2], color: [0.0; 4], fill: view }
    }

    /// Multiplies the vertex's colour by `brightness`. Its alpha is kept, so that it still hides
    /// whatever is behind it.
    pub fn darken(&mut self, brightness: f32) {
        for channel in &mut self.color[..3] {
            *channel *= brightness;
        }
    }

    /// Creates a vertex at a world position. `color` has premultiplied alpha, so a colour with zero
    /// alpha is additive.
    pub fn new(position: Vec3, color: Vec4, fill: Fill) -> Self {
        // The numbers must match the `FILL_` constants in `overlay.wgsl`.
        let (fill, uv) = match fill {
            Fill::Solid => (0, Vec2::ZERO),
            Fill::Atlas(uv) => (1, uv),
            Fill::Glow(uv) => (2, uv),
        };
        Self { position: position.into(), uv: uv.into(), color: color.into(), fill }
    }
}
