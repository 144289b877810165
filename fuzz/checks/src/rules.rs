//! What the view reads to decide what is hidden: ignore files, git's settings, names and contents.

use proagent_view::{Policy, View};

use crate::{Check, Scratch};

pub const IGNORE_FILES: Check = Check {
    run: ignore_files,
    seeds: &["*.log\n!a\n/b/**/c\n[a-c]?\\ \n", "\u{feff}./a\r\nb\\c\r\n", "/*\n!*/\n!*.log"],
};

pub const GIT_SETTINGS: Check = Check {
    run: git_settings,
    seeds: &[
        "[core]\n\texcludesFile = \"a b\" ; c\n[include]\npath = config\n",
        "[core\nsparseCheckout",
    ],
};

pub const SECRETS: Check = Check {
    run: secrets,
    seeds: &[
        "a.pem (1)\n-----BEGIN PRIVATE KEY-----\nMIIB\n",
        ".env.sh\nexport A=b\n",
        "credentials.example.json\n{\"keys\": [{\"kty\": \"EC\", \"d\": \"\"}]}",
        "admin.conf\nkind: Config\nclusters:\n  token: abc",
    ],
};

const FILES: [&str; 5] = [".env", "a", "a.log", "b/c", "b/d/c"];

fn view_of(scratch: &Scratch) -> View {
    View::new(&scratch.root, &[], Policy::default())
}

/// The files that are visible with `content` at `path`. The listing must agree with look-ups.
fn visible_with(scratch: &Scratch, path: &str, content: &[u8]) -> Vec<&'static str> {
    scratch.write(path, content);
    let view = view_of(scratch);
    let visible = Vec::from_iter(FILES.into_iter().filter(|file| view.find(file).is_ok()));
    for file in FILES {
        assert_eq!(view.listing().position(file).is_some(), visible.contains(&file), "{file}");
    }
    assert!(!visible.contains(&".env"));
    visible
}

fn with_files() -> Scratch {
    let scratch = Scratch::new();
    for file in FILES {
        scratch.write(file, b"");
    }
    scratch
}

/// Whatever our own ignore file says, it reveals nothing that git's hides.
fn ignore_files(input: &[u8]) {
    let (scratch, (for_git, own)) = (with_files(), input.split_at(input.len() / 2));
    let by_git = visible_with(&scratch, ".gitignore", for_git);
    assert!(
        visible_with(&scratch, ".proagentignore", own).iter().all(|file| by_git.contains(file))
    );
}

/// Whatever a repository's settings say, its ignore files hold.
fn git_settings(input: &[u8]) {
    // An absolute path would have the check read files that are not its own.
    let input = Vec::from_iter(input.iter().copied().filter(|byte| !b"/\\~%".contains(byte)));
    let scratch = with_files();
    scratch.write(".git/HEAD", b"ref: refs/heads/main\n");
    scratch.write(".git/objects/none", b"");
    scratch.write(".git/refs/none", b"");
    scratch.write(".gitignore", b"*.log");
    assert!(!visible_with(&scratch, ".git/config", &input).contains(&"a.log"));
}

/// The first line names a file, and the rest is its text. Saving that as UTF-16 changes nothing.
fn secrets(input: &[u8]) {
    let text = String::from_utf8_lossy(input).replace(|c: char| !matches!(c, ' '..='~' | '\n'), "");
    let (name, text) = text.split_once('\n').unwrap_or(("a", &text));
    let name = name.replace(['/', '\\', ':'], "");
    // Windows has no such names.
    let name = if cfg!(windows) { name.replace(['"', '*', '<', '>', '?', '|'], "") } else { name };
    if name.len() > 100 || name.trim_matches('.').is_empty() || text.len() > 100 {
        return;
    }
    let utf16 = Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
    let [plain, wide] = [text.as_bytes(), &utf16].map(|content| {
        let scratch = Scratch::with_file(&format!("in/{name}"), content);
        view_of(&scratch).check_readable(&format!("in/{name}")).is_ok()
    });
    assert!(plain == wide || name.to_lowercase().ends_with("ignore"), "{name}");
}
