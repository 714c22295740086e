//! The command line.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueEnum, ValueHint};
use irfold::{LlvmVersion, Options, Pass};
use irfold_prove::FoldFinder;

use crate::bitcode::Origin;
use crate::passes::Passes;

const EXAMPLES: &str = "\
Examples:
  irfold in.ll -o out.ll                 Simplify a module
  irfold -S -passes=instsimplify <in.ll  The same, as opt spells it
  irfold --clean raw.bc -o out.bc        Clean up what a front end wrote
  irfold --solve in.ll -o out.ll         Fold all that z3 can prove
  irfold --diff --keep-numbers in.ll     Show what would change
  irfold --explain in.ll -o out.ll       Say why
  irfold build/ --out-dir simplified/    Simplify every module in a folder
  irfold eval 'add nsw i8 127, 1'        Fold one instruction
  irfold --verify in.ll -o out.ll        Prove each fold
  irfold verify before.ll after.ll       Prove any change to a module

Long options also work with one dash, as in opt. NO_COLOR turns colour off.
Exit status: 0 on success; 1 for bad input, a failed read or write, or a refuted fold; 2 for a
wrong command line.";

/// Simplifies LLVM IR, as `opt -passes=instsimplify` does
#[derive(Parser)]
#[command(name = "irfold", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub simplify: Simplify,
}

// Deferred, so that start-up builds the options of at most one of them.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Fold one instruction or constant expression
    Eval {
        /// Such as 'add nsw i8 127, 1'. Each %name stands for any value
        text: String,
        #[command(flatten)]
        target: Target,
    },
    /// Prove that each function of one module refines its namesake in another (needs z3)
    Verify(Verify),
    /// List the rules, or those that mention a word
    Rules {
        /// Looked for in each rule's name, topic, text and description, in either case
        word: Option<String>,
    },
    /// Print a script that completes irfold's options in a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Simplify {
    /// Modules (.ll or bitcode) or folders of them [default: standard input]
    #[arg(value_name = "INPUT", value_hint = ValueHint::AnyPath)]
    pub inputs: Vec<PathBuf>,

    /// Write to FILE, as bitcode if it is named *.bc, or if the input is bitcode and FILE is that or
    /// is named *.o or *.obj [default: standard output]
    #[arg(short, long, value_name = "FILE", help_heading = "Output")]
    #[arg(conflicts_with = "out_dir")]
    pub output: Option<PathBuf>,
    /// Write each module to DIR, under its own name
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Output")]
    pub out_dir: Option<PathBuf>,
    /// Write no module
    #[arg(long, help_heading = "Output")]
    pub disable_output: bool,
    /// Write text, whatever the input and the output's name
    #[arg(short = 'S', help_heading = "Output")]
    pub text: bool,
    /// Write bitcode, whatever the input and the output's name
    #[arg(long, help_heading = "Output", conflicts_with = "text")]
    pub bitcode: bool,
    /// Leave gaps in the numbers of unnamed values (LLVM 14 and 15 reject them)
    #[arg(long, help_heading = "Output")]
    pub keep_numbers: bool,

    /// Show each fold and its rule, as text or JSON Lines
    #[arg(long, value_name = "FORMAT", help_heading = "Reports")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "text")]
    pub explain: Option<Format>,
    /// Show a diff on standard output, in place of the module
    #[arg(long, help_heading = "Reports")]
    pub diff: bool,
    /// Show counts by rule and time by phase, on standard error
    #[arg(long, help_heading = "Reports")]
    pub stats: bool,
    /// Prove each fold with z3 first, and write nothing if one is refuted
    #[arg(long, help_heading = "Reports", conflicts_with = "keep_going")]
    pub verify: bool,
    /// With --verify, fail also on what is unknown or only bounded
    #[arg(long, help_heading = "Reports", requires = "verify")]
    pub strict: bool,

    /// Clean up a front end's raw output: run every pass
    #[arg(long, help_heading = "Folding")]
    clean: bool,
    /// Then fold what z3 proves equal to a constant or a dominating value (also `-passes=solve`)
    #[arg(long, help_heading = "Folding")]
    solve: bool,
    /// Give each query of --solve at most N of z3's resource units
    #[arg(long, value_name = "N", default_value_t = FoldFinder::DEFAULT_BUDGET, help_heading = "Folding")]
    pub solve_budget: u32,
    /// Any of instsimplify (the default), mem2reg, sroa, early-cse, sccp, simplifycfg, dce, adce and
    /// solve, with commas between; or `verify` to read and write only
    #[arg(short, long, value_name = "PASSES", help_heading = "Folding")]
    passes: Vec<Passes>,
    #[arg(long, hide = true)]
    instsimplify: bool,
    /// Simplify only this function; may be repeated
    #[arg(long, value_name = "NAME", help_heading = "Folding")]
    function: Vec<String>,
    /// Simplify functions marked `optnone` too, as clang -O0 marks them all
    #[arg(long, help_heading = "Folding")]
    pub ignore_optnone: bool,
    /// Turn off rules, as `irfold rules` names them
    #[arg(long, value_name = "NAME", value_delimiter = ',', help_heading = "Folding")]
    #[arg(value_parser = rule_name)]
    disable_rule: Vec<String>,
    /// Stop after N folds in each module
    #[arg(long, value_name = "N", help_heading = "Folding")]
    pub fuel: Option<u64>,
    #[command(flatten)]
    pub target: Target,

    /// Use at most N threads [default: one for each processor]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    /// Copy a function that cannot be read, with a warning
    #[arg(long, help_heading = "Running")]
    keep_going: bool,
    /// Where llvm-dis and llvm-as are, to convert between text and bitcode [default: on PATH]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath, help_heading = "Running")]
    pub llvm_bin: Option<PathBuf>,
}

