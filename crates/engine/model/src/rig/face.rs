//! Finds a character's neck, head and eyes, and turns them towards a point.
//!
//! Everything here adjusts a pose that a clip has already produced, so it works with any animation.

use std::f32::consts::FRAC_PI_2;

use glam::{Affine3A, Quat, Vec2, Vec3};

use crate::words::Words;
use crate::{Model, Skeleton};

/// The farthest that the head turns from the body's front, in yaw and in pitch, in radians.
const HEAD_LIMITS: Vec2 = Vec2::new(1.15, 0.75);
/// The same limits for the eyes, from the head's front.
const EYE_LIMITS: Vec2 = Vec2::new(0.36, 0.3);
/// Between these two yaws, in radians, a character gives up on a target that is behind it.
const GIVING_UP_YAWS: [f32; 2] = [1.7, 2.4];
/// The head makes this fraction of a turn, and leaves the rest to the eyes, if the model has them.
const HEAD_SHARE: f32 = 0.8;
/// The neck makes this fraction of the head's turn.
const NECK_SHARE: f32 = 0.4;
/// A `vary` node is larger or smaller by up to this fraction.
const SIZE_VARIATION: f32 = 0.35;

/// What a face is doing. The default changes nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Expression {
    /// The point to look at, in model space.
    pub target: Vec3,
    /// From 0, where the clip alone moves the head, to 1, where the character looks at `target`.
    pub attention: f32,
    /// How far the chin is lowered after that, in radians.
    pub nod: f32,
    /// How far the head leans to one side, in radians.
    pub tilt: f32,
    /// From 0 for open eyes to 1 for shut ones.
    pub eyes_shut: f32,
    /// How far the inner ends of the brows are lowered, in radians.
    pub frown: f32,
    /// Decides the sizes of this character's `vary` nodes.
    pub seed: u32,
    /// From 0, where those nodes have their modelled size, to 1.
    pub individuality: f32,
}

/// The parts of a character that [`Expression`] moves.
#[derive(Debug, Clone)]
pub struct Face {
    /// `None` if the model has only one joint for its neck and head.
    neck: Option<Part>,
    head: Part,
    features: Vec<(Feature, Part)>,
    /// The point between the eyes in the rest pose, or the head's pivot if there are no eyes.
    eye_point: Vec3,
    has_eyes: bool,
    /// The name of each node that was found, from the neck outward.
    pub node_names: Vec<String>,
}

/// A node inside the head that has a meaning.
#[derive(Debug, Clone, Copy, PartialEq)]
enum Feature {
    Eye,
    Eyelid,
    Brow,
    /// A node whose size differs between characters. Nodes with the same key get the same size.
    Varied {
        key: u32,
    },
}

/// A node, together with everything that hangs from it.
#[derive(Debug, Clone)]
struct Part {
    node: usize,
    /// The node's position in the rest pose, in model space.
    pivot: Vec3,
    /// Never empty. The first is the joint nearest to the node.
    joints: Vec<PartJoint>,
}

#[derive(Debug, Clone, Copy)]
struct PartJoint {
    index: usize,
    /// The joint's skinning transform in the rest pose, and its inverse.
    rest_from_mesh: Affine3A,
    mesh_from_rest: Affine3A,
}

impl Face {
    /// Finds the face of a model that faces +Z, by the names of its nodes. Returns `None` if no node
    /// that moves any vertices is called a neck or a head.
    pub fn find(model: &Model) -> Option<Self> {
        let search = Search::new(&model.skeleton);
        let necks = search.nodes_called(&["neck", "首"]);
        let neck_node = necks.first().copied();
        let is_above_neck = |&node: &usize| neck_node.is_none_or(|neck| search.is_in(node, neck));
        let named_head = search.nodes_called(&["head", "頭"]).into_iter().find(is_above_neck);
        let head_node = named_head.or(necks.into_iter().rfind(is_above_neck))?;

        let head = search.part(head_node)?;
        let neck = neck_node.filter(|&neck| neck != head_node).and_then(|neck| search.part(neck));
        let features = search.features_in(head_node);

        let eyes = features.iter().filter(|(feature, _)| *feature == Feature::Eye);
        let eye_pivots = Vec::from_iter(eyes.map(|(_, eye)| eye.pivot));
        let has_eyes = !eye_pivots.is_empty();
        let eye_point = if has_eyes {
            eye_pivots.iter().sum::<Vec3>() / eye_pivots.len() as f32
        } else {
            head.pivot
        };
        let parts = neck.iter().chain([&head]).chain(features.iter().map(|(_, part)| part));
        let node_names = parts.map(|part| model.skeleton.nodes[part.node].name.clone()).collect();
        Some(Self { neck, head, features, eye_point, has_eyes, node_names })
    }

