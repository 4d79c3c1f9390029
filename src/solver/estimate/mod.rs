//! A rough model of a run's sizes and cost. It feeds plans, progress reports and the choice of when
//! to fold, and never a result.

mod model;
mod share;
mod sizes;

pub(crate) use self::model::Model;
pub(super) use self::share::share_done;
pub(crate) use self::sizes::Sizes;
