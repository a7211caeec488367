//! What passes count.

use super::Pass;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::fmt;

/// Something that a pass counts, with [`PassContext::count`](super::PassContext::count).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Statistic {
    /// Its name in the report.
    pub name: &'static str,
    /// What is counted.
    pub description: &'static str,
}

/// Adds up what the passes of a pipeline count, over all ops and threads. `Display` gives the report.
#[derive(Debug, Default)]
pub struct Statistics {
    totals: Mutex<BTreeMap<Place, BTreeMap<Statistic, u64>>>,
}

/// The position in the pipeline, whether the pass there runs this one, and its name.
type Place = (usize, bool, String);

impl Statistics {
    pub(super) fn add(
        &self,
        position: usize,
        is_inner: bool,
        pass: &dyn Pass,
        counts: &[(Statistic, u64)],
    ) {
        let declared = pass.statistics().iter().map(|&statistic| (statistic, 0));
        let mut totals = self.totals.lock();
        let totals = totals.entry((position, is_inner, pass.name().into())).or_default();
        for (statistic, amount) in declared.chain(counts.iter().copied()) {
            *totals.entry(statistic).or_default() += amount;
        }
    }

    /// The total of one statistic, over every place in the pipeline that has this pass.
    pub fn total(&self, pass: &str, statistic: &str) -> u64 {
        let totals = self.totals.lock();
        let counts = totals.iter().filter(|((.., name), _)| name == pass).flat_map(|(_, all)| all);
        counts.filter(|(counted, _)| counted.name == statistic).map(|(_, total)| total).sum()
    }
}

impl fmt::Display for Statistics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for ((_, is_inner, pass), totals) in &*self.totals.lock() {
            let indent = if *is_inner { "  " } else { "" };
            writeln!(f, "{indent}{pass}")?;
            for (Statistic { name, description }, total) in totals {
                writeln!(f, "{indent}  (S) {total} {name} - {}", description.trim())?;
            }
        }
        Ok(())
    }
}
