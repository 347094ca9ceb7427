//! A user's own model: described, drawn, fitted, and kept to its folder.

use std::fs;

use image::{Rgba, RgbaImage};
use onigokko_assets::MODELS;
use serde_json::{Value, json};

use crate::pictures::run_validated;
use crate::program::{Folder, checked};

/// The accessors of [`squares`]: corners, UVs, UVs at the image's far corner, a morph that makes a
/// square 3 wide, two times or weights, and green.
const FLOATS: [(&str, usize, &[f32]); 8] = [
    ("VEC3", 4, &[0., 0., 0., 1., 0., 0., 0., 1., 0., 1., 1., 0.]),
    ("VEC2", 4, &[0., 0.4, 0.4, 0.4, 0., 0., 0.4, 0.]),
    ("VEC2", 4, &[0.75; 8]),
    ("VEC3", 4, &[0., 0., 0., 2., 0., 0., 0., 0., 0., 2., 0., 0.]),
    ("SCALAR", 2, &[0., 1.]),
    ("VEC3", 4, &[0., 1., 0., 0., 1., 0., 0., 1., 0., 0., 1., 0.]),
    ("VEC3", 4, &[0.001; 12]),
    ("SCALAR", 36, &WEIGHTS),
];
/// Two keys for 18 morphs, of which only the last is at its full.
const WEIGHTS: [f32; 36] = {
    let mut weights = [0.1; 36];
    weights[17] = 1.0;
    weights[35] = 1.0;
    weights
};
/// The textures of [`squares`]: the texel that the UVs cover, and the other three.
const IMAGES: [[[u8; 4]; 2]; 4] = [
    [[255, 0, 0, 255], [0, 0, 255, 255]],
    [[255, 255, 255, 100]; 2],
    [[128, 218, 218, 255], [128, 38, 218, 255]],
    [[38, 128, 218, 255], [218, 128, 218, 255]],
];

/// A row of unit squares that face +Z, one of each material.
fn squares(materials: &[Value]) -> Value {
    let mut views = Vec::new();
    let mut accessors = Vec::new();
    let mut offset = 0;
    for (view, (kind, count, floats)) in FLOATS.into_iter().enumerate() {
        views.push(json!({ "buffer": 0, "byteOffset": offset, "byteLength": size_of_val(floats) }));
        accessors.push(
            json!({ "bufferView": view, "componentType": 5126, "count": count, "type": kind }),
        );
        offset += size_of_val(floats);
    }
    let each = |count, item: &dyn Fn(usize) -> Value| Value::from_iter((0..count).map(item));
    let attributes = json!({ "POSITION": 0, "TEXCOORD_0": 1, "TEXCOORD_1": 2 });
    json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": offset, "uri": "data/SQUARES%20鬼.bin" }],
        "bufferViews": views,
        "accessors": accessors,
        "images": each(IMAGES.len(), &|at| json!({ "uri": format!("data\\{at}.png") })),
        "samplers": [{ "magFilter": 9728 }],
        "textures": each(IMAGES.len(), &|at| json!({ "source": at, "sampler": 0 })),
        "materials": materials,
        "meshes": each(materials.len(), &|at| json!({ "primitives": [{ "attributes": attributes, "mode": 5, "material": at }] })),
        "nodes": each(materials.len(), &|at| json!({ "mesh": at, "translation": [at, 0, 0] })),
    })
}

fn folder_with(model: &Value) -> Folder {
    let floats = FLOATS.iter().flat_map(|(.., floats)| floats.iter());
    let bytes: Vec<_> = floats.flat_map(|float| float.to_le_bytes()).collect();
    let folder = Folder::with(&[
        ("it/it.gltf", model.to_string().as_bytes()),
        ("it/data/squares 鬼.bin", &bytes),
    ]);
    for (at, texels) in IMAGES.into_iter().enumerate() {
        let image = RgbaImage::from_fn(2, 2, |x, y| Rgba(texels[usize::from(x + y > 0)]));
        image.save(folder.path(&format!("it/data/{at}.png"))).unwrap();
    }
    folder
}

fn draw(folder: &Folder, arguments: &str) -> RgbaImage {
    let arguments: Vec<_> = arguments.split(' ').chain(["--shot", "it.png"]).collect();
    run_validated(&mut folder.command(&arguments));
    image::open(folder.path("it.png")).unwrap().into_rgba8()
}

fn matt(mut material: Value) -> Value {
    material["pbrMetallicRoughness"]["metallicFactor"] = json!(0);
    material
}

