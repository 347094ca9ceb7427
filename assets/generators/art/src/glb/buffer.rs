//! The binary chunk, the accessors into it, and the container round both.

use serde_json::{Value, json};

const UNSIGNED_SHORT: u32 = 5123;
const FLOAT: u32 = 5126;

#[derive(Clone, Copy)]
pub enum Target {
    Vertices = 34962,
    Indices = 34963,
}

/// Each method that adds data returns the index of its accessor.
#[derive(Default)]
pub struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    /// Adds an array of `N`-component floats, and returns its accessor's index.
    pub fn floats<const N: usize>(&mut self, items: &[[f32; N]], target: Option<Target>) -> usize {
        let bytes = items.iter().flatten().flat_map(|value| value.to_le_bytes());
        self.push(bytes, FLOAT, N, items.len(), target)
    }

    /// Like [`Self::floats`], but also records `min` and `max`. glTF requires those for positions
    /// and key times.
    pub fn bounded_floats<const N: usize>(
        &mut self,
        items: &[[f32; N]],
        target: Option<Target>,
    ) -> usize {
        let accessor = self.floats(items, target);
        // `pick` chooses the smaller or the larger of two values, and is applied to each axis.
        let bound = |pick: fn(f32, f32) -> f32| {
            Value::from_iter((0..N).map(|axis| items.iter().map(|item| item[axis]).reduce(pick)))
        };
        self.accessors[accessor]["min"] = bound(|a, b| if b < a { b } else { a });
        self.accessors[accessor]["max"] = bound(|a, b| if b > a { b } else { a });
        accessor
    }

    /// Adds an array of `N`-component `u16`s, and returns its accessor's index.
    pub fn shorts<const N: usize>(&mut self, items: &[[u16; N]], target: Target) -> usize {
        let bytes = items.iter().flatten().flat_map(|value| value.to_le_bytes());
        self.push(bytes, UNSIGNED_SHORT, N, items.len(), Some(target))
    }

    /// Adds vertex colours as normalised `u16`s, and returns their accessor's index.
    pub fn colours(&mut self, colours: &[[f32; 4]]) -> usize {
        let quantise = |channel: f32| (channel * f32::from(u16::MAX)).round() as u16;
        let shorts: Vec<_> = colours.iter().map(|colour| colour.map(quantise)).collect();
        let accessor = self.shorts(&shorts, Target::Vertices);
        self.accessors[accessor]["normalized"] = json!(true);
        accessor
    }

    /// Completes the JSON `document`, and packs it with the binary data into a GLB file.
    pub fn into_glb(self, mut document: Value) -> Vec<u8> {
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        document["bufferViews"] = self.views.into();
        document["accessors"] = self.accessors.into();
        // Another crate in the build can switch serde_json to keeping keys in insertion order.
        document.sort_all_objects();
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let word = |value: usize| (value as u32).to_le_bytes();
        let chunk = |kind: &[u8; 4], data: &[u8]| [&word(data.len()), kind, data].concat();
        let chunks = [chunk(b"JSON", &text), chunk(b"BIN\0", &self.bytes)].concat();
        let version = 2;
        let header_length = 12;
        [b"glTF", &word(version), &word(header_length + chunks.len()), &chunks[..]].concat()
    }

    /// Appends `bytes`, padded to a multiple of four, with a buffer view and an accessor for them.
    /// Returns the accessor's index.
    fn push(
        &mut self,
        bytes: impl Iterator<Item = u8>,
        component_type: u32,
        components: usize,
        count: usize,
        target: Option<Target>,
    ) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let mut view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        if let Some(target) = target {
            view["target"] = json!(target as u32);
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);

        let kind = match components {
            1 => "SCALAR".to_owned(),
            16 => "MAT4".to_owned(),
            width => format!("VEC{width}"),
        };
        self.accessors.push(json!({
            "bufferView": self.views.len(),
            "componentType": component_type,
            "count": count,
            "type": kind,
        }));
        self.views.push(view);
        self.accessors.len() - 1
    }
}
