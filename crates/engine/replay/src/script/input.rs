//! A script's `[[input]]` tables.

use glam::{Quat, Vec2, Vec3};
use onigokko_document::{Error, Fault, LongList, Table, Value};
use onigokko_world::scene::read_pose;
use onigokko_world::{Action, Comfort, Command, Hand, Input, Movement, NewGame, Pose, Turning};

use super::scene::{Reload, scene_choice};
use super::time::tick_of;
use crate::Inputs;

const FASTEST_HAND: f32 = 10_000.0;

/// What one table sets. Tables may be in any order, so none is applied until all are read.
struct Change {
    tick: u64,
    head: Option<Pose>,
    tracked: Option<bool>,
    left: Option<Option<Hand>>,
    right: Option<Option<Hand>>,
    drive: Option<Vec2>,
    walk: Option<Vec2>,
    turn: Option<f32>,
    jump: Option<bool>,
    attack: Option<bool>,
    throw: Option<bool>,
    recall: Option<bool>,
    grab: [Option<bool>; 2],
    actions: Vec<(Action, bool)>,
    aim_with_head: Option<bool>,
    pointing: Option<bool>,
    interrupted: bool,
    turning: Option<Turning>,
    movement: Option<Movement>,
    vignette: Option<bool>,
    commands: Vec<Command>,
}

pub(super) fn read_all(
    file: &LongList<'_>,
    reload: Reload<'_>,
    actions: &[Action],
) -> Result<Inputs, Error> {
    let mut changes = Vec::new();
    file.read_items(|item| {
        item.table(|table| Change::read(table, reload, actions)).map(|it| changes.push(it))
    })?;
    if !changes.is_sorted_by_key(|change| change.tick) {
        changes.sort_by_cached_key(|change| change.tick);
    }
    let (mut held, mut comfort) = (Input::default(), Comfort::default());
    let mut inputs = Inputs(Vec::with_capacity(changes.len()));
    for change in changes {
        inputs.push(change.tick, change.apply(&mut held, &mut comfort));
    }
    Ok(inputs)
}

impl Change {
    fn read(table: &mut Table<'_>, reload: Reload<'_>, actions: &[Action]) -> Result<Self, Fault> {
        let axes = |value: Value<'_>| value.vec2(-1.0..=1.0);
        Ok(Self {
            tick: table.optional("at", tick_of)?.unwrap_or(0),
            head: table.optional("head", |value| {
                value.table(|table| pose(table, Input::STANDING_HEAD.pos))
            })?,
            tracked: table.optional("tracked", Value::flag)?,
            left: table.optional("left", |value| hand(value, -0.2))?,
            right: table.optional("right", |value| hand(value, 0.2))?,
            drive: table.optional("drive", axes)?,
            walk: table.optional("walk", axes)?,
            turn: table.optional("turn", |value| value.number(-1.0..=1.0))?,
            jump: table.optional("jump", Value::flag)?,
            attack: table.optional("attack", Value::flag)?,
            throw: table.optional("throw", Value::flag)?,
            recall: table.optional("recall", Value::flag)?,
            grab: [
                table.optional("grab_left", Value::flag)?,
                table.optional("grab_right", Value::flag)?,
            ],
            actions: (actions.iter())
                .filter_map(|&action| {
                    Some(table.get(action.name)?.flag().map(|down| (action, down)))
                })
                .collect::<Result<_, _>>()?,
            aim_with_head: table
                .optional("aim", |value| value.choice(&[("head", true), ("hand", false)]))?,
            pointing: table.optional("pointing", Value::flag)?,
            interrupted: table.optional("interrupted", Value::flag)?.unwrap_or(false),
            turning: table.optional("turning", Value::variant)?,
            movement: table.optional("movement", Value::variant)?,
            vignette: table.optional("vignette", Value::flag)?,
            commands: commands(table, reload)?,
        })
    }

    /// Gives the whole input of its tick.
    fn apply(mut self, held: &mut Input, comfort: &mut Comfort) -> Input {
        macro_rules! set {
            ($target:expr; $($field:ident),*) => { $($target.$field = self.$field.unwrap_or($target.$field);)* };
        }
        set!(held; head, tracked, left, right, aim_with_head, pointing);
        set!(held.controls; drive, walk, turn);
        set!(held.controls.buttons; jump, attack, throw, recall);
        held.controls.buttons.grab =
            [0, 1].map(|it| self.grab[it].unwrap_or(held.controls.buttons.grab[it]));
        self.actions
            .iter()
            .for_each(|&(action, down)| held.controls.buttons.actions.set(action, down));
        set!(comfort; turning, movement, vignette);
        if self.turning.is_some() || self.movement.is_some() || self.vignette.is_some() {
            self.commands.insert(0, Command::Comfort(*comfort));
        }
        Input { interrupted: self.interrupted, commands: self.commands, ..held.clone() }
    }
}

fn commands(table: &mut Table<'_>, reload: Reload<'_>) -> Result<Vec<Command>, Fault> {
    let mut commands = Vec::new();
    if let Some(choice) = scene_choice(table)? {
        commands.push(Command::Load(reload(&choice).map_err(|cause| table.fault(cause))?));
    }
    commands.extend(table.optional("aim_help", Value::flag)?.map(Command::AimHelp));
    commands.extend(table.optional("begin", |value| value.table(new_game))?.map(Command::Begin));
    for (key, command) in
        [("recentre", Command::Recentre), ("runtime_recentre", Command::RuntimeRecentre)]
    {
        if table.optional(key, Value::flag)? == Some(true) {
            commands.push(command);
        }
    }
    Ok(commands)
}

fn new_game(table: &mut Table<'_>) -> Result<NewGame, Fault> {
    let mut new_game = NewGame::default();
    table.update("seed", &mut new_game.seed, |value| value.whole(0..=u64::MAX))?;
    table.update("difficulty", &mut new_game.difficulty, Value::variant)?;
    table.update("endless", &mut new_game.endless, Value::flag)?;
    Ok(new_game)
}

fn hand(value: Value<'_>, side: f32) -> Result<Option<Hand>, Fault> {
    if value.as_flag() == Some(false) {
        return Ok(None);
    }
    value.table(|table| {
        let velocity =
            table.optional("velocity", |value| value.vec3(-FASTEST_HAND..=FASTEST_HAND))?;
        Ok(Some(Hand {
            pose: pose(table, Vec3::new(side, 1.3, -0.3))?,
            velocity: velocity.unwrap_or_default(),
        }))
    })
}

fn pose(table: &mut Table<'_>, default_pos: Vec3) -> Result<Pose, Fault> {
    let pose = read_pose(table, default_pos)?;
    let Some(value) = table.get("quat") else { return Ok(pose) };
    if ["yaw", "pitch", "roll"].into_iter().any(|key| table.get(key).is_some()) {
        return Err(value
            .fault("`quat` and angles both give the rotation")
            .help("keep one of them"));
    }
    Ok(Pose { rot: rotation(value)?, ..pose })
}

pub(super) fn rotation(value: Value<'_>) -> Result<Quat, Fault> {
    match Quat::from_array(value.numbers(-2.0..=2.0)?) {
        // A unit quaternion keeps its exact bits, so that a script can repeat a recorded pose.
        rot if (rot.length() - 1.0).abs() < 1e-4 => Ok(rot),
        rot if rot.length() > 0.1 => Ok(rot.normalize()),
        _ => Err(value
            .fault("`quat` is not a rotation")
            .help("write [x, y, z, w]; no rotation is [0, 0, 0, 1]")),
    }
}
