//! How a run's time is spread over its plies, and so how far along it is.

use crate::index::Layout;
use crate::solver::Phase;

/// The parts of a run's time, in any one unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pace {
    pub(super) course: Course,
    /// What follows the positions found: most of a busy ply, and the early folds.
    pub(super) finding: f64,
    /// What every ply takes, however little it finds.
    pub(super) floor: f64,
    /// What comes after the last ply.
    pub(super) writing: f64,
}

/// How long a run's plies go on, and how long they stay busy.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    pub plies: u16,
    /// Three quarters of the finding is done by this ply.
    busy_plies: f64,
}

impl Course {
    /// Under the normal rules, where the plies are one more than the longest game. That of 8x3 is
    /// from jh85/smallgames. The busy plies were measured on 4x3, 5x3 and 7x3.
    pub fn of_solve(layout: &Layout) -> Course {
        let (plies, busy_plies) =
            [(47, 15.0), (174, 50.0), (192, 64.0), (244, 70.0), (286, 76.0), (321, 84.0)]
                [usize::from(layout.board().ranks()) - 3];
        Course { plies, busy_plies }
    }

    /// The share of the finding that is done after so many plies. Its rate is level at first, and
    /// then dies away.
    fn found_by(self, ply: f64) -> f64 {
        (ply / self.busy_plies).tanh()
    }
}

impl Pace {
    /// The number of its plies is not known beforehand, so it only nears their end.
    pub fn of_forward_pass(layout: &Layout) -> Pace {
        let busy_plies = 3.0 * layout.board().square_count() as f64;
        let course = Course { plies: u16::MAX, busy_plies };
        Pace { course, finding: 0.9, floor: 0.0, writing: 0.1 }
    }

    /// The share of the time that is behind a run, after so many plies and that `share` of the next
    /// one or of the last files.
    pub fn share_done(&self, phase: Phase, ply: u16, share: f64) -> f64 {
        let total = self.finding + self.floor + self.writing;
        if phase == Phase::Writing {
            return 1.0 - (1.0 - share) * self.writing / total;
        }
        let ply = f64::from(ply) + share;
        let along = (ply / f64::from(self.course.plies)).min(1.0);
        (self.finding * self.course.found_by(ply) + self.floor * along) / total
    }
}
