//! What the hands feel.

use onigokko_engine::present::{Presenter, Pulse};
use onigokko_sim::Events;
use onigokko_sim::behaviour::ball::Hit;
use onigokko_sim::behaviour::bell::Attack;
use onigokko_sim::behaviour::blows::{Parried, Smashed};
use onigokko_sim::behaviour::cargo::{Caught, Delivered, Lent, Spilled};
use onigokko_sim::behaviour::flame::LanternOut;
use onigokko_sim::behaviour::health::Defeated;
use onigokko_sim::behaviour::hurl::FireballCaught;
use onigokko_sim::behaviour::shield::{Blocked, Shattered};
use onigokko_sim::behaviour::spirit::Blast;
use onigokko_sim::behaviour::stomp::Stomped;
use onigokko_sim::behaviour::thrower::{Empty, Swapped, Thrown};
use onigokko_sim::night::{Began, CharmTaken};

pub struct Pulses;

impl Presenter for Pulses {
    fn pulse(&self, events: &Events) -> Option<Pulse> {
        let (main, other, both) = (Pulse::MAIN, Pulse::OTHER, Pulse::BOTH);
        let pulses = [
            (events.any::<Empty>(), Pulse::CLICK),
            (events.any::<Thrown>(), Pulse::new(main, 0.25, 30)),
            (events.any::<Blocked>(), Pulse::new(main, 0.3, 20)),
            (events.any::<Hit>(), Pulse::new(main, 0.4, 50)),
            (events.any::<Defeated>() || events.any::<Shattered>(), Pulse::new(main, 0.6, 90)),
            (events.of().any(|it: Hit| it.head), Pulse::new(main, 0.75, 70)),
            (events.any::<FireballCaught>(), Pulse::new(main, 0.9, 140)),
            (events.any::<Parried>(), Pulse::new(other, 1.0, 160)),
            (events.any::<Swapped>() || events.any::<CharmTaken>(), Pulse::CLICK),
            (events.any::<Attack>(), Pulse::new(other, 0.4, 80)),
            (events.any::<Caught>() || events.any::<Lent>(), Pulse::new(other, 0.3, 40)),
            (events.any::<Spilled>(), Pulse::new(other, 0.5, 150)),
            (events.any::<Smashed>() || events.any::<Stomped>(), Pulse::new(both, 0.3, 90)),
            (events.any::<Delivered>() || events.any::<Began>(), Pulse::new(both, 0.45, 160)),
            (events.any::<Blast>() || events.any::<LanternOut>(), Pulse::new(both, 0.65, 140)),
        ];
        pulses
            .into_iter()
            .filter_map(|(happened, pulse)| happened.then_some(pulse))
            .reduce(Pulse::join)
    }
}
