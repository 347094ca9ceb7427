//! A script's `[[input]]` tables.

use glam::{Vec2, Vec3};
use onigokko_document::{Error, Fault, LongList, Table, Value};
use onigokko_world::scene::{read_pose, read_rotation};
use onigokko_world::{
    Action, Comfort, Command, Hand, Input, Movement, NewGame, Pose, Registry, Turning, read_tick,
};

use super::scene::{Reload, SceneChoice};
use crate::Inputs;

/// A game may have an action of this name too. That is true or false, and this is a table.
const RESET: &str = "reset";
const FASTEST_HAND: f32 = 10_000.0;

/// What one table sets. Tables may be in any order, so none is applied until all are read.
pub(super) struct Change {
    pub tick: u64,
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
    game: &Registry,
) -> Result<Inputs, Error> {
    let mut changes = Vec::new();
    file.read_items(|item| {
        item.table(|table| Change::read(table, reload, game)).map(|it| changes.push(it))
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

/// Refuses the first input that is at tick `end` or later. The last step starts a tick before the end.
pub(super) fn refuse_from(end: u64, file: &LongList<'_>) -> Result<(), Error> {
    file.read_items(|item| {
        let time = item.field("at");
        if time.map_or(Ok(0), read_tick)? < end {
            return Ok(());
        }
        let fault =
            time.unwrap_or(item).fault("the run has ended by then, so this is never played");
        Err(fault.help("raise `seconds`, or remove this input"))
    })
}

impl Change {
    pub fn read(table: &mut Table<'_>, reload: Reload<'_>, game: &Registry) -> Result<Self, Fault> {
        let actions = game.actions();
        let axes = |value: Value<'_>| value.vec2(-1.0..=1.0);
        Ok(Self {
            tick: table.optional("at", read_tick)?.unwrap_or(0),
            head: table.optional("head", |value| {
                value.table(|table| pose(table, Input::STANDING_HEAD.pos))
            })?,
            tracked: table.optional("tracked", Value::flag)?,
            left: table.optional("left", |value| hand(value, 0))?,
            right: table.optional("right", |value| hand(value, 1))?,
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
                    let value = table
                        .get(action.name)
                        .filter(|it| !(it.is_table() && action.name == RESET))?;
                    Some(value.flag().map(|down| (action, down)))
                })
                .collect::<Result<_, _>>()?,
            aim_with_head: table
                .optional("aim", |value| value.choice(&[("head", true), ("hand", false)]))?,
            pointing: table.optional("pointing", Value::flag)?,
            interrupted: table.optional("interrupted", Value::flag)?.unwrap_or(false),
            turning: table.optional("turning", Value::variant)?,
            movement: table.optional("movement", Value::variant)?,
            vignette: table.optional("vignette", Value::flag)?,
            commands: commands(table, reload, game)?,
        })
    }

    /// Gives the whole input of its tick.
    pub fn apply(mut self, held: &mut Input, comfort: &mut Comfort) -> Input {
        let resets = matches!(self.commands.first(), Some(Command::Reset(_)));
        if resets {
            (*held, *comfort) = Default::default();
        }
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
            self.commands.insert(resets.into(), Command::Comfort(*comfort));
        }
        Input { interrupted: self.interrupted, commands: self.commands, ..held.clone() }
    }
}

fn commands(
    table: &mut Table<'_>,
    reload: Reload<'_>,
    game: &Registry,
) -> Result<Vec<Command>, Fault> {
    let mut commands = Vec::new();
    let is_an_action = game.actions().iter().any(|action| action.name == RESET);
    if let Some(value) = table.get(RESET).filter(|it| it.is_table() || !is_an_action) {
        if !value.is_table() {
            return Err(value.fault("`reset` must be a table").help("give it a `seed` in braces"));
        }
        let seed = value.table(|table| table.optional("seed", |it| it.whole(0..=u64::MAX)))?;
        commands.push(Command::Reset(seed.unwrap_or(0)));
    }
    if let Some(choice) = SceneChoice::read(table)? {
        commands.push(Command::Load(reload(&choice).map_err(|cause| table.fault(cause))?));
    }
    commands.extend(table.optional("aim_help", Value::flag)?.map(Command::AimHelp));
    commands.extend(
        table
            .optional("begin", |value| value.table(|table| new_game(table, game)))?
            .map(Command::Begin),
    );
    for (key, command) in
        [("recentre", Command::Recentre), ("runtime_recentre", Command::RuntimeRecentre)]
    {
        if table.optional(key, Value::flag)? == Some(true) {
            commands.push(command);
        }
    }
    Ok(commands)
}

pub(super) fn stage(table: &mut Table<'_>, game: &Registry) -> Result<Option<u32>, Fault> {
    let Some(stages) = game.stages() else { return Ok(None) };
    table.optional(stages.name, |value| Ok(value.whole(1..=u32::MAX.into())? as u32))
}

fn new_game(table: &mut Table<'_>, game: &Registry) -> Result<NewGame, Fault> {
    let mut new_game = NewGame { stage: stage(table, game)?, ..NewGame::default() };
    table.update("seed", &mut new_game.seed, |value| value.whole(0..=u64::MAX))?;
    table.update("difficulty", &mut new_game.difficulty, Value::variant)?;
    table.update("endless", &mut new_game.endless, Value::flag)?;
    Ok(new_game)
}

/// Where a hand is if its pose does not say.
pub(super) fn resting_hand(side: usize) -> Vec3 {
    Vec3::new([-0.2, 0.2][side], 1.3, -0.3)
}

fn hand(value: Value<'_>, side: usize) -> Result<Option<Hand>, Fault> {
    if value.as_flag() == Some(false) {
        return Ok(None);
    }
    value.table(|table| {
        let velocity =
            table.optional("velocity", |value| value.vec3(-FASTEST_HAND..=FASTEST_HAND))?;
        Ok(Some(Hand {
            pose: pose(table, resting_hand(side))?,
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
    Ok(Pose { rot: read_rotation(value)?, ..pose })
}
