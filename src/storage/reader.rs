//! Reads parcels in the background, one batch ahead of the solver, and checks them.

use std::ops::Range;
use std::sync::Arc;

use super::worker::Worker;
use super::{Arena, File, PAGE};
use crate::error::{Error, Result};

/// Threads that share a batch of many small reads, whose cost is the disk's latency.
const PARALLEL_READS: usize = 4;

/// Where a parcel lies in a log.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub offset: u64,
    pub length: u32,
    pub checksum: u32,
}

pub(crate) struct Request {
    pub file: Arc<File>,
    pub extent: Extent,
}

/// Tells open files apart without keeping them open.
fn identity(file: &Arc<File>) -> usize {
    Arc::as_ptr(file) as usize
}

/// Whole pages of one file, and where they are in the buffer.
struct Run {
    file: usize,
    pages: Range<u64>,
    at: usize,
}

/// A batch of parcels that were read and match their checksums.
#[derive(Default)]
pub(crate) struct Fetched {
    buffer: Arena,
    runs: Vec<Run>,
}

impl Fetched {
    /// A parcel that was asked for.
    pub fn get(&self, file: &Arc<File>, extent: Extent) -> &[u8] {
        if extent.length == 0 {
            return &[];
        }
        let key = (identity(file), extent.offset);
        let run =
            &self.runs[self.runs.partition_point(|run| (run.file, run.pages.start) <= key) - 1];
        &self.buffer[run.at + (extent.offset - run.pages.start) as usize..]
            [..extent.length as usize]
    }

    fn fill(mut self, mut requests: Vec<Request>) -> Result<Fetched> {
        requests.retain(|request| request.extent.length > 0);
        requests.sort_unstable_by_key(|request| (identity(&request.file), request.extent.offset));
        let files = self.plan_runs(&requests);
        let length = |run: &Run| (run.pages.end - run.pages.start) as usize;
        let needed = self.runs.last().map_or(0, |run| run.at + length(run));
        if needed > self.buffer.len() {
            self.buffer = Arena::default();
            self.buffer = Arena::new(needed)?;
        }
        let mut rest = &mut self.buffer[..];
        let mut reads = Vec::new();
        for (run, file) in self.runs.iter().zip(files) {
            let (part, later) = rest.split_at_mut(length(run));
            reads.push((file, run.pages.start, part));
            rest = later;
        }
        read_all(&mut reads)?;
        for Request { file, extent } in &requests {
            if crc32fast::hash(self.get(file, *extent)) != extent.checksum {
                return Err(file
                    .damaged(format!("the parcel at byte {} fails its checksum", extent.offset)));
            }
        }
        Ok(self)
    }

    /// Merges sorted requests whose pages touch, and gives each run's file.
    fn plan_runs<'a>(&mut self, requests: &'a [Request]) -> Vec<&'a File> {
        let mut files = Vec::new();
        self.runs.clear();
        for Request { file, extent } in requests {
            let page = PAGE as u64;
            let end = (extent.offset + u64::from(extent.length)).next_multiple_of(page);
            let pages = extent.offset / page * page..end;
            match self.runs.last_mut() {
                Some(run) if run.file == identity(file) && pages.start <= run.pages.end => {
                    run.pages.end = run.pages.end.max(pages.end);
                }
                last => {
                    let at =
                        last.map_or(0, |run| run.at + (run.pages.end - run.pages.start) as usize);
                    self.runs.push(Run { file: identity(file), pages, at });
                    files.push(&**file);
                }
            }
        }
        files
    }
}

fn read_all(reads: &mut [(&File, u64, &mut [u8])]) -> Result<()> {
    let read = |reads: &mut [(&File, u64, &mut [u8])]| {
        reads.iter_mut().try_for_each(|(file, offset, buffer)| file.read_at(*offset, buffer))
    };
    if reads.len() < 4 * PARALLEL_READS {
        return read(reads);
    }
    std::thread::scope(|scope| {
        let shares = reads.chunks_mut(reads.len().div_ceil(PARALLEL_READS));
        let threads: Vec<_> = shares
            .map(|share| std::thread::Builder::new().spawn_scoped(scope, move || read(share)))
            .collect();
        threads.into_iter().try_for_each(|thread| {
            let thread = thread.map_err(|cause| Error::refused("a thread", cause))?;
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    })
}

/// A reading thread and its two buffers: one in use, one being filled.
pub(crate) struct Reader {
    worker: Worker<(Fetched, Vec<Request>), Result<Fetched>>,
    current: Fetched,
    /// Absent while the thread has it, or after an error.
    spare: Option<Fetched>,
    is_busy: bool,
}

impl Reader {
    /// Buffers grow if a batch is larger than `buffer_size`.
    pub fn start(buffer_size: usize) -> Result<Reader> {
        let buffer =
            || Ok::<_, Error>(Fetched { buffer: Arena::new(buffer_size)?, runs: Vec::new() });
        let worker =
            Worker::start("reader", 1, |(buffer, requests)| Fetched::fill(buffer, requests))?;
        Ok(Reader { worker, current: buffer()?, spare: Some(buffer()?), is_busy: false })
    }

    /// Starts on the first of some batches.
    pub fn feed<B: Iterator<Item = Vec<Request>>>(&mut self, batches: B) -> Feed<'_, B> {
        let mut feed = Feed { reader: self, batches };
        feed.read_ahead();
        feed
    }
}

/// Gives batches in turn, reading the next while the caller works on one.
pub(crate) struct Feed<'a, B: Iterator<Item = Vec<Request>>> {
    reader: &'a mut Reader,
    batches: B,
}

impl<B: Iterator<Item = Vec<Request>>> Feed<'_, B> {
    pub fn next_batch(&mut self) -> Result<&Fetched> {
        self.wait()?;
        self.read_ahead();
        Ok(&self.reader.current)
    }

    fn read_ahead(&mut self) {
        if let Some(requests) = self.batches.next().filter(|requests| !requests.is_empty()) {
            self.reader.worker.ask((self.reader.spare.take().unwrap_or_default(), requests));
            self.reader.is_busy = true;
        }
    }

    fn wait(&mut self) -> Result<()> {
        let reader = &mut *self.reader;
        if std::mem::take(&mut reader.is_busy) {
            reader.spare = Some(std::mem::replace(&mut reader.current, reader.worker.answer()?));
        }
        Ok(())
    }
}

impl<B: Iterator<Item = Vec<Request>>> Drop for Feed<'_, B> {
    /// Leaves the reader idle. An error in a batch that nobody will use does not matter.
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
