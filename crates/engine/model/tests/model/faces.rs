//! Any character with a neck or a head can look at a point.

use glam::{Vec3, vec3};
use onigokko_model::{Expression, Purpose, Rig};
use serde_json::json;

use crate::file::File;

/// A figure whose skull is a flat triangle that points forward, 1.6 above the ground. The skull
/// hangs from a chain of nodes with these `names`.
fn figure(names: &[&str]) -> File {
    let mut file = File::new();
    let body = file.mesh(&[[-0.3, 0.0, 0.0], [0.3, 0.0, 0.0], [0.0, 1.5, 0.0]]);
    let skull = file.mesh(&[[-0.1, 0.0, 0.0], [0.1, 0.0, 0.0], [0.0, 0.0, 0.2]]);
    file.add("nodes", json!({ "name": "body", "mesh": body, "children": [1] }));
    for (index, name) in names.iter().enumerate() {
        let height = if index == 0 { 1.6 } else { 0.0 };
        let node = json!({ "name": name, "translation": [0, height, 0], "children": [index + 2] });
        file.add("nodes", node);
    }
    file.add("nodes", json!({ "name": "skull", "mesh": skull }));
    file.add("scenes", json!({ "nodes": [0] }));
    file
}

/// The direction of the figure's nose as it looks at `target`, or `None` if it has no face.
fn gaze(names: &[&str], target: Vec3) -> Option<Vec3> {
    let (rig, model) = Rig::new(&figure(names).load(), &Purpose::Character.into());
    let mut pose = model.skeleton.pose(None);
    rig.face?.apply(&Expression { target, attention: 1.0, ..Expression::default() }, &mut pose);

    let points = Vec::from_iter(model.mesh.vertices.iter().map(|vertex| vertex.posed(&pose)));
    assert_eq!(points[..3], model.points(None)[..3], "the body stays still");
    Some((points[5] - points[3].midpoint(points[4])).normalize())
}

#[test]
fn the_head_follows_a_player_who_crouches_or_leans_however_its_bones_are_named() {
    let head = vec3(0.0, 1.6, 0.0);
    let namings: [&[&str]; 4] =
        [&["Neck", "Head"], &["mixamorig:Neck", "mixamorig:Head"], &["b_Neck_04"], &["首", "頭"]];
    for names in namings {
        for target in [vec3(0.0, 0.9, 1.0), vec3(0.8, 1.6, 1.0), vec3(-0.5, 2.0, 1.5)] {
            let error = gaze(names, target).unwrap().angle_between(target - head);
            assert!(error < 0.01, "{names:?} misses {target} by {error}");
        }
    }
}

#[test]
fn a_head_does_not_turn_right_round_and_a_model_with_no_neck_has_no_face() {
    assert!(gaze(&["neck"], vec3(0.1, 1.6, -2.0)).unwrap().z > 0.99);
    assert_eq!(gaze(&["necklace"], Vec3::Z), None);
}
