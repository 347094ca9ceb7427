//! Finds a vehicle's wheels by name, and rolls and steers them.

use glam::{Affine3A, Quat, Vec3};

use crate::{Model, bounds};

#[derive(Debug, Clone)]
pub struct Wheels {
    /// Each joint at rest, and the wheel that it is part of.
    joints: Vec<(Affine3A, Option<Wheel>)>,
}

#[derive(Debug, Clone, Copy)]
struct Wheel {
    hub: Vec3,
    radius: f32,
    steers: bool,
}

impl Wheels {
    /// A wheel is the innermost node with "wheel" in its name, and all that hangs from it.
    pub fn find(model: &Model) -> Option<Self> {
        let skeleton = &model.skeleton;
        let mut wheel_of_node: Vec<Option<usize>> = Vec::new();
        for (index, node) in skeleton.nodes.iter().enumerate() {
            let name = node.name.to_lowercase();
            let own = (name.contains("wheel") && !name.contains("steering")).then_some(index);
            wheel_of_node.push(own.or(node.parent.and_then(|parent| wheel_of_node[parent])));
        }
        let wheel_of_joint = |joint: usize| wheel_of_node[skeleton.joints[joint].node];

        let rest = skeleton.pose(None);
        let mut rims = vec![Vec::new(); skeleton.nodes.len()];
        for vertex in &model.mesh.vertices {
            if let Some(node) = wheel_of_joint(vertex.joints[0].into()) {
                rims[node].push(vertex.posed(&rest));
            }
        }
        let [min, max] = model.bounds();
        let measure = |rim: &Vec<Vec3>| {
            let [low, high] = bounds(rim.iter().copied());
            let (hub, radius) = (low.midpoint(high), (high.y - low.y) / 2.0);
            // An axle modelled with both its wheels cannot steer.
            let steers = hub.z > min.z.midpoint(max.z) && high.x - low.x < (max.x - min.x) / 2.0;
            (radius > 0.0).then_some(Wheel { hub, radius, steers })
        };
        let wheels: Vec<_> = rims.iter().map(measure).collect();
        let joints = (rest.into_iter().enumerate())
            .map(|(joint, rest)| (rest, wheel_of_joint(joint).and_then(|node| wheels[node])));
        wheels.iter().any(Option::is_some).then(|| Self { joints: joints.collect() })
    }

    /// The joints after rolling `distance`, in the model's units, with the front wheels turned
    /// `yaw` radians to the left.
    pub fn pose(&self, distance: f64, yaw: f32) -> impl Iterator<Item = Affine3A> {
        self.joints.iter().map(move |&(rest, wheel)| {
            let Some(Wheel { hub, radius, steers }) = wheel else { return rest };
            let roll = (distance / f64::from(radius) % std::f64::consts::TAU) as f32;
            let turn =
                Quat::from_rotation_y(if steers { yaw } else { 0.0 }) * Quat::from_rotation_x(roll);
            Affine3A::from_rotation_translation(turn, hub - turn * hub) * rest
        })
    }
}
