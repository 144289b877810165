//! Tells the binary files that hold private keys, by their structure.
//!
//! A store that is encrypted as a whole counts, because nothing shows that it holds only certificates.

/// How the formats begin that hold nothing but secrets.
const MAGIC: &[&[u8]] = &[
    b"openssh-key-v1\0",
    // KeePass, and macOS's and GNOME's key rings.
    b"\x03\xd9\xa2\x9a",
    b"kych\0",
    b"GnomeKeyring\n\r\0\n",
    // Microsoft's PVK, and its key blobs for signing and for key exchange.
    b"\x1e\xf1\xb5\xb0",
    b"\x07\x02\0\0\0\x24\0\0RSA2",
    b"\x07\x02\0\0\0\xa4\0\0RSA2",
    // GnuPG's agent.
    b"(11:private-key",
    b"(21:protected-private-key",
];

/// Whether a file that begins with `head` may be one, which [`holds_key`] then decides.
pub fn may_be_store(head: &[u8]) -> bool {
    is_java_store(head) || bouncy_castle_entries(head).is_some() || holds_key(head)
}

/// Whether `bytes` are a private key or a store with one. A store that is cut short may have one.
pub fn holds_key(bytes: &[u8]) -> bool {
    if is_java_store(bytes) {
        return java_certificates(Reader(&bytes[4..])).is_none();
    }
    if let Some(entries) = bouncy_castle_entries(bytes) {
        return bouncy_castle_certificates(entries).is_none();
    }
    MAGIC.iter().any(|magic| bytes.starts_with(magic)) || is_der_key(bytes) || is_pgp_key(bytes)
}

/// JKS or JCEKS.
fn is_java_store(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xfe, 0xed, 0xfe, 0xed, 0, 0, 0, 1 | 2, ..] | [0xce, 0xce, 0xce, 0xce, 0, 0, 0, 1 | 2, ..]
    )
}

/// Reads to the end of a store of nothing but certificates.
fn java_certificates(mut store: Reader) -> Option<()> {
    const CERTIFICATE: usize = 2;
    let version = store.number(4)?;
    for _ in 0..store.number(4)? {
        (store.number(4)? == CERTIFICATE).then_some(())?;
        store.alias_and_date()?;
        // Version 1 does not name a certificate's type.
        if version == 2 {
            store.field(2)?;
        }
        store.field(4)?;
    }
    Some(())
}

/// What follows the version, the salt and the count of rounds in BKS and UBER.
fn bouncy_castle_entries(bytes: &[u8]) -> Option<Reader<'_>> {
    let mut store = Reader(bytes);
    let version = store.number(4)?;
    let salt = store.field(4)?;
    let rounds = store.number(4)?;
    (matches!(version, 1 | 2) && salt.len() == 20 && (1024..=1 << 20).contains(&rounds))
        .then_some(store)
}

/// Reads to the end of a store of nothing but certificates. UBER's entries are encrypted, and never read so.
fn bouncy_castle_certificates(mut store: Reader) -> Option<()> {
    const END: usize = 0;
    const CERTIFICATE: usize = 1;
    const CHECKSUM_BYTES: usize = 20;
    loop {
        match store.number(1)? {
            END => return (store.0.len() == CHECKSUM_BYTES).then_some(()),
            CERTIFICATE => store.alias_and_date()?,
            _ => return None,
        }
        // Its chain, then itself.
        for _ in 0..=store.number(4)? {
            store.field(2)?;
            store.field(4)?;
        }
    }
}

/// The bytes that are left of a format of Java's.
struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    fn number(&mut self, width: usize) -> Option<usize> {
        Some(self.0.split_off(..width)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
    }

    /// Bytes whose length comes first, in `width` bytes.
    fn field(&mut self, width: usize) -> Option<&'a [u8]> {
        let length = self.number(width)?;
        self.0.split_off(..length)
    }

    fn alias_and_date(&mut self) -> Option<()> {
        self.field(2)?;
        self.0.split_off(..8).map(drop)
    }
}

fn is_der_key(bytes: &[u8]) -> bool {
    /// The object identifiers of encryption by a password, in PKCS #5 and #12.
    const CIPHERS: [&[u8]; 2] = [
        b"\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05",
        b"\x06\x0a\x2a\x86\x48\x86\xf7\x0d\x01\x0c\x01",
    ];
    let Some(body) = sequence_body(bytes) else { return false };
    // An encrypted key names its cipher first, and BCFKS does so one level further in.
    let mut nested = std::iter::successors(sequence_body(body), |it| sequence_body(it)).take(2);
    // PKCS #1, #8 and #12 and SEC 1 start with a version number. A certificate does not.
    matches!(body, [0x02, 1, 0, 0x02 | 0x30, ..] | [0x02, 1, 1, 0x04, ..] | [0x02, 1, 3, 0x30, ..])
        || nested.any(|it| CIPHERS.iter().any(|cipher| it.starts_with(cipher)))
}

