//! Values in bulk, as the bytes of two NumPy arrays.

use dobutsu_solver::{Position, Result, Table, Value};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;

use crate::job::Job;

/// The positions that are in memory at once. Each batch may unpack the whole table.
const BATCH: usize = 1 << 21;

/// A byte for each result, and 16 bits for each number of plies.
pub type Arrays<'py> = (Bound<'py, PyByteArray>, Bound<'py, PyByteArray>);

/// Looks up numbered positions without the GIL. One that is `None` is invalid.
pub fn look_up<'py>(
    py: Python<'py>,
    table: &Table,
    count: usize,
    position_at: impl Fn(usize) -> Result<Option<Position>> + Send,
    job: &Job,
) -> PyResult<Arrays<'py>> {
    let values = job.run(py, move |limits, _| {
        let mut values = Vec::with_capacity(count);
        for first in (0..count).step_by(BATCH) {
            let (mut positions, mut is_valid) = (Vec::new(), Vec::new());
            for nth in first..count.min(first + BATCH) {
                let position = position_at(nth)?;
                is_valid.push(position.is_some());
                positions.extend(position);
            }
            let mut found = table.values(&positions, limits)?.into_iter();
            values
                .extend(is_valid.iter().map(|&is_valid| is_valid.then(|| found.next()).flatten()));
        }
        Ok(values)
    })?;
    let result = |value: &Option<Value>| match value {
        Some(Value::Draw) => 0,
        Some(Value::Win(_)) => 1,
        Some(Value::Loss(_)) => 2,
        None => 3,
    };
    let plies = |value: &Option<Value>| value.and_then(Value::plies).unwrap_or(0).to_ne_bytes();
    let results: Vec<u8> = values.iter().map(result).collect();
    let plies: Vec<u8> = values.iter().flat_map(plies).collect();
    Ok((PyByteArray::new(py, &results), PyByteArray::new(py, &plies)))
}
