//! Materials, and the extensions that they need.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::model::{Finish, Material};

/// Adds `materials` to the glTF document, and lists the extensions that they use.
pub fn write(document: &mut Value, materials: &[Material]) {
    let materials: Vec<_> = materials.iter().map(describe).collect();
    let extensions: BTreeSet<_> = materials
        .iter()
        .filter_map(|material| material["extensions"].as_object())
        .flat_map(|extensions| extensions.keys())
        .collect();
    if !extensions.is_empty() {
        document["extensionsUsed"] = json!(extensions);
    }
    document["materials"] = materials.into();
}

/// One material as glTF JSON.
fn describe(material: &Material) -> Value {
    let mut json = json!({
        "name": material.name,
        "pbrMetallicRoughness": {
            "baseColorFactor": material.colour.linear().to_array(),
            "metallicFactor": material.metallic,
            "roughnessFactor": material.roughness,
        },
    });
    match material.finish {
        Finish::Lit => {}
        Finish::Glowing(colour, strength) => {
            json["emissiveFactor"] = json!(colour.linear().truncate().to_array());
            json["extensions"] =
                json!({ "KHR_materials_emissive_strength": { "emissiveStrength": strength } });
        }
        Finish::Unlit | Finish::Wisp => json["extensions"] = json!({ "KHR_materials_unlit": {} }),
    }
    if material.finish == Finish::Wisp {
        json["alphaMode"] = json!("BLEND");
    }
    json
}
