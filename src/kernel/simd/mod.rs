//! The few vector operations that the kernel needs, and the choice among their versions.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod portable;

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::index::Cell;

/// Which instructions the solver computes with. Every kernel gives the same table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// Plain 64-bit arithmetic, for any processor.
    Portable,
    /// x86-64 with AVX2 and BMI.
    Avx2,
    /// x86-64 with AVX-512 VBMI2 and GFNI: Intel from Ice Lake on, AMD from Zen 4 on.
    Avx512,
}

impl Kernel {
    const ALL: [Kernel; 3] = [Kernel::Portable, Kernel::Avx2, Kernel::Avx512];

    /// The kernels that this processor runs, slowest first.
    pub fn available() -> impl Iterator<Item = Kernel> {
        Kernel::ALL.into_iter().filter(|kernel| match kernel {
            Kernel::Portable => true,
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx2 => avx2::Avx2::detect().is_some(),
            #[cfg(target_arch = "x86_64")]
            Kernel::Avx512 => avx512::Avx512::detect().is_some(),
            #[cfg(not(target_arch = "x86_64"))]
            _ => false,
        })
    }

    /// The fastest kernel that this processor runs.
    pub fn fastest() -> Kernel {
        Kernel::available().last().unwrap_or(Kernel::Portable)
    }

    /// Runs a job with this kernel's instructions, or portably if the processor lacks them.
    pub(crate) fn run<J: Job>(self, job: J) -> J::Output {
        #[cfg(target_arch = "x86_64")]
        match (self, avx2::Avx2::detect(), avx512::Avx512::detect()) {
            (Kernel::Avx2, Some(simd), _) => return simd.run(job),
            (Kernel::Avx512, _, Some(simd)) => return simd.run(job),
            _ => {}
        }
        job.run(portable::Portable)
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(["portable", "avx2", "avx512"][*self as usize])
    }
}

impl FromStr for Kernel {
    type Err = Error;

    fn from_str(name: &str) -> Result<Kernel> {
        let kernel = Kernel::ALL.into_iter().find(|kernel| kernel.to_string() == name);
        kernel.ok_or_else(|| {
            Error::InvalidArgument(format!(
                "{name:?} is not a kernel; use portable, avx2 or avx512"
            ))
        })
    }
}

/// Work that is compiled once for each kernel.
///
/// `run`, and all that it calls with `simd`, must be `#[inline(always)]`: only code inlined into
/// a kernel's entry point may use that kernel's instructions without a call for each.
pub(crate) trait Job {
    type Output;

    fn run<S: Simd>(self, simd: S) -> Self::Output;
}

/// For each of a cell's four words, the word to take its place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C, align(32))]
pub(crate) struct WordChoice([u32; 8]);

impl WordChoice {
    pub fn new(words: [usize; 4]) -> WordChoice {
        // Kept as pairs of 32-bit halves, which is what AVX2 permutes.
        WordChoice(std::array::from_fn(|half| (2 * words[half / 2] + half % 2) as u32))
    }

    #[inline(always)]
    pub fn word(&self, place: usize) -> usize {
        self.0[2 * place] as usize / 2 % 4
    }
}

/// Operations on 256 bits. A value of the type is proof that the processor has them.
pub(crate) trait Simd: Copy {
    type Bits: Copy;

    fn load(self, cell: &Cell) -> Self::Bits;
    fn store(self, bits: Self::Bits) -> Cell;
    fn and(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn or(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn xor(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    /// `a` without `b`.
    fn without(self, a: Self::Bits, b: Self::Bits) -> Self::Bits;
    fn is_empty(self, bits: Self::Bits) -> bool;
    fn choose_words(self, bits: Self::Bits, choice: &WordChoice) -> Self::Bits;
    /// Rotates each word left by less than 64 places.
    fn rotate(self, bits: Self::Bits, places: u64) -> Self::Bits;
    /// Reverses the bits of each word.
    fn reverse(self, bits: Self::Bits) -> Self::Bits;
    /// One bit for each byte that is not zero.
    fn nonzero_bytes(self, bits: Self::Bits) -> u32;
    /// Writes the chosen bytes to the front of `out`, and anything after them.
    fn compress(self, bits: Self::Bits, chosen: u32, out: &mut [u8; 32]);
    /// The inverse of `compress`, with zero in the bytes not chosen.
    fn expand(self, packed: &[u8; 32], chosen: u32) -> Self::Bits;
    /// Sets the chosen bytes of `canvas` to `value`.
    fn paint(self, canvas: &mut Cell, chosen: u32, value: u8);

    /// Asks for something to be brought into the cache, where the kernel has a way to.
    #[inline(always)]
    fn prefetch<T>(self, _: &T) {}
}
