//! A parsed module: what is known of its values, and proofs about its functions.

use std::collections::HashMap;

use irfold::{Analyzer, Function, Instruction, Int, Misuse, Opcode, Signedness, Value};
use irfold_prove::Prover;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

use crate::failure::{self, detached};
use crate::settings;
use crate::source::Source;

#[pyclass(frozen, module = "irfold._native")]
pub struct Module(irfold::Module);

/// Each value's name, with what is known of it.
type Answers<'m, T> = Vec<(&'m str, T)>;
/// The first and last of some numbers, unless there are none.
type Bounds = Option<(Bits, Bits)>;

#[pymethods]
impl Module {
    #[new]
    fn new(module: &Bound<'_, PyAny>, target: &Bound<'_, PyDict>) -> PyResult<Self> {
        let (source, options) = (Source::new(module)?, settings::target(target)?);
        let parse = || options.parse(source.bytes).map_err(|error| failure::input(&error));
        detached(module.py(), parse).map(Self)
    }

    fn functions(&self) -> Vec<String> {
        self.0.functions().map(key).collect()
    }

    /// For each value, its width and the masks of its known zeros and ones.
    fn known_bits(
        &self,
        py: Python<'_>,
        function: &str,
        at: Option<&str>,
    ) -> PyResult<Answers<'_, (u32, Bits, Bits)>> {
        self.ask_of_each(py, function, at, |analyzer, value, place| {
            let known = analyzer.known_bits(value, place)?;
            Ok((known.width().bits(), Bits(known.zeros().clone()), Bits(known.ones().clone())))
        })
    }

    /// For each value, its width, and its bounds as an unsigned and as a signed number.
    fn ranges(
        &self,
        py: Python<'_>,
        function: &str,
        at: Option<&str>,
    ) -> PyResult<Answers<'_, (u32, Bounds, Bounds)>> {
        self.ask_of_each(py, function, at, |analyzer, value, place| {
            let range = analyzer.range(value, place)?;
            let bounds = |order| range.min(order).map(Bits).zip(range.max(order).map(Bits));
            Ok((range.width().bits(), bounds(Signedness::Unsigned), bounds(Signedness::Signed)))
        })
    }
}

impl Module {
    /// Asks about each integer or pointer that is defined `at` a place, or else where it is defined.
    fn ask_of_each<'m, T: Send>(
        &'m self,
        py: Python<'_>,
        function: &str,
        at: Option<&str>,
        ask: impl Fn(&mut Analyzer<'m>, Value<'m>, Instruction<'m>) -> Result<T, Misuse> + Send + Sync,
    ) -> PyResult<Answers<'m, T>> {
        let name = function.strip_prefix('@').unwrap_or(function);
        let plain = self.0.function(name).filter(|&own| key(own) == name);
        let function = plain.or_else(|| self.0.functions().find(|&own| key(own) == name));
        let function = function.ok_or_else(|| failure::missing_function(name))?;
        let at = at.map(|at| at.strip_prefix('%').unwrap_or(at));
        detached(py, || {
            let at = at.zip(at.map(|name| place(function, name)).transpose()?);
            let start = function.instructions().next();
            let params = function.params().into_iter().filter_map(|param| Some((param, start?)));
            let results = function.instructions().map(|own| (own.into(), own));

            let (mut analyzer, mut answers) = (Analyzer::new(function), Vec::new());
            for (value, definition) in params.chain(results) {
                let Some(name) = value.name() else { continue };
                if at.is_some_and(|(at, place)| name != at && !value.dominates(place)) {
                    continue;
                }
                match ask(&mut analyzer, value, at.map_or(definition, |(_, place)| place)) {
                    Ok(answer) => answers.push((name, answer)),
                    Err(Misuse::Mistyped { .. }) => {}
                    Err(other) => return Err(failure::argument(other)),
                }
            }
            Ok(answers)
        })
    }
}

/// What Python calls `function`: its name, or its spelling in IR if the name could be another's too.
fn key(function: Function<'_>) -> String {
    let name = function.name();
    let is_unclear = name.contains([char::REPLACEMENT_CHARACTER, '"'])
        || name.bytes().all(|byte| byte.is_ascii_digit());
    if is_unclear { function.to_string()[1..].into() } else { name.into() }
}

/// The instruction of this name, or the first after the phis in the block of this name.
fn place<'m>(function: Function<'m>, name: &str) -> PyResult<Instruction<'m>> {
    let found = match function.blocks().find(|block| block.name() == name) {
        Some(block) => block.instructions().find(|own| own.opcode() != Opcode::Phi),
        None => function.instructions().find(|&own| Value::from(own).name() == Some(name)),
    };
    found.ok_or_else(|| {
        failure::argument(format_args!("{function} has no block or instruction %{name}"))
    })
}

/// An integer of any width, which Python gets as an unsigned `int`.
pub struct Bits(Int);

impl<'py> IntoPyObject<'py> for Bits {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        py.get_type::<PyInt>().call_method1("from_bytes", (self.0.to_le_bytes(), "little"))
    }
}

/// A verdict's first word, and the rest.
type Status = (String, String);

/// The verdict on each function that both modules define. Ctrl-C takes effect between functions.
#[pyfunction]
pub fn verify(py: Python<'_>, before: &Module, after: &Module) -> PyResult<Vec<(String, Status)>> {
    let (mut prover, mut verdicts) = (Prover::default(), Vec::new());
    let namesakes: HashMap<_, _> = after.0.functions().map(|new| (key(new), new)).collect();
    for old in before.0.functions() {
        let Some(&new) = namesakes.get(&key(old)) else { continue };
        py.check_signals()?;
        let verdict =
            detached(py, || prover.verify(old, new).map_err(failure::solver))?.to_string();
        let (status, detail) = verdict.split_once(": ").unwrap_or((&verdict, ""));
        verdicts.push((key(old), (status.into(), detail.into())));
    }
    Ok(verdicts)
}
