//! Materials and their images.

use std::f32::consts::FRAC_PI_2;
use std::io::Cursor;

use glam::{Vec2, vec2};
use image::{ImageFormat, Rgb, RgbImage};
use onigokko_model::{Alpha, BasisTexture, Material, Model, Pixels, Wrap};
use serde_json::{Value, json};

use crate::file::{File, data_uri};

fn image(format: ImageFormat, width: u32) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(width, 2, Rgb([200, 100, 50])).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn textured(image: &[u8], material: Value) -> File {
    let mut file = File::triangle();
    file.add("images", json!({ "uri": data_uri(image) }));
    file.add("samplers", json!({ "wrapS": 33071, "wrapT": 33648, "magFilter": 9728 }));
    file.add("textures", json!({ "source": 0, "sampler": 0 }));
    file.primitive()["material"] = json!(file.add("materials", material));
    file
}

pub fn every_map() -> File {
    let transform = json!({ "KHR_texture_transform": { "offset": [0.5, 0], "rotation": FRAC_PI_2, "scale": [2, 2] } });
    let material = json!({
        "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 }, "metallicRoughnessTexture": { "index": 0 } },
        "normalTexture": { "index": 0, "scale": 0.5, "extensions": transform },
        "occlusionTexture": { "index": 0, "texCoord": 1 },
        "emissiveTexture": { "index": 0 },
        "emissiveFactor": [1, 1, 1],
    });
    let mut file = textured(&image(ImageFormat::Png, 2), material);
    file.primitive()["attributes"]["TEXCOORD_1"] = json!(file.floats(&[[0.25, 0.75]; 3]));
    file
}

fn material(model: &Model) -> &Material {
    &model.mesh.parts[0].material
}

fn colored(image: &[u8]) -> File {
    textured(image, json!({ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }))
}

#[test]
fn each_map_has_its_own_encoding_sampler_uvs_and_transform() {
    let model = every_map().load();
    let maps @ [color, _, _, normal, occlusion] = material(&model).maps().map(Option::unwrap);
    assert_eq!(maps.map(|map| model.images[map.image].srgb), [true, false, true, false, false]);
    assert_eq!(
        (color.sampling.wrap, color.sampling.magnifies_nearest),
        ([Wrap::Clamp, Wrap::Mirror], true)
    );
    assert!(normal.image_from_uv.transform_point2(Vec2::X).abs_diff_eq(vec2(0.5, -2.0), 1e-5));
    assert!(occlusion.reads_second_uvs && !color.reads_second_uvs);
    assert_eq!(model.mesh.second_uvs, [vec2(0.25, 0.75); 3]);
}

#[test]
fn png_jpeg_and_webp_are_decoded() {
    let mut webp = colored(&image(ImageFormat::WebP, 2));
    webp.json["textures"][0] = json!({ "extensions": { "EXT_texture_webp": { "source": 0 } } });
    webp.json["extensionsRequired"] = json!(["EXT_texture_webp"]);
    let others = [ImageFormat::Png, ImageFormat::Jpeg].map(|format| colored(&image(format, 2)));
    for file in others.into_iter().chain([webp]) {
        let Pixels::Rgba(pixels) = file.load().images[0].pixels.clone() else { panic!("not RGBA") };
        assert!(
            pixels.iter().zip([200, 100, 50, 255]).all(|(a, b)| a.abs_diff(b) < 4),
            "{pixels:?}"
        );
    }
}

/// A square KTX2 file of UASTC blocks, with one mip level of a single colour for each of `colors`.
fn ktx2(side: u32, colors: &[[u8; 4]]) -> Vec<u8> {
    // These five bits choose the mode of one colour.
    let block = |color| (0x17 | u128::from(u32::from_le_bytes(color)) << 5).to_le_bytes();
    let level_count = colors.len() as u32;
    let format_offset = 80 + 24 * level_count;
    let data_offset = format_offset + 44;

    let mut level_index = Vec::new();
    let mut data = Vec::new();
    for (mip, &color) in colors.iter().enumerate() {
        let blocks = (side >> mip).div_ceil(4).pow(2);
        level_index.extend([data_offset + data.len() as u32, 0, 16 * blocks, 0, 16 * blocks, 0]);
        data.extend(block(color).repeat(blocks as usize));
    }

    let header = [0, 1, side, side, 0, 0, 1, level_count, 0];
    let index = [format_offset, 44, 0, 0, 0, 0, 0, 0];
    // Colour model 166 is UASTC, and its channel 3 is RGBA.
    let format = [44, 0, 40 << 16 | 2, 0x02_01_a6, 0x03_03, 16, 0, 0x03_7f << 16, 0, 0, u32::MAX];
    let words = [&header[..], &index, &level_index, &format].concat();
    let mut file = b"\xabKTX 20\xbb\r\n\x1a\n".to_vec();
    file.extend(words.into_iter().flat_map(u32::to_le_bytes).chain(data));
    file
}

