//! What can be seen of a run from outside, and whether one run's allows another's.

use irfold_rules::Scalar;

use crate::lane::{Lane, Stop};
use crate::memory::Byte;
use crate::world::Callee;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Call(Callee),
    VolatileRead,
    VolatileWrite,
    /// A fence, or an ordered access to an object that another thread can reach.
    Atomic,
    Return,
    Unwind,
    /// The run goes on for ever, and shows nothing more.
    Hang,
}

/// Each event is followed by the values and the bytes of memory that it shows.
#[derive(Debug)]
pub enum Seen {
    Event(Event),
    Value(Scalar, Lane),
    Byte(Byte),
}

impl Seen {
    fn is_refined_by(&self, new: &Self) -> bool {
        match (self, new) {
            (Self::Event(old), Self::Event(new)) => old == new,
            (Self::Value(scalar, old), Self::Value(other, new)) => {
                scalar == other && old.is_refined_by(new, *scalar)
            }
            (Self::Byte(old), Self::Byte(new)) => old.is_refined_by(new),
            _ => false,
        }
    }
}

/// Two sets of objects, at one event.
#[derive(Clone, Copy)]
pub struct Exposure {
    /// Those that code outside the function has a pointer to.
    pub escaped: u64,
    /// Those that the event may touch.
    pub touched: u64,
}

#[derive(Default)]
pub struct Trace {
    pub seen: Vec<Seen>,
    /// How much of that no later undefined behaviour can take back.
    pub committed: usize,
    /// One for each event.
    pub exposures: Vec<Exposure>,
    /// Why the run was cut short.
    pub stop: Option<Stop>,
    /// Whether it used a value that is drawn at random, such as a call's result.
    pub drew: bool,
}

impl Trace {
    pub fn clear(&mut self) {
        self.seen.clear();
        self.exposures.clear();
        (self.committed, self.drew) = (0, false);
    }

    /// Whether the model knew all that was shown, and the parameters were the only inputs.
    pub fn is_complete(&self) -> bool {
        !self.drew
            && self.stop != Some(Stop::Unknown)
            && !self.seen.iter().any(|seen| matches!(seen, Seen::Value(_, Lane::Unknown)))
    }

    /// How `new` does what this run does not allow.
    pub fn difference(&self, new: &Self) -> Option<String> {
        let binding = if self.stop.is_some() { self.committed } else { self.seen.len() };
        let (mut events, mut last) = (0, (0, Event::Return));
        for (at, (before, after)) in self.seen[..binding].iter().zip(&new.seen).enumerate() {
            if let Seen::Event(event) = *before {
                (events, last) = (events + 1, (at, event));
            }
            if !before.is_refined_by(after) {
                let (item, event) = (at - last.0, last.1);
                return Some(format!(
                    "item {item} of event {events}, {event:?}, is {before:x?} and becomes {after:x?}"
                ));
            }
        }
        let (is_whole, is_shorter) = (self.stop.is_none(), new.seen.len() < binding);
        let hangs = |seen: &Seen| matches!(seen, Seen::Event(Event::Hang));
        let fault = match new.stop {
            Some(Stop::Undefined) if is_whole || is_shorter => "the behaviour becomes undefined",
            Some(Stop::TooLong) if is_whole && !self.seen.iter().any(hangs) => {
                "the run no longer ends"
            }
            None if is_shorter || is_whole && new.seen.len() > binding => "other calls are made",
            _ => return None,
        };
        Some(fault.into())
    }
}
