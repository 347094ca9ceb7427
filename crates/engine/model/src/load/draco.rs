//! Primitives that are compressed with Draco.

use std::collections::HashMap;

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use gltf::json::mesh::Primitive;
use gltf::json::{self, Index};
use serde::Deserialize;

use super::error::{Error, ErrorContext, Result, extension, fail};
use super::file::File;
use super::limits;

pub(super) const EXTENSION: &str = "KHR_draco_mesh_compression";
/// An allowance for the memory that one decoded point or face takes.
const BYTES_PER_ELEMENT: usize = 32;

/// The JSON of the extension on a compressed primitive.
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
    /// Decompresses a primitive, within the file's remaining memory budget. Returns `None` if the
    /// primitive is not compressed with Draco.
    pub fn decode(file: &File<'_>, primitive: &Primitive) -> Result<Option<Self>> {
        let extensions = primitive.extensions.as_ref().map(|extensions| &extensions.others);
        let Some(Packed { buffer_view, attributes }) = extension(extensions, EXTENSION)? else {
            return Ok(None);
        };

        let bytes_left = file.bytes_left();
        let max_elements = limits::ELEMENTS.min(bytes_left / BYTES_PER_ELEMENT) as u64;
        let limits = DecodeLimits::default()
            .with_max_points(max_elements)
            .with_max_faces(max_elements)
            .with_max_decoded_bytes(bytes_left as u64);

        let mut stream = DecoderBuffer::new(file.view(buffer_view)?).with_limits(limits);
        let mut mesh = Mesh::new();
        (MeshDecoder::new().decode(&mut stream, &mut mesh))
            .map_err(|error| Error(format!("its Draco data is damaged ({error})")))
            .within("buffer view", buffer_view.value())?;
        file.charge_budget(size_of_val(mesh.faces()))?;
        Ok(Some(Self { mesh, attributes }))
    }

    /// The vertex indices of the triangles, three for each.
    pub fn indices(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// Reads the vertex attribute called `name`, such as `POSITION`, as `N` finite floats for each
    /// vertex. Returns `None` if the attribute is stored outside the Draco data.
    ///
    /// If the attribute has fewer than `N` components, the rest are taken from `fill`. `normalized`
    /// is the glTF accessor's flag, which means that integers stand for fractions of their type's
    /// maximum.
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
        // Normalized integers are divided by their type's maximum, which maps that to 1.
        let divisor = match attribute.data_type() {
            DataType::Int8 if normalized => i8::MAX.into(),
            DataType::Uint8 if normalized => u8::MAX.into(),
            DataType::Int16 if normalized => i16::MAX.into(),
            DataType::Uint16 if normalized => u16::MAX.into(),
            _ => 1.0_f32,
        };

        let count = self.mesh.num_points();
        // Read no more components than the caller wants. `chunks_exact` needs at least one.
        let components = N.min(attribute.num_components().into()).max(1);
        file.charge_budget(count.saturating_mul(size_of::<[f32; N]>()))?;
        let numbers = attribute.read_f32s(count, components);
        if numbers.iter().any(|number| !number.is_finite()) {
            return fail("its Draco data holds a number that is not finite");
        }
        let element = |numbers: &[f32]| {
            std::array::from_fn(|index| {
                numbers.get(index).map_or(fill[index], |number| number / divisor)
            })
        };
        Ok(Some(numbers.chunks_exact(components).map(element).collect()))
    }
}
