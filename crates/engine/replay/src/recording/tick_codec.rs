//! Converts between the simulation's [`Input`] and a recording's delta-encoded [`Tick`].

use glam::{Quat, Vec2, Vec3};
use onigokko_world::control::{Buttons, Controls};
use onigokko_world::{
    self as sim, Actions, Comfort, Difficulty, GuestInput, Hand, Input, Movement, NewGame, Pose,
    Registry, Turning,
};
use strum::VariantArray;

use super::flagged::FlaggedActions;
use super::geometry::{Geometry, KnownGeometry};
use super::wire::{Command, GROUPS, Guest, Numbers, Scene, Tick};

/// A position and a quaternion.
const POSE_NUMBERS: usize = 7;
/// A pose and a velocity.
const HAND_NUMBERS: usize = POSE_NUMBERS + 3;
/// Two for the game's stick, two for walking and one for turning.
const AXIS_NUMBERS: usize = 5;

/// The parts of the previous tick's input that a [`Tick`] omits while they are unchanged.
#[derive(Default)]
pub struct PreviousInput {
    groups: [Numbers; GROUPS],
    /// The held actions that have no flag.
    actions: Actions,
    /// The grip buttons that are down.
    grab: [bool; 2],
    guest: Option<GuestInput>,
}

impl Tick {
    /// Encodes one tick's `input` for a recording, leaving out what has not changed since
    /// `previous`. `previous` is then updated to this input.
    ///
    /// `flagged` names the two actions that are stored as flag bits. If the input loads a scene,
    /// collision triangles that are not yet in `known_geometry` are stored, and are added to it.
    pub fn encode(
        input: &Input,
        flagged: FlaggedActions,
        previous: &mut PreviousInput,
        known_geometry: &mut KnownGeometry,
    ) -> Self {
        // This pattern lists every field, so that a new control cannot be left out unnoticed.
        let Buttons { jump, select, grab, actions } = input.controls.buttons;
        let ([off_hand_select, game_flag], actions) = flagged.split(actions);

        let current: [Numbers; GROUPS] = [
            encode_pose(input.head).collect(),
            encode_hand(input.left),
            encode_hand(input.right),
            encode_axes(input.controls),
            encode_grip(input.grips[0]),
            encode_grip(input.grips[1]),
        ];
        // A group of numbers is stored only if it has changed since the previous tick.
        let groups = std::array::from_fn(|group| {
            let has_changed = !have_same_bits(&current[group], &previous.groups[group]);
            has_changed.then(|| current[group].clone())
        });

        let flags = pack_flags([
            jump,
            off_hand_select,
            select,
            game_flag,
            input.tracked,
            input.aim_with_head,
            input.pointing,
            input.interrupted,
        ]);

        let mut commands = Vec::new();
        for command in &input.commands {
            encode_command(command, known_geometry, &mut commands);
        }
        // The other actions and the grip buttons have no flags, so a change to them is stored as a
        // command.
        if actions != previous.actions {
            commands.push(Command::Actions(actions.0));
        }
        if grab != previous.grab {
            commands.push(Command::Grips(grab));
        }
        if !is_same_guest(input.guest, previous.guest) {
            commands.push(Command::Guest(input.guest.map(encode_guest)));
        }

        *previous = PreviousInput { groups: current, actions, grab, guest: input.guest };
        Self { groups, flags, commands, quick_hash: None, physics_hash: None }
    }

    /// Rebuilds a tick's complete input, taking from `previous` whatever the tick leaves out.
    /// `previous` is then updated to this input, and any collision triangles in the tick are added
    /// to `known_geometry`.
    pub fn decode(
        self,
        previous: &mut PreviousInput,
        known_geometry: &mut KnownGeometry,
        registry: &Registry,
    ) -> Result<Input, String> {
        for (group, previous_group) in self.groups.into_iter().zip(&mut previous.groups) {
            if let Some(numbers) = group {
                *previous_group = numbers;
            }
        }
        if !are_valid_groups(&previous.groups) {
            return Err("an input is impossible".into());
        }
        let commands = decode_commands(self.commands, previous, known_geometry, registry)?;

        // `previous` now describes this tick: its numbers were updated above, and `decode_commands`
        // has updated its grip buttons and actions.
        let [head, left, right, axes, left_grip, right_grip] = &previous.groups;
        let [
            jump,
            off_hand_select,
            select,
            game_flag,
            tracked,
            aim_with_head,
            pointing,
            interrupted,
        ] = unpack_flags(self.flags);
        let actions =
            FlaggedActions::of(registry).join([off_hand_select, game_flag], previous.actions);
        let buttons = Buttons { jump, select, grab: previous.grab, actions };
        Ok(Input {
            head: decode_pose(head),
            tracked,
            left: decode_hand(left),
            right: decode_hand(right),
            grips: [decode_grip(left_grip), decode_grip(right_grip)],
            controls: decode_controls(axes, buttons),
            guest: previous.guest,
            aim_with_head,
            pointing,
            interrupted,
            commands,
        })
    }
}

