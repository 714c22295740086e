//! Runs each `folds/*.ll`, in which comments say exactly what the simplifier does:
//!
//! ```text
//! %a = shl i8 %x, 4  ; dead
//! %b = and i8 %a, 15  ; => 0 by known_value
//! ```
//!
//! A fold's mark names the rule or mechanism that made it. Each mechanism must be named by a test
//! whose output is different without it.
//!
//! An instruction with neither mark must stay. So does one whose uses alone are replaced, for the
//! sake of its effect: its mark ends in `, stays`.
//!
//! A line `; ---` starts another module, which can have another target. A first line such as
//! `; LLVM 19` names its release. `UPDATE_EXPECT=1 cargo test --test folds` rewrites the marks.

use std::collections::HashMap;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};

use irfold::{LlvmVersion, Options};
use libtest_mimic::{Arguments, Failed, Trial};

const SEPARATOR: &str = "; ---\n";
/// Follows each line through a run, since a deleted instruction's comment stays.
const TAG: &str = " ;#";

fn main() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/folds");
    let mut paths: Vec<_> =
        fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let trial = |path: PathBuf| {
        Trial::test(path.file_stem().unwrap().to_string_lossy().into_owned(), move || check(&path))
    };
    let mut trials: Vec<_> = paths.iter().cloned().map(trial).collect();
    trials.push(Trial::test("every_mechanism_is_needed", move || check_mechanisms(&paths)));
    libtest_mimic::run(&Arguments::from_args(), trials).exit();
}

fn check_mechanisms(paths: &[PathBuf]) -> Result<(), Failed> {
    let files = paths.iter().map(fs::read_to_string).collect::<Result<Vec<_>, _>>()?;
    let is_needed_by = |name: &str, module: &str| {
        let is_named = |line| split_mark(line).1.split([' ', ',']).any(|word| word == name);
        let options = options_for(module).unwrap();
        let output = |options: Options| {
            let mut output = Vec::new();
            options.run(module.as_bytes(), &mut output).unwrap();
            output
        };
        module.lines().any(is_named)
            && output(options.clone().disable_rule(name)) != output(options)
    };
    let modules = || files.iter().flat_map(|file| file.split_inclusive(SEPARATOR));
    let idle: Vec<_> = irfold::rules()
        .filter(|rule| rule.topic() == "mechanism")
        .map(|rule| rule.name())
        .filter(|name| !modules().any(|module| is_needed_by(name, module)))
        .collect();
    if idle.is_empty() { Ok(()) } else { Err(format!("no test needs {}", idle.join(", ")).into()) }
}

fn check(path: &Path) -> Result<(), Failed> {
    let expected = fs::read_to_string(path)?;
    let mut actual = String::new();
    for module in expected.split_inclusive(SEPARATOR) {
        let place =
            format!("{}, in the module from line {}", path.display(), actual.lines().count() + 1);
        actual += &marked(module).map_err(|error| format!("{place}: {error}"))?;
    }
    if actual == expected {
        return Ok(());
    } else if std::env::var_os("UPDATE_EXPECT").is_some() {
        return Ok(fs::write(path, actual)?);
    }
    let lines =
        (1..).zip(expected.lines().zip(actual.lines())).filter(|(_, (old, new))| old != new);
    let describe = |(number, (old, new))| {
        format!("\n{}:{number}\n  expected {old}\n  found    {new}", path.display())
    };
    Err(lines.map(describe).collect::<String>().into())
}

/// A line's code and its mark, which may be empty.
fn split_mark(line: &str) -> (&str, &str) {
    let start = line.find("; =>").or(line.strip_suffix("; dead").map(str::len));
    match start.map(|start| line.split_at(start)) {
        Some((code, mark)) if !is_comment(code) => (code.trim_end(), mark),
        _ => (line, ""),
    }
}

fn is_comment(line: &str) -> bool {
    matches!(line.trim_start().as_bytes(), [] | [b';', ..])
}

fn options_for(module: &str) -> Result<Options, Box<dyn Error>> {
    let release = module.lines().next().and_then(|line| line.strip_prefix("; LLVM ")?.parse().ok());
    Ok(match release {
        Some(major) => Options::new().llvm_version(LlvmVersion::new(major).ok_or("no such LLVM")?),
        None => Options::new(),
    })
}

/// `module`, with the marks that a run earns.
fn marked(module: &str) -> Result<String, Box<dyn Error>> {
    let tag = |(number, line)| format!("{}{TAG}{number}\n", split_mark(line).0);
    let input: String = (1_usize..).zip(module.lines()).map(tag).collect();
    let (options, mut output) = (options_for(module)?, Vec::new());
    let report = options.clone().explain(true).run(input.as_bytes(), &mut output)?;
    let output = String::from_utf8(output)?;
    let mut thorough = Vec::new();
    options.clone().without_shortcuts().run(input.as_bytes(), &mut thorough)?;
    if thorough != output.as_bytes() {
        return Err("a shortcut changes the output".into());
    }
    let mut again = Vec::new();
    options
        .run(output.as_bytes(), &mut again)
        .map_err(|error| format!("in the output, {error}"))?;
    if again != output.as_bytes() {
        return Err("a second run changes the output".into());
    }

    let mut marks = HashMap::new();
    for (code, number) in output.lines().filter_map(|line| line.rsplit_once(TAG.trim_start())) {
        if is_comment(code) {
            marks.insert(number.parse()?, "; dead".to_owned());
        }
    }
    for fold in report.folds() {
        let stays = if marks.contains_key(&fold.line()) { "" } else { ", stays" };
        let (replacement, rule) = (fold.replacement(), fold.rule().name());
        marks.insert(fold.line(), format!("; => {replacement} by {rule}{stays}"));
    }
    let mark = |(number, line): (usize, &str)| {
        let (code, old) = split_mark(line);
        match marks.get(&number).filter(|_| !is_comment(code)) {
            Some(new) if new == old => format!("{line}\n"),
            Some(new) => format!("{code}  {new}\n"),
            None => format!("{code}\n"),
        }
    };
    Ok((1..).zip(module.lines()).map(mark).collect())
}
