//! Dominators in a graph of fewer than 64 blocks, by their definition, and the rules of SSA form.

use anyhow::{Result, ensure};
use foldhash::HashMap;
use irfold::{Function, Opcode, Value};

/// For each block, the set of those that dominate it. All dominate one that cannot be reached.
pub fn dominators(successors: &[Vec<usize>]) -> Vec<u64> {
    let mut sets = vec![u64::MAX; successors.len()];
    sets[0] = 1;
    loop {
        let before = sets.clone();
        for (from, targets) in successors.iter().enumerate() {
            for &to in targets {
                sets[to] &= sets[from] | 1 << to;
            }
        }
        if sets == before {
            return sets;
        }
    }
}

/// Checks that each definition dominates its uses, and that each phi has a value for each edge.
pub fn check_ssa(function: Function) -> Result<()> {
    let numbers: HashMap<_, _> = function.blocks().zip(0..).collect();
    let successors: Vec<Vec<usize>> = (function.blocks())
        .map(|block| block.successors().iter().map(|to| numbers[to]).collect())
        .collect();
    ensure!(successors.len() < 64, "too many blocks");
    let dominators = dominators(&successors);
    for (here, block) in function.blocks().enumerate() {
        let mut earlier = Vec::new();
        for inst in block.instructions() {
            let reaches = |value: Value, end_of: Option<usize>| {
                value.as_instruction().is_none_or(|def| match numbers[&def.block()] {
                    _ if dominators[end_of.unwrap_or(here)] == u64::MAX => true,
                    home if home == here && end_of.is_none() => earlier.contains(&def),
                    home => dominators[end_of.unwrap_or(here)] >> home & 1 == 1,
                })
            };
            if inst.opcode() == Opcode::Phi {
                let incoming = inst.incoming();
                for (value, from) in &incoming {
                    ensure!(
                        reaches(*value, Some(numbers[from])),
                        "{value} does not reach `{inst}`"
                    );
                }
                let edges = |from: usize| successors[from].iter().filter(|&&to| to == here).count();
                let values =
                    |from| incoming.iter().filter(|(_, block)| numbers[block] == from).count();
                let agree = (0..successors.len()).all(|from| edges(from) == values(from));
                ensure!(agree, "`{inst}` does not have a value for each edge");
            } else {
                for value in inst.operands() {
                    ensure!(reaches(value, None), "{value} does not reach `{inst}`");
                }
            }
            earlier.push(inst);
        }
    }
    Ok(())
}