fn basis_texture(ktx2: &[u8]) -> BasisTexture {
    let mut file = colored(ktx2);
    file.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    file.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    let model = file.load();
    assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    let Pixels::Basis(texture) = model.images[0].pixels.clone() else { panic!("not Basis") };
    texture
}

#[test]
fn a_basis_universal_texture_keeps_its_mip_levels_as_rgba_and_as_bc7() {
    let colors @ [large, small] = [[200, 100, 50, 255], [10, 20, 30, 128]];
    let texture = basis_texture(&ktx2(8, &colors));
    assert!(texture.has_mipmaps());
    assert_eq!(texture.to_rgba(), [large.repeat(64), small.repeat(16)]);
    assert_eq!(Vec::from_iter(texture.to_bc7().unwrap().iter().map(Vec::len)), [64, 16]);

    let stops_early = basis_texture(&ktx2(16, &colors));
    assert!(!stops_early.has_mipmaps());
    assert_eq!(stops_early.to_rgba(), [large.repeat(256)]);
}

#[test]
fn an_image_that_cannot_be_had_is_a_warning_and_a_plain_colour() {
    let mut basis = colored(b"");
    let mut lost = colored(b"");
    let mut last_level_cut = ktx2(8, &[[255; 4]; 2]);
    last_level_cut.pop();
    basis.json["textures"][0] = json!({ "extensions": { "KHR_texture_basisu": { "source": 0 } } });
    basis.json["extensionsRequired"] = json!(["KHR_texture_basisu"]);
    lost.json["images"][0]["uri"] = json!("gone.png");
    for (file, cause) in [
        (basis, "it is not PNG, JPEG, WebP or KTX2"),
        (lost, "no such file"),
        (colored(&last_level_cut), "not a whole Basis Universal texture"),
        (colored(b"\xabKTX 20\xbb\r\n\x1a\n"), "not a whole Basis Universal texture"),
        (colored(&image(ImageFormat::Png, 2)[..45]), "image 0 is drawn as a plain colour"),
        (colored(&image(ImageFormat::Png, 8193)), "the limit is 8192"),
    ] {
        let model = file.load();
        assert!(model.warnings[0].contains(cause), "{:?}", model.warnings);
        assert_eq!(material(&model).color_map, None);
    }
}

#[test]
fn only_what_can_be_seen_through_is_blended() {
    let alpha =
        |source: Value| material(&textured(&image(ImageFormat::Png, 2), source).load()).alpha;
    let solid = json!({ "baseColorTexture": { "index": 0 } });
    assert_eq!(
        alpha(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": solid })),
        Alpha::Opaque
    );
    let faint = json!({ "baseColorFactor": [1, 1, 1, 0.5] });
    assert_eq!(alpha(json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": faint })), Alpha::Blend);
    assert_eq!(alpha(json!({ "alphaMode": "MASK", "alphaCutoff": 0.25 })), Alpha::Mask(0.25));
    let glass = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    assert_eq!(
        alpha(json!({ "extensions": glass, "pbrMetallicRoughness": { "metallicFactor": 0 } })),
        Alpha::Blend
    );
}

#[test]
fn specular_glossiness_keeps_its_colour() {
    let old =
        json!({ "KHR_materials_pbrSpecularGlossiness": { "diffuseTexture": { "index": 0 } } });
    let model = textured(&image(ImageFormat::Png, 2), json!({ "extensions": old })).load();
    assert!(material(&model).color_map.is_some() && material(&model).metallic == 0.0);
}

#[test]
fn mtoon_of_either_vrm_version_ignores_vertex_colors() {
    let old = json!({ "VRM": { "materialProperties": [{ "shader": "VRM/MToon" }] } });
    for (own, root, green) in [
        (json!({}), json!({}), 0.0),
        (json!({ "VRMC_materials_mtoon": {} }), json!({}), 1.0),
        (json!({}), old, 1.0),
    ] {
        let mut file = File::triangle();
        file.primitive()["material"] = json!(file.add("materials", json!({ "extensions": own })));
        file.primitive()["attributes"]["COLOR_0"] = json!(file.floats(&[[1.0, 0.0, 0.0]; 3]));
        file.json["extensions"] = root;
        assert!(file.load().mesh.vertices.iter().all(|vertex| vertex.color.y == green));
    }
}
