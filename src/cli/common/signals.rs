//! Lets Ctrl-C and SIGTERM stop a job in good order.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use anyhow::Context as _;
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::exit::Status;

pub struct Interrupt {
    flag: Arc<AtomicBool>,
    status: Arc<AtomicUsize>,
}

impl Interrupt {
    /// From now on the two signals set a flag, and the job must watch it.
    pub fn catch() -> anyhow::Result<Interrupt> {
        let interrupt = Interrupt { flag: Arc::default(), status: Arc::default() };
        let register = || -> std::io::Result<()> {
            for signal in [SIGINT, SIGTERM] {
                flag::register_usize(signal, interrupt.status.clone(), 128 + signal as usize)?;
                flag::register(signal, interrupt.flag.clone())?;
            }
            // Passing a file-size limit then fails the write, rather than killing the process.
            #[cfg(unix)]
            flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
            Ok(())
        };
        register().context("cannot catch signals")?;
        Ok(interrupt)
    }

    pub fn flag(&self) -> Arc<AtomicBool> {
        self.flag.clone()
    }

    /// The status that shells expect after the signal: 130 or 143.
    pub fn status(&self) -> Status {
        Status(self.status.load(Ordering::SeqCst) as u8)
    }
}
