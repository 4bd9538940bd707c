//! Keeps Unix signals from ending the process in the middle of a write. Elsewhere it does nothing.

#[cfg(unix)]
use nix::sys::signal::{SigSet, SigmaskHow, Signal};

/// While it lives, this thread takes no SIGINT, SIGTERM or SIGHUP. One that comes waits, or goes to another thread.
pub struct Deferred {
    #[cfg(unix)]
    earlier_mask: Option<SigSet>,
}

pub fn defer() -> Deferred {
    Deferred {
        #[cfg(unix)]
        earlier_mask: (Signal::SIGINT | Signal::SIGTERM | Signal::SIGHUP).thread_swap_mask(SigmaskHow::SIG_BLOCK).ok(),
    }
}

#[cfg(unix)]
impl Drop for Deferred {
    fn drop(&mut self) {
        if let Some(mask) = self.earlier_mask {
            mask.thread_set_mask().ok();
        }
    }
}

/// Makes a write past `ulimit -f` fail as on a full disk. By default its signal would end the process.
pub(crate) fn survive_size_limit() {
    #[cfg(unix)]
    {
        static CAUGHT: std::sync::Once = std::sync::Once::new();
        CAUGHT.call_once(|| drop(signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Default::default())));
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::{
        Arc,
        atomic::{AtomicBool, Ordering::SeqCst},
    };

    use signal_hook::{consts::SIGHUP, flag, low_level::raise};

    #[test]
    fn a_deferred_signal_comes_afterwards() {
        let has_come = Arc::new(AtomicBool::new(false));
        flag::register(SIGHUP, has_come.clone()).unwrap();
        let deferred = super::defer();
        raise(SIGHUP).unwrap();
        assert!(!has_come.load(SeqCst));
        drop(deferred);
        assert!(has_come.load(SeqCst));
    }
}
