//! Reads a script's `[[input]]` tables.

use glam::Vec3;
use onigokko_document::{Error, Fault, LongList, Table, Value, same_word};
use onigokko_world::lessons::read_lessons;
use onigokko_world::player::hands::PALM;
use onigokko_world::scene::keys::{ANGLE_KEYS, Key, ValueType, read_pose};
use onigokko_world::{
    Comfort, Command, GuestInput, Hand, Input, Movement, NewGame, Pose, Registry, Turning,
    read_tick,
};

use super::controls::ControlsChange;
use super::keys::{BEGIN, GRIP, HAND, HEAD, INPUT, RESET, ROTATION, STAGE};
use super::scene::{Reload, SceneChoice};
use crate::Inputs;

/// The indices of the hands.
const LEFT: usize = 0;
const RIGHT: usize = 1;

/// The values that one `[[input]]` table sets. A field is `None` if the table leaves it unchanged.
pub(super) struct Change {
    pub tick: u64,
    head: Option<Pose>,
    tracked: Option<bool>,
    left: Option<Option<Hand>>,
    right: Option<Option<Hand>>,
    grips: [Option<Option<Pose>>; 2],
    controls: ControlsChange,
    guest: Option<GuestChange>,
    aim_with_head: Option<bool>,
    pointing: Option<bool>,
    interrupted: bool,
    turning: Option<Turning>,
    movement: Option<Movement>,
    vignette: Option<bool>,
    commands: Vec<Command>,
}

/// Reads every `[[input]]` table. They may be in any order, so they are sorted before they are applied.
pub(super) fn read_all(
    file: &LongList<'_>,
    reload: Reload<'_>,
    game: &Registry,
) -> Result<Inputs, Error> {
    let mut changes = Vec::new();
    file.read_items(|item| {
        changes.push(item.table(|table| Change::read(table, reload, game))?);
        Ok(())
    })?;
    if !changes.is_sorted_by_key(|change| change.tick) {
        changes.sort_by_cached_key(|change| change.tick);
    }

    let mut held = Input::default();
    let mut comfort = Comfort::default();
    let mut inputs = Inputs::with_capacity(changes.len());
    for change in changes {
        inputs.push(change.tick, change.apply(&mut held, &mut comfort));
    }
    Ok(inputs)
}

/// For how many ticks a motion may go on after the end of a run.
const MAX_MOTION_OVERRUN: u32 = onigokko_world::ticks(0.25);

/// Fails if the script has an input at tick `end` or later. Such an input is never played, because the
/// last step starts at tick `end - 1`.
///
/// A tracked motion often runs on for a few samples after the time of interest. So an input that only
/// moves the head or a hand may be up to [`MAX_MOTION_OVERRUN`] late.
pub(super) fn check_all_before(end: u64, file: &LongList<'_>) -> Result<(), Error> {
    let motion_keys = [
        INPUT.at.name,
        INPUT.head.name,
        INPUT.left.name,
        INPUT.right.name,
        INPUT.grip_left.name,
        INPUT.grip_right.name,
    ];
    let is_a_motion_key = |key: &str| motion_keys.iter().any(|known| same_word(key, known));

    file.read_items(|item| {
        let time = item.field(INPUT.at.name);
        // An input with no `at` applies at tick 0.
        let tick = time.map_or(Ok(0), read_tick)?;
        if tick < end {
            return Ok(());
        }
        let is_only_motion = item.fields()?.all(|(key, _)| is_a_motion_key(key));
        if is_only_motion && tick < end + u64::from(MAX_MOTION_OVERRUN) {
            return Ok(());
        }

        let fault =
            time.unwrap_or(item).fault("the run has ended by then, so this is never played");
        Err(fault.help("raise `seconds`, or remove this input"))
    })
}

impl Change {
    /// Reads one `[[input]]` table. `reload` loads the scene that it switches to, if it names one.
    pub fn read(table: &mut Table<'_>, reload: Reload<'_>, game: &Registry) -> Result<Self, Fault> {
        Ok(Self {
            tick: INPUT.at.read(table)?.unwrap_or(0),
            head: table.optional(INPUT.head.name, read_head)?,
            tracked: INPUT.tracked.read(table)?,
            left: table.optional(INPUT.left.name, |value| read_hand(value, LEFT))?,
            right: table.optional(INPUT.right.name, |value| read_hand(value, RIGHT))?,
            grips: [
                table.optional(INPUT.grip_left.name, read_grip)?,
                table.optional(INPUT.grip_right.name, read_grip)?,
            ],
            controls: ControlsChange::read(table, game)?,
            guest: table.optional(INPUT.guest.name, |value| GuestChange::read(value, game))?,
            aim_with_head: INPUT.aim.read(table)?,
            pointing: INPUT.pointing.read(table)?,
            interrupted: INPUT.interrupted.read(table)?.unwrap_or(false),
            turning: INPUT.turning.read(table)?,
            movement: INPUT.movement.read(table)?,
            vignette: INPUT.vignette.read(table)?,
            commands: read_commands(table, reload, game)?,
        })
    }

