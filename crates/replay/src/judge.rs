//! Holds a run to a script's expectations, tick by tick.

use std::ops::RangeInclusive;

use onigokko_sim::math::turn_between;
use onigokko_sim::{Event, Id, Pose, Sim};

use crate::Standing;
use crate::script::{Check, Expectation, When};

/// An expectation that was not met.
#[derive(Debug, Clone)]
pub struct Miss {
    pub line: usize,
    pub tick: u64,
    pub expected: String,
    pub actual: String,
}

/// The checks of one `[[expect]]`, which must hold together.
struct Case<'a> {
    checks: &'a [Expectation],
    ticks: RangeInclusive<u64>,
    events: u32,
    /// A `between` has had a tick at which all held but its counts of events.
    has_held: bool,
    decided: bool,
}

pub struct Judge<'a> {
    cases: Vec<Case<'a>>,
    pub misses: Vec<Miss>,
}

/// Compares the world's picture with a file, within a share of pixels. An error says how it differs.
type Camera<'a> = &'a mut dyn FnMut(&str, f32) -> Result<(), String>;

impl<'a> Judge<'a> {
    pub fn new(expectations: &'a [Vec<Expectation>], run: RangeInclusive<u64>) -> Self {
        let case = |checks: &'a Vec<Expectation>| Case {
            checks,
            ticks: checks[0].when.ticks(run.clone()),
            events: 0,
            has_held: false,
            decided: false,
        };
        Self { cases: expectations.iter().map(case).collect(), misses: Vec::new() }
    }

    /// Call it before the first step and after each.
    pub fn observe(&mut self, sim: &Sim, camera: Camera<'_>) {
        let tick = sim.tick();
        for case in self.cases.iter_mut().filter(|case| !case.decided) {
            let (when, in_span, is_last) =
                (&case.checks[0].when, case.ticks.contains(&tick), tick >= *case.ticks.end());
            if in_span || matches!(when, When::At(_) | When::End) {
                case.events += case.checks.iter().map(|check| events_now(check, sim)).sum::<u32>();
            }
            if !in_span && !is_last {
                continue;
            }
            // Events are counted over the whole span, so they can be judged only at its end.
            let counts_events =
                |expectation: &&Expectation| matches!(expectation.check, Check::Events { .. });
            let mut first_miss = |of_events| {
                let due = case.checks.iter().filter(|check| counts_events(check) == of_events);
                due.filter_map(|check| judge(check, sim, case.events, camera).err()).next()
            };
            let is_between = matches!(when, When::Between(_));
            let miss = if case.has_held { None } else { first_miss(false) };
            case.has_held = is_between && miss.is_none();
            let miss = miss.or_else(|| is_last.then(|| first_miss(true)).flatten());
            case.decided = is_last || !is_between && miss.is_some();
            if let Some((expected, actual)) = miss.filter(|_| case.decided) {
                let [from, to] =
                    [*case.ticks.start(), *case.ticks.end()].map(onigokko_sim::seconds_at);
                let expected = match when {
                    When::Between(_) => format!("{expected}, between {from:.2} s and {to:.2} s"),
                    When::Throughout(_) => {
                        format!("{expected}, throughout {from:.2} s to {to:.2} s")
                    }
                    When::At(_) | When::End => expected,
                };
                self.misses.push(Miss { line: case.checks[0].line, tick, expected, actual });
            }
        }
    }
}

fn answers_to(name: &str, kind: &str, wanted: &str) -> bool {
    name == wanted || kind.eq_ignore_ascii_case(wanted)
}

fn find(sim: &Sim, wanted: &str) -> Vec<(Id, Pose)> {
    if wanted.eq_ignore_ascii_case("head") {
        return vec![(Id::PLAYER, sim.world().player().world_from_head())];
    }
    let matching = sim.entities().filter(|(_, it)| answers_to(&it.name, &it.kind, wanted));
    matching.map(|(id, _)| (id, sim.world().pose(id))).collect()
}

