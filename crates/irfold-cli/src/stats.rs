//! `--stats`: totals over the modules of a run.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;
use std::time::{Duration, Instant};

use irfold::{Pass, Phase, Report, Rule};

use crate::solve;
use crate::terminal::STRONG;

pub struct Stats {
    started: Instant,
    functions: usize,
    changed_functions: usize,
    instructions: usize,
    removed_instructions: usize,
    rules: BTreeMap<String, usize>,
    times: [Duration; Phase::ALL.len()],
}

impl Stats {
    pub fn start() -> Self {
        Self {
            started: Instant::now(),
            functions: 0,
            changed_functions: 0,
            instructions: 0,
            removed_instructions: 0,
            rules: BTreeMap::new(),
            times: Default::default(),
        }
    }

    pub fn add(&mut self, report: &Report) {
        self.functions += report.functions();
        self.changed_functions += report.changed_functions();
        self.instructions += report.instructions();
        self.add_changes(report);
    }

    /// Adds what the solver did to a module that has been added, and the passes' `sequel` to that.
    pub fn add_solving(&mut self, counts: &solve::Counts, sequel: &Report) {
        self.changed_functions += counts.further_functions;
        if counts.folds > 0 {
            *self.rules.entry(solve::RULE.to_owned()).or_default() += counts.folds;
        }
        self.add_changes(sequel);
    }

    fn add_changes(&mut self, report: &Report) {
        self.removed_instructions += report.removed_instructions();
        for (rule, count) in report.rule_counts() {
            *self.rules.entry(rule.to_owned()).or_default() += count;
        }
        for (total, &phase) in self.times.iter_mut().zip(Phase::ALL) {
            *total += report.time(phase);
        }
    }
}

impl fmt::Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{STRONG}Totals{STRONG:#}")?;
        writeln!(f, "{:>10}  functions changed, of {}", self.changed_functions, self.functions)?;
        writeln!(
            f,
            "{:>10}  instructions removed, of {}",
            self.removed_instructions, self.instructions
        )?;
        let folds = self.rules.values().sum::<usize>();
        writeln!(f, "{folds:>10}  folds")?;
        let count = |is_counted: fn(Rule) -> bool| -> usize {
            let rules = irfold::rules().filter(|&rule| is_counted(rule));
            rules.filter_map(|rule| self.rules.get(rule.name())).sum()
        };
        let proved = count(|rule| rule.text().is_some());
        let simplified = count(|rule| Pass::from_name(rule.topic()).is_none());
        if simplified > 0 {
            let share = 100.0 * proved as f64 / simplified as f64;
            writeln!(
                f,
                "{proved:>10}  by proved rules, {share:.1}% of the simplifier's {simplified}"
            )?;
        }

        writeln!(f, "{STRONG}Folds by rule{STRONG:#}")?;
        let mut rules: Vec<_> = self.rules.iter().collect();
        rules.sort_by_key(|&(_, count)| Reverse(count));
        for (rule, count) in rules {
            writeln!(f, "{count:>10}  {rule}")?;
        }

        writeln!(f, "{STRONG}Milliseconds by phase, summed over threads{STRONG:#}")?;
        let phases = Phase::ALL.iter().map(|phase| phase.name()).zip(self.times);
        for (name, time) in phases.chain([("elapsed", self.started.elapsed())]) {
            writeln!(f, "{:>10.2}  {name}", time.as_secs_f64() * 1e3)?;
        }
        Ok(())
    }
}
