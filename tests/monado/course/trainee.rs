//! A player who walks, reaches and grips, with either a headset or a keyboard and mouse.
//!
//! They always face −Z. They watch the trace to see where they and their hands are.

use anyhow::{Result, bail};
use glam::{Vec3, vec3};
use onigokko_rig::{Controller, Rig, wait_for};

use crate::desk::xdotool;
use crate::game::{Game, PATIENCE};

/// The z of the lane along which nothing is in the way.
const LANE: f32 = 0.45;
/// Where the right hand is held while walking, relative to the head.
const TUCKED: Vec3 = vec3(0.15, -0.3, -0.25);
/// A walk or a reach is corrected at most this many times.
const MOST_TRIES: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Devices {
    Headset,
    Desk,
}

#[derive(Clone, Copy)]
pub enum Side {
    Left,
    Right,
}

pub struct Trainee {
    pub game: Game,
    pub rig: Rig,
    devices: Devices,
    is_gripping: [bool; 2],
    is_wheel_down: [bool; 2],
}

impl Trainee {
    pub fn new(rig: Rig, mut game: Game, devices: Devices) -> Result<Self> {
        game.after(10)?;
        if devices == Devices::Desk {
            xdotool(&rig, "search --name ^Lockout$ windowsize --sync 320 180 windowfocus --sync")?;
            xdotool(&rig, "mousemove 100 100 click 1 sleep 0.3 key 2")?;
            game.until("the hands", |tick| tick.0["grips"]["right"].is_object())?;
        }
        Ok(Self { game, rig, devices, is_gripping: [false; 2], is_wheel_down: [false; 2] })
    }

    /// Backs out to the lane, goes along it to `x`, and then forward to `z`.
    pub fn walk_to(&mut self, x: f32, z: f32) -> Result<()> {
        let head = self.head()?;
        self.reach(Side::Right, head + TUCKED)?;
        self.reach(Side::Left, head + TUCKED * vec3(-1.0, 1.0, 1.0))?;
        for (axis, goal) in [(Vec3::Z, LANE), (Vec3::X, x), (Vec3::Z, z)] {
            self.walk_along(axis, goal)?;
        }
        Ok(())
    }

    fn walk_along(&mut self, axis: Vec3, goal: f32) -> Result<()> {
        const TOLERANCE: f32 = 0.1;
        for _ in 0..MOST_TRIES {
            let way = goal - self.head()?.dot(axis);
            if way.abs() < TOLERANCE {
                return Ok(());
            }
            self.step(axis * way)?;
        }
        bail!("cannot walk to {goal} along {axis}: the head is at {}", self.head()?)
    }

    /// Walks by about `way`, which lies along X or Z.
    pub fn step(&mut self, way: Vec3) -> Result<()> {
        const WALKING_SPEED: f32 = 2.0;
        if self.devices == Devices::Headset {
            return self.glide(way, |rig| {
                vec![
                    &mut rig.head.position,
                    &mut rig.left.pose.position,
                    &mut rig.right.pose.position,
                ]
            });
        }
        let key = match (way.x, way.z) {
            (x, _) if x > 0.0 => "d",
            (x, _) if x < 0.0 => "a",
            (_, z) if z > 0.0 => "s",
            _ => "w",
        };
        let seconds = way.length() / WALKING_SPEED;
        xdotool(&self.rig, &format!("keydown {key} sleep {seconds} keyup {key}"))?;
        self.game.after(25).map(drop)
    }

    /// Brings a hand's grip to `goal`, in the world.
    pub fn reach(&mut self, side: Side, goal: Vec3) -> Result<()> {
        /// The mouse's wheel moves a hand in steps of 4 cm.
        const TOLERANCE: f32 = 0.03;
        for _ in 0..MOST_TRIES {
            let grips = &self.game.after(1)?.0["grips"];
            let grip = &grips[["left", "right"][side as usize]]["pos"];
            let way = goal - Vec3::from_array(serde_json::from_value(grip.clone())?);
            if way.length() < TOLERANCE {
                return Ok(());
            }
            self.move_hand(side, way)?;
        }
        bail!("cannot reach {goal}: the grips are {}", self.game.after(1)?.0["grips"])
    }

