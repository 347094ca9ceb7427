//! The binary.

fn main() -> std::process::ExitCode {
    onigokko::app().run()
}
