//! Long work on a thread of its own, while the caller lets go of the GIL and listens for Ctrl-C.

use std::{
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, RecvTimeoutError},
    },
    thread,
    time::Duration,
};

use guzhi::engine::Stop;
use pyo3::{exceptions::PyRuntimeError, prelude::*};

/// Room for the prover's longest line.
pub const STACK_BYTES: usize = 16 << 20;
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The result of `work`. If a signal's handler raises first, the stop is set and the work is left to end by itself.
pub fn interruptible<T: Send + 'static>(py: Python, work: impl FnOnce(Stop) -> T + Send + 'static) -> PyResult<T> {
    let (stop, (sender, mut receiver)) = (Stop::default(), mpsc::channel());
    let own_stop = stop.clone();
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || drop(sender.send(work(own_stop))))?;
    loop {
        // Only an exclusive reference to a receiver may leave the GIL.
        let receiver = &mut receiver;
        match py.detach(move || receiver.recv_timeout(SIGNAL_INTERVAL)) {
            Ok(result) => return Ok(result),
            Err(RecvTimeoutError::Timeout) => py.check_signals().inspect_err(|_| stop.set())?,
            Err(RecvTimeoutError::Disconnected) => {
                return Err(PyRuntimeError::new_err("Guzhi panicked, which is a bug"));
            }
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
