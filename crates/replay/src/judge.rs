//! Holds a run to a script's expectations, tick by tick.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use onigokko_sim::math::turn_between;
use onigokko_sim::scene::Blueprint;
use onigokko_sim::space::Mask;
use onigokko_sim::{Event, Id, Pose, Scene, Sim, seconds_at};

use crate::script::{Check, Expectation, When};
use crate::selector::Selector;
use crate::{Script, Standing};

/// An expectation that no run of its script could miss, or that lies outside the run.
#[derive(Debug, Clone)]
pub struct Refusal {
    pub line: usize,
    pub cause: String,
    pub help: String,
}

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
    /// Those that the run has, each once.
    scenes: Vec<Arc<Scene>>,
    /// The blueprints of entities that may be gone by the time an event names them.
    departed: HashMap<Id, usize>,
    pub misses: Vec<Miss>,
}

/// Compares the world's picture with a file, within a share of pixels if one is given. An error says
/// how it differs.
type Camera<'a> = &'a mut dyn FnMut(&str, Option<f32>) -> Result<(), String>;

impl<'a> Judge<'a> {
    /// For the run of `script` from `start`.
    pub fn new(script: &'a Script, start: &Sim) -> Result<Self, Refusal> {
        let run = start.tick()..=script.last_tick(start.tick());
        let mut scenes = vec![Arc::clone(start.scene())];
        for scene in script.inputs.scenes() {
            if !scenes.iter().any(|known| Arc::ptr_eq(known, scene)) {
                scenes.push(Arc::clone(scene));
            }
        }
        script
            .expectations
            .iter()
            .flatten()
            .try_for_each(|it| refuse_vacuous(it, &run, &scenes))?;
        let case = |checks: &'a Vec<Expectation>| Case {
            checks,
            ticks: checks[0].when.ticks(run.clone()),
            events: 0,
            has_held: false,
            decided: false,
        };
        let cases = script.expectations.iter().map(case).collect();
        Ok(Self { cases, scenes, departed: HashMap::new(), misses: Vec::new() })
    }

    /// Call it before the first step and after each.
    pub fn observe(&mut self, sim: &Sim, camera: Camera<'_>) {
        self.departed.extend(sim.events().iter().filter_map(|event| match *event {
            Event::Burst { id, blueprint, .. } => Some((id, blueprint)),
            Event::Arrived { id } => Some((id, sim.blueprint_index(id)?)),
            _ => None,
        }));
        let tick = sim.tick();
        for case in self.cases.iter_mut().filter(|case| !case.decided) {
            let (when, in_span, is_last) =
                (&case.checks[0].when, case.ticks.contains(&tick), tick >= *case.ticks.end());
            if in_span || matches!(when, When::At(_) | When::End) {
                case.events += case
                    .checks
                    .iter()
                    .map(|check| events_now(check, sim, &self.departed))
                    .sum::<u32>();
            }
            if !in_span && !is_last {
                continue;
            }
            // Events are counted over the whole span, so they can be judged only at its end.
            let counts_events =
                |expectation: &&Expectation| matches!(expectation.check, Check::Events { .. });
            let mut first_miss = |of_events| {
                let due = case.checks.iter().filter(|check| counts_events(check) == of_events);
                due.filter_map(|check| judge(check, sim, &self.scenes, case.events, camera).err())
                    .next()
            };
            let is_between = matches!(when, When::Between(_));
            let miss = if case.has_held { None } else { first_miss(false) };
            case.has_held = is_between && miss.is_none();
            let miss = miss.or_else(|| is_last.then(|| first_miss(true)).flatten());
            case.decided = is_last || !is_between && miss.is_some();
            if let Some((expected, actual)) = miss.filter(|_| case.decided) {
                let [from, to] = [*case.ticks.start(), *case.ticks.end()].map(seconds_at);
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

/// Each blueprint that `word` means in any of `scenes`.
fn meant<'a>(
    word: &'a str,
    scenes: &'a [Arc<Scene>],
) -> impl Iterator<Item = (&'a Blueprint, &'a Scene)> {
    scenes.iter().flat_map(move |scene| {
        let selector = Selector::new(word, scene);
        scene.blueprints.iter().filter(move |it| selector.matches(it)).map(|it| (it, &**scene))
    })
}

fn refuse_vacuous(
    Expectation { line, when, entity, check }: &Expectation,
    run: &RangeInclusive<u64>,
    scenes: &[Arc<Scene>],
) -> Result<(), Refusal> {
    let refuse = |cause: String, help: &str| Err(Refusal { line: *line, cause, help: help.into() });
    let (ticks, first) = (when.ticks(run.clone()), *run.start());
    if *ticks.start().min(ticks.end()) < first {
        let cause =
            format!("this is before the run, whose `start` is at {:.3} s", seconds_at(first));
        return refuse(cause, "times count from tick 0, not from `start`");
    }
    let is_a_span = matches!(when, When::Between(_) | When::Throughout(_));
    if *ticks.end() == first && (is_a_span || matches!(check, Check::Events { .. })) {
        return refuse(
            "no tick has run by then, so nothing can happen".into(),
            "give it a later time, or raise `seconds`",
        );
    }
    let (Some(word), &Check::Events { kind, .. }) = (entity, check) else { return Ok(()) };
    let mut parties = meant(word, scenes).peekable();
    // A name that nothing has is missed, and not refused.
    if parties.peek().is_none() || parties.any(|(it, scene)| it.can_take_part_in(kind, scene)) {
        return Ok(());
    }
    let scene = &scenes[0];
    let able = scene.blueprints.iter().find(|it| it.can_take_part_in(kind, scene));
    refuse(
        format!("no `{kind}` event can be of {word:?}"),
        &able.map_or("remove `entity`".into(), |it| {
            format!("name one that it can be of, such as {:?}, or remove `entity`", it.name)
        }),
    )
}

fn events_now(
    Expectation { entity, check, .. }: &Expectation,
    sim: &Sim,
    departed: &HashMap<Id, usize>,
) -> u32 {
    let &Check::Events { kind, .. } = check else { return 0 };
    let scene = sim.scene();
    let blueprint = |id| {
        let gone = || scene.blueprints.get(*departed.get(&id)?);
        sim.blueprint(id).or_else(|| scene.listed(id)).or_else(gone)
    };
    let is_of = |event: &Event, word: &str| {
        let parties = match *event {
            Event::Thrown { by, .. } => [scene.blueprints.last(), blueprint(by)],
            Event::Hurt { id, by } | Event::Stolen { id, by, .. } => [id, by].map(blueprint),
            // One that listens has events of its own for the same contact.
            Event::Contact { id, other, .. } => {
                [blueprint(id), blueprint(other).filter(|it| it.told_of == Mask::NONE)]
            }
            _ => [event.subject().and_then(blueprint), None],
        };
        let selector = Selector::new(word, scene);
        parties.into_iter().flatten().any(|it| selector.matches(it))
    };
    let of_kind = sim.events().iter().filter(|event| event.kind() == kind);
    of_kind.filter(|event| entity.as_deref().is_none_or(|word| is_of(event, word))).count() as u32
}

/// An error is what was expected, and what was found.
fn judge(
    Expectation { entity, check, .. }: &Expectation,
    sim: &Sim,
    scenes: &[Arc<Scene>],
    events: u32,
    camera: Camera<'_>,
) -> Result<(), (String, String)> {
    let name = entity.as_deref().unwrap_or("anything");
    if entity.is_some() && meant(name, scenes).next().is_none() {
        let mut names: Vec<_> = sim.scene().blueprints.iter().map(|it| it.name.as_str()).collect();
        names.sort_unstable();
        names.dedup();
        return Err((
            format!("the scene to have {name:?}"),
            format!("no such name or kind; {}", onigokko_document::suggest(name, &names)),
        ));
    }
    let found = Selector::new(name, sim.scene()).find(sim);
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
                let others = Selector::new(to, sim.scene())
                    .find(sim)
                    .into_iter()
                    .filter(|&other| other != (id, pose));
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
            within.map_or(format!("the picture {file:?}"), |share| {
                format!("the picture {file:?}, but for {}% of its pixels", share * 100.0)
            }),
            camera(file, *within),
        ),
    };
    outcome.map_err(|actual| (expected, actual))
}
