//! An X server with no monitor, whose frame buffer is a file.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result};
use image::{Rgb, RgbImage};

use crate::Process;
use crate::home::Home;

/// Far from the numbers that desktops use, so that no client can fall back on a real display.
pub const DISPLAY: &str = ":421";

/// How often to reread a frame buffer that changes under us, before taking it as it is.
const REREADS: usize = 8;

pub struct Screen {
    _server: Process,
    frame_buffer: PathBuf,
}

impl Screen {
    pub fn start(home: &Home, [width, height]: [u32; 2]) -> Result<Self> {
        let mut command = home.isolated_command("Xvfb");
        command
            .args([DISPLAY, "-screen", "0", &format!("{width}x{height}x24")])
            // That leaves the abstract socket, which is private with the network. /tmp is not.
            .args(["-nolisten", "tcp", "-nolisten", "unix"])
            .args(["-noreset", "-nocursor", "-displayfd", "1", "-fbdir"])
            .arg(home.path());
        let mut server = home.spawn(&mut command)?;
        server.wait_for_output(&format!("{}\n", DISPLAY.trim_start_matches(':')))?;
        Ok(Self { _server: server, frame_buffer: home.path().join("Xvfb_screen0") })
    }

    pub fn capture(&self) -> Result<RgbImage> {
        let read = || fs::read(&self.frame_buffer).context("cannot read Xvfb's frame buffer");
        let mut dump = read()?;
        for _ in 0..REREADS {
            let again = read()?;
            if again == dump {
                break;
            }
            dump = again;
        }
        decode_xwd(&dump).context("Xvfb's frame buffer is cut short")
    }
}

/// Decodes an X window dump whose pixels are blue, green, red and a spare byte.
fn decode_xwd(dump: &[u8]) -> Option<RgbImage> {
    const COLOUR_MAP_ENTRY_SIZE: usize = 12;
    let (header, _) = dump.as_chunks();
    let field = |index: usize| header.get(index).copied().map(u32::from_be_bytes);
    let (header_size, width, height) = (field(0)? as usize, field(4)?, field(5)?);
    let (row_size, colours) = (field(12)? as usize, field(19)? as usize);

    let rows = dump.get(header_size + colours * COLOUR_MAP_ENTRY_SIZE..)?;
    let mut image = RgbImage::new(width, height);
    for (x, y, pixel) in image.enumerate_pixels_mut() {
        let offset = y as usize * row_size + x as usize * 4;
        let &[blue, green, red] = rows.get(offset..)?.first_chunk()?;
        *pixel = Rgb([red, green, blue]);
    }
    Some(image)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dump_is_decoded_past_its_colour_map_and_row_padding() {
        let mut header = [0_u32; 25];
        (header[0], header[4], header[5], header[12], header[19]) = (100, 1, 2, 8, 1);
        let mut dump = header.map(u32::to_be_bytes).concat();
        dump.extend([9; 12]);
        dump.extend([3, 2, 1, 0, 9, 9, 9, 9, 6, 5, 4, 0, 9, 9, 9, 9]);

        assert_eq!(decode_xwd(&dump).unwrap().into_raw(), [1, 2, 3, 4, 5, 6]);
        assert_eq!(decode_xwd(&dump[..118]), None);
    }
}
