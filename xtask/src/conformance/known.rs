//! The list of functions in LLVM's tests where irfold's result is not as good as opt's.
//!
//! A line `# TEXT` gives the reason for the entries below it, and an entry is
//! `VERDICT FOLDER/FILE.ll:FUNCTION`. A blank line ends a group.

use std::collections::BTreeSet;
use std::fmt;

use anyhow::{Context, Result, ensure};

/// Heads the entries that `--update` adds. The check fails until each has moved under a reason.
const UNEXPLAINED: &str = "# UNEXPLAINED";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Difference {
    /// From the folder that was named on the command line, as in `InstSimplify/add.ll`.
    pub file: String,
    pub function: String,
    pub verdict: String,
}

impl Difference {
    fn parse(line: &str) -> Option<Self> {
        let (verdict, place) = line.split_once(' ')?;
        let (file, function) = place.split_once(':')?;
        Some(Self { file: file.into(), function: function.into(), verdict: verdict.into() })
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}:{}", self.verdict, self.file, self.function)
    }
}

struct Group {
    /// The comment lines, with their `#`.
    reason: String,
    entries: BTreeSet<Difference>,
}

pub struct Known(Vec<Group>);

impl Known {
    pub fn parse(text: &str) -> Result<Self> {
        let lines: Vec<_> = text.lines().map(str::trim).collect();
        let group = |lines: &[&str]| {
            let (reason, entries) =
                lines.split_at(lines.iter().take_while(|line| line.starts_with('#')).count());
            ensure!(!reason.is_empty(), "`{}` has no reason above it", lines[0]);
            let entry = |line: &&str| {
                Difference::parse(line)
                    .filter(|_| !line.starts_with('#'))
                    .with_context(|| format!("`{line}` is not `VERDICT FILE:FUNCTION`"))
            };
            let entries = entries.iter().map(entry).collect::<Result<_>>()?;
            Ok(Group { reason: reason.join("\n"), entries })
        };
        let groups = lines.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
        groups.map(group).collect::<Result<_>>().map(Self)
    }

    /// Brings the entries of the files that `was_run` up to date with what was `found`, and says
    /// what was wrong with the list. An entry whose verdict has changed keeps its reason.
    pub fn reconcile(
        &mut self,
        found: &BTreeSet<Difference>,
        was_run: impl Fn(&str) -> bool,
    ) -> Vec<String> {
        let listed: BTreeSet<_> = self.0.iter().flat_map(|group| group.entries.clone()).collect();
        let mut new: BTreeSet<_> = found.difference(&listed).cloned().collect();
        let mut faults: Vec<_> = new.iter().map(|entry| format!("not listed: {entry}")).collect();
        self.0.retain_mut(|group| {
            let was_empty = group.entries.is_empty();
            let is_stale = |entry: &&Difference| was_run(&entry.file) && !found.contains(entry);
            for stale in group.entries.iter().filter(is_stale).cloned().collect::<Vec<_>>() {
                faults.push(format!("stale: {stale}"));
                group.entries.remove(&stale);
                let is_same =
                    |new: &Difference| (&new.file, &new.function) == (&stale.file, &stale.function);
                group.entries.extend(new.iter().filter(|new| is_same(new)).cloned());
                new.retain(|new| !is_same(new));
            }
            was_empty || !group.entries.is_empty()
        });
        match self.0.iter_mut().find(|group| group.reason == UNEXPLAINED) {
            Some(group) => group.entries.append(&mut new),
            None if new.is_empty() => {}
            None => self.0.push(Group { reason: UNEXPLAINED.into(), entries: new }),
        }
        faults
    }

    /// How many entries have no reason yet.
    pub fn unexplained(&self) -> usize {
        let groups = self.0.iter().filter(|group| group.reason == UNEXPLAINED);
        groups.map(|group| group.entries.len()).sum()
    }
}

impl fmt::Display for Known {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, group) in self.0.iter().enumerate() {
            writeln!(f, "{}{}", if index == 0 { "" } else { "\n" }, group.reason)?;
            group.entries.iter().try_for_each(|entry| writeln!(f, "{entry}"))?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIST: &str =
        "# About.\n\n# One.\nbehind A/a.ll:f\n\n# Two.\nbehind A/a.ll:g\nother B/b.ll:h\n";

    /// The faults of `LIST` after a run on the folder `A`, and the list as it should be.
    fn after(found: &[&str]) -> (Vec<String>, Known) {
        let found = found.iter().map(|line| Difference::parse(line).unwrap()).collect();
        let mut known = Known::parse(LIST).unwrap();
        (known.reconcile(&found, |file| file.starts_with("A/")), known)
    }

    #[test]
    fn a_true_list_stays_as_it_is() {
        let (faults, known) = after(&["behind A/a.ll:f", "behind A/a.ll:g"]);
        assert_eq!((faults, known.to_string()), (vec![], LIST.to_owned()));
    }

    #[test]
    fn a_stale_entry_goes_and_a_new_one_needs_a_reason() {
        let (faults, known) = after(&["behind A/a.ll:g", "other A/a.ll:k"]);
        assert_eq!(faults, ["not listed: other A/a.ll:k", "stale: behind A/a.ll:f"]);
        assert_eq!(known.unexplained(), 1);
        assert!(!known.to_string().contains("# One."));
    }

    #[test]
    fn another_verdict_is_a_fault_but_keeps_its_reason() {
        let (faults, known) = after(&["other A/a.ll:f", "behind A/a.ll:g"]);
        assert_eq!(faults.len(), 2);
        assert_eq!(known.to_string(), LIST.replace("behind A/a.ll:f", "other A/a.ll:f"));
    }

    #[test]
    fn an_entry_needs_a_reason() {
        assert!(Known::parse("# One.\n\nbehind A/a.ll:f\n").is_err());
    }

    #[test]
    fn the_repository_explains_each_of_its_entries() {
        let known = Known::parse(include_str!("../../known-differences.txt")).unwrap();
        assert_eq!(known.unexplained(), 0);
    }
}