    /// Applies this `[[input]]` table to `held` and `comfort`, which carry values from tick to
    /// tick. Returns the complete input for the table's tick: the held values, plus its one-off
    /// commands.
    pub fn apply(mut self, held: &mut Input, comfort: &mut Comfort) -> Input {
        let resets = matches!(self.commands.first(), Some(Command::Reset(_)));
        if resets {
            *held = Input::default();
            *comfort = Comfort::default();
        }

        /// Copies each listed field that the change sets into the field of the same name in `$target`.
        macro_rules! overwrite {
            ($target:expr; $($field:ident),*) => {
                $(if let Some(value) = self.$field {
                    $target.$field = value;
                })*
            };
        }
        overwrite!(held; head, tracked, left, right, aim_with_head, pointing);
        overwrite!(comfort; turning, movement, vignette);

        self.controls.apply(&mut held.controls);
        if let Some(guest) = &self.guest {
            guest.apply(&mut held.guest);
        }
        for side in [LEFT, RIGHT] {
            if let Some(grip) = self.grips[side] {
                held.grips[side] = grip;
            }
        }

        // The simulation receives comfort settings as a command, so a change to any of them sends
        // one.
        if self.turning.is_some() || self.movement.is_some() || self.vignette.is_some() {
            // A reset must stay first, or it would undo the new settings.
            let index = if resets { 1 } else { 0 };
            self.commands.insert(index, Command::Comfort(*comfort));
        }
        Input { interrupted: self.interrupted, commands: self.commands, ..held.clone() }
    }
}

/// The value of an input's `guest` key.
enum GuestChange {
    Leaves,
    /// The guest is present from now on, with these changes to their input.
    Plays {
        head: Option<Pose>,
        controls: ControlsChange,
    },
}

impl GuestChange {
    fn read(value: Value<'_>, game: &Registry) -> Result<Self, Fault> {
        match value.as_flag() {
            Some(false) => Ok(Self::Leaves),
            Some(true) => Ok(Self::Plays { head: None, controls: ControlsChange::default() }),
            None => value.table(|table| {
                let head = table.optional(INPUT.head.name, read_head)?;
                Ok(Self::Plays { head, controls: ControlsChange::read(table, game)? })
            }),
        }
    }

    fn apply(&self, guest: &mut Option<GuestInput>) {
        match self {
            Self::Leaves => *guest = None,
            Self::Plays { head, controls } => {
                let guest = guest.get_or_insert_default();
                guest.head = head.unwrap_or(guest.head);
                controls.apply(&mut guest.controls);
            }
        }
    }
}

/// Reads the table's one-off commands, in the order in which they must run. A reset comes first.
fn read_commands(
    table: &mut Table<'_>,
    reload: Reload<'_>,
    game: &Registry,
) -> Result<Vec<Command>, Fault> {
    let mut commands = Vec::new();
    if let Some(seed) = read_reset_seed(table, game)? {
        commands.push(Command::Reset(seed));
    }
    if let Some(choice) = SceneChoice::read(table)? {
        let scene = reload(&choice).map_err(|cause| table.fault(cause))?;
        commands.push(Command::Load(scene));
    }
    if let Some(is_on) = INPUT.aim_help.read(table)? {
        commands.push(Command::AimHelp(is_on));
    }
    if let Some(degrees) = INPUT.snap_angle.read(table)? {
        commands.push(Command::SnapAngle(degrees));
    }
    if let Some(is_on) = INPUT.show_lessons.read(table)? {
        commands.push(Command::ShowLessons(is_on));
    }
    if let Some(names) = INPUT.known_lessons.get(table) {
        commands.push(Command::KnownLessons(read_lessons(names, game.lessons())?));
    }
    if let Some(new_game) = table.optional(INPUT.begin.name, |value| read_new_game(value, game))? {
        commands.push(Command::Begin(new_game));
    }
    if INPUT.recentre.read(table)? == Some(true) {
        commands.push(Command::Recentre);
    }
    if INPUT.runtime_recentre.read(table)? == Some(true) {
        commands.push(Command::RuntimeRecentre);
    }
    Ok(commands)
}

