//! Dominators in a graph of fewer than 64 blocks, by their definition.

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
