//! The guesses that make a model fit: stance, facing, clips, root motion and wheels.

use std::f32::consts::{FRAC_PI_2, PI, TAU};

use glam::{Quat, Vec3};
use onigokko_model::{Facing, Model, Purpose, Rig, RigOptions, Role, Roles, Wheels, bounds};
use serde_json::json;

use crate::file::{File, TRIANGLE, assert_bounds};

const HIPS: usize = 0;

/// A figure 2 high, whose planted foot slides 0.5 back in each half of a walk of one second.
pub fn walker() -> File {
    let mut file = File::new();
    let foot = file.mesh(&[[0.0; 3], [0.1, 0.0, 0.1], [0.0, 0.0, 0.1]]);
    let body = file.mesh(&[[-0.3, 1.0, 0.0], [0.3, 1.0, 0.0], [0.0, 2.0, 0.0]]);
    file.add("nodes", json!({ "name": "hips", "mesh": body, "children": [1, 2] }));
    let clip = file.clip("Armature|Walking");
    let ahead = [0.0, 0.0, 0.25];
    let behind = [0.0, 0.0, -0.25];
    let lifted = [0.0, 0.2, 0.0];
    for (times, places) in [
        ([0.0, 0.5, 0.75, 1.0], [ahead, behind, lifted, ahead]),
        ([0.0, 0.25, 0.5, 1.0], [behind, lifted, ahead, behind]),
    ] {
        let node = file.add("nodes", json!({ "mesh": foot }));
        file.animate(clip, (node, "translation"), &times, &places);
    }
    file.add("scenes", json!({ "nodes": [HIPS] }));
    file
}

/// A body on four wheels with hub caps, and a spare; turned `yaw`. No name says "wheel".
pub fn cart(yaw: f32) -> File {
    let mut file = File::new();
    let disc = |radius: f32| -> Vec<_> {
        let rim = |at: usize| Quat::from_rotation_x(TAU * at as f32 / 8.0) * Vec3::Y * radius;
        (0..8)
            .flat_map(|at| [Vec3::X * 0.05, rim(at), rim(at + 1)].map(|point| point.to_array()))
            .collect()
    };
    let tyre = file.mesh(&disc(0.25));
    let cap = file.mesh(&disc(0.1));
    let body = file.mesh(&[[-0.5, 0.3, -1.5], [0.5, 0.3, -1.5], [0.0, 1.0, 1.5]]);
    file.add("nodes", json!({ "name": "body", "mesh": body }));
    file.add("nodes", json!({ "name": "spare", "mesh": tyre, "translation": [0, 1, -1] }));
    for (name, x, z) in [("FL", 1, 1), ("FR", -1, 1), ("RL", 1, -1), ("RR", -1, -1)] {
        for mesh in [tyre, cap] {
            file.add("nodes", json!({ "name": name, "mesh": mesh, "translation": [x, 0.25, z] }));
        }
    }
    file.add("scenes", json!({ "nodes": Vec::from_iter(0..10) }));
    turned(file, yaw)
}

fn turned(mut file: File, yaw: f32) -> File {
    file.wrap(json!({ "rotation": Quat::from_rotation_y(yaw).to_array() }));
    file
}

fn as_character(file: &File) -> (Rig, Model) {
    Rig::new(&file.load(), &Purpose::Character.into())
}

/// The middle of the body's top edge, `seconds` into a role.
fn head((rig, model): &(Rig, Model), role: Role, seconds: f32) -> Vec3 {
    model.points(Some((rig.clip_for(role).unwrap().clip, seconds)))[2]
}

#[test]
fn a_model_is_turned_to_face_the_way_it_walks_its_limbs_lie_or_its_wheels_roll() {
    let mut limbs = File::triangle();
    limbs.add("nodes", json!({ "name": "mixamorig:LeftArm", "translation": [1, 0, 0] }));
    limbs.add("nodes", json!({ "name": "arm.R", "translation": [-1, 0, 0] }));
    limbs.add("scenes", json!({ "nodes": [0, 1, 2] }));
    for file in [walker(), limbs, cart(0.0)] {
        let upright = file.load().bounds().map(Into::into);
        let turns = [(0.0, Facing::PlusZ), (FRAC_PI_2, Facing::PlusX), (PI, Facing::MinusZ)];
        for (yaw, facing) in turns.into_iter().chain([(-FRAC_PI_2, Facing::MinusX)]) {
            let mut model = turned(file.clone(), yaw).load();
            assert_eq!(model.settle(&Roles::default()).facing, facing);
            assert_bounds(&model, upright);
        }
    }
}

#[test]
fn an_old_vrm_faces_backward_and_a_model_with_no_clue_is_left_alone() {
    let mut file = File::triangle();
    file.add("nodes", json!({ "name": "door_left", "translation": [-1, 0, 0] }));
    file.add("nodes", json!({ "name": "door_right", "translation": [1, 0, 0] }));
    assert_eq!(file.load().settle(&Roles::default()).facing, Facing::PlusZ);
    file.json["extensions"] = json!({ "VRM": { "specVersion": "0.0" } });
    assert_eq!(file.load().settle(&Roles::default()).facing, Facing::MinusZ);
}

#[test]
fn a_rest_pose_that_only_the_clips_put_right_is_not_measured() {
    let lying = Quat::from_rotation_x(FRAC_PI_2).to_array();
    for path in ["rotation", "scale", "translation"] {
        let mut file = walker();
        file.json["nodes"][HIPS][path] = match path {
            "rotation" => json!(lying),
            _ => json!([100, 100, 100]),
        };
        match path {
            "rotation" => file.animate(0, (HIPS, path), &[0.0], &[[0.0, 0.0, 0.0, 1.0]]),
            _ => file.animate(0, (HIPS, path), &[0.0], &[[f32::from(path == "scale"); 3]]),
        }
        let mut model = file.load();
        assert_eq!(model.settle(&Roles::default()).clip, Some(0));
        let [min, max] = model.bounds();
        assert!(min.y.abs() < 0.01 && (max.y - 2.0).abs() < 0.01, "{path}: {min} {max}");
    }
}

