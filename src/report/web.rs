//! The JSON of `serve`.

use std::net::SocketAddr;

use serde::{Deserialize, Serialize};

/// Where a server can be reached.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Listening {
    /// The address of its page.
    pub url: String,
    /// Its port.
    pub port: u16,
}

impl From<SocketAddr> for Listening {
    fn from(address: SocketAddr) -> Listening {
        Listening { url: format!("http://{address}/"), port: address.port() }
    }
}
