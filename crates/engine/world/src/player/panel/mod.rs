//! Panels of keys, pressed by ray or fingertip. They are hit-tested here, so scripts can press them.

mod keys;

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
pub use keys::{Key, KeyAction, Layout, MENU_KEY};
use serde::{Deserialize, Serialize};

use crate::control::Controls;
use crate::play_space::Intent;
use crate::scene::{Knob, Tune, Unit};
use crate::{Events, Id, Pose, Scratch, World};

const LONGEST_RAY: f32 = 5.0;
/// Depths before the face at which a fingertip hovers, presses, lets go, and has gone through.
const HOVER_DEPTH: f32 = 0.06;
const PRESS_DEPTH: f32 = 0.01;
const RELEASE_DEPTH: f32 = 0.02;
const THROUGH_DEPTH: f32 = -0.08;

/// The event of a panel's key going down.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pressed {
    /// [`Key::name`].
    #[serde(deserialize_with = "keys::known_name")]
    pub key: keys::KeyName,
}

/// The component of a panel of keys in the scene.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Panel {
    /// Which keys it has.
    pub layout: Layout,
    /// Width and height in metres.
    pub size: Vec2,
    tilt: f32,
    /// The aiming ray, then the left hand.
    pub pointers: [Pointer; 2],
}

/// The wrist panel, on the player while their device has too few buttons.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Wrist(pub Panel);

/// What one hand is doing to one panel.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pointer {
    /// On the face, from (0, 0) at the top left to (1, 1).
    pub at: Option<Vec2>,
    /// The index of the key that it is on.
    pub key: Option<usize>,
    touching: bool,
    /// A fingertip is just in front of the face, or has come from there.
    from_the_front: bool,
    /// Its button went down on this panel, and is the panel's until it comes up.
    captured: bool,
}

impl Pointer {
    /// The index of the key that it holds down.
    pub fn held_key(self) -> Option<usize> {
        self.key.filter(|_| self.touching || self.captured)
    }
}

impl Default for Panel {
    fn default() -> Self {
        Self {
            layout: Layout::Drive,
            size: Vec2::new(0.26, 0.22),
            tilt: 35_f32.to_radians(),
            pointers: Default::default(),
        }
    }
}

impl Tune for Panel {
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        vec![
            ("width", Unit::Range, &mut self.size.x),
            ("height", Unit::Range, &mut self.size.y),
            ("tilt", Unit::Degrees, &mut self.tilt),
        ]
    }
}

impl Wrist {
    /// Above the left hand, or at the belt of a player who has only one hand to point with.
    pub fn world_from_face(left: Option<Pose>, head: Pose) -> Pose {
        match left {
            Some(hand) => hand * Pose::new(Vec3::new(0.0, 0.09, 0.12), 0.0, -0.9),
            None => {
                Pose::new(head.pos, head.yaw(), 0.0)
                    * Pose::new(Vec3::new(0.0, -0.5, -0.3), 0.0, -1.0)
            }
        }
    }
}

/// A ray or a finger, and the button that goes with it.
#[derive(Clone, Copy)]
struct Probe {
    pose: Pose,
    is_finger: bool,
    down: bool,
    pressed: bool,
}

impl Panel {
    /// The middle of the face, with +X to its reader's right, +Y up and +Z toward them.
    pub fn world_from_face(&self, world_from_entity: Pose) -> Pose {
        let middle = Pose { pos: Vec3::Y * self.size.y / 2.0, ..Pose::IDENTITY };
        world_from_entity * Pose::new(Vec3::ZERO, PI, -self.tilt) * middle
    }

    /// The inverse of [`Pointer::at`], in the face's own space.
    pub fn point_on_face(&self, at: Vec2) -> Vec3 {
        ((at - 0.5) * self.size * Vec2::new(1.0, -1.0)).extend(0.0)
    }

    /// The key that `pointer` is on after meeting `probe`, which is in the face's own space.
    fn probe(&self, pointer: Pointer, probe: Probe) -> Pointer {
        let (tip, direction) = (probe.pose.pos, probe.pose.forward());
        let on_face = |point: Vec3| {
            let at = point.xy() / self.size * Vec2::new(1.0, -1.0) + 0.5;
            (at.cmpge(Vec2::ZERO).all() && at.cmple(Vec2::ONE).all()).then_some(at)
        };
        let by_finger = on_face(tip)
            .filter(|_| probe.is_finger && (THROUGH_DEPTH..HOVER_DEPTH).contains(&tip.z));
        let distance = -tip.z / direction.z;
        let by_ray = on_face(tip + direction * distance)
            .filter(|_| tip.z > 0.0 && (0.0..LONGEST_RAY).contains(&distance));

        let at = by_finger.or(by_ray);
        let holds =
            |key: &Key| at.is_some_and(|at| at.cmpge(key.min).all() && at.cmple(key.max).all());
        let is_deep = tip.z < if pointer.touching { RELEASE_DEPTH } else { PRESS_DEPTH };
        let from_the_front = by_finger.is_some() && (pointer.from_the_front || !is_deep);
        Pointer {
            at,
            from_the_front,
            key: self.layout.keys().iter().position(holds),
            // The wrist panel moves with the body, and so can sweep sideways into a resting hand.
            touching: by_finger.is_some()
                && is_deep
                && (from_the_front || self.layout != Layout::Wrist),
            captured: probe.down && (pointer.captured || probe.pressed && at.is_some()),
        }
    }

