//! From the world to a draw list. It reads the simulation and never writes it.

mod cast;
mod debug;
mod effects;
mod figures;
mod front;
mod glows;
mod hands;
mod ink;
mod lessons;
mod letters;
mod marks;
mod palette;
mod panels;
mod posture;
mod props;
mod sky;
mod surfaces;
mod tally;
mod timings;
mod ui;
mod warnings;

use std::sync::{Arc, LazyLock};

use cast::Cast;
pub use effects::Effects;
pub use front::{Front, Notice};
use glam::Vec4;
pub use hands::HandPose;
use ink::Ink;
use onigokko_render::{Assets, DrawList, Fov, OverlayVertex, Veil, View};
use onigokko_sim::scene::Blueprint;
use onigokko_sim::{DT, Id, Pose, Previous, Scene, Sim};
use palette::linear;
use props::Props;
pub use props::prepare_props;
pub use timings::Cost;
use ui::Ui;

use crate::anchor::Anchor;
use crate::failure::Result;
use crate::input::prompts::{Device, Prompts};
use crate::load::StagedScene;
use crate::menu::Page;
use crate::store::Settings;

const FLAT_FIELD_OF_VIEW_DEGREES: f32 = 70.0;
/// The tint of being hurt swells and fades once in this time, so it never flashes.
const HURT_SECONDS: f32 = 0.8;
const HURT_TINT: Vec4 = Vec4::new(0.2, 0.004, 0.004, 0.4);

/// The player's head and hands as late as they are known, in the play space. Never interpolated.
pub struct Viewer {
    pub head: Pose,
    /// The hand that rings, and the hand that throws.
    pub hands: [Option<HandPose>; 2],
    pub is_left_handed: bool,
    pub is_one_handed: bool,
    /// The real room shows in place of the sky and the ground.
    pub passthrough: bool,
    /// The picture fills the player's view, so it needs the comfort vignette.
    pub immersed: bool,
    pub reticle: bool,
    /// How far the frame is from the tick before the last to the last.
    pub blend: f32,
    pub world_from_play: Pose,
    /// False for a free camera, which is not blinded or hurt when the player is.
    pub is_the_player: bool,
    pub caption: Option<String>,
    pub prompts: Arc<Prompts>,
    /// The score to beat, where scores are kept.
    pub best: Option<u32>,
}

impl Viewer {
    /// The player at the last tick, in a flat picture with no hands.
    pub fn player(sim: &Sim) -> Self {
        static PROMPTS: LazyLock<Arc<Prompts>> =
            LazyLock::new(|| Prompts::new(Device::Gamepad, &Settings::default()).into());
        let player = sim.world().player();
        Self {
            head: player.play_from_head,
            hands: [None; 2],
            immersed: false,
            reticle: false,
            blend: 1.0,
            world_from_play: player.world_from_play,
            is_the_player: true,
            caption: None,
            is_left_handed: false,
            is_one_handed: false,
            passthrough: false,
            prompts: Arc::clone(&PROMPTS),
            best: None,
        }
    }
}

pub struct Presenter {
    pub debug: bool,
    cast: Cast,
    props: Props,
    ui: Ui,
    timings: timings::Timings,
    notice_anchor: Anchor,
    herald: tally::Herald,
    /// Glows wait here, to be drawn over the panels and boards.
    inked: Vec<OverlayVertex>,
    list: DrawList,
}

/// The world at the moment that a frame shows.
#[derive(Clone, Copy)]
struct Moment<'a> {
    sim: &'a Sim,
    effects: &'a Effects,
    /// How far it is from the tick before the last to the last.
    blend: f32,
    world_from_play: Pose,
    head: Pose,
    immersed: bool,
}

impl<'a> Moment<'a> {
    fn pose(&self, id: Id) -> Pose {
        self.between(self.sim.world().get(id).as_ref(), self.sim.world().pose(id))
    }

    /// A tick's turn is too small to need a true arc.
    fn between(&self, previous: Option<&Previous>, now: Pose) -> Pose {
        previous.map_or(now, |Previous(before)| Pose {
            pos: before.pos.lerp(now.pos, self.blend),
            rot: before.rot.lerp(now.rot, self.blend),
        })
    }

    fn blueprints(self, ids: &[Id]) -> impl Iterator<Item = (Id, &'a Blueprint)> {
        ids.iter().filter_map(move |&id| Some((id, self.sim.blueprint(id)?)))
    }

    /// Unlike `head`, it is not the watcher's when the camera is free.
    fn player_head(&self) -> Pose {
        world_from_play(self.sim, self.blend) * self.sim.world().player().play_from_head
    }

    /// Seconds since the run began.
    fn clock(&self) -> f32 {
        self.seconds(self.sim.tick() as u32)
    }

    /// The seconds since something that is `ticks` old at the last tick.
    fn seconds(&self, ticks: u32) -> f32 {
        (ticks as f32 - 1.0 + self.blend).max(0.0) * DT
    }
}

