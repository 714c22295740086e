//! Decides what the IR leaves open in one run.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

pub fn hash(value: impl std::hash::Hash) -> u64 {
    FixedState::default().hash_one(value)
}

/// Either picks by place, so that two versions of a function tend to pick alike, or goes through
/// every sequence of picks, one in each run.
#[derive(Default)]
pub struct Choices {
    /// Stands for the instruction, the moment and the inputs.
    pub place: u64,
    /// Each pick, and how many options it had.
    script: Option<Vec<(u64, u64)>>,
    made: usize,
}

impl Choices {
    pub fn enumerating() -> Self {
        Self { script: Some(Vec::new()), ..Self::default() }
    }

    /// How many things have been left to a pick.
    pub fn made(&self) -> usize {
        self.made
    }

    /// A number below `options`.
    pub fn pick(&mut self, options: u64) -> u64 {
        let Some(script) = &mut self.script else {
            self.place = hash(self.place);
            self.made += usize::from(options > 1);
            return self.place % options;
        };
        if self.made == script.len() {
            script.push((0, options));
        }
        self.made += 1;
        script[self.made - 1].0
    }

    pub fn among<T: Copy>(&mut self, options: &[T]) -> T {
        options[self.pick(options.len() as u64) as usize]
    }

    /// Moves on to the next sequence, if there is one.
    pub fn advance(&mut self) -> bool {
        self.made = 0;
        let Some(script) = &mut self.script else { return false };
        while let Some((pick, options)) = script.pop() {
            if pick + 1 < options {
                script.push((pick + 1, options));
                return true;
            }
        }
        false
    }
}
