//! Reads a condition, and refuses one that could not fail.

use onigokko_document::{Fault, Table, Value, same_word, suggest};

use super::bounds::Bounds;
use super::check::{ANGLES, Check, Condition, MATERIAL};
use super::event::{EventCount, EventFilter, PARTIES};
use super::impossible::Objection;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::activity::State;
use crate::limits::FARTHEST;
use crate::prefab::Prefab;
use crate::tune::read_rotation;
use crate::zone::{self, Zone};
use crate::{PrefabId, Registry, StatusValues};

const METRES: f32 = 0.01;
const DEGREES: f32 = 1.0;
/// An event's field of one of these names is meant only where there is no `entity`.
const OF_AN_ENTITY: [&str; 9] =
    ["pos", "quat", "yaw", "pitch", "roll", "state", "mass", "distance", "inside"];

impl Condition {
    /// Reads its keys from a table. Its selectors are not yet bound to any scene.
    pub fn read(table: &mut Table<'_>, registry: &Registry) -> Result<Self, Fault> {
        let entity = table.optional("entity", selector)?;
        let within = table.optional("within", |value| value.number(0.0..=FARTHEST))?;
        let count = table.optional("count", |value| Bounds::read(value, 0.0))?;
        let filter = table.optional("event", |value| value.word(registry.event_names()))?;
        let filter = filter
            .map(|name| read_filter(name, entity.clone(), within, table, registry))
            .transpose()?;

        let taken = Vec::from_iter(filter.iter().flat_map(|it| &it.fields).map(|it| it.0));
        let mut get = |key| table.get(key).filter(|_| !taken.contains(&key));
        let mut checks = read_checks(&mut get, within, registry)?;
        checks.extend(count.filter(|_| filter.is_none()).map(Check::Count));
        if entity.is_none() && checks.iter().any(|it| !matches!(it, Check::Game(..))) {
            let fault = table.fault("this does not say what it is about");
            return Err(fault.help("add `entity`: a name, a kind, or \"head\""));
        }
        let events =
            filter.map(|filter| EventCount { filter, count: count.unwrap_or(Bounds::SOME) });
        let it = Self { entity, checks, events };
        table
            .get("within")
            .zip(within)
            .map_or(Ok(()), |(value, within)| it.check_within(table, value, within))?;
        Ok(it)
    }

