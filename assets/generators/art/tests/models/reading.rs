//! The models as a glTF reader sees them.

use std::sync::LazyLock;

use glam::{Affine3A, Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use gltf::{Animation, Gltf, Primitive};
use onigokko_art::{ModelFile, models};

pub static FILES: LazyLock<Vec<ModelFile>> = LazyLock::new(models);

pub fn open(name: &str) -> Gltf {
    let file = FILES.iter().find(|file| file.name == name).expect(name);
    Gltf::from_slice(&file.glb).expect(name)
}

pub fn every_model() -> impl Iterator<Item = (&'static str, Gltf)> {
    FILES.iter().map(|file| (file.name, open(file.name)))
}

pub fn primitives(model: &Gltf) -> impl Iterator<Item = Primitive<'_>> {
    model.meshes().flat_map(|mesh| mesh.primitives())
}

pub fn clip<'a>(model: &'a Gltf, name: &str) -> Animation<'a> {
    model.animations().find(|clip| clip.name() == Some(name)).expect(name)
}

pub fn key_times(model: &Gltf, clip: &Animation) -> Vec<f32> {
    let channel = clip.channels().next().unwrap();
    channel.reader(|_| model.blob.as_deref()).read_inputs().unwrap().collect()
}

pub fn model_from_node(model: &Gltf, node: &gltf::Node, clip: &Animation, key: usize) -> Affine3A {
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

/// Where a joint is at a key of a clip.
pub fn joint_at(model: &Gltf, joint: &str, clip_name: &str, key: usize) -> Vec3 {
    let node = model.nodes().find(|node| node.name() == Some(joint)).expect(joint);
    model_from_node(model, &node, &clip(model, clip_name), key).translation.into()
}

/// The vertices of a model that has no moving parts.
pub fn vertices<'a>(model: &Gltf, primitives: impl Iterator<Item = Primitive<'a>>) -> Vec<Vec3> {
    let read = |primitive: Primitive| {
        Vec::from_iter(primitive.reader(|_| model.blob.as_deref()).read_positions().unwrap())
    };
    primitives.flat_map(read).map(Vec3::from).collect()
}

/// The vertices of a skinned model at a key of a clip.
pub fn posed(model: &Gltf, clip_name: &str, key: usize) -> Vec<Vec3> {
    let (skin, clip) = (model.skins().next().unwrap(), clip(model, clip_name));
    let binds = skin.reader(|_| model.blob.as_deref()).read_inverse_bind_matrices().unwrap();
    let bones: Vec<_> = skin
        .joints()
        .zip(binds)
        .map(|(joint, bind)| {
            model_from_node(model, &joint, &clip, key) * Mat4::from_cols_array_2d(&bind)
        })
        .collect();
    let mut posed = Vec::new();
    for primitive in primitives(model) {
        let reader = primitive.reader(|_| model.blob.as_deref());
        let influences = reader
            .read_joints(0)
            .unwrap()
            .into_u16()
            .zip(reader.read_weights(0).unwrap().into_f32());
        for (rest, (joints, weights)) in reader.read_positions().unwrap().zip(influences) {
            let pull = |slot: usize| {
                bones[usize::from(joints[slot])].transform_point3(rest.into()) * weights[slot]
            };
            posed.push((0..4).map(pull).sum());
        }
    }
    posed
}

/// The lowest and highest corners of the box round some points.
pub fn bounds(points: &[Vec3]) -> (Vec3, Vec3) {
    points
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(min, max), &point| (min.min(point), max.max(point)))
}
