//! Splits an input into settings, each of which corresponds to one key of an `[[input]]` table.

use std::fmt::Write;

use glam::{EulerRot, Quat, Vec2, Vec3, Vec4};
use onigokko_world::lessons::lesson_names;
use onigokko_world::player::hands::PALM;
use onigokko_world::scene::Origin;
use onigokko_world::{
    Action, ActionOptions, Command, ControlScheme, GuestInput, Hand, Input, NewGame, Pose, Registry,
};

use super::input::default_hand_position;

/// A script key and the field of [`Input`] that it sets.
struct Field<T> {
    key: &'static str,
    get_mut: fn(&mut Input) -> &mut T,
}

const HANDS: [Field<Option<Hand>>; 2] = [
    Field { key: "left", get_mut: |input| &mut input.left },
    Field { key: "right", get_mut: |input| &mut input.right },
];
/// The script keys of [`Input::grips`].
const GRIP_KEYS: [&str; 2] = ["grip_left", "grip_right"];
const FLAGS: [Field<bool>; 6] = [
    Field { key: "tracked", get_mut: |input| &mut input.tracked },
    Field { key: "jump", get_mut: |input| &mut input.controls.buttons.jump },
    Field { key: "grab_left", get_mut: |input| &mut input.controls.buttons.grab[0] },
    Field { key: "grab_right", get_mut: |input| &mut input.controls.buttons.grab[1] },
    Field { key: "aim", get_mut: |input| &mut input.aim_with_head },
    Field { key: "pointing", get_mut: |input| &mut input.pointing },
];

