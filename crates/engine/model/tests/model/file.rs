//! Writes small glTF files.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::Vec3;
use onigokko_model::Model;
use serde_json::{Value, json};

pub const TRIANGLE: [[f32; 3]; 3] = [[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]];

#[derive(Clone)]
pub struct File {
    pub json: Value,
    pub bytes: Vec<u8>,
}

pub fn load(bytes: &[u8]) -> Result<Model, String> {
    onigokko_model::load(bytes, &mut |_| Err("no such file".into()))
        .map_err(|error| error.to_string())
}

pub fn data_uri(bytes: &[u8]) -> String {
    format!("data:application/octet-stream;base64,{}", BASE64_STANDARD.encode(bytes))
}

#[track_caller]
pub fn assert_bounds(model: &Model, expected: [[f32; 3]; 2]) {
    let found = model.bounds();
    let agree = found.iter().zip(expected).all(|(a, b)| a.abs_diff_eq(Vec3::from(b), 1e-3));
    assert!(agree, "{found:?}");
}

impl File {
    pub fn new() -> Self {
        Self { json: json!({ "asset": { "version": "2.0" } }), bytes: Vec::new() }
    }

    /// One node with one triangle.
    pub fn triangle() -> Self {
        let mut file = Self::new();
        let mesh = file.mesh(&TRIANGLE);
        file.add("nodes", json!({ "mesh": mesh }));
        file
    }

    pub fn add(&mut self, list: &str, item: Value) -> usize {
        let list = self.json.as_object_mut().unwrap().entry(list).or_insert(json!([]));
        list.as_array_mut().unwrap().push(item);
        list.as_array().unwrap().len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view =
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() });
        self.bytes.extend(bytes);
        self.add("bufferViews", view)
    }

    pub fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let bytes: Vec<_> =
            elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
        let view = self.view(&bytes);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][N - 1];
        let count = elements.len();
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }),
        )
    }

    pub fn mesh(&mut self, corners: &[[f32; 3]]) -> usize {
        let positions = self.floats(corners);
        self.add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": positions } }] }))
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    pub fn clip(&mut self, name: &str) -> usize {
        self.add("animations", json!({ "name": name, "samplers": [], "channels": [] }))
    }

    pub fn animate<const N: usize>(
        &mut self,
        clip: usize,
        (node, path): (usize, &str),
        times: &[f32],
        values: &[[f32; N]],
    ) {
        let sampler = json!({ "input": self.floats(times.as_chunks::<1>().0), "output": self.floats(values) });
        let clip = &mut self.json["animations"][clip];
        let samplers = clip["samplers"].as_array_mut().unwrap();
        let channel =
            json!({ "sampler": samplers.len(), "target": { "node": node, "path": path } });
        samplers.push(sampler);
        clip["channels"].as_array_mut().unwrap().push(channel);
    }

    /// Makes `node` the parent of the whole scene.
    pub fn wrap(&mut self, mut node: Value) -> usize {
        node["children"] = self.json["scenes"][0]["nodes"].take();
        let node = self.add("nodes", node);
        self.json["scenes"][0]["nodes"] = json!([node]);
        node
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        }
        let text = json.to_string();
        let [whole, first, second] =
            [28 + text.len() + self.bytes.len(), text.len(), self.bytes.len()]
                .map(|length| (length as u32).to_le_bytes());
        [
            b"glTF\x02\0\0\0",
            &whole[..],
            &first,
            b"JSON",
            text.as_bytes(),
            &second,
            b"BIN\0",
            &self.bytes,
        ]
        .concat()
    }

    #[track_caller]
    pub fn load(&self) -> Model {
        load(&self.glb()).unwrap()
    }
}
