//! Tests each way in which exporters store and animate vertices.

use base64::prelude::{BASE64_STANDARD, Engine};
use glam::{Vec3, vec3};
use onigokko_model::Model;
use optimesh::indexcodec::{encode_index_buffer, encode_index_sequence};
use optimesh::vertexcodec::encode_vertex_buffer_level;
use serde_json::json;

use crate::file::{File, TRIANGLE, assert_bounds, data_uri};

/// A unit square as a strip of interleaved bytes with no indices or normals, mirrored and moved.
pub fn square() -> File {
    let mut file = File::new();
    file.view(&[0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0, 9]);
    file.json["bufferViews"][0]["byteStride"] = json!(4);
    file.add(
        "accessors",
        json!({ "bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3" }),
    );
    file.add("meshes", json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }));
    file.add("nodes", json!({ "children": [1], "translation": [0, 5, 0] }));
    file.add("nodes", json!({ "mesh": 0, "scale": [-2, 1, 1] }));
    file
}

/// A tetrahedron with edges of 2, 3 and 4 along the axes, as Google's encoder wrote it.
pub fn draco() -> File {
    const STREAM: &str = "RFJBQ08CAgEBAAAABAQAAwAAAS8BARAB/wAAAQAJAwAAAgEBAQAPAwEQLwEwAwBQggQAAkABAAAQAAGA/18A\
        BAAAAAAAAP8/AAAAAAAAAAAAAAAAAAAAAIBADg==";
    let mut file = File::new();
    file.view(&BASE64_STANDARD.decode(STREAM).unwrap());
    file.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file.add("accessors", json!({ "componentType": 5126, "count": 4, "type": "VEC3" }));
    let packed = json!({ "KHR_draco_mesh_compression": { "bufferView": 0, "attributes": { "POSITION": 0 } } });
    file.add(
        "meshes",
        json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "extensions": packed }] }),
    );
    file.add("nodes", json!({ "mesh": 0 }));
    file
}

/// A square of side 3 in shorts, whose indices are packed in `mode`.
pub fn meshopt(mode: &str) -> File {
    let corners: [[u16; 4]; 4] = [[0; 4], [3, 0, 0, 0], [0, 3, 0, 0], [3, 3, 0, 0]];
    let indices = [0, 1, 2, 2, 1, 3];
    let mut buffer = [0; 999];
    let length =
        encode_vertex_buffer_level(&mut buffer, bytemuck::cast_slice(&corners), 4, 8, 2, 0);
    let mut file = File::new();
    let mut pack = |stream: &[u8], mode: &str, count: usize, stride: usize| {
        let packed = json!({ "buffer": 0, "byteOffset": file.bytes.len(), "byteLength": stream.len(), "mode": mode, "count": count, "byteStride": stride });
        file.bytes.extend(stream);
        let view = json!({ "buffer": 1, "byteLength": count * stride, "byteStride": stride, "extensions": { "EXT_meshopt_compression": packed } });
        file.add("bufferViews", view);
    };
    pack(&buffer[..length], "ATTRIBUTES", 4, 8);
    let length = match mode {
        "TRIANGLES" => encode_index_buffer(&mut buffer, &indices),
        _ => encode_index_sequence(&mut buffer, &indices),
    };
    pack(&buffer[..length], mode, 6, 2);
    let fallback = json!({ "byteLength": 44, "extensions": { "EXT_meshopt_compression": { "fallback": true } } });
    file.json["buffers"] = json!([{ "byteLength": file.bytes.len() }, fallback]);
    file.json["extensionsRequired"] = json!(["EXT_meshopt_compression", "KHR_mesh_quantization"]);
    file.add(
        "accessors",
        json!({ "bufferView": 0, "componentType": 5123, "count": 4, "type": "VEC3" }),
    );
    file.add(
        "accessors",
        json!({ "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" }),
    );
    file.add(
        "meshes",
        json!({ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }),
    );
    file.add("nodes", json!({ "mesh": 0 }));
    file
}

/// A triangle whose top is raised by a sparse morph target: by 1 at rest, and from 0 to 2 in a clip.
pub fn morphing() -> File {
    let mut file = File::triangle();
    let place = file.view(&[2, 0, 0, 0]);
    let offset = file.floats(&[[0.0, 2.0, 0.0]]);
    let offset = &file.json["accessors"][offset]["bufferView"];
    let sparse = json!({ "count": 1, "indices": { "bufferView": place, "componentType": 5121 }, "values": { "bufferView": offset } });
    let target = file.add(
        "accessors",
        json!({ "componentType": 5126, "count": 3, "type": "VEC3", "sparse": sparse }),
    );
    file.primitive()["targets"] = json!([{ "POSITION": target }]);
    file.json["meshes"][0]["weights"] = json!([0.5]);
    let clip = file.clip("grow");
    file.animate(clip, (0, "weights"), &[0.0, 1.0], &[[0.0], [1.0]]);
    file
}

