//! Keeps the README and the pages under `docs/` true.

#![cfg(unix)]

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// The paths of the pages under `docs/`.
fn topics() -> Vec<String> {
    let names = fs::read_dir(root().join("docs")).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("docs/{}", name.display())).filter(|p| p.ends_with(".md")).collect()
}

/// The contents of the fenced blocks in `language`, of which there must be some.
fn blocks<'t>(text: &'t str, language: &str) -> Vec<&'t str> {
    let fenced = text.split("```").skip(1).step_by(2);
    let found: Vec<_> = fenced.filter_map(|block| block.strip_prefix(language)).collect();
    assert!(!found.is_empty(), "no `{language}` block");
    found
}

#[test]
fn the_readme_shows_what_its_commands_print() {
    let folder = Path::new(env!("CARGO_BIN_EXE_irfold")).parent().unwrap();
    let path = format!("{}:{}", folder.display(), env::var("PATH").unwrap());
    for block in blocks(&read("README.md"), "console") {
        for exchange in block.split("\n$ ").skip(1) {
            let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
            let mut shell = Command::new("sh");
            shell.args(["-c", command]).current_dir(root());
            let ran = shell.env("PATH", &path).env_remove("CLICOLOR_FORCE").output().unwrap();
            assert!(ran.status.success() && ran.stderr.is_empty(), "{command}: {ran:?}");
            assert_eq!(str::from_utf8(&ran.stdout).unwrap().trim_end(), shown.trim_end());
        }
    }
}

/// They call cargo, so they cannot run inside `cargo test`.
#[test]
fn ci_runs_the_readme_s_other_commands() {
    let script = read(".ci/run");
    for line in blocks(&read("README.md"), "sh").iter().flat_map(|block| block.trim().lines()) {
        let command = line.split('#').next().unwrap().trim();
        assert!(script.contains(&format!("\n{command}")), ".ci/run lacks `{command}`");
    }
}

#[test]
fn the_command_s_page_covers_every_option() {
    let help = Command::new(env!("CARGO_BIN_EXE_irfold")).arg("--help").output().unwrap().stdout;
    let (page, help) = (read("docs/command.md"), String::from_utf8(help).unwrap());
    let words = help.split(|c: char| c != '-' && !c.is_alphabetic());
    for option in words.filter(|word| word.starts_with("--")) {
        assert!(page.contains(&option[1..]), "docs/command.md lacks {option}");
    }
}

#[test]
fn the_readme_links_to_every_page() {
    let readme = read("README.md");
    for page in topics() {
        assert!(readme.contains(&format!("]({page})")), "the README's table lacks {page}");
    }
}

#[test]
fn links_lead_to_files_and_headings() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for page in topics().iter().map(String::as_str).chain(["README.md", "ARCHITECTURE.md"]) {
        let text = read(page);
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, fragment) = link.split_once('#').unwrap_or((link, ""));
            let here = root().join(page);
            let target = if file.is_empty() { here } else { here.with_file_name(file) };
            let has_heading = || {
                read(&target).lines().any(|line| line.starts_with('#') && anchor(line) == fragment)
            };
            assert!(target.exists() && (fragment.is_empty() || has_heading()), "{page}: {link}");
        }
    }
}
