//! Reads one step from its table.

use glam::Vec3;
use onigokko_document::{Fault, Table, Value};
use onigokko_world::player::hands::Side;
use onigokko_world::rules::condition::When;
use onigokko_world::scene::keys::{
    Choice, Flag, KeySchema, Number, POSITION, Raw, Required, Schema, TableSchema, Time, ValueType,
    Whole, angle_keys, read_pose,
};
use onigokko_world::{LONGEST_RUN_SECONDS, Registry, key_table, read_tick};

use super::held_controls;
use super::step::{Action, Meeting, Step, Target, TimedPose};
use crate::expectation::{self, Expectation};

/// The limit on a joint's position, which is that of a hinge's `min` and `max`.
const LARGEST_POSITION: f32 = 10_000.0;

const PLACE: Raw = Raw(|| Schema::Text.or(ValueType::<Vec3>::schema(&POSITION)));
const CONDITION: Schema = Schema::Named("expect");

key_table! {
    /// One step. It has one key that says what to do, and any of the keys from `to` onwards.
    const STEP: StepKeys = "step" {
        /// Walks to this entity or position
        walk_to: Raw = PLACE,
        /// Climbs this entity, and gets onto the ledge at its top
        climb: Raw = Raw::NAME,
        /// Turns the head to this entity or position
        look_at: Raw = PLACE,
        /// Takes this entity with a hand
        grab: Raw = Raw::NAME,
        /// Points at this entity, and takes it from a distance
        pull: Raw = Raw::NAME,
        /// Lets go
        release: bool = Flag,
        /// Carries what is held to this socket, zone, surface or position, and lets go
        place: Raw = PLACE,
        /// Like `place`, but keeps hold
        bring: Raw = PLACE,
        /// Moves this hinge or slider to the position `to`, and lets go
        operate: Raw = Raw::NAME,
        /// Pushes this entity with a fingertip
        press: Raw = Raw::NAME,
        /// Hurls what is held, or else shoots the game's own projectile, at this entity or position
        throw_at: Raw = PLACE,
        /// Aims what is held at this entity or position, and holds its trigger down for `seconds`
        use_on: Raw = PLACE,
        /// Holds a trigger down for this many seconds
        trigger: u64 = Time,
        /// Moves what is held, or else a fingertip, through `poses` that are relative to this entity
        r#move: Raw = Raw::NAME,
        /// Runs straight at this entity or position for `seconds`, whatever is in the way
        run_at: Raw = PLACE,
        /// Points at this entity or position, and teleports to wherever the arc lands
        teleport_at: Raw = PLACE,
        /// Thrusts a hand at this entity or position, whatever is in the way, grasps, and pulls back
        reach_at: Raw = PLACE,
        /// Shakes a hand, and what it holds, for this many seconds
        shake: u64 = Time,
        /// Waits for this many seconds, or until this condition holds
        wait: Raw = Raw(|| Schema::Number(0.0..=LONGEST_RUN_SECONDS as f32).or(CONDITION)),
        /// Checks that this condition holds now
        expect: Raw = Raw(|| CONDITION),
        /// The position for `operate`: degrees for a hinge, or metres for a slider
        to: f32 = Number(-LARGEST_POSITION..=LARGEST_POSITION),
        /// With `operate` or `press`, the hand stays there until a `release` step
        keep: bool = Flag,
        /// How long `use_on`, `run_at` or `hold` lasts
        seconds: u64 = Time,
        /// With `run_at`, the player keeps jumping
        jump: bool = Flag,
        /// With `run_at`, the player crouches
        crouch: bool = Flag,
        /// The poses of `move`, in order of time
        poses: Raw = Raw(|| Schema::list(POSE.schema().with(angle_keys()))),
        /// Times a `move` so that it meets a moving entity
        meet: Raw = Raw(|| Schema::Table(MEETING.schema())),
        /// Picks one of several entities with the same name, counting from 1 in the scene's order
        nth: u32 = Whole(1..=u32::MAX),
        /// The hand to use
        hand: Side = Choice(&[("left", Side::Left), ("right", Side::Right)]),
        /// The step fails if it is not done after this many seconds
        timeout: u64 = Time,
        /// The step is given up, without failing, once it has been blocked for this many seconds
        patience: u64 = Time,
    }

    /// One of the `poses` of a `move` step, apart from its angles.
    const POSE: PoseKeys = "timed_pose" {
        /// The time since the motion began, in seconds
        at: u64 = Required(Time),
        /// The position relative to the entity, in metres
        pos: Vec3 = POSITION,
    }

    /// The `meet` of a `move` step.
    const MEETING: MeetingKeys = "meeting" {
        /// The entity is met where it passes nearest to this position
        near: Vec3 = Required(POSITION),
        /// The time in the motion at which it is met, in seconds
        at: u64 = Required(Time),
    }
}

