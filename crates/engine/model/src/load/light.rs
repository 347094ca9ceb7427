//! Reads the lights of `KHR_lights_punctual`.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use glam::Vec3;
use serde::Deserialize;

use super::error::{ErrorContext, Result, extension, fail};
use super::file::File;
use super::nodes::{Hierarchy, ShownNode};
use crate::{Beam, Light};

const EXTENSION: &str = "KHR_lights_punctual";

#[derive(Deserialize)]
struct List {
    lights: Vec<Source>,
}

#[derive(Deserialize)]
struct Source {
    r#type: Type,
    color: Option<[f32; 3]>,
    intensity: Option<f32>,
    range: Option<f32>,
    #[serde(default)]
    spot: Spot,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Type {
    Point,
    Spot,
    Directional,
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
struct Spot {
    inner_cone_angle: Option<f32>,
    outer_cone_angle: Option<f32>,
}

#[derive(Deserialize)]
struct Reference {
    light: usize,
}

/// Returns the lights of the shown nodes, as pairs of a node's index in the skeleton and its light.
/// A light that is hidden or has no intensity is left out.
pub(super) fn read(file: &File<'_>, hierarchy: &Hierarchy<'_>) -> Result<Vec<(usize, Light)>> {
    let list = extension(file.root.extensions.as_ref().map(|all| &all.others), EXTENSION)?;
    let sources = list.map_or(Vec::new(), |list: List| list.lights);

    let mut lights = Vec::new();
    for &ShownNode { node, file_index, skeleton_index } in &hierarchy.shown {
        let reference = extension(node.extensions.as_ref().map(|all| &all.others), EXTENSION);
        let Some(Reference { light }) = reference.within("node", file_index)? else { continue };
        let Some(source) = sources.get(light) else {
            return fail(format!("node {file_index}: there is no light {light}"));
        };
        let light = source.light();
        // `is_normal` is false for an intensity that is zero, vanishingly small or infinite.
        if light.intensity.is_normal() && !hierarchy.skeleton.nodes[skeleton_index].is_hidden {
            lights.push((skeleton_index, light));
        }
    }
    Ok(lights)
}

impl Source {
    /// Converts to a [`Light`] in its node's local space, with glTF's defaults and with every value
    /// clamped to its valid range.
    fn light(&self) -> Light {
        let outer = self.spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
        let inner = self.spot.inner_cone_angle.unwrap_or(0.0).clamp(0.0, outer);
        Light {
            position: Vec3::ZERO,
            direction: Vec3::NEG_Z,
            color: self.color.map_or(Vec3::ONE, Vec3::from).clamp(Vec3::ZERO, Vec3::ONE),
            intensity: self.intensity.unwrap_or(1.0).max(0.0),
            range: self.range.filter(|&range| range > 0.0),
            beam: match self.r#type {
                Type::Point => Beam::Point,
                Type::Spot => Beam::Spot([inner, outer]),
                Type::Directional => Beam::Directional,
            },
        }
    }
}
