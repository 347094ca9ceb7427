//! A parsed file with its buffers, and checked access to its parts.

use std::borrow::Cow;
use std::cell::Cell;
use std::collections::HashMap;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::root::Get;
use gltf::json::{self, Index, Root};
use percent_encoding::percent_decode_str;

use super::error::{Error, ErrorContext, Result, fail};
use super::{limits, meshopt};

/// Reads a file that the model refers to, by its path relative to the model.
pub type Resources<'a> = &'a mut dyn FnMut(&str) -> std::result::Result<Vec<u8>, String>;

pub(super) struct File<'a> {
    pub root: &'a Root,
    /// The total size of the buffers.
    pub stored_bytes: usize,
    buffers: Vec<Cow<'a, [u8]>>,
    /// The contents of the compressed buffer views, by index.
    decompressed: HashMap<usize, Vec<u8>>,
    /// The remaining budget for decoded data.
    bytes_left: Cell<usize>,
}

impl<'a> File<'a> {
    /// Loads every buffer, and decompresses the buffer views that use meshopt. `blob` is the binary
    /// chunk of a `.glb`.
    pub fn open(root: &'a Root, blob: Option<&'a [u8]>, resources: Resources<'_>) -> Result<Self> {
        let mut buffers = Vec::new();
        let mut stored_bytes = 0;
        for (index, buffer) in root.buffers.iter().enumerate() {
            let bytes = match (&buffer.uri, blob) {
                // A meshopt fallback buffer is an uncompressed copy of other data, so it is not
                // loaded.
                _ if meshopt::is_fallback(buffer) => Cow::Borrowed(&[][..]),
                (Some(uri), _) => Cow::Owned(fetch(uri, resources).within("buffer", index)?),
                // glTF defines the first buffer, if it has no URI, as the binary chunk.
                (None, Some(blob)) if index == 0 => Cow::Borrowed(blob),
                // A buffer with no data is an error only if a view reads from it.
                (None, _) => Cow::Borrowed(&[][..]),
            };
            stored_bytes += bytes.len();
            if stored_bytes > limits::BUFFER_BYTES {
                let limit = limits::BUFFER_BYTES / limits::MIB;
                return fail(format!("buffer {index}: the buffers hold more than {limit} MiB"));
            }
            buffers.push(bytes);
        }

        let bytes_left = Cell::new(limits::unpacked_bytes(stored_bytes));
        let mut file =
            Self { root, stored_bytes, buffers, decompressed: HashMap::new(), bytes_left };
        for (index, view) in root.buffer_views.iter().enumerate() {
            let read_buffer = |buffer, start, length| file.bytes(buffer, start, length);
            let decompressed =
                meshopt::unpack(view, read_buffer, |bytes| file.charge_budget(bytes));
            if let Some(bytes) = decompressed.within("buffer view", index)? {
                file.decompressed.insert(index, bytes);
            }
        }
        Ok(file)
    }

    /// Looks up an object by its index. `what` names its type in the error.
    pub fn get<T>(&self, what: &str, index: Index<T>) -> Result<&'a T>
    where
        Root: Get<T>,
    {
        self.root.get(index).ok_or_else(|| Error(format!("there is no {what} {index}")))
    }

    /// The bytes of a buffer view, decompressed if necessary.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<&[u8]> {
        let view = self.get("buffer view", index)?;
        if let Some(bytes) = self.decompressed.get(&index.value()) {
            return Ok(bytes);
        }
        let start = view.byte_offset.map_or(0, |offset| offset.0 as usize);
        self.bytes(view.buffer, start, view.byte_length.0 as usize)
            .within("buffer view", index.value())
    }

    /// Returns `length` bytes of a buffer, from `start`. Fails if the buffer does not exist, or is
    /// too short.
    pub fn bytes(&self, buffer: Index<json::Buffer>, start: usize, length: usize) -> Result<&[u8]> {
        self.get("buffer", buffer)?;
        let all = &self.buffers[buffer.value()];
        all.get(start..).and_then(|rest| rest.get(..length)).ok_or_else(|| {
            Error(format!("it runs past the end of buffer {buffer}, which has {} bytes", all.len()))
        })
    }

    /// Deducts `bytes` from the memory that decoding this file may still use, or fails if too
    /// little is left. Call this before allocating the bytes.
    pub fn charge_budget(&self, bytes: usize) -> Result<()> {
        let Some(left) = self.bytes_left.get().checked_sub(bytes) else {
            let limit = limits::unpacked_bytes(self.stored_bytes) / limits::MIB;
            return fail(format!("the file unpacks to more than its limit of {limit} MiB"));
        };
        self.bytes_left.set(left);
        Ok(())
    }

    /// The remaining budget for decoded data.
    pub fn bytes_left(&self) -> usize {
        self.bytes_left.get()
    }
}

/// Returns the contents of a data URI, or of an external file.
pub(super) fn fetch(uri: &str, resources: Resources<'_>) -> Result<Vec<u8>> {
    if let Some(data) = uri.strip_prefix("data:") {
        return decode_data_uri(data);
    }

    let name = percent_decode_str(uri).decode_utf8_lossy();
    // Try the percent-decoded name first, and then the URI as written. Not every exporter escapes
    // URIs, so "100%25.png" may be the file's literal name. If both fail, report the first error.
    let contents = match resources(&name) {
        Err(cause) if name != uri => resources(uri).or(Err(cause)),
        contents => contents,
    };
    contents.map_err(Error)
}

/// Decodes the part of a data URI after `data:`. That is a media type, a comma, and then the
/// contents, either in base64 or percent-encoded.
fn decode_data_uri(data: &str) -> Result<Vec<u8>> {
    const BASE64: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let Some((media_type, text)) = data.split_once(',') else {
        return fail("its data URI has no data");
    };
    let bytes = percent_decode_str(text);
    if !media_type.ends_with(";base64") {
        return Ok(bytes.collect());
    }
    let digits: Vec<_> = bytes.filter(|byte| !byte.is_ascii_whitespace()).collect();
    BASE64.decode(digits).or_else(|_| fail("its data URI is not base64"))
}
