//! The paths of all entities from above, as SVG.

use std::collections::BTreeMap;

use glam::Vec2;
use onigokko_world::activity::Activity;
use onigokko_world::space::{Category, Motion};
use onigokko_world::{Id, Previous, Sim};

use crate::xml;

const COLORS: [&str; 8] =
    ["#1f4e9c", "#d1361f", "#1b8a4b", "#b36b00", "#7b3fb0", "#00838f", "#c2185b", "#5d4037"];
/// In metres: the least move that gains a point, and the room around the paths.
const GRAIN: f32 = 0.02;
const MARGIN: f32 = 1.0;
const PIXELS: f32 = 900.0;

/// Gathers the path of each entity that can move.
#[derive(Default)]
pub struct Plot(BTreeMap<Id, Trail>);

struct Trail {
    name: String,
    /// A jump, such as a respawn, starts a new stroke.
    strokes: Vec<Vec<Vec2>>,
    last: Vec2,
}

impl Plot {
    /// Call it before the first step and after each.
    pub fn observe(&mut self, sim: &Sim) {
        let world = sim.world();
        for (id, _) in world.all::<Activity>() {
            let (Some(prefab), Some(Previous(before))) = (sim.prefab(id), world.get(id)) else {
                continue;
            };
            let spot = world.pose(id).spot();
            let trail = self.0.entry(id).or_insert_with(|| Trail {
                name: prefab.name.clone(),
                strokes: Vec::new(),
                last: spot,
            });
            match trail.strokes.last_mut().filter(|_| before.spot() == trail.last) {
                Some(stroke) if stroke.last().is_some_and(|last| last.distance(spot) < GRAIN) => {}
                Some(stroke) => stroke.push(spot),
                None => trail.strokes.push(vec![spot]),
            }
            trail.last = spot;
        }
    }

    /// North is −Z. The scenery is that of `sim` as it stands.
    pub fn svg(&self, sim: &Sim) -> String {
        let points = self.0.values().flat_map(|trail| trail.strokes.iter().flatten());
        let (min, max) = points.fold((Vec2::MAX, Vec2::MIN), |(min, max), &point| {
            (min.min(point - MARGIN), max.max(point + MARGIN))
        });
        let (size, unit) = (max - min, (max - min).max_element() / PIXELS);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{:.0}\" height=\"{:.0}\" font-family=\"sans-serif\" font-size=\"14\" stroke-linejoin=\"round\">\n\
             <rect width=\"100%\" height=\"100%\" fill=\"#fbf8f0\"/>\n",
            size.x / unit,
            size.y / unit,
        );
        let place = |point: Vec2| (point - min) / unit;
        let list = |points: &[Vec2]| {
            points
                .iter()
                .map(|&point| format!("{:.1},{:.1} ", place(point).x, place(point).y))
                .collect::<String>()
        };

        for solid in sim
            .world()
            .ids()
            .filter_map(|id| sim.world().solid(id))
            .filter(|solid| solid.body.motion == Motion::Fixed)
        {
            let (color, opacity) = match solid.body.category {
                Category::BLOCK => ("#000", 0.06),
                Category::WATER => ("#2c7496", 0.4),
                _ => ("#000", 0.45),
            };
            let (outline, Vec2 { x, y }) = (solid.outline, place(solid.outline.centre));
            let shape = match outline.radius > 0.0 {
                true => {
                    format!("circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{:.1}\"", outline.radius / unit)
                }
                false => format!("polygon points=\"{}\"", list(&outline.corners(0.0))),
            };
            svg += &format!("<{shape} fill=\"{color}\" fill-opacity=\"{opacity}\"/>\n");
        }
        for ((id, trail), color) in self.0.iter().zip(COLORS.iter().cycle()) {
            svg += &format!("<g fill=\"{color}\">\n");
            for stroke in &trail.strokes {
                svg += &format!(
                    "<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"1.5\"/>\n",
                    list(stroke)
                );
            }
            let Vec2 { x, y } = place(trail.last);
            svg += &format!(
                "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\"/><text x=\"{:.1}\" y=\"{y:.1}\">{} {}</text></g>\n",
                x + 7.0,
                xml(&trail.name),
                id.0
            );
        }
        svg + &format!(
            "<path d=\"M12 12v6h{:.1}v-6\" fill=\"none\" stroke=\"#000\"/><text x=\"12\" y=\"34\">1 m</text>\n</svg>\n",
            1.0 / unit
        )
    }
}
