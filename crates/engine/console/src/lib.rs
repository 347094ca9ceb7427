//! Windows' console and error box, for a program that is started by a double click.
//!
//! The game is a console program, since cmd and PowerShell neither wait for any other kind nor take
//! its exit status, and `onigokko test` would always seem to pass.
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

/// Whether standard error goes nowhere, or to a console that closes when this program ends.
pub fn errors_are_unseen() -> bool {
    let mut processes = [0; 2];
    // SAFETY: the length is that of the buffer.
    let count = unsafe { GetConsoleProcessList(processes.as_mut_ptr(), processes.len() as u32) };
    io::stderr().as_raw_handle().is_null() || count == 1 && io::stderr().is_terminal()
}

/// Closes the console. A stream that was sent to a file or a pipe stays as it is.
pub fn close() {
    let streams = [
        (STD_INPUT_HANDLE, io::stdin().is_terminal()),
        (STD_OUTPUT_HANDLE, io::stdout().is_terminal()),
        (STD_ERROR_HANDLE, io::stderr().is_terminal()),
    ];
    // A closed handle's number is used again, and messages would land in whichever file has it then.
    for (stream, _) in streams.into_iter().filter(|&(_, is_the_console)| is_the_console) {
        // SAFETY: null stands for no stream, and the standard library asks for the handle at each use.
        unsafe { SetStdHandle(stream, null_mut()) };
    }
    // SAFETY: nothing holds a handle of the console any more.
    unsafe { FreeConsole() };
}

/// Returns when the box is dismissed.
pub fn show_error(title: &str, text: &str) {
    let [title, text] = [title, text].map(|it| Vec::from_iter(it.encode_utf16().chain([0])));
    // SAFETY: both strings end in a zero, and outlive the call.
    unsafe {
        MessageBoxW(null_mut(), text.as_ptr(), title.as_ptr(), MB_ICONERROR | MB_SETFOREGROUND)
    };
}
