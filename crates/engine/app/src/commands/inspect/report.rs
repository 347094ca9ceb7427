//! The report of `inspect`: what a model contains and what the engine guesses about it, as text or
//! JSON.

use std::fmt;

use glam::Vec3;
use onigokko_model::{Face, Model, Rig, RigOptions, Role, Stance, Wheels};
use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    triangles: usize,
    vertices: usize,
    /// The number of joints in the largest skin.
    joints: usize,
    animations: usize,
    /// `min` and `max` are the bounds of the rest pose, in the file's own orientation.
    min: [f32; 3],
    max: [f32; 3],
    materials: usize,
    images: Vec<[u32; 2]>,
    animated_morph_targets: usize,
    clips: Vec<Clip>,
    facing: &'static str,
    facing_clue: &'static str,
    /// The clip in which the model is measured, or `None` for the rest pose.
    stance: Option<usize>,
    /// The model's width, height and length once it stands upright and faces forward.
    size: [f32; 3],
    roles: Vec<RoleReport>,
    stride: Option<f32>,
    wheels: Vec<Wheel>,
    /// The names of the nodes that make a character look at the player, blink and frown.
    face: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
struct Clip {
    name: String,
    seconds: f32,
}

#[derive(Serialize)]
struct RoleReport {
    role: &'static str,
    /// `None` if the engine generates the animation.
    clip: Option<usize>,
    root_motion: f32,
}

#[derive(Serialize)]
struct Wheel {
    name: String,
    steers: bool,
}

impl Report {
    /// Describes `model`, as it is in its file. `settled` is the same model stood upright and
    /// facing +Z, and `stance` says how that was guessed.
    pub fn new(model: &Model, settled: &Model, stance: Stance, rigging: &RigOptions) -> Self {
        let [min, max] = model.bounds();
        let [settled_min, settled_max] = settled.bounds();
        let (rig, _) = Rig::new(settled, rigging);
        let role_report = |role: Role| {
            let role_clip = rig.clip_for(role)?;
            Some(RoleReport {
                role: rigging.roles.name(role),
                clip: role_clip.source,
                root_motion: role_clip.travel,
            })
        };
        let wheels = Wheels::find(settled);
        Self {
            triangles: model.mesh.indices.len() / 3,
            vertices: model.mesh.vertices.len(),
            joints: model.largest_skin,
            animations: model.clips.len(),
            min: min.into(),
            max: max.into(),
            materials: model.mesh.parts.len(),
            images: model.images.iter().map(|image| image.size).collect(),
            animated_morph_targets: model.morph_weights(None).len(),
            clips: (model.clips.iter())
                .map(|clip| Clip { name: clip.name.clone(), seconds: clip.seconds })
                .collect(),
            facing: stance.facing.name(),
            facing_clue: stance.clue,
            stance: stance.clip,
            size: (settled_max - settled_min).into(),
            roles: rigging.roles.all().filter_map(role_report).collect(),
            stride: rig.stride,
            wheels: (wheels.iter().flat_map(Wheels::all))
                .map(|wheel| Wheel { name: wheel.name.clone(), steers: wheel.steers })
                .collect(),
            face: Face::find(settled).map_or(Vec::new(), |face| face.node_names),
            warnings: model.warnings.clone(),
        }
    }

    /// Names a clip by its index and its name, as in `clip 2 "Walk"`.
    fn describe_clip(&self, clip: usize) -> String {
        format!("clip {clip} {:?}", self.clips[clip].name)
    }
}

impl fmt::Display for Report {
    /// Writes the report in two sections: what was found in the file, and what the engine guessed.
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "found")?;
        row(out, "triangles", format!("{}, on {} vertices", self.triangles, self.vertices))?;
        row(out, "box", format!("{:.3} to {:.3}", Vec3::from(self.min), Vec3::from(self.max)))?;
        row(out, "materials", self.materials)?;
        row(out, "images", list(self.images.iter().map(|[x, y]| format!("{x}x{y}"))))?;
        row(out, "joints", self.joints)?;
        row(out, "morphs", format!("{} animated", self.animated_morph_targets))?;
        row(out, "clips", self.animations)?;
        for (number, Clip { name, seconds }) in self.clips.iter().enumerate() {
            writeln!(out, "    {number:>3} {seconds:>6.2} s  {name:?}")?;
        }

        writeln!(out, "guessed")?;
        row(out, "facing", format!("{}, from {}", self.facing, self.facing_clue))?;
        let pose = self.stance.map_or("the rest pose".into(), |clip| self.describe_clip(clip));
        let [wide, high, long] = self.size;
        row(out, "size", format!("{wide:.3} wide, {high:.3} high, {long:.3} long, in {pose}"))?;
        for &RoleReport { role, clip, root_motion } in &self.roles {
            let mut text = clip.map_or("made up".into(), |clip| self.describe_clip(clip));
            if root_motion > 0.0 {
                text += &format!(", less {root_motion:.3} of root motion");
            }
            row(out, role, text)?;
        }
        let stride = self.stride.map(|stride| format!("{stride:.3} a loop of the walk"));
        row(out, "stride", list(stride))?;
        let wheel = |Wheel { name, steers }: &Wheel| {
            format!("{name:?}{}", if *steers { " (steers)" } else { "" })
        };
        row(out, "wheels", list(self.wheels.iter().map(wheel)))?;
        row(out, "face", list(self.face.iter().map(|name| format!("{name:?}"))))
    }
}

/// Writes one indented line of the report, with `name` padded to a column.
fn row(out: &mut fmt::Formatter<'_>, name: &str, value: impl fmt::Display) -> fmt::Result {
    writeln!(out, "  {name:<10} {value}")
}

/// Joins `items` with commas, or returns "none".
fn list(items: impl IntoIterator<Item = String>) -> String {
    items.into_iter().reduce(|all, item| format!("{all}, {item}")).unwrap_or("none".into())
}
