#[test]
fn every_script_passes() {
    let mut game = std::process::Command::new(env!("CARGO_BIN_EXE_wanage"));
    assert!(game.args(["test", "tests"]).status().unwrap().success());
}
