//! Finds the entities that a step names, and names entities in messages.

use glam::Vec3;
use onigokko_world::rules::condition::Selector;
use onigokko_world::rules::zone::Zone;
use onigokko_world::space::Body;
use onigokko_world::{Id, Pose, Sim, StepStatus, StepTarget};

use super::step::Target;

/// Lists the entities that `target` could mean at present. The error is the step's status if there
/// is none: it fails if the scene could never have one, and otherwise waits.
pub fn candidates(target: &Target, sim: &Sim) -> Result<Vec<StepTarget>, StepStatus> {
    let (name, nth) = match target {
        &Target::Point(pos) => {
            let pose = Pose { pos, ..Pose::IDENTITY };
            return Ok(vec![StepTarget { id: None, pose, size: Vec3::ZERO }]);
        }
        Target::Named { name, nth } => (name, nth),
    };

    let names = sim.scene().names();
    let selector = Selector::new(name, names, "");
    if selector.prefabs().is_empty() {
        let cause = format!("the scene has no {target}; {}", names.suggest(name));
        return Err(StepStatus::Failed(cause));
    }

    let found = Vec::from_iter(selector.find(sim.world()).filter_map(|(id, _)| locate(sim, id)));
    match *nth {
        _ if found.is_empty() => {
            Err(StepStatus::Blocked(format!("there is no {target} at present")))
        }
        None => Ok(found),
        Some(nth) => match found.get(nth - 1) {
            Some(&only) => Ok(vec![only]),
            None => Err(StepStatus::Blocked(format!("there are only {} of {target}", found.len()))),
        },
    }
}

/// The pose and the size of an entity, or `None` if it no longer exists.
pub fn locate(sim: &Sim, id: Id) -> Option<StepTarget> {
    let prefab = sim.prefab(id)?;
    let size = sim.world().read::<Body>(id).map_or(prefab.size, |body| body.size);
    Some(StepTarget { id: Some(id), pose: sim.world().pose(id), size })
}

/// An entity's name in backticks, for a message.
pub fn name_of(sim: &Sim, id: Id) -> String {
    sim.prefab(id).map_or("something".into(), |prefab| format!("`{}`", prefab.name))
}

/// The target's name in backticks, or else its position, for a message.
pub fn describe(sim: &Sim, target: &StepTarget) -> String {
    target.id.map_or_else(|| target.pose.pos.to_string(), |id| name_of(sim, id))
}

/// Whether `target` is a zone.
pub fn is_a_zone(sim: &Sim, target: &StepTarget) -> bool {
    target.id.is_some_and(|id| sim.world().read::<Zone>(id).is_some())
}

/// Whether `target` is a zone that the entity `id` is in.
pub fn is_inside(sim: &Sim, id: Id, target: &StepTarget) -> bool {
    let zone = target.id.and_then(|zone| sim.world().read::<Zone>(zone));
    zone.is_some_and(|zone| zone.inside.contains(&id))
}

/// The point of the target's base that is nearest to `point`, but at least `inset` metres from the
/// base's edges. A base that is too narrow for that gives a point of its centre line.
pub fn nearest_in_footprint(sim: &Sim, target: &StepTarget, point: Vec3, inset: f32) -> Vec3 {
    use onigokko_world::space::Shape::{Ball, Capsule, Cylinder};

    let half = (target.size / 2.0 - inset).max(Vec3::ZERO).with_y(0.0);
    let local = target.pose.inverse().transform(point).with_y(0.0);
    let prefab = target.id.and_then(|id| sim.prefab(id));
    let is_round = prefab.is_some_and(|prefab| matches!(prefab.shape, Ball | Capsule | Cylinder));
    let nearest = if is_round { local.clamp_length_max(half.x) } else { local.clamp(-half, half) };
    target.pose.transform(nearest)
}

/// The points of a grid on the target's base. `fractions` gives the grid's lines along each
/// horizontal axis, as fractions of the target's size from its centre.
pub fn footprint_grid(target: &StepTarget, fractions: &[f32]) -> Vec<Vec3> {
    let row = |&x: &f32| fractions.iter().map(move |&z| Vec3::new(x, 0.0, z) * target.size);
    fractions.iter().flat_map(row).map(|local| target.pose.transform(local)).collect()
}
