//! Panels of keys, which the player presses with a ray or a fingertip. Hit testing is part of the
//! simulation, so that scripts can press keys too. The game supplies the [`PanelKeys`].

use std::f32::consts::PI;

use arrayvec::ArrayString;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::control::Controls;
use crate::input::{Intent, MAX_KEY_NAME_BYTES};
pub use crate::input::{Key, KeyArea, KeyEffect, KeyLabel, PanelKeys};
use crate::scene::keys::Field;
use crate::scene::{Tune, Unit};
use crate::{Action, Events, Id, Pose, Registry, Scratch, World};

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
    pub key: ArrayString<MAX_KEY_NAME_BYTES>,
}

impl Key {
    /// Returns whether this key was pressed in the tick that sent `events`.
    pub fn was_pressed(&self, events: &Events) -> bool {
        events.of::<Pressed>().any(|pressed| pressed.key.as_str() == self.name)
    }
}

/// The component for a panel of keys in the scene.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Panel {
    /// Width and height in metres.
    pub size: Vec2,
    /// How far the face leans back from vertical, in radians.
    tilt: f32,
    /// The state of the aiming ray, and then of the off hand.
    #[doc(hidden)]
    pub pointers: [Pointer; 2],
}

/// The wrist panel. The player has this component while their device has too few buttons.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[doc(hidden)]
pub struct Wrist(pub Panel);

/// How one hand is interacting with one panel.
#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
#[doc(hidden)]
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
            size: Vec2::new(0.26, 0.22),
            tilt: 35_f32.to_radians(),
            pointers: Default::default(),
        }
    }
}

impl Tune for Panel {
    const HELP: &str = "Six arrows and a switch, or the game's own keys";

    fn fields(&mut self) -> Vec<Field<'_>> {
        vec![
            Field::new("width", Unit::Range, &mut self.size.x).help("Its width"),
            Field::new("height", Unit::Range, &mut self.size.y).help("Its height"),
            Field::new("tilt", Unit::Degrees, &mut self.tilt).help("Its lean back from upright"),
        ]
    }
}

