//! Panels of keys, which the player presses with a ray or a fingertip. Hit testing is part of the
//! simulation, so that scripts can press keys too.

mod keys;

use std::f32::consts::PI;

use glam::{Vec2, Vec3, Vec3Swizzles};
pub use keys::{Key, KeyAction, Layout, MENU_KEY};
use serde::{Deserialize, Serialize};

use crate::control::Controls;
use crate::input::Intent;
use crate::scene::{Knob, Tune, Unit};
use crate::{Events, Id, Pose, Scratch, World};

/// A ray reaches panels up to this many metres away.
const LONGEST_RAY: f32 = 5.0;

// These depths are a fingertip's distance in front of the panel's face, in metres.
/// Nearer than this, the fingertip hovers over a key and takes over from the ray.
const HOVER_DEPTH: f32 = 0.06;
/// Nearer than this, the fingertip presses the key.
const PRESS_DEPTH: f32 = 0.01;
/// A pressed key is released when the fingertip moves back out to this depth.
const RELEASE_DEPTH: f32 = 0.02;
/// Beyond this, the fingertip has gone right through the panel.
const THROUGH_DEPTH: f32 = -0.08;

/// The width and height of the wrist panel, in metres.
const WRIST_SIZE: Vec2 = Vec2::new(0.17, 0.14);

/// The event sent when a panel's key is pressed.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Pressed {
    /// The key's [name](Key::name).
    #[serde(deserialize_with = "keys::known_name")]
    pub key: keys::KeyName,
}

/// The component for a panel of keys in the scene.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Panel {
    /// Which keys the panel has.
    pub layout: Layout,
    /// Width and height in metres.
    pub size: Vec2,
    /// How far the face leans back from vertical, in radians.
    tilt: f32,
    /// The state of the aiming ray, and then of the off hand.
    pub pointers: [Pointer; 2],
}

/// The wrist panel. The player has this component while their device has too few buttons.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Wrist(pub Panel);

/// How one hand is interacting with one panel.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Pointer {
    /// The point on the face that the hand is over, from (0, 0) at the top left to (1, 1).
    pub at: Option<Vec2>,
    /// The index of the key at that point.
    pub key: Option<usize>,
    /// Whether the fingertip is pressing on the face.
    touching: bool,
    /// Whether the fingertip is just in front of the face, or has pushed in from there.
    from_the_front: bool,
    /// Whether the hand's button was pressed on this panel. The panel keeps the button until it is
    /// released.
    captured: bool,
}

impl Pointer {
    /// Returns the index of the key that this pointer holds down.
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
    /// Returns the pose of the wrist panel's face: above the off hand, or at the belt if only one
    /// hand is tracked.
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

/// A ray or a fingertip, with the state of the button that clicks for it.
#[derive(Clone, Copy)]
struct Probe {
    pose: Pose,
    /// False for the head's ray, which cannot touch a key.
    is_finger: bool,
    is_button_down: bool,
    was_button_just_pressed: bool,
}

/// A key that is held down in this tick.
#[derive(Clone, Copy)]
struct HeldKey {
    key: Key,
    was_just_pressed: bool,
}

impl Panel {
    /// Returns the pose of the face's centre. +X is to the reader's right, +Y is up, and +Z points
    /// toward the reader.
    pub fn world_from_face(&self, world_from_entity: Pose) -> Pose {
        let middle = Pose { pos: Vec3::Y * self.size.y / 2.0, ..Pose::IDENTITY };
        world_from_entity * Pose::new(Vec3::ZERO, PI, -self.tilt) * middle
    }

    /// Converts face coordinates, as in [`Pointer::at`], to a point in the face's local space.
    pub fn point_on_face(&self, at: Vec2) -> Vec3 {
        ((at - 0.5) * self.size * Vec2::new(1.0, -1.0)).extend(0.0)
    }

    /// Converts a point in the face's local space to face coordinates, if it is over the face.
    fn face_coordinates(&self, point: Vec3) -> Option<Vec2> {
        let at = point.xy() / self.size * Vec2::new(1.0, -1.0) + 0.5;
        is_in_rectangle(at, Vec2::ZERO, Vec2::ONE).then_some(at)
    }

    /// Returns a pointer's next state. `probe` must be in the face's local space.
    fn hit_test(&self, previous: Pointer, probe: Probe) -> Pointer {
        let tip = probe.pose.pos;
        let direction = probe.pose.forward();

        let is_finger_near = probe.is_finger && (THROUGH_DEPTH..HOVER_DEPTH).contains(&tip.z);
        let finger_hit = self.face_coordinates(tip).filter(|_| is_finger_near);

        let distance = -tip.z / direction.z;
        let does_ray_reach = tip.z > 0.0 && (0.0..LONGEST_RAY).contains(&distance);
        let ray_hit = self.face_coordinates(tip + direction * distance).filter(|_| does_ray_reach);

        let at = finger_hit.or(ray_hit);
        let keys = self.layout.keys();
        let key =
            at.and_then(|at| keys.iter().position(|key| is_in_rectangle(at, key.min, key.max)));

        let press_depth = if previous.touching { RELEASE_DEPTH } else { PRESS_DEPTH };
        let is_pushed_in = tip.z < press_depth;
        let from_the_front = finger_hit.is_some() && (previous.from_the_front || !is_pushed_in);
        // The wrist panel moves with the body, so it can sweep sideways into a resting hand. It
        // therefore only accepts a fingertip that comes from the front.
        let is_deliberate = from_the_front || self.layout != Layout::Wrist;
        let touching = finger_hit.is_some() && is_pushed_in && is_deliberate;

        let is_clicked = probe.was_button_just_pressed && at.is_some();
        let captured = probe.is_button_down && (previous.captured || is_clicked);

        Pointer { at, key, touching, from_the_front, captured }
    }

