//! Keeps clones shallow on servers that speak git's older protocol, as many do over ssh.
//!
//! There gix repeats every capability that the server offers. For `deepen-relative` that is not a
//! capability but a request, and makes the server send the whole history. So gix is not told of it.

use std::any::Any;
use std::borrow::Cow;

use gix::bstr::BStr;
use gix::sec::identity::Credentials;
use gix_transport::client::blocking_io::{RequestWriter, SetServiceResponse, Transport};
use gix_transport::client::git::ConnectMode;
use gix_transport::client::git::blocking_io::Connection;
use gix_transport::client::{Capabilities, Error, MessageKind, TransportWithoutIO, WriteMode};
use gix_transport::{Protocol, Service};

pub fn keep_depth_absolute(transport: &mut Box<dyn Transport + Send>) {
    let nothing = std::io::empty();
    let nowhere = std::io::sink();
    let no_host = None::<(String, _)>;
    let placeholder =
        Connection::new(nothing, nowhere, Protocol::V2, "", no_host, ConnectMode::Process, false);
    let inner = std::mem::replace(transport, Box::new(placeholder));
    *transport = Box::new(AbsoluteDepth(inner));
}

struct AbsoluteDepth(Box<dyn Transport + Send>);

impl Transport for AbsoluteDepth {
    fn handshake<'a>(
        &mut self,
        service: Service,
        parameters: &'a [(&'a str, Option<&'a str>)],
    ) -> Result<SetServiceResponse<'_>, Error> {
        let mut response = self.0.handshake(service, parameters)?;
        if response.actual_protocol != Protocol::V2 {
            let kept = response.capabilities.iter().filter(|it| it.name() != "deepen-relative");
            let words = kept.map(|it| {
                it.value().map_or(it.name().to_string(), |value| format!("{}={value}", it.name()))
            });
            let line = format!("\0{}", words.collect::<Vec<_>>().join(" "));
            if let Ok((capabilities, _)) = Capabilities::from_bytes(line.as_bytes()) {
                response.capabilities = capabilities;
            }
        }
        Ok(response)
    }

    fn request(
        &mut self,
        mode: WriteMode,
        then: MessageKind,
        trace: bool,
    ) -> Result<RequestWriter<'_>, Error> {
        self.0.request(mode, then, trace)
    }
}

impl TransportWithoutIO for AbsoluteDepth {
    fn set_credentials(&mut self, credentials: Credentials) -> Result<(), Error> {
        self.0.set_credentials(credentials)
    }

    fn to_url(&self) -> Cow<'_, BStr> {
        self.0.to_url()
    }

    fn supported_protocol_versions(&self) -> &[Protocol] {
        self.0.supported_protocol_versions()
    }

    fn connection_persists_across_multiple_requests(&self) -> bool {
        self.0.connection_persists_across_multiple_requests()
    }

    fn configure(&mut self, config: &dyn Any) -> gix::Result<()> {
        self.0.configure(config)
    }
}
