//! What a repository or a model supplies has a limit, and what a service returns has one too.

use crate::support::{Outcome, Scene, assert_has, messages, paths, texts};

/// A repository made by `git fast-import`, with each commit given as its message and its changes.
fn imported(commits: impl Iterator<Item = (String, String)>) -> Scene {
    let scene = Scene::new().in_git();
    let mut stream = String::new();
    for (time, (message, changes)) in (1_600_000_000..).zip(commits) {
        stream += &format!("commit refs/heads/main\ncommitter a <a@example.com> {time} +0000\n");
        stream += &format!("data {}\n{message}\n{changes}\n", message.len());
    }
    scene.write("../stream", stream);
    let stream = std::fs::File::open(scene.base.join("stream")).unwrap();
    Outcome::of(scene.program("git").args(["fast-import", "--quiet"]).stdin(stream)).succeeds();
    scene
}

fn edit(path: &str, text: usize) -> String {
    format!("M 644 inline {path}\ndata 5\n{text:05}\n")
}

#[test]
fn a_page_of_the_history_is_bounded_in_bytes_and_the_next_goes_on_from_it() {
    const PAGER: &str = r#"
        import { history } from "proagent:host";
        export default { retrieve() {
          const first = history.log({ limit: 10000 }).length;
          const second = history.log({ skip: first, limit: 10000 }).length;
          return { snippets: [{ path: "page:s", text: `${first} ${second}` }] };
        } };"#;
    let scene = imported((0..300).map(|number| ("x".repeat(60_000), edit("f", number))));
    scene.write("pager.mjs", PAGER);
    assert_eq!(texts(&scene.ask_all("x", "--context-framework ./pager.mjs")[0]), ["278 22"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_commit_whose_trees_hold_billions_of_paths_is_read_in_part() {
    let scene = imported(std::iter::once(("walrus".into(), edit("level0/f", 0))));
    let script = "tree=$(git rev-parse HEAD^{tree}); for level in 1 2 3 4 5 6 7 8 9 10; do \
        tree=$(for n in 0 1 2 3 4 5 6 7 8 9; do printf '040000 tree %s\\t%s\\n' $tree $n; done | git mktree); \
        done; git update-ref HEAD $(git -c user.name=a -c user.email=a@b commit-tree -p HEAD -m bomb $tree)";
    Outcome::of(scene.program("sh").args(["-ec", script])).succeeds();
    assert_has(&texts(&scene.ask_all("walrus", "--context-framework git")[0])[0], "walrus");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_look_at_an_old_commit_keeps_what_is_known_of_newer_ones() {
    let scene = imported((0..20).map(|number| (format!("walrus {number}"), edit("f", number))));
    let ask = || scene.ask_all("walrus", "--context-framework git").remove(0);
    let newest = ask();
    scene.git("checkout --force main~15");
    assert_eq!(texts(&ask()).len(), 5);
    // Without its tree, a commit's changes can only come from the cache.
    scene.git("checkout main");
    Outcome::of(scene.program("sh").args([
        "-ec",
        "for pack in .git/objects/pack/*.pack; do [ -e $pack ] || break; mv $pack ../pack; \
         rm -f .git/objects/pack/*; git unpack-objects < ../pack; done; \
         rm -f .git/objects/$(git rev-parse main~3^{tree} | sed 's|..|&/|')",
    ]))
    .succeeds();
    assert_eq!(ask(), newest);
}

#[test]
fn a_scope_longer_than_any_path_is_refused() {
    let scope = "a/".repeat(60_000);
    Scene::new()
        .run(&["context", "x", "--scope", &scope])
        .fails_with("a scope is over 4096 bytes long");
}

#[cfg_attr(windows, ignore = "Wine 8 cannot tell the path of an open folder if it is this long")]
#[test]
fn a_folder_nested_too_deep_and_one_with_costly_rules_cost_only_themselves() {
    let scene = Scene::with_files(&[("a.txt", "walrus"), ("odd/b.txt", "walrus")]);
    scene.write(&format!("{}c.txt", "d/".repeat(200)), "walrus");
    scene.write("odd/.gitignore", "**/".repeat(50) + "x");
    let answer = scene.ask("walrus");
    assert_eq!(paths(&answer), ["a.txt"]);
    assert_has(&messages(&answer), "it is over 128 folders deep");
    assert_has(
        &messages(&answer),
        "`odd` (cannot read the `.gitignore` that applies to it: line 1",
    );
}