fn events_now(Expectation { entity, check, .. }: &Expectation, sim: &Sim) -> u32 {
    let &Check::Events { kind, .. } = check else { return 0 };
    let is_of = |event: &Event, wanted: &str| {
        let blueprint = match *event {
            Event::Burst { blueprint, .. } => sim.scene().blueprints.get(blueprint),
            _ => {
                event.subject().and_then(|id| sim.blueprint(id).or_else(|| sim.scene().listed(id)))
            }
        };
        blueprint.is_some_and(|it| answers_to(&it.name, &it.kind, wanted))
    };
    let of_kind = sim.events().iter().filter(|event| event.kind() == kind);
    of_kind.filter(|event| entity.as_deref().is_none_or(|wanted| is_of(event, wanted))).count()
        as u32
}

/// An error is what was expected, and what was found.
fn judge(
    Expectation { entity, check, .. }: &Expectation,
    sim: &Sim,
    events: u32,
    camera: Camera<'_>,
) -> Result<(), (String, String)> {
    let name = entity.as_deref().unwrap_or("anything");
    let known = sim.scene().blueprints.iter().any(|it| answers_to(&it.name, &it.kind, name))
        || name.eq_ignore_ascii_case("head");
    if entity.is_some() && !known {
        let mut names: Vec<_> = sim.scene().blueprints.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        return Err((
            format!("the scene to have {name:?}"),
            format!("no such name or kind; {}", onigokko_document::suggest(name, &names)),
        ));
    }
    let found = find(sim, name);
    let require = |holds: bool, actual: String| if holds { Ok(()) } else { Err(actual) };
    let each = |check: &dyn Fn(Id, Pose) -> Result<(), String>| {
        require(!found.is_empty(), "there is none".into())?;
        found.iter().try_for_each(|&(id, pose)| {
            check(id, pose).map_err(|actual| format!("{actual} (id {})", id.0))
        })
    };
    let (expected, outcome) = match check {
        Check::Pos { pos, within } => (
            format!("{name:?} within {within} m of {pos}"),
            each(&|_, pose| {
                require(
                    pose.pos.distance(*pos) <= *within,
                    format!("{:.3}, {:.3} m off", pose.pos, pose.pos.distance(*pos)),
                )
            }),
        ),
        Check::Yaw { degrees, within } => (
            format!("{name:?} to have yaw {degrees} ± {within}"),
            each(&|_, pose| {
                require(
                    turn_between(degrees.to_radians(), pose.yaw()).abs().to_degrees() <= *within,
                    format!("{:.2}", pose.yaw().to_degrees()),
                )
            }),
        ),
        Check::Distance { to, metres } => (
            format!("{name:?} to be {metres} m from {to:?}"),
            each(&|id, pose| {
                let others = find(sim, to).into_iter().filter(|&other| other != (id, pose));
                let nearest = others
                    .map(|(_, other)| other.spot().distance(pose.spot()))
                    .min_by(f32::total_cmp);
                nearest.map_or(Err(format!("there is no {to:?}")), |nearest| {
                    require(metres.hold(nearest), format!("{nearest:.3} m"))
                })
            }),
        ),
        Check::State(state) => (
            format!("{name:?} to be in state {}", state.name()),
            each(&|id, _| {
                require(
                    sim.world().activity(id).state == *state,
                    sim.world().activity(id).state.name().into(),
                )
            }),
        ),
        Check::Count(count) => (
            format!("{count} of {name:?}"),
            require(count.hold(found.len() as f32), found.len().to_string()),
        ),
        Check::Events { kind, count } => (
            format!("{count} `{kind}` events of {name:?}"),
            require(count.hold(events as f32), events.to_string()),
        ),
        Check::Game(check) => check.judge(Standing::of(sim)),
        Check::Picture { file, within } => (
            format!("the picture {file:?}, but for {}% of its pixels", within * 100.0),
            camera(file, *within),
        ),
    };
    outcome.map_err(|actual| (expected, actual))
}
