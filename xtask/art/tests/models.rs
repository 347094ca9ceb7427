//! Reads the files back with an independent parser, and holds them to what the game relies on.

use std::sync::LazyLock;

use glam::{Affine3A, Quat, Vec3, Vec4};
use gltf::animation::util::ReadOutputs;
use gltf::{Animation, Gltf, Primitive};
use onigokko_art::{ModelFile, models};

/// Each model's name, most triangles, height in metres if it stands on the ground, and clips.
const EXPECTED: &[(&str, usize, Option<f32>, &[&str])] = &[
    ("oni", 6000, Some(1.5), &["idle", "walk", "stagger", "fall"]),
    ("car", 3500, Some(0.13), &[]),
    ("controller_left", 1200, None, &[]),
    ("controller_right", 1200, None, &[]),
    ("torii", 1500, Some(3.6), &[]),
    ("lantern", 1000, Some(1.5), &[]),
    ("hall", 5000, Some(6.0), &[]),
    ("pine", 1200, Some(5.0), &[]),
    ("sakura", 1500, Some(4.0), &[]),
    ("rock", 200, Some(0.5), &[]),
    ("path", 400, Some(0.015), &[]),
    ("fence", 400, Some(1.0), &[]),
    ("target", 1800, Some(1.3), &[]),
    ("sign", 1800, Some(1.2), &[]),
    ("spirit", 1800, Some(0.35), &["idle"]),
    ("tanuki", 1800, Some(0.4), &["idle", "walk"]),
    ("crow", 1800, Some(0.35), &["idle", "walk"]),
    ("ghost", 1800, Some(0.45), &["idle", "walk"]),
];

static FILES: LazyLock<Vec<ModelFile>> = LazyLock::new(models);

fn open(name: &str) -> Gltf {
    let file = FILES.iter().find(|file| file.name == name).expect(name);
    Gltf::from_slice(&file.glb).expect(name)
}

fn every_model() -> impl Iterator<Item = (&'static str, Gltf)> {
    FILES.iter().map(|file| (file.name, open(file.name)))
}

fn primitives(model: &Gltf) -> impl Iterator<Item = Primitive<'_>> {
    model.meshes().flat_map(|mesh| mesh.primitives())
}

fn clip<'a>(model: &'a Gltf, name: &str) -> Animation<'a> {
    model.animations().find(|clip| clip.name() == Some(name)).expect(name)
}

fn key_times(model: &Gltf, clip: &Animation) -> Vec<f32> {
    let channel = clip.channels().next().unwrap();
    channel.reader(|_| model.blob.as_deref()).read_inputs().unwrap().collect()
}

fn model_from_node(model: &Gltf, node: &gltf::Node, clip: &Animation, key: usize) -> Affine3A {
    let (mut translation, mut rotation, mut scale) = node.transform().decomposed();
    for channel in clip.channels().filter(|channel| channel.target().node().index() == node.index())
    {
        match channel.reader(|_| model.blob.as_deref()).read_outputs().unwrap() {
            ReadOutputs::Translations(mut keys) => translation = keys.nth(key).unwrap(),
            ReadOutputs::Rotations(keys) => rotation = keys.into_f32().nth(key).unwrap(),
            ReadOutputs::Scales(mut keys) => scale = keys.nth(key).unwrap(),
            ReadOutputs::MorphTargetWeights(_) => panic!("no model has morph targets"),
        }
    }
    let parent =
        model.nodes().find(|parent| parent.children().any(|child| child.index() == node.index()));
    parent.map_or(Affine3A::IDENTITY, |parent| model_from_node(model, &parent, clip, key))
        * Affine3A::from_scale_rotation_translation(
            scale.into(),
            Quat::from_array(rotation),
            translation.into(),
        )
}

#[test]
fn models_keep_their_budgets_heights_and_clips() {
    assert_eq!(FILES.len(), EXPECTED.len());
    for &(name, budget, height, clips) in EXPECTED {
        let model = open(name);
        let triangles: usize =
            primitives(&model).map(|primitive| primitive.indices().unwrap().count() / 3).sum();
        assert!(triangles <= budget, "{name} has {triangles} triangles");

        let names: Vec<_> = model.animations().filter_map(|clip| clip.name()).collect();
        assert_eq!(names, clips, "{name}");

        let Some(height) = height else { continue };
        let (mut bottom, mut top) = (f32::MAX, f32::MIN);
        for node in model.nodes() {
            let lift = node.transform().decomposed().0[1];
            for primitive in node.mesh().iter().flat_map(|mesh| mesh.primitives()) {
                bottom = bottom.min(lift + primitive.bounding_box().min[1]);
                top = top.max(lift + primitive.bounding_box().max[1]);
            }
        }
        assert!(bottom.abs() < 0.002, "{name} starts at {bottom}");
        assert!((top / height - 1.0).abs() < 0.03, "{name} ends at {top}");
    }
}

