//! Primitives that are compressed with Draco.

use std::collections::HashMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::error::{Error, Result, Within, extension, fail};
use super::file::File;
use super::limits;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer_view: Index<json::buffer::View>,
    attributes: HashMap<String, u32>,
}

pub(super) struct Draco {
    mesh: Mesh,
    attributes: HashMap<String, u32>,
}

impl Draco {
    pub fn decode(file: &File<'_>, primitive: &Primitive) -> Result<Option<Self>> {
        let all = primitive.extensions.as_ref().map(|all| &all.others);
        let Some(Packed { buffer_view, attributes }) = extension(all, EXTENSION)? else {
            return Ok(None);
        };
        let left = file.bytes_left();
        let most = limits::ELEMENTS.min(left / 32) as u64;
        let limits = DecodeLimits::default()
            .with_max_points(most)
            .with_max_faces(most)
            .with_max_decoded_bytes(left as u64);
        let mut stream = DecoderBuffer::new(file.view(buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut stream, &mut mesh))
            .map_err(|error| Error(format!("its Draco data is damaged ({error})")))
            .within("buffer view", buffer_view.value())?;
        file.spend(size_of_val(mesh.faces()))?;
        Ok(Some(Self { mesh, attributes }))
    }

    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// As [`File::floats`]; `None` for an attribute that is stored apart.
    pub fn floats<const N: usize>(
        &self,
        file: &File<'_>,
        name: &str,
        normalized: bool,
        fill: [f32; N],
    ) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&id) = self.attributes.get(name) else { return Ok(None) };
        let Some(attribute) = self.mesh.attribute_by_unique_id(id) else {
            return fail(format!("its Draco data has no attribute {id}"));
        };
        let full = match attribute.data_type() {
            DataType::Int8 if normalized => i8::MAX.into(),
            DataType::Uint8 if normalized => u8::MAX.into(),
            DataType::Int16 if normalized => i16::MAX.into(),
            DataType::Uint16 if normalized => u16::MAX.into(),
            _ => 1.0_f32,
        };
        let (count, width) = (self.mesh.num_points(), attribute.num_components().into());
        let width = N.min(width).max(1);
        file.spend(count.saturating_mul(size_of::<[f32; N]>()))?;
        let numbers = attribute.read_f32s(count, width);
        if numbers.iter().any(|number| !number.is_finite()) {
            return fail("its Draco data holds a number that is not finite");
        }
        let element = |numbers: &[f32]| {
            std::array::from_fn(|at| numbers.get(at).map_or(fill[at], |number| number / full))
        };
        Ok(Some(numbers.chunks_exact(width).map(element).collect()))
    }
}
