//! The bots that take any seat that no person has. Their input is recorded like a person's.

use onigokko_world::{Input, Sim};

use crate::app::{App, GuestSource, InputSource};

/// Each bot is started when it is first needed, and afresh for each new game.
#[derive(Default)]
pub struct StandIns {
    /// Whether no person has the player's seat.
    pub is_player_absent: bool,
    /// Whether a bot or a recording has had that seat at any time in the current game.
    pub has_played_for_the_player: bool,
    player: Option<InputSource>,
    guest: Option<GuestSource>,
    /// The age of the game at the last tick, to notice when another starts.
    game_age: u64,
}

impl StandIns {
    /// Completes the `input` for the next tick of `sim`.
    pub fn fill_empty_seats(&mut self, app: &App, sim: &Sim, input: &mut Input) {
        if sim.age() < self.game_age {
            self.player = None;
            self.guest = None;
            self.has_played_for_the_player = false;
        }
        self.game_age = sim.age();

        if self.is_player_absent {
            self.has_played_for_the_player = true;
            let bot = self.player.get_or_insert_with(|| app.demo_player(sim.seed()));
            *input = Input {
                guest: input.guest,
                commands: std::mem::take(&mut input.commands),
                ..bot(sim)
            };
        }
        if input.guest.is_none()
            && let Some(start) = app.guest_bot
        {
            input.guest = self.guest.get_or_insert_with(|| start(sim.seed()))(sim);
        }
    }
}