#[test]
fn building_again_gives_the_same_bytes() {
    for (first, second) in FILES.iter().zip(models()) {
        assert!(first.glb == second.glb, "{}", first.name);
    }
}

#[test]
fn normals_have_unit_length_and_agree_with_the_winding() {
    for (name, model) in every_model() {
        for primitive in primitives(&model) {
            let reader = primitive.reader(|_| model.blob.as_deref());
            let positions: Vec<_> = reader.read_positions().unwrap().map(Vec3::from).collect();
            let normals: Vec<_> = reader.read_normals().unwrap().map(Vec3::from).collect();
            assert!(normals.iter().all(|normal| normal.is_normalized()), "{name}");

            let indices: Vec<_> =
                reader.read_indices().unwrap().into_u32().map(|index| index as usize).collect();
            let (triangles, _) = indices.as_chunks::<3>();
            let backward = triangles.iter().filter(|&&[a, b, c]| {
                let face = (positions[b] - positions[a]).cross(positions[c] - positions[a]);
                face.dot(normals[a] + normals[b] + normals[c]) < 0.0
            });
            // A few slivers fold over on the inside of tight bends.
            assert!(backward.count() * 100 <= triangles.len(), "{name}");
        }
    }
}

#[test]
fn skin_weights_sum_to_one() {
    for (name, model) in every_model().filter(|(_, model)| model.skins().len() > 0) {
        for primitive in primitives(&model) {
            let reader = primitive.reader(|_| model.blob.as_deref());
            for weights in reader.read_weights(0).expect(name).into_f32().map(Vec4::from) {
                assert!((weights.element_sum() - 1.0).abs() < 1e-6, "{name}: {weights}");
            }
        }
    }
}

#[test]
fn looping_clips_end_where_they_start() {
    for (name, model) in every_model() {
        for clip in model.animations().filter(|clip| matches!(clip.name(), Some("idle" | "walk"))) {
            let last = key_times(&model, &clip).len() - 1;
            for node in model.nodes() {
                let [start, end] = [0, last].map(|key| model_from_node(&model, &node, &clip, key));
                assert!(start.abs_diff_eq(end, 1e-5), "{name}: {:?}", node.name());
            }
        }
    }
}

#[test]
fn the_oni_always_has_a_foot_planted_and_sliding_back_at_half_a_metre_a_second() {
    let oni = open("oni");
    let walk = clip(&oni, "walk");
    let feet = ["foot_left", "foot_right"]
        .map(|name| oni.nodes().find(|node| node.name() == Some(name)).expect(name));
    let ankle = |foot, clip, key| Vec3::from(model_from_node(&oni, foot, clip, key).translation);
    let idle = clip(&oni, "idle");
    let standing_height = ankle(&feet[0], &idle, 0).y;

    for (key, times) in key_times(&oni, &walk).windows(2).enumerate() {
        let planted: Vec<_> = feet
            .iter()
            .map(|foot| [key, key + 1].map(|key| ankle(foot, &walk, key)))
            .filter(|ends| ends.iter().all(|end| (end.y - standing_height).abs() < 1e-3))
            .collect();
        assert!(!planted.is_empty(), "both feet are up at key {key}");
        for [from, to] in planted {
            let velocity = (to - from) / (times[1] - times[0]);
            assert!(velocity.abs_diff_eq(Vec3::NEG_Z * 0.5, 0.005), "{velocity} at key {key}");
        }
    }
}

#[test]
fn each_wheel_turns_about_its_hub_and_touches_the_ground() {
    let car = open("car");
    for (name, side, end) in [
        ("wheel_front_left", 1.0, 1.0),
        ("wheel_front_right", -1.0, 1.0),
        ("wheel_rear_left", 1.0, -1.0),
        ("wheel_rear_right", -1.0, -1.0),
    ] {
        let wheel = car.nodes().find(|node| node.name() == Some(name)).expect(name);
        let [x, radius, z] = wheel.transform().decomposed().0;
        assert_eq!((x.signum(), z.signum()), (side, end), "{name}");
        let bounds = wheel.mesh().unwrap().primitives().next().unwrap().bounding_box();
        for extent in [-bounds.min[1], bounds.max[1], -bounds.min[2], bounds.max[2]] {
            assert!((extent - radius).abs() < 1e-4, "{name}");
        }
    }
}
