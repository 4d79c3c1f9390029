//! Strands come back as they went in, and no bytes make the decoder panic.

use proptest::prelude::*;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::{Census, Code, StrandWriter};
use crate::index::tests::seeded;
use crate::index::{Cell, Layout};
use crate::kernel::Kernel;
use crate::kernel::strand::{FromDistances, STRAND_CELLS, Strand, ToDistances};
use crate::rules::Board;

/// Some cells' stored lanes, and their distances.
struct Values {
    lanes: Vec<Cell>,
    distances: Vec<u16>,
}

impl Values {
    /// From no lanes to all, and from draws alone to every distance there is.
    fn random(rng: &mut ChaCha8Rng) -> Values {
        let density = [0.0, 0.02, 0.4, 0.9, 1.0][rng.random_range(0..5)];
        let longest = [1, 9, 173, 256, 500, 800, u16::MAX][rng.random_range(0..7)];
        let mut lanes = vec![Cell::EMPTY; rng.random_range(1..=STRAND_CELLS)];
        let mut distances = Vec::new();
        for cell in &mut lanes {
            for lane in 0..=u8::MAX {
                if rng.random_bool(density) {
                    cell.insert(lane);
                    distances.push(Some(rng.random_range(1..=longest)).filter(|&it| it > 1));
                }
            }
        }
        Values { lanes, distances: distances.into_iter().map(|it| it.unwrap_or(0)).collect() }
    }

    fn strand(&self, kernel: Kernel) -> Strand {
        kernel.run(FromDistances { lanes: &self.lanes, distances: &self.distances })
    }

    fn code(&self) -> Code {
        let mut census = Census::new();
        census.count(Kernel::Portable, &[self.strand(Kernel::Portable)]);
        census.code(&Layout::stored(Board::with_ranks(8).unwrap()))
    }

    fn encoded(&self, code: &Code, kernel: Kernel) -> Vec<u8> {
        let mut bytes = Vec::new();
        StrandWriter::new(code, kernel).append(&self.strand(kernel), &mut bytes);
        bytes
    }
}

fn harm(bytes: &mut Vec<u8>, rng: &mut ChaCha8Rng) {
    let at = rng.random_range(0..bytes.len().max(1));
    match rng.random_range(0..4) {
        _ if bytes.is_empty() => bytes.resize_with(rng.random_range(1..99), || rng.random()),
        0 => bytes[at] ^= 1 << rng.random_range(0..8),
        1 => bytes.truncate(at),
        2 => bytes.insert(at, rng.random()),
        _ => bytes[at..].iter_mut().for_each(|byte| *byte ^= rng.random_range(1..=u8::MAX)),
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    /// The code is trained on other values, so that many are escaped.
    #[test]
    fn every_kernel_codes_any_values_alike_and_gets_them_back(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let (code, values) = (Values::random(rng).code(), Values::random(rng));
        let (bytes, lanes) = (values.encoded(&code, Kernel::Portable), &values.lanes);
        let read = Code::described_by(code.description()).unwrap();
        for kernel in Kernel::available() {
            prop_assert_eq!(&values.encoded(&code, kernel), &bytes);
            let (strand, mut out) = (read.decode(kernel, lanes, &bytes).unwrap(), Vec::new());
            let places = lanes.iter().enumerate().flat_map(|(cell, lanes)| lanes.lanes().map(move |lane| (cell, lane)));
            prop_assert!(places.map(|(cell, lane)| strand.distance(cell, lane)).eq(values.distances.iter().copied()));
            kernel.run(ToDistances { strand, lanes, out: &mut out });
            prop_assert_eq!(&out, &values.distances);
        }
    }

    /// It is the bundle's checksum that keeps such bytes from the decoder. Without that they are
    /// refused, or are a whole strand of other values.
    #[test]
    fn damaged_strands_and_codes_never_panic(seed: u64) {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let values = Values::random(rng);
        let (code, lanes) = (values.code(), &values.lanes);
        let sound = values.encoded(&code, Kernel::fastest());
        for _ in 0..10 {
            let (mut bytes, mut description) = (sound.clone(), code.description().to_vec());
            harm(&mut bytes, rng);
            harm(&mut description, rng);
            let other = Code::described_by(&description);
            for (code, bytes) in [(Some(&code), &bytes), (other.as_ref(), &sound)] {
                if let Some(strand) = code.and_then(|it| it.decode(Kernel::fastest(), lanes, bytes)) {
                    let mut out = Vec::new();
                    Kernel::fastest().run(ToDistances { strand, lanes, out: &mut out });
                    prop_assert!(out.len() == values.distances.len() && !out.contains(&1));
                }
            }
        }
    }
}

#[test]
fn the_longest_strand_has_room() {
    let lanes = vec![!Cell::EMPTY; STRAND_CELLS];
    let with =
        |distance| Values { lanes: lanes.clone(), distances: vec![distance; STRAND_CELLS * 256] };
    let (code, values) = (with(0).code(), with(u16::MAX));
    let bytes = values.encoded(&code, Kernel::fastest());
    assert!((44_000..6 * STRAND_CELLS * 256 - 2).contains(&bytes.len()), "{}", bytes.len());
    assert_eq!(
        code.decode(Kernel::fastest(), &lanes, &bytes),
        Some(values.strand(Kernel::Portable))
    );
}
