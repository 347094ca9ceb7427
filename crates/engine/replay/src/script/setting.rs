//! An input as the keys of an `[[input]]` that would give it.

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec2, Vec3};
use onigokko_world::scene::Origin;
use onigokko_world::{Action, Command, Hand, Input, NewGame, Pose, Registry};

use super::input::resting_hand;

type Field<T> = (&'static str, fn(&mut Input) -> &mut T);

const HANDS: [Field<Option<Hand>>; 2] =
    [("left", |it| &mut it.left), ("right", |it| &mut it.right)];
const STICKS: [Field<Vec2>; 2] =
    [("drive", |it| &mut it.controls.drive), ("walk", |it| &mut it.controls.walk)];
const FLAGS: [Field<bool>; 9] = [
    ("tracked", |it| &mut it.tracked),
    ("jump", |it| &mut it.controls.buttons.jump),
    ("attack", |it| &mut it.controls.buttons.attack),
    ("throw", |it| &mut it.controls.buttons.throw),
    ("recall", |it| &mut it.controls.buttons.recall),
    ("grab_left", |it| &mut it.controls.buttons.grab[0]),
    ("grab_right", |it| &mut it.controls.buttons.grab[1]),
    ("aim", |it| &mut it.aim_with_head),
    ("pointing", |it| &mut it.pointing),
];

/// One key and its value. An index is into the table of that name.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Head(Pose),
    Hand(usize, Option<Hand>),
    Stick(usize, Vec2),
    Turn(f32),
    Flag(usize, bool),
    Action(Action, bool),
    Interrupted,
    Command(Command),
}

/// Turns whole inputs into what each changes.
pub struct Changes {
    actions: Vec<Action>,
    before: Vec<Setting>,
}

impl Changes {
    pub fn new(registry: &Registry) -> Self {
        let actions = registry.actions().to_vec();
        Self { before: Setting::held(&Input::default(), &actions), actions }
    }

    /// Its commands come first.
    pub fn next(&mut self, input: &Input) -> Vec<Setting> {
        if input.commands.iter().any(|it| matches!(it, Command::Reset(_))) {
            self.before = Setting::held(&Input::default(), &self.actions);
        }
        let before = std::mem::replace(&mut self.before, Setting::held(input, &self.actions));
        let differs =
            |(now, before): &(&Setting, &Setting)| now != before || now.bits() != before.bits();
        let changed = self.before.iter().zip(&before).filter(differs).map(|it| it.0.clone());
        let commands = input.commands.iter().cloned().map(Setting::Command);
        commands.chain(changed).chain(input.interrupted.then_some(Setting::Interrupted)).collect()
    }
}

impl Setting {
    fn held(input: &Input, actions: &[Action]) -> Vec<Self> {
        let it = &mut Input { commands: Vec::new(), ..*input };
        let mut all = vec![Self::Head(it.head)];
        all.extend((0..HANDS.len()).map(|index| Self::Hand(index, *HANDS[index].1(it))));
        all.extend((0..STICKS.len()).map(|index| Self::Stick(index, *STICKS[index].1(it))));
        all.push(Self::Turn(it.controls.turn));
        all.extend((0..FLAGS.len()).map(|index| Self::Flag(index, *FLAGS[index].1(it))));
        all.extend(
            actions
                .iter()
                .map(|&action| Self::Action(action, it.controls.buttons.actions.has(action))),
        );
        all
    }

    /// As a script's reader does.
    pub fn apply(&self, input: &mut Input) {
        match *self {
            Self::Head(pose) => input.head = pose,
            Self::Hand(index, hand) => *HANDS[index].1(input) = hand,
            Self::Stick(index, axes) => *STICKS[index].1(input) = axes,
            Self::Turn(turn) => input.controls.turn = turn,
            Self::Flag(index, flag) => *FLAGS[index].1(input) = flag,
            Self::Action(action, down) => input.controls.buttons.actions.set(action, down),
            Self::Interrupted => input.interrupted = true,
            Self::Command(ref command) => {
                if matches!(command, Command::Reset(_)) {
                    *input =
                        Input { commands: std::mem::take(&mut input.commands), ..Input::default() };
                }
                input.commands.push(command.clone());
            }
        }
    }

