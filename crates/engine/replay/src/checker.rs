//! Holds a run to a script's expectations, tick by tick.

use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use onigokko_world::math::{rotation_between, turn_between};
use onigokko_world::scene::Prefab;
use onigokko_world::space::Mask;
use onigokko_world::{AnyEvent, Id, Pose, PrefabId, Scene, Sim, seconds_at};

use crate::Script;
use crate::script::{ANGLES, MATERIAL};
use crate::script::{Check, Expectation, When};
use crate::selector::Selector;

/// An expectation that no run of its script could fail, or that lies outside the run.
#[derive(Debug, Clone)]
pub struct Refusal {
    /// Of its `[[expect]]`.
    pub line: usize,
    /// What is wrong.
    pub cause: String,
    /// How to fix it.
    pub help: String,
}

/// An expectation that was not met.
#[derive(Debug, Clone)]
pub struct Failure {
    /// Of its `[[expect]]`.
    pub line: usize,
    /// When it was found to fail.
    pub tick: u64,
    /// In words.
    pub expected: String,
    /// What was found.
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

/// Holds a run to a script's expectations.
pub struct Checker<'a> {
    cases: Vec<Case<'a>>,
    /// Those that the run has, each once.
    scenes: Vec<Arc<Scene>>,
    /// The prefabs of entities that may be gone by the time an event names them.
    departed: HashMap<Id, PrefabId>,
    /// Those that have failed so far.
    pub failures: Vec<Failure>,
}

/// Compares the world's picture with a file, within a share of pixels if one is given. An error says
/// how it differs.
type Camera<'a> = &'a mut dyn FnMut(&str, Option<f32>) -> Result<(), String>;

impl<'a> Checker<'a> {
    /// For the run of `script` from `start`.
    pub fn new(script: &'a Script, start: &Sim) -> Result<Self, Refusal> {
        if let Some(line) = script.unread {
            let cause = "these expectations were read for no game".into();
            return Err(Refusal { line, cause, help: "use `Script::parse_with`".into() });
        }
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
        Ok(Self { cases, scenes, departed: HashMap::new(), failures: Vec::new() })
    }

    /// Call it before the first step and after each.
    pub fn observe(&mut self, sim: &Sim, camera: Camera<'_>) {
        self.departed.extend(sim.world().despawned().iter().copied());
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
            let mut first_failure = |of_events| {
                let due = case.checks.iter().filter(|check| counts_events(check) == of_events);
                due.filter_map(|check| {
                    run_check(check, sim, &self.scenes, case.events, camera).err()
                })
                .next()
            };
            let is_between = matches!(when, When::Between(_));
            let failure = if case.has_held { None } else { first_failure(false) };
            case.has_held = is_between && failure.is_none();
            let failure = failure.or_else(|| is_last.then(|| first_failure(true)).flatten());
            case.decided = is_last || !is_between && failure.is_some();
            if let Some((expected, actual)) = failure.filter(|_| case.decided) {
                let [from, to] = [*case.ticks.start(), *case.ticks.end()].map(seconds_at);
                let expected = match when {
                    When::Between(_) => format!("{expected}, between {from:.2} s and {to:.2} s"),
                    When::Throughout(_) => {
                        format!("{expected}, throughout {from:.2} s to {to:.2} s")
                    }
                    When::At(_) | When::End => expected,
                };
                self.failures.push(Failure { line: case.checks[0].line, tick, expected, actual });
            }
        }
    }
}