    /// Adjusts `pose`, which has a skinning transform for each joint, to show `expression`.
    pub fn apply(&self, expression: &Expression, pose: &mut [Affine3A]) {
        let attention = self.turn_head(expression, pose);

        // The features are moved in the rest pose, so the target is taken there too.
        let target = self.head.posed_from_rest(pose).inverse().transform_point3(expression.target);
        for (feature, part) in &self.features {
            let change = match *feature {
                Feature::Eye => {
                    let angles = angles_of(target - part.pivot).clamp(-EYE_LIMITS, EYE_LIMITS);
                    Affine3A::from_quat(rotation_to(angles * attention))
                }
                Feature::Eyelid => Affine3A::from_rotation_x(FRAC_PI_2 * expression.eyes_shut),
                Feature::Brow => {
                    Affine3A::from_rotation_z(expression.frown * part.pivot.x.signum())
                }
                Feature::Varied { key } => {
                    let variation = signed_hash(expression.seed ^ key) * SIZE_VARIATION;
                    Affine3A::from_scale(Vec3::splat(1.0 + variation * expression.individuality))
                }
            };
            if change.is_finite() {
                part.change_at_rest(change, pose);
            }
        }
    }

    /// Turns the neck and the head. Returns the attention that is left once a target behind the
    /// character has been given up.
    fn turn_head(&self, expression: &Expression, pose: &mut [Affine3A]) -> f32 {
        let posed_from_rest = self.head.posed_from_rest(pose);
        let eyes = posed_from_rest.transform_point3(self.eye_point);
        let current = angles_of(posed_from_rest.transform_vector3(Vec3::Z));
        let to_target = angles_of(expression.target - eyes);

        let [starts_to_give_up, has_given_up] = GIVING_UP_YAWS;
        let interest = (has_given_up - to_target.x.abs()) / (has_given_up - starts_to_give_up);
        let attention = expression.attention * interest.clamp(0.0, 1.0);
        let share = if self.has_eyes { HEAD_SHARE } else { 1.0 };
        let looking = current.lerp(to_target.clamp(-HEAD_LIMITS, HEAD_LIMITS), attention * share);

        let wanted = rotation_to(looking - Vec2::Y * expression.nod)
            * Quat::from_rotation_z(expression.tilt);
        let mut turn = wanted * rotation_to(current).inverse();
        if let Some(neck) = &self.neck {
            let neck_turn = Quat::IDENTITY.lerp(turn, NECK_SHARE);
            neck.turn(neck_turn, pose);
            turn *= neck_turn.inverse();
        }
        self.head.turn(turn, pose);
        attention
    }
}

impl Part {
    /// The transform that takes the part from the rest pose to `pose`, both in model space.
    fn posed_from_rest(&self, pose: &[Affine3A]) -> Affine3A {
        let first = self.joints[0];
        pose[first.index] * first.mesh_from_rest
    }

    /// Rotates the part about its posed pivot, in the model's axes.
    fn turn(&self, rotation: Quat, pose: &mut [Affine3A]) {
        let pivot = self.posed_from_rest(pose).transform_point3(self.pivot);
        let change = about(pivot, Affine3A::from_quat(rotation));
        for joint in &self.joints {
            pose[joint.index] = change * pose[joint.index];
        }
    }

    /// Applies `change` about the part's pivot, as if before the clip had posed the part.
    fn change_at_rest(&self, change: Affine3A, pose: &mut [Affine3A]) {
        let change = about(self.pivot, change);
        for joint in &self.joints {
            pose[joint.index] *= joint.mesh_from_rest * change * joint.rest_from_mesh;
        }
    }
}

/// A skeleton, with what is needed to search it.
struct Search<'a> {
    skeleton: &'a Skeleton,
    /// The words of each node's name.
    names: Vec<Words>,
    /// Each node's transform to model space, in the rest pose.
    model_from_nodes: Vec<Affine3A>,
}

impl<'a> Search<'a> {
    /// No more features than this are used, so that a model with thousands costs no more.
    const MAX_FEATURES: usize = 32;

    fn new(skeleton: &'a Skeleton) -> Self {
        let names = skeleton.nodes.iter().map(|node| Words::of(&node.name)).collect();
        Self { skeleton, names, model_from_nodes: skeleton.model_from_nodes(None) }
    }

