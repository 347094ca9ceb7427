//! Reads a condition from a table.

use onigokko_document::{Fault, Table, Value, same_word, suggest};

use super::bounds::Bounds;
use super::check::{Check, Condition, MATERIAL};
use super::event::{EventCount, EventFilter, PARTIES};
use super::keys::CONDITION;
use super::pattern::Pattern;
use super::selector::Selector;
use crate::activity::State;
use crate::{Registry, StatusValues};

/// The tolerance of positions and distances if the condition has no `within`.
const DEFAULT_WITHIN_METRES: f32 = 0.01;
/// The tolerance of angles if the condition has no `within`.
const DEFAULT_WITHIN_DEGREES: f32 = 1.0;
/// The tolerance of `mass`, `friction` and `bounce`.
const MATERIAL_TOLERANCE: f32 = 0.001;
/// Keys that check the condition's `entity`. They match an event's field of the same name only if
/// there is no `entity`.
const ENTITY_KEYS: [&str; 9] =
    ["pos", "quat", "yaw", "pitch", "roll", "state", "mass", "distance", "inside"];

impl Condition {
    /// Reads a condition from `table`. A condition has up to three parts: the `entity` that it is
    /// about, an `event` to count, and checks of the world's state.
    ///
    /// Entity names are kept as words. The caller resolves them to a scene's prefabs later.
    pub fn read(table: &mut Table<'_>, registry: &Registry) -> Result<Self, Fault> {
        let entity = table.optional(CONDITION.entity.name, read_selector)?;
        let within = CONDITION.within.read(table)?;
        let count = table.optional(CONDITION.count.name, |value| Bounds::read(value, 0.0))?;
        let filter =
            table.optional(CONDITION.event.name, |value| value.word(registry.event_names()))?;
        let filter = filter
            .map(|name| read_filter(name, entity.clone(), within, table, registry))
            .transpose()?;

        // A key that the event filter has used is not also read as a check.
        let event_fields = filter.iter().flat_map(|filter| &filter.fields);
        let event_keys = Vec::from_iter(event_fields.map(|&(key, _)| key));
        let mut get = |key| table.get(key).filter(|_| !event_keys.contains(&key));
        let mut checks = read_checks(&mut get, within, registry)?;
        // With an `event`, `count` counts events. Otherwise it counts entities.
        checks.extend(count.filter(|_| filter.is_none()).map(Check::Count));
        // Every check needs an `entity`, except a check of the game's status fields.
        let needs_an_entity = checks.iter().any(|check| !matches!(check, Check::Game(..)));
        if entity.is_none() && needs_an_entity {
            let fault = table.fault("this does not say what it is about");
            return Err(fault.help("add `entity`: a name, a kind, or \"head\""));
        }

        let events = filter
            .map(|filter| EventCount { filter, count: count.unwrap_or(Bounds::AT_LEAST_ONE) });
        let condition = Self { entity, checks, events };
        if let Some((value, within)) = CONDITION.within.get(table).zip(within) {
            condition.check_within(table, value, within)?;
        }
        Ok(condition)
    }

    /// Whether the condition checks nothing at all.
    pub fn is_empty(&self) -> bool {
        self.checks.is_empty() && self.events.is_none()
    }

    /// Whether the condition has an `entity` that nothing uses. That is so if it counts no event,
    /// and checks only the game's status fields, which belong to no entity.
    pub fn has_unused_entity(&self) -> bool {
        self.entity.is_some()
            && self.events.is_none()
            && self.checks.iter().all(|check| matches!(check, Check::Game(..)))
    }

    /// Validates a condition's `within` key, which is the tolerance of its checks. `value` is that
    /// key in the file, and `within` is its number.
    ///
    /// It is an error if no check uses the tolerance, or if it is so large that anything would
    /// pass. For a script's `picture` check, `within` is the fraction of pixels that may differ, so
    /// it cannot serve another check as well.
    fn check_within(&self, table: &Table<'_>, value: Value<'_>, within: f32) -> Result<(), Fault> {
        let has_check = |predicate: fn(&Check) -> bool| self.checks.iter().any(predicate);
        let has_angle =
            has_check(|check| matches!(check, Check::Angle { .. } | Check::Rotation { .. }));
        let mut event_fields = self.events.iter().flat_map(|events| &events.filter.fields);
        // The tolerance applies to angles, positions, components, a `distance` that is one number
        // instead of a `{ min, max }` table, and the numeric fields of an event.
        let is_used = has_angle
            || has_check(|check| matches!(check, Check::Pos { .. } | Check::Component(..)))
            || CONDITION.distance.peek(table).is_some_and(|distance| !distance.is_table())
            || event_fields
                .any(|(_, pattern)| matches!(pattern, Pattern::Number(_) | Pattern::List(_)));
        let has_picture = table.peek("picture").is_some();

        if !is_used && !has_picture {
            return Err(value.fault("`within` does nothing here").help(
                "it serves `pos`, an angle, `picture`, a field, and a `distance` that is one number",
            ));
        }
        if has_picture && is_used {
            return Err(value
                .fault("`within` would also be the picture's share of pixels")
                .help("give the picture an `[[expect]]` of its own"));
        }
        if has_picture && within >= 1.0 {
            return Err(value
                .fault("this allows any picture")
                .help("give a share of the pixels, such as 0.01"));
        }
        if has_angle && within >= 180.0 {
            return Err(value.fault("this allows any angle").help("give fewer than 180 degrees"));
        }
        Ok(())
    }
}

