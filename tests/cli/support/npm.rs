//! An npm registry on loopback, to which a test publishes its own packages.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Arc, Mutex};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};
use sha2::{Digest, Sha512};

use super::Scene;
use super::web::{Received, Web, response};

pub struct Npm {
    /// Has the registry's `url`, and what it was sent.
    pub web: Web,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// Each package's list of versions, by its name.
    packages: BTreeMap<String, Value>,
    /// Whole responses, by their paths.
    responses: BTreeMap<String, Vec<u8>>,
    /// The `Authorization` header that every request must have.
    authorization: Option<String>,
}

impl Npm {
    pub fn start() -> Self {
        let state = Arc::<Mutex<State>>::default();
        let served = state.clone();
        Self { web: Web::answering(move |request| served.lock().unwrap().answer(request)), state }
    }

    /// A registry that `scene` uses.
    pub fn for_scene(scene: &mut Scene) -> Self {
        let npm = Self::start();
        scene.set("npm_config_registry", &npm.web.url);
        npm
    }

    /// Publishes `files` with a `package.json` that has `fields`, and tags that version `latest`.
    pub fn publish(&self, name: &str, version: &str, fields: Value, files: &[(&str, &str)]) {
        let files = Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes())));
        self.publish_bytes(name, version, fields, &files);
    }

    pub fn publish_bytes(&self, name: &str, version: &str, fields: Value, files: &[(&str, &[u8])]) {
        let manifest = manifest(name, version, fields.clone()).to_string();
        let mut archive = tar::Builder::new(Vec::new());
        for (path, bytes) in [("package.json", manifest.as_bytes())].iter().chain(files) {
            let mut header = tar::Header::new_gnu();
            header.set_size(bytes.len() as u64);
            archive.append_data(&mut header, format!("package/{path}"), *bytes).unwrap();
        }
        self.publish_tarball(name, version, fields, &gzip(&archive.into_inner().unwrap()));
    }

    pub fn publish_tarball(&self, name: &str, version: &str, fields: Value, tarball: &[u8]) {
        let path = tarball_path(name, version);
        let mut listed = manifest(name, version, fields);
        listed["dist"] = json!({
            "tarball": format!("{}{path}", self.web.url),
            "integrity": format!("sha512-{}", BASE64_STANDARD.encode(Sha512::digest(tarball))),
            "shasum": hex::encode(sha1::Sha1::digest(tarball)),
        });
        self.answer(&path, response("200 OK", tarball));
        self.edit(name, |package| {
            package["name"] = name.into();
            package["versions"][version] = listed;
            package["dist-tags"]["latest"] = version.into();
        });
    }

    /// Reads or changes what the registry says of a package.
    pub fn edit<T>(&self, name: &str, edit: impl FnOnce(&mut Value) -> T) -> T {
        edit(self.state.lock().unwrap().packages.entry(name.into()).or_default())
    }

    /// Has `path` answered with a whole `response`. Returns the one that it had.
    pub fn answer(&self, path: &str, response: Vec<u8>) -> Vec<u8> {
        self.state.lock().unwrap().responses.insert(path.into(), response).unwrap_or_default()
    }

    /// Refuses every request that lacks this `Authorization` header.
    pub fn require(&self, authorization: &str) {
        self.state.lock().unwrap().authorization = Some(authorization.into());
    }
}

impl State {
    fn answer(&self, request: &Received) -> Vec<u8> {
        if self.authorization.as_ref().is_some_and(|it| it != request.header("authorization")) {
            return response("401 Unauthorized", "");
        }
        let path = request.line.trim_start_matches("GET ");
        if let Some(prepared) = self.responses.get(path) {
            return prepared.clone();
        }
        match self.packages.get(&path[1..].replace("%2f", "/")) {
            Some(package) if request.header("accept-encoding") == "gzip" => {
                response("200 OK\nContent-Encoding: gzip", gzip(package.to_string().as_bytes()))
            }
            Some(package) => response("200 OK", package.to_string()),
            None => response("404 Not Found", "{}"),
        }
    }
}

pub fn tarball_path(name: &str, version: &str) -> String {
    format!("/{name}/-/{}-{version}.tgz", name.rsplit('/').next().unwrap())
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn manifest(name: &str, version: &str, mut fields: Value) -> Value {
    fields["name"] = name.into();
    fields["version"] = version.into();
    fields
}