impl Presenter {
    pub fn new(assets: &mut dyn Assets, stage: &StagedScene, debug: bool) -> Result<Self> {
        Ok(Self {
            debug,
            props: Props::new(assets)?,
            cast: Cast::new(assets, stage)?,
            ui: Ui::new(),
            timings: timings::Timings::default(),
            notice_anchor: Anchor::default(),
            herald: tally::Herald::default(),
            inked: room_for_ink(),
            list: DrawList {
                overlay: room_for_ink(),
                on_top: room_for_ink(),
                ..DrawList::default()
            },
        })
    }

    pub fn shows(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.cast.scene, scene)
    }

    pub fn change_stage(&mut self, assets: &mut dyn Assets, stage: &StagedScene) -> Result<()> {
        if !self.shows(&stage.scene) {
            std::mem::replace(&mut self.cast, Cast::new(assets, stage)?).dismiss(assets);
        }
        Ok(())
    }

    pub fn note_frame(&mut self, cost: Cost) {
        self.timings.push(cost);
    }

    pub fn compose(
        &mut self,
        assets: &mut dyn Assets,
        sim: &Sim,
        effects: &Effects,
        viewer: &Viewer,
        front: Front<'_>,
    ) -> Result<&DrawList> {
        let (list, ui) = (&mut self.list, &mut self.ui);
        let &Viewer { blend, world_from_play, .. } = viewer;
        let head = world_from_play * viewer.head;
        let moment =
            Moment { sim, effects, blend, world_from_play, head, immersed: viewer.immersed };
        list.clear();
        (list.atmosphere, list.seconds, list.passthrough) =
            (sky::atmosphere(moment), moment.clock(), viewer.passthrough);
        let lettered = figures::draw(moment, &self.cast, list);
        self.props.draw(moment, viewer, list);

        let mut ink = Ink::new(&mut self.inked, head);
        ui.begin();
        tally::draw_boards(moment, &lettered, ui);
        panels::draw(moment, viewer, &lettered, ui);
        warnings::draw(moment, &mut ink);
        glows::draw(moment, &mut ink);
        effects.draw(moment, &mut ink, front.menu.is_none().then_some(ui));
        if viewer.is_the_player {
            list.veil = veil(moment, viewer);
        }
        if viewer.is_the_player && front.menu.is_none() {
            hands::draw_ball(moment, viewer, &mut ink, ui);
            warnings::point_beyond_the_view(moment, ui);
            self.herald.draw(moment, viewer, ui);
            if self.herald.is_silent() {
                lessons::draw(moment, &viewer.prompts, ui);
            }
        }

        let menu = front.menu.map(|(menu, _)| menu);
        if let Some((menu, footer)) = front.menu {
            front::menu(menu, footer, world_from_play, ui);
            if menu.open().0 == Page::Title {
                self.props.draw_mask(world_from_play * menu.play_from_face, moment.clock(), list);
            }
        }
        match front.notice {
            Some(notice) => {
                let place = menu
                    .map_or(self.notice_anchor.place(viewer.head, viewer.immersed), |menu| {
                        menu.play_from_face
                    });
                front::notice(notice, world_from_play * place, menu.is_some(), ui);
            }
            None => self.notice_anchor = Anchor::default(),
        }
        viewer.caption.iter().for_each(|caption| front::caption(caption, head, ui));
        if self.debug {
            debug::draw_world(moment, &mut Ink::new(&mut list.on_top, head));
            self.timings.draw(moment, ui);
        }
        ui.finish(assets, list)?;
        list.overlay.append(&mut self.inked);
        hands::draw_pointers(moment, viewer, menu, list);
        Ok(list)
    }
}

/// More than the busiest night takes. Pages that are never written cost nothing.
fn room_for_ink() -> Vec<OverlayVertex> {
    Vec::with_capacity(1 << 16)
}

/// The play space's place in the world, between the last two ticks.
pub fn world_from_play(sim: &Sim, blend: f32) -> Pose {
    let player = sim.world().player();
    player.previous_world_from_play.lerp(player.world_from_play, blend)
}

/// The view from `eye` for a window or a picture.
pub fn flat_view(eye: Pose, size: [u32; 2]) -> View {
    View {
        position: eye.pos,
        rotation: eye.rot,
        fov: Fov::symmetric(FLAT_FIELD_OF_VIEW_DEGREES.to_radians(), size),
    }
}

fn veil(moment: Moment<'_>, viewer: &Viewer) -> Veil {
    let player = moment.sim.world().player();
    let since_hurt = moment.seconds(player.ticks_since_hurt) / HURT_SECONDS;
    let hurt = (since_hurt * 6.0).min(1.0) * (1.0 - since_hurt).max(0.0);
    Veil {
        fade: player.fade,
        vignette: if viewer.immersed { player.vignette } else { 0.0 },
        tint: HURT_TINT * hurt,
    }
}
