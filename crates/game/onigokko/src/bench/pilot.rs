//! The programs that stand in for the player in a benchmark.

use glam::Vec2;
use onigokko_bot::Bot;
use onigokko_sim::behaviour::follow::Follow;
use onigokko_sim::{Command, Input, NewGame, Pose, Sim, TICKS_PER_SECOND, night};

/// A night that the bot has neither won nor lost is cut off after 30 minutes.
pub const MAX_NIGHT_TICKS: usize = 30 * 60 * TICKS_PER_SECOND as usize;
const TICKS_BETWEEN_TURNS: u64 = 180;

/// The bot, as it plays a night in every benchmark.
pub struct NightPilot {
    bot: Bot,
    /// The command that starts an endless game. It is sent once, with the first input.
    begin: Option<Command>,
}

impl NightPilot {
    /// With `endless`, the bot plays the night's endless mode.
    pub fn new(endless: bool) -> Self {
        let begin = endless.then(|| Command::Begin(NewGame { endless, ..NewGame::default() }));
        Self { bot: Bot::new(0, Default::default()), begin }
    }

    /// The input for the next tick.
    pub fn input(&mut self, sim: &Sim) -> Input {
        let mut input = self.bot.input(sim);
        input.commands.extend(self.begin.take());
        input
    }
}

/// Whether the scene is a night, and that night is neither won nor lost yet.
pub fn is_night_running(sim: &Sim) -> bool {
    night::progress_and_rules(sim).is_some_and(|(night, _)| !night.stage.is_over())
}

pub fn count_oni(sim: &Sim) -> usize {
    sim.world().query::<&Follow>().iter().len()
}

/// The next input of a player who walks forward, and turns by a different angle every two seconds.
pub fn strolling_input(sim: &Sim) -> Input {
    // `turns` counts the turns so far, and wraps at 1000 so that its square stays exact. Squaring
    // it gives an irregular sequence of headings, with no random generator.
    let turns = (sim.tick() / TICKS_BETWEEN_TURNS % 1000) as f32;
    let mut input = Input::default();
    input.head = Pose::new(input.head.pos, turns * turns * 0.37, 0.0);
    input.controls.walk = Vec2::Y;
    input
}