/// Reads a word that names entities. It is resolved to prefabs later, once a scene is known.
fn read_selector(value: Value<'_>) -> Result<Selector, Fault> {
    value.text().map(Selector::unbound)
}

/// Builds the filter for the event type `name`, from the keys of `table` that are named after the
/// event's fields.
///
/// `entity` is the condition's `entity`, which the event must involve. `within` is the tolerance
/// for numbers.
fn read_filter(
    name: &'static str,
    entity: Option<Selector>,
    within: Option<f32>,
    table: &mut Table<'_>,
    registry: &Registry,
) -> Result<EventFilter, Fault> {
    // The condition itself uses `count`. If it has an `entity`, it also uses the keys that check
    // that entity. An event's fields of those names cannot be matched.
    let is_entity_key = |key| {
        ENTITY_KEYS.contains(&key) || registry.components().any(|(component, _)| component == key)
    };
    let keys = registry.event_fields(name).iter().copied();
    let keys = Vec::from_iter(
        keys.filter(|&key| key != "count" && (entity.is_none() || !is_entity_key(key))),
    );
    // Some events call their second entity `by` and others `other`, which is easy to confuse.
    if let Some(by) = table.peek("by").filter(|_| keys.contains(&"other") && !keys.contains(&"by"))
    {
        return Err(by.fault(format!("`{name}` events have no `by`")).help("write `other`"));
    }

    let mut filter = EventFilter {
        name,
        parties: Vec::from_iter(entity.map(|selector| (None, selector))),
        fields: Vec::new(),
    };
    for (key, value) in keys.into_iter().filter_map(|key| Some((key, table.get(key)?))) {
        // Text in `id`, `by` or `other` names an entity. Any other value is a pattern.
        if PARTIES.contains(&key) && value.as_text().is_some() {
            filter.parties.push((Some(key), read_selector(value)?));
            continue;
        }

        let pattern = Pattern::read(value, within)?;
        let validate = |json| validate_event_field(registry, name, key, json);
        // Refuse a pattern that the field's type could never match, by testing a sample value.
        if let Some(why) = validate(pattern.example()) {
            // The sample can fail where the pattern would match: its text is lower-cased, and it is
            // never null, which a flag can stand for. So try those two forms as well.
            let fits_as_written =
                value.as_text().is_some_and(|text| validate(text.into()).is_none());
            let fits_as_null =
                value.as_flag().is_some() && validate(serde_json::Value::Null).is_none();
            if !fits_as_written && !fits_as_null {
                return Err(value
                    .fault(format!("no `{name}` event can have this `{key}`"))
                    .help(why));
            }
        }
        filter.fields.push((key, pattern));
    }
    Ok(filter)
}

