//! Textures, and the images behind them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::Cursor;

use basisu::Transcoder;
use gltf::json::texture::{MagFilter, WrappingMode};
use gltf::json::validation::Checked;
use gltf::json::{self, Index};
use image::{DynamicImage, ImageDecoder, ImageError, ImageReader};
use serde::Deserialize;

use super::error::{Error, ErrorContext, Result, extension, fail};
use super::file::fetch;
use super::file::{File, Resources};
use super::limits;
use crate::{BasisTexture, Image, Pixels, Sampling, Wrap};

/// The index that the `gltf` crate gives to a texture with no `source`.
const NO_SOURCE: usize = u32::MAX as usize;

const KTX2_MAGIC: &[u8] = b"\xabKTX 20\xbb";

pub(super) struct Textures<'f, 'r> {
    file: &'f File<'f>,
    resources: Resources<'r>,
    /// The index in `images` for each of the file's images and each sRGB flag, or `None` if
    /// decoding failed.
    decoded: HashMap<(usize, bool), Option<usize>>,
    pixels_left: u64,
    pub images: Vec<Image>,
    /// Whether each of `images` has full alpha everywhere.
    pub is_opaque: Vec<bool>,
    pub warnings: Vec<String>,
}

/// An extension that gives a texture an image in another format.
#[derive(Deserialize)]
struct Alternative {
    source: Index<json::Image>,
}

impl<'f, 'r> Textures<'f, 'r> {
    pub fn new(file: &'f File<'f>, resources: Resources<'r>) -> Self {
        Self {
            file,
            resources,
            decoded: HashMap::new(),
            pixels_left: limits::IMAGE_PIXELS,
            images: Vec::new(),
            is_opaque: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// Records a warning, unless the same one is already recorded.
    pub fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Returns a texture's image index and sampler. If the image cannot be loaded, this records a
    /// warning and returns `None`, so that the material is drawn in a plain colour.
    pub fn read(
        &mut self,
        index: Index<json::Texture>,
        srgb: bool,
    ) -> Result<Option<(usize, Sampling)>> {
        let texture = self.file.get("texture", index)?;
        self.read_texture(texture, index, srgb).within("texture", index.value())
    }

    /// Chooses a texture's image, loads it, and returns its index in `images` with the texture's
    /// sampler. Returns `None`, with a warning, if there is no usable image. `index` is used only
    /// in that warning.
    ///
    /// Extensions can offer the image in several formats. PNG or JPEG is preferred, then WebP, and
    /// then KTX2 (Basis Universal).
    fn read_texture(
        &mut self,
        texture: &json::Texture,
        index: Index<json::Texture>,
        srgb: bool,
    ) -> Result<Option<(usize, Sampling)>> {
        let others = texture.extensions.as_ref().map(|all| &all.others);
        let webp = extension(others, "EXT_texture_webp")?.map(|Alternative { source }| source);
        let basis = extension(others, "KHR_texture_basisu")?.map(|Alternative { source }| source);
        let plain = Some(texture.source).filter(|source| source.value() != NO_SOURCE);
        let Some(source) = plain.or(webp).or(basis) else {
            let cause = "it has no PNG, JPEG, WebP or KTX2 image";
            self.warn(format!("texture {index} is drawn as a plain colour: {cause}"));
            return Ok(None);
        };

        let sampling = match texture.sampler {
            Some(sampler) => sampling(self.file.get("sampler", sampler)?),
            None => Sampling::default(),
        };
        let image = self.image(source, srgb)?;
        Ok(image.map(|image| (image, sampling)))
    }

    /// Decodes an image on first use, and returns its index in `images`. If it cannot be decoded,
    /// this records a warning and returns `None`.
    fn image(&mut self, index: Index<json::Image>, srgb: bool) -> Result<Option<usize>> {
        if let Some(&known) = self.decoded.get(&(index.value(), srgb)) {
            return Ok(known);
        }

        let file = self.file;
        let source = file.get("image", index)?;
        let bytes = match (source.buffer_view, &source.uri) {
            (Some(view), _) => Ok(Cow::Borrowed(file.view(view).within("image", index.value())?)),
            (None, Some(uri)) => fetch(uri, self.resources).map(Cow::Owned),
            (None, None) => fail("it has no data"),
        };
        let image_index = match bytes.and_then(|bytes| self.decode(&bytes, srgb)) {
            Ok(image) => {
                self.is_opaque.push(image.pixels.is_opaque());
                self.images.push(image);
                Some(self.images.len() - 1)
            }
            Err(cause) => {
                self.warn(format!("image {index} is drawn as a plain colour: {cause}"));
                None
            }
        };
        self.decoded.insert((index.value(), srgb), image_index);
        Ok(image_index)
    }

    /// Decodes a PNG, JPEG or WebP file to RGBA, or checks a KTX2 file. The size is checked against
    /// the limits before any pixels are decoded.
    fn decode(&mut self, bytes: &[u8], srgb: bool) -> Result<Image> {
        if bytes.starts_with(KTX2_MAGIC) {
            let to_error =
                |error| Error(format!("it is not a whole Basis Universal texture ({error:?})"));
            let transcoder = Transcoder::new(bytes).map_err(to_error)?;
            let size = self.charge_pixels(transcoder.base_dimensions())?;
            let texture = BasisTexture::new(bytes, &transcoder).map_err(to_error)?;
            return Ok(Image { size, pixels: Pixels::Basis(texture), srgb });
        }

        let to_error = |error| match error {
            ImageError::Unsupported(_) => Error("it is not PNG, JPEG, WebP or KTX2".into()),
            error => Error(error.to_string().trim().to_owned()),
        };
        let format = image::guess_format(bytes).map_err(to_error)?;
        let decoder = ImageReader::with_format(Cursor::new(bytes), format)
            .into_decoder()
            .map_err(to_error)?;
        let size = self.charge_pixels(decoder.dimensions())?;
        let pixels = DynamicImage::from_decoder(decoder).map_err(to_error)?.into_rgba8().into_raw();
        Ok(Image { size, pixels: Pixels::Rgba(pixels), srgb })
    }

    /// Checks an image's size against the limits, and deducts it from the pixel budget.
    fn charge_pixels(&mut self, (width, height): (u32, u32)) -> Result<[u32; 2]> {
        let side = limits::IMAGE_SIDE;
        if !(1..=side).contains(&width) || !(1..=side).contains(&height) {
            return fail(format!("it is {width} by {height} pixels, and the limit is {side}"));
        }
        let Some(left) = self.pixels_left.checked_sub(u64::from(width * height)) else {
            return fail(format!("the images have over {} pixels in all", limits::IMAGE_PIXELS));
        };
        self.pixels_left = left;
        Ok([width, height])
    }
}

/// Converts a glTF sampler. An unknown wrap mode repeats.
fn sampling(sampler: &json::texture::Sampler) -> Sampling {
    let wrap = |mode| match mode {
        Checked::Valid(WrappingMode::ClampToEdge) => Wrap::Clamp,
        Checked::Valid(WrappingMode::MirroredRepeat) => Wrap::Mirror,
        _ => Wrap::Repeat,
    };
    Sampling {
        wrap: [sampler.wrap_s, sampler.wrap_t].map(wrap),
        magnifies_nearest: sampler.mag_filter == Some(Checked::Valid(MagFilter::Nearest)),
    }
}
