//! Long work: its limits, and waiting for it without the GIL while listening for Ctrl-C.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use bytesize::ByteSize;
use dobutsu_solver::{Event, Limits};
use pyo3::exceptions::PyRuntimeWarning;
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::errors::{InputError, OrRaise, number};

/// Python runs its signal handlers only when asked, and this is how often.
const POLL: Duration = Duration::from_millis(50);

/// The limits of a call, and who hears of its progress.
#[pyclass(frozen, module = "dobutsu_solver._native")]
pub struct Job {
    limits: Limits,
    /// Takes the phase, the ply, the share that is done and the seconds that are left.
    progress: Option<Py<PyAny>>,
}

#[pymethods]
impl Job {
    #[new]
    fn new(
        memory: Option<Bound<PyAny>>,
        threads: Option<i128>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Job> {
        let limits = size("memory", memory)?.into_iter().fold(Limits::new(), Limits::memory);
        let limits = number("threads", threads)?.into_iter().fold(limits, Limits::threads);
        Ok(Job { limits, progress })
    }
}

/// What a job's thread tells the caller's.
pub enum News<T> {
    Event(Event),
    Searching(f64),
    Result(dobutsu_solver::Result<T>),
}

/// The job's side of the way to the caller.
pub struct Sender<T> {
    channel: SyncSender<News<T>>,
    last_share: Mutex<Option<Instant>>,
}

impl<T> Sender<T> {
    /// Says whether anyone still listens.
    pub fn send(&self, news: News<T>) -> bool {
        self.channel.send(news).is_ok()
    }

    pub fn event(&self, event: Event) {
        self.send(News::Event(event));
    }

    /// A search reports each of its thousands of tasks, and most of those are dropped.
    pub fn searching(&self, share: f64) {
        let mut last = self.last_share.lock().unwrap_or_else(PoisonError::into_inner);
        if last.is_none_or(|last| last.elapsed() >= 5 * POLL) {
            *last = Some(Instant::now());
            self.send(News::Searching(share));
        }
    }
}

/// The caller's side. Dropping it cancels the job.
pub struct Listener<T> {
    channel: Mutex<Receiver<News<T>>>,
    cancel: Arc<AtomicBool>,
}

impl<T> Drop for Listener<T> {
    fn drop(&mut self) {
        self.cancel.store(true, Relaxed);
    }
}

impl Job {
    /// Limits that watch for cancellation, and the two ends of a channel.
    pub fn connect<T>(&self) -> (Limits, Sender<T>, Listener<T>) {
        let ((sender, receiver), cancel) = (mpsc::sync_channel(16), Arc::<AtomicBool>::default());
        (
            self.limits.clone().cancel_on(cancel.clone()),
            Sender { channel: sender, last_share: Mutex::default() },
            Listener { channel: receiver.into(), cancel },
        )
    }

    /// Runs `work` on a thread of its own. An exception from a signal handler or from the progress
    /// callback cancels it, and is raised once it has stopped in good order.
    pub fn run<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&Limits, &Sender<T>) -> dobutsu_solver::Result<T> + Send,
    ) -> PyResult<T> {
        let (limits, sender, listener) = self.connect();
        thread::scope(|scope| {
            let report = move || sender.send(News::Result(work(&limits, &sender)));
            let worker = thread::Builder::new().spawn_scoped(scope, report)?;
            let outcome = self.next(py, &listener);
            drop(listener);
            py.detach(|| worker.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            outcome.map(|result| result.expect("work that does not panic sends its result"))
        })
    }

    /// Waits for the job's next result, unless it has ended.
    pub fn next<T: Send>(&self, py: Python, listener: &Listener<T>) -> PyResult<Option<T>> {
        let receive =
            || listener.channel.lock().unwrap_or_else(PoisonError::into_inner).recv_timeout(POLL);
        loop {
            py.check_signals()?;
            match py.detach(receive) {
                Ok(News::Result(result)) => return result.map(Some).or_raise(),
                Ok(News::Searching(share)) => {
                    self.tell(py, ("searching".into(), 0, share, None))?
                }
                Ok(News::Event(Event::Progress(it))) => {
                    let left = it.time_left.map(|left| left.as_secs_f64());
                    self.tell(py, (it.phase.to_string(), it.ply, it.share_done, left))?;
                }
                Ok(News::Event(Event::Repairing { damage })) => {
                    let warning =
                        (format!("{damage}; rebuilding it"), py.get_type::<PyRuntimeWarning>());
                    py.import("warnings")?.call_method1("warn", warning)?;
                }
                Ok(News::Event(Event::Notice { text })) => {
                    let logger =
                        py.import("logging")?.call_method1("getLogger", ("dobutsu_solver",));
                    logger?.call_method1("info", (text,))?;
                }
                Ok(News::Event(_)) | Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(None),
            }
        }
    }

    fn tell(&self, py: Python, progress: (String, u16, f64, Option<f64>)) -> PyResult<()> {
        self.progress.as_ref().map_or(Ok(()), |callback| callback.call1(py, progress).map(drop))
    }
}

/// A number of bytes, or a text such as `256MiB`.
pub fn size(name: &str, size: Option<Bound<PyAny>>) -> PyResult<Option<u64>> {
    let Some(size) = size else { return Ok(None) };
    if !size.is_instance_of::<PyString>() {
        if let Ok(bytes) = size.extract() {
            return number(name, Some(bytes));
        }
    } else if let Ok(text) = size.extract::<String>()
        && text.trim().ends_with(char::is_alphabetic)
        && let Ok(ByteSize(bytes)) = text.trim().parse()
        && text.trim().starts_with(|first: char| first.is_ascii_digit())
    {
        return Ok(Some(bytes));
    }
    Err(InputError::new_err(format!(
        "{name} must be a whole number of bytes, or a size such as '256MiB' or '2GB', not {size:?}"
    )))
}
