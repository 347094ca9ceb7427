//! Starting `monado-service`.

use std::fs;

use anyhow::Result;

use crate::home::{Home, PROGRAM};
use crate::{Process, remote};

/// Where Monado's devices come from.
#[derive(Clone, Copy)]
pub enum Driver {
    /// Packets over TCP. The eyes are drawn at this share of their displays' size.
    Remote { scale_percent: u32 },
    /// Monado's own imagination.
    Simulated,
}

/// Starts Monado with its compositor in an X window, and waits until it takes clients.
pub fn start(home: &Home, driver: Driver) -> Result<Process> {
    let mut command = home.command(PROGRAM);
    command
        .env("XDG_CONFIG_HOME", home.path())
        .env("XRT_NO_STDIN", "1")
        .env("XRT_COMPOSITOR_FORCE_XCB", "1");
    match driver {
        Driver::Remote { scale_percent } => {
            let remote = format!(r#"{{"version": 0, "port": {}, "view_count": 2}}"#, remote::PORT);
            let config = format!(r#"{{"active": "remote", "remote": {remote}}}"#);
            home.write("monado/config_v0.json", &config)?;
            command.env("XRT_COMPOSITOR_SCALE_PERCENTAGE", scale_percent.to_string());
        }
        Driver::Simulated => {
            command
                .env("SIMULATED_ENABLE", "1")
                .env("SIMULATED_LEFT", "simple")
                .env("SIMULATED_RIGHT", "simple")
                .env("XRT_COMPOSITOR_SCALE_PERCENTAGE", "100");
        }
    }

    // A Monado that was killed leaves these behind, and the next would take them for a rival's.
    for leftover in ["monado_comp_ipc", "monado.pid"] {
        _ = fs::remove_file(home.path().join(leftover));
    }
    let mut service = home.spawn(&mut command)?;
    service.wait_for_output("The Monado service has started")?;
    Ok(service)
}
