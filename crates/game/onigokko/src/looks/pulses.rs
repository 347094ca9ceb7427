//! The haptic pulses that events send to the controllers.

use onigokko_engine::present::{Presenter, Pulse};
use onigokko_sim::Events;
use onigokko_sim::behaviour::altar::Dedicated;
use onigokko_sim::behaviour::ball::Hit;
use onigokko_sim::behaviour::barrage::Erupted;
use onigokko_sim::behaviour::bell::Attack;
use onigokko_sim::behaviour::blows::{Parried, Smashed};
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Spilled};
use onigokko_sim::behaviour::flame::LanternOut;
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::hurl::FireballCaught;
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::Blast;
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::behaviour::stunt::Stunt;
use onigokko_sim::behaviour::thrower::{Empty, Swapped, Thrown};
use onigokko_sim::night::{Began, CharmTaken};

pub struct Pulses;

impl Presenter for Pulses {
    /// Combines the haptic pulses of all of this tick's events into one.
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        // Each pulse has a hand, a strength from 0 to 1, and a duration in milliseconds.
        let pulses = [
            (events.any::<Empty>(), Pulse::CLICK),
            (events.any::<Thrown>(), Pulse::new(Pulse::MAIN, 0.25, 30)),
            (events.any::<Blocked>(), Pulse::new(Pulse::MAIN, 0.3, 20)),
            (events.any::<Hit>(), Pulse::new(Pulse::MAIN, 0.4, 50)),
            (
                events.any::<Defeated>() || events.any::<Shattered>(),
                Pulse::new(Pulse::MAIN, 0.6, 90),
            ),
            (events.of().any(|hit: Hit| hit.head), Pulse::new(Pulse::MAIN, 0.75, 70)),
            (events.any::<FireballCaught>(), Pulse::new(Pulse::MAIN, 0.9, 140)),
            (events.any::<Parried>(), Pulse::new(Pulse::OTHER, 1.0, 160)),
            (events.any::<Swapped>() || events.any::<CharmTaken>(), Pulse::CLICK),
            (events.any::<Attack>(), Pulse::new(Pulse::OTHER, 0.4, 80)),
            (events.any::<Stunt>(), Pulse::new(Pulse::OTHER, 0.45, 70)),
            (events.any::<Erupted>(), Pulse::new(Pulse::BOTH, 0.25, 60)),
            (events.any::<Caught>() || events.any::<Lent>(), Pulse::new(Pulse::OTHER, 0.3, 40)),
            (events.any::<Spilled>(), Pulse::new(Pulse::OTHER, 0.5, 150)),
            (events.any::<Smashed>() || events.any::<Stomped>(), Pulse::new(Pulse::BOTH, 0.3, 90)),
            (
                events.any::<Delivered>() || events.any::<Dedicated>() || events.any::<Began>(),
                Pulse::new(Pulse::BOTH, 0.45, 160),
            ),
            (
                events.any::<Blast>() || events.any::<LanternOut>(),
                Pulse::new(Pulse::BOTH, 0.65, 140),
            ),
        ];
        pulses
            .into_iter()
            .filter_map(|(happened, pulse)| happened.then_some(pulse))
            .reduce(Pulse::join)
    }
}