    /// Updates both pointers from world-space probes, and adds the keys that they hold to `held`.
    fn update_pointers(
        &mut self,
        world_from_face: Pose,
        probes: [Option<Probe>; 2],
        held: &mut Scratch<HeldKey>,
    ) {
        for (index, probe) in probes.into_iter().enumerate() {
            let before = self.pointers[index];
            let local_probe =
                probe.map(|probe| Probe { pose: world_from_face.inverse() * probe.pose, ..probe });
            let after = local_probe.map(|probe| self.hit_test(before, probe)).unwrap_or_default();
            self.pointers[index] = after;

            let Some(key_index) = after.held_key() else { continue };
            let key = self.layout.keys()[key_index];
            // Sliding onto a key presses it, which is how the player steers. The switch and the
            // menu key are exceptions, so that they are not pressed by accident.
            let was_just_pressed = match key.action {
                KeyAction::Switch | KeyAction::Menu => !before.touching && !before.captured,
                _ => before.held_key() != after.held_key(),
            };
            held.push(HeldKey { key, was_just_pressed });
        }
    }
}

fn is_in_rectangle(point: Vec2, min: Vec2, max: Vec2) -> bool {
    point.cmpge(min).all() && point.cmple(max).all()
}

/// Hit-tests every panel, and merges the held keys into `intent`. Returns whether the switch that
/// puts the scene away was pressed.
pub(crate) fn press(world: &mut World, intent: &mut Intent, events: &mut Events) -> bool {
    let aim = Probe {
        pose: intent.aim,
        is_finger: intent.aiming_hand.is_some(),
        is_button_down: intent.controls.buttons.throw,
        was_button_just_pressed: intent.pressed.throw,
    };
    let off_hand = intent.left.map(|pose| Probe {
        pose,
        is_finger: true,
        is_button_down: intent.controls.buttons.attack,
        was_button_just_pressed: intent.pressed.attack,
    });
    let mut held = Scratch::default();

    for (id, mut panel) in world.all::<Panel>() {
        let face = panel.world_from_face(world.pose(id));
        let is_unobstructed = |probe: &Probe| is_in_sight(world, id, face, probe.pose);
        let probes = [Some(aim).filter(is_unobstructed), off_hand.filter(is_unobstructed)];
        panel.update_pointers(face, probes, &mut held);
        consume_captured_buttons(&panel, intent);
        world.set(id, panel);
    }

    if intent.pointing {
        let new_panel = Panel { layout: Layout::Wrist, size: WRIST_SIZE, ..Panel::default() };
        let mut panel = world.get(Id::PLAYER).map_or(new_panel, |Wrist(panel)| panel);
        let face = Wrist::world_from_face(intent.left, world.player().world_from_head());
        panel.update_pointers(face, [Some(aim), None], &mut held);
        consume_captured_buttons(&panel, intent);
        world.set(Id::PLAYER, Wrist(panel));
    } else {
        world.remove::<Wrist>(Id::PLAYER);
    }

    apply_keys(&held, intent, events)
}

/// Hides the triggers that are clicking on `panel` from the game's systems.
fn consume_captured_buttons(panel: &Panel, intent: &mut Intent) {
    let [aim, off_hand] = panel.pointers;
    if aim.captured {
        intent.consume_button(|buttons| &mut buttons.throw);
        intent.throw_pressed = false;
    }
    if off_hand.captured {
        intent.consume_button(|buttons| &mut buttons.attack);
    }
}

/// Merges the held keys into `intent`, and sends [`Pressed`] for each new press. Returns whether
/// the switch was pressed.
fn apply_keys(held: &[HeldKey], intent: &mut Intent, events: &mut Events) -> bool {
    let key_controls = held.iter().map(|held| controls_for(held.key.action));
    intent.controls = Controls::merge(key_controls.chain([intent.controls]));

    let mut was_switch_pressed = false;
    for HeldKey { key, .. } in held.iter().filter(|held| held.was_just_pressed) {
        intent.pressed = intent.pressed.combine(controls_for(key.action).buttons, |a, b| a || b);
        was_switch_pressed |= key.action == KeyAction::Switch;
        events.push(Pressed { key: key.name });
    }
    was_switch_pressed
}

/// Returns false if scenery stands between a ray or fingertip and the plane of the panel `id`.
fn is_in_sight(world: &World, id: Id, face: Pose, ray: Pose) -> bool {
    let local = face.inverse() * ray;
    // The test stops short of the face, which may be flush with a wall.
    let distance = (RELEASE_DEPTH - local.pos.z) / local.forward().z;

    if local.pos.z >= HOVER_DEPTH && (0.0..LONGEST_RAY).contains(&distance) {
        world.space.is_in_sight(ray.pos, ray.pos + ray.forward() * distance, &[id])
    } else if local.pos.z < 0.0 {
        // A fingertip behind the face may be on the far side of the wall that the panel hangs on.
        world.space.is_in_sight(ray.pos, face.transform(local.pos.with_z(PRESS_DEPTH)), &[id])
    } else {
        true
    }
}

/// Returns the controls that a key produces while it is held.
fn controls_for(action: KeyAction) -> Controls {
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