#[test]
fn root_motion_is_taken_out_of_a_walk_and_becomes_its_stride() {
    let mut file = walker();
    assert!((as_character(&file).0.stride.unwrap() - 1.0).abs() < 0.01);
    file.animate(0, (HIPS, "translation"), &[0.0, 1.0], &[[0.0, 0.0, 3.0], [0.0, 0.0, 4.2]]);
    let held = as_character(&file);
    assert!((held.0.stride.unwrap() - 1.2).abs() < 0.01);
    for seconds in [0.0, 0.4, 1.0] {
        assert!(head(&held, Role::Walk, seconds).abs_diff_eq(Vec3::Y * 2.0, 0.02));
    }
    assert!(head(&held, Role::WIND_UP, 0.0).abs_diff_eq(Vec3::Y * 2.0, 0.02));
    let kept =
        Rig::new(&file.load(), &RigOptions { keeps_root_motion: true, ..RigOptions::default() });
    assert!((head(&kept, Role::Walk, 1.0).z - 4.2).abs() < 1e-4);
}

#[test]
fn of_clips_whose_names_say_nothing_the_one_that_strides_is_the_walk_unless_one_is_chosen() {
    let mut file = walker();
    let nod = file.clip("Take 001");
    file.animate(nod, (HIPS, "translation"), &[0.0, 2.0], &[[0.0; 3], [0.0, 0.01, 0.0]]);
    file.json["animations"][0]["name"] = json!("Armature|mixamo.com|Layer0");
    file.json["animations"].as_array_mut().unwrap().reverse();
    let walk = |clips| {
        let (rig, _) = Rig::new(&file.load(), &RigOptions { clips, ..RigOptions::default() });
        rig.clip_for(Role::Walk).and_then(|act| act.source)
    };
    assert_eq!(walk(vec![]), Some(1));
    assert_eq!(walk(vec![(Role::Walk, Some("take 001".into()))]), Some(0));
    assert_eq!(walk(vec![(Role::Walk, None)]), None);
}

#[test]
fn one_attack_is_cut_in_two_so_that_its_blow_lands_with_the_games() {
    let mut file = walker();
    let clip = file.clip("Sword_Attack");
    let leans = [0.0, -0.3, 0.3, 0.0].map(|lean| Quat::from_rotation_x(lean).to_array());
    file.animate(clip, (HIPS, "rotation"), &[0.0, 1.4, 1.5, 2.4], &leans);
    let character @ (rig, model) = &as_character(&file);
    let raised = model.clips[rig.clip_for(Role::WIND_UP).unwrap().clip].seconds;
    let strike_start = head(character, Role::STRIKE, 0.0);
    assert!(head(character, Role::WIND_UP, raised).abs_diff_eq(strike_start, 1e-3));
    assert!(strike_start.z < -0.2 && head(character, Role::STRIKE, 0.12).z > 0.5);
}

#[test]
fn a_statue_gets_every_role_and_keeps_to_the_ground() {
    let mut file = File::new();
    file.mesh(&TRIANGLE.map(|[x, y, _]| [x + 5.0, y + 3.0, 0.0]));
    file.add("nodes", json!({ "mesh": 0 }));
    let character @ (rig, model) = &as_character(&file);
    for act in Roles::default().all().map(|role| rig.clip_for(role).unwrap()) {
        let [early, late] =
            [0.0, 0.5].map(|phase| model.points(Some((act.clip, act.seconds * phase))));
        assert!(early != late && (2.999..3.1).contains(&bounds(late.into_iter())[0].y));
    }
    assert!(
        head(character, Role::WIND_UP, 1.0).z < -0.2 && head(character, Role::STRIKE, 0.12).z > 0.4
    );
    assert!(head(character, Role::Fall, 9.0).y < 3.01);
    assert!(Rig::new(&file.load(), &RigOptions::default()).1.clips.is_empty());
}

#[test]
fn wheels_roll_without_slipping_and_the_front_two_steer() {
    let model = cart(0.0).load();
    let wheels = Wheels::find(&model).unwrap();
    let rest = model.skeleton.pose(None);
    assert_eq!(wheels.all().len(), 4);
    let rolled: Vec<_> = wheels.pose(0.001, 0.0, glam::Quat::IDENTITY).collect();
    let lowest = model
        .mesh
        .vertices
        .iter()
        .min_by(|a, b| a.posed(&rest).y.total_cmp(&b.posed(&rest).y))
        .unwrap();
    assert!((lowest.posed(&rolled) - lowest.posed(&rest)).abs_diff_eq(Vec3::NEG_Z * 0.001, 2e-4));
    let steered: Vec<_> = wheels
        .pose(0.0, 0.4, Quat::IDENTITY)
        .zip(&rest)
        .filter(|(now, rest)| !now.abs_diff_eq(**rest, 1e-5))
        .collect();
    assert_eq!(steered.len(), 4);
    assert!(steered.iter().all(|(joint, _)| joint.translation.z > 0.0));
    let chosen = Wheels::named(&cart(0.0).load(), &["Spare".into()]).unwrap();
    assert_eq!(Vec::from_iter(chosen.all().iter().map(|wheel| &wheel.name)), ["spare"]);
}
