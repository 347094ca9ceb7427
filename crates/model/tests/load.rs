//! Loading whole files: the game's own, small hand-made ones, and damaged ones.

use base64::Engine;
use glam::{Vec3, vec3};
use onigokko_assets::MODELS;
use onigokko_model::{Model, Role, Wheels};
use serde_json::{Value, json};

fn load(bytes: &[u8]) -> Result<Model, String> {
    onigokko_model::load(bytes, &mut |_| Err("no such file".into()))
        .map_err(|error| error.to_string())
}

fn built_in(name: &str) -> Model {
    load(MODELS.get(name).unwrap()).unwrap()
}

/// A unit square as a strip of interleaved bytes with no indices or normals, mirrored and moved.
fn square() -> Value {
    let bytes =
        base64::prelude::BASE64_STANDARD.encode([0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0, 9, 1, 1, 0, 9]);
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 16, "uri": format!("data:application/octet-stream;base64,{bytes}") }],
        "bufferViews": [{ "buffer": 0, "byteLength": 16, "byteStride": 4 }],
        "accessors": [{ "bufferView": 0, "componentType": 5121, "count": 4, "type": "VEC3" }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": 5 }] }],
        "nodes": [{ "children": [1], "translation": [0, 5, 0] }, { "mesh": 0, "scale": [-2, 1, 1] }],
    })
}

#[test]
fn every_built_in_model_loads_whole() {
    for name in MODELS.names() {
        assert_eq!(built_in(name).warnings, [""; 0], "{name}");
    }
}

#[test]
fn the_onis_stride_is_measured_from_its_feet() {
    let oni = built_in("oni");
    assert!(Role::ALL.into_iter().all(|role| oni.clip_for(role).is_some()));
    let walk = oni.clip_for(Role::Walk).unwrap();
    let speed = oni.stride(walk).unwrap() / oni.clips[walk].seconds;
    assert!((speed - 0.5).abs() < 0.01, "{speed}");
    assert_eq!(oni.stride(oni.clip_for(Role::Idle).unwrap()), None);
}

#[test]
fn the_cars_wheels_roll_without_slipping_and_the_front_two_steer() {
    let car = built_in("car");
    let (wheels, rest) = (Wheels::find(&car).unwrap(), car.skeleton.pose(None));
    let rolled: Vec<_> = wheels.pose(0.001, 0.0).collect();
    let lowest = car
        .mesh
        .vertices
        .iter()
        .min_by(|a, b| a.posed(&rest).y.total_cmp(&b.posed(&rest).y))
        .unwrap();
    assert!((lowest.posed(&rolled) - lowest.posed(&rest)).abs_diff_eq(Vec3::NEG_Z * 0.001, 2e-4));

    let steered: Vec<_> = wheels
        .pose(0.0, 0.4)
        .zip(&rest)
        .filter(|(now, rest)| !now.abs_diff_eq(**rest, 1e-5))
        .collect();
    assert!(steered.len() == 2 && steered.iter().all(|(joint, _)| joint.translation.z > 0.0));
    assert!(Wheels::find(&built_in("oni")).is_none());
}

#[test]
fn a_mirrored_quantized_strip_keeps_its_place_and_its_front() {
    let model = load(square().to_string().as_bytes()).unwrap();
    assert_eq!(model.bounds(), [vec3(-2.0, 5.0, 0.0), vec3(0.0, 6.0, 0.0)]);
    let joints = model.skeleton.pose(None);
    let (triangles, _) = model.mesh.indices.as_chunks::<3>();
    assert_eq!(triangles.len(), 2);
    for corners in triangles {
        let [a, b, c] = corners.map(|index| model.mesh.vertices[index as usize].posed(&joints));
        assert_eq!((b - a).cross(c - a).normalize(), Vec3::Z);
    }
}

#[test]
fn a_fault_names_its_part() {
    for (place, value, cause) in [
        ("/accessors/0/count", json!(5), "mesh 0: primitive 0: accessor 0: it runs past the end"),
        ("/accessors/0/count", json!(1_u64 << 40), "above the limit"),
        ("/bufferViews/0/byteLength", json!(99), "buffer view 0 runs past the end of buffer 0"),
        ("/meshes/0/primitives/0/attributes/POSITION", json!(7), "there is no accessor 7"),
        ("/nodes/0/children", json!([0, 1]), "its own ancestor"),
        ("/nodes/1/mesh", json!(3), "there is no mesh 3"),
        ("/buffers/0/uri", json!("gone%zz.bin"), "buffer 0: no such file"),
    ] {
        let mut file = square();
        *file.pointer_mut(place).unwrap() = value;
        let message = load(file.to_string().as_bytes()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn no_changed_digit_or_cut_makes_it_panic() {
    let whole = MODELS.get("crow").unwrap();
    let json_end = 20 + u32::from_le_bytes(whole[12..16].try_into().unwrap()) as usize;
    let mut refused = 0;
    for place in
        (0..json_end).filter(|&place| place < 20 || whole[place].is_ascii_digit()).step_by(3)
    {
        let mut damaged = whole.to_vec();
        damaged[place] = b'0' + (whole[place] % 10 + 5) % 10;
        match load(&damaged) {
            Ok(model) => (0..model.clips.len()).for_each(|clip| {
                assert_eq!(model.pose(clip, 0.2).len(), model.skeleton.joint_count())
            }),
            Err(_) => refused += 1,
        }
        assert!(load(&whole[..place]).is_err());
    }
    assert!(refused > 20);
}
