//! Makes a FIFO pass for a wired Xbox 360 pad, in any program that has this in `LD_PRELOAD`.
//!
//! Containers and CI machines have no uinput. An evdev client reads its events with plain `read`,
//! which a FIFO serves as it is; only the ioctls that describe the device need an answer.
//! What its motors are told to do is printed on standard error.

#![cfg(target_os = "linux")]
#![expect(unsafe_code, reason = "replaces a function of the C library")]

mod xbox;

use std::ffi::{c_int, c_ulong, c_void};
use std::mem::MaybeUninit;

const EVIOCSFF: u32 = libc::_IOW::<libc::ff_effect>(b'E' as u32, 0x80) as u32;
const EVIOCRMFF: u32 = libc::_IOW::<c_int>(b'E' as u32, 0x81) as u32;

/// An ioctl that asks an evdev device for up to `size` bytes.
#[derive(Debug, PartialEq)]
struct Query {
    number: u8,
    size: usize,
}

impl Query {
    /// Unpacks a request as `asm-generic/ioctl.h` packs it.
    fn decode(request: u32) -> Option<Self> {
        const READ: u32 = 2;
        let [number, family, ..] = request.to_le_bytes();
        let size = (request >> 16 & 0x3fff) as usize;
        (family == b'E' && request >> 30 == READ).then_some(Self { number, size })
    }
}

/// Answers evdev's queries on a FIFO, and hands every other call to the kernel.
///
/// The C function is variadic, which stable Rust cannot define. On x86-64 and AArch64 Linux its one
/// optional argument arrives in the same register as a fixed third one.
///
/// # Safety
///
/// `argument` must be what `request` calls for, as with the C library's `ioctl`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ioctl(fd: c_int, request: c_ulong, argument: *mut c_void) -> c_int {
    // The kernel, too, reads only the low 32 bits.
    match Query::decode(request as u32) {
        Some(query) if !argument.is_null() && is_fifo(fd) => {
            let mut answer = xbox::answer(query.number);
            answer.resize(query.size, 0);
            // SAFETY: the caller promises room for the size that the request encodes, and `answer`
            // is a fresh allocation of just that size.
            unsafe {
                argument.cast::<u8>().copy_from_nonoverlapping(answer.as_ptr(), answer.len())
            };
            0
        }
        None if request as u32 == EVIOCSFF && !argument.is_null() && is_fifo(fd) => {
            // SAFETY: the caller promises an effect, whose union begins with a rumble's two strengths.
            let [heavy, light] = unsafe {
                (&raw const (*argument.cast::<libc::ff_effect>()).u).cast::<[u16; 2]>().read()
            }
            .map(|strength| f32::from(strength) / f32::from(u16::MAX));
            if heavy + light > 0.0 {
                eprintln!("the pad rumbles: heavy motor {heavy:.2}, light motor {light:.2}");
            }
            0
        }
        None if request as u32 == EVIOCRMFF && is_fifo(fd) => 0,
        // SAFETY: this is the system call that the caller meant to make, with its own arguments.
        _ => unsafe { libc::syscall(libc::SYS_ioctl, fd, request, argument) as c_int },
    }
}

fn is_fifo(fd: c_int) -> bool {
    let mut status = MaybeUninit::<libc::stat>::uninit();
    // SAFETY: `status` has room for a `stat`, and is read only once `fstat` has filled it.
    unsafe {
        libc::fstat(fd, status.as_mut_ptr()) == 0
            && status.assume_init().st_mode & libc::S_IFMT == libc::S_IFIFO
    }
}

#[cfg(test)]
mod tests {
    use std::fs::File;
    use std::io::{self, Write};
    use std::os::fd::AsRawFd;

    use super::*;

    const NAME_IN_8_BYTES: c_ulong = 0x8008_4506;

    fn ask(file: &impl AsRawFd, request: c_ulong) -> (c_int, [u8; 12]) {
        let mut buffer = [b'.'; 12];
        // SAFETY: no request in these tests writes more than 8 bytes.
        let status = unsafe { ioctl(file.as_raw_fd(), request, buffer.as_mut_ptr().cast()) };
        (status, buffer)
    }

    #[test]
    fn an_answer_stops_at_the_size_asked_for() {
        let (fifo, _writer) = io::pipe().unwrap();
        assert_eq!(ask(&fifo, NAME_IN_8_BYTES), (0, *b"Microsof...."));
    }

    #[test]
    fn other_files_are_not_pads() {
        let null = File::open("/dev/null").unwrap();
        assert_eq!(ask(&null, NAME_IN_8_BYTES), (-1, *b"............"));
    }

    #[test]
    fn other_requests_reach_the_kernel() {
        let (fifo, mut writer) = io::pipe().unwrap();
        writer.write_all(b"abc").unwrap();
        let (status, unread) = ask(&fifo, libc::FIONREAD);
        assert_eq!((status, &unread[..4]), (0, &3_i32.to_ne_bytes()[..]));
    }
}
