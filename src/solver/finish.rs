//! Turns a complete history into the finished table.
//!
//! The pool packs slices into bundles, one thread appends those to the chunks' files, and a
//! few more sync and publish each file as it is completed.

use std::collections::HashSet;
use std::ops::Range;
use std::thread::{Builder, Scope, ScopedJoinHandle};

use crossbeam_channel::{Receiver, Sender, bounded};
use rayon::prelude::*;

use crate::error::{Error, Result};
use crate::index::{Layer, Layout, Orders, Slice};
use crate::kernel::{Distances, Kernel, Threats};
use crate::rules::Standing;
use crate::scheduler::Watch;
use crate::storage::{Directory, File, GatherLimits, History, SliceHistory, batches, sealed};
use crate::table::{ChunkReader, ChunkWriter, Ledger, Manifest, Packer};

/// Files synced at once. A sync is mostly waiting, so this is several times quicker than one by
/// one. Twice as many files are open, which stays well within a limit of 64.
const SYNCING_THREADS: usize = 12;

/// Slices counted between two looks for a cancellation.
const COUNTING_BATCH: usize = 1024;

/// A slice, and its bundles for each of its layer's chunks.
type Packed = (Slice, Vec<Vec<Vec<u8>>>);

/// A chunk's number and the length of its file.
type Length = (usize, u64);

pub(super) struct Job<'a> {
    pub dir: &'a Directory,
    pub layout: &'a Layout,
    pub kernel: Kernel,
    pub limits: GatherLimits,
    pub history: &'a History,
}

impl Job<'_> {
    /// Writes the chunk files that are not already whole, and then the manifest.
    pub fn run(&self, mut ledger: Ledger, watch: &mut Watch) -> Result<()> {
        let (dir, layout) = (self.dir, self.layout);
        dir.create(&dir.chunks())?;
        let (mut lengths, missing) = self.survey(watch)?;
        lengths.extend(self.write_chunks(&missing, watch)?);
        for (number, length) in lengths {
            ledger.chunks[number].bytes = length;
        }
        let manifest = Manifest { ledger, lost_to_tries: lost_to_tries(layout, watch)? };
        dir.disk.sync_dir(&dir.chunks())?;
        sealed::stage(&dir.disk, &dir.manifest(), layout.variant(), &manifest)?.commit()?;
        dir.disk.sync_dir(dir.root())
    }

    /// The whole files that an earlier run left, and the layers that lack one.
    fn survey(&self, watch: &mut Watch) -> Result<(Vec<Length>, HashSet<Layer>)> {
        let (mut lengths, mut missing) = (Vec::new(), HashSet::new());
        for (number, chunk) in self.layout.chunks().enumerate() {
            match ChunkReader::open(self.dir, self.layout, chunk, None)
                .and_then(|file| file.check_all())
            {
                Ok(length) => {
                    lengths.push((number, length));
                    watch(lengths.len() as f64 / self.layout.chunk_count() as f64)?;
                }
                Err(Error::Damaged { .. }) => drop(missing.insert(chunk.layer())),
                Err(error) => return Err(error),
            }
        }
        Ok((lengths, missing))
    }

    fn write_chunks(&self, layers: &HashSet<Layer>, watch: &mut Watch) -> Result<Vec<Length>> {
        std::thread::scope(|scope| {
            let (to_assembler, batches) = bounded(0);
            let (to_committers, files) = bounded::<File>(SYNCING_THREADS);
            let commit = |files: Receiver<File>| {
                spawn(scope, || files.into_iter().try_for_each(File::commit))
            };
            let committers: Vec<_> =
                std::iter::repeat_n(files, SYNCING_THREADS).map(commit).collect::<Result<_>>()?;
            let assembler = spawn(scope, || self.assemble(batches, to_committers))?;

            let wanted = |slice| layers.contains(&self.layout.slice(slice).layer);
            let packed = self.history.gather(self.limits, wanted, |batch| {
                // A send fails only when the other end has, and its error is reported below.
                to_assembler.send(self.pack(batch)?).map_err(|_| Error::Cancelled)?;
                watch(batch[0].0 as f64 / self.layout.slice_count() as f64)
            });
            drop(to_assembler);
            let lengths = join(assembler);
            committers.into_iter().try_for_each(join)?;
            lengths.and_then(|lengths| packed.map(|()| lengths))
        })
    }

    fn pack(&self, batch: &[SliceHistory]) -> Result<Vec<Packed>> {
        let pack_one = |(slice, history): &SliceHistory| {
            let slice = self.layout.slice(*slice);
            let distances = self.kernel.run(Distances { slice: slice.clone(), history });
            let mut packer = Packer::new()?;
            let blocks = slice
                .layer
                .chunks()
                .zip(&distances)
                .map(|(chunk, hand)| packer.pack(chunk.hand, hand));
            Ok((slice.clone(), blocks.collect::<std::io::Result<_>>()?))
        };
        let packed: std::io::Result<_> = batch.par_iter().with_max_len(1).map(pack_one).collect();
        packed.map_err(Error::io("compress the blocks for", &self.dir.chunks()))
    }

    /// Slices arrive in order, so only one layer's files are open at a time.
    fn assemble(
        &self,
        batches: Receiver<Vec<Packed>>,
        committers: Sender<File>,
    ) -> Result<Vec<Length>> {
        let mut lengths = Vec::new();
        let mut writers = Vec::new();
        for (slice, blocks) in batches.into_iter().flatten() {
            if slice.blocks.start == 0 {
                let create =
                    |chunk| ChunkWriter::create(self.dir, self.layout, chunk, self.history.ply());
                writers = slice.layer.chunks().map(create).collect::<Result<_>>()?;
            }
            writers
                .iter_mut()
                .zip(&blocks)
                .try_for_each(|(writer, blocks)| writer.append(blocks))?;
            if slice.blocks.end == self.layout.blocks(slice.layer.pieces) {
                for (chunk, writer) in slice.layer.chunks().zip(writers.drain(..)) {
                    let (file, length) = writer.finish()?;
                    committers.send(file).map_err(|_| Error::Cancelled)?;
                    lengths.push((self.layout.chunk_number(chunk), length));
                }
            }
        }
        Ok(lengths)
    }
}

fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    work: impl FnOnce() -> T + Send + 'scope,
) -> Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().spawn_scoped(scope, work).map_err(|cause| Error::refused("a thread", cause))
}

fn join<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Counts the losses in 0: the waiting lion is on its far rank and cannot be captured.
fn lost_to_tries(stored: &Layout, watch: &mut Watch) -> Result<u64> {
    let layout = Layout::of_standing(stored.variant(), Standing::WaiterTried);
    let count_slice = |slice: Slice| -> u64 {
        let (lions, orders) = (slice.layer.lions, &Orders::of(slice.layer.pieces).list);
        let blocks =
            slice.occupancies().map(|occupied| Threats::new(slice.variant, lions, occupied));
        let lanes = blocks.map(|threats| {
            orders.iter().map(|order| threats.lion_is_safe(order).count()).sum::<u32>()
        });
        lanes.map(u64::from).sum::<u64>() * lions.weight()
    };
    let count_batch = |slices: Range<usize>| {
        watch(1.0)?;
        Ok(slices.into_par_iter().map(|slice| count_slice(layout.slice(slice))).sum::<u64>())
    };
    batches(layout.slice_count(), COUNTING_BATCH, |_| 1).into_iter().map(count_batch).sum()
}
