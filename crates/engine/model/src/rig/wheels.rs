//! Finds a vehicle's wheels, and rolls and steers them.

use glam::{Affine3A, Quat, Vec3, Vec3Swizzles};

use super::extent::Extent;
use crate::words::Words;
use crate::{Model, Skeleton};

const MAX_WHEELS: usize = 64;
/// How far a polygon may deviate from a circle, as a fraction of its size, and still count as a
/// wheel.
const ROUNDNESS_TOLERANCE: f32 = 0.17;

/// The parts of a model that roll as it moves.
#[derive(Debug, Clone)]
pub struct Wheels {
    wheels: Vec<Wheel>,
    /// Each joint's rest transform, and the index of the wheel that it belongs to.
    joints: Vec<(Affine3A, Option<usize>)>,
}

/// One wheel.
#[derive(Debug, Clone)]
pub struct Wheel {
    /// The name of the wheel's node.
    pub name: String,
    /// Whether the wheel also turns with the steering.
    pub steers: bool,
    hub: Vec3,
    radius: f32,
}

impl Wheels {
    /// Finds a vehicle's wheels by their shape, or returns `None` if it seems to have none.
    ///
    /// The model is examined part by part, where a part is the vertices that one joint moves. A
    /// tyre is a part that is round from the side and touches the ground. A wheel is a tyre and
    /// every part that shares its hub. Node names are often as unhelpful as `Cylinder.003`, so they
    /// only settle doubtful cases.
    pub fn find(model: &Model) -> Option<Self> {
        let rest = model.skeleton.pose(None);
        let search = WheelSearch::new(model, &rest);
        let parts = &search.parts;

        // The largest come first, so that a hub cap joins its tyre instead of becoming a wheel.
        let mut tyres: Vec<_> = (0..rest.len()).filter(|&joint| search.is_tyre(joint)).collect();
        tyres.sort_by(|&a, &b| parts[b].size().y.total_cmp(&parts[a].size().y));
        let any_is_named = tyres.iter().any(|&tyre| search.node_named_as_wheel(tyre).is_some());

        let mut found = Self::without_wheels(rest);
        for tyre in tyres {
            let (_, owning_wheel) = found.joints[tyre];
            if owning_wheel.is_some() || found.wheels.len() == MAX_WHEELS {
                continue;
            }
            let node = search.node_named_as_wheel(tyre).unwrap_or(search.node_of(tyre));
            let name = &model.skeleton.nodes[node].name;
            found.add(name, parts[tyre], search.whole, |joint| search.turns_with(joint, tyre));
        }
        // A single unnamed round part is more likely to be a ball or a barrel than a wheel.
        (any_is_named || found.wheels.len() > 1).then_some(found)
    }

    /// Builds wheels from the nodes that have these `names`. Each wheel is one such node together
    /// with its descendants. Returns `None` if no named node has vertices to roll.
    pub fn named(model: &Model, names: &[String]) -> Option<Self> {
        let skeleton = &model.skeleton;
        let rest = skeleton.pose(None);
        let parts = Extent::of_joints(model, &rest);
        let whole = Extent::around(&parts);
        let names: Vec<_> = names.iter().filter_map(|name| skeleton.node_called(name)).collect();

        // A named node starts a wheel, and any other node belongs to its parent's wheel, if there
        // is one. Parents come before their children.
        let mut wheel_of_node = Vec::<Option<usize>>::new();
        // The name and the bounding box of each wheel.
        let mut extents = Vec::new();
        for node in &skeleton.nodes {
            if names.contains(&node.name.as_str()) && extents.len() < MAX_WHEELS {
                wheel_of_node.push(Some(extents.len()));
                extents.push((&node.name, Extent::EMPTY));
            } else {
                wheel_of_node.push(node.parent.and_then(|parent| wheel_of_node[parent]));
            }
        }

        // Grow each wheel's bounding box around the vertices of all its joints.
        let wheel_of = |joint: usize| wheel_of_node[skeleton.joints[joint].node];
        for (joint, &part) in parts.iter().enumerate() {
            if let Some(wheel) = wheel_of(joint) {
                let (_, extent) = &mut extents[wheel];
                *extent = extent.union(part);
            }
        }

        let mut found = Self::without_wheels(rest);
        for (wheel, &(name, extent)) in extents.iter().enumerate() {
            // A named node with no vertices in or below it has no radius, so it cannot roll.
            if extent.size().y > 0.0 {
                found.add(name, extent, whole, |joint| wheel_of(joint) == Some(wheel));
            }
        }
        (!found.wheels.is_empty()).then_some(found)
    }

    /// A set with no wheels yet, for joints whose rest transforms are `rest`.
    fn without_wheels(rest: Vec<Affine3A>) -> Self {
        Self { wheels: Vec::new(), joints: rest.into_iter().map(|rest| (rest, None)).collect() }
    }

    /// Adds a wheel. `tyre` is its bounding box, and `whole` is that of the whole vehicle.
    ///
    /// The wheel takes each joint whose index `includes` accepts, unless another wheel already has
    /// that joint.
    fn add(&mut self, name: &str, tyre: Extent, whole: Extent, includes: impl Fn(usize) -> bool) {
        for (joint, (_, wheel)) in self.joints.iter_mut().enumerate() {
            if wheel.is_none() && includes(joint) {
                *wheel = Some(self.wheels.len());
            }
        }

        // Front wheels steer. A part that spans half the vehicle's width is a whole axle with both
        // its wheels, and does not.
        let is_at_the_front = tyre.centre().z > whole.centre().z;
        let is_single_wheel = tyre.size().x < whole.size().x / 2.0;
        let steers = is_at_the_front && is_single_wheel;
        let hub = tyre.centre();
        let radius = tyre.size().y / 2.0;
        self.wheels.push(Wheel { name: name.to_owned(), steers, hub, radius });
    }