/// Reads the checks of the world's state from a condition's table, except `count`, which the caller
/// reads.
///
/// `get` looks up a key of that table. `within` is the condition's tolerance, if it gives one. It
/// is in metres for positions and distances, and in degrees for angles.
fn read_checks<'a>(
    get: &mut dyn FnMut(&'static str) -> Option<Value<'a>>,
    within: Option<f32>,
    registry: &Registry,
) -> Result<Vec<Check>, Fault> {
    let metres = within.unwrap_or(DEFAULT_WITHIN_METRES);
    let degrees = within.unwrap_or(DEFAULT_WITHIN_DEGREES);

    let mut checks = Vec::new();
    if let Some(value) = get(CONDITION.pos.name) {
        checks.push(Check::Pos { pos: CONDITION.pos.convert(value)?, within: metres });
    }
    if let Some(value) = get(CONDITION.quat.name) {
        checks.push(Check::Rotation { quat: CONDITION.quat.convert(value)?, within: degrees });
    }
    match (get(CONDITION.distance.name), get(CONDITION.to.name)) {
        (Some(value), to) => checks.push(Check::Distance {
            to: to.map_or(Ok(Selector::unbound("head")), read_selector)?,
            metres: Bounds::read(value, metres)?,
        }),
        (None, Some(to)) => return Err(to.fault("`to` does nothing here").help("add `distance`")),
        (None, None) => {}
    }
    checks.extend(get(CONDITION.inside.name).map(read_selector).transpose()?.map(Check::Inside));
    if let Some(value) = get(CONDITION.state.name) {
        let states = Vec::from_iter(registry.states().iter().map(|&(state, _)| state.name()));
        checks.push(Check::State(State::new(value.word(states.iter().map(|name| &**name))?)));
    }

    for (index, angle) in [CONDITION.yaw, CONDITION.pitch, CONDITION.roll].into_iter().enumerate() {
        if let Some(value) = get(angle.name) {
            checks.push(Check::Angle { index, degrees: angle.convert(value)?, within: degrees });
        }
        // The three material properties share this loop only because there are three angles too.
        if let Some(value) = get(MATERIAL[index]) {
            checks
                .push(Check::Material { index, bounds: Bounds::read(value, MATERIAL_TOLERANCE)? });
        }
    }

    if let Some(value) = get(CONDITION.game.name) {
        checks.extend(value.table(|table| read_game(table, registry))?);
    }
    for (name, field_names) in registry.components() {
        if let Some(value) = get(name) {
            checks.extend(read_component_checks(name, field_names, value, within, registry)?);
        }
    }
    Ok(checks)
}

/// Reads the pattern for the component `name`. A table becomes one check for each field, so that a
/// failure can say which field differs. `field_names` is empty if the component is not a struct.
fn read_component_checks(
    name: &'static str,
    field_names: &[&str],
    value: Value<'_>,
    within: Option<f32>,
    registry: &Registry,
) -> Result<Vec<Check>, Fault> {
    let fields = match Pattern::read(value, within)? {
        Pattern::Fields(fields) => fields,
        whole => return Ok(vec![Check::Component(name, whole)]),
    };

    let mut checks = Vec::new();
    for (key, mut pattern) in fields {
        let key = match field_names.iter().find(|field| same_word(&key, field)) {
            Some(&field) => field.to_owned(),
            None if field_names.is_empty() => key,
            None => {
                return Err(value
                    .fault(format!("`{name}` has no field `{key}`"))
                    .help(suggest(&key, field_names)));
            }
        };
        if (name, key.as_str()) == ("player", "held") {
            pattern.resolve_button_names(registry.controls());
        }
        checks.push(Check::Component(name, Pattern::Fields(vec![(key, pattern)])));
    }
    Ok(checks)
}

/// Reads the `game` table, whose keys are the game's status fields, such as `score`.
fn read_game(table: &mut Table<'_>, registry: &Registry) -> Result<Vec<Check>, Fault> {
    let read_pattern = |values, value: Value<'_>| match values {
        StatusValues::Count => Bounds::read(value, 0.0).map(Pattern::Number),
        StatusValues::Number => Bounds::read_signed(value, 0.0).map(Pattern::Number),
        // A text field can also be tested with a flag: `false` matches null, and for free text
        // `true` matches any value. Those cases fall through to the last arm.
        StatusValues::Words(words) if value.as_flag() != Some(false) => {
            Ok(Pattern::Text(value.word(words.iter().copied())?.into()))
        }
        StatusValues::Text if value.as_flag().is_none() => Ok(Pattern::Text(value.text()?.into())),
        _ => value.flag().map(Pattern::Flag),
    };

    let mut checks = Vec::new();
    for status in registry.statuses() {
        if let Some(value) = table.get(status.name) {
            checks.push(Check::Game(status.name, read_pattern(status.values, value)?));
        }
    }
    Ok(checks)
}

/// The reason that a field of an event can never hold `value`, or `None` if it can.
fn validate_event_field(
    registry: &Registry,
    event: &str,
    field: &str,
    value: serde_json::Value,
) -> Option<String> {
    // The game supplies the keys of panels, so the event's type cannot list their names.
    if let ("pressed", "key", Some(name)) = (event, field, value.as_str()) {
        let known = Vec::from_iter(registry.keys().names());
        return (!known.contains(&name)).then(|| onigokko_document::suggest(name, &known));
    }
    registry.validate_event_field(event, field, value)
}
