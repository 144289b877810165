mod annotations;
mod capabilities;
mod faults;
mod limits;
mod sketch;
mod tasks;
mod users;

use std::fs;

use proagent_sdk::testing::TestHost;
use proagent_sdk::{Query, Retrieval, Snippet};

use crate::AgentsCodeContext;

/// A library's software: `web` needs `loans`, which needs `catalog`, which needs `store`.
const LIBRARY: [(&str, &str); 11] = [
    (
        "AGENTS.md",
        "# Library\n\nRuns a town library.\n\n## Constraints\n\n- Keep no reading history.\n",
    ),
    (
        "app/web/AGENTS.md",
        "## Purpose\nPages for patrons.\n## Dependencies\n- app/loans\n## Constraints\n- Escape output.\n",
    ),
    ("app/web/page.ts", "export const page = 1;\n"),
    ("app/web/page.test.ts", "import { page } from './page';\n"),
    (
        "app/loans/AGENTS.md",
        "## Purpose\nLends books and charges fines.\n\n## Ownership\nOwner: desk-team\n\n\
         ## Dependencies\n- app/catalog\n\n## Constraints\n- Round fines down.\n\n\
         ## Calendar\nClosed days never count.\n",
    ),
    ("app/loans/renewal.ts", "export function renew() {}\n"),
    ("app/loans/renewal.test.ts", "test('renews');\n"),
    (
        "app/catalog/AGENTS.md",
        "## Purpose\nTitles and authors.\n## Constraints\n- An ISBN is text.\n",
    ),
    ("app/catalog/query/title.ts", "// Titles.\nimport { read } from '../../store/disk';\n"),
    (
        "app/store/AGENTS.md",
        "## Purpose\nKeeps records on disk.\n## Constraints\n- Sync each write.\n",
    ),
    ("app/store/disk.ts", "export function read() {}\n"),
];

struct Sample {
    folder: tempfile::TempDir,
}

impl Sample {
    fn new(files: &[(&str, &str)]) -> Self {
        Self { folder: tempfile::tempdir().unwrap() }.with(files)
    }

    fn library() -> Self {
        Self::new(&LIBRARY)
    }

    fn with(self, files: &[(&str, &str)]) -> Self {
        for (path, text) in files {
            let path = self.folder.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        self
    }

    fn host(&self) -> TestHost {
        sketch::read_all(TestHost::new(self.folder.path()))
    }

    fn ask(&self, capability: &str, task: &str) -> Retrieval {
        self.ask_with(capability, task, |_| ())
    }

    fn ask_with(&self, capability: &str, task: &str, adjust: impl Fn(&mut Query)) -> Retrieval {
        let mut query = Query::new(task);
        query.capability = Some(capability.into());
        adjust(&mut query);
        self.ask_host(self.host(), &query)
    }

    /// Also checks what must hold for every answer.
    fn ask_host(&self, host: TestHost, query: &Query) -> Retrieval {
        let answer = host.ask::<AgentsCodeContext>(query).unwrap();
        assert!(answer.snippets.iter().map(|it| it.text.len()).sum::<usize>() <= query.max_bytes);
        assert!(!answer.snippets.is_empty() || !answer.warnings.is_empty());
        for snippet in &answer.snippets {
            assert_eq!(snippet.lines.is_none(), snippet.path.starts_with("acc:"));
            if let Some(lines) = snippet.lines.clone() {
                let file = host.project().unwrap().text(&snippet.path).unwrap();
                assert_eq!(Snippet::excerpt("", &file, lines).text.trim(), snippet.text.trim());
            }
        }
        answer
    }

    /// The boundary that a task is taken to be about.
    fn boundary_for(&self, task: &str) -> String {
        let text = text(&self.ask("lookup", task));
        text.lines().find_map(|line| line.strip_prefix("- boundary: ")).unwrap_or("none").into()
    }
}

fn text(answer: &Retrieval) -> String {
    answer.snippets.iter().map(|snippet| format!("{}\n", snippet.text)).collect()
}

/// The lines of an answer that show an edge, without their bullets.
fn edges(answer: &Retrieval) -> Vec<String> {
    let text = text(answer);
    text.lines().filter(|line| line.contains(" -> ")).map(|line| line[2..].into()).collect()
}

#[track_caller]
fn assert_in_order(answer: &Retrieval, parts: &[&str]) {
    let text = text(answer);
    let mut rest = text.as_str();
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("`{part}` is not next in\n{text}")).1;
    }
}
