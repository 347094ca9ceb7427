//! The `onigokko` executable.

fn main() -> std::process::ExitCode {
    onigokko::app().run()
}
