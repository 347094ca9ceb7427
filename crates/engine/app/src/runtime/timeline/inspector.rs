//! The panel that lists one entity's components at the current tick.

use egui::Ui;
use onigokko_world::{Id, Sim};
use serde_json::Value;

const WIDTH: f32 = 330.0;
/// These components repeat the scene, or are the engine's own bookkeeping.
const LEFT_OUT: [&str; 5] = ["prefab", "previous", "parts", "route_blocker", "fists"];
/// The most lines for one component.
const MOST_LINES: usize = 60;

pub fn title(sim: &Sim, id: Id) -> String {
    format!("{} ({})", sim.prefab(id).map_or("nothing", |prefab| &prefab.name), id.0)
}

/// A list of every entity. It reaches those that a click cannot, such as zones.
pub fn chooser(ui: &mut Ui, sim: &Sim, inspected: &mut Option<Id>) {
    egui::ComboBox::from_id_salt("entities").selected_text("Inspect").show_ui(ui, |ui| {
        for (id, _) in sim.entities() {
            ui.selectable_value(inspected, Some(id), title(sim, id));
        }
    });
}

/// Shows the panel, if an entity is `inspected`.
pub fn show(ui: &mut Ui, sim: &Sim, inspected: &mut Option<Id>) {
    let Some(id) = *inspected else { return };
    egui::Panel::right("inspector").resizable(false).exact_size(WIDTH).show(ui, |ui| {
        ui.horizontal(|ui| {
            if ui.button("Close").clicked() {
                *inspected = None;
            }
            ui.heading(title(sim, id));
        });
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (name, lines) in components(sim, id) {
                ui.colored_label(egui::Color32::GOLD, name);
                ui.monospace(lines.join("\n"));
            }
        });
    });
}

/// The name of each component of `id`, with a line for each of its fields.
fn components(sim: &Sim, id: Id) -> Vec<(&'static str, Vec<String>)> {
    let registry = &sim.scene().registry;
    let shown = registry.components().filter(|(name, _)| !LEFT_OUT.contains(name));
    let describe = |(name, _)| {
        let read =
            registry.read_component(sim.world(), id, name, |data| serde_json::to_value(data));
        let mut lines = Vec::new();
        flatten("", &read?.ok()?, &mut lines);
        lines.truncate(MOST_LINES);
        Some((name, lines))
    };
    let mut all = Vec::from_iter(shown.filter_map(describe));
    // The components that a scene can name are those that its author asks about.
    all.sort_by_key(|(name, _)| {
        (*name != "pose", registry.component_keys().all(|key| key != *name))
    });
    all
}

/// Appends a line of the form `path value` for each field of `value`, however deep.
fn flatten(path: &str, value: &Value, lines: &mut Vec<String>) {
    let inner =
        |key: &dyn std::fmt::Display| format!("{path}.{key}").trim_start_matches('.').to_owned();
    match value {
        Value::Object(fields) => {
            for (key, field) in fields {
                flatten(&inner(key), field, lines);
            }
        }
        Value::Array(items) if items.iter().any(Value::is_object) => {
            for (index, item) in items.iter().enumerate() {
                flatten(&inner(&index), item, lines);
            }
        }
        _ => lines.push(format!("{path} {}", rounded(value)).trim_start().to_owned()),
    }
}

/// Writes `value` with its fractions to three places.
fn rounded(value: &Value) -> String {
    match value {
        Value::Number(number) if number.is_f64() => {
            format!("{:.3}", number.as_f64().unwrap_or(0.0))
        }
        Value::Array(items) => {
            format!("[{}]", Vec::from_iter(items.iter().map(rounded)).join(", "))
        }
        other => other.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Registry, Sandbox, Scene};

    use super::*;

    #[test]
    fn a_door_shows_its_pose_and_then_its_hinge() {
        let text = b"entity = [{ kind = 'block', pos = [1, 2, 3], hinge = { max = 90 } }]";
        let scene = Scene::parse_with("it", text, &mut |_| Ok(None), &Registry::of::<Sandbox>());
        let all = components(&Sim::new(scene.unwrap().into(), 0), Id(2));
        assert_eq!([all[0].0, all[1].0], ["pose", "hinge"]);
        assert!(all[0].1.contains(&"pos [1.000, 2.000, 3.000]".to_owned()), "{all:?}");
        assert!(all[1].1.contains(&"limits [0.000, 90.000]".to_owned()), "{all:?}");
    }
}
