//! Extracts the JSON and the binary chunk from a `.gltf` or `.glb` file.

use gltf::json::Root;
use serde_json::{Value, json};

use super::error::{Error, Result, fail};
use super::limits;

/// The size of a `.glb` header: the magic bytes, the version and the file's length.
const GLB_HEADER_BYTES: usize = 12;
const UTF8_BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// The magic bytes of formats that are often mistaken for glTF, each with its error message.
const LOOKALIKES: [(&[u8], &str); 5] = [
    (b"Kaydara FBX", "it is FBX"),
    (b"; FBX", "it is FBX"),
    (b"BLENDER", "it is a Blender file"),
    (b"PK\x03\x04", "it is a zip archive"),
    (b"version https://git-lfs", "it is a Git LFS pointer, whose file was not fetched"),
];

/// Parses the JSON, and returns it with the binary chunk if the file has one.
pub(super) fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let not_gltf = |Error(cause)| Error(format!("not glTF 2.0: {cause}"));
    let (text, blob) = split_glb(bytes).map_err(not_gltf)?;
    let mut json = parse(text).map_err(not_gltf)?;
    normalize(&mut json);
    let root = serde_path_to_error::deserialize(json).map_err(|error| Error(error.to_string()))?;
    Ok((root, blob))
}

/// Splits a `.glb` file into its JSON text and its binary chunk, if it has one.
///
/// A file in a format that is often mistaken for glTF, such as FBX, is an error. Any other file is
/// returned whole, as the JSON of a `.gltf`.
fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if let Some((_, what)) = LOOKALIKES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return fail(*what);
    }
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let Some(([version, length], _)) = read_two_u32s(rest) else {
        return fail("its .glb header is cut short");
    };
    if version != 2 {
        return fail(format!("its .glb header says version {version}"));
    }
    let Some(mut rest) = bytes.get(GLB_HEADER_BYTES..length as usize) else {
        return fail(format!("its .glb header says {length} bytes, and it has {}", bytes.len()));
    };

    let mut text = None;
    let mut blob = None;
    // Each chunk starts with its length and its type. Anything after the binary chunk is ignored.
    while blob.is_none()
        && let Some(([length, kind], after)) = read_two_u32s(rest)
    {
        let kind = kind.to_le_bytes();
        let Some((chunk, after)) = after.split_at_checked(length as usize) else {
            let name = if &kind == b"JSON" { "JSON" } else { "binary" };
            return fail(format!("its {name} chunk runs past the end of the file"));
        };
        match &kind {
            b"JSON" => text = text.or(Some(chunk)),
            b"BIN\0" => blob = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    let Some(text) = text else { return fail("it has no JSON chunk") };
    Ok((text, blob))
}

/// Reads two little-endian numbers from the start of `bytes`. Returns them and the remaining bytes,
/// or `None` if there are too few.
fn read_two_u32s(bytes: &[u8]) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = bytes.split_first_chunk()?;
    let (second, rest) = rest.split_first_chunk()?;
    Some(([*first, *second].map(u32::from_le_bytes), rest))
}

/// Parses the JSON text, and checks that it declares glTF version 2.
fn parse(text: &[u8]) -> Result<Value> {
    let text = text.strip_prefix(UTF8_BYTE_ORDER_MARK).unwrap_or(text);
    // Every nested JSON value follows a comma or an opening bracket. Counting those limits the
    // memory that parsing can take, before any is allocated.
    let max_value_count = text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count();
    if max_value_count > limits::JSON_VALUES {
        return fail(format!("its JSON has more than {} values", limits::JSON_VALUES));
    }
    // Some exporters write names in a local code page, so invalid UTF-8 is tolerated. Some also pad
    // the chunk with zero bytes, which are trimmed.
    let text = String::from_utf8_lossy(text);
    let json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| Error(format!("its JSON is broken: {error}")))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.split('.').next() == Some("2") => Ok(json),
        Some(version) => fail(format!("its asset.version is {version:?}")),
        None => fail("it has no asset.version"),
    }
}

/// Rewrites JSON that glTF allows but the `gltf` crate rejects, and drops the parts that are never
/// read.
fn normalize(json: &mut Value) {
    for scene in array_items(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in array_items(json, "animations").filter_map(Value::as_object_mut) {
        animation.entry("samplers").or_insert(json!([]));
        if let Some(channels) = animation.entry("channels").or_insert(json!([])).as_array_mut() {
            // A target with no node belongs to an extension, such as an animated colour.
            channels.retain(|channel| {
                let target = &channel["target"];
                let has_no_node = target.is_object() && target["node"].is_null();
                !has_no_node
            });
        }
    }
    if let Some(root) = json.as_object_mut() {
        root.remove("cameras");
    }
    drop_extras(json);
}

/// The items of the array at `key`. There are none if it is missing or is not an array.
fn array_items<'a>(
    json: &'a mut Value,
    key: &str,
) -> impl Iterator<Item = &'a mut Value> + use<'a> {
    json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
}

/// Removes two kinds of field from every object in `json`, at any depth. One is `extras`, glTF's
/// field for arbitrary application data. The other is any field that is `null`, which some
/// exporters write instead of leaving the field out.
fn drop_extras(json: &mut Value) {
    match json {
        Value::Array(items) => {
            for item in items {
                drop_extras(item);
            }
        }
        Value::Object(fields) => {
            fields.retain(|key, value| key != "extras" && !value.is_null());
            for value in fields.values_mut() {
                drop_extras(value);
            }
        }
        _ => {}
    }
}
