//! Converts a game's clip roles to the types of the model crate, which does not know the simulation.

use onigokko_model::{Attack, Lean, Roles};
use onigokko_world::TypeRegistry;
use onigokko_world::scene::{self, AttackRoles};

/// Lists the animation roles of `game`. A role is the purpose for which a model's clip is played,
/// such as idle or walk. The list has the standard roles, plus the roles in each `AttackRoles` that
/// the game has registered.
///
/// Each `AttackRoles` is copied field by field into the model crate's equivalent type, because that
/// crate does not depend on the simulation.
pub fn clip_roles(game: &TypeRegistry) -> Roles {
    let lean = |scene::Lean { forward, right, lift }| Lean { forward, right, lift };
    let attack = |&AttackRoles { lead_in, blow, blow_stems, poised, impact }| Attack {
        lead_in,
        blow,
        blow_stems,
        poised: lean(poised),
        impact: lean(impact),
    };
    Roles::with_attacks(game.attacks().iter().map(attack))
}

#[cfg(test)]
mod tests {
    use onigokko_world::{Registry, Sandbox, Scene};

    use super::*;

    #[test]
    fn a_scene_and_a_rig_have_the_same_roles_including_the_games() {
        let parse = |game: &Registry| {
            let text = b"entity = { kind = 'sign', clips = { spit = false } }";
            Scene::parse_with("it", text, &mut |_| Ok(None), game)
        };
        let mut game = Registry::of::<Sandbox>();
        assert!(parse(&game).unwrap_err().to_string().contains("unknown key `spit`"));

        let upright = scene::Lean { forward: 0.0, right: 0.0, lift: 0.0 };
        game.attack_roles(AttackRoles {
            lead_in: "inhale",
            blow: "spit",
            blow_stems: &["spit"],
            poised: upright,
            impact: upright,
        });
        parse(&game).unwrap();
        let roles = clip_roles(&game);
        assert!(roles.all().map(|role| roles.name(role)).eq(game.clip_roles()));
    }
}
