//! Finds a vehicle's wheels, and rolls and steers them.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::extent::Extent;
use crate::Model;
use crate::words::Words;

const MOST_WHEELS: usize = 64;
/// How far a polygon may be from a circle, as a share of its size, and still roll.
const OUT_OF_ROUND: f32 = 0.17;

/// The parts of a model that turn as it moves.
#[derive(Debug, Clone)]
pub struct Wheels {
    wheels: Vec<Wheel>,
    /// Each joint at rest, and the wheel that it is part of.
    joints: Vec<(Affine3A, Option<usize>)>,
}

/// One part that turns.
#[derive(Debug, Clone)]
pub struct Wheel {
    /// Of its node.
    pub name: String,
    /// It also turns with the steering.
    pub steers: bool,
    hub: Vec3,
    radius: f32,
}

impl Wheels {
    /// A wheel is a part that is round from the side and stands on the ground, with all that shares
    /// its hub. Names are often `Cylinder.003`, so they only settle doubts.
    pub fn find(model: &Model) -> Option<Self> {
        let (skeleton, rest) = (&model.skeleton, model.skeleton.pose(None));
        let parts = Extent::of_joints(model, &rest);
        let whole = Extent::around(&parts);
        let mut reach = vec![0.0_f32; rest.len()];
        for vertex in &model.mesh.vertices {
            let joint = usize::from(vertex.joints[0]);
            reach[joint] =
                reach[joint].max((vertex.posed(&rest) - parts[joint].centre()).yz().length());
        }
        // Exporters put a wheel's mesh in a child of the node that has the name.
        let node_of = |joint: usize| skeleton.joints[joint].node;
        let named = |joint: usize| {
            let is_named = |&node: &usize| {
                Words::of(&skeleton.nodes[node].name).has_any_stem(&["wheel", "tire", "tyre"])
            };
            skeleton.ancestry(node_of(joint)).take(3).find(is_named)
        };
        let rolls = |&joint: &usize| {
            let (part, size) = (parts[joint], parts[joint].size());
            let diameter = size.y.max(size.z);
            !part.is_empty()
                && (size.y - size.z).abs() < diameter * OUT_OF_ROUND
                && reach[joint] < diameter / 2.0 * (1.0 + OUT_OF_ROUND)
                && part.bottom() - whole.bottom() < diameter / 4.0
                && (named(joint).is_some()
                    || !skeleton.joints[joint].is_bone && diameter < whole.size().z / 2.0)
        };
        let mut tyres: Vec<_> = (0..rest.len()).filter(rolls).collect();
        tyres.sort_by(|&a, &b| parts[b].size().y.total_cmp(&parts[a].size().y));
        let is_sure = tyres.iter().any(|&tyre| named(tyre).is_some());

        let mut it = Self::none(rest);
        for tyre in tyres {
            if it.joints[tyre].1.is_some() || it.wheels.len() == MOST_WHEELS {
                continue;
            }
            let (hub, size) = (parts[tyre].centre(), parts[tyre].size());
            let turns_with_it = |joint: usize| {
                let (part, off) = (parts[joint], (parts[joint].centre() - hub).abs());
                let is_inside =
                    off.x <= size.x && (off * 2.0 + part.size()).yz().cmple(size.yz() * 1.01).all();
                let is_child =
                    || skeleton.ancestry(node_of(joint)).take(4).any(|it| it == node_of(tyre));
                !part.is_empty() && is_inside && (off.yz().length() < size.y / 20.0 || is_child())
            };
            let name = &skeleton.nodes[named(tyre).unwrap_or(node_of(tyre))].name;
            it.add(name, parts[tyre], whole, turns_with_it);
        }
        Some(it).filter(|it| is_sure || it.wheels.len() > 1)
    }

    /// Every node of one of these names is a wheel, with all that hangs from it.
    pub fn named(model: &Model, names: &[String]) -> Option<Self> {
        let (skeleton, rest) = (&model.skeleton, model.skeleton.pose(None));
        let parts = Extent::of_joints(model, &rest);
        let whole = Extent::around(&parts);
        let names: Vec<_> = names.iter().filter_map(|name| skeleton.node_called(name)).collect();
        let (mut wheel_of_node, mut extents) = (Vec::<Option<usize>>::new(), Vec::new());
        for node in &skeleton.nodes {
            let is_wheel = names.contains(&node.name.as_str()) && extents.len() < MOST_WHEELS;
            let own = is_wheel.then_some(extents.len());
            extents.extend(is_wheel.then_some((&node.name, Extent::EMPTY)));
            wheel_of_node.push(own.or(node.parent.and_then(|parent| wheel_of_node[parent])));
        }
        let wheel_of = |joint: usize| wheel_of_node[skeleton.joints[joint].node];
        for (joint, &part) in parts.iter().enumerate() {
            if let Some(wheel) = wheel_of(joint) {
                extents[wheel].1 = extents[wheel].1.with(part);
            }
        }
        let mut it = Self::none(rest);
        for (wheel, &(name, extent)) in extents.iter().enumerate() {
            if extent.size().y > 0.0 {
                it.add(name, extent, whole, |joint| wheel_of(joint) == Some(wheel));
            }
        }
        Some(it).filter(|it| !it.wheels.is_empty())
    }

    fn none(rest: Vec<Affine3A>) -> Self {
        Self { wheels: Vec::new(), joints: rest.into_iter().map(|rest| (rest, None)).collect() }
    }

    fn add(&mut self, name: &str, tyre: Extent, whole: Extent, has: impl Fn(usize) -> bool) {
        for (joint, (_, wheel)) in self.joints.iter_mut().enumerate() {
            *wheel = wheel.or(has(joint).then_some(self.wheels.len()));
        }
        // An axle modelled with both its wheels cannot steer.
        let steers = tyre.centre().z > whole.centre().z && tyre.size().x < whole.size().x / 2.0;
        let (hub, radius) = (tyre.centre(), tyre.size().y / 2.0);
        self.wheels.push(Wheel { name: name.to_owned(), steers, hub, radius });
    }

    /// Each wheel.
    pub fn all(&self) -> &[Wheel] {
        &self.wheels
    }

    /// The joints after rolling `distance`, in the model's units, with the front wheels turned
    /// `yaw` radians to the left.
    pub fn pose(&self, distance: f64, yaw: f32) -> impl Iterator<Item = Affine3A> {
        self.joints.iter().map(move |&(rest, wheel)| {
            let Some(wheel) = wheel else { return rest };
            let Wheel { hub, radius, steers, .. } = self.wheels[wheel];
            let roll = (distance / f64::from(radius) % std::f64::consts::TAU) as f32;
            let turn =
                Quat::from_rotation_y(if steers { yaw } else { 0.0 }) * Quat::from_rotation_x(roll);
            Affine3A::from_rotation_translation(turn, hub - turn * hub) * rest
        })
    }
}
