//! Decides which addresses a granted host may be reached at. Whoever owns a name can point it at
//! this machine or its network, so those addresses need the user's own word.

use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, ToSocketAddrs};

use proagent_base::grant::{Endpoint, Grant};
use url::Url;

/// Finds a name's addresses. It may block.
pub type Resolver = fn(&str) -> io::Result<Vec<IpAddr>>;

pub fn system_resolver(name: &str) -> io::Result<Vec<IpAddr>> {
    Ok((name, 0).to_socket_addrs()?.map(|address| address.ip()).collect())
}

/// The addresses of `endpoint`. A look-up cannot be stopped, so it gets a thread that nothing waits for.
pub async fn resolve(endpoint: &Endpoint, resolver: Resolver) -> io::Result<Vec<IpAddr>> {
    if let Some(address) = endpoint.address() {
        return Ok(vec![address]);
    } else if endpoint.is_localhost() {
        return Ok(vec![Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()]);
    }
    let (name, (sender, receiver)) = (endpoint.host.to_string(), tokio::sync::oneshot::channel());
    std::thread::Builder::new().spawn(move || sender.send(resolver(&name)).ok())?;
    receiver.await.map_err(io::Error::other)?
}

/// Those of a name's addresses that a request for `url` may go to, or else one that forbids it.
pub fn allowed(mut found: Vec<IpAddr>, url: &Url, grant: &Grant) -> Result<Vec<IpAddr>, IpAddr> {
    // Such a proxy also makes up IPv6 addresses, which cannot be told from a private network's.
    if found.iter().any(|it| is_fake(*it, url)) {
        found.retain(|it| it.to_canonical().is_ipv4());
    }
    match found.iter().find(|it| !is_allowed(**it, url, grant)) {
        Some(private) => Err(*private),
        None => Ok(found),
    }
}

/// Whether `address` is public, or stands in for a name, or the user typed it for that port.
fn is_allowed(address: IpAddr, url: &Url, grant: &Grant) -> bool {
    let address = address.to_canonical();
    let mut typed = grant.hosts.iter().map(|it| &it.endpoint).filter(|it| it.has_port_of(url));
    is_public(address)
        || is_fake(address, url)
        || typed
            .any(|it| it.address() == Some(address) || it.is_localhost() && address.is_loopback())
}

/// Desktop proxies in "fake IP" mode give every name an address in 198.18.0.0/15. Over https, whoever
/// answers there must still have the name's certificate.
fn is_fake(address: IpAddr, url: &Url) -> bool {
    let IpAddr::V4(address) = address.to_canonical() else { return false };
    matches!(address.octets(), [198, 18..=19, ..])
        && url.scheme() == "https"
        && url.domain().is_some()
}

fn is_public(address: IpAddr) -> bool {
    let embedded = |high: u16, low: u16| Ipv4Addr::from(u32::from(high) << 16 | u32::from(low));
    match address {
        IpAddr::V4(address) => match address.octets() {
            // This network, and multicast and all above it.
            [0 | 224..=255, ..] => false,
            // Carriers' own, the protocols' own, and that for benchmarks.
            [100, 64..=127, ..] | [192, 0, 0, _] | [198, 18..=19, ..] => false,
            _ => !(address.is_private() || address.is_loopback() || address.is_link_local()),
        },
        IpAddr::V6(address) => match address.segments() {
            // NAT64 and 6to4 lead to the IPv4 address that they hold.
            [0x64, 0xff9b, 0, 0, 0, 0, high, low] | [0x2002, high, low, ..] => {
                is_public(embedded(high, low).into())
            }
            // Teredo holds one too, in disguise.
            [0x2001, 0, ..] => false,
            [first, ..] => (0x2000..0x4000).contains(&first),
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_proxys_fake_address_is_allowed_for_https_to_a_name() {
        let judge = |url: &str, found: &str| {
            let found = found.split(' ').map(|it| it.parse().unwrap()).collect();
            format!("{:?}", allowed(found, &url.parse().unwrap(), &Grant::default()))
        };
        assert_eq!(judge("https://wiki.test", "198.18.0.7"), "Ok([198.18.0.7])");
        assert_eq!(judge("https://wiki.test", "fc00::7 198.19.255.7"), "Ok([198.19.255.7])");
        assert_eq!(judge("https://wiki.test", "198.18.0.7 10.0.0.7"), "Err(10.0.0.7)");
        assert_eq!(judge("https://wiki.test", "fc00::7"), "Err(fc00::7)");
        assert_eq!(judge("http://wiki.test", "198.18.0.7"), "Err(198.18.0.7)");
        assert_eq!(judge("https://198.18.0.7", "198.18.0.7"), "Err(198.18.0.7)");
    }

    #[test]
    fn no_spelling_of_a_private_address_is_public() {
        let is_public = |text: &str| is_public(text.parse::<IpAddr>().unwrap().to_canonical());
        let private = "0.0.0.0 10.1.2.3 100.64.0.1 127.9.9.9 169.254.0.9 172.31.0.1 192.168.0.1 \
                       224.0.0.1 255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 fd00::1 fe80::1 \
                       ff02::1 64:ff9b::10.0.0.1 2002:7f00:1:: 2001::1";
        for address in private.split_whitespace() {
            assert!(!is_public(address), "{address}");
        }
        for address in ["203.0.113.7", "::ffff:203.0.113.7", "64:ff9b::203.0.113.7", "2001:db8::1"]
        {
            assert!(is_public(address), "{address}");
        }
    }
}
