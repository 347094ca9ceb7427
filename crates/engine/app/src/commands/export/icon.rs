//! An export's icon.

use std::io;
use std::path::Path;

use image::imageops::FilterType;
use image::{DynamicImage, Rgba, RgbaImage};
use onigokko_document::printable;
use xxhash_rust::xxh3::xxh3_64;

use crate::failure::{Failure, Result};

/// The side of an icon, in pixels.
const SIDE: u32 = 256;

/// The picture in `file`, cropped square. With no file, it is a plain icon in a colour that follows from
/// `name`.
pub fn read_or_draw(file: Option<&Path>, name: &str) -> Result<RgbaImage> {
    let Some(file) = file else { return Ok(ring_on_a_tile(name)) };
    let read = || image::ImageReader::open(file)?.with_guessed_format()?.decode();
    let picture = read().map_err(|error| {
        Failure::Input(format!("--icon: cannot read {}: {error}", printable(file.display())))
    })?;
    Ok(picture.resize_to_fill(SIDE, SIDE, FilterType::Lanczos3).into_rgba8())
}

fn ring_on_a_tile(name: &str) -> RgbaImage {
    let hue = (xxh3_64(name.as_bytes()) % 360) as f32 / 360.0;
    let tile = epaint::Color32::from(epaint::ecolor::Hsva::new(hue, 0.9, 0.35, 1.0));
    RgbaImage::from_fn(SIDE, SIDE, |x, y| {
        // The offset from the middle, from -1 to 1.
        let offset = (glam::Vec2::new(x as f32, y as f32) + 0.5) / SIDE as f32 * 2.0 - 1.0;
        let coverage = |distance_inside: f32| (distance_inside * SIDE as f32 / 2.0).clamp(0.0, 1.0);
        let in_tile = coverage(0.3 - (offset.abs() - 0.65).max(glam::Vec2::ZERO).length());
        let in_ring = coverage(0.1 - (offset.length() - 0.45).abs());
        let [red, green, blue, _] = tile.lerp_to_gamma(epaint::Color32::WHITE, in_ring).to_array();
        Rgba([red, green, blue, (in_tile * 255.0) as u8])
    })
}

/// Replaces the icon and the name that Windows shows for the program in `file`.
pub fn brand_windows_program(file: &Path, icon: &RgbaImage, name: &str) -> io::Result<()> {
    let mut program = editpe::Image::parse(std::fs::read(file)?).map_err(io::Error::other)?;
    let mut resources = program.resource_directory().cloned().unwrap_or_default();
    resources.remove_main_icon().map_err(io::Error::other)?;
    resources.set_main_icon(DynamicImage::from(icon.clone())).map_err(io::Error::other)?;

    if let Some(mut version) = resources.get_version_info().map_err(io::Error::other)? {
        for table in &mut version.strings {
            for key in ["ProductName", "FileDescription"] {
                table.strings.insert(key.to_owned(), name.to_owned());
            }
        }
        resources.set_version_info(&version).map_err(io::Error::other)?;
    }
    program.set_resource_directory(resources).map_err(io::Error::other)?;
    std::fs::write(file, program.data())
}
