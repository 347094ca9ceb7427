//! The connection to Monado's remote driver.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::wait::PATIENCE;
use crate::{packet, wait_for};

/// Always free, since the network is private.
pub const PORT: u16 = 4242;

/// Monado greets at once, so this runs out only where its packets are shorter than ours.
const GREETING_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Remote(TcpStream);

impl Remote {
    /// Fails if Monado speaks another version of the packet.
    pub fn connect() -> Result<Self> {
        let mut stream = wait_for("Monado's remote driver", PATIENCE, || {
            Ok(TcpStream::connect((Ipv4Addr::LOCALHOST, PORT)).ok())
        })?;
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(GREETING_TIMEOUT))?;

        let mut greeting = [0; 2 * packet::SIZE];
        ensure!(
            stream.read_exact(&mut greeting).is_ok() && packet::matches_greeting(&greeting),
            "this Monado's remote driver does not speak the packet of Monado 25"
        );
        Ok(Self(stream))
    }

    pub fn send(&mut self, packet: &[u8]) -> Result<()> {
        self.0.write_all(packet).context("Monado has hung up")
    }
}
