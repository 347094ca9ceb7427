//! The copies of the model: where they start, and how they walk.

use bevy::{
    gltf::Gltf,
    math::DVec2,
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
    world_serialization::WorldInstanceReady,
};
use bevy_mod_openxr::resources::{OxrCurrentSessionConfig, OxrViews};
use bevy_rapier3d::prelude::*;

use crate::{Fallible, STEP};

const HEIGHT: f32 = 1.5;
const RADIUS: f32 = 0.3;
const SPEED: f32 = 0.5;
const STOP_WITHIN: f32 = 1.0;

#[derive(Resource)]
pub struct Head(pub Vec3);

/// How many copies have started their clip.
#[derive(Resource, Default)]
pub struct Animating(pub usize);

/// A capsule. Its child `model` turns to face the head, so the body is never teleported.
#[derive(Component)]
pub struct Walker {
    model: Entity,
}

/// The X and Z at which each starts: on a spiral, or on a lattice of triangles round the head.
pub fn places(count: usize, packed: bool) -> Vec<DVec2> {
    if !packed {
        let on_the_spiral = |i: usize| {
            let (sin, cos) = (i as f64 * 2.399963).sin_cos();
            DVec2::new(sin, -cos) * (16.0 + 0.8 * i as f64).sqrt()
        };
        return (0..count).map(on_the_spiral).collect();
    }
    let reach = count.isqrt() as i32 + 4;
    let mut places = Vec::new();
    for (row, column) in (-reach..=reach).flat_map(|z| (-reach..=reach).map(move |x| (z, x))) {
        let x = f64::from(column) + f64::from(row & 1) / 2.0;
        places.push(DVec2::new(x, f64::from(row) * 0.75_f64.sqrt()) * f64::from(2.0 * RADIUS));
    }
    places.retain(|it| it.length() >= STOP_WITHIN.into());
    places.sort_by(|a, b| a.length().total_cmp(&b.length()));
    places.truncate(count);
    places
}

pub fn spawn_horde(world: &mut World, gltf: &Handle<Gltf>, places: &[DVec2]) -> Fallible<()> {
    let gltf = world.resource::<Assets<Gltf>>().get(gltf).ok_or("the model is not loaded")?;
    let scene = gltf.default_scene.as_ref().or(gltf.scenes.first());
    let scene = scene.ok_or("the model has no scene")?.clone();
    let clip = gltf.animations.first().ok_or("the model has no animation")?.clone();
    let clips = world.resource::<Assets<AnimationClip>>();
    let duration = clips.get(&clip).ok_or("the clip is not loaded")?.duration();
    let (bottom, top) = rest_extent(world, &scene).ok_or("the model has no skinned mesh")?;
    let scale = HEIGHT / (top - bottom);
    let (graph, node) = AnimationGraph::from_clip(clip);
    let graph = world.resource_mut::<Assets<AnimationGraph>>().add(graph);

    for (i, place) in places.iter().enumerate() {
        let phase = duration * i as f32 / places.len() as f32;
        let graph = graph.clone();
        let start_clip = move |ready: On<WorldInstanceReady>,
                               children: Query<&Children>,
                               mut players: Query<&mut AnimationPlayer>,
                               mut animating: ResMut<Animating>,
                               mut commands: Commands| {
            for entity in children.iter_descendants(ready.entity) {
                if let Ok(mut player) = players.get_mut(entity) {
                    player.play(node).repeat().set_seek_time(phase);
                    commands.entity(entity).insert(AnimationGraphHandle(graph.clone()));
                }
            }
            animating.0 += 1;
            commands.entity(ready.observer()).despawn();
        };
        let standing = Transform::from_xyz(0.0, -HEIGHT / 2.0 - bottom * scale, 0.0)
            .with_scale(Vec3::splat(scale));
        let model = world.spawn((WorldAssetRoot(scene.clone()), standing)).observe(start_clip).id();

        let at = Transform::from_xyz(place.x as f32, HEIGHT / 2.0, place.y as f32);
        world
            .spawn((
                Walker { model },
                (at, GlobalTransform::from(at), Visibility::default()),
                (RigidBody::Dynamic, LockedAxes::ROTATION_LOCKED, Velocity::zero()),
                Collider::capsule_y(HEIGHT / 2.0 - RADIUS, RADIUS),
            ))
            .add_child(model);
    }
    Ok(())
}