/// A row of 18 squares, each of which uses a different feature of glTF materials.
fn material_samples() -> Value {
    let color = |texture: Value| json!({ "baseColorTexture": texture });
    let grey = json!({ "baseColorFactor": [0.4, 0.4, 0.4, 1] });
    let black = json!({ "baseColorFactor": [0, 0, 0, 1] });
    let shifted = json!({ "KHR_texture_transform": { "offset": [0.5, 0] } });
    let bent = |index: u32, set: u32| json!({ "pbrMetallicRoughness": grey, "normalTexture": { "index": index, "texCoord": set } });
    let mut materials = [
        json!({ "pbrMetallicRoughness": grey }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 0 })) }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 0, "extensions": shifted })) }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 0, "texCoord": 1 })) }),
        json!({ "pbrMetallicRoughness": black, "emissiveFactor": [0.5, 0.5, 0.5], "emissiveTexture": { "index": 0 } }),
        json!({ "pbrMetallicRoughness": grey, "occlusionTexture": { "index": 0, "texCoord": 1 } }),
        json!({ "pbrMetallicRoughness": grey, "extensions": { "KHR_materials_unlit": {} } }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 1 })), "alphaMode": "MASK" }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 1 })), "alphaMode": "MASK", "alphaCutoff": 0.3 }),
        json!({ "pbrMetallicRoughness": color(json!({ "index": 1 })), "alphaMode": "BLEND" }),
        json!({ "pbrMetallicRoughness": grey }),
        json!({ "pbrMetallicRoughness": grey }),
        json!({ "pbrMetallicRoughness": grey, "doubleSided": true }),
        bent(2, 0), bent(2, 0), bent(3, 0), bent(3, 0),
        json!({ "pbrMetallicRoughness": grey }),
    ]
    .map(matt);
    for at in [14, 16] {
        materials[at]["normalTexture"]["extensions"] = shifted.clone();
    }
    materials[17]["pbrMetallicRoughness"]["metallicFactor"] = json!(1);
    materials[17]["pbrMetallicRoughness"]["metallicRoughnessTexture"] = json!({ "index": 2 });
    let mut model = squares(&materials);
    model["meshes"][10]["primitives"][0]["attributes"]["COLOR_0"] = json!(5);
    for at in [11, 12] {
        model["nodes"][at] =
            json!({ "mesh": at, "translation": [at + 1, 0, 0], "rotation": [0, 1, 0, 0] });
    }
    model
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn each_part_of_a_material_shows() {
    let folder = folder_with(&material_samples());
    let picture = draw(&folder, "inspect it/it.gltf --from 0 --size 400x200");
    let seen: [[i32; 3]; 18] = std::array::from_fn(|at| {
        let [r, g, b, _] =
            picture.get_pixel((24.0 + 352.0 * (at as f32 + 0.5) / 18.0) as u32, 100).0;
        [r, g, b].map(i32::from)
    });
    let [
        plain,
        mapped,
        moved,
        second,
        glowing,
        occluded,
        unlit,
        cut,
        kept,
        blended,
        green,
        back,
        both,
        up,
        down,
        left,
        right,
        metal,
    ] = seen;
    let backdrop = [0, 1, 2].map(|part| i32::from(picture.get_pixel(0, 0)[part]));
    let is_mostly = |part: usize, color: [i32; 3]| {
        (1..3).all(|other| color[part] > color[(part + other) % 3] + 80)
    };
    assert!(is_mostly(0, mapped) && is_mostly(2, moved) && is_mostly(2, second), "{seen:?}");
    assert!(is_mostly(0, glowing) && is_mostly(1, green), "{seen:?}");
    assert!(occluded[0] < plain[0] - 20 && metal[0] < plain[0] - 15, "{seen:?}");
    assert!(unlit.iter().all(|part| (169..=171).contains(part)), "{seen:?}");
    assert!(cut == backdrop && back == backdrop && (both[0] - plain[0]).abs() < 4, "{seen:?}");
    assert!(backdrop[0] + 30 < blended[0] && blended[0] < kept[0] - 30, "{seen:?}");
    // The light is above and to the left.
    assert!(up[0] > down[0] + 40 && left[0] > right[0] + 25, "{seen:?}");
}

#[test]
#[cfg_attr(windows, ignore = "draws")]
fn a_morph_that_a_scene_names_as_the_idle_moves_the_model_and_its_shadow() {
    let red = json!({ "pbrMetallicRoughness": { "baseColorFactor": [1, 0, 0, 1] }, "extensions": { "KHR_materials_unlit": {} } });
    let mut model = squares(&[red]);
    let targets = [6; 17].into_iter().chain([3]).map(|offsets| json!({ "POSITION": offsets }));
    model["meshes"][0]["primitives"][0]["targets"] = targets.collect();
    model["nodes"][0]["rotation"] = json!([-0.5, 0, 0, 0.866]);
    let channel = json!({ "sampler": 0, "target": { "node": 0, "path": "weights" } });
    model["animations"] = json!([{ "name": "wide", "samplers": [{ "input": 4, "output": 7 }], "channels": [channel] }]);
    let folder = folder_with(&model);
    let [narrow, wide] = ["clips = { walk = false }", "clips = { idle = 'wide' }"].map(|clips| {
        let scene = format!(
            "sky = 'day'\n[[entity]]\nkind = 'block'\npos = [0, -1, 0]\nsize = [40, 1, 40]\ncolor = 'white'\n\
             [[entity]]\nkind = 'chaser'\nmodel = 'it/it.gltf'\npos = [-0.7, 0, -3]\nyaw = 180\nlight = false\n\
             spirit = {{ hover = 0.6, bob = 0, acceleration = 0 }}\n{clips}"
        );
        fs::write(folder.path("scene.toml"), scene).unwrap();
        draw(&folder, "sim scene.toml --seconds 0.02 --size 200x200")
    });
    let red = |picture: &RgbaImage| {
        picture.pixels().filter(|pixel| pixel[0] > 200 && pixel[1] < 40).count()
    };
    assert!(
        red(&narrow) > 100 && red(&wide) > red(&narrow) * 5 / 2,
        "{} {}",
        red(&narrow),
        red(&wide)
    );
    let darkened = narrow
        .pixels()
        .zip(wide.pixels())
        .filter(|(a, b)| b[1] > 60 && a[1].saturating_sub(b[1]) > 15);
    assert!(darkened.count() > 200);
}

