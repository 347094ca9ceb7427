//! C functions that jump to an address which is chosen at run time.

use std::sync::atomic::{AtomicPtr, Ordering};

use libloading::Library;

/// Describes one function that [`trampolines`] has defined.
pub struct Trampoline {
    /// The function's name, which is the same as in the real library.
    pub name: &'static str,
    /// The address that the function jumps to.
    pub target: &'static AtomicPtr<()>,
}

/// Points each of `trampolines` at the function of the same name in the library `file_name`. A
/// trampoline keeps its fallback if the library or that function is missing.
pub fn connect(file_name: &str, trampolines: &[Trampoline]) {
    // SAFETY: this runs the library's initialisers, just as linking to the library would.
    let Ok(library) = (unsafe { Library::new(file_name) }) else { return };
    // The library must stay loaded for as long as the program runs.
    let library = Box::leak(Box::new(library));

    for Trampoline { name, target } in trampolines {
        // SAFETY: only the symbol's address is read, so its type does not matter.
        if let Ok(address) = unsafe { library.get::<*mut ()>(name.as_bytes()) } {
            target.store(*address, Ordering::Release);
        }
    }
}

/// Defines a C function for each name, and a list of them all that is called `TRAMPOLINES`. Each
/// function starts by jumping to `$fallback`.
///
/// A jump leaves the arguments and the return address as the caller set them. So one definition suits
/// every signature, and the real function returns straight to the caller.
macro_rules! trampolines {
    (fallback = $fallback:ident; $($name:ident,)*) => {
        $(
            mod $name {
                use std::sync::atomic::AtomicPtr;

                pub static TARGET: AtomicPtr<()> = AtomicPtr::new(super::$fallback as *mut ());

                // SAFETY: `TARGET` is always the real function of this name, or the fallback. The
                // only register that changes is ARM's x16, which a caller must treat as scratch.
                #[unsafe(naked)]
                #[unsafe(no_mangle)]
                extern "C" fn $name() {
                    #[cfg(target_arch = "x86_64")]
                    std::arch::naked_asm!("jmp qword ptr [rip + {target}]", target = sym TARGET);
                    #[cfg(target_arch = "aarch64")]
                    std::arch::naked_asm!(
                        "adrp x16, {target}",
                        "ldr x16, [x16, :lo12:{target}]",
                        "br x16",
                        target = sym TARGET,
                    );
                }
            }
        )*

        pub const TRAMPOLINES: &[$crate::trampoline::Trampoline] = &[$(
            $crate::trampoline::Trampoline { name: stringify!($name), target: &$name::TARGET },
        )*];
    };
}
pub(crate) use trampolines;
