//! Turns signals into flags that the main loop looks at.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGTSTP};
use signal_hook::flag;

use crate::domain::Result;

/// The signals that have arrived.
#[derive(Default)]
pub struct Signals {
    terminate: Arc<AtomicBool>,
    interrupt: Arc<AtomicBool>,
    suspend: Arc<AtomicBool>,
}

impl Signals {
    pub fn listen() -> Result<Self> {
        let signals = Self::default();
        flag::register(SIGTERM, signals.terminate.clone())?;
        flag::register(SIGHUP, signals.terminate.clone())?;
        flag::register(SIGINT, signals.interrupt.clone())?;
        flag::register(SIGTSTP, signals.suspend.clone())?;
        Ok(signals)
    }

    pub fn end_was_requested(&self) -> bool {
        self.terminate.load(Ordering::Relaxed) || self.interrupt.load(Ordering::Relaxed)
    }

    pub fn forget_interrupt(&self) {
        self.interrupt.store(false, Ordering::Relaxed);
    }

    pub fn take_suspend_request(&self) -> bool {
        self.suspend.swap(false, Ordering::Relaxed)
    }
}
