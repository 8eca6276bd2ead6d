//! What every binding needs: JSON in and out, and work that Ctrl-C can stop.

use std::fmt::Display;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

const SIGNAL_POLL: Duration = Duration::from_millis(50);

pub fn value_error(error: impl Display) -> PyErr {
    PyValueError::new_err(error.to_string())
}

pub fn from_json<T: DeserializeOwned>(json: &[u8]) -> PyResult<T> {
    serde_json::from_slice(json).map_err(value_error)
}

pub fn to_json(value: &impl Serialize) -> PyResult<Vec<u8>> {
    serde_json::to_vec(value).map_err(value_error)
}

/// Runs `work` on its own thread with the interpreter released, and calls `tick` every 50 ms.
///
/// A signal such as Ctrl-C, or an error from `tick`, raises the flag that `work` is given. What
/// `work` then returns comes back with that error, so the caller may keep a partial result.
pub fn supervised<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> T + Send,
    mut tick: impl FnMut(Python<'_>) -> PyResult<()> + Send,
) -> (T, Option<PyErr>) {
    let stop = AtomicBool::new(false);
    py.detach(|| {
        std::thread::scope(|scope| {
            let (running, finished) = channel::<()>();
            let worker = scope.spawn(|| {
                let _running = running;
                work(&stop)
            });
            let mut error = None;
            while error.is_none()
                && finished.recv_timeout(SIGNAL_POLL) == Err(RecvTimeoutError::Timeout)
            {
                error = Python::attach(|py| py.check_signals().and_then(|()| tick(py))).err();
            }
            stop.store(error.is_some(), Ordering::Relaxed);
            (worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)), error)
        })
    })
}

/// Runs `work` with the interpreter released; Ctrl-C stops it and raises `KeyboardInterrupt`.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&AtomicBool) -> T + Send,
) -> PyResult<T> {
    match supervised(py, work, |_| Ok(())) {
        (value, None) => Ok(value),
        (_, Some(error)) => Err(error),
    }
}