/// One key of an `[[input]]` table, with its value.
#[derive(Debug, Clone, PartialEq)]
pub enum Setting {
    Head(Pose),
    /// An index into [`HANDS`], and the value.
    Hand(usize, Option<Hand>),
    /// An index into [`Input::grips`], and the value.
    Grip(usize, Option<Pose>),
    /// The key of the game's stick, and the value.
    GameStick(&'static str, Vec2),
    Walk(Vec2),
    Turn(f32),
    /// An index into [`FLAGS`], and the value.
    Flag(usize, bool),
    /// The game's key for the select button, and the value.
    Select(&'static str, bool),
    Action(Action, bool),
    Guest(Option<GuestInput>),
    Interrupted,
    Command(Command),
}

/// Turns a sequence of complete inputs into the settings that each input changes.
pub struct ChangeTracker {
    controls: ControlScheme,
    /// The held settings of the latest input.
    held: Vec<Setting>,
}

impl ChangeTracker {
    /// A tracker for a run of the game `registry`, which starts from the default input.
    pub fn new(registry: &Registry) -> Self {
        let controls = registry.controls().clone();
        Self { held: Setting::all_held(&Input::default(), &controls), controls }
    }

    /// Moves on to the next tick's `input`, and returns what a script must say to produce it: its
    /// commands, then each held value that has changed since the previous call, and then any
    /// interruption.
    pub fn advance(&mut self, input: &Input) -> Vec<Setting> {
        // A reset returns every held value to its default, so changes are measured from there.
        if input.commands.iter().any(|command| matches!(command, Command::Reset(_))) {
            self.held = Setting::all_held(&Input::default(), &self.controls);
        }
        let previous = std::mem::replace(&mut self.held, Setting::all_held(input, &self.controls));

        let mut changes = Vec::from_iter(input.commands.iter().cloned().map(Setting::Command));
        for (new, old) in self.held.iter().zip(&previous) {
            // `!=` treats −0 and 0 as equal, but they may simulate differently, so signs are
            // compared too.
            if new != old || new.sign_bits() != old.sign_bits() {
                changes.push(new.clone());
            }
        }
        if input.interrupted {
            changes.push(Setting::Interrupted);
        }
        changes
    }
}

impl Setting {
    /// Splits `input` into one setting for each value that holds from tick to tick, such as the
    /// head's pose or a button. The order is always the same, so two results can be compared item
    /// by item.
    fn all_held(input: &Input, controls: &ControlScheme) -> Vec<Self> {
        // `HANDS` and `FLAGS` pair script keys with accessors for fields of an `Input`. The
        // accessors take `&mut`, so they are given a copy.
        let copy = &mut Input { commands: Vec::new(), ..*input };

        let mut settings = vec![Self::Head(input.head)];
        for (index, field) in HANDS.iter().enumerate() {
            settings.push(Self::Hand(index, *(field.get_mut)(copy)));
            settings.push(Self::Grip(index, input.grips[index]));
        }
        if let Some(stick) = controls.stick {
            settings.push(Self::GameStick(stick.name, input.controls.game_stick));
        }
        settings.push(Self::Walk(input.controls.walk));
        settings.push(Self::Turn(input.controls.turn));
        for (index, field) in FLAGS.iter().enumerate() {
            settings.push(Self::Flag(index, *(field.get_mut)(copy)));
        }
        settings.push(Self::Select(controls.select_key, input.controls.buttons.select));
        for &ActionOptions { action, .. } in controls.all_actions() {
            settings.push(Self::Action(action, input.controls.buttons.actions.has(action)));
        }
        settings.push(Self::Guest(input.guest));
        settings
    }

    /// Changes `input` in the same way as reading this setting from a script would.
    pub fn apply(&self, input: &mut Input) {
        match *self {
            Self::Head(pose) => input.head = pose,
            Self::Hand(index, hand) => *(HANDS[index].get_mut)(input) = hand,
            Self::Grip(index, grip) => input.grips[index] = grip,
            Self::GameStick(_, axes) => input.controls.game_stick = axes,
            Self::Walk(axes) => input.controls.walk = axes,
            Self::Select(_, is_down) => input.controls.buttons.select = is_down,
            Self::Turn(turn) => input.controls.turn = turn,
            Self::Flag(index, flag) => *(FLAGS[index].get_mut)(input) = flag,
            Self::Action(action, down) => input.controls.buttons.actions.set(action, down),
            Self::Guest(guest) => input.guest = guest,
            Self::Interrupted => input.interrupted = true,
            Self::Command(ref command) => {
                // A reset returns every control to its default, but keeps the tick's earlier
                // commands.
                if matches!(command, Command::Reset(_)) {
                    let commands = std::mem::take(&mut input.commands);
                    *input = Input { commands, ..Input::default() };
                }
                input.commands.push(command.clone());
            }
        }
    }

    /// The key under which a script sets this value, such as `head` or `jump`. Only values that
    /// hold from tick to tick have one here. Commands and interruptions last one tick, and give
    /// `None`.
    pub fn key(&self) -> Option<&'static str> {
        Some(match *self {
            Self::Head(_) => "head",
            Self::Hand(index, _) => HANDS[index].key,
            Self::Grip(index, _) => GRIP_KEYS[index],
            Self::GameStick(key, _) | Self::Select(key, _) => key,
            Self::Walk(_) => "walk",
            Self::Turn(_) => "turn",
            Self::Flag(index, _) => FLAGS[index].key,
            Self::Action(action, _) => action.name,
            Self::Guest(_) => "guest",
            Self::Interrupted | Self::Command(_) => return None,
        })
    }

    /// The sign bits of the setting's numbers, packed into one mask. They tell −0 from 0, which compare
    /// equal but may simulate differently.
    fn sign_bits(&self) -> u32 {
        // Bits 0 to 2 are the position's, 3 to 6 the rotation's, and 7 to 9 a hand's velocity's.
        let pose_signs = |pose: Pose| {
            pose.pos.is_negative_bitmask() | Vec4::from(pose.rot).is_negative_bitmask() << 3
        };
        match *self {
            Self::Head(pose) | Self::Grip(_, Some(pose)) => pose_signs(pose),
            Self::Hand(_, Some(hand)) => {
                pose_signs(hand.pose) | hand.velocity.is_negative_bitmask() << 7
            }
            Self::GameStick(_, axes) | Self::Walk(axes) => axes.is_negative_bitmask(),
            Self::Guest(Some(GuestInput { head, controls })) => {
                pose_signs(head)
                    | controls.game_stick.is_negative_bitmask() << 7
                    | controls.walk.is_negative_bitmask() << 9
                    | u32::from(controls.turn.is_sign_negative()) << 11
            }
            Self::Turn(turn) => turn.is_sign_negative().into(),
            _ => 0,
        }
    }

    /// Versions of this setting with rounder numbers, simplest first. The script shrinker tries
    /// them in turn, to make a failing script easier to read. A setting with no numbers has none.
    pub fn simplifications(&self) -> Vec<Self> {
        let candidates: Vec<_> = match *self {
            Self::Head(pose) => {
                simpler_poses(pose, Input::STANDING_HEAD.pos).map(Self::Head).into()
            }
            Self::Hand(side, Some(Hand { pose, velocity })) => {
                // Try no velocity, and then the velocity rounded to 0.1 m/s.
                let velocities = [Vec3::ZERO, velocity.map(|speed| round(speed, 10.0))];
                let hands = simpler_poses(pose, default_hand_position(side))
                    .into_iter()
                    .flat_map(|pose| velocities.map(|velocity| Hand { pose, velocity }));
                hands.map(|hand| Self::Hand(side, Some(hand))).collect()
            }
            Self::Grip(side, Some(pose)) => {
                simpler_poses(pose, PALM).map(|pose| Self::Grip(side, Some(pose))).into()
            }
            Self::GameStick(key, axes) => {
                simpler_axes(axes).map(|axes| Self::GameStick(key, axes)).into()
            }
            Self::Walk(axes) => simpler_axes(axes).map(Self::Walk).into(),
            // Try rounding to a whole number, and then to one decimal.
            Self::Turn(turn) => [1.0, 10.0].map(|steps| Self::Turn(round(turn, steps))).into(),
            _ => Vec::new(),
        };
        // The candidates grow more precise. Once one equals the current setting, neither it nor any
        // later one is a simplification.
        candidates.into_iter().take_while(|candidate| candidate != self).collect()
    }

    /// Formats the setting as `key = value` entries. `scene_entries` formats the scene of a load
    /// command.
    ///
    /// Floats are formatted with `{:?}`, which writes the fewest digits that parse to the same bits.
    pub fn toml_entries(
        &self,
        registry: &Registry,
        scene_entries: &mut dyn FnMut(&Origin) -> Vec<String>,
    ) -> Vec<String> {
        let value = match *self {
            Self::Head(pose) => inline_table(&pose_entries(pose, Input::STANDING_HEAD.pos)),
            Self::Hand(_, None) | Self::Grip(_, None) | Self::Guest(None) => "false".into(),
            Self::Guest(Some(guest)) => inline_table(&guest_entries(guest, registry)),
            Self::Grip(_, Some(pose)) => inline_table(&pose_entries(pose, PALM)),
            Self::Hand(side, Some(Hand { pose, velocity })) => {
                let mut entries = pose_entries(pose, default_hand_position(side));
                // A velocity with a −0 must be written too, so that it reads back to the same bits.
                if velocity != Vec3::ZERO || velocity.is_negative_bitmask() != 0 {
                    entries.push(format!("velocity = {:?}", velocity.to_array()));
                }
                inline_table(&entries)
            }
            Self::GameStick(_, axes) | Self::Walk(axes) => format!("{:?}", axes.to_array()),
            Self::Turn(turn) => format!("{turn:?}"),
            // `aim` is stored as a flag, but a script writes it as "head" or "hand".
            Self::Flag(_, with_head) if self.key() == Some("aim") => {
                format!("{:?}", if with_head { "head" } else { "hand" })
            }
            Self::Flag(_, flag) | Self::Select(_, flag) | Self::Action(_, flag) => flag.to_string(),
            Self::Interrupted => return vec!["interrupted = true".into()],
            Self::Command(ref command) => return command_entries(command, registry, scene_entries),
        };
        Vec::from_iter(self.key().map(|key| format!("{key} = {value}")))
    }
}

/// Formats every key of an input's `guest` table.
fn guest_entries(GuestInput { head, controls }: GuestInput, registry: &Registry) -> Vec<String> {
    // The guest's keys are written exactly as the player's are.
    let mut settings =
        Setting::all_held(&Input { head, controls, ..Input::default() }, registry.controls());
    settings.retain(|setting| match setting {
        Setting::Hand(..) | Setting::Grip(..) | Setting::Guest(_) => false,
        _ => !matches!(setting.key(), Some("tracked" | "aim" | "pointing")),
    });
    settings
        .iter()
        .flat_map(|setting| setting.toml_entries(registry, &mut |_| Vec::new()))
        .collect()
}

/// Rounds to the nearest multiple of `1 / steps_per_unit`. Adding zero turns −0 into 0.
fn round(number: f32, steps_per_unit: f32) -> f32 {
    (number * steps_per_unit).round() / steps_per_unit + 0.0
}

/// A stick's axes rounded to whole numbers, to one decimal and to two decimals, in that order.
fn simpler_axes(axes: Vec2) -> [Vec2; 3] {
    [1.0, 10.0, 100.0].map(|steps| axes.map(|axis| round(axis, steps)))
}

/// Approximations of `pose` with rounder numbers, from the simplest to the most accurate. The first
/// two replace its position with `default_pos`, and the first four drop its roll.
fn simpler_poses(pose: Pose, default_pos: Vec3) -> [Pose; 6] {
    // `steps` is the number of steps in a metre or a degree, so 100 rounds to centimetres.
    let rounded_pos = |steps| pose.pos.map(|coordinate| round(coordinate, steps));
    let rounded_angles = |steps| euler_degrees(pose.rot).map(|angle| round(angle, steps));
    let [yaw, pitch, _] = rounded_angles(1.0);
    [
        pose_from_degrees(default_pos, [yaw, 0.0, 0.0]),
        pose_from_degrees(default_pos, [yaw, pitch, 0.0]),
        pose_from_degrees(rounded_pos(10.0), [yaw, pitch, 0.0]),
        pose_from_degrees(rounded_pos(100.0), [yaw, pitch, 0.0]),
        Pose { pos: rounded_pos(100.0), ..pose_from_degrees(pose.pos, rounded_angles(1.0)) },
        Pose { pos: rounded_pos(1000.0), ..pose_from_degrees(pose.pos, rounded_angles(10.0)) },
    ]
}

/// Joins `key = value` entries into a TOML inline table.
fn inline_table(entries: &[String]) -> String {
    if entries.is_empty() { "{}".into() } else { format!("{{ {} }}", entries.join(", ")) }
}

/// Yaw, pitch and roll in degrees.
fn euler_degrees(rot: Quat) -> [f32; 3] {
    <[f32; 3]>::from(rot.to_euler(EulerRot::YXZ)).map(f32::to_degrees)
}

/// Builds a pose from angles in degrees, with exactly the bits that reading those angles from a
/// script gives. A script omits a roll of 0, so no roll is applied in that case.
fn pose_from_degrees(pos: Vec3, [yaw, pitch, roll]: [f32; 3]) -> Pose {
    let pose = Pose::new(pos, yaw.to_radians(), pitch.to_radians());
    if roll == 0.0 { pose } else { pose.rolled(roll.to_radians()) }
}

/// Formats a pose, omitting default values. The rotation is written as angles if those parse to the
/// same bits, and otherwise as a quaternion.
fn pose_entries(pose: Pose, default_pos: Vec3) -> Vec<String> {
    let mut entries = Vec::new();
    if pose.pos.to_array().map(f32::to_bits) != default_pos.to_array().map(f32::to_bits) {
        entries.push(format!("pos = {:?}", pose.pos.to_array()));
    }

    // Round the angles to 0.1°, and check whether reading them back gives the same rotation.
    let angles = euler_degrees(pose.rot).map(|angle| round(angle, 10.0));
    let parsed_rot = pose_from_degrees(pose.pos, angles).rot;
    if parsed_rot.to_array().map(f32::to_bits) == pose.rot.to_array().map(f32::to_bits) {
        for (key, degrees) in ["yaw", "pitch", "roll"].into_iter().zip(angles) {
            if degrees != 0.0 {
                entries.push(format!("{key} = {degrees}"));
            }
        }
    } else {
        entries.push(format!("quat = {:?}", pose.rot.to_array()));
    }
    entries
}

/// Formats a command as the `key = value` entries of an `[[input]]`. `scene_entries` formats the
/// scene of a load command.
fn command_entries(
    command: &Command,
    registry: &Registry,
    scene_entries: &mut dyn FnMut(&Origin) -> Vec<String>,
) -> Vec<String> {
    let entry = match command {
        Command::Comfort(comfort) => {
            return vec![
                format!("turning = \"{}\"", <&str>::from(comfort.turning)),
                format!("movement = \"{}\"", <&str>::from(comfort.movement)),
                format!("vignette = {}", comfort.vignette),
            ];
        }
        Command::Load(scene) => return scene_entries(&scene.origin),
        Command::AimHelp(on) => format!("aim_help = {on}"),
        Command::SnapAngle(degrees) => format!("snap_angle = {degrees}"),
        Command::ShowLessons(on) => format!("show_lessons = {on}"),
        &Command::KnownLessons(known) => {
            format!("known_lessons = {:?}", lesson_names(known, registry.lessons()))
        }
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
    vec![entry]
}
