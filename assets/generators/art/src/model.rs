//! A finished model, ready to be written.

use crate::kit::{Clip, Colour, Joint, Occluders, Shape, Vec3};
use crate::palette::{LAMPLIGHT, PALE_WOOD, WHITE};

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    /// The game replaces the colour of any material whose name starts with `tint`.
    pub name: &'static str,
    pub colour: Colour,
    pub roughness: f32,
    pub metallic: f32,
    pub finish: Finish,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Finish {
    Lit,
    /// Gives off light of a colour and strength.
    Glowing(Colour, f32),
    /// Shows its vertex colours as they are.
    Unlit,
    /// Unlit, and as clear as its vertex alpha says.
    Wisp,
}

impl Material {
    pub const MATT: Self = Self::new("matt", 0.85);
    pub const PAINTED_WOOD: Self = Self::new("painted_wood", 0.6);
    pub const LIT_PAPER: Self =
        Self::new("lit_paper", 0.9).coloured(PALE_WOOD).finished(Finish::Glowing(LAMPLIGHT, 1.3));
    pub const LACQUER: Self = Self::new("lacquer", 0.42);
    /// Only partly metallic, because a night sky gives a true metal nothing to reflect.
    pub const METAL: Self = Self { metallic: 0.45, ..Self::new("metal", 0.38) };

    /// A white, non-metallic material that is lit normally.
    pub const fn new(name: &'static str, roughness: f32) -> Self {
        Self { name, colour: WHITE, roughness, metallic: 0.0, finish: Finish::Lit }
    }

    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// Sets how the material responds to light.
    pub const fn finished(self, finish: Finish) -> Self {
        Self { finish, ..self }
    }
}

/// One node of the file, drawn with one call for each material.
pub struct Part {
    pub name: &'static str,
    /// The point that it turns about. Like its shapes, this is in model space.
    pub pivot: Vec3,
    pub surfaces: Vec<(Material, Shape)>,
}

pub struct Model {
    pub name: &'static str,
    pub parts: Vec<Part>,
    /// Starts with its root, and is empty if the model has no skin.
    pub skeleton: &'static [&'static Joint],
    pub clips: Vec<Clip>,
}

impl Model {
    /// An empty model, with one part of the same name.
    pub fn new(name: &'static str) -> Self {
        Self { name, parts: Vec::new(), skeleton: &[], clips: Vec::new() }.part(name, Vec3::ZERO)
    }

    /// Starts a new part, which rotates about `pivot`. Later calls to [`Self::with`] add to this
    /// part.
    pub fn part(mut self, name: &'static str, pivot: Vec3) -> Self {
        self.parts.push(Part { name, pivot, surfaces: Vec::new() });
        self
    }

    /// Adds `shape` to the latest part. Shapes that share a material are merged into one surface.
    pub fn with(mut self, material: Material, shape: Shape) -> Self {
        let surfaces = &mut self.parts.last_mut().expect("a model starts with a part").surfaces;
        match surfaces.iter_mut().find(|(existing, _)| *existing == material) {
            Some((_, surface)) => surface.triangles.extend(shape.triangles),
            None => surfaces.push((material, shape)),
        }
        self
    }

    /// Gives the model a skeleton and its animation clips.
    pub fn rigged(self, skeleton: &'static [&'static Joint], clips: Vec<Clip>) -> Self {
        Self { skeleton, clips, ..self }
    }

    /// Bakes ambient occlusion, with a range of `reach` metres, into the lit surfaces added so far.
    /// Parts can move, so one part never darkens another.
    pub fn with_baked_occlusion(mut self, reach: f32) -> Self {
        for part in &mut self.parts {
            let occluders = Occluders::new(part.surfaces.iter().map(|(_, shape)| shape), reach);
            for (material, shape) in &mut part.surfaces {
                if material.finish == Finish::Lit {
                    *shape = occluders.shade(std::mem::take(shape));
                }
            }
        }
        self
    }
}