/// Lowest and highest y of the scene's skinned vertices, with every node at its rest transform.
fn rest_extent(world: &World, scene: &Handle<WorldAsset>) -> Option<(f32, f32)> {
    let scene = &world.resource::<Assets<WorldAsset>>().get(scene)?.world;
    let scene_from_node = |node: Entity| {
        std::iter::successors(Some(node), |&e| scene.get::<ChildOf>(e).map(ChildOf::parent))
            .filter_map(|e| scene.get::<Transform>(e))
            .fold(Mat4::IDENTITY, |below, transform| transform.to_matrix() * below)
    };
    let (mut bottom, mut top) = (f32::INFINITY, f32::NEG_INFINITY);
    for (mesh, skin) in scene.try_query::<(&Mesh3d, &SkinnedMesh)>()?.iter(scene) {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh)?;
        let binds = world.resource::<Assets<SkinnedMeshInverseBindposes>>();
        let palette: Vec<Mat4> =
            std::iter::zip(&skin.joints, binds.get(&skin.inverse_bindposes)?.iter())
                .map(|(&joint, &bind)| scene_from_node(joint) * bind)
                .collect();
        let (VertexAttributeValues::Uint16x4(joints), VertexAttributeValues::Float32x4(weights)) = (
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX)?,
            mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT)?,
        ) else {
            return None;
        };
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION)?.as_float3()?;
        for ((&position, joints), weights) in positions.iter().zip(joints).zip(weights) {
            let mut y = 0.0;
            for (&joint, weight) in joints.iter().zip(weights) {
                y += weight * palette.get(joint as usize)?.transform_point3(position.into()).y;
            }
            (bottom, top) = (bottom.min(y), top.max(y));
        }
    }
    (top > bottom).then_some((bottom, top))
}

pub fn track_head(views: Res<OxrViews>, mut head: ResMut<Head>) {
    if let [left, right] = &views[..] {
        let (l, r) = (left.pose.position, right.pose.position);
        head.0 = Vec3::new(l.x + r.x, l.y + r.y, l.z + r.z) / 2.0;
    }
}

pub fn steer(
    head: Res<Head>,
    mut walkers: Query<(&Walker, &Transform, &mut Velocity)>,
    mut models: Query<&mut Transform, Without<Walker>>,
) {
    for (walker, at, mut velocity) in &mut walkers {
        let to_head = (head.0 - at.translation).xz();
        let distance = to_head.length();
        let walk = if distance > STOP_WITHIN { to_head * (SPEED / distance) } else { Vec2::ZERO };
        velocity.linear.x = walk.x;
        velocity.linear.z = walk.y;
        if let Ok(mut model) = models.get_mut(walker.model) {
            // A glTF model's front is +Z.
            model.rotation = Quat::from_rotation_y(to_head.x.atan2(to_head.y));
        }
    }
}

/// Prints figures by which another implementation can check that it simulated the same thing.
pub fn describe_end_state(
    time: Res<Time<Virtual>>,
    head: Res<Head>,
    eyes: Option<Res<OxrCurrentSessionConfig>>,
    walkers: Query<&Transform, With<Walker>>,
    skins: Query<&SkinnedMesh>,
    globals: Query<&GlobalTransform>,
) {
    let count = walkers.count() as f32;
    let distance: f32 = walkers.iter().map(|t| (head.0 - t.translation).xz().length()).sum();
    let height: f32 = walkers.iter().map(|t| t.translation.y).sum();
    let joints = globals.iter_many(skins.iter().flat_map(|skin| &skin.joints));
    let joints: Vec<f64> = joints.map(|joint| joint.translation().y.into()).collect();
    eprintln!(
        "end state: {:.0} steps, mean distance to head {:.4} m, mean capsule centre y {:.4} m, \
         {} joints at mean y {:.4} m",
        time.elapsed_secs_f64() / STEP,
        distance / count,
        height / count,
        joints.len(),
        joints.iter().sum::<f64>() / joints.len() as f64,
    );
    if let Some(eyes) = eyes {
        eprintln!("eyes: {} {:?}, head at {:.2}", eyes.resolution, eyes.format, head.0);
    }
}
