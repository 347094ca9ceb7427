//! The Windows console and error dialog, for a program that is started by a double click.
//!
//! The game is built as a console program, because cmd and PowerShell neither wait for a GUI
//! program nor take its exit status. As a GUI program, `onigokko test` would always seem to pass.
#![warn(missing_docs)]
#![cfg(windows)]
#![allow(unsafe_code)]

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;
use std::ptr::null_mut;

use windows_sys::Win32::System::Console::{
    FreeConsole, GetConsoleProcessList, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetStdHandle,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{MB_ICONERROR, MB_SETFOREGROUND, MessageBoxW};

/// Whether the user would miss a message on standard error. That is so if there is no such stream,
/// or if it goes to a console that no shell shares, which closes when this program ends.
pub fn errors_are_unseen() -> bool {
    // Only the number of processes matters, and that is returned even if the buffer is too small.
    let mut processes = [0; 2];
    // SAFETY: the length that is passed is the buffer's own.
    let process_count =
        unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    let is_alone_on_the_console = process_count == 1;
    io::stderr().as_raw_handle().is_null()
        || (is_alone_on_the_console && io::stderr().is_terminal())
}

/// Closes the console. A stream that is redirected to a file or a pipe is unaffected.
pub fn close() {
    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    // The console's streams are cleared first. Windows reuses a closed handle's value, so later
    // messages could otherwise be written to an unrelated file.
    for (stream, _) in streams.into_iter().filter(|&(_, is_the_console)| is_the_console) {
        // SAFETY: null is a valid value that means no stream, and the standard library fetches the
        // handle again at each use.
        unsafe { SetStdHandle(stream, null_mut()) };
    }
    // SAFETY: nothing holds a handle to the console any more.
    unsafe { FreeConsole() };
}

/// Shows an error dialog, and blocks until it is dismissed.
pub fn show_error(title: &str, text: &str) {
    let to_wide = |string: &str| Vec::from_iter(string.encode_utf16().chain([0]));
    let title = to_wide(title);
    let text = to_wide(text);
    // SAFETY: both strings are null-terminated, and outlive the call.
    unsafe {
        MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}
