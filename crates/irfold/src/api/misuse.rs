//! The error for a call that would make invalid IR.

use std::fmt;

use crate::ir::Mistyped;

/// Why something could not be made or edited. Nothing was changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Misuse {
    /// An argument has the wrong type, or an impossible value.
    #[non_exhaustive]
    Mistyped {
        /// Which operand, from 0.
        operand: usize,
        /// What was needed there.
        expected: &'static str,
    },
    /// The operation is not of the kind that the method makes, or cannot carry those flags.
    WrongOperation,
    /// A handle belongs to another module, or a value or block to another function.
    Foreign,
    /// A constant or a type would nest more than 200 deep.
    TooDeep,
    /// The name is empty, reserved, or already taken.
    BadName(String),
    /// The data layout has this malformed specification.
    BadDataLayout(String),
    /// The current block already has its terminator.
    BlockEnded,
    /// The block of this name has no terminator.
    BlockNotEnded(String),
    /// A branch goes to the entry block.
    BranchToEntry,
    /// A phi would come after another kind of instruction, or be in the entry block.
    MisplacedPhi,
    /// A phi in the block of this name lacks a value for a predecessor, or has one for another block.
    PhiMismatch(String),
    /// The block of this name uses a value that is not defined on every path to the use.
    NotDominated(String),
    /// The instruction or block has been erased.
    Erased,
    /// Something else still uses the instruction, or leads to the block.
    StillUsed,
    /// The attribute or calling convention of this name cannot stand there, or irfold cannot check
    /// that it can.
    BadAttribute(String),
    /// irfold does not make this change, since LLVM forbids it or irfold cannot check it.
    Unsupported(&'static str),
}

impl Misuse {
    pub(super) fn unless(holds: bool, operand: usize, expected: &'static str) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::Mistyped { operand, expected }) }
    }

    pub(super) fn refuse(applies: bool, change: &'static str) -> Result<(), Self> {
        if applies { Err(Self::Unsupported(change)) } else { Ok(()) }
    }

    pub(super) fn mistyped(Mistyped { operand, expected }: Mistyped) -> Self {
        Self::Mistyped { operand, expected }
    }
}

impl fmt::Display for Misuse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mistyped { operand, expected } => {
                write!(f, "operand {operand} must be {expected}")
            }
            Self::WrongOperation => {
                f.write_str("this opcode, with these flags, cannot be used here")
            }
            Self::Foreign => f.write_str("the handle belongs to another module or function"),
            Self::TooDeep => f.write_str("the constant or type nests too deeply"),
            Self::BadName(name) => write!(f, "the name {name:?} is empty, reserved or taken"),
            Self::BadDataLayout(spec) => write!(f, "malformed data layout specification {spec:?}"),
            Self::BlockEnded => f.write_str("the block already has a terminator"),
            Self::BlockNotEnded(block) => write!(f, "block {block:?} has no terminator"),
            Self::Erased => f.write_str("the instruction or block has been erased"),
            Self::StillUsed => f.write_str("the instruction or block is still in use"),
            Self::BadAttribute(name) => write!(f, "{name:?} cannot be set or removed there"),
            Self::Unsupported(change) => write!(f, "irfold does not support {change}"),
            Self::BranchToEntry => f.write_str("the entry block cannot be branched to"),
            Self::MisplacedPhi => {
                f.write_str("a phi must be at the top of a block other than the entry")
            }
            Self::PhiMismatch(block) => {
                write!(f, "a phi in block {block:?} does not match its predecessors")
            }
            Self::NotDominated(block) => {
                write!(f, "block {block:?} uses a value that may not be defined there")
            }
        }
    }
}

impl std::error::Error for Misuse {}
