//! Plots the paths of moving entities, or the ground that a search has covered, seen from above, as SVG.

use std::collections::BTreeMap;

use glam::{Vec2, Vec3Swizzles};
use onigokko_world::activity::Activity;
use onigokko_world::space::{Category, Motion};
use onigokko_world::{Id, Previous, Sim};

use crate::escape_xml;
use crate::explore::{Coverage, Finding};

const COLORS: [&str; 8] =
    ["#1f4e9c", "#d1361f", "#1b8a4b", "#b36b00", "#7b3fb0", "#00838f", "#c2185b", "#5d4037"];
/// An entity must move this far before its path gains a point.
const MIN_STEP_METRES: f32 = 0.02;
/// The empty space around the paths.
const MARGIN_METRES: f32 = 1.0;
const LONGER_SIDE_PIXELS: f32 = 900.0;

/// Collects the path of each entity that can move.
#[derive(Default)]
pub struct Plot {
    trails: BTreeMap<Id, Trail>,
}

struct Trail {
    name: String,
    /// The continuous parts of the path. A teleport, such as a respawn, starts a new stroke.
    strokes: Vec<Vec<Vec2>>,
    last_spot: Vec2,
}

/// Maps positions on the ground to pixels of the picture.
struct Viewport {
    /// The ground position of the picture's top left corner.
    min: Vec2,
    metres_per_pixel: f32,
    size_pixels: Vec2,
}

impl Plot {
    /// Extends each path to its entity's position. Call this before the first step and after each step.
    pub fn observe(&mut self, sim: &Sim) {
        let world = sim.world();
        for (id, _) in world.all::<Activity>() {
            let Some(prefab) = sim.prefab(id) else { continue };
            let Some(Previous(previous_pose)) = world.get(id) else { continue };
            let spot = world.pose(id).spot();
            let trail = self.trails.entry(id).or_insert_with(|| Trail {
                name: prefab.name.clone(),
                strokes: Vec::new(),
                last_spot: spot,
            });

            // A trail is drawn as separate strokes, so that a teleport leaves a gap. After ordinary
            // movement, the entity's previous pose is at the position seen on the last call. A
            // teleport overwrites the previous pose too, so the two then differ.
            let is_continuous = previous_pose.spot() == trail.last_spot;
            if is_continuous && let Some(stroke) = trail.strokes.last_mut() {
                let is_near =
                    stroke.last().is_some_and(|last| last.distance(spot) < MIN_STEP_METRES);
                if !is_near {
                    stroke.push(spot);
                }
            } else {
                trail.strokes.push(vec![spot]);
            }
            trail.last_spot = spot;
        }
    }

    /// Draws the paths over the current scenery of `sim`, with −Z pointing up the page.
    pub fn svg(&self, sim: &Sim) -> String {
        let points = self.trails.values().flat_map(|trail| trail.strokes.iter().flatten());
        let viewport = Viewport::around(points.copied());
        let trails = self.trails.iter().zip(COLORS.iter().cycle());
        let paths = trails.map(|((&id, trail), color)| trail.svg(id, color, &viewport));
        picture(sim, &viewport, &String::from_iter(paths))
    }
}

/// Draws the ground that a search of `start` has covered, with a numbered dot for each finding.
pub fn coverage_map(start: &Sim, coverage: &Coverage, findings: &[Finding]) -> String {
    let viewport = Viewport::around(coverage.visited_squares());
    let side = Coverage::SQUARE_SIZE / viewport.metres_per_pixel;
    let square = |corner| {
        let Vec2 { x, y } = viewport.pixel_at(corner);
        format!("M{x:.1} {y:.1}h{side:.1}v{side:.1}h-{side:.1}z")
    };
    let squares = String::from_iter(coverage.visited_squares().map(square));
    let mut content = format!("<path d=\"{squares}\" fill=\"#1b8a4b\" fill-opacity=\"0.45\"/>\n");
    for (number, finding) in (1..).zip(findings) {
        let Vec2 { x, y } = viewport.pixel_at(finding.place.xz());
        content += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"11\" fill=\"#d1361f\"/>\
             <text x=\"{x:.1}\" y=\"{y:.1}\" dy=\"5\" text-anchor=\"middle\" fill=\"#fff\">{number}</text>\n"
        );
    }
    picture(start, &viewport, &content)
}

