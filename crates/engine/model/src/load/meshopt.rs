//! Buffer views that are compressed with meshopt, as gltfpack writes them.

use bytemuck::{Pod, cast_slice, pod_collect_to_vec};
use gltf::json::{self, Index};
use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
use optimesh::vertexcodec::decode_vertex_buffer;
use optimesh::vertexfilter as filters;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::error::{Error, Result, extension, fail};

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// No valid stream decompresses to more than this many times its own size.
const MAX_COMPRESSION_RATIO: usize = 1024;

/// The JSON of the extension on a compressed buffer view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Packed {
    buffer: Index<json::Buffer>,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
    byte_stride: usize,
    count: usize,
    mode: Mode,
    #[serde(default)]
    filter: Filter,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

/// An extra encoding step that packs normals, rotations, floats or colours more tightly.
#[derive(Deserialize, Default, Clone, Copy, Debug)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    #[default]
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

/// Returns whichever of the two names of the meshopt extension an object uses, if any.
fn meshopt_extension_name(extensions: &Map<String, Value>) -> Option<&'static str> {
    EXTENSIONS.into_iter().find(|&name| extensions.contains_key(name))
}

/// Whether the buffer only holds an uncompressed fallback for the compressed views.
pub(super) fn is_fallback(buffer: &json::Buffer) -> bool {
    let Some(extensions) = &buffer.extensions else { return false };
    let Some(name) = meshopt_extension_name(&extensions.others) else { return false };
    extensions.others[name]["fallback"] == true
}

/// Decompresses a buffer view, or returns `None` if it is not compressed.
///
/// `read_buffer` takes a buffer, a byte offset and a length, and returns those bytes.
/// `charge_budget` deducts from the file's memory budget.
pub(super) fn unpack<'a>(
    view: &json::buffer::View,
    read_buffer: impl FnOnce(Index<json::Buffer>, usize, usize) -> Result<&'a [u8]>,
    charge_budget: impl FnOnce(usize) -> Result<()>,
) -> Result<Option<Vec<u8>>> {
    let all = view.extensions.as_ref().map(|all| &all.others);
    let Some(name) = all.and_then(meshopt_extension_name) else { return Ok(None) };
    let Some(packed) = extension::<Packed>(all, name)? else { return Ok(None) };
    let Packed { byte_stride: stride, count, .. } = packed;
    let stream = read_buffer(packed.buffer, packed.byte_offset, packed.byte_length)?;
    let size = count.saturating_mul(stride);
    // Refuse an impossible count before allocating memory for it.
    if size / MAX_COMPRESSION_RATIO > stream.len() {
        return fail(format!("its meshopt data is too short for a count of {count}"));
    }
    charge_budget(size)?;

    let bytes = match packed.mode {
        Mode::Attributes => decode_vertices(stream, count, stride)?,
        Mode::Triangles | Mode::Indices => decode_indices(stream, count, stride, packed.mode)?,
    };
    unfilter(packed.filter, stride, bytes).map(Some)
}

/// Decompresses `count` vertices of `stride` bytes each.
fn decode_vertices(stream: &[u8], count: usize, stride: usize) -> Result<Vec<u8>> {
    // The extension allows only these strides.
    if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
        return fail(format!("vertices cannot be {stride} bytes"));
    }
    let mut vertices = vec![0; count * stride];
    decode_vertex_buffer(&mut vertices, count, stride, stream).map_err(|_| damaged())?;
    Ok(vertices)
}

/// Decompresses `count` indices, and stores each as a little-endian number of `stride` bytes.
fn decode_indices(stream: &[u8], count: usize, stride: usize, mode: Mode) -> Result<Vec<u8>> {
    if !matches!(stride, 2 | 4) {
        return fail(format!("indices cannot be {stride} bytes"));
    }
    let are_triangles = matches!(mode, Mode::Triangles);
    if are_triangles && !count.is_multiple_of(3) {
        return fail("its count is not of whole triangles");
    }

    let mut indices = vec![0_u32; count];
    let decoded = if are_triangles {
        decode_index_buffer(&mut indices, stream)
    } else {
        decode_index_sequence(&mut indices, stream)
    };
    decoded.map_err(|_| damaged())?;
    // In little-endian order, the first two bytes of a `u32` are the same index as a `u16`.
    Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
}

