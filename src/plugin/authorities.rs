//! Which servers' certificates are trusted, for git, downloads, registries and plugins' requests.

use std::sync::{Arc, OnceLock};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, CryptoProvider};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::sign::{CertifiedKey, SingleCertAndKey};
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

/// The DER of the identifier that stands before a common name.
const COMMON_NAME: [u8; 5] = [6, 3, 0x55, 4, 3];

pub type Certificate = CertificateDer<'static>;

/// What git's settings can change. The default trusts `SSL_CERT_FILE`, or else the system.
#[derive(Debug, Default)]
pub struct TlsOptions {
    pub also_trusted: Vec<Certificate>,
    pub identity: Option<Arc<CertifiedKey>>,
    pub trusts_everyone: bool,
}

impl TlsOptions {
    /// For reqwest's `tls_backend_preconfigured`. No certificate is loaded until a server shows its own.
    pub fn into_config(mut self) -> ClientConfig {
        let identity = self.identity.take();
        let verifier = Verifier { options: self, provider: provider(), listed: OnceLock::new() };
        let builder = ClientConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .expect("the provider supports the default versions")
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(verifier));
        let mut config = match identity {
            Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
            None => builder.with_no_client_auth(),
        };
        config.alpn_protocols = vec![b"http/1.1".into()];
        config
    }
}

/// None if the PEM text is damaged.
pub fn parse_certificates(pem: &[u8]) -> Option<Vec<Certificate>> {
    Certificate::pem_slice_iter(pem).collect::<Result<_, _>>().ok()
}

/// A client's certificate and its unencrypted key, from PEM text that holds both.
pub fn parse_identity(pem: &[u8]) -> Option<Arc<CertifiedKey>> {
    let key = PrivateKeyDer::from_pem_slice(pem).ok()?;
    CertifiedKey::from_der(parse_certificates(pem)?, key, &provider()).ok().map(Arc::new)
}

/// Whether an error's text is about a certificate that neither is trusted nor has a trusted signer.
pub fn is_untrusted(detail: &str) -> bool {
    ["UnknownIssuer", "BadSignature", "CaUsedAsEndEntity"].iter().any(|it| detail.contains(it))
}

/// An error's text, with how to trust the server if that is what failed.
pub fn with_advice(detail: String) -> String {
    if is_untrusted(&detail) {
        return format!("{detail}; set SSL_CERT_FILE to trust a private authority or certificate");
    }
    detail
}

fn provider() -> Arc<CryptoProvider> {
    Arc::new(crypto::aws_lc_rs::default_provider())
}

#[derive(Debug)]
struct Verifier {
    options: TlsOptions,
    provider: Arc<CryptoProvider>,
    listed: OnceLock<Vec<Certificate>>,
}

impl Verifier {
    /// What `SSL_CERT_FILE` or the system's files hold. macOS and Windows have no such files, but a
    /// verifier of their own.
    fn listed(&self) -> &[Certificate] {
        self.listed.get_or_init(|| {
            let has_own_verifier = cfg!(any(windows, target_os = "macos"));
            if has_own_verifier && std::env::var_os("SSL_CERT_FILE").is_none() {
                return Vec::new();
            }
            rustls_native_certs::load_native_certs().certs
        })
    }

    /// A certificate that the user trusts as it is needs no signer, and may call itself an authority,
    /// as those from `openssl req -x509` do.
    fn verify_trusted_itself(
        &self,
        certificate: &CertificateDer<'_>,
        name: &ServerName<'_>,
        now: UnixTime,
    ) -> Result<(), Error> {
        // webpki checks the dates before it comes to either of the objections that are waived here.
        match self.verify_signer(certificate, &[], &RootCertStore::empty(), now) {
            Err(Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {}
            Err(Error::InvalidCertificate(CertificateError::Other(other)))
                if other.0.downcast_ref() == Some(&webpki::Error::CaUsedAsEndEntity) => {}
            outcome => outcome?,
        }
        match verify_server_name(&ParsedCertificate::try_from(certificate)?, name) {
            // As in curl, the common name counts where the certificate has no other.
            Err(Error::InvalidCertificate(CertificateError::NotValidForNameContext {
                presented,
                ..
            })) if presented.is_empty() && has_common_name(certificate, &name.to_str()) => Ok(()),
            outcome => outcome,
        }
    }

    fn verify_signer(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        roots: &RootCertStore,
        now: UnixTime,
    ) -> Result<(), Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let algorithms = self.provider.signature_verification_algorithms.all;
        verify_server_cert_signed_by_trust_anchor(&parsed, roots, intermediates, now, algorithms)
    }
}

fn has_common_name(certificate: &CertificateDer<'_>, name: &str) -> bool {
    let Ok(parsed) = webpki::EndEntityCert::try_from(certificate) else { return false };
    let subject = parsed.subject();
    memchr::memmem::find_iter(subject, &COMMON_NAME).any(|at| {
        let [_string_type, length, text @ ..] = &subject[at + COMMON_NAME.len()..] else {
            return false;
        };
        text.get(..usize::from(*length)).is_some_and(|it| it.eq_ignore_ascii_case(name.as_bytes()))
    })
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if self.options.trusts_everyone {
            return Ok(ServerCertVerified::assertion());
        }
        let trusted = self.listed().iter().chain(&self.options.also_trusted);
        if trusted.clone().any(|it| it == certificate) {
            self.verify_trusted_itself(certificate, name, now)?;
        } else if self.listed().is_empty() {
            let roots = self.options.also_trusted.clone();
            let provider = self.provider.clone();
            let system = if roots.is_empty() {
                rustls_platform_verifier::Verifier::new(provider)?
            } else {
                rustls_platform_verifier::Verifier::new_with_extra_roots(roots, provider)?
            };
            system.verify_server_cert(certificate, intermediates, name, ocsp, now)?;
        } else {
            let mut roots = RootCertStore::empty();
            roots.add_parsable_certificates(trusted.cloned());
            self.verify_signer(certificate, intermediates, &roots, now)?;
            verify_server_name(&ParsedCertificate::try_from(certificate)?, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if self.options.trusts_everyone {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls12_signature(message, certificate, signature, algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if self.options.trusts_everyone {
            return Ok(HandshakeSignatureValid::assertion());
        }
        let algorithms = &self.provider.signature_verification_algorithms;
        crypto::verify_tls13_signature(message, certificate, signature, algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.provider.signature_verification_algorithms.supported_schemes()
    }
}
