//! What a script expects of its run.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use onigokko_document::{Fault, Table, Value};
use onigokko_world::Registry;
use onigokko_world::activity::State;
use onigokko_world::scene::FARTHEST;

use super::bounds::Bounds;
use super::field::Field;
use super::input::rotation;
use super::time::tick_of;

pub const ANGLES: [&str; 3] = ["yaw", "pitch", "roll"];
pub const MATERIAL: [&str; 3] = ["mass", "friction", "bounce"];
const METRES: f32 = 0.01;
const DEGREES: f32 = 1.0;

/// One check of one `[[expect]]`.
#[derive(Debug, Clone)]
pub struct Expectation {
    pub line: usize,
    pub when: When,
    /// A name, a kind, or `head`.
    pub entity: Option<String>,
    pub check: Check,
}

#[derive(Debug, Clone, PartialEq)]
pub enum When {
    End,
    At(u64),
    /// At some tick.
    Between(RangeInclusive<u64>),
    /// At every tick; `None` is the whole run.
    Throughout(Option<RangeInclusive<u64>>),
}

#[derive(Debug, Clone)]
pub enum Check {
    Pos {
        pos: Vec3,
        within: f32,
    },
    /// One of [`ANGLES`].
    Angle {
        index: usize,
        degrees: f32,
        within: f32,
    },
    Rotation {
        quat: Quat,
        within: f32,
    },
    /// One of [`MATERIAL`].
    Material {
        index: usize,
        bounds: Bounds,
    },
    /// Along the floor.
    Distance {
        to: String,
        metres: Bounds,
    },
    State(State),
    Count(Bounds),
    Game(Field),
    Component(&'static str, Field),
    Events {
        kind: &'static str,
        count: Bounds,
    },
    /// `within` is the share of pixels that may plainly differ, if the script says.
    Picture {
        file: String,
        within: Option<f32>,
    },
}

impl When {
    pub fn ticks(&self, run: RangeInclusive<u64>) -> RangeInclusive<u64> {
        match self {
            Self::End => *run.end()..=*run.end(),
            &Self::At(tick) => tick..=tick,
            Self::Between(span) | Self::Throughout(Some(span)) => span.clone(),
            Self::Throughout(None) => run,
        }
    }

    fn read(table: &mut Table<'_>) -> Result<Self, Fault> {
        let span =
            |value: Value<'_>| match value.items().map(tick_of).collect::<Result<Vec<_>, _>>()?[..]
            {
                [from, to] if from <= to => Ok(from..=to),
                _ => Err(value
                    .fault("this is not a span of time")
                    .help("write [from, to], in seconds")),
            };
        let whole_or_span = |value: Value<'_>| {
            if value.as_flag() == Some(true) { Ok(None) } else { span(value).map(Some) }
        };
        let given = [
            table.optional("at", tick_of)?.map(Self::At),
            table.optional("between", span)?.map(Self::Between),
            table.optional("throughout", whole_or_span)?.map(Self::Throughout),
        ];
        let mut given = given.into_iter().flatten();
        match (given.next(), given.next()) {
            (when, None) => Ok(when.unwrap_or(Self::End)),
            _ => Err(table
                .fault("this expectation has two times")
                .help("keep one of `at`, `between` and `throughout`")),
        }
    }
}

pub(super) fn read(
    value: Value<'_>,
    line: usize,
    run_ticks: Option<u64>,
    registry: &Registry,
) -> Result<Vec<Expectation>, Fault> {
    let (when, entity, checks) = value.table(|table| {
        Ok((
            When::read(table)?,
            table.optional("entity", Value::text)?.map(str::to_owned),
            read_checks(table, registry)?,
        ))
    })?;
    let fault = |message: &str, help: &str| Err(value.fault(message).help(help));
    let is_picture = |check: &Check| matches!(check, Check::Picture { .. });
    if checks.is_empty() {
        fault(
            "this expectation checks nothing",
            "add `pos`, `yaw`, `distance`, `state`, `count`, `event`, `game`, `picture` or a component",
        )
    } else if entity.is_none()
        && !checks.iter().all(|check| {
            is_picture(check) || matches!(check, Check::Events { .. } | Check::Game(_))
        })
    {
        fault("this expectation does not say of what", "add `entity`: a name, a kind, or \"head\"")
    } else if entity.is_some()
        && checks.iter().all(|it| is_picture(it) || matches!(it, Check::Game(_)))
    {
        fault("`entity` does nothing here", "remove it, or add a check of it")
    } else if checks.iter().any(is_picture) && !matches!(when, When::At(_) | When::End) {
        fault("a picture is of one moment", "use `at`")
    } else if run_ticks.is_some_and(|last| *when.ticks(0..=last).end() > last) {
        fault("this is after the end of the run", "raise `seconds`")
    } else {
        Ok(checks
            .into_iter()
            .map(|check| Expectation { line, when: when.clone(), entity: entity.clone(), check })
            .collect())
    }
}

