//! The `onigokko` executable.

fn main() -> std::process::ExitCode {
    onigokko_optional_libraries::open();
    onigokko::app().run()
}
