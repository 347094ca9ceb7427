//! Writes a recording as a script that gives the same run.

use onigokko_sim::scene::{Measured, Origin};
use onigokko_sim::{Command, Fresh, Hand, Input, Movement, Pose, Sim, Turning, seconds_at};

use crate::{Line, Recording, json, recording};

/// Gives the script, and the files that it needs beside it, each named after `stem`. `end` is the
/// run's last state, which the script expects.
pub fn from_recording(
    recording: &Recording,
    end: &Sim,
    stem: &str,
) -> (String, Vec<(String, Vec<u8>)>) {
    let mut files = Vec::new();
    let mut script = format!("version = 1\nseconds = {:?}\n", seconds_at(recording.last_tick));
    if recording.first_tick > 0 {
        let name = format!("{stem}.start.onirec");
        script += &format!("start = {}\n", quoted(&name));
        files.push((name, recording::beginning(&recording.start())));
    }
    let mut scene = |Origin { text, models, .. }: &Origin| {
        let name = format!("{stem}.scene{}.toml", files.len() + 1);
        let keys = format!(
            "scene = {}\nmeasurements = [\n{}]\n",
            quoted(&name),
            models.iter().map(measurement).collect::<String>()
        );
        files.push((name, text.clone().into_bytes()));
        keys
    };
    if recording.first_tick == 0 {
        script += &format!("seed = {}\n{}", recording.seed, scene(&recording.scene.origin));
    }

    let mut before = keys(&Input::default());
    for (tick, input) in &recording.inputs.0 {
        let now = keys(input);
        let mut entries: Vec<_> = input.commands.iter().map(|it| command(it, &mut scene)).collect();
        let changed = now
            .iter()
            .zip(&before)
            .filter(|(now, before)| now != before)
            .map(|(line, _)| line.as_str());
        entries.push(changed.chain(input.interrupted.then_some("interrupted = true\n")).collect());
        for entry in entries.iter().filter(|entry| !entry.is_empty()) {
            script += &format!("\n[[input]]\nat = {:.4}\n{entry}", seconds_at(*tick));
        }
        before = now;
    }

    script += "\n# Where the recorded run ended. Change these to what should have happened.\n";
    let line = Line::new(end, &[]);
    let is_unique = |name: &str| {
        end.entities().filter(|(_, it)| it.name == name || it.kind == name).count() == 1
    };
    for entity in line.entities.iter().filter(|entity| is_unique(entity.name)) {
        script += &format!(
            "\n[[expect]]\nentity = {}\npos = {:.3}\nstate = \"{}\"\n",
            quoted(entity.name),
            entity.pos,
            entity.state.name()
        );
    }
    (script, files)
}

/// `{:?}` writes the shortest digits that read back to the same bits.
fn keys(input: &Input) -> [String; 13] {
    let pose = |Pose { pos, rot }: Pose| {
        format!("pos = {:?}, quat = {:?}", pos.to_array(), rot.to_array())
    };
    let hand = |hand: Option<Hand>| {
        hand.map_or("false".into(), |hand| {
            format!("{{ {}, velocity = {:?} }}", pose(hand.pose), hand.velocity.to_array())
        })
    };
    let (controls, buttons) = (input.controls, input.controls.buttons);
    [
        format!("head = {{ {} }}\n", pose(input.head)),
        format!("tracked = {}\n", input.tracked),
        format!("left = {}\n", hand(input.left)),
        format!("right = {}\n", hand(input.right)),
        format!("drive = {:?}\n", controls.drive.to_array()),
        format!("walk = {:?}\n", controls.walk.to_array()),
        format!("turn = {:?}\n", controls.turn),
        format!("jump = {}\n", buttons.jump),
        format!("attack = {}\n", buttons.attack),
        format!("throw = {}\n", buttons.throw),
        format!("recall = {}\n", buttons.recall),
        format!("aim = \"{}\"\n", if input.aim_with_head { "head" } else { "hand" }),
        format!("pointing = {}\n", input.pointing),
    ]
}

fn command(command: &Command, scene: &mut impl FnMut(&Origin) -> String) -> String {
    match command {
        Command::Comfort(comfort) => format!(
            "turning = \"{}\"\nmovement = \"{}\"\nvignette = {}\n",
            if comfort.turning == Turning::Smooth { "smooth" } else { "snap" },
            if comfort.movement == Movement::Teleport { "teleport" } else { "walk" },
            comfort.vignette,
        ),
        Command::Load(loaded) => scene(&loaded.origin),
        Command::AimHelp(on) => format!("aim_help = {on}\n"),
        Command::Begin(Fresh { seed, difficulty, endless }) => format!(
            "begin = {{ seed = {seed}, difficulty = \"{}\", endless = {endless} }}\n",
            difficulty.name()
        ),
        Command::Recentre => "recentre = true\n".into(),
    }
}

fn measurement(Measured { kind, model, measurements }: &Measured) -> String {
    let model =
        model.as_deref().map_or(String::new(), |model| format!("model = {}, ", quoted(model)));
    let [min, max] = measurements.bounds.map(|corner| corner.to_array());
    format!(
        "    {{ kind = {}, {model}name = {}, min = {min:?}, max = {max:?} }},\n",
        quoted(kind),
        quoted(&measurements.name)
    )
}

/// JSON's escapes are all TOML's too.
fn quoted(text: &str) -> String {
    json(&text)
}
