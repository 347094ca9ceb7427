//! Does what a window manager would, since the rig's X server has none.

use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixStream};

use anyhow::Result;
use onigokko_rig::{DISPLAY, Rig};
use x11rb::protocol::xproto::{ClientMessageEvent, ConnectionExt, EventMask};
use x11rb::rust_connection::{DefaultStream, RustConnection};

/// Clicks the close button of the window that has this `title`.
pub fn close_window(rig: &Rig, title: &str) -> Result<()> {
    let window = rig.tool("xdotool", &["search", "--sync", "--name", title])?.trim().parse()?;

    // The server listens only on an abstract socket, which x11rb does not try by itself.
    let name = format!("/tmp/.X11-unix/X{}", DISPLAY.trim_start_matches(':'));
    let socket = UnixStream::connect_addr(&SocketAddr::from_abstract_name(name)?)?;
    let (stream, _) = DefaultStream::from_unix_stream(socket)?;
    let server = RustConnection::connect_to_stream(stream, 0)?;

    let protocols = server.intern_atom(false, b"WM_PROTOCOLS")?.reply()?.atom;
    let delete = server.intern_atom(false, b"WM_DELETE_WINDOW")?.reply()?.atom;
    let request = ClientMessageEvent::new(32, window, protocols, [delete, 0, 0, 0, 0]);
    Ok(server.send_event(false, window, EventMask::NO_EVENT, request)?.check()?)
}
