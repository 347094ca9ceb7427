//! The zip for Windows: one program that needs no DLL but the system's, and its documents.

use std::fmt::Write;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

use super::{prefix, tree};
use crate::shell;

/// The DLLs that every Windows 10 has, besides the API sets, whose names begin with `api-ms-win-`.
const SYSTEM_LIBRARIES: &str = "advapi32 bcryptprimitives combase dwmapi gdi32 imm32 kernel32 \
    mmdevapi msvcrt ntdll ole32 oleaut32 propsys shell32 user32 userenv uxtheme ws2_32";

/// The notices of MinGW's C runtime and threads, where Debian, Fedora and Arch keep them.
const MINGW_NOTICES: [&str; 3] = [
    "/usr/share/doc/mingw-w64-common/copyright",
    "/usr/share/licenses/mingw64-crt/COPYING",
    "/usr/share/licenses/mingw-w64-crt/COPYING.MinGW-w64-runtime.txt",
];

/// The licences of the C and C++ code that is compiled in, which cargo-about does not see.
/// GCC's runtime is left out, since its licence asks for no notice.
pub fn licences(openxr_sys: &Path) -> Result<String> {
    let loader = openxr_sys.join("OpenXR-SDK");
    let mingw = MINGW_NOTICES.iter().map(PathBuf::from).find(|file| file.exists());
    let mut document = String::new();
    for (name, file) in [
        ("The OpenXR loader, by The Khronos Group", loader.join("LICENSE")),
        ("JsonCpp, in the OpenXR loader", loader.join("src/external/jsoncpp/LICENSE")),
        ("The MinGW-w64 runtime", mingw.context("cannot find the licence of MinGW-w64")?),
    ] {
        let text = String::from_utf8(tree::read(&file)?)?;
        writeln!(document, "\n{:=^80}\n\n{}", format!(" {name} "), text.trim_end())?;
    }
    Ok(document)
}

/// Checks that `binary` has an icon and needs only Windows' own DLLs. Returns a copy in `folder`
/// without its symbols.
pub fn check_and_strip(binary: &Path, folder: &Path) -> Result<PathBuf> {
    let headers = shell::output(shell::command(["x86_64-w64-mingw32-objdump", "-p"]).arg(binary))?;
    let foreign = foreign_libraries(&headers).join(", ");
    ensure!(foreign.is_empty(), "the game needs what Windows may not have: {foreign}");
    // Resource type 14 (0xe) is a group of icons.
    ensure!(headers.contains("Entry: ID: 0x00000e"), "the game has no icon");

    let copy = folder.join("onigokko.exe");
    shell::output(shell::command(["x86_64-w64-mingw32-strip", "-o"]).arg(&copy).arg(binary))?;
    Ok(copy)
}

/// The imported DLLs that Windows may lack. `headers` is the output of `objdump -p`.
fn foreign_libraries(headers: &str) -> Vec<String> {
    let comes_with_windows = |name: &str| {
        let stem = name.trim_end_matches(".dll");
        name.starts_with("api-ms-win-")
            || SYSTEM_LIBRARIES.split_whitespace().any(|known| known == stem)
    };
    let names = headers.lines().filter_map(|line| line.trim().strip_prefix("DLL Name: "));
    names.map(str::to_lowercase).filter(|name| !comes_with_windows(name)).collect()
}

/// Makes the zip in `out`, and returns its name. The documents are put beside `binary` and its whole
/// folder is packed, so nothing else may be there.
pub fn pack(
    binary: &Path,
    sources: &Path,
    licences: &str,
    date: u64,
    out: &Path,
) -> Result<String> {
    let folder = binary.parent().context("the game is in no folder")?;
    prefix::fill_docs(folder, sources, licences)?;
    prefix::copy_own_licences(sources, folder)?;
    tree::set_permissions(folder)?;

    let name = format!("onigokko-{}-x86_64-windows.zip", env!("CARGO_PKG_VERSION"));
    // zip adds to an existing archive, so it writes to a new file instead of last run's in `out`.
    let draft = folder.with_extension("zip");
    let mut zip = shell::command(["zip", "-9", "-X", "--quiet"]);
    zip.arg(&draft).current_dir(folder).env("TZ", "UTC");
    for entry in WalkDir::new(folder).sort_by_file_name() {
        let entry = entry?;
        if entry.file_type().is_file() {
            File::open(entry.path())?
                .set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(date))?;
            zip.arg(entry.path().strip_prefix(folder)?);
        }
    }
    shell::run(&mut zip)?;
    tree::write(&out.join(&name), tree::read(&draft)?)?;
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_library_that_windows_lacks_is_named() {
        let headers = "\tDLL Name: KERNEL32.dll\n\tDLL Name: libstdc++-6.dll\n\
                       \tDLL Name: api-ms-win-core-synch-l1-2-0.dll\n\tDLL Name: openxr_loader.dll";
        assert_eq!(foreign_libraries(headers), ["libstdc++-6.dll", "openxr_loader.dll"]);
    }
}
