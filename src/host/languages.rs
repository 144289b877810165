//! Gives the engine a project's languages: its own first, and then the bundled ones.

use std::fmt::Write;
use std::sync::Arc;

use proagent_base::answer::{Code, Diagnostic};
use proagent_base::error::{Error, Result};
use proagent_code::syntax::language::{Catalogue, Language, LanguageInfo, Languages};
use proagent_view::{FileMeta, View};

use super::{Described, Host, SelectedPlugin};
use crate::plugin::sandbox::SandboxedLanguage;
use crate::plugin::source::{self, Loaded, Location};
use crate::plugin::{Info, Plugin};
use crate::project::{Project, Section};

struct ProjectLanguages {
    host: Host,
    own: Vec<SelectedPlugin>,
    fingerprint: String,
}

impl Host {
    pub(super) fn languages(&self, project: &Project) -> Arc<dyn Languages> {
        self.languages_with(self.configured_in(project, Section::Language))
    }

    pub(super) fn bundled_languages(&self) -> Arc<dyn Languages> {
        self.languages_with(Vec::new())
    }

    fn languages_with(&self, own: Vec<SelectedPlugin>) -> Arc<dyn Languages> {
        let mut fingerprint = source::bundled_languages_hash();
        for selected in &own {
            let stamp = match selected.location() {
                Ok(Location::Local(local)) => local.entry.metadata().map_or(0, |metadata| {
                    FileMeta::of(&cap_std::fs::Metadata::from_just_metadata(metadata)).stamp()
                }),
                location => location.is_ok().into(),
            };
            write!(fingerprint, " {} {:?} {stamp}", selected.entry.spec, selected.entry.pin)
                .expect("a string can grow");
        }
        // An idle instance holds these languages, and so they must not hold the idle instances.
        let host = Self { idle: None, ..self.clone() };
        Arc::new(ProjectLanguages { host, own, fingerprint })
    }

    /// A language's spec that the user typed, with the project's name and pin for it if it has any.
    pub(crate) fn resolve_user_language(
        &self,
        project: &Project,
        spec: &str,
    ) -> Result<SelectedPlugin> {
        if source::bundled_languages().any(|(info, _)| info.name.eq_ignore_ascii_case(spec)) {
            return Err(Error::invalid_input(format!("`{spec}` is bundled, and needs no adding")));
        }
        let configured = self.configured_in(project, Section::Language);
        match self.resolve_user_spec(&configured, spec) {
            Ok(selected) => Ok(SelectedPlugin { section: Section::Language, ..selected }),
            Err(_) if source::is_bare_name(spec) => {
                Err(Error::plugin(format!("there is no language `{}`", source::display(spec)))
                    .with_hint("give the path or the URL of a component"))
            }
            Err(error) => Err(error),
        }
    }

    /// Fetches and compiles one of the project's languages, and asks what it is.
    pub(super) fn load_language(
        &self,
        selected: &SelectedPlugin,
        view: &View,
    ) -> Result<(Language, Described), Diagnostic> {
        let Loaded { plugin, location, pin } = self.load(selected, view)?;
        let hash = plugin.sha256.clone();
        let parser = self.sandboxed(plugin);
        let (info, version) = parser.describe()?;
        let name = info.name.clone();
        let description = description(&info);
        let described = Info { name, version, description, capabilities: Vec::new() };
        Ok((
            Language { info, hash, is_bundled: false, parser },
            Described::new(described, location, pin),
        ))
    }

    fn sandboxed(&self, plugin: Plugin) -> Box<SandboxedLanguage> {
        Box::new(SandboxedLanguage::new(self.sandbox.clone(), plugin, self.limits.clone()))
    }
}

fn description(info: &LanguageInfo) -> String {
    let extensions = info.extensions.iter().map(|extension| format!("*.{extension}"));
    let files: Vec<String> = extensions.chain(info.file_names.iter().cloned()).collect();
    proagent_base::text::one_line(&format!("a language, for {}", files.join(", ")), 300)
}

impl Languages for ProjectLanguages {
    fn fingerprint(&self) -> String {
        self.fingerprint.clone()
    }

    fn catalogue(&self, view: &View) -> Catalogue {
        let mut catalogue = Catalogue::default();
        for selected in &self.own {
            match self.host.load_language(selected, view) {
                Ok((language, _)) => catalogue.languages.push(language),
                Err(failure) => {
                    let name = self.host.name_of(selected, None);
                    let opening = format!("the language `{name}` is not used");
                    catalogue.problems.push(failure.as_notice(Code::Warning, &opening));
                }
            }
        }
        for (info, plugin) in source::bundled_languages() {
            let hash = plugin.sha256.clone();
            catalogue.languages.push(Language {
                info,
                hash,
                is_bundled: true,
                parser: self.host.sandboxed(plugin),
            });
        }
        catalogue
    }
}