#[derive(Args)]
pub struct Verify {
    /// The module as it was
    pub before: PathBuf,
    /// The module that must refine it
    pub after: PathBuf,
    /// Fail also if a function is unknown or only bounded
    #[arg(long)]
    pub strict: bool,
    /// Use at most N threads [default: one for each processor]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Where llvm-dis is, for bitcode older than LLVM 14 [default: on PATH]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub llvm_bin: Option<PathBuf>,
    #[command(flatten)]
    pub target: Target,
}

#[derive(Args)]
#[command(next_help_heading = "Target")]
pub struct Target {
    /// Set the target triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Set the data layout
    #[arg(long, value_name = "LAYOUT")]
    data_layout: Option<String>,
    /// Read the IR as LLVM N does, from 14 to 23 [default: as the input shows, or else 22]
    #[arg(long, value_name = "N", value_parser = llvm_version)]
    pub llvm_version: Option<LlvmVersion>,
    /// Treat this library function as unknown; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    disable_builtin: Vec<String>,
    /// Treat every library function as unknown
    #[arg(long)]
    disable_simplify_libcalls: bool,
    /// Do not evaluate calls on floats
    #[arg(long)]
    disable_fp_call_folding: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

fn rule_name(name: &str) -> Result<String, &'static str> {
    let is_known = irfold::rules().any(|rule| rule.name() == name);
    is_known.then(|| name.to_owned()).ok_or("no rule has this name; `irfold rules` lists them")
}

fn llvm_version(major: &str) -> Result<LlvmVersion, &'static str> {
    major.parse().ok().and_then(LlvmVersion::new).ok_or("expected a major release from 14 to 23")
}

impl Target {
    /// `options` for a module of this origin, whose bitcode gives its meaning unless the user has.
    pub fn adapt(&self, options: &Options, origin: Origin) -> Options {
        self.llvm_version
            .or(origin.meaning)
            .into_iter()
            .fold(options.clone(), Options::llvm_version)
    }

    pub fn options(&self) -> Options {
        let mut options = Options::new()
            .disable_library_calls(self.disable_simplify_libcalls)
            .disable_float_calls(self.disable_fp_call_folding);
        options = self.mtriple.iter().fold(options, Options::triple);
        options = self.data_layout.iter().fold(options, Options::data_layout);
        options = self.llvm_version.into_iter().fold(options, Options::llvm_version);
        self.disable_builtin.iter().fold(options, Options::disable_builtin)
    }
}

