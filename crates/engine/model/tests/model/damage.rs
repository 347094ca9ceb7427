//! A damaged file either is refused with an error that names the invalid part, or loads as a model
//! that is safe to use.

use onigokko_model::{Purpose, Rig, Roles};
use serde_json::{Value, json};

use crate::file::{File, load};
use crate::geometry::{draco, meshopt, morphing, skinned, square};
use crate::materials::every_map;
use crate::rig::{cart, walker};

/// Uses a file in every way that the game does, and returns whether it was refused.
fn is_refused(bytes: &[u8]) -> bool {
    let Ok(mut model) = load(bytes) else { return true };
    model.settle(&Roles::default());
    let (_, rigged) = Rig::new(&model, &Purpose::Character.into());
    for clip in 0..rigged.clips.len() {
        assert_eq!(rigged.points(Some((clip, 0.3))).len(), model.mesh.vertices.len());
    }
    assert!(model.mesh.indices.iter().all(|&index| (index as usize) < model.mesh.vertices.len()));
    false
}

fn samples() -> [File; 9] {
    let [triangles, indices] = ["TRIANGLES", "INDICES"].map(meshopt);
    [square(), draco(), triangles, indices, morphing(), skinned(), every_map(), walker(), cart(0.0)]
}

fn places_of_numbers(value: &Value, place: &str) -> Vec<String> {
    let inside = |key: String, value| places_of_numbers(value, &format!("{place}/{key}"));
    match value {
        Value::Number(_) => vec![place.to_owned()],
        Value::Array(all) => {
            all.iter().zip(0..).flat_map(|(child, at)| inside(at.to_string(), child)).collect()
        }
        Value::Object(all) => {
            all.iter().flat_map(|(key, child)| inside(key.clone(), child)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn a_fault_names_its_part() {
    let packed = "/bufferViews/0/extensions/EXT_meshopt_compression/count";
    for (mut file, place, value, cause) in [
        (
            square(),
            "/accessors/0/count",
            json!(5),
            "mesh 0: primitive 0: accessor 0: it runs past the end",
        ),
        (square(), "/accessors/0/count", json!(1_u64 << 40), "above the limit"),
        (square(), "/accessors/0/count", json!("many"), "accessors[0].count: invalid type"),
        (
            square(),
            "/bufferViews/0/byteLength",
            json!(99),
            "buffer view 0: it runs past the end of buffer 0",
        ),
        (
            square(),
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(7),
            "there is no accessor 7",
        ),
        (square(), "/nodes/0/children", json!([0, 1]), "its own ancestor"),
        (square(), "/nodes/1/mesh", json!(3), "node 1: there is no mesh 3"),
        (square(), "/nodes/1/scale", json!([1e38, 1, 1]), "no finite place"),
        (square(), "/asset/version", json!("1.0"), "its asset.version is \"1.0\""),
        (skinned(), "/skins/0/joints", json!([1, 2]), "is past the 2 of its skin"),
        (
            morphing(),
            "/animations/0/channels/0/sampler",
            json!(4),
            "animation 0: channel 0: there is no sampler 4",
        ),
        (morphing(), "/accessors/2/count", json!(1 << 24), "above the limit"),
        (
            draco(),
            "/bufferViews/0/byteLength",
            json!(40),
            "buffer view 0: its Draco data is damaged",
        ),
        (
            draco(),
            "/extensionsRequired/0",
            json!("ACME_voxels"),
            "\"ACME_voxels\", which is not supported",
        ),
        (
            meshopt("INDICES"),
            packed,
            json!(1 << 30),
            "buffer view 0: its meshopt data is too short",
        ),
    ] {
        *file.json.pointer_mut(place).unwrap() = value;
        let message = load(&file.glb()).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
    assert!(load(b"Kaydara FBX Binary  \0").unwrap_err().contains("it is FBX"));
}

#[test]
fn a_small_file_cannot_ask_for_a_huge_mesh() {
    let mut file = File::new();
    file.mesh(&vec![[0.0; 3]; 30_000]);
    file.json["nodes"] = json!(vec![json!({ "mesh": 0 }); 1000]);
    assert!(load(&file.glb()).unwrap_err().contains("over 16777216 vertices or triangles"));
    file.json["nodes"] = json!(vec![json!({ "mesh": 0 }); 500]);
    assert!(load(&file.glb()).unwrap_err().contains("unpacks to more than its limit"));

    let mut file = File::new();
    let zeros = json!({ "componentType": 5126, "count": 999_999, "type": "VEC3" });
    let primitive = json!({ "attributes": { "POSITION": file.add("accessors", zeros) } });
    file.add("meshes", json!({ "primitives": vec![primitive; 16] }));
    file.json["nodes"] = json!([{ "mesh": 0 }]);
    assert!(load(&file.glb()).unwrap_err().contains("primitive 3: the file unpacks to more"));
}

#[test]
fn no_changed_number_makes_it_panic() {
    let values = [json!(0), json!(2), json!(-1), json!(1e30), json!(u32::MAX), json!(u64::MAX)];
    for file in samples() {
        assert!(!is_refused(&file.glb()));
        let mut refused = 0;
        for place in places_of_numbers(&file.json, "") {
            for value in &values {
                let mut damaged = file.clone();
                *damaged.json.pointer_mut(&place).unwrap() = value.clone();
                refused += usize::from(is_refused(&damaged.glb()));
            }
        }
        assert!(refused > 10);
    }
}

#[test]
fn no_changed_byte_or_cut_makes_it_panic() {
    for file in samples() {
        let whole = file.glb();
        let data = whole.len() - file.bytes.len() - 8..whole.len();
        for place in (0..20).chain(data.clone().step_by(data.len() / 150 + 1)) {
            assert!(is_refused(&whole[..place]));
            for byte in [0, 0x7f, 0xff] {
                let mut damaged = whole.clone();
                damaged[place] = byte;
                is_refused(&damaged);
            }
        }
    }
}