    /// All the wheels.
    pub fn all(&self) -> &[Wheel] {
        &self.wheels
    }

    /// Returns each joint's transform after the vehicle has rolled `distance`, in the model's
    /// units, with its front wheels steered `yaw` radians to the left. A joint that is in no wheel
    /// keeps its rest transform.
    /// The rest of the vehicle leans by `lean`, about the height of the hubs.
    pub fn pose(&self, distance: f64, yaw: f32, lean: Quat) -> impl Iterator<Item = Affine3A> {
        let axle = Vec3::Y * self.wheels.first().map_or(0.0, |wheel| wheel.hub.y);
        let leaning = Affine3A::from_rotation_translation(lean, axle - lean * axle);
        self.joints.iter().map(move |&(rest, wheel)| {
            let Some(wheel) = wheel else { return leaning * rest };
            let Wheel { hub, radius, steers, .. } = self.wheels[wheel];
            // The angle is wrapped to one turn while it is an `f64`, so that long drives stay
            // precise.
            let roll = (distance / f64::from(radius) % std::f64::consts::TAU) as f32;
            let rotation =
                Quat::from_rotation_y(if steers { yaw } else { 0.0 }) * Quat::from_rotation_x(roll);
            // `hub - rotation * hub` makes the rotation turn about the hub, instead of the origin.
            Affine3A::from_rotation_translation(rotation, hub - rotation * hub) * rest
        })
    }
}

/// The measurements that [`Wheels::find`] uses. A part is the set of vertices of one joint.
struct WheelSearch<'a> {
    skeleton: &'a Skeleton,
    parts: Vec<Extent>,
    whole: Extent,
    /// Each part's radius about its centre, seen from the side.
    radii: Vec<f32>,
}

impl<'a> WheelSearch<'a> {
    /// Measures the bounding box and the side-on radius of each joint's vertices, in the pose
    /// `rest`.
    fn new(model: &'a Model, rest: &[Affine3A]) -> Self {
        let parts = Extent::of_joints(model, rest);
        let mut radii = vec![0.0_f32; rest.len()];
        for vertex in &model.mesh.vertices {
            let joint = usize::from(vertex.joints[0]);
            let offset = vertex.posed(rest) - parts[joint].centre();
            radii[joint] = radii[joint].max(offset.yz().length());
        }
        Self { skeleton: &model.skeleton, whole: Extent::around(&parts), parts, radii }
    }

    fn node_of(&self, joint: usize) -> usize {
        self.skeleton.joints[joint].node
    }

    /// The node of `joint`, if its name suggests a wheel. Exporters often put a wheel's mesh in a
    /// child of the named node, so the two nearest ancestors count too.
    fn node_named_as_wheel(&self, joint: usize) -> Option<usize> {
        self.skeleton.ancestry(self.node_of(joint)).take(3).find(|&node| {
            Words::of(&self.skeleton.nodes[node].name).has_any_stem(&["wheel", "tire", "tyre"])
        })
    }

    /// Whether the vertices of `joint` look like a tyre. They must be round from the side, and
    /// touch the ground. Unless they are named as a wheel, they must also be unskinned and less
    /// than half as long as the model.
    fn is_tyre(&self, joint: usize) -> bool {
        let part = self.parts[joint];
        if part.is_empty() {
            return false;
        }

        let size = part.size();
        let diameter = size.y.max(size.z);
        // A square has equal sides too, so the radius test checks that there are no corners.
        let is_round = (size.y - size.z).abs() < diameter * ROUNDNESS_TOLERANCE
            && self.radii[joint] < diameter / 2.0 * (1.0 + ROUNDNESS_TOLERANCE);
        let touches_ground = part.bottom() - self.whole.bottom() < diameter / 4.0;
        let is_small_and_rigid =
            !self.skeleton.joints[joint].is_bone && diameter < self.whole.size().z / 2.0;
        is_round
            && touches_ground
            && (self.node_named_as_wheel(joint).is_some() || is_small_and_rigid)
    }

    /// Whether the part at `joint`, such as a hub cap, belongs to the same wheel as the part at the
    /// joint `tyre`. A part is the vertices that one joint moves.
    ///
    /// The part must lie inside the tyre. It must also be centred on the hub, or else be attached
    /// to the tyre's node or to a node at most three levels below it.
    fn turns_with(&self, joint: usize, tyre: usize) -> bool {
        let part = self.parts[joint];
        let tyre_size = self.parts[tyre].size();
        let offset = (part.centre() - self.parts[tyre].centre()).abs();

        // Seen from the side, this is the smallest box about the hub that holds the part.
        let side_size_about_hub = (offset * 2.0 + part.size()).yz();
        // The part may be up to 1% larger than the tyre. The axle runs along X.
        let fits_from_the_side = side_size_about_hub.cmple(tyre_size.yz() * 1.01).all();
        let is_near_along_axle = offset.x <= tyre_size.x;
        let is_inside = is_near_along_axle && fits_from_the_side;
        // Centred means within a twentieth of the tyre's diameter.
        let is_centred = offset.yz().length() < tyre_size.y / 20.0;
        let is_descendant = || {
            let mut ancestors = self.skeleton.ancestry(self.node_of(joint)).take(4);
            ancestors.any(|node| node == self.node_of(tyre))
        };
        !part.is_empty() && is_inside && (is_centred || is_descendant())
    }
}
