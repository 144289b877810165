//! The README, the docs and `--help` say what is so.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{BINARY, Outcome, Scene, assert_has, files_below};

const CHECKOUT: &str = env!("CARGO_MANIFEST_DIR");
const README: &str = include_str!("../../README.md");

fn blocks(language: &str) -> Vec<&str> {
    let starts = README.split(&format!("```{language}\n")).skip(1).collect::<Vec<_>>();
    starts.into_iter().map(|rest| rest.split("```").next().unwrap()).collect()
}

/// The pages of the manual.
fn pages() -> impl Iterator<Item = PathBuf> {
    let others = ["README.md", "CHANGELOG.md", "CONTRIBUTING.md", "fuzz/README.md"];
    let checkout = Path::new(CHECKOUT);
    files_below(&checkout.join("docs")).into_iter().chain(others.map(|page| checkout.join(page)))
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn the_readmes_commands_work_and_print_what_it_shows() {
    let scene = Scene::new().in_git();
    // The commands keep to this crate, so that edits to the others do not change what they print.
    for file in files_below(&Path::new(CHECKOUT).join("crates/base")) {
        scene.write(
            file.strip_prefix(CHECKOUT).unwrap().to_str().unwrap(),
            fs::read(&file).unwrap(),
        );
    }
    scene.commit(".", "first");
    let run = |script: &str| {
        let script = format!("proagent() {{ \"$0\" \"$@\"; }}\n{script}");
        Outcome::of(scene.program("sh").args(["-ec", &script, BINARY])).succeeds().stdout
    };
    let (command, shown) = blocks("console")[0].split_once('\n').unwrap();
    let printed = run(&command.replace("$ cargo run --release --", "proagent"));
    // Line numbers and scores move with every edit to the source, and the order of the uses with them.
    let words = |text: &str| {
        let text = text.replace(|c: char| c.is_ascii_digit(), "");
        let (definition, uses) = text.rsplit_once("\n\n").unwrap();
        let mut uses: Vec<String> = uses.lines().map(String::from).collect();
        uses.sort();
        (definition.to_owned(), uses)
    };
    assert_eq!(words(&printed), words(shown));

    assert_has(&run(&blocks("sh").concat()), "`.env` is hidden");
    let answers = scene.ask_all("retries", "--strict");
    assert_eq!([&answers[0]["framework"], &answers[1]["framework"]], ["team-notes", "filesystem"]);
}

#[test]
fn every_link_in_the_docs_leads_to_its_file_and_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let is_anchor = |line: &str| {
                let heading = line.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
                line.starts_with('#')
                    && heading.replace(|c: char| !c.is_alphanumeric() && c != '-', "") == anchor
            };
            let has_anchor =
                || anchor.is_empty() || fs::read_to_string(&target).unwrap().lines().any(is_anchor);
            assert!(target.exists() && has_anchor(), "{link} in {page:?}");
        }
    }
}

#[test]
fn no_page_is_over_2500_words() {
    for page in pages() {
        let words = fs::read_to_string(&page).unwrap().split_whitespace().count();
        assert!(words <= 2500, "{page:?} has {words} words");
    }
}

#[test]
fn every_help_has_an_example_and_every_command_completes() {
    let scene = Scene::new();
    let mut pending = vec![String::new()];
    let completions = scene.run_line("completions bash").stdout;
    let manual = scene.run_line("man").stdout;
    let mut seen = 0;
    while let Some(command) = pending.pop() {
        let help = scene.run_line(&format!("{command}--help")).succeeds().stdout;
        assert_has(
            help.split_once("Example:\n").expect(&command).1,
            format!("proagent {command}").trim_end(),
        );
        let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
        for name in
            listed.map_while(|line| line.split_whitespace().next()).filter(|it| *it != "help")
        {
            assert!(completions.contains(name) && manual.contains(name), "{name}");
            pending.push(format!("{command}{name} "));
            seen += 1;
        }
    }
    assert!(seen > 20);
}

#[test]
fn help_leads_with_search_and_shows_only_the_flags_that_apply() {
    let scene = Scene::new();
    let help = |command: &str| scene.run_line(&format!("{command}--help")).succeeds().stdout;
    assert_has(&help(""), "Commands:\n  context ");
    assert_has(&help("context "), "--fuel");
    for command in ["", "install ", "cache dir ", "plugin new ", "edc doctor "] {
        assert!(!help(command).contains("--fuel") && help(command).contains("--json"), "{command}");
    }
    assert!(
        !help("mcp ").contains("--json")
            && !scene.run_line("help install").stdout.contains("--fuel")
    );
    scene.run_line("cache dir --fuel 5 --verbose --no-project-adapters --root .").succeeds();
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn bash_completes_only_the_flags_that_apply() {
    let scene = Scene::new();
    scene.write("completions.bash", scene.run_line("completions bash").stdout);
    let offered = |words: &str| {
        let script = format!(
            "source completions.bash; COMP_WORDS=(proagent {words} --); \
             COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _proagent proagent -- ''; echo ${{COMPREPLY[*]}}"
        );
        Outcome::of(scene.program("bash").args(["-c", &script])).succeeds().stdout
    };
    assert_has(&offered("context"), "--fuel");
    assert_eq!(offered("cache dir"), "--json --help\n");
    assert!(offered("install").contains("--on-prompt") && !offered("install").contains("--fuel"));
}