/// The engine's keys that say what a step does.
const VERBS: [&str; 21] = [
    STEP.walk_to.name,
    STEP.climb.name,
    STEP.look_at.name,
    STEP.grab.name,
    STEP.pull.name,
    STEP.release.name,
    STEP.place.name,
    STEP.bring.name,
    STEP.operate.name,
    STEP.press.name,
    STEP.throw_at.name,
    STEP.use_on.name,
    STEP.trigger.name,
    STEP.r#move.name,
    STEP.run_at.name,
    STEP.teleport_at.name,
    STEP.reach_at.name,
    STEP.shake.name,
    held_controls::KEY,
    STEP.wait.name,
    STEP.expect.name,
];

/// Describes a step's table, including the steps that `game` adds.
pub(crate) fn schema(game: &Registry) -> TableSchema {
    let Raw(place) = PLACE;
    let kinds = game.script_steps().iter();
    let own_steps = kinds.map(|kind| KeySchema::new(kind.name, place(), kind.help));
    STEP.schema().with(own_steps.chain([held_controls::schema(game)]))
}

/// Reads and validates the step that starts on `line`.
pub(crate) fn read(value: Value<'_>, line: usize, game: &Registry) -> Result<Step, Fault> {
    // This pass only refuses unknown keys, so that a misspelt verb is reported as such.
    value.table(|table| {
        for key in schema(game).keys {
            table.get(key.name);
        }
        Ok(())
    })?;

    value.table(|table| {
        let (verb, argument) = find_verb(table, game)?;
        let action = read_action(verb, argument, table, line, game)?;
        refuse_unused_options(table, &action)?;
        Ok(Step {
            line,
            text: value.inline(),
            action,
            hand: STEP.hand.read(table)?,
            timeout: STEP.timeout.read(table)?,
            patience: STEP.patience.read(table)?,
        })
    })
}

/// Finds the one key that says what the step does, and returns it with its value.
fn find_verb<'a>(
    table: &mut Table<'a>,
    game: &Registry,
) -> Result<(&'static str, Value<'a>), Fault> {
    let own_verbs = game.script_steps().iter().map(|kind| kind.name);
    let verbs = Vec::from_iter(VERBS.into_iter().chain(own_verbs));
    let given = Vec::from_iter(verbs.iter().filter_map(|&verb| Some((verb, table.get(verb)?))));
    match given[..] {
        [only] => Ok(only),
        [] => Err(table
            .fault("this step does nothing")
            .help(format!("add one of {}", verbs.join(", ")))),
        [(first, _), (second, value), ..] => Err(value
            .fault(format!("this step has both `{first}` and `{second}`"))
            .help("make each a step of its own")),
    }
}

/// Reads the action that the key `verb` stands for. `value` is that key's value.
fn read_action(
    verb: &str,
    value: Value<'_>,
    table: &mut Table<'_>,
    line: usize,
    game: &Registry,
) -> Result<Action, Fault> {
    let nth = STEP.nth.read(table)?.map(|nth| nth as usize);
    let entity = || Ok(Target::Named { name: value.text()?.to_owned(), nth });
    let place = || if value.is_list() { POSITION.read(value).map(Target::Point) } else { entity() };
    let keeps_hold = STEP.keep.read(table)?.unwrap_or(false);

    if let Some(&kind) = game.script_steps().iter().find(|kind| kind.name == verb) {
        return Ok(Action::Custom(kind, place()?));
    }
    Ok(match verb {
        "walk_to" => Action::WalkTo(place()?),
        "climb" => Action::Climb(entity()?),
        "look_at" => Action::LookAt(place()?),
        "grab" => Action::Grab(entity()?),
        "pull" => Action::Pull(entity()?),
        "release" if value.flag()? => Action::Release,
        "release" => {
            return Err(value.fault("this step does nothing").help("write `release = true`"));
        }
        "place" => Action::Place(place()?),
        "bring" => Action::Bring(place()?),
        "operate" => {
            Action::Operate { target: entity()?, to: STEP.to.read_required(table)?, keeps_hold }
        }
        "press" => Action::Press { target: entity()?, keeps_hold },
        "throw_at" => Action::ThrowAt(place()?),
        "use_on" => {
            Action::UseOn { target: place()?, ticks: STEP.seconds.read_required(table)?.max(1) }
        }
        "trigger" => Action::Trigger { ticks: read_tick(value)?.max(1) },
        "move" => Action::Move {
            target: entity()?,
            poses: read_poses(STEP.poses.require(table)?)?,
            meeting: table.get(STEP.meet.name).map(read_meeting).transpose()?,
        },
        "run_at" => Action::RunAt {
            target: place()?,
            ticks: STEP.seconds.read_required(table)?,
            jumps: STEP.jump.read(table)?.unwrap_or(false),
            crouches: STEP.crouch.read(table)?.unwrap_or(false),
        },
        "teleport_at" => Action::TeleportAt(place()?),
        "reach_at" => Action::ReachAt(place()?),
        "shake" => Action::Shake { ticks: read_tick(value)? },
        held_controls::KEY => {
            let (controls, seat) = held_controls::read(value, game)?;
            Action::Hold { controls, seat, ticks: STEP.seconds.read_required(table)?.max(1) }
        }
        "wait" if value.is_table() => Action::WaitUntil(read_condition(value, line, game)?.into()),
        "wait" => Action::WaitFor { ticks: read_tick(value)? },
        _ => Action::Expect(read_condition(value, line, game)?.into()),
    })
}