/// A triangle on five joints at heights of 0 to 4, whose weights sum to 2.
pub fn skinned() -> File {
    let mut file = File::triangle();
    let sets = [("JOINTS_0", [0.0, 1.0, 2.0, 3.0]), ("WEIGHTS_0", [0.4, 0.4, 0.4, 0.2])];
    for (name, values) in
        sets.into_iter().chain([("JOINTS_1", [4.0; 4]), ("WEIGHTS_1", [0.6, 0.0, 0.0, 0.0])])
    {
        file.primitive()["attributes"][name] = json!(file.floats(&[values; 3]));
    }
    let joints = [0, 1, 2, 3, 4].map(|y| file.add("nodes", json!({ "translation": [0, y, 0] })));
    file.json["nodes"][0]["skin"] = json!(file.add("skins", json!({ "joints": joints })));
    file.json["nodes"][0]["scale"] = json!([0.01, 0.01, 0.01]);
    file
}

fn fronts(model: &Model) -> Vec<Vec3> {
    let points = model.points(None);
    let corners = model
        .mesh
        .indices
        .as_chunks::<3>()
        .0
        .iter()
        .map(|triangle| triangle.map(|index| points[index as usize]));
    corners.map(|[a, b, c]| (b - a).cross(c - a).normalize()).collect()
}

#[test]
fn a_mirrored_quantized_strip_keeps_its_place_and_its_front() {
    let model = square().load();
    assert_bounds(&model, [[-2.0, 5.0, 0.0], [0.0, 6.0, 0.0]]);
    assert_eq!(fronts(&model), [Vec3::Z; 2]);
    assert!(model.mesh.parts[0].material.faceted);
}

#[test]
fn a_fan_is_wound_one_way_and_lines_and_unused_vertices_are_left_out() {
    let mut file = File::new();
    file.mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0], [9.0; 3]]);
    let view = file.view(&[0, 1, 2, 3]);
    let lines = file.primitive().clone();
    let indices =
        json!({ "bufferView": view, "componentType": 5121, "count": 4, "type": "SCALAR" });
    file.primitive()["indices"] = json!(file.add("accessors", indices));
    file.primitive()["mode"] = json!(6);
    file.add("meshes", json!({ "primitives": [{ "attributes": lines["attributes"], "mode": 1 }] }));
    file.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 1 }]);
    assert_eq!(fronts(&file.load()), [Vec3::Z; 2]);
    assert_bounds(&file.load(), [[0.0; 3], [1.0, 1.0, 0.0]]);
}

#[test]
fn draco_and_meshopt_are_unpacked() {
    assert_bounds(&draco().load(), [[0.0; 3], [2.0, 3.0, 4.0]]);
    assert_eq!(fronts(&draco().load()).len(), 4);
    for model in ["TRIANGLES", "INDICES"].map(|mode| meshopt(mode).load()) {
        assert_bounds(&model, [[0.0; 3], [3.0, 3.0, 0.0]]);
        assert_eq!(fronts(&model), [Vec3::Z; 2]);
    }
}

#[test]
fn a_morph_has_its_default_weight_at_rest_and_the_clips_in_a_clip() {
    let model = morphing().load();
    let top = |time| model.points(time)[2].y;
    assert_eq!([None, Some((0, 0.0)), Some((0, 0.75))].map(top), [2.0, 1.0, 2.5]);
}

#[test]
fn a_skin_keeps_the_four_heaviest_joints_and_ignores_its_nodes_transform() {
    let lift = (0.4 + 0.8 + 2.4) / 1.8;
    assert_bounds(&skinned().load(), [[0.0, lift, 0.0], [1.0, lift + 1.0, 0.0]]);
}

#[test]
fn only_the_shown_scene_is_drawn_with_each_instance_of_it() {
    let mut file = File::triangle();
    let places = file.floats(&[[0.0; 3], [5.0, 0.0, 0.0]]);
    let copies = json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    file.add("nodes", json!({ "mesh": 0, "translation": [0, 0, 7], "extensions": copies }));
    (file.json["scenes"], file.json["scene"]) =
        (json!([{ "nodes": [0] }, { "nodes": [1] }]), json!(1));
    assert_bounds(&file.load(), [[0.0, 0.0, 7.0], [6.0, 1.0, 7.0]]);
}

#[test]
fn json_as_exporters_write_it_is_read() {
    let File { mut json, bytes } = File::triangle();
    json["nodes"][0]["extras"] = json!("any value");
    json["nodes"][0]["skin"] = json!(null);
    json["scenes"] = json!([{ "nodes": [0] }, {}]);
    json["cameras"] = json!([{ "type": "perspective", "perspective": {} }]);
    for (uri, name) in [
        ("a%20%E9%AC%BC b.bin", "a 鬼 b.bin"),
        ("100%25.bin", "100%25.bin"),
        (&data_uri(&bytes), ""),
    ] {
        json["buffers"] = json!([{ "byteLength": bytes.len(), "uri": uri }]);
        let mut beside =
            |asked: &str| if asked == name { Ok(bytes.clone()) } else { Err(asked.into()) };
        let model =
            onigokko_model::load(format!("\u{feff}{json}\0").as_bytes(), &mut beside).unwrap();
        assert_eq!(model.points(None), TRIANGLE.map(|[x, y, z]| vec3(x, y, z)));
    }
}