    /// The keys that are held, each with whether it has just gone down.
    fn feel(&mut self, world_from_face: Pose, probes: [Option<Probe>; 2]) -> Scratch<(Key, bool)> {
        let mut held = Scratch::default();
        for (index, probe) in probes.into_iter().enumerate() {
            let before = self.pointers[index];
            let local =
                probe.map(|probe| Probe { pose: world_from_face.inverse() * probe.pose, ..probe });
            let after = local.map(|probe| self.probe(before, probe)).unwrap_or_default();
            self.pointers[index] = after;
            let Some(key) = after.held_key().map(|key| self.layout.keys()[key]) else { continue };
            // Sliding from key to key steers, but must not trip the switch.
            let is_fresh = match key.action {
                KeyAction::Switch | KeyAction::Menu => !before.touching && !before.captured,
                _ => before.held_key() != after.held_key(),
            };
            held.push((key, is_fresh));
        }
        held
    }
}

/// Merges the held keys into `intent`, and says whether the switch was pressed.
pub(crate) fn press(world: &mut World, intent: &mut Intent, events: &mut Events) -> bool {
    let (down, pressed) = (intent.controls.buttons, intent.pressed);
    let aim = Probe {
        pose: intent.aim,
        is_finger: intent.aiming_hand.is_some(),
        down: down.throw,
        pressed: pressed.throw,
    };
    let left = intent.left.map(|pose| Probe {
        pose,
        is_finger: true,
        down: down.attack,
        pressed: pressed.attack,
    });
    let mut held = Scratch::default();
    let mut pointers = Scratch::default();

    for (id, mut panel) in world.all::<Panel>() {
        let face = panel.world_from_face(world.pose(id));
        let probes =
            [Some(aim), left].map(|it| it.filter(|it| is_in_sight(world, id, face, it.pose)));
        held.extend(panel.feel(face, probes));
        pointers.push(panel.pointers);
        world.set(id, panel);
    }
    if intent.pointing {
        let fresh =
            Panel { layout: Layout::Wrist, size: Vec2::new(0.17, 0.14), ..Panel::default() };
        let mut panel = world.get(Id::PLAYER).map_or(fresh, |Wrist(panel)| panel);
        held.extend(panel.feel(
            Wrist::world_from_face(intent.left, world.player().world_from_head()),
            [Some(aim), None],
        ));
        pointers.push(panel.pointers);
        world.set(Id::PLAYER, Wrist(panel));
    } else {
        world.remove::<Wrist>(Id::PLAYER);
    }

    if pointers.iter().any(|[aim, _]| aim.captured) {
        intent.swallow(|buttons| &mut buttons.throw);
        intent.throw_pressed = false;
    }
    if pointers.iter().any(|[_, left]| left.captured) {
        intent.swallow(|buttons| &mut buttons.attack);
    }
    intent.controls =
        Controls::merge(held.iter().map(|(key, _)| controls(key.action)).chain([intent.controls]));
    let mut switched = false;
    for (key, _) in held.into_iter().filter(|&(_, is_fresh)| is_fresh) {
        intent.pressed = intent.pressed.combine(controls(key.action).buttons, |a, b| a || b);
        switched |= key.action == KeyAction::Switch;
        events.push(Pressed { key: key.name });
    }
    switched
}

/// False where scenery stands between a ray or a fingertip and the plane of the panel `id`.
fn is_in_sight(world: &World, id: Id, face: Pose, ray: Pose) -> bool {
    // It stops short of the face, which may be flush with a wall.
    let local = face.inverse() * ray;
    let distance = (RELEASE_DEPTH - local.pos.z) / local.forward().z;
    match local.pos.z {
        HOVER_DEPTH.. if (0.0..LONGEST_RAY).contains(&distance) => {
            world.space.is_in_sight(ray.pos, ray.pos + ray.forward() * distance, &[id])
        }
        // A fingertip behind the face may be on the far side of the wall that the panel hangs on.
        ..0.0 => {
            world.space.is_in_sight(ray.pos, face.transform(local.pos.with_z(PRESS_DEPTH)), &[id])
        }
        _ => true,
    }
}

fn controls(action: KeyAction) -> Controls {
    let mut controls = Controls::default();
    match action {
        KeyAction::Drive(drive) => controls.drive = drive,
        KeyAction::Turn(turn) => controls.turn = turn,
        KeyAction::Jump => controls.buttons.jump = true,
        KeyAction::Attack => controls.buttons.attack = true,
        KeyAction::Recall => controls.buttons.recall = true,
        KeyAction::Switch | KeyAction::Menu => {}
    }
    controls
}
