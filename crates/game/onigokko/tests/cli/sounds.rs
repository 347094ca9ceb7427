//! Tests a scene's own sound files, in a run that has no audio output.

use std::fs::File;
use std::io::Write;

use crate::program::Folder;

/// Half an hour of silence at 48 kHz, in a sparse file.
fn write_long_wav(file: &mut File) {
    const SAMPLES: u32 = 30 * 60 * 48_000;
    let format = [1 | 1 << 16, 48_000, 48_000, 1 | 8 << 16].map(u32::to_le_bytes).concat();
    let riff = [&b"RIFF"[..], &(SAMPLES + 36).to_le_bytes(), b"WAVEfmt \x10\0\0\0", &format];
    file.write_all(&[&riff.concat()[..], b"data", &SAMPLES.to_le_bytes()].concat()).unwrap();
    file.set_len(u64::from(SAMPLES) + 44).unwrap();
}

#[test]
fn a_scene_may_have_eight_hours_of_sound_and_no_more() {
    // Each spelling of the path counts as a sound of its own.
    let scene = |count: usize| {
        let entity =
            |number| format!("{{ kind = 'group', sound = '{}long.wav' }},\n", "./".repeat(number));
        format!("entity = [\n{}]", String::from_iter((0..count).map(entity))).into_bytes()
    };
    let folder = Folder::with(&[("full.toml", &scene(16)), ("over.toml", &scene(17))]);
    write_long_wav(&mut File::create(folder.path("long.wav")).unwrap());

    // Decoded, those samples would need 2.6 GiB.
    #[cfg(target_os = "linux")]
    {
        let capped =
            format!("ulimit -v 1000000; exec '{}' sim full.toml", env!("CARGO_BIN_EXE_onigokko"));
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &capped]).current_dir(folder.path(""));
        crate::program::checked(shell.output().unwrap(), 0);
    }
    let said = folder.ends_with(2, &["sim", "over.toml"]);
    assert!(said.contains("over.toml:18:") && said.contains("8 hours"), "{said}");
}
