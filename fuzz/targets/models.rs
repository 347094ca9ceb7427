//! Loads a model, and does all that the game does with one short of drawing it.
#![no_main]

use libfuzzer_sys::fuzz_target;
use onigokko_fuzz::{glb, mutate_with, seeds};
use onigokko_model::{Purpose, Rig, Roles};

/// A larger mesh is only loaded: posing it is slow, and no different.
const MOST_VERTICES: usize = 20_000;

mutate_with!(glb::mutate);

fuzz_target!(init: seeds::plant("models", seeds::files("glb")), |bytes: &[u8]| {
    // Any file that the model names has the model's own bytes.
    let Ok(mut model) = onigokko_model::load(bytes, &mut |_| Ok(bytes.to_vec())) else { return };
    let (mesh, joints) = (&model.mesh, model.skeleton.joint_count());
    assert!(mesh.indices.iter().all(|&index| (index as usize) < mesh.vertices.len()));
    assert!(mesh.vertices.iter().flat_map(|it| it.joints).all(|it| usize::from(it) < joints));
    if mesh.vertices.len() > MOST_VERTICES {
        return;
    }

    model.settle(&Roles::default());
    assert!(model.bounds().iter().all(|corner| corner.is_finite()));
    let (vehicle, _) = Rig::new(&model, &Purpose::Vehicle.into());
    if let Some(wheels) = &vehicle.wheels {
        let no_lean = Default::default();
        wheels.pose(3.0, 0.4, no_lean).for_each(drop);
    }
    let (_, rigged) = Rig::new(&model, &Purpose::Character.into());
    for (number, clip) in rigged.clips.iter().enumerate() {
        assert!(clip.seconds.is_finite() && clip.seconds >= 0.0);
        rigged.pose(number, clip.seconds);
        rigged.morph_weights(Some((number, 0.3)));
    }
    rigged.points((!rigged.clips.is_empty()).then_some((0, 0.3)));
});
