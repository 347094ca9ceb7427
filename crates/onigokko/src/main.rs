//! The binary. The program is a library too, so that its readers can be fuzzed.

fn main() -> std::process::ExitCode {
    onigokko::run()
}
