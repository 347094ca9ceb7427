//! Kinds. Each is only a preset: a scene can change all that one sets.

use glam::{Vec3, vec3};

use super::fit::Fit;
use super::{Blueprint, Color, Light, Look, Mover, Surface};
use crate::Pose;
use crate::behaviour::ball::{self, Nature};
use crate::behaviour::cargo::Lends;
use crate::behaviour::health::Health;
use crate::behaviour::spirit::{Reaction, Spirit};
use crate::player::panel::Panel;
use crate::space::Category::{self, Wall, Water};
use crate::space::{Mask, Motion, Shape};

#[derive(Clone)]
pub(super) struct Preset {
    pub blueprint: Blueprint,
    pub model: Option<&'static str>,
    pub fit: Fit,
    /// The body takes its extent from the fitted model, unless the scene gives a `size`.
    pub sized_by_model: bool,
    /// What does not block it, though its mover's default says so.
    pub passes: &'static [Category],
}

type Make = fn() -> Preset;

pub(super) const KINDS: [(&str, Make); 27] = [
    ("player", player),
    ("block", || solid(Category::Block, Vec3::ONE)),
    ("ramp", || solid(Category::Block, vec3(1.0, 0.5, 2.0)).shaped(Shape::Ramp)),
    ("wall", || solid(Wall, vec3(2.0, 1.0, 0.1)).made_of(Surface::Stone)),
    ("water", water),
    ("sign", || figure("sign", Category::Sign, vec3(0.7, 1.2, 0.12))),
    ("target", target),
    ("panel", panel),
    ("car", car),
    ("oni", oni),
    ("chaser", || spirit(Reaction::Chase, Color::RED)),
    ("scared", || spirit(Reaction::Flee, Color::BLUE)),
    ("walker", || wanderer("tanuki", Nature::Tanuki, &[])),
    ("flyer", || wanderer("crow", Nature::Crow, &[Water])),
    ("ghost", || wanderer("ghost", Nature::Ghost, &[Water, Wall])),
    ("table", || {
        scenery("table", Some(vec3(3.0, 0.9, 2.0))).with(|it| it.category = Category::Block)
    }),
    ("offering_box", || {
        scenery("offering_box", Some(vec3(1.0, 0.65, 0.6)))
            .with(|it| it.offering = Some(Default::default()))
    }),
    ("board", || scenery("board", Some(vec3(2.6, 2.6, 0.2))).with(|it| it.look.tally = true)),
    ("prop", || Preset { model: None, ..scenery("", None) }),
    ("torii", || scenery("torii", None)),
    ("path", || scenery("path", None)),
    ("hall", || scenery("hall", Some(vec3(6.0, 3.0, 4.0)))),
    ("fence", || scenery("fence", Some(vec3(2.0, 1.0, 0.1)))),
    ("lantern", lantern),
    ("pine", || scenery("pine", Some(vec3(0.4, 3.0, 0.4))).shaped(Shape::Cylinder)),
    ("sakura", || scenery("sakura", Some(vec3(0.4, 2.0, 0.4))).shaped(Shape::Cylinder)),
    ("rock", || scenery("rock", Some(vec3(0.7, 0.5, 0.7))).shaped(Shape::Cylinder)),
];

impl Preset {
    fn shaped(mut self, shape: Shape) -> Self {
        self.blueprint.shape = shape;
        self
    }

    fn made_of(mut self, surface: Surface) -> Self {
        self.blueprint.look.surface = surface;
        self
    }

    fn moved_by(mut self, mover: Mover) -> Self {
        self.blueprint.mover = Some(mover);
        self
    }

    fn with(mut self, change: impl FnOnce(&mut Blueprint)) -> Self {
        change(&mut self.blueprint);
        self
    }
}