    /// `None` for what happens once, and is not held.
    pub fn key(&self) -> Option<&'static str> {
        Some(match *self {
            Self::Head(_) => "head",
            Self::Hand(index, _) => HANDS[index].0,
            Self::Stick(index, _) => STICKS[index].0,
            Self::Turn(_) => "turn",
            Self::Flag(index, _) => FLAGS[index].0,
            Self::Action(action, _) => action.name,
            Self::Interrupted | Self::Command(_) => return None,
        })
    }

    /// The signs of its numbers, since −0 equals 0 and may not act as it does.
    fn bits(&self) -> u32 {
        let pose = |it: Pose| {
            it.pos.is_negative_bitmask() | glam::Vec4::from(it.rot).is_negative_bitmask() << 3
        };
        match *self {
            Self::Head(it) => pose(it),
            Self::Hand(_, Some(it)) => pose(it.pose) | it.velocity.is_negative_bitmask() << 7,
            Self::Stick(_, it) => it.is_negative_bitmask(),
            Self::Turn(it) => it.is_sign_negative().into(),
            _ => 0,
        }
    }

    /// Plainer ones that might do as well, the plainest first.
    pub fn simpler(&self) -> Vec<Self> {
        let rounded = |number: f32, grain: f32| (number * grain).round() / grain + 0.0;
        let poses = |it: Pose, rest: Vec3| {
            let turned = |grain| pose_of(it.pos, angles(it.rot).map(|it| rounded(it, grain))).rot;
            let [yaw, pitch, _] = angles(it.rot).map(|it| rounded(it, 1.0));
            let near = |grain| it.pos.map(|it| rounded(it, grain));
            let level = |pos, pitch| pose_of(pos, [yaw, pitch, 0.0]);
            [
                level(rest, 0.0),
                level(rest, pitch),
                level(near(10.0), pitch),
                level(near(100.0), pitch),
            ]
            .into_iter()
            .chain([
                Pose { pos: near(100.0), rot: turned(1.0) },
                Pose { pos: near(1000.0), rot: turned(10.0) },
            ])
        };
        let all: Vec<_> = match *self {
            Self::Head(it) => poses(it, Input::STANDING_HEAD.pos).map(Self::Head).collect(),
            Self::Hand(side, Some(Hand { pose, velocity })) => {
                let velocities = [Vec3::ZERO, velocity.map(|it| rounded(it, 10.0))];
                let hands = poses(pose, resting_hand(side))
                    .flat_map(|pose| velocities.map(|velocity| Hand { pose, velocity }));
                hands.map(|it| Self::Hand(side, Some(it))).collect()
            }
            Self::Stick(index, it) => [1.0, 10.0, 100.0]
                .map(|grain| Self::Stick(index, it.map(|it| rounded(it, grain))))
                .into(),
            Self::Turn(it) => [1.0, 10.0].map(|grain| Self::Turn(rounded(it, grain))).into(),
            _ => Vec::new(),
        };
        all.into_iter().take_while(|it| it != self).collect()
    }

    /// Its `key = value` pairs. `{:?}` writes the shortest digits that read back to the same bits.
    pub fn pairs(
        &self,
        registry: &Registry,
        scene: &mut dyn FnMut(&Origin) -> Vec<String>,
    ) -> Vec<String> {
        let value = match *self {
            Self::Head(it) => braces(pose(it, Input::STANDING_HEAD.pos)),
            Self::Hand(_, None) => "false".into(),
            Self::Hand(side, Some(Hand { pose: it, velocity })) => {
                let moves = velocity != Vec3::ZERO || velocity.is_negative_bitmask() != 0;
                let velocity = moves.then(|| format!("velocity = {:?}", velocity.to_array()));
                braces(pose(it, resting_hand(side)).into_iter().chain(velocity).collect())
            }
            Self::Stick(_, it) => format!("{:?}", it.to_array()),
            Self::Turn(it) => format!("{it:?}"),
            Self::Flag(_, with_head) if self.key() == Some("aim") => {
                format!("{:?}", if with_head { "head" } else { "hand" })
            }
            Self::Flag(_, flag) | Self::Action(_, flag) => flag.to_string(),
            Self::Interrupted => return vec!["interrupted = true".into()],
            Self::Command(ref it) => return command(it, registry, scene),
        };
        Vec::from_iter(self.key().map(|key| format!("{key} = {value}")))
    }
}

fn braces(pairs: Vec<String>) -> String {
    if pairs.is_empty() { "{}".into() } else { format!("{{ {} }}", pairs.join(", ")) }
}

/// Yaw, pitch and roll in degrees.
fn angles(rot: Quat) -> [f32; 3] {
    <[f32; 3]>::from(rot.to_euler(EulerRot::YXZ)).map(f32::to_degrees)
}

/// As a script's reader makes it, where a roll of 0 is left out.
fn pose_of(pos: Vec3, [yaw, pitch, roll]: [f32; 3]) -> Pose {
    let pose = Pose::new(pos, yaw.to_radians(), pitch.to_radians());
    if roll == 0.0 { pose } else { pose.rolled(roll.to_radians()) }
}

/// In degrees where those give the same bits.
fn pose(it: Pose, rest: Vec3) -> Vec<String> {
    let is_at_rest = it.pos.to_array().map(f32::to_bits) == rest.to_array().map(f32::to_bits);
    let mut pairs = Vec::from_iter((!is_at_rest).then(|| format!("pos = {:?}", it.pos.to_array())));
    let degrees = angles(it.rot).map(|it| (it * 10.0).round() / 10.0 + 0.0);
    if pose_of(it.pos, degrees).rot.to_array().map(f32::to_bits)
        == it.rot.to_array().map(f32::to_bits)
    {
        let named = ["yaw", "pitch", "roll"].into_iter().zip(degrees).filter(|it| it.1 != 0.0);
        pairs.extend(named.map(|(key, degrees)| format!("{key} = {degrees}")));
    } else {
        pairs.push(format!("quat = {:?}", it.rot.to_array()));
    }
    pairs
}

fn command(
    command: &Command,
    registry: &Registry,
    scene: &mut dyn FnMut(&Origin) -> Vec<String>,
) -> Vec<String> {
    let pair = match command {
        Command::Comfort(comfort) => {
            return vec![
                format!("turning = \"{}\"", <&str>::from(comfort.turning)),
                format!("movement = \"{}\"", <&str>::from(comfort.movement)),
                format!("vignette = {}", comfort.vignette),
            ];
        }
        Command::Load(loaded) => return scene(&loaded.origin),
        Command::AimHelp(on) => format!("aim_help = {on}"),
        Command::Begin(NewGame { seed, difficulty, endless, stage }) => {
            let mut keys = format!(
                "seed = {seed}, difficulty = \"{}\", endless = {endless}",
                difficulty.name()
            );
            if let Some((stages, stage)) = registry.stages().zip(*stage) {
                write!(keys, ", {} = {stage}", stages.name).ok();
            }
            format!("begin = {{ {keys} }}")
        }
        Command::Reset(seed) => format!("reset = {{ seed = {seed} }}"),
        Command::Recentre => "recentre = true".into(),
        Command::RuntimeRecentre => "runtime_recentre = true".into(),
    };
    vec![pair]
}
