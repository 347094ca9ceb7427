//! Buffer views that are compressed with meshopt, as gltfpack writes them.

mod filters;
mod vertices;

use filters::{Filter, unfilter};
use gltf::json::{self, Index};
use meshopt_rs::index::{buffer::decode_index_buffer, sequence::decode_index_sequence};
use serde::Deserialize;
use serde_json::{Map, Value};

use super::{Error, File, Result, extension, fail};

pub(super) const EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];
/// No stream unpacks to more than this many times its own size.
const BEST_RATIO: usize = 1024;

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

fn name_in(extensions: &Map<String, Value>) -> Option<&'static str> {
    EXTENSIONS.into_iter().find(|&name| extensions.contains_key(name))
}

/// Whether the buffer is only a plain copy of compressed views.
pub(super) fn is_fallback(buffer: &json::Buffer) -> bool {
    buffer.extensions.as_ref().is_some_and(|all| {
        name_in(&all.others).is_some_and(|name| all.others[name]["fallback"] == true)
    })
}

pub(super) fn unpack(file: &File<'_>, view: &json::buffer::View) -> Result<Option<Vec<u8>>> {
    let all = view.extensions.as_ref().map(|all| &all.others);
    let Some(name) = all.and_then(name_in) else { return Ok(None) };
    let Some(packed) = extension::<Packed>(all, name)? else { return Ok(None) };
    let Packed { byte_stride: stride, count, .. } = packed;
    let stream = file.bytes(packed.buffer, packed.byte_offset, packed.byte_length)?;
    let size = count.saturating_mul(stride);
    if size / BEST_RATIO > stream.len() {
        return fail(format!("its meshopt data is too short for a count of {count}"));
    }
    file.spend(size)?;
    let mut bytes = match packed.mode {
        Mode::Attributes if !(4..=256).contains(&stride) || stride % 4 != 0 => {
            return fail(format!("vertices cannot be {stride} bytes"));
        }
        Mode::Attributes => vertices::decode(stream, count, stride).ok_or_else(damaged)?,
        _ if !matches!(stride, 2 | 4) => return fail(format!("indices cannot be {stride} bytes")),
        Mode::Triangles if count % 3 != 0 => return fail("its count is not of whole triangles"),
        // The decoder panics if it runs out of numbers, each of which ends in a byte below 128.
        Mode::Indices if stream.iter().skip(1).filter(|&&byte| byte < 128).count() < count => {
            return Err(damaged());
        }
        mode => {
            let mut indices = vec![0_u32; count];
            match mode {
                Mode::Triangles => decode_index_buffer(&mut indices, stream),
                _ => decode_index_sequence(&mut indices, stream),
            }
            .map_err(|_| damaged())?;
            indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect()
        }
    };
    unfilter(packed.filter, stride, &mut bytes)?;
    Ok(Some(bytes))
}

fn damaged() -> Error {
    Error("its meshopt data is damaged".into())
}