impl Wrist {
    /// Returns the pose of the wrist panel's face: above the off hand, or at the belt if only one
    /// hand is tracked.
    pub fn world_from_face(left: Option<Pose>, head: Pose) -> Pose {
        match left {
            // The last argument of each pose is the pitch in radians, which tips the face upward.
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

/// The keys of one panel, and how they respond to a fingertip.
#[derive(Clone, Copy)]
struct Layout {
    keys: &'static [Key],
    /// Whether a fingertip presses a key only if it comes from in front of the face.
    needs_frontal_touch: bool,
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
    #[doc(hidden)]
    pub fn world_from_face(&self, world_from_entity: Pose) -> Pose {
        let middle = Pose { pos: Vec3::Y * self.size.y / 2.0, ..Pose::IDENTITY };
        // An entity faces −Z, so half a turn makes the face's +Z point at the reader.
        world_from_entity * Pose::new(Vec3::ZERO, PI, -self.tilt) * middle
    }

    /// Converts face coordinates, as in [`Pointer::at`], to a point in the face's local space.
    #[doc(hidden)]
    pub fn point_on_face(&self, at: Vec2) -> Vec3 {
        // Face coordinates start at the top left with Y down. Local space is centred, with Y up.
        ((at - 0.5) * self.size * Vec2::new(1.0, -1.0)).extend(0.0)
    }

    /// Converts a point in the face's local space to face coordinates, if it is over the face.
    fn face_coordinates(&self, point: Vec3) -> Option<Vec2> {
        let at = point.xy() / self.size * Vec2::new(1.0, -1.0) + 0.5;
        KeyArea::FACE.contains(at).then_some(at)
    }

    /// Works out which key of the panel a hand or the head points at, and whether it presses that
    /// key. `previous` is the result for the last tick.
    ///
    /// A key is pressed by touching it with a fingertip, or by clicking a button while a ray points
    /// at it. `probe` must be in the face's local space, where Z is the distance in front of the
    /// face.
    fn hit_test(&self, layout: Layout, previous: Pointer, probe: Probe) -> Pointer {
        let tip = probe.pose.pos;

        let is_finger_near = probe.is_finger && (THROUGH_DEPTH..HOVER_DEPTH).contains(&tip.z);
        let finger_hit = self.face_coordinates(tip).filter(|_| is_finger_near);

        let ray_hit = ray_on_face(probe.pose).and_then(|point| self.face_coordinates(point));

        let at = finger_hit.or(ray_hit);
        let key = at.and_then(|at| layout.keys.iter().position(|key| key.area.contains(at)));

        // The hysteresis stops a trembling fingertip from pressing a key repeatedly.
        let press_depth = if previous.touching { RELEASE_DEPTH } else { PRESS_DEPTH };
        let is_pushed_in = tip.z < press_depth;

        // Remember whether the fingertip hovered in front of the face before it pushed in. Some
        // panels ignore a fingertip that enters from the side or from behind.
        let from_the_front = finger_hit.is_some() && (previous.from_the_front || !is_pushed_in);
        let is_deliberate = from_the_front || !layout.needs_frontal_touch;
        let touching = finger_hit.is_some() && is_pushed_in && is_deliberate;

        // A click on the panel captures the button until it is released, even if the ray moves
        // away.
        let is_clicked = probe.was_button_just_pressed && at.is_some();
        let captured = probe.is_button_down && (previous.captured || is_clicked);

        Pointer { at, key, touching, from_the_front, captured }
    }

    /// Updates both pointers from world-space probes, and adds the keys that they hold to `held`.
    fn update_pointers(
        &mut self,
        layout: Layout,
        world_from_face: Pose,
        probes: [Option<Probe>; 2],
        held: &mut Scratch<HeldKey>,
    ) {
        for (index, probe) in probes.into_iter().enumerate() {
            let before = self.pointers[index];
            let local_probe =
                probe.map(|probe| Probe { pose: world_from_face.inverse() * probe.pose, ..probe });
            let after =
                local_probe.map(|probe| self.hit_test(layout, before, probe)).unwrap_or_default();
            self.pointers[index] = after;

            let Some(key_index) = after.held_key() else { continue };
            let key = layout.keys[key_index];
            // Sliding onto a key from another one is a new press only if the key accepts slides.
            // Any other key needs a pointer that was pressing nothing before.
            let was_just_pressed = if key.accepts_slide {
                before.held_key() != after.held_key()
            } else {
                !before.touching && !before.captured
            };
            held.push(HeldKey { key, was_just_pressed });
        }
    }
}

/// Returns the point at which a ray meets the plane of a face, if the ray comes from the front and
/// is long enough. The ray and the point are in the face's local space, where the plane is z = 0.
#[doc(hidden)]
pub fn ray_on_face(ray: Pose) -> Option<Vec3> {
    let distance = distance_to_depth(ray, 0.0).filter(|_| ray.pos.z > 0.0)?;
    Some(ray.pos + ray.forward() * distance)
}

/// Returns how far a ray in a face's local space travels until it is `depth` metres in front of the
/// face, or `None` if it does not get there.
fn distance_to_depth(ray: Pose, depth: f32) -> Option<f32> {
    let distance = (depth - ray.pos.z) / ray.forward().z;
    (0.0..LONGEST_RAY).contains(&distance).then_some(distance)
}

/// Hit-tests every panel, and merges the held keys into `intent`.
pub(crate) fn press(world: &mut World, game: &Registry, intent: &mut Intent, events: &mut Events) {
    let off_hand_select = game.controls().off_hand_select.action;
    let aim = Probe {
        pose: intent.aim,
        is_finger: intent.aiming_hand.is_some(),
        is_button_down: intent.controls.buttons.select,
        was_button_just_pressed: intent.pressed.select,
    };
    let off_hand = intent.left.map(|pose| Probe {
        pose,
        is_finger: true,
        is_button_down: intent.controls.buttons.actions.has(off_hand_select),
        was_button_just_pressed: intent.pressed.actions.has(off_hand_select),
    });
    let mut held = Scratch::default();

    // Test the panels in the scene, and then the wrist panel.
    let layout = Layout { keys: game.keys().scene, needs_frontal_touch: false };
    for (id, mut panel) in world.all::<Panel>() {
        let face = panel.world_from_face(world.pose(id));
        let is_unobstructed = |probe: &Probe| is_in_sight(world, id, face, probe.pose);
        let probes = [Some(aim).filter(is_unobstructed), off_hand.filter(is_unobstructed)];
        panel.update_pointers(layout, face, probes, &mut held);
        consume_captured_buttons(&panel, off_hand_select, intent);
        world.set(id, panel);
    }

    // The player has a wrist panel only while their device has too few buttons.
    if intent.pointing {
        // The wrist panel moves with the body, so it can sweep sideways into a resting hand. Only a
        // touch from the front counts as a press.
        let layout = Layout { keys: game.keys().wrist, needs_frontal_touch: true };
        let new_panel = Panel { size: WRIST_SIZE, ..Panel::default() };
        let mut panel = world.get(Id::PLAYER).map_or(new_panel, |Wrist(panel)| panel);
        let face = Wrist::world_from_face(intent.left, world.player().world_from_head());
        panel.update_pointers(layout, face, [Some(aim), None], &mut held);
        consume_captured_buttons(&panel, off_hand_select, intent);
        world.set(Id::PLAYER, Wrist(panel));
    } else {
        world.remove::<Wrist>(Id::PLAYER);
    }

    apply_keys(&held, intent, events);
}

/// Hides the buttons that are clicking on `panel` from the game's systems.
fn consume_captured_buttons(panel: &Panel, off_hand_select: Action, intent: &mut Intent) {
    let [aim, off_hand] = panel.pointers;
    if aim.captured {
        intent.consume_select();
        intent.select_pressed = false;
    }
    if off_hand.captured {
        intent.consume_action(off_hand_select);
    }
}

/// Merges the held keys into `intent`, and sends [`Pressed`] for each new press.
fn apply_keys(held: &[HeldKey], intent: &mut Intent, events: &mut Events) {
    let key_controls = held.iter().map(|held| held.key.effect.controls());
    intent.controls = Controls::merge(key_controls.chain([intent.controls]));

    for HeldKey { key, .. } in held.iter().filter(|held| held.was_just_pressed) {
        intent.pressed = intent.pressed.combine(key.effect.controls().buttons, |a, b| a || b);
        let name = ArrayString::from(key.name).expect("the registry has checked the name's length");
        events.push(Pressed { key: name });
    }
}

/// Whether a ray or fingertip can reach the face of the panel `id` without passing through scenery.
/// This stops the player from pressing keys through a wall. Both poses are in world space.
fn is_in_sight(world: &World, id: Id, face: Pose, probe: Pose) -> bool {
    let local = face.inverse() * probe;

    // Each test stops just in front of the face, which may be flush with a wall.
    let target = if local.pos.z < 0.0 {
        // A fingertip behind the face may be on the far side of the wall that the panel hangs on.
        face.transform(local.pos.with_z(PRESS_DEPTH))
    } else if local.pos.z < HOVER_DEPTH {
        // The fingertip is almost touching the face, so nothing can be in between.
        return true;
    } else {
        // A ray that misses the face's plane points at no key, so there is nothing to block.
        let Some(distance) = distance_to_depth(local, RELEASE_DEPTH) else { return true };
        probe.pos + probe.forward() * distance
    };
    world.space.is_in_sight(probe.pos, target, &[id])
}