impl Simplify {
    /// The passes to run, each once. There are none if the module is only to be checked.
    pub fn passes(&self) -> Vec<Pass> {
        let is_chosen = |pass: &Pass| {
            self.clean
                || self.passes.iter().any(|passes| passes.passes.contains(pass))
                || *pass == Pass::InstSimplify
                    && (self.instsimplify || self.solves() || self.passes.is_empty())
        };
        Pass::ALL.iter().copied().filter(is_chosen).collect()
    }

    pub fn options(&self) -> Options {
        let passes = self.passes();
        let mut options = (self.target.options())
            .threads(self.jobs.map_or(0, usize::from))
            .thread_setup(crate::processors::leave_this_one)
            .check_only(passes.is_empty())
            .passes(&passes)
            .ignore_optnone(self.ignore_optnone)
            .keep_numbers(self.keep_numbers)
            .keep_going(self.keep_going)
            .explain(self.explain.is_some())
            .measure(self.stats);
        options = self.fuel.into_iter().fold(options, Options::fuel);
        options = self.disable_rule.iter().fold(options, Options::disable_rule);
        self.functions().fold(options, Options::function)
    }

    /// The names given to `--function`.
    pub fn functions(&self) -> impl Iterator<Item = &str> {
        self.function.iter().map(|name| name.strip_prefix('@').unwrap_or(name))
    }

    pub fn solves(&self) -> bool {
        self.solve || self.passes.iter().any(|passes| passes.solve)
    }

    /// Exits if the solver is asked for beside an option that it cannot honour.
    pub fn check_solve(&self) {
        if self.solves() && (self.keep_numbers || self.keep_going) {
            usage_error("the solver cannot be used with --keep-numbers or --keep-going");
        }
    }

    pub fn jobs(&self) -> usize {
        self.jobs.or_else(|| std::thread::available_parallelism().ok()).map_or(1, usize::from)
    }
}

impl Cli {
    /// Reads a command line, or exits with help or an error.
    pub fn from_arguments(mut arguments: Vec<OsString>) -> Self {
        let mut command = Self::command().args_override_self(true);
        let takes_dashes = |first: &OsString| command.find_subcommand(first).is_some();
        let in_subcommand = arguments.get(1).is_some_and(takes_dashes);
        for argument in arguments.iter_mut().skip(1).take_while(|argument| *argument != "--") {
            match respell(&command, argument) {
                Ok(respelled) => *argument = respelled,
                Err(_) if in_subcommand => {}
                Err(message) => command.error(ErrorKind::UnknownArgument, message).exit(),
            }
        }
        let mut matches = command.get_matches_from(arguments);
        Self::from_arg_matches_mut(&mut matches).unwrap_or_else(|error| error.exit())
    }
}

/// Turns opt's spelling of an option into clap's.
fn respell(command: &clap::Command, argument: &OsString) -> Result<OsString, String> {
    let text = argument.to_string_lossy();
    let Some(option) = text.strip_prefix('-').filter(|rest| !rest.starts_with('-')) else {
        return Ok(argument.clone());
    };
    let name = option.split('=').next().unwrap_or(option);
    let is_long = matches!(name, "help" | "version")
        || command.get_arguments().any(|known| known.get_long() == Some(name));
    if name == "verify" {
        Ok("--passes=verify".into())
    } else if is_long {
        let mut long = OsString::from("-");
        long.push(argument);
        Ok(long)
    } else if name.len() <= 1 || name.strip_prefix('j').is_some_and(|n| n.parse::<usize>().is_ok())
    {
        Ok(argument.clone())
    } else {
        Err(format!("unknown option or pass '{text}': irfold runs only instsimplify and verify"))
    }
}

/// Exits as clap does for a wrong command line.
pub fn usage_error(message: impl std::fmt::Display) -> ! {
    Cli::command().error(ErrorKind::ArgumentConflict, message).exit()
}