/// Each prefab that `word` means in any of `scenes`.
fn meant<'a>(
    word: &'a str,
    scenes: &'a [Arc<Scene>],
) -> impl Iterator<Item = (&'a Prefab, &'a Scene)> {
    scenes.iter().flat_map(move |scene| {
        let selector = Selector::new(word, scene);
        scene.prefabs.iter().filter(move |it| selector.matches(it)).map(|it| (it, &**scene))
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
    // A name that nothing has fails, and is not refused.
    if parties.peek().is_none()
        || parties.any(|(it, scene)| scene.registry.can_be_in_event(kind, it))
    {
        return Ok(());
    }
    let scene = &scenes[0];
    let able = scene.prefabs.iter().find(|it| scene.registry.can_be_in_event(kind, it));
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
    departed: &HashMap<Id, PrefabId>,
) -> u32 {
    let &Check::Events { kind, .. } = check else { return 0 };
    let scene = sim.scene();
    let prefab = |id| sim.prefab(id).or_else(|| scene.prefabs.get(departed.get(&id)?.0));
    let is_of = |event: &AnyEvent<'_>, word: &str| {
        let (fields, selector) = (serde_json::json!(event), Selector::new(word, scene));
        let party = |key| prefab(Id(fields[key].as_u64()?.try_into().ok()?));
        // One that listens has events of its own for the same contact.
        let other = party("other").filter(|it| kind != "contact" || it.told_of == Mask::NONE);
        [party("id"), party("by"), other].into_iter().flatten().any(|it| selector.matches(it))
    };
    let of_kind = sim.events().iter().filter(|event| event.name == kind);
    of_kind.filter(|event| entity.as_deref().is_none_or(|word| is_of(event, word))).count() as u32
}

/// An error is what was expected, and what was found.
fn run_check(
    Expectation { entity, check, .. }: &Expectation,
    sim: &Sim,
    scenes: &[Arc<Scene>],
    events: u32,
    camera: Camera<'_>,
) -> Result<(), (String, String)> {
    let (name, scene) = (entity.as_deref().unwrap_or("anything"), sim.scene());
    if entity.is_some() && meant(name, scenes).next().is_none() {
        let mut names: Vec<_> = sim.scene().prefabs.iter().map(|it| it.name.as_str()).collect();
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
        &Check::Angle { index, degrees, within } => (
            format!("{name:?} to have {} {degrees} ± {within}", ANGLES[index]),
            each(&|_, pose| {
                let (_, pitch, roll) = pose.rot.to_euler(glam::EulerRot::YXZ);
                let found = [pose.yaw(), pitch, roll][index];
                let off = turn_between(degrees.to_radians(), found).abs().to_degrees();
                require(off <= within, format!("{:.2}", found.to_degrees()))
            }),
        ),
        Check::Rotation { quat, within } => (
            format!("{name:?} within {within}° of {quat}"),
            each(&|_, pose| {
                let off = rotation_between(*quat, pose.rot).length().to_degrees();
                require(off <= *within, format!("{:.3}, {off:.2}° off", pose.rot))
            }),
        ),
        &Check::Material { index, bounds } => (
            format!("{name:?} to have a {} of {bounds}", MATERIAL[index]),
            each(&|id, _| {
                let found = sim
                    .material(id)
                    .and_then(|it| [it.mass, Some(it.friction), Some(it.bounce)][index]);
                found.map_or(Err("it has none".into()), |it| {
                    require(bounds.hold(it), it.to_string())
                })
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
                    sim.world().activity(id).state.to_string(),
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
        Check::Game(field) => {
            let status = scene.registry.statuses().iter().find(|it| it.name == field.key);
            let found = status.and_then(|it| (it.read)(sim.world(), scene));
            (
                format!("the game's {field}"),
                found.ok_or("this scene has no such thing".into()).and_then(|it| field.check(&it)),
            )
        }
        Check::Component(key, field) => (
            format!("{name:?} to have `{key}`, and its {field}"),
            each(&|id, _| {
                let component = scene.registry.component_of(sim.world(), id, key);
                let component = serde_json::json!(component.ok_or("it has none")?);
                let known = Vec::from_iter(
                    component.as_object().into_iter().flat_map(|it| it.keys()).map(String::as_str),
                );
                let no_such =
                    || format!("no such field; {}", onigokko_document::suggest(&field.key, &known));
                field.check(component.get(&field.key).ok_or_else(no_such)?)
            }),
        ),
        Check::Picture { file, within } => (
            within.map_or(format!("the picture {file:?}"), |share| {
                format!("the picture {file:?}, but for {}% of its pixels", share * 100.0)
            }),
            camera(file, *within),
        ),
    };
    outcome.map_err(|actual| (expected, actual))
}