    /// Whether it has no check at all.
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.events.is_none()
    }

    /// Whether it has an `entity` that no check uses.
    pub fn has_an_idle_entity(&self) -> bool {
        self.entity.is_some()
            && self.events.is_none()
            && self.checks.iter().all(|it| matches!(it, Check::Game(..)))
    }

    /// Why one of its words can never be what it asks for. It must be bound to `prefabs`.
    pub fn objection(&self, prefabs: &[Prefab], registry: &Registry) -> Option<Objection> {
        let is_unable = |selector: &Selector, suit: &dyn Fn(&Prefab) -> bool| {
            let meant = selector.prefabs();
            !meant.is_empty() && !meant.iter().any(|&PrefabId(it)| suit(&prefabs[it]))
        };
        let such_as =
            |suit: &dyn Fn(&Prefab) -> bool| prefabs.iter().find(|it| suit(it)).map(|it| &it.name);
        const STILL: &str =
            "zones notice only what moves; give it `grab = true` or `body = \"dynamic\"`";
        for check in &self.checks {
            let (Check::Inside(zone), Some(entity)) = (check, &self.entity) else { continue };
            if is_unable(zone, &Prefab::has::<Zone>) {
                let cause = format!("{:?} is not a zone", zone.word);
                return Some(Objection::new(
                    "inside",
                    cause,
                    "name an entity with `kind = \"zone\"`",
                ));
            } else if is_unable(entity, &zone::can_enter) {
                let cause = format!("{:?} is never inside a zone", entity.word);
                return Some(Objection::new("entity", cause, STILL));
            }
        }
        let EventFilter { name, parties, .. } = &self.events.as_ref()?.filter;
        let is_of_a_zone = matches!(*name, "entered" | "exited");
        parties.iter().find_map(|(field, selector)| {
            let suit = |it: &Prefab| match field.filter(|_| is_of_a_zone) {
                Some("id") => it.has::<Zone>(),
                Some(_) => zone::can_enter(it),
                None => registry.can_be_in_event(name, it),
            };
            if !is_unable(selector, &suit) {
                return None;
            }
            let key = field.unwrap_or("entity");
            let help = match such_as(&suit) {
                _ if is_of_a_zone
                    && key == "other"
                    && !is_unable(selector, &Prefab::has::<Zone>) =>
                {
                    "the zone is the `entity`, and what enters it is the `other`".into()
                }
                _ if matches!(*name, "opened" | "closed") => {
                    "it needs a `hinge` or a `slider`".into()
                }
                _ if is_of_a_zone && key == "other" => STILL.into(),
                Some(able) => {
                    format!("name one that it can be of, such as {able:?}, or remove `{key}`")
                }
                None => format!("remove `{key}`"),
            };
            let cause = format!("no `{name}` event can be of {:?}", selector.word);
            Some(Objection { key, cause, help })
        })
    }

    fn check_within(&self, table: &Table<'_>, value: Value<'_>, within: f32) -> Result<(), Fault> {
        let any = |suit: fn(&Check) -> bool| self.checks.iter().any(suit);
        let angle = any(|it| matches!(it, Check::Angle { .. } | Check::Rotation { .. }));
        let is_used = angle
            || any(|it| matches!(it, Check::Pos { .. } | Check::Component(..)))
            || table.peek("distance").is_some_and(|it| !it.is_table())
            || self
                .events
                .iter()
                .flat_map(|it| &it.filter.fields)
                .any(|it| matches!(it.1, Pattern::Number(_) | Pattern::List(_)));
        let picture = table.peek("picture").is_some();
        let (message, help) = if !(is_used || picture) {
            (
                "`within` does nothing here",
                "it serves `pos`, an angle, `picture`, a field, and a `distance` that is one number",
            )
        } else if picture && is_used {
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
}

fn selector(value: Value<'_>) -> Result<Selector, Fault> {
    value.text().map(Selector::unbound)
}

fn read_filter(
    name: &'static str,
    entity: Option<Selector>,
    within: Option<f32>,
    table: &mut Table<'_>,
    registry: &Registry,
) -> Result<EventFilter, Fault> {
    let is_the_entitys =
        |key| OF_AN_ENTITY.contains(&key) || registry.components().any(|it| it.0 == key);
    let keys = registry.event_fields(name).iter().copied();
    let keys = Vec::from_iter(
        keys.filter(|&key| key != "count" && (entity.is_none() || !is_the_entitys(key))),
    );
    if let Some(by) = table.peek("by").filter(|_| keys.contains(&"other") && !keys.contains(&"by"))
    {
        return Err(by.fault(format!("`{name}` events have no `by`")).help("write `other`"));
    }
    let mut filter = EventFilter {
        name,
        parties: Vec::from_iter(entity.map(|it| (None, it))),
        fields: Vec::new(),
    };
    for (key, value) in keys.into_iter().filter_map(|key| Some((key, table.get(key)?))) {
        if PARTIES.contains(&key) && value.as_text().is_some() {
            filter.parties.push((Some(key), selector(value)?));
            continue;
        }
        let wanted = Pattern::read(value, within)?;
        let as_written =
            || registry.validate_field(name, key, value.as_text()?.into()).is_none().then_some(());
        let as_none = || {
            value
                .as_flag()
                .filter(|_| registry.validate_field(name, key, ().into()).is_none())
                .map(drop)
        };
        if let Some(why) = registry
            .validate_field(name, key, wanted.example())
            .filter(|_| as_written().or_else(as_none).is_none())
        {
            return Err(value.fault(format!("no `{name}` event can have this `{key}`")).help(why));
        }
        filter.fields.push((key, wanted));
    }
    Ok(filter)
}

fn read_checks<'a>(
    get: &mut dyn FnMut(&'static str) -> Option<Value<'a>>,
    within: Option<f32>,
    registry: &Registry,
) -> Result<Vec<Check>, Fault> {
    let (mut checks, metres, degrees) =
        (Vec::new(), within.unwrap_or(METRES), within.unwrap_or(DEGREES));
    if let Some(value) = get("pos") {
        checks.push(Check::Pos { pos: value.vec3(-FARTHEST..=FARTHEST)?, within: metres });
    }
    if let Some(value) = get("quat") {
        checks.push(Check::Rotation { quat: read_rotation(value)?, within: degrees });
    }
    match (get("distance"), get("to")) {
        (Some(value), to) => checks.push(Check::Distance {
            to: to.map_or(Ok(Selector::unbound("head")), selector)?,
            metres: Bounds::read(value, metres)?,
        }),
        (None, Some(to)) => return Err(to.fault("`to` does nothing here").help("add `distance`")),
        (None, None) => {}
    }
    checks.extend(get("inside").map(selector).transpose()?.map(Check::Inside));
    if let Some(value) = get("state") {
        let states = Vec::from_iter(registry.states().iter().map(|&(state, _)| state.name()));
        checks.push(Check::State(State::new(value.word(states.iter().map(|it| &**it))?)));
    }
    for index in 0..3 {
        if let Some(value) = get(ANGLES[index]) {
            checks.push(Check::Angle {
                index,
                degrees: value.number(-3600.0..=3600.0)?,
                within: degrees,
            });
        }
        if let Some(value) = get(MATERIAL[index]) {
            checks.push(Check::Material { index, bounds: Bounds::read(value, 0.001)? });
        }
    }
    if let Some(value) = get("game") {
        checks.extend(value.table(|table| read_game(table, registry))?);
    }
    for (name, known) in registry.components() {
        let Some(value) = get(name) else { continue };
        match Pattern::read(value, within)? {
            Pattern::Fields(fields) => {
                for (key, wanted) in fields {
                    let key = match known.iter().find(|it| same_word(&key, it)) {
                        None if known.is_empty() => key,
                        None => {
                            return Err(value
                                .fault(format!("`{name}` has no field `{key}`"))
                                .help(suggest(&key, known)));
                        }
                        Some(&key) => key.to_owned(),
                    };
                    checks.push(Check::Component(name, Pattern::Fields(vec![(key, wanted)])));
                }
            }
            whole => checks.push(Check::Component(name, whole)),
        }
    }
    Ok(checks)
}

fn read_game(table: &mut Table<'_>, registry: &Registry) -> Result<Vec<Check>, Fault> {
    let wanted = |values, value: Value<'_>| match values {
        StatusValues::Count => Bounds::read(value, 0.0).map(Pattern::Number),
        StatusValues::Number => Bounds::read_signed(value, 0.0).map(Pattern::Number),
        StatusValues::Words(words) if value.as_flag() != Some(false) => {
            Ok(Pattern::Text(value.word(words.iter().copied())?.into()))
        }
        StatusValues::Text if value.as_flag().is_none() => Ok(Pattern::Text(value.text()?.into())),
        _ => value.flag().map(Pattern::Flag),
    };
    let given = registry.statuses().filter_map(|it| Some((it, table.get(it.name)?)));
    given.map(|(it, value)| Ok(Check::Game(it.name, wanted(it.values, value)?))).collect()
}