/// The game's stick (X, Y), the walk stick (X, Y), and then the turn.
fn encode_axes(Controls { game_stick, walk, turn, buttons: _ }: Controls) -> Numbers {
    Numbers::from_iter([game_stick.x, game_stick.y, walk.x, walk.y, turn])
}

/// The inverse of [`encode_axes`].
fn decode_controls(axes: &[f32], buttons: Buttons) -> Controls {
    Controls {
        game_stick: Vec2::from_slice(axes),
        walk: Vec2::from_slice(&axes[2..]),
        turn: axes[4],
        buttons,
    }
}

fn encode_guest(GuestInput { head, controls }: GuestInput) -> Guest {
    let Buttons { jump, select, grab: [left_grip, right_grip], actions } = controls.buttons;
    Guest {
        head: encode_pose(head).collect(),
        axes: encode_axes(controls),
        buttons: [jump, select, left_grip, right_grip],
        actions: actions.0,
    }
}

fn decode_guest(Guest { head, axes, buttons, actions }: Guest) -> Result<GuestInput, String> {
    let is_valid = head.len() == POSE_NUMBERS
        && axes.len() == AXIS_NUMBERS
        && head.iter().chain(&axes).all(|number| number.abs() <= sim::scene::FARTHEST);
    if !is_valid {
        return Err("an input is impossible".into());
    }
    let [jump, select, left_grip, right_grip] = buttons;
    let buttons =
        Buttons { jump, select, grab: [left_grip, right_grip], actions: Actions(actions) };
    Ok(GuestInput { head: decode_pose(&head), controls: decode_controls(&axes, buttons) })
}

/// Whether two inputs of the guest's are identical bit for bit.
fn is_same_guest(a: Option<GuestInput>, b: Option<GuestInput>) -> bool {
    let encoded = a.map(encode_guest).zip(b.map(encode_guest));
    a == b
        && encoded.is_none_or(|(a, b)| {
            have_same_bits(&a.head, &b.head) && have_same_bits(&a.axes, &b.axes)
        })
}

/// Whether two lists of floats are identical bit for bit. Unlike `==`, this tells −0 from 0.
fn have_same_bits(a: &[f32], b: &[f32]) -> bool {
    let a_bits = a.iter().copied().map(f32::to_bits);
    let b_bits = b.iter().copied().map(f32::to_bits);
    a_bits.eq(b_bits)
}

/// Whether a tick's groups of numbers (the head, the hands, the stick axes and the grips) are usable.
/// Each must have the right length, and every number must be finite and within the world's bounds.
fn are_valid_groups(groups: &[Numbers; GROUPS]) -> bool {
    let [head, left, right, axes, left_grip, right_grip] = groups;
    // An absent hand or grip has no numbers.
    let is_grip = |grip: &Numbers| matches!(grip.len(), 0 | POSE_NUMBERS);
    let is_hand = |hand: &Numbers| matches!(hand.len(), 0 | HAND_NUMBERS);
    groups.iter().flatten().all(|number| number.abs() <= sim::scene::FARTHEST)
        && head.len() == POSE_NUMBERS
        && is_hand(left)
        && is_hand(right)
        && axes.len() == AXIS_NUMBERS
        && is_grip(left_grip)
        && is_grip(right_grip)
}

/// Packs flags into a byte, with the first flag in the lowest bit.
fn pack_flags(flags: [bool; 8]) -> u8 {
    let mut byte = 0;
    for (bit, is_set) in flags.into_iter().enumerate() {
        if is_set {
            byte |= 1 << bit;
        }
    }
    byte
}

/// The inverse of [`pack_flags`].
fn unpack_flags(byte: u8) -> [bool; 8] {
    std::array::from_fn(|bit| byte & (1 << bit) != 0)
}

/// A pose as seven numbers: its position, and then its quaternion.
fn encode_pose(Pose { pos, rot }: Pose) -> impl Iterator<Item = f32> {
    pos.to_array().into_iter().chain(rot.to_array())
}

/// Reads a position and then a quaternion from the first seven of `numbers`.
fn decode_pose(numbers: &[f32]) -> Pose {
    Pose { pos: Vec3::from_slice(numbers), rot: Quat::from_slice(&numbers[3..]) }
}

/// A hand as its pose followed by its velocity. An absent hand has no numbers.
fn encode_hand(hand: Option<Hand>) -> Numbers {
    match hand {
        Some(hand) => encode_pose(hand.pose).chain(hand.velocity.to_array()).collect(),
        None => Numbers::new(),
    }
}

/// The inverse of [`encode_hand`]. No numbers mean an absent hand.
fn decode_hand(numbers: &[f32]) -> Option<Hand> {
    if numbers.is_empty() {
        return None;
    }
    Some(Hand { pose: decode_pose(numbers), velocity: Vec3::from_slice(&numbers[POSE_NUMBERS..]) })
}

