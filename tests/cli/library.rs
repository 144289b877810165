//! The library's public API. It reads the real environment, so each test runs in a child process.

use proagent::{Code, ErrorKind, Host, Options, Query};

use crate::support::guests::{PROBE, probe_with};
use crate::support::{Outcome, Scene, assert_has};

#[test]
fn a_host_serves_many_threads_and_sees_edits() {
    if std::env::var_os("IS_CHILD").is_none() {
        let mut child = Scene::with_files(&[("a.txt", "walrus")]);
        child.set("IS_CHILD", "1");
        // This compiles the probe, which the child may not do.
        child.probe(&["roots"]);
        let mut test = child.program(std::env::current_exe().unwrap());
        let ran = Outcome::of(
            test.args(["--exact", "library::a_host_serves_many_threads_and_sees_edits"]),
        );
        return assert_has(&ran.succeeds().stdout, "1 passed");
    }

    let host = Host::open(Options::default()).unwrap();
    let found = |task| host.retrieve(&Query::new(task)).unwrap()[0].snippets.len();
    std::thread::scope(|scope| {
        (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(found("walrus"), 1))))
    });
    std::fs::write("a.txt", "narwal").unwrap();
    assert_eq!((found("walrus"), found("narwal")), (0, 1));

    let mut query = Query::new("panic now");
    query.frameworks = vec![PROBE.into()];
    assert_eq!(host.retrieve(&query).unwrap_err().kind(), ErrorKind::InvalidInput);
    query.specs = std::mem::take(&mut query.frameworks);
    let inside_tokio = tokio::runtime::Builder::new_current_thread().build().unwrap();
    let answer = inside_tokio.block_on(async { host.retrieve(&query) }).unwrap().remove(0);
    assert!(answer.failed() && answer.diagnostics[0].code == Code::Trap);
    assert_eq!(host.frameworks().unwrap()[0].name, "filesystem");

    // This program has no child process to compile in.
    std::fs::write("new.wasm", probe_with("name", "uncached")).unwrap();
    query.specs = vec!["./new.wasm".into()];
    let failure = host.retrieve(&query).unwrap().remove(0).diagnostics.remove(0);
    assert_has(&failure.message, "does not call `proagent::run_compiler_if_asked()`");

    std::fs::write("proagent.toml", "[[").unwrap();
    assert_eq!(host.retrieve(&query).unwrap_err().kind(), ErrorKind::StoredFile);
    let mut options = Options::default();
    options.root = Some("gone".into());
    let error = Host::open(options).err().unwrap();
    let cause =
        std::error::Error::source(&error).and_then(|it| it.downcast_ref::<std::io::Error>());
    assert_eq!(
        (error.kind(), cause.unwrap().kind()),
        (ErrorKind::Io, std::io::ErrorKind::NotFound)
    );
}