/// Reads the `reset` key of an `[[input]]`. Returns the seed of the reset command, which is 0 by
/// default, or `None` if there is no such command.
///
/// The command is written as a table, such as `reset = { seed = 7 }`. Any other value is an error,
/// unless the game has a button (an action) called `reset`. The key then sets that button, and is
/// read elsewhere.
fn read_reset_seed(table: &mut Table<'_>, game: &Registry) -> Result<Option<u64>, Fault> {
    let Some(value) = INPUT.reset.get(table) else { return Ok(None) };
    if value.is_table() {
        let seed = value.table(|table| RESET.seed.read(table))?;
        Ok(Some(seed.unwrap_or(0)))
    } else if game.controls().all_actions().any(|options| options.action.name == INPUT.reset.name) {
        Ok(None)
    } else {
        Err(value.fault("`reset` must be a table").help("give it a `seed` in braces"))
    }
}

/// Reads the number of the stage at which a game starts, such as a round of combat. Each game
/// chooses this key's name, such as `watch`. Returns `None` if the key is absent, or if the game
/// has no stages.
pub(super) fn read_stage(table: &mut Table<'_>, game: &Registry) -> Result<Option<u32>, Fault> {
    let Some(stages) = game.stages() else { return Ok(None) };
    table.optional(stages.name, |value| STAGE.read(value))
}

/// Reads an input's `begin` table: the stage, seed, difficulty and mode of the game to start.
fn read_new_game(value: Value<'_>, game: &Registry) -> Result<NewGame, Fault> {
    value.table(|table| {
        let mut new_game = NewGame { stage: read_stage(table, game)?, ..NewGame::default() };
        BEGIN.seed.update(table, &mut new_game.seed)?;
        BEGIN.difficulty.update(table, &mut new_game.difficulty)?;
        BEGIN.endless.update(table, &mut new_game.endless)?;
        Ok(new_game)
    })
}

/// The position of a hand whose table has no `pos`, in metres in the play space.
pub(super) fn default_hand_position(side: usize) -> Vec3 {
    let x = if side == LEFT { -0.2 } else { 0.2 };
    Vec3::new(x, 1.3, -0.3)
}

fn read_head(value: Value<'_>) -> Result<Pose, Fault> {
    value.table(|table| read_input_pose(table, HEAD.pos, Input::STANDING_HEAD.pos))
}

/// Reads a hand's table, or `false` for an absent hand.
fn read_hand(value: Value<'_>, side: usize) -> Result<Option<Hand>, Fault> {
    if value.as_flag() == Some(false) {
        return Ok(None);
    }
    value.table(|table| {
        let velocity = HAND.velocity.read(table)?;
        let pose = read_input_pose(table, HAND.pos, default_hand_position(side))?;
        Ok(Some(Hand { pose, velocity: velocity.unwrap_or_default() }))
    })
}

/// Reads a grip's table, or `false` for a hand that has no grip.
fn read_grip(value: Value<'_>) -> Result<Option<Pose>, Fault> {
    match value.as_flag() {
        Some(false) => Ok(None),
        Some(true) => {
            let fault = value.fault("a grip is a pose, or `false`");
            Err(fault.help("to close a hand, set `grab_left` or `grab_right`"))
        }
        None => value.table(|table| read_input_pose(table, GRIP.pos, PALM)).map(Some),
    }
}

/// Reads a pose whose rotation is given either by angles or by `quat`.
fn read_input_pose(
    table: &mut Table<'_>,
    pos: Key<Vec3>,
    default_pos: Vec3,
) -> Result<Pose, Fault> {
    let pose = read_pose(table, pos, default_pos)?;
    let Some(quat) = ROTATION.quat.get(table) else { return Ok(pose) };
    let angles = [ANGLE_KEYS.yaw, ANGLE_KEYS.pitch, ANGLE_KEYS.roll];
    if angles.iter().any(|key| key.peek(table).is_some()) {
        let fault = quat.fault("`quat` and angles both give the rotation");
        return Err(fault.help("keep one of them"));
    }
    Ok(Pose { rot: ROTATION.quat.convert(quat)?, ..pose })
}
