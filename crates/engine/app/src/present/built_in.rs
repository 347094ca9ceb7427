//! Sounds and haptics for the engine's own events, and what each seat may see.

use onigokko_audio::{Cue, Rank};
use onigokko_world::physics::{Contact, ContactPhase};
use onigokko_world::player::Hurt;
use onigokko_world::player::guest::SeenBy;
use onigokko_world::player::on_foot::Jumped;
use onigokko_world::player::panel::Pressed;
use onigokko_world::player::teleport::Teleported;
use onigokko_world::{Events, Sim};

use super::moment::Moment;
use super::presenter::Presenter;
use super::styles::Styles;
use crate::input::Pulse;
use crate::present::Soundscape;

pub const CLICK: Cue = Cue::new("click", -9.0, 3.0, Rank::Menu);
const JUMP: Cue = Cue::new("jump", -18.0, 2.0, Rank::Answer);
const TELEPORT: Cue = Cue::new("teleport", -17.0, 2.0, Rank::Answer);
const HURT: Cue = Cue::new("hurt", -3.0, 4.0, Rank::Signal);
const BUMP: Cue = Cue::new("bump", -15.0, 2.0, Rank::Texture);

pub struct BuiltIn;

impl Presenter for BuiltIn {
    /// Hides what only the other seat may see.
    fn style(&self, moment: Moment<'_>, styles: &mut Styles) {
        for (id, _) in moment.sim.world().all::<SeenBy>() {
            styles.of(id).is_hidden = !moment.shows(id);
        }
    }

    /// Plays the sounds of the engine's events. A key press, jump, teleport or injury is heard
    /// without a direction. A bump is heard at the point of each new contact.
    fn sounds(&self, sim: &Sim, sound: &mut Soundscape) {
        let events = sim.events();
        let player_sounds = [
            (events.any::<Pressed>(), CLICK),
            (events.any::<Jumped>(), JUMP),
            (events.any::<Teleported>(), TELEPORT),
            (events.any::<Hurt>(), HURT),
        ];
        for (happened, cue) in player_sounds {
            if happened {
                sound.play(cue, None, 1.0);
            }
        }

        for contact in events.of::<Contact>().filter(|contact| contact.phase == ContactPhase::Begin)
        {
            sound.play(BUMP, Some(contact.point), 1.0);
        }
    }

    /// A strong pulse in both hands when the player is hurt, or else a click when a key is pressed.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        if events.any::<Hurt>() {
            Some(Pulse::new(Pulse::BOTH, 0.8, 180))
        } else {
            events.any::<Pressed>().then_some(Pulse::CLICK)
        }
    }
}
