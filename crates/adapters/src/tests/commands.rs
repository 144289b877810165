use serde_json::json;

use super::*;
use crate::catalogue::CATALOGUE;

const UNSAFE: &str = "unsafe-command-alias";

/// Only the first segment must suit the alias's skill, so a prefix lets any command be tried.
fn check_safety(command: &str) -> Report {
    check(&with(manifest(), "/extensions/commandAliases/0/command", format!("pwd; {command}")))
}

#[test]
fn commands_that_only_read_are_safe() {
    let commands = r#"
        ls -la <some-folder> && head -5 README.md || pwd
        rg 'a;b|c && d' src
        rg "say \"hi; bye\"" src
        rg format 2>&1
        rg firmware .environment
        find . -maxdepth 2 -name '*.rs'
        sed -n 1,20p a.txt | jq .
        ls & anything
        gh pr list
        git   status --short
        git branch --show-current
        git remote -v
        systemctl --user status web
        docker inspect web
        pm2 list
        curl -s HTTP://LOCALHOST:<PORT>/health
        curl http://127.0.0.1/ https://example.org/
        npm run test:unit
        npm pack --dry-run
        yarn lint
        pnpm run typecheck
        node --test
        node scripts/validate-pack.mjs .
        node scripts/render-env-audit.mjs <project-root>
        ./bin/coding-agent-skills route-trace .
        coding-agent-skills --help"#;
    for command in commands.trim().lines() {
        assert_eq!(codes(&check_safety(command)), "", "{command}");
    }
}

#[test]
fn each_unsafe_command_is_told_why() {
    let cases: [(&str, &[&str]); 11] = [
        ("open quote", &["rg 'a", r#"rg "a\""#]),
        ("run other text", &["ls $(pwd)", "ls `pwd`", "rg eval", "ls | bash  -c pwd"]),
        ("redirects", &["ls > a", "ls >>a", "head < a", "head<<-'END'", "head <<<a"]),
        (
            "could change",
            &[
                "rg 'rm' src",
                "ls|tee a",
                "ls & git\tpush",
                "npm ci",
                "yarn add a",
                "gh api user",
                "vercel deploy",
                "supabase db push",
                "prisma migrate",
                "sequelize db:migrate",
                "systemctl --user stop a",
                "pm2 save",
            ],
        ),
        ("runs a script", &["npm run lint:FIX", "npm run test:watch"]),
        ("dotenv", &["ls & cat api/.env.test", "ls & . .env", "source .env"]),
        ("`curl`", &["curl -f http://localhost/", "curl http://localhost/ --data a"]),
        ("without a bound", &["find . -name a", "find /etc -maxdepth 1", "find . -maxdepth x"]),
        ("home folder", &["ls ~/", "rg a /home/"]),
        (
            "not known",
            &[
                "cargo test",
                "lsof",
                "ls\nmake",
                "ls&&&ls",
                "git branch",
                "git statuses",
                "npm run linter",
                "node app.js",
                "node scripts/render-git-preflight.mjs",
                "coding-agent-skills repo-map",
                "coding-agent-skills repo-map a b",
            ],
        ),
        (
            "not known",
            &[
                "curl https://localhost/",
                "curl http://localhost",
                "curl http://localhost.example.org/",
                "curl http://localhost:/",
                "curl https://example.org/ http://localhost/",
            ],
        ),
    ];
    for (reason, commands) in cases {
        for command in commands {
            let report = check_safety(command);
            assert_eq!(codes(&report), UNSAFE, "{command}");
            assert!(report.problems[0].message.contains(reason), "{command}: {report:?}");
        }
    }
}

#[test]
fn a_password_that_escapes_hide_from_screening_is_still_unsafe() {
    let command = "pwd; curl ftp://me:pw@example.org http://localhost/";
    let manifest = with(manifest(), "/extensions/commandAliases/0/command", command);
    assert_eq!(codes(&check_bytes(manifest.to_string().replace('@', r"\u0040"))), UNSAFE);
}

#[test]
fn an_alias_must_suit_its_skill() {
    let cases = [
        ("command", "git log", "command-family-mismatch"),
        ("command", "npm test", "command-family-mismatch unsafe-command-alias"),
        ("command", " ; ", "command-family-mismatch unsafe-command-alias"),
        ("skillId", "llm-drift-control", "command-family-mismatch semantic-validation"),
        ("skillId", "mind-reading", "schema-validation semantic-validation"),
    ];
    for (key, value, expected) in cases {
        let manifest = with(manifest(), &format!("/extensions/commandAliases/0/{key}"), value);
        assert_eq!(codes(&check(&manifest)), expected, "{value}");
    }
}

#[test]
fn every_skill_can_be_supported_and_no_program_has_two_families() {
    assert_eq!(CATALOGUE.skills.len(), 12);
    let entries = CATALOGUE.skills.iter().map(|skill| {
        let programs = std::collections::BTreeSet::from_iter(skill.programs());
        assert_eq!(programs.len(), skill.programs().count(), "{}", skill.id);
        json!({"id": skill.id, "compatibleVersions": ["0.2.3"], "declaredMode": skill.mode})
    });
    assert_eq!(codes(&check(&with(manifest(), "/supportedSkills", Value::from_iter(entries)))), "");
}

#[test]
fn a_status_command_asks_only_for_status() {
    let status = |line| with(manifest(), "/extensions/safeStatusCommands/0/command", line);
    for line in ["ps aux | rg web", "pgrep node", "ss -ltn", "systemctl  status web", "pm2 status"]
    {
        assert_eq!(codes(&check(&status(line))), "", "{line}");
    }
    for line in [" ps", "psql", "ls", "docker run a", "ps; kill 1"] {
        assert_eq!(codes(&check(&status(line))), "unsafe-status-command", "{line}");
    }
    let other_skill = with(manifest(), "/supportedSkills/1/id", "git-preflight");
    let other_skill = with(other_skill, "/extensions/commandAliases", json!([]));
    assert_eq!(codes(&check(&other_skill)), "runtime-status-incompatible");
}