    pub fn move_hand(&mut self, side: Side, way: Vec3) -> Result<()> {
        if self.devices == Devices::Headset {
            return self.glide(way, |rig| vec![&mut controller(rig, side).pose.position]);
        }
        // While the pointer is captured, each of xdotool's movements reaches the game twice.
        let [right, down] = [way.x, -way.y].map(|metres| (metres * 500.0).round());
        let mut actions = format!("mousemove_relative -- {right} {down}");
        // The wheel is a pair of buttons, and the game counts each press and each release as a notch.
        let is_away = way.z < 0.0;
        let is_down = &mut self.is_wheel_down[usize::from(is_away)];
        for _ in 0..(way.z.abs() / 0.04).round() as usize {
            let change = if *is_down { "mouseup" } else { "mousedown" };
            actions += &format!(" {change} {}", if is_away { 4 } else { 5 });
            *is_down = !*is_down;
        }
        self.with_hand_selected(side, &actions)
    }

    pub fn grip(&mut self, side: Side, is_closed: bool) -> Result<()> {
        if std::mem::replace(&mut self.is_gripping[side as usize], is_closed) == is_closed {
            return Ok(());
        }
        if self.devices == Devices::Desk {
            return self.with_hand_selected(side, "click 3");
        }
        let controller = controller(&mut self.rig, side);
        controller.squeeze = f32::from(is_closed);
        controller.fingers_open = !is_closed;
        self.send()
    }

    /// Presses or releases the right trigger. Presses and releases must alternate.
    pub fn pull_trigger(&mut self, is_down: bool) -> Result<()> {
        if self.devices == Devices::Desk {
            return self.with_hand_selected(Side::Right, "click 1");
        }
        self.rig.right.trigger = f32::from(is_down);
        self.send()
    }

    /// Closes the right hand on `thing`.
    pub fn take(&mut self, thing: &str) -> Result<()> {
        self.grip(Side::Right, true)?;
        self.game.until(thing, |tick| tick.is(thing, "held")).map(drop)
    }

    /// Takes a loose `thing` from above, `height` metres over its base, and lifts it.
    pub fn fetch(&mut self, thing: &str, height: f32) -> Result<()> {
        let top = self.game.after(1)?.pos(thing) + Vec3::Y * height;
        let above = top + vec3(0.0, 0.2, 0.1);
        self.reach(Side::Right, above)?;
        self.reach(Side::Right, top + vec3(0.0, 0.02, 0.04))?;
        self.take(thing)?;
        self.reach(Side::Right, above)
    }

    /// Takes `thing` at the first point of `path`, and lets go at the last.
    pub fn drag(&mut self, thing: &str, path: &[Vec3]) -> Result<()> {
        self.reach(Side::Right, path[0] + Vec3::Z * 0.2)?;
        self.reach(Side::Right, path[0] + Vec3::Z * 0.04)?;
        self.take(thing)?;
        for &point in &path[1..] {
            self.reach(Side::Right, point)?;
        }
        self.grip(Side::Right, false)?;
        self.move_hand(Side::Right, Vec3::Z * 0.15)
    }

    pub fn until_fired(&mut self, rule: &str) -> Result<()> {
        wait_for(rule, PATIENCE, || Ok(self.game.has_fired(rule).then_some(())))
    }

    fn head(&mut self) -> Result<Vec3> {
        Ok(self.game.after(1)?.pos("head"))
    }

    fn with_hand_selected(&mut self, side: Side, actions: &str) -> Result<()> {
        let key = side as usize + 1;
        xdotool(&self.rig, &format!("keydown {key} sleep 0.05 {actions} sleep 0.05 keyup {key}"))?;
        self.game.after(20).map(drop)
    }

    /// Moves the headset's devices whose positions `choose` returns by `way`, a little at a time. A jump
    /// would count as a glitch in the tracking.
    fn glide(&mut self, way: Vec3, choose: impl Fn(&mut Rig) -> Vec<&mut [f32; 3]>) -> Result<()> {
        const STRIDE: f32 = 0.08;
        let strides = (way.length() / STRIDE).ceil();
        for _ in 0..strides as usize {
            for position in choose(&mut self.rig) {
                *position = (Vec3::from(*position) + way / strides).into();
            }
            self.rig.send()?;
            self.game.after(3)?;
        }
        self.send()
    }

    fn send(&mut self) -> Result<()> {
        self.rig.send()?;
        self.game.after(20).map(drop)
    }
}

fn controller(rig: &mut Rig, side: Side) -> &mut Controller {
    match side {
        Side::Left => &mut rig.left,
        Side::Right => &mut rig.right,
    }
}