/// An SVG picture of `content` over the scenery of `sim`, with a scale.
fn picture(sim: &Sim, viewport: &Viewport, content: &str) -> String {
    let Vec2 { x: width, y: height } = viewport.size_pixels;
    let metre = 1.0 / viewport.metres_per_pixel;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\" font-family=\"sans-serif\" font-size=\"14\" stroke-linejoin=\"round\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fbf8f0\"/>\n{}{content}\
         <path d=\"M12 12v6h{metre:.1}v-6\" fill=\"none\" stroke=\"#000\"/><text x=\"12\" y=\"34\">1 m</text>\n</svg>\n",
        scenery_svg(sim, viewport)
    )
}

impl Viewport {
    /// The viewport that shows all of `points`, with a margin.
    fn around(points: impl Iterator<Item = Vec2>) -> Self {
        let mut min = Vec2::MAX;
        let mut max = Vec2::MIN;
        for point in points {
            min = min.min(point - MARGIN_METRES);
            max = max.max(point + MARGIN_METRES);
        }
        let size_metres = max - min;
        let metres_per_pixel = size_metres.max_element() / LONGER_SIDE_PIXELS;
        Self { min, metres_per_pixel, size_pixels: size_metres / metres_per_pixel }
    }

    /// Converts a position on the ground, in metres, to a position in the picture.
    fn pixel_at(&self, point: Vec2) -> Vec2 {
        (point - self.min) / self.metres_per_pixel
    }

    /// Formats the value of an SVG `points` attribute.
    fn point_list(&self, points: &[Vec2]) -> String {
        let pixels = points.iter().map(|&point| self.pixel_at(point));
        pixels.map(|Vec2 { x, y }| format!("{x:.1},{y:.1} ")).collect()
    }
}

/// Draws the outline of every fixed body.
fn scenery_svg(sim: &Sim, viewport: &Viewport) -> String {
    let world = sim.world();
    let solids = world.ids().filter_map(|id| world.solid(id));
    let mut svg = String::new();
    for solid in solids.filter(|solid| solid.body.motion == Motion::Fixed) {
        let (color, opacity) = match solid.body.category {
            Category::BLOCK => ("#000", 0.06),
            Category::WATER => ("#2c7496", 0.4),
            _ => ("#000", 0.45),
        };
        let outline = solid.outline;
        // A round outline has a radius, and a rectangular one has a radius of zero.
        let shape = if outline.radius > 0.0 {
            let Vec2 { x, y } = viewport.pixel_at(outline.centre);
            let radius = outline.radius / viewport.metres_per_pixel;
            format!("circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"{radius:.1}\"")
        } else {
            format!("polygon points=\"{}\"", viewport.point_list(&outline.corners(0.0)))
        };
        svg += &format!("<{shape} fill=\"{color}\" fill-opacity=\"{opacity}\"/>\n");
    }
    svg
}

impl Trail {
    /// Draws the strokes, and a labelled dot at the entity's last position.
    fn svg(&self, id: Id, color: &str, viewport: &Viewport) -> String {
        let mut svg = format!("<g fill=\"{color}\">\n");
        for stroke in &self.strokes {
            svg += &format!(
                "<polyline points=\"{}\" fill=\"none\" stroke=\"{color}\" stroke-width=\"1.5\"/>\n",
                viewport.point_list(stroke)
            );
        }

        let Vec2 { x, y } = viewport.pixel_at(self.last_spot);
        svg += &format!(
            "<circle cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"4\"/><text x=\"{:.1}\" y=\"{y:.1}\">{} {}</text></g>\n",
            x + 7.0,
            escape_xml(&self.name),
            id.0
        );
        svg
    }
}
