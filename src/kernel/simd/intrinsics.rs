//! What the kernels that are written in intrinsics share.

/// Runs intrinsics that take and give values, never pointers.
macro_rules! checked {
    ($($intrinsics:tt)*) => {
        // SAFETY: `self` exists only if `detect` found the features, and no memory is accessed.
        unsafe { $($intrinsics)* }
    };
}
pub(super) use checked;

/// By a word's chosen bytes, the shuffle that packs them together.
pub(super) static PACK: [u64; 256] = shuffles()[0];
/// The shuffles that spread packed bytes out again.
pub(super) static SPREAD: [u64; 256] = shuffles()[1];

const fn shuffles() -> [[u64; 256]; 2] {
    let mut tables = [[0; 256]; 2];
    let mut chosen = 0;
    while chosen < 256 {
        // An index with its top bit set gives zero.
        let (mut pack, mut spread) = ([0x80; 8], [0x80; 8]);
        let (mut byte, mut packed) = (0, 0);
        while byte < 8 {
            if chosen >> byte & 1 == 1 {
                (pack[packed], spread[byte]) = (byte as u8, packed as u8);
                packed += 1;
            }
            byte += 1;
        }
        tables[0][chosen] = u64::from_le_bytes(pack);
        tables[1][chosen] = u64::from_le_bytes(spread);
        chosen += 1;
    }
    tables
}

/// Closes the gaps between four words that were each packed alone.
#[inline(always)]
pub(super) fn join_words(words: [[u8; 8]; 4], chosen: u32, out: &mut [u8; 32]) {
    for (word, bytes) in words.iter().enumerate() {
        out[packed_start(chosen, word)..][..8].copy_from_slice(bytes);
    }
}

/// The inverse of [`join_words`], with anything after each word's chosen bytes.
#[inline(always)]
pub(super) fn split_words(packed: &[u8; 32], chosen: u32) -> [u64; 4] {
    let word = |word| bytemuck::pod_read_unaligned(&packed[packed_start(chosen, word)..][..8]);
    [word(0), word(1), word(2), word(3)]
}

/// Where a word's chosen bytes start once packed.
#[inline(always)]
fn packed_start(chosen: u32, word: usize) -> usize {
    (chosen & ((1 << (8 * word)) - 1)).count_ones() as usize
}