/// Fails if the step has an option that means nothing for its action.
fn refuse_unused_options(table: &Table<'_>, action: &Action) -> Result<(), Fault> {
    let is_named = matches!(action.target(), Some(Target::Named { .. }));
    let can_keep_hold = matches!(action, Action::Operate { .. } | Action::Press { .. });
    let runs = matches!(action, Action::RunAt { .. });
    let is_timed = runs || matches!(action, Action::Hold { .. } | Action::UseOn { .. });
    let options = [
        (STEP.seconds.name, is_timed, "`use_on`, `run_at` and `hold`"),
        (STEP.jump.name, runs, "`run_at`"),
        (STEP.crouch.name, runs, "`run_at`"),
        (STEP.patience.name, action.target().is_some(), "a step that has a target"),
        (STEP.to.name, matches!(action, Action::Operate { .. }), "`operate`"),
        (STEP.keep.name, can_keep_hold, "`operate` and `press`"),
        (STEP.poses.name, matches!(action, Action::Move { .. }), "`move`"),
        (STEP.meet.name, matches!(action, Action::Move { .. }), "`move`"),
        (STEP.nth.name, is_named, "a step that names an entity"),
    ];
    for (key, is_used, users) in options {
        if let Some(value) = table.peek(key).filter(|_| !is_used) {
            return Err(value
                .fault(format!("`{key}` does nothing here"))
                .help(format!("it is for {users}")));
        }
    }
    Ok(())
}

/// Reads the condition of a `wait` or an `expect` step.
fn read_condition(value: Value<'_>, line: usize, game: &Registry) -> Result<Expectation, Fault> {
    let expectation = expectation::read(value, line, None, game)?;
    if expectation.when != When::End {
        let help =
            "a step's place in the list is its time; for a fixed time, use the script's `expect`";
        Err(value.fault("a step's condition cannot have a time").help(help))
    } else if expectation.picture.is_some() {
        Err(value.fault("a step cannot check a picture").help("move it to the script's `expect`"))
    } else {
        Ok(expectation)
    }
}

/// Reads the `poses` of a `move` step, of which there must be at least two, in order of time.
fn read_poses(list: Value<'_>) -> Result<Vec<TimedPose>, Fault> {
    let mut poses: Vec<TimedPose> = Vec::new();
    for item in list.items() {
        let next = item.table(|table| {
            let tick = POSE.at.read_required(table)?;
            Ok(TimedPose { tick, pose: read_pose(table, POSE.pos, Vec3::ZERO)? })
        })?;
        if poses.last().is_some_and(|last| last.tick >= next.tick) {
            let help = "give each pose an `at` that is at least 0.012 s after the last";
            return Err(item.fault("this pose is no later than the one before").help(help));
        }
        poses.push(next);
    }
    if poses.len() < 2 {
        return Err(list.fault("a motion needs at least two poses").help("add where it ends"));
    }
    Ok(poses)
}

fn read_meeting(value: Value<'_>) -> Result<Meeting, Fault> {
    value.table(|table| {
        let near = MEETING.near.read_required(table)?;
        Ok(Meeting { near, tick: MEETING.at.read_required(table)? })
    })
}