/// What follows the tag and the length of a DER sequence.
fn sequence_body(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [0x30, width @ 0x81..=0x84, rest @ ..] => rest.get(usize::from(width - 0x80)..),
        [0x30, _, body @ ..] => Some(body),
        _ => None,
    }
}

/// An OpenPGP secret key packet: its tag and length, a version, a date and an algorithm.
fn is_pgp_key(bytes: &[u8]) -> bool {
    let ([0x95, _, _, body @ ..] | [0xc5, 192..=223, _, body @ ..] | [0x94 | 0xc5, _, body @ ..]) =
        bytes
    else {
        return false;
    };
    matches!(body, [4..=6, _, _, _, _, 1..=3 | 16..=19 | 22 | 25..=28, ..])
}

#[cfg(test)]
mod tests {
    use super::*;

    const ALIAS_AND_DATE: &[u8] = b"\0\x01a\0\0\x01\x02\x03\x04\x05\x06";
    const CERTIFICATE: &[u8] = b"\0\x05X.509\0\0\0\x03der";

    /// A store whose entries have these tags.
    fn java(magic: &[u8], tags: &[u8]) -> Vec<u8> {
        let entries =
            tags.iter().flat_map(|&tag| [&[0, 0, 0, tag], ALIAS_AND_DATE, CERTIFICATE].concat());
        let count = u32::try_from(tags.len()).unwrap().to_be_bytes();
        [magic, &[0, 0, 0, 2], &count, &Vec::from_iter(entries), &[7; 20]].concat()
    }

    fn bouncy_castle(tags: &[u8]) -> Vec<u8> {
        let entries =
            tags.iter().flat_map(|&tag| [&[tag], ALIAS_AND_DATE, &[0; 4], CERTIFICATE].concat());
        [
            &[0, 0, 0, 2, 0, 0, 0, 20][..],
            &[7; 20],
            &[0, 0, 5, 0],
            &Vec::from_iter(entries),
            &[0],
            &[7; 20],
        ]
        .concat()
    }

    #[test]
    fn a_store_counts_if_any_entry_is_a_key() {
        for magic in [b"\xfe\xed\xfe\xed", b"\xce\xce\xce\xce"] {
            assert!(!holds_key(&java(magic, &[2, 2])));
            assert!(holds_key(&java(magic, &[2, 1, 2])));
            assert!(holds_key(&java(magic, &[2, 3])));
            assert!(holds_key(&java(magic, &[2, 2])[..50]));
        }
        assert!(!holds_key(&bouncy_castle(&[1, 1])));
        assert!(holds_key(&bouncy_castle(&[1, 4])));
        // UBER, whose encrypted entries happen to start as an empty list does.
        assert!(holds_key(&bouncy_castle(&[0, 9])));
    }

    #[test]
    fn other_stores_are_known_by_their_first_bytes() {
        let stores: [&[u8]; 6] = [
            b"\x30\x83\x01\x20\x00\x02\x01\x03\x30\x83",
            b"\x30\x80\x02\x01\x03\x30\x80",
            b"\x30\x82\x05\x91\x30\x82\x04\xd3\x30\x81\x95\x06\x09\x2a\x86\x48\x86\xf7\x0d\x01\x05\x0d",
            b"\x03\xd9\xa2\x9a\x67\xfb\x4b\xb5",
            b"\x94\x58\x04\x6b\x39\x38\x60\x16\x09",
            b"\xc5\xc2\xd8\x04\x6b\x39\x38\x60\x01\x08",
        ];
        for store in stores {
            assert!(holds_key(store), "{store:x?}");
        }
        let others: [&[u8]; 4] = [
            b"\x98\x33\x04\x6b\x39\x38\x60\x16\x09",
            b"\x30\x82\x01\x6e\x30\x82\x01\x13\xa0\x03\x02\x01\x02",
            b"\xfe\xed\xfa\xce\0\0\0\x02",
            "Œuvres complètes".as_bytes(),
        ];
        for other in others {
            assert!(!may_be_store(other), "{other:x?}");
        }
    }
}