/// Undoes a meshopt filter: an extra encoding that packs normals, rotations, floats or colours
/// before they are compressed. `bytes` holds the decompressed elements, of `stride` bytes each.
/// Fails if the filter does not allow that stride.
fn unfilter(filter: Filter, stride: usize, bytes: Vec<u8>) -> Result<Vec<u8>> {
    /// Runs `decode` on `bytes`, viewed as `Number`s. It works on a copy, because the bytes may not
    /// be aligned for `Number`.
    fn decode_as<Number: Pod>(bytes: &[u8], decode: fn(&mut [Number])) -> Vec<u8> {
        let mut numbers = pod_collect_to_vec(bytes);
        decode(&mut numbers);
        cast_slice(&numbers).to_vec()
    }
    Ok(match (filter, stride) {
        (Filter::None, _) => bytes,
        (Filter::Octahedral, 4) => decode_as(&bytes, filters::decode_filter_oct8),
        (Filter::Octahedral, 8) => decode_as(&bytes, filters::decode_filter_oct16),
        (Filter::Quaternion, 8) => decode_as(&bytes, filters::decode_filter_quat),
        (Filter::Exponential, 4..) => decode_as(&bytes, filters::decode_filter_exp),
        (Filter::Color, 4) => decode_as(&bytes, filters::decode_filter_color8),
        (Filter::Color, 8) => decode_as(&bytes, filters::decode_filter_color16),
        _ => return fail(format!("the {filter:?} filter cannot have a stride of {stride}")),
    })
}

/// The error for a stream that cannot be decompressed.
fn damaged() -> Error {
    Error("its meshopt data is damaged".into())
}

#[cfg(test)]
mod tests {
    use base64::prelude::{BASE64_STANDARD, Engine};

    use super::*;

    #[test]
    fn each_filter_has_its_own_decoder_and_keeps_signs() {
        fn undo<In: Pod, Out: Pod>(filter: Filter, element: &[In]) -> Vec<Out> {
            let bytes = cast_slice(element).to_vec();
            pod_collect_to_vec(&unfilter(filter, bytes.len(), bytes).unwrap())
        }
        assert_eq!(undo::<i8, i8>(Filter::Octahedral, &[-127, 0, 127, 5]), [-127, 0, 0, 5]);
        assert_eq!(undo::<i16, i16>(Filter::Octahedral, &[99, -99, 99, 0]), [0, 0, -32767, 0]);
        let turn = undo::<i16, i16>(Filter::Quaternion, &[-2047, 0, 0, 2047]);
        assert_eq!(turn, [-23170, 0, 0, 23170]);
        assert_eq!(undo::<i16, i16>(Filter::Quaternion, &[0, 0, 0, 2044 + 1]), [0, 32767, 0, 0]);
        assert_eq!(undo::<i8, u8>(Filter::Color, &[16, -32, -16, 127]), [0, 0, 129, 255]);
        assert_eq!(undo::<i8, u8>(Filter::Color, &[48, -32, -16, 127]), [64, 64, 193, 255]);
        assert_eq!(undo::<i32, f32>(Filter::Exponential, &[-3]), [-1.5]);
        assert!(unfilter(Filter::Quaternion, 4, vec![0; 4]).is_err());
    }

    #[test]
    fn a_version_1_stream_from_the_reference_encoder_is_read_and_no_part_of_it_is() {
        const STREAM: &str = "obVXrqkAYIwKCRQTHgEAHQUqqqqqqgAAAADCRjWx0lYloeJmFZHydgWB/YYKANDQ0NDQ0NDQ0NDQ0NDQ0NDQ\
            0NACB3d3d3d3d3cPAAcHBwcCAzMzMzMzMzMPAAMDAwMFFVVVVVUAAAAAJbHZHc2pIVX1wQmtvTnRhcUR+QAA\
            AQIBAAIAAAAAAAAAAAAAYOp4VjQSBwAAAAABUgA=";
        let stream = BASE64_STANDARD.decode(STREAM).unwrap();
        let vertex = |i: u32| {
            let noise = |factor: u32| i * i * factor % 256;
            let bytes = (if i.is_multiple_of(5) { i } else { 0 }) | i << 8 | noise(97) << 16;
            [bytes, (i * 1000) | (60_000 - i * 130) << 16, noise(37) << 3 ^ 0x1234_5678, 7 + i / 8]
        };
        let expected = (0..20).flat_map(vertex).flat_map(u32::to_le_bytes).collect();
        let decode = |stream| {
            let mut vertices = vec![0; 20 * 16];
            decode_vertex_buffer(&mut vertices, 20, 16, stream).ok().map(|()| vertices)
        };
        assert_eq!(decode(&stream), Some(expected));
        assert!((0..stream.len()).all(|end| decode(&stream[..end]).is_none()));
    }
}
