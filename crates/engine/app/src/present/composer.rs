//! Puts a frame's draw list together.

use std::sync::Arc;

use glam::Vec4;
use onigokko_render::{Assets, DrawList, OverlayVertex, ScreenFade, Sight, View};
use onigokko_world::{Scene, Sim};

use super::effects::Effects;
use super::front::{self, Overlays};
use super::line_batch::{LineBatch, room_for_a_frame};
use super::looks::Looks;
use super::moment::Moment;
use super::presenter::Frame;
use super::props::Props;
use super::scene_models::SceneModels;
use super::styles::Styles;
use super::timings::{self, Cost};
use super::ui::Ui;
use super::viewer::Viewer;
use super::{debug, figures, hands, panels, sky};
use crate::assets::loaded::LoadedScene;
use crate::failure::Result;
use crate::ui::Page;
use crate::ui::anchor::Anchor;

/// The tint of being hurt swells and fades once in this time, so it never flashes.
const HURT_SECONDS: f32 = 0.8;
const HURT_TINT: Vec4 = Vec4::new(0.2, 0.004, 0.004, 0.4);

pub struct Composer {
    pub debug: bool,
    /// Another frame will soon follow each.
    pub is_live: bool,
    looks: &'static Looks,
    styles: Styles,
    models: SceneModels,
    props: Props,
    ui: Ui,
    timings: timings::Timings,
    notice_anchor: Anchor,
    banner: Option<(u32, Anchor)>,
    /// Glows wait here, to be drawn over the panels and boards.
    glows: Vec<OverlayVertex>,
    list: DrawList,
}

impl Composer {
    pub fn new(
        looks: &'static Looks,
        assets: &mut dyn Assets,
        loaded: &LoadedScene,
        debug: bool,
    ) -> Result<Self> {
        Ok(Self {
            debug,
            is_live: false,
            looks,
            styles: Styles::default(),
            props: Props::new(looks.props.prepared(&looks.models)?, assets)?,
            models: SceneModels::new(assets, loaded)?,
            ui: Ui::new(),
            timings: timings::Timings::default(),
            notice_anchor: Anchor::default(),
            banner: None,
            glows: room_for_a_frame(),
            list: DrawList {
                overlay: room_for_a_frame(),
                on_top: room_for_a_frame(),
                ..DrawList::default()
            },
        })
    }

    pub fn shows(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.models.scene, scene)
    }

    pub fn change_scene(&mut self, assets: &mut dyn Assets, loaded: &LoadedScene) -> Result<()> {
        if !self.shows(&loaded.scene) {
            std::mem::replace(&mut self.models, SceneModels::new(assets, loaded)?).remove(assets);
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
        views: &[View],
        front: Overlays<'_>,
    ) -> Result<&DrawList> {
        let (list, ui) = (&mut self.list, &mut self.ui);
        let moment @ Moment { head, world_from_play, .. } = Moment::new(sim, viewer);
        let (presenters, menu) = (&self.looks.presenters, front.menu.map(|(menu, _)| menu));
        list.clear();
        let sky = sky::atmosphere(sim.scene().sky);
        (list.atmosphere, list.seconds, list.passthrough) =
            (self.models.air.map_or(sky, |it| it.over(sky)), moment.clock(), viewer.passthrough);
        self.styles.clear();
        effects.style(moment, &mut self.styles);
        presenters.iter().for_each(|it| it.style(moment, &mut self.styles));
        let sight = Sight::new(views);
        let lettered = figures::draw(moment, &sight, &self.models, &self.styles, list);
        self.props.draw_hands(viewer, self.styles.hands_closed, list);

        // A picture must be whole, and so must a menu.
        ui.begin(sight, self.is_live && menu.is_none() && front.notice.is_none());
        let (lines, props, banner) =
            (LineBatch::new(&mut self.glows, head), &self.props, &mut self.banner);
        let mut frame =
            Frame { moment, viewer, effects, list, lines, ui, props, banner, has_a_banner: false };
        presenters.iter().for_each(|it| it.draw(&mut frame));
        panels::draw(moment, viewer, &lettered, frame.ui);
        effects.draw(
            moment,
            &mut frame.lines,
            menu.is_none().then_some(frame.ui),
            viewer.prompts.messages,
        );
        if viewer.is_the_player {
            frame.list.screen_fade = screen_fade(moment, viewer);
        }
        if viewer.is_the_player && menu.is_none() {
            presenters.iter().for_each(|it| it.draw_hud(&mut frame));
            frame.banner.take_if(|_| !frame.has_a_banner);
        }
        let menu_top = front.menu.map(|(menu, footer)| {
            let top = front::menu(menu, footer, viewer.prompts.messages, world_from_play, frame.ui);
            for presenter in presenters.iter().filter(|_| menu.open().0 == Page::Title) {
                presenter.draw_title(&mut frame, world_from_play * menu.play_from_face);
            }
            top
        });
        match front.notice {
            Some(notice) => {
                let place = menu
                    .map_or(self.notice_anchor.place(viewer.head, viewer.immersed), |menu| {
                        menu.play_from_face
                    });
                front::notice(notice, world_from_play * place, menu_top, ui);
            }
            None => self.notice_anchor = Anchor::default(),
        }
        viewer.caption.iter().for_each(|caption| front::caption(caption, head, ui));
        if self.debug {
            let mut lines = LineBatch::new(&mut list.on_top, head);
            debug::draw_world(moment, &mut lines);
            presenters.iter().for_each(|it| it.draw_debug(moment, &mut lines));
            self.timings.draw(moment, ui);
        }
        ui.finish(assets, list)?;
        list.overlay.append(&mut self.glows);
        hands::draw_pointers(moment, viewer, menu, list);
        Ok(list)
    }
}

fn screen_fade(moment: Moment<'_>, viewer: &Viewer) -> ScreenFade {
    let player = moment.sim.world().player();
    let since_hurt = moment.seconds(player.ticks_since_hurt) / HURT_SECONDS;
    let hurt = (since_hurt * 6.0).min(1.0) * (1.0 - since_hurt).max(0.0);
    ScreenFade {
        fade: player.fade,
        vignette: if viewer.immersed { player.vignette } else { 0.0 },
        tint: HURT_TINT * hurt,
    }
}
