use std::os::unix::fs::symlink;

use super::*;

const ESCAPE: &str = "symlink-escape";

impl Project {
    fn link(&self, relative: &str, target: impl AsRef<Path>) -> &Self {
        symlink(target, self.place(relative)).unwrap();
        self
    }
}

#[test]
fn a_root_may_lie_behind_a_link_but_not_be_one() {
    let real = Project::valid();
    let holder = Project::empty();
    holder.link("live", real.root()).link("broken", "absent");
    holder.link("parent", real.root().parent().unwrap());
    for typed in ["live", "live/", "live/."] {
        assert_eq!(codes(&validate(&holder.root().join(typed))), ESCAPE, "{typed}");
        assert_eq!(codes(&validate_installation(&holder.root().join(typed))), ESCAPE, "{typed}");
    }
    assert_eq!(codes(&validate(&holder.root().join("broken"))), "adapter-root-not-found");
    let behind = holder.root().join("parent").join(real.root().file_name().unwrap());
    assert_eq!(validate(&behind).accepted, 1);
}

#[test]
fn a_link_to_a_valid_adapter_is_refused_at_every_level() {
    let real = Project::valid();
    for link in [".coding-agent", ".coding-agent/adapters", ".coding-agent/adapters/main", MANIFEST]
    {
        let report = Project::empty().link(link, real.root().join(link)).discovery();
        assert_eq!((faults(&report), report.accepted), (vec![(link, ESCAPE)], 0));
    }
}

#[test]
fn a_link_that_stays_inside_the_project_is_refused_too() {
    let report = Project::valid().link("coding-agent", ".coding-agent").discovery();
    assert_eq!((faults(&report), report.accepted), (vec![("coding-agent", ESCAPE)], 1));
}

#[test]
fn a_broken_or_circular_link_is_refused() {
    let cases = [
        ("adapters", ESCAPE),
        ("adapters/coding-agent", ESCAPE),
        ("adapters/coding-agent/a", ESCAPE),
        (MANIFEST, "missing-adapter-manifest"),
    ];
    for (link, code) in cases {
        for target in ["absent", link.rsplit('/').next().unwrap()] {
            assert_eq!(faults(&Project::empty().link(link, target).discovery()), [(link, code)]);
        }
    }
}

#[test]
fn a_linked_declaration_fails_a_query() {
    let real = Project::valid();
    let cases = [
        (".coding-agent", ".coding-agent", ESCAPE),
        (DECLARATION, DECLARATION, ESCAPE),
        ("coding-agent.skills.json", DECLARATION, ESCAPE),
        ("coding-agent.skills.json", "absent", "missing-project-declaration"),
    ];
    for (link, target, code) in cases {
        let report = installed(Project::empty().link(link, real.root().join(target)).root());
        assert_eq!(faults(&report.unwrap_err()), [(link, code)]);
    }
}

#[test]
fn a_link_fails_a_query_only_if_it_may_have_led_to_a_declaration() {
    for (target, is_broken) in
        [("folder", false), ("file", false), ("absent", true), (".coding-agent", true)]
    {
        let project = Project::empty();
        project.folder("folder").write("file", "").link(".coding-agent", target);
        let found = installed(project.root()).ok().map(|adapters| adapters.is_some());
        assert_eq!(found, (!is_broken).then_some(false), "{target}");
    }
}

#[test]
fn a_declared_path_may_not_cross_a_live_link() {
    for link in ["reports", "docs/approvals.md"] {
        let report = Project::valid().link(link, "/").installation();
        assert_eq!(faults(&report), [(DECLARATION, ESCAPE)]);
        assert_eq!(codes(&Project::valid().link(link, "absent").installation()), "");
    }
}