/// A grip as its pose relative to the hand. An absent grip has no numbers.
fn encode_grip(grip: Option<Pose>) -> Numbers {
    grip.into_iter().flat_map(encode_pose).collect()
}

/// The inverse of [`encode_grip`].
fn decode_grip(numbers: &[f32]) -> Option<Pose> {
    (!numbers.is_empty()).then(|| decode_pose(numbers))
}

/// Converts one of the simulation's commands to the recording's format, and appends it to `out`.
///
/// Two commands can take several entries. A `Load` is preceded by any collision triangles that the
/// recording does not yet hold. A `Begin` is followed by its starting stage, if it has one.
fn encode_command(
    command: &sim::Command,
    known_geometry: &mut KnownGeometry,
    out: &mut Vec<Command>,
) {
    match *command {
        sim::Command::Comfort(Comfort { turning, movement, vignette }) => {
            let smooth = turning == Turning::Smooth;
            let teleport = movement == Movement::Teleport;
            out.push(Command::Comfort { smooth, teleport, vignette });
        }
        sim::Command::Load(ref scene) => {
            for model in known_geometry.add_scene(&scene.origin) {
                out.push(Command::Geometry(Geometry::new(model)));
            }
            out.push(Command::Load(Scene::new(&scene.origin)));
        }
        sim::Command::Begin(NewGame { seed, difficulty, endless, stage }) => {
            out.push(Command::Begin { seed, difficulty: difficulty as u8, endless });
            if let Some(stage) = stage {
                out.push(Command::Stage(stage));
            }
        }
        sim::Command::Recentre => out.push(Command::Recentre),
        sim::Command::Reset(seed) => out.push(Command::Reset(seed)),
        sim::Command::AimHelp(on) => out.push(Command::AimHelp(on)),
        sim::Command::SnapAngle(degrees) => out.push(Command::SnapAngle(degrees)),
        sim::Command::ShowLessons(on) => out.push(Command::ShowLessons(on)),
        sim::Command::KnownLessons(known) => out.push(Command::KnownLessons(known)),
        sim::Command::RuntimeRecentre => out.push(Command::RuntimeRecentre),
    }
}

/// Converts a tick's stored commands to the simulation's commands.
///
/// Four kinds of stored command only carry data, and produce no command. `Grips`, `Actions` and `Guest`
/// update the held controls in `previous`, and `Geometry` adds triangles to `known_geometry`.
fn decode_commands(
    stored: Vec<Command>,
    previous: &mut PreviousInput,
    known_geometry: &mut KnownGeometry,
    registry: &Registry,
) -> Result<Vec<sim::Command>, String> {
    let mut commands = Vec::new();
    for command in stored {
        match command {
            Command::Comfort { smooth, teleport, vignette } => {
                let turning = if smooth { Turning::Smooth } else { Turning::Snap };
                let movement = if teleport { Movement::Teleport } else { Movement::Walk };
                commands.push(sim::Command::Comfort(Comfort { turning, movement, vignette }));
            }
            Command::Load(scene) => {
                commands.push(sim::Command::Load(scene.build(registry, known_geometry)?));
            }
            Command::Begin { seed, difficulty, endless } => {
                let variant = Difficulty::VARIANTS.get(usize::from(difficulty));
                let &difficulty = variant.ok_or("a difficulty is unknown")?;
                let game = NewGame { seed, difficulty, endless, stage: None };
                commands.push(sim::Command::Begin(game));
            }
            // A stage is stored straight after the `Begin` that it belongs to.
            Command::Stage(stage) => match commands.last_mut() {
                Some(sim::Command::Begin(game)) => game.stage = Some(stage),
                _ => return Err("a stage has no game".into()),
            },
            Command::Recentre => commands.push(sim::Command::Recentre),
            Command::Reset(seed) => commands.push(sim::Command::Reset(seed)),
            Command::AimHelp(on) => commands.push(sim::Command::AimHelp(on)),
            Command::SnapAngle(degrees) if !(0.0..=180.0).contains(&degrees) => {
                return Err("a snap angle is out of range".into());
            }
            Command::SnapAngle(degrees) => commands.push(sim::Command::SnapAngle(degrees)),
            Command::ShowLessons(on) => commands.push(sim::Command::ShowLessons(on)),
            Command::KnownLessons(known) => commands.push(sim::Command::KnownLessons(known)),
            Command::RuntimeRecentre => commands.push(sim::Command::RuntimeRecentre),
            Command::Geometry(geometry) => known_geometry.add_stored(geometry)?,
            Command::Guest(guest) => previous.guest = guest.map(decode_guest).transpose()?,
            Command::Grips(grips) => previous.grab = grips,
            Command::Actions(hashes) => previous.actions = Actions(hashes),
        }
    }
    Ok(commands)
}
