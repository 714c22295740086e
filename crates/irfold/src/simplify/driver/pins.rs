//! The replacements that would leave a call that LLVM's verifier rejects, or that a linker would.
//!
//! Most of the verifier's rules on an operand, such as `immarg`, `swifterror` and those on lifetime
//! markers, ask for a constant, an `alloca` or a parameter, and no fold replaces those. The rules
//! here are the ones that pass an unknown value and then reject what it turns out to be.

use hashbrown::HashMap;

use crate::ir::{
    Const, ConstId, Contents, Function, InstId, Opcode, Pool, Special, Value, ValueFlags, bit_set,
};

bit_set! {
    /// The uses of a value that restrict what may replace it.
    struct Pin(u8) {
        /// It is called. A direct call must have what the function's parameters demand.
        CALLED = 1;
        /// It is called with a `ptrauth` bundle, which a direct call may not have. Or the function
        /// uses convergence tokens, and a direct call to a convergent function would need one.
        INDIRECT = 1 << 1;
        /// It is the stride of a matrix, which as a constant may not be less than a column.
        STRIDE = 1 << 2;
        /// An `inalloca` argument is derived from it, and may not come from an ordinary `alloca`.
        IN_ALLOCA = 1 << 3;
    }
}

/// The pins of one function, gathered before its first replacement.
#[derive(Debug, Default)]
pub(crate) struct Pins(Option<HashMap<InstId, Pin>>);

impl Pins {
    /// Whether every use of `old` stays valid with `new`. If so, `new` takes over its pins.
    pub(crate) fn admit(
        &mut self,
        function: &Function,
        pool: &Pool,
        old: InstId,
        new: Value,
    ) -> bool {
        if new.as_const().is_some_and(|new| names_foreign_block(function, pool, new)) {
            return false;
        }
        let pins = self.0.get_or_insert_with(|| gather(function, pool));
        let Some(&pin) = pins.get(&old) else { return true };
        let callee = new.as_const().and_then(|new| pool.as_global(new)).map(|id| pool.global(id));
        let demanding = ValueFlags::SWIFT_ERROR | ValueFlags::CALLER_COPY;
        let is_refused = pin.contains(Pin::IN_ALLOCA)
            || pin.contains(Pin::STRIDE) && new.is_const()
            || callee.is_some_and(|callee| {
                pin.contains(Pin::INDIRECT)
                    || callee.param_attrs.iter().any(|param| param.flags.intersects(demanding))
            });
        if let Some(heir) = new.as_inst().filter(|_| !is_refused) {
            *pins.entry(heir).or_default() |= pin;
        }
        !is_refused
    }

    /// As [`Self::admit`], for replacements in any order, of which one may give what another replaces.
    pub(crate) fn admit_all(
        &mut self,
        function: &Function,
        pool: &Pool,
        mut replacements: impl Iterator<Item = (InstId, Value)>,
    ) -> bool {
        let pins = self.0.get_or_insert_with(|| gather(function, pool));
        if pins.is_empty() {
            return replacements.all(|(old, new)| self.admit(function, pool, old, new));
        }
        let (all, mut pending) = (Vec::from_iter(replacements), Vec::new());
        let by_old: HashMap<_, _> = all.iter().copied().collect();
        pending.extend(all.into_iter().rev());
        while let Some((old, new)) = pending.pop() {
            let pin_of = |pins: &Self| pins.0.as_ref()?.get(&new.as_inst()?).copied();
            let before = pin_of(self);
            if !self.admit(function, pool, old, new) {
                return false;
            }
            let heir = new.as_inst().filter(|_| pin_of(self) != before);
            pending.extend(heir.and_then(|heir| Some((heir, *by_old.get(&heir)?))));
        }
        true
    }
}

/// Whether `constant` has the address of another function's block. Bitcode lists the functions that
/// name each block, and ThinLTO cannot import such a function.
fn names_foreign_block(function: &Function, pool: &Pool, constant: ConstId) -> bool {
    let mut found = false;
    pool.for_each_part_with(Contents::BLOCK, constant, |part| {
        found |= matches!(pool.get(part), Const::BlockAddress { function: owner, .. } if *owner != function.global());
    });
    found
}

fn gather(function: &Function, pool: &Pool) -> HashMap<InstId, Pin> {
    let mut pins = HashMap::<InstId, Pin>::new();
    // Gives the instruction, if it did not have that pin yet.
    let mut add = |value: Value, pin: Pin| {
        let inst = value.as_inst()?;
        let known = pins.entry(inst).or_default();
        (std::mem::replace(known, *known | pin) & pin).is_empty().then_some(inst)
    };
    let is_ordinary_call =
        |&inst: &InstId| matches!(function[inst].opcode, Opcode::Call | Opcode::Invoke);
    let mut has_tokens = false;
    for call in function.call_sites().filter(is_ordinary_call) {
        let arguments = function.operands(call);
        if let Some(callee) = function.callee(pool, call) {
            let special = pool.global(callee).special.map(|special| special.kind);
            has_tokens |= special == Some(Special::ConvergenceToken);
            let position = special.and_then(Special::matrix_stride);
            if let Some(&stride) = position.and_then(|position| arguments.get(position)) {
                add(stride, Pin::STRIDE);
            }
        } else if let Some(&callee) = function.uses(call).last() {
            let mut tags = function.bundles(call).map(|(tag, _)| pool.as_string(tag));
            let is_authenticated = tags.any(|tag| tag == Some(b"ptrauth"));
            add(callee, if is_authenticated { Pin::INDIRECT } else { Pin::CALLED });
        }
        // Only the last argument can be `inalloca`.
        if let Some((&last, others)) = arguments.split_last()
            && function.arg_attrs(pool, call, others.len()).flags.contains(ValueFlags::CALLER_COPY)
        {
            use Opcode::{AddrSpaceCast, BitCast, GetElementPtr};
            let mut pointer = last;
            while let Some(inst) = add(pointer, Pin::IN_ALLOCA)
                && matches!(function[inst].opcode, GetElementPtr | BitCast | AddrSpaceCast)
            {
                pointer = function.operands(inst)[0];
            }
        }
    }
    for pin in pins.values_mut().filter(|pin| has_tokens && pin.contains(Pin::CALLED)) {
        *pin |= Pin::INDIRECT;
    }
    pins
}
