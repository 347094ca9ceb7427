//! Writes references to entities and positions as TOML.

use glam::Vec3;
use onigokko_document::quoted;
use onigokko_world::player::hands::Side;
use onigokko_world::rules::condition::Selector;
use onigokko_world::{Id, Sim};

/// How a step refers to one entity.
#[derive(Clone)]
pub struct Reference {
    pub id: Id,
    /// The entity's name, in quotes.
    pub name: String,
    /// The entity's place among those with its name, from 1. It is `None` if it is the only one.
    nth: Option<usize>,
}

impl Reference {
    /// Refers to an entity that exists, or that the last tick removed.
    pub fn to(sim: &Sim, id: Id) -> Option<Self> {
        let name = &sim.prefab_even_if_removed(id)?.name;
        let selector = Selector::new(name, sim.scene().names(), "");
        let namesakes = Vec::from_iter(selector.find(sim.world()).map(|(id, _)| id));
        let index = namesakes.iter().position(|&other| other == id).filter(|_| namesakes.len() > 1);
        Some(Self { id, name: quoted(name), nth: index.map(|index| index + 1) })
    }

    /// The entries of a step that does `verb` to exactly this entity.
    pub fn exactly(&self, verb: &str) -> String {
        match self.nth {
            Some(nth) => format!("{verb} = {}, nth = {nth}", self.name),
            None => self.by_name(verb),
        }
    }

    /// The entries of a step that does `verb` to any entity with this one's name.
    pub fn by_name(&self, verb: &str) -> String {
        format!("{verb} = {}", self.name)
    }
}

/// The entry that chooses a hand, with a leading comma. The right hand is the default, and needs none.
pub fn hand_entry(side: Side) -> &'static str {
    if side == Side::Left { ", hand = \"left\"" } else { "" }
}

/// Rounds to the given number of decimals, and writes no more of them than are needed.
pub fn number(value: f32, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    // Adding zero turns −0 into 0.
    ((f64::from(value) * scale).round() / scale + 0.0).to_string()
}

/// A position as a TOML array, to the given number of decimals.
pub fn position(point: Vec3, decimals: i32) -> String {
    format!("[{}]", point.to_array().map(|value| number(value, decimals)).join(", "))
}
