//! Drives one `z3` process.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};

use foldhash::HashMap;

use super::{Term, eval, print};
use crate::Error;

/// A limit on one query, in z3's own resource units: unlike time, it gives the same on each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Effort(pub(crate) u32);

pub(crate) enum Answer<'t> {
    Unsatisfiable,
    /// With the values of the terms that were asked for.
    Satisfied(Vec<Term<'t>>),
    Unknown,
}

/// The memory that z3 may use, in megabytes. A query that needs more is undecided.
const MEMORY: &str = "-memory:1500";
const END: &str = "end of reply";
const MAX_REMEMBERED_BYTES: usize = 1 << 25;

/// Starts z3 when a query first needs it.
#[derive(Default)]
pub(crate) struct Solver {
    process: Option<Process>,
    /// Replies by query. Commuted forms and similar folds often ask the same.
    replies: HashMap<String, String>,
    remembered_bytes: usize,
}

impl Solver {
    /// Fails if there is no z3.
    pub(crate) fn start(&mut self) -> Result<(), Error> {
        if self.process.is_none() {
            self.process = Some(Process::start()?);
        }
        Ok(())
    }

    /// Looks for values that make `formula` true for all values of `universal`.
    pub(crate) fn satisfy<'t>(
        &mut self,
        formula: Term<'t>,
        universal: &[Term<'t>],
        wanted: &[Term<'t>],
        Effort(limit): Effort,
    ) -> Result<Answer<'t>, Error> {
        if universal.is_empty()
            && let Some(answer) = eval::search(formula, wanted)
        {
            return Ok(answer);
        }
        // The reset keeps earlier queries from changing the course of this one.
        let query = format!(
            "(reset)\n(set-option :rewriter.hi_fp_unspecified true)\n(set-option :rlimit 0)\n{}\
             (set-option :rlimit {limit})\n(check-sat)\n",
            print::assertion(formula, universal, wanted)
        );
        let reply = match self.replies.get(&query) {
            Some(reply) => reply.clone(),
            None => self.ask(query, wanted.len())?,
        };
        let mut words = reply.split([' ', '\n', '(', ')']);
        match words.next() {
            Some("unsat") => Ok(Answer::Unsatisfiable),
            Some("unknown") => Ok(Answer::Unknown),
            Some("sat") => {
                let values: Vec<_> = words.filter_map(|word| constant(formula, word)).collect();
                let complete = values.len() == wanted.len();
                Ok(if complete { Answer::Satisfied(values) } else { Answer::Unknown })
            }
            _ => Err(Error(format!("z3 rejected a query: {}", reply.trim()))),
        }
    }

    /// Whether `assertions`, in SMT-LIB, can all hold; `None` if that is not found out.
    pub(crate) fn is_satisfiable(
        &mut self,
        assertions: &str,
        Effort(limit): Effort,
    ) -> Result<Option<bool>, Error> {
        let query = format!("(reset)\n(set-option :rlimit {limit})\n{assertions}(check-sat)\n");
        match self.ask(query, 0)?.trim() {
            "sat" => Ok(Some(true)),
            "unsat" => Ok(Some(false)),
            "unknown" => Ok(None),
            reply => Err(Error(format!("z3 rejected a query: {reply}"))),
        }
    }

    fn ask(&mut self, query: String, wanted: usize) -> Result<String, Error> {
        let mut process = self.process.take().map_or_else(Process::start, Ok)?;
        let reply = process.exchange(&query).and_then(|status| {
            let names: String = (0..wanted).map(|index| format!(" w{index}")).collect();
            match status.trim() {
                "sat" if wanted > 0 => {
                    Ok(status + &process.exchange(&format!("(get-value ({names}))"))?)
                }
                _ if status.contains("resource limit") || status.contains("canceled") => {
                    Ok("unknown".into())
                }
                _ => Ok(status),
            }
        });
        // z3 exits when it runs out of memory.
        let Ok(reply) = reply else { return Ok("unknown".into()) };
        self.process = Some(process);
        self.remembered_bytes += query.len();
        if self.remembered_bytes > MAX_REMEMBERED_BYTES {
            (self.replies, self.remembered_bytes) = Default::default();
        }
        self.replies.insert(query, reply.clone());
        Ok(reply)
    }
}

/// The constant that z3 spells `word`, in the graph of `peer`.
fn constant<'t>(peer: Term<'t>, word: &str) -> Option<Term<'t>> {
    let (digit_bits, digits) = match word.split_at_checked(2)? {
        ("#x", digits) => (4, digits),
        ("#b", digits) => (1, digits),
        _ => return Some(peer.terms.bool(word.parse().ok()?)),
    };
    let parts = digits.as_bytes().rchunks(128 / digit_bits as usize).map(|part| {
        let value = u128::from_str_radix(str::from_utf8(part).ok()?, 1 << digit_bits).ok()?;
        Some(peer.terms.int(part.len() as u32 * digit_bits, value))
    });
    parts.reduce(|low, high| Some(high?.concat(low?)))?
}

struct Process {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

impl Process {
    fn start() -> Result<Self, Error> {
        let missing = |error: io::Error| {
            Error(format!(
                "cannot run z3: {error}\n\
                 Proofs need the z3 solver on PATH. Install it with `pip install z3-solver`."
            ))
        };
        let mut command = Command::new("z3");
        command.args(["-in", MEMORY]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = command.stderr(Stdio::null()).spawn().map_err(missing)?;
        let pipes = child.stdin.take().zip(child.stdout.take());
        let (input, output) = pipes.ok_or_else(|| missing(io::ErrorKind::BrokenPipe.into()))?;
        let mut process = Self { child, input, output: BufReader::new(output) };
        process.exchange("").map_err(missing)?;
        Ok(process)
    }

    fn exchange(&mut self, commands: &str) -> io::Result<String> {
        self.input.write_all(format!("{commands}\n(echo \"{END}\")\n").as_bytes())?;
        let mut reply = String::new();
        while self.output.read_line(&mut reply)? > 0 {
            if let Some(reply) = reply.trim_end().strip_suffix(END) {
                return Ok(reply.into());
            }
        }
        Err(io::ErrorKind::UnexpectedEof.into())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // Either fails only if z3 has already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