fn read_checks(table: &mut Table<'_>, registry: &Registry) -> Result<Vec<Check>, Fault> {
    let within = table.optional("within", |value| value.number(0.0..=FARTHEST))?;
    let to = table.optional("to", Value::text)?.unwrap_or("head").to_owned();
    let count = table.optional("count", |value| Bounds::read(value, 0.0))?;
    let states = registry.states().iter().map(|&(state, _)| state.name()).collect::<Vec<_>>();
    let event = table.optional("event", |value| value.word(registry.event_names()))?;
    let distance = table.get("distance");
    if let Some(to) = table.get("to").filter(|_| distance.is_none()) {
        return Err(to.fault("`to` does nothing here").help("add `distance`"));
    }
    if let Some((value, within)) = table.get("within").zip(within) {
        check_within(table, value, within)?;
    }
    let checks = [
        table
            .optional("pos", |value| value.vec3(-FARTHEST..=FARTHEST))?
            .map(|pos| Check::Pos { pos, within: within.unwrap_or(METRES) }),
        table
            .optional("quat", rotation)?
            .map(|quat| Check::Rotation { quat, within: within.unwrap_or(DEGREES) }),
        table
            .optional("distance", |value| Bounds::read(value, within.unwrap_or(METRES)))?
            .map(|metres| Check::Distance { to, metres }),
        table
            .optional("state", |value| value.word(states.iter().map(|it| &**it)))?
            .map(State::new)
            .map(Check::State),
        event
            .map(|kind| Check::Events { kind, count: count.unwrap_or(Bounds::SOME) })
            .or(count.map(Check::Count)),
        table
            .optional("picture", Value::text)?
            .map(|file| Check::Picture { file: file.to_owned(), within }),
    ];
    let mut checks = Vec::from_iter(checks.into_iter().flatten());
    for index in 0..3 {
        let degrees = table.optional(ANGLES[index], |value| value.number(-3600.0..=3600.0))?;
        checks.extend(degrees.map(|degrees| Check::Angle {
            index,
            degrees,
            within: within.unwrap_or(DEGREES),
        }));
        let bounds = table.optional(MATERIAL[index], |value| Bounds::read(value, 0.001))?;
        checks.extend(bounds.map(|bounds| Check::Material { index, bounds }));
    }
    let game = table.optional("game", |value| Field::read_game(value, registry.statuses()))?;
    checks.extend(game.into_iter().flatten().map(Check::Game));
    for key in registry.component_keys() {
        let fields = table.optional(key, Field::read_component)?;
        checks.extend(fields.into_iter().flatten().map(|field| Check::Component(key, field)));
    }
    Ok(checks)
}

fn check_within(table: &mut Table<'_>, value: Value<'_>, within: f32) -> Result<(), Fault> {
    let [pos, quat, picture] = ["pos", "quat", "picture"].map(|key| table.get(key).is_some());
    let angle = quat || ANGLES.into_iter().any(|key| table.get(key).is_some());
    let in_metres = pos || table.get("distance").is_some_and(|it| !it.is_table());
    let (message, help) = if !(in_metres || angle || picture) {
        (
            "`within` does nothing here",
            "it serves `pos`, an angle, `picture` and a `distance` that is one number",
        )
    } else if picture && (in_metres || angle) {
        (
            "`within` would also be the picture's share of pixels",
            "give the picture an `[[expect]]` of its own",
        )
    } else if picture && within >= 1.0 {
        ("this allows any picture", "give a share of the pixels, such as 0.01")
    } else if angle && within >= 180.0 {
        ("this allows any angle", "give fewer than 180 degrees")
    } else {
        return Ok(());
    };
    Err(value.fault(message).help(help))
}