    /// The nodes whose names have one of `words`, parents first. In a skinned model only bones count,
    /// since a mesh is often called "Head" too.
    fn nodes_called(&self, words: &[&str]) -> Vec<usize> {
        let mut is_bone = vec![false; self.names.len()];
        for joint in self.skeleton.joints.iter().filter(|joint| joint.is_bone) {
            is_bone[joint.node] = true;
        }
        let is_skinned = is_bone.contains(&true);
        let can_turn = |node: usize| is_bone[node] || !is_skinned;
        let nodes = 0..self.names.len();
        nodes.filter(|&node| self.names[node].has_any(words) && can_turn(node)).collect()
    }

    /// Whether `node` is `root` or one of its descendants.
    fn is_in(&self, node: usize, root: usize) -> bool {
        self.skeleton.ancestry(node).any(|ancestor| ancestor == root)
    }

    /// The features among the descendants of `head`. A feature inside another is left out, so that
    /// no joint is moved twice.
    fn features_in(&self, head: usize) -> Vec<(Feature, Part)> {
        let mut nodes = Vec::new();
        let mut features = Vec::new();
        for node in head + 1..self.names.len() {
            if let Some(feature) = Feature::called(&self.names[node])
                && nodes.len() < Self::MAX_FEATURES
                && self.is_in(node, head)
                && !nodes.iter().any(|&outer| self.is_in(node, outer))
            {
                nodes.push(node);
                features.extend(self.part(node).map(|part| (feature, part)));
            }
        }
        features
    }

    /// The part that hangs from `root`, or `None` if it has no joint that can be moved.
    fn part(&self, root: usize) -> Option<Part> {
        // Parents come before their children, so one pass finds every descendant.
        let mut is_inside = vec![false; self.names.len()];
        for (index, node) in self.skeleton.nodes.iter().enumerate() {
            is_inside[index] = index == root || node.parent.is_some_and(|parent| is_inside[parent]);
        }

        let mut joints = Vec::new();
        for (index, joint) in self.skeleton.joints.iter().enumerate() {
            let rest_from_mesh = self.model_from_nodes[joint.node] * joint.node_from_mesh;
            // A joint that is scaled to nothing has no inverse.
            if is_inside[joint.node] && rest_from_mesh.matrix3.determinant().is_normal() {
                let mesh_from_rest = rest_from_mesh.inverse();
                joints.push(PartJoint { index, rest_from_mesh, mesh_from_rest });
            }
        }
        joints.sort_by_key(|joint| self.skeleton.joints[joint.index].node);

        let pivot = self.model_from_nodes[root].translation.into();
        (!joints.is_empty()).then_some(Part { node: root, pivot, joints })
    }
}

impl Feature {
    /// The feature that a node's name asks for, if any.
    fn called(name: &Words) -> Option<Self> {
        let is_near_an_eye = name.has_any(&["lid", "brow", "lash", "socket", "target", "blink"]);
        if name.has_any(&["blink"]) {
            Some(Self::Eyelid)
        } else if name.has_any(&["frown"]) {
            Some(Self::Brow)
        } else if name.has_any(&["eye"]) && !is_near_an_eye {
            Some(Self::Eye)
        } else {
            // `vary_horn_left` and `vary_horn_right` share the word after `vary`.
            let word = name.0.iter().skip_while(|word| *word != "vary").nth(1)?;
            let key = word.bytes().fold(0_u32, |key, byte| key.rotate_left(7) ^ u32::from(byte));
            Some(Self::Varied { key })
        }
    }
}

/// The yaw (towards +X) and the pitch (upward) of a direction, from +Z.
fn angles_of(direction: Vec3) -> Vec2 {
    let horizontal = Vec2::new(direction.x, direction.z).length();
    Vec2::new(direction.x.atan2(direction.z), direction.y.atan2(horizontal))
}

/// The rotation that takes +Z to the direction with these [angles](angles_of).
fn rotation_to(angles: Vec2) -> Quat {
    Quat::from_rotation_y(angles.x) * Quat::from_rotation_x(-angles.y)
}

/// Makes a rotation or a scale act about `pivot`, instead of the origin.
fn about(pivot: Vec3, change: Affine3A) -> Affine3A {
    Affine3A { translation: (pivot - change.transform_vector3(pivot)).into(), ..change }
}

/// A number from −1 to 1 that looks random, and is always the same for one `seed`.
pub fn signed_hash(seed: u32) -> f32 {
    let mix = |bits: u32| (bits ^ (bits >> 15)).wrapping_mul(0x846c_a68b);
    mix(mix(seed.wrapping_mul(0x9e37_79b1))) as i32 as f32 / i32::MAX as f32
}
