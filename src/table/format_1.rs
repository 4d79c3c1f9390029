//! The bundles of format 1, which are zstd frames. Nothing else in a table needs C.
//!
//! Unpacked, one has the low byte of each distance and then, if any passes 255, the high bytes.

/// The distances of so many positions, unless the bytes are not that.
#[cfg(not(target_family = "wasm"))]
pub(super) fn unpack(packed: &[u8], count: usize) -> Option<Vec<u16>> {
    use std::cell::RefCell;

    use zstd::bulk::Decompressor;

    thread_local!(static DECOMPRESSOR: RefCell<Decompressor<'static>> = RefCell::default());
    let bytes = DECOMPRESSOR.with_borrow_mut(|zstd| zstd.decompress(packed, 2 * count)).ok()?;
    match bytes.split_at_checked(count)? {
        (low, []) => Some(low.iter().copied().map(u16::from).collect()),
        (low, high) if high.len() == count => Some(
            low.iter().zip(high).map(|(&low, &high)| u16::from_le_bytes([low, high])).collect(),
        ),
        _ => None,
    }
}

#[cfg(target_family = "wasm")]
pub(super) fn unpack(_: &[u8], _: usize) -> Option<Vec<u16>> {
    None
}