fn solid(category: Category, size: Vec3) -> Preset {
    let blueprint = Blueprint {
        kind: String::new(),
        name: String::new(),
        pose: Pose::IDENTITY,
        count: 1,
        spread: None,
        stays: false,
        returns_after: None,
        shape: Shape::Box,
        size,
        motion: Some(Motion::Fixed),
        category,
        blocked_by: Mask::NONE,
        told_of: Mask::NONE,
        mover: None,
        health: None,
        thrower: None,
        bell: None,
        panel: None,
        quiver: None,
        blows: None,
        stomp: None,
        shield: None,
        flame: None,
        cargo: None,
        lends: None,
        offering: None,
        extensions: Vec::new(),
        look: Look { visible: true, shadow: true, ..Look::default() },
    };
    Preset { blueprint, model: None, fit: Fit::Inside, sized_by_model: false, passes: &[] }
}

fn figure(model: &'static str, category: Category, size: Vec3) -> Preset {
    Preset { model: Some(model), fit: Fit::Height, ..solid(category, size) }
}

/// A model at its own size, around a body of `size` or none.
fn scenery(model: &'static str, size: Option<Vec3>) -> Preset {
    let preset = Preset {
        fit: Fit::None,
        sized_by_model: size.is_none(),
        ..figure(model, Wall, size.unwrap_or(Vec3::ONE))
    };
    preset.with(|it| it.motion = size.map(|_| Motion::Fixed))
}

pub(super) fn player() -> Preset {
    let preset = solid(Category::Player, vec3(0.4, 1.7, 0.4)).shaped(Shape::Capsule);
    preset.moved_by(Mover::OnFoot(Default::default())).with(|it| {
        it.motion = Some(Motion::Kinematic);
        it.thrower = Some(Default::default());
        it.bell = Some(Default::default());
        it.stays = true;
        it.look.visible = false;
    })
}

/// What throwers throw. A scene does not list it.
pub(super) fn ball() -> Preset {
    let preset = solid(Category::Block, Vec3::splat(2.0 * ball::RADIUS));
    preset.shaped(Shape::Ball).made_of(Surface::Glow).with(|it| {
        it.count = 0;
        it.motion = None;
        it.look.color = Some(Color::GOLD);
        it.look.light =
            Some(Light { color: Color::GOLD, strength: 0.6, range: 2.5, height: ball::RADIUS });
    })
}

fn water() -> Preset {
    solid(Water, vec3(2.0, 0.01, 2.0)).made_of(Surface::Water).with(|it| it.look.shadow = false)
}

fn target() -> Preset {
    figure("target", Category::Target, vec3(0.5, 1.3, 0.12))
        .with(|it| it.health = Some(Health::BRITTLE))
}

fn panel() -> Preset {
    solid(Category::Sign, vec3(0.26, 0.22, 0.01)).with(|it| {
        it.motion = None;
        it.panel = Some(Panel::default());
        it.look.visible = false;
    })
}

fn car() -> Preset {
    let preset = figure("car", Category::Car, vec3(0.16, 0.14, 0.3));
    Preset { fit: Fit::Length, sized_by_model: true, ..preset }
        .moved_by(Mover::Drive(Default::default()))
}

fn oni() -> Preset {
    let preset = figure("oni", Category::Oni, vec3(1.0, 1.5, 1.0)).shaped(Shape::Capsule);
    preset
        .moved_by(Mover::Follow(Default::default()))
        .with(|it| it.health = Some(Health::default()))
}

fn spirit(reaction: Reaction, color: Color) -> Preset {
    let preset = figure("spirit", Category::Spirit, vec3(0.3, 0.35, 0.3)).shaped(Shape::Capsule);
    preset.moved_by(Mover::Spirit(Spirit::new(reaction))).with(|it| {
        it.look.color = Some(color);
        it.look.light = Some(Light { color, strength: 1.0, range: 3.0, height: 0.15 });
    })
}

fn wanderer(model: &'static str, nature: Nature, passes: &'static [Category]) -> Preset {
    let preset = Preset { passes, ..figure(model, Category::Wanderer, Vec3::splat(0.4)) };
    preset
        .shaped(Shape::Cylinder)
        .moved_by(Mover::Wander(Default::default()))
        .with(|it| it.lends = Some(Lends(nature)))
}

fn lantern() -> Preset {
    scenery("lantern", Some(vec3(0.5, 1.5, 0.5)))
        .shaped(Shape::Cylinder)
        .with(|it| it.look.light = Some(Light::default()))
        .with(|it| it.flame = Some(Default::default()))
}
