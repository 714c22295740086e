//! Writes small modules for the fuzzer to start from: see `docs/testing.md`.

use std::fs;

use anyhow::Result;
use fastrand::Rng;
use irfold::Intrinsic;
use regex::Regex;

use crate::stress::generate::{self, Inputs};
use crate::workspace;

#[derive(clap::Args)]
pub struct Args {
    /// How many random functions to add
    #[arg(long, default_value_t = 1000)]
    random: usize,
}

/// The fuzzer's `-max_len`.
const MAX_BYTES: usize = 4096;
/// A longer block is cut into pieces of this many lines.
const PIECE_LINES: usize = 12;

pub fn run(args: &Args) -> Result<()> {
    let root = workspace::root();
    let mut paths = Vec::new();
    for folder in ["clean", "folds", "reading"] {
        for entry in fs::read_dir(root.join("crates/irfold/tests").join(folder))? {
            paths.push(entry?.path());
        }
    }
    paths.retain(|path| path.extension() == Some("ll".as_ref()));
    paths.sort();
    let (comment, name) =
        (Regex::new(r#"(?m)[ ]*;[^"\n]*$|^\|.*\n"#)?, Regex::new(r"[@%!#$][\w.]+")?);
    let mut seeds = Vec::new();
    for path in paths {
        for module in fs::read_to_string(path)?.split("---\n") {
            seeds.extend(split(&comment.replace_all(module, ""), &name));
        }
    }
    seeds.extend(Intrinsic::ALL.iter().filter_map(|&intrinsic| calls(intrinsic)));
    let rules: Vec<_> = workspace::rules()?.into_iter().map(|rule| rule.cases).collect();
    let random = (0..).map(|seed: u64| {
        let inputs = if seed.is_multiple_of(2) { Inputs::Any } else { Inputs::Memory };
        generate::module(Rng::with_seed(seed), inputs, &rules)
    });
    seeds.extend(random.filter(|module| module.len() <= MAX_BYTES).take(args.random));

    let folder = root.join("fuzz/corpus/simplify");
    fs::create_dir_all(&folder)?;
    for (index, seed) in seeds.iter().enumerate() {
        fs::write(folder.join(format!("seed-{index}")), seed)?;
    }
    println!("{} seeds are in {}", seeds.len(), folder.display());
    Ok(())
}

/// A module for each of `module`'s functions, globals and other items, with the items that it names.
fn split(module: &str, name: &Regex) -> Vec<String> {
    let mut items: Vec<String> = Vec::new();
    for line in module.lines().filter(|line| !line.is_empty()) {
        match items.last_mut() {
            Some(open) if open.starts_with("define") && !open.ends_with("}\n") => *open += line,
            _ => items.push(line.into()),
        }
        items.last_mut().expect("the line is in one").push('\n');
    }
    let defined = |item: &str| {
        let is_function = item.starts_with("de");
        let mut names = name.find_iter(item).map(|found| found.as_str().to_owned());
        names.find(|name| !is_function || name.starts_with('@'))
    };
    let with_what_it_names = |piece: String| {
        let (mut seed, mut rest) = (piece, Vec::from_iter(&items));
        rest.retain(|item| defined(item) != defined(&seed));
        while let Some(at) = rest.iter().position(|item| {
            defined(item).is_none_or(|own| name.find_iter(&seed).any(|used| used.as_str() == own))
        }) {
            seed.insert_str(0, rest.remove(at));
        }
        seed
    };
    items.iter().flat_map(|item| pieces(item)).map(with_what_it_names).collect()
}

/// The item, and if it is a function that stores many results, parts of it.
fn pieces(item: &str) -> Vec<String> {
    let lines: Vec<_> = item.lines().collect();
    let [head, body @ .., "  ret void", "}"] = &lines[..] else { return vec![item.into()] };
    let piece = |part: &[&str]| format!("{head}\n{}\n  ret void\n}}\n", part.join("\n"));
    let whole = (body.len() < 4 * PIECE_LINES).then(|| item.into());
    body.chunks(PIECE_LINES).map(piece).chain(whole).collect()
}

/// A call on constants and one on arguments, if the signature says enough.
fn calls(intrinsic: Intrinsic) -> Option<String> {
    let (name, signature) = (intrinsic.name(), intrinsic.signature());
    let (result, arguments) = signature.split_once(':').filter(|_| !signature.contains('*'))?;
    let ways = name.rsplit_once("interleave").and_then(|(_, ways)| ways.parse().ok()).unwrap_or(2);
    let shaped = |scalar: &str| match signature.contains(['V', 'e']) {
        true => format!("<{} x {scalar}>", if result == "_" { 2 * ways } else { 2 }),
        false => scalar.into(),
    };
    let scalar = [('F', "float"), ('P', "ptr")].iter().find(|kind| signature.contains(kind.0));
    let scalar = scalar.map_or("i16", |kind| kind.1);
    let main = shaped(scalar);
    let ty = |letter| match letter {
        'B' => shaped("i1"),
        'j' => shaped("i64"),
        'O' => format!("{{ {main}, i1 }}"),
        'X' => format!("{{ {main}, i32 }}"),
        'D' => format!("{{ {main}, {main} }}"),
        'w' => "<4 x i1>".into(),
        'v' => format!("<{} x i16>", 2 * ways),
        '_' => format!("{{ {} }}", vec!["<2 x i16>"; ways].join(", ")),
        'e' => scalar.into(),
        'g' => "half".into(),
        'b' => "i1".into(),
        'i' | 'n' | 'N' => "i32".into(),
        'p' => "ptr".into(),
        '-' => "void".into(),
        _ => main.clone(),
    };
    let constant = |ty: &str, at: usize| {
        let lane = ty.trim_end_matches('>').rsplit(' ').next().unwrap_or(ty);
        let value = match lane {
            "float" => format!("{at}.5"),
            "ptr" | "}" => "zeroinitializer".into(),
            _ => (3 - at % 4).to_string(),
        };
        if ty.ends_with('>') { format!("splat ({lane} {value})") } else { value }
    };
    let call = |on_constants: bool| {
        let argument = |(at, letter)| match letter {
            'm' if at + 1 == arguments.len() => "metadata !\"fpexcept.ignore\"".into(),
            'm' if name.contains("fcmp") => "metadata !\"olt\"".into(),
            'm' => "metadata !\"round.upward\"".into(),
            _ if on_constants || intrinsic.is_immediate(at) => {
                format!("{} {}", ty(letter), constant(&ty(letter), at))
            }
            _ => format!("{} %a{at}", ty(letter)),
        };
        let arguments: Vec<_> = arguments.char_indices().map(argument).collect();
        let ty: String = result.chars().map(ty).collect();
        let call = format!("call {ty} @llvm.{name}({})", arguments.join(", "));
        match result {
            "-" => format!("  {call}\n"),
            _ => format!("  %{on_constants} = {call}\n  store {ty} %{on_constants}, ptr %out\n"),
        }
    };
    let parameters: String =
        arguments.char_indices().map(|(at, letter)| format!(", {} %a{at}", ty(letter))).collect();
    Some(format!(
        "define void @f(ptr %out{parameters}) {{\n{}{}  ret void\n}}\n",
        call(true),
        call(false)
    ))
}
