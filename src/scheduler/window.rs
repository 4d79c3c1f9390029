//! The memory that holds a load's views.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::Shelves;
use super::loads::{Goal, Need, Pass, Role, ViewKey};
use crate::error::{Error, Result};
use crate::index::{Cell, Layout};
use crate::kernel::{BuildView, Kernel, View, ViewPart, ViewShape, Views};
use crate::storage::{Arena, PAGE, Reader, batches};

/// What views are built from.
pub(super) struct Sources<'a> {
    pub layout: &'a Layout,
    pub shelves: &'a Shelves,
    pub kernel: Kernel,
    pub goal: Goal,
}

#[derive(Default)]
pub(super) struct Window {
    memory: Arena,
    /// Where each view starts, in cells.
    views: HashMap<ViewKey, (usize, ViewShape)>,
}

impl Window {
    pub fn new(bytes: usize) -> Result<Window> {
        let memory = Arena::new(bytes / size_of::<Cell>() * size_of::<Cell>())?;
        Ok(Window { memory, views: HashMap::new() })
    }

    /// The room it has, in cells.
    pub fn capacity(&self) -> usize {
        self.memory.len() / size_of::<Cell>()
    }

    pub fn clear(&mut self) {
        self.views.clear();
    }

    /// Makes these the views held, building those that the last load did not leave.
    pub fn fill(
        &mut self,
        needs: &[Need],
        Sources { layout, shelves, kernel, goal }: Sources,
        reader: &mut Reader,
        wave_bytes: usize,
        pause: &mut dyn FnMut() -> Result<()>,
    ) -> Result<()> {
        let mut used = self.keep_only(needs);
        let mut free: &mut [Cell] = &mut bytemuck::cast_slice_mut(&mut self.memory)[used..];
        let mut tasks = Vec::new();
        for &Need { key, shape, .. } in needs {
            if self.views.contains_key(&key) {
                continue;
            }
            self.views.insert(key, (used, shape));
            used += shape.room();
            let memory = free.split_off_mut(..shape.room()).expect("loads are cut to fit");
            let mut view = ViewPart::whole(memory, shape);
            let shelf = shelves.source(key.role);
            for slice in layout.slices_of(key.layer) {
                let part = view.take(layout.slice(slice).blocks.len(), shelf.cells(slice));
                tasks.push((shelf, slice, key.symmetry, part));
            }
        }

        let request = |task: usize| tasks[task].0.request(tasks[task].1);
        // Resident parcels cost a little too, so that a cancellation is seen soon.
        let cost =
            |task| request(task).map_or(PAGE, |request| request.extent.length as usize + 2 * PAGE);
        let waves = batches(tasks.len(), wave_bytes, cost);
        let requests: Vec<_> =
            waves.iter().map(|wave| wave.clone().filter_map(request).collect()).collect();
        let mut feed = reader.feed(requests.into_iter());
        let mut tasks = tasks.into_iter();
        for wave in waves {
            let fetched = feed.next_batch()?;
            let wave: Vec<_> = tasks.by_ref().take(wave.len()).collect();
            wave.into_par_iter().with_max_len(1).try_for_each(
                |(shelf, slice, symmetry, part)| {
                    let parcel = &shelf.parcel(slice, fetched)?;
                    let (slice, is_in_play_only) = (layout.slice(slice), goal == Goal::Reached);
                    kernel.run(BuildView { slice, symmetry, parcel, is_in_play_only, part });
                    Ok::<_, Error>(())
                },
            )?;
            pause()?;
        }
        Ok(())
    }

    /// The views of one role that a pass reads.
    pub fn views(&self, pass: &Pass, role: Role) -> Views<'_> {
        let memory: &[Cell] = bytemuck::cast_slice(&self.memory);
        let mut views = Views::default();
        for need in pass.needs.iter().filter(|need| need.key.role == role) {
            let (start, shape) = self.views[&need.key];
            views.0[need.slot] = View::new(&memory[start..][..shape.room()], shape);
        }
        views
    }

    /// Drops the views that are not needed and moves the rest to the front. Gives where they end.
    fn keep_only(&mut self, needs: &[Need]) -> usize {
        let needed: HashSet<ViewKey> = needs.iter().map(|need| need.key).collect();
        self.views.retain(|key, _| needed.contains(key));
        let mut kept: Vec<&mut (usize, ViewShape)> = self.views.values_mut().collect();
        kept.sort_unstable_by_key(|(start, _)| *start);
        let memory: &mut [Cell] = bytemuck::cast_slice_mut(&mut self.memory);
        let mut used = 0;
        for (start, shape) in kept {
            if *start != used {
                memory.copy_within(*start..*start + shape.room(), used);
                *start = used;
            }
            used += shape.room();
        }
        used
    }
}