#[test]
fn inspect_describes_a_model_for_people_and_for_programs() {
    let folder = Folder::with(&[("mine.vrm", MODELS.get("oni").unwrap())]);
    let print = |arguments: &[&str]| {
        String::from_utf8(checked(folder.command(arguments).output().unwrap(), 0).stdout).unwrap()
    };
    let text = print(&["inspect", "mine.vrm"]);
    assert!(
        text.contains("facing     +Z, from the way it walks") && text.contains("\"stagger\""),
        "{text}"
    );
    assert!(print(&["inspect", "car"]).contains("(steers)"));

    let folder = folder_with(&squares(&[json!({}), json!({})]));
    let output = checked(folder.command(&["inspect", "it/it.gltf", "--json"]).output().unwrap(), 0);
    let found: Value = serde_json::from_slice(&output.stdout).unwrap();
    let figures =
        ["triangles", "joints", "animations", "min", "max"].map(|key| found[key].to_string());
    assert_eq!(figures, ["4", "0", "0", "[0.0,0.0,0.0]", "[2.0,1.0,0.0]"]);
    assert!(
        folder
            .ends_with(2, &["inspect", "it/it.gltf", "--shot", "it/it.gltf"])
            .contains("would destroy")
    );
}

#[test]
fn a_name_that_the_model_lacks_is_shown_in_the_scene_unless_the_model_was_swapped() {
    let folder = Folder::with(&[
        ("clip.toml", b"[[entity]]\nkind = 'oni'\nclips = { walk = 'staggr' }"),
        ("node.toml", b"[[entity]]\nkind = 'oni'\nwheels = ['hips', 'heda']"),
        ("role.toml", b"[[entity]]\nkind = 'oni'\nclips = { wallk = 'idle' }"),
        ("mine.glb", MODELS.get("crow").unwrap()),
    ]);
    for (scene, place, help) in [
        ("clip.toml", "clip.toml:3:18: the model has no clip `staggr`", "`stagger`?"),
        ("node.toml", "node.toml:3:19: the model has no node `heda`", "`head`?"),
        ("role.toml", "role.toml:3:11: unknown key `wallk`", "`walk`?"),
    ] {
        let said = folder.ends_with(2, &["sim", scene]);
        assert!(said.contains(place) && said.contains(help), "{said}");
    }
    let said =
        folder.ends_with(0, &["sim", "clip.toml", "--seconds", "0", "--model", "oni=mine.glb"]);
    assert!(said.contains("no clip `staggr`, so the guess stands"), "{said}");
}

#[test]
fn a_model_reads_nothing_outside_its_own_folder_tree() {
    let mut model = squares(&[json!({})]);
    let folder = folder_with(&model);
    fs::copy(folder.path("it/data/squares 鬼.bin"), folder.path("secret.bin")).unwrap();
    let absolute = folder.path("secret.bin").display().to_string();
    let escapes = [
        "../secret.bin",
        "data/../../secret.bin",
        "..%2Fsecret.bin",
        "..\\secret.bin",
        &absolute,
        "file:///secret.bin",
    ];
    #[cfg(unix)]
    let escapes = {
        std::os::unix::fs::symlink(folder.path(""), folder.path("it/link")).unwrap();
        [&escapes[..], &["link/secret.bin"]].concat()
    };
    let mut inspect = |uri: &str, status| {
        model["buffers"][0]["uri"] = json!(uri);
        fs::write(folder.path("it/it.gltf"), model.to_string()).unwrap();
        folder.ends_with(status, &["inspect", "it/it.gltf"])
    };
    for uri in escapes {
        let said = inspect(uri, 2);
        assert!(
            said.contains("it.gltf: buffer 0: ") && said.contains("outside the model's own folder"),
            "{said}"
        );
    }
    inspect("./data/../data/squares 鬼.bin", 0);
    assert!(inspect("data", 2).contains("it is not a file"));
}
