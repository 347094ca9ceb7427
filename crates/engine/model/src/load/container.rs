//! From a file's bytes to its JSON and its binary chunk.

use gltf::json::Root;
use serde_json::{Value, json};

use super::error::{Error, Result, fail};
use super::limits;

/// Files that people take for glTF, by how they start.
const LOOKALIKES: [(&[u8], &str); 5] = [
    (b"Kaydara FBX", "it is FBX"),
    (b"; FBX", "it is FBX"),
    (b"BLENDER", "it is a Blender file"),
    (b"PK\x03\x04", "it is a zip archive"),
    (b"version https://git-lfs", "it is a Git LFS pointer, whose file was not fetched"),
];

pub(super) fn open(bytes: &[u8]) -> Result<(Root, Option<&[u8]>)> {
    let not_gltf = |Error(cause)| Error(format!("not glTF 2.0: {cause}"));
    let (text, blob) = split(bytes).map_err(not_gltf)?;
    let mut json = parse(text).map_err(not_gltf)?;
    fix(&mut json);
    let root = serde_path_to_error::deserialize(json).map_err(|error| Error(error.to_string()))?;
    Ok((root, blob))
}

fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    if let Some((_, what)) = LOOKALIKES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return fail(*what);
    }
    let Some(rest) = bytes.strip_prefix(b"glTF") else { return Ok((bytes, None)) };
    let Some(([version, length], _)) = two_words(rest) else {
        return fail("its .glb header is cut short");
    };
    if version != 2 {
        return fail(format!("its .glb header says version {version}"));
    }
    let Some(mut rest) = bytes.get(12..length as usize) else {
        return fail(format!("its .glb header says {length} bytes, and it has {}", bytes.len()));
    };
    let (mut text, mut blob) = (None, None);
    while let Some(([length, kind], after)) = two_words(rest).filter(|_| blob.is_none()) {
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
    text.map_or_else(|| fail("it has no JSON chunk"), |text| Ok((text, blob)))
}

fn two_words(bytes: &[u8]) -> Option<([u32; 2], &[u8])> {
    let (first, rest) = bytes.split_first_chunk()?;
    let (second, rest) = rest.split_first_chunk()?;
    Some(([*first, *second].map(u32::from_le_bytes), rest))
}

fn parse(text: &[u8]) -> Result<Value> {
    let text = text.strip_prefix(b"\xef\xbb\xbf").unwrap_or(text);
    if text.iter().filter(|byte| matches!(byte, b',' | b'[' | b'{')).count() > limits::JSON_VALUES {
        return fail(format!("its JSON has more than {} values", limits::JSON_VALUES));
    }
    // Some exporters pad the chunk with zeros, and write names in a local code page.
    let text = String::from_utf8_lossy(text);
    let json: Value = serde_json::from_str(text.trim_end_matches('\0'))
        .map_err(|error| Error(format!("its JSON is broken: {error}")))?;
    match json["asset"]["version"].as_str() {
        Some(version) if version.split('.').next() == Some("2") => Ok(json),
        Some(version) => fail(format!("its asset.version is {version:?}")),
        None => fail("it has no asset.version"),
    }
}

/// Rewrites what glTF allows and the `gltf` crate does not, and drops what is never read.
fn fix(json: &mut Value) {
    fn each<'a>(json: &'a mut Value, key: &str) -> impl Iterator<Item = &'a mut Value> + use<'a> {
        json.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten()
    }
    for scene in each(json, "scenes").filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(json!([]));
    }
    for animation in each(json, "animations").filter_map(Value::as_object_mut) {
        animation.entry("samplers").or_insert(json!([]));
        if let Some(channels) = animation.entry("channels").or_insert(json!([])).as_array_mut() {
            // A target with no node is an extension's, such as an animated colour.
            channels.retain(|it| !it["target"].is_object() || !it["target"]["node"].is_null());
        }
    }
    json.as_object_mut().map(|root| root.remove("cameras"));
    drop_extras(json);
}

/// Extras may be any value, and some exporters write `null` for what they leave out.
fn drop_extras(json: &mut Value) {
    match json {
        Value::Array(items) => items.iter_mut().for_each(drop_extras),
        Value::Object(fields) => {
            fields.retain(|key, value| key != "extras" && !value.is_null());
            fields.values_mut().for_each(drop_extras);
        }
        _ => {}
    }
}
