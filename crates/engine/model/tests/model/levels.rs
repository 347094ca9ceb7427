//! Tests the data that a level takes from its file: name marks, lights and tangents.

use glam::{Vec3, Vec4, vec3};
use onigokko_model::{Beam, Model};
use serde_json::json;

use crate::file::{File, TRIANGLE};

#[test]
fn marks_decide_what_is_solid_and_what_is_drawn_and_children_follow_their_parent() {
    let mut file = File::new();
    let mesh = file.mesh(&TRIANGLE);
    for (x, name) in ["Wall", "Fence-colonly", "Grass-nocol", "Guide-noimp", "Sky_Dome.001"]
        .into_iter()
        .enumerate()
    {
        let child = file.add("nodes", json!({ "mesh": mesh }));
        file.add("nodes", json!({ "name": name, "translation": [x, 0, 0], "children": [child] }));
    }
    let model = file.load();
    assert_eq!(Vec::from_iter(model.solid_triangles().map(|triangle| triangle[0].x)), [0.0, 1.0]);
    let mesh = model.chunked().0.mesh;
    assert_eq!(
        Vec::from_iter(
            mesh.indices.iter().step_by(3).map(|&index| mesh.vertices[index as usize].position.x)
        ),
        [0.0, 2.0, 4.0]
    );
    assert_eq!(Vec::from_iter(mesh.parts.iter().map(|part| part.material.unlit)), [false, true]);
}

#[test]
fn lights_are_where_their_nodes_are_and_bad_ones_are_a_warning() {
    let mut file = File::triangle();
    let spot = json!({ "type": "spot", "intensity": 9, "color": [1, 0, 0], "spot": { "outerConeAngle": 0.5 } });
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [spot] } });
    let at = |light| json!({ "translation": [1, 2, 3], "rotation": [0, 1, 0, 0], "extensions": { "KHR_lights_punctual": { "light": light } } });
    file.add("nodes", at(0));
    let light = file.load().lights().next().unwrap();
    assert_eq!(
        (light.position, light.direction, light.color),
        (vec3(1.0, 2.0, 3.0), Vec3::Z, Vec3::X)
    );
    assert_eq!((light.intensity, light.beam), (9.0, Beam::Spot([0.0, 0.5])));
    file.add("nodes", at(7));
    assert!(file.load().warnings[0].contains("node 2: there is no light 7"));
}

#[test]
fn a_supplied_tangent_is_kept_and_mirrors_with_its_node() {
    let mut file = crate::materials::every_map();
    file.primitive()["attributes"]["NORMAL"] = json!(file.floats(&[[0.0, 0.0, 1.0]; 3]));
    file.primitive()["attributes"]["TANGENT"] = json!(file.floats(&[[2.0, 0.0, 0.0, 1.0]; 3]));
    file.json["nodes"][0]["scale"] = json!([-1, 1, 1]);
    assert_eq!(file.load().mesh.tangents, [Vec4::X + Vec4::W; 3]);
    assert_eq!(file.load().chunked().0.mesh.tangents, [-Vec4::X - Vec4::W; 3]);
}

#[test]
fn an_extension_hides_a_node_with_its_children_and_lights_and_leaves_it_solid() {
    let hubs = |components| json!({ "MOZ_hubs_components": components });
    let mut file = File::new();
    file.json["extensionsRequired"] = json!(["KHR_node_visibility"]);
    file.json["extensions"] = json!({ "KHR_lights_punctual": { "lights": [{ "type": "point" }] } });
    let mesh = file.mesh(&TRIANGLE);
    let all_extensions = [
        hubs(json!({ "visible": { "visible": true } })),
        hubs(json!({ "visible": { "visible": false } })),
        hubs(json!({ "visible": { "visible": false }, "nav-mesh": {} })),
        json!({ "KHR_node_visibility": { "visible": false } }),
        hubs(json!({ "visible": 7, "nav-mesh": {} })),
    ];
    for (x, extensions) in all_extensions.into_iter().enumerate() {
        let lamp = json!({ "KHR_lights_punctual": { "light": 0 } });
        let child = file.add("nodes", json!({ "name": "A-col", "mesh": mesh, "extensions": lamp }));
        let parent =
            json!({ "translation": [x, 0, 0], "children": [child], "extensions": extensions });
        file.add("nodes", parent);
    }

    let mut model = file.load();
    let solid = Vec::from_iter(model.solid_triangles().map(|triangle| triangle[0].x));
    assert_eq!(solid, [0.0, 1.0, 2.0, 3.0, 4.0]);
    assert_eq!(Vec::from_iter(model.lights().map(|light| light.position.x)), [0.0, 4.0]);

    let drawn = |model: &Model| {
        let points = model.points(None);
        Vec::from_iter(model.mesh.indices.iter().step_by(3).map(|&index| points[index as usize].x))
    };
    assert_eq!(drawn(&model.chunked().0), [0.0, 4.0]);
    model.remove_hidden_triangles();
    assert_eq!(drawn(&model), [0.0, 4.0]);
}
