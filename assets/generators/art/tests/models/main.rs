//! Reads the files back with an independent parser, and holds them to what the game relies on.

mod figures;
mod props;
mod reading;

use glam::{Vec3, Vec4};
use onigokko_art::models;
use reading::{FILES, every_model, key_times, model_from_node, open, primitives};

const ONI_CLIPS: &[&str] =
    &["idle", "walk", "stagger", "fall", "windup", "strike", "raise", "stomp", "coil", "sweep"];

/// Each model's name, most triangles, height in metres if it stands on the ground, and clips.
const EXPECTED: &[(&str, usize, Option<f32>, &[&str])] = &[
    ("oni", 6500, Some(1.5), ONI_CLIPS),
    ("chief", 12000, Some(1.5), ONI_CLIPS),
    ("shield", 2000, None, &[]),
    ("mask", 3500, None, &[]),
    ("hand_left", 3000, None, &["grip"]),
    ("hand_right", 3000, None, &["grip"]),
    ("plain_hand_left", 3000, None, &["grip"]),
    ("plain_hand_right", 3000, None, &["grip"]),
    ("bell", 3000, None, &[]),
    ("car", 3500, Some(0.13), &[]),
    ("torii", 1500, Some(3.6), &[]),
    ("lantern", 1000, Some(1.5), &[]),
    ("hall", 5500, Some(6.0), &[]),
    ("pine", 1200, Some(5.0), &[]),
    ("sakura", 2500, Some(4.0), &[]),
    ("rock", 300, Some(0.5), &[]),
    ("path", 400, Some(0.015), &[]),
    ("fence", 400, Some(1.0), &[]),
    ("target", 1800, Some(1.3), &[]),
    ("sign", 1800, Some(1.2), &[]),
    ("board", 2500, Some(3.0), &[]),
    ("offering_box", 2500, Some(0.65), &[]),
    ("table", 3000, Some(0.9), &[]),
    ("pond", 2000, Some(0.04), &[]),
    ("cedar", 800, Some(12.0), &[]),
    ("bamboo", 2500, Some(6.0), &[]),
    ("komainu", 3000, Some(1.7), &[]),
    ("chochin", 2500, Some(2.9), &[]),
    ("nobori", 2000, Some(3.4), &[]),
    ("taiko", 2000, Some(1.5), &[]),
    ("gong", 1500, Some(1.7), &[]),
    ("charm_rack", 2000, Some(2.4), &[]),
    ("precinct", 2000, Some(2.14), &[]),
    ("snowy_table", 3000, Some(0.9), &[]),
    ("mossy_table", 3000, Some(0.9), &[]),
    ("mountain_oni", 7000, Some(1.5), ONI_CLIPS),
    ("festival_oni", 7500, Some(1.5), ONI_CLIPS),
    ("mountain_chief", 12000, Some(1.5), ONI_CLIPS),
    ("festival_chief", 12000, Some(1.5), ONI_CLIPS),
    ("orb", 800, None, &[]),
    ("fireball", 800, None, &[]),
    ("spike", 400, None, &[]),
    ("ghost_car", 3500, Some(0.13), &[]),
    ("workshop", 10000, None, &[]),
    ("terraces", 14000, None, &[]),
    ("pagoda", 8000, Some(15.5), &[]),
    ("peaks", 2000, None, &[]),
    ("bridge", 10000, None, &[]),
    ("boat", 4500, Some(6.4), &[]),
    ("town", 12000, None, &[]),
    ("storehouse", 20000, None, &[]),
    ("bale", 1500, Some(0.3), &[]),
    ("chest", 1500, Some(0.52), &["open"]),
    ("great_door", 2000, Some(2.5), &[]),
    ("lamp", 500, Some(1.0), &[]),
    ("spirit", 1800, Some(0.35), &["idle"]),
    ("tanuki", 1800, Some(0.4), &["idle", "walk"]),
    ("crow", 1800, Some(0.35), &["idle", "walk"]),
    ("ghost", 1800, Some(0.45), &["idle", "walk"]),
];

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
