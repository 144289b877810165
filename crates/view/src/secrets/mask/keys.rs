//! Tells from the name of a key what its value would be.

use super::bytes::{is_among, words};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Key {
    /// People choose these, so they can be short words.
    Password,
    /// Tokens, API keys and other secrets.
    Secret,
    /// A name such as `token` or `stripe_key`, which as often stands for something else.
    Vague,
}

/// What may follow the word that matters, as in `DB_PASSWORD_PROD`.
const TRAILERS: &str =
    "b base data default dev development hex live local plain prod production staging test value";

const PASSWORD_ENDINGS: &[&str] = &["password", "passwd", "passphrase"];
const JOINED_PASSWORDS: &str = "adminpass dbpass dbpwd keypass masterauth requirepass rootpass \
    smtppass sshpass storepass userpass";
const JOINED_SECRETS: &str = "accesskey accesstoken apikey apisecret apitoken appsecret authtoken \
    clientsecret privatekey secretkey";

/// The words before `key` that make it a secret.
const SECRET_KEYS: &str = "access account admin api app auth crypt encryption hmac jwt license master nonce private secret shared signing";
/// The words before `key` that make it a name, a hash or public.
const OTHER_KEYS: &str = "cache foreign gpg host i18n idempotency object partition primary pub public \
    publishable row s3 site sort ssh storage translation unique";
/// The words before `token` or `pass` that make it something else.
const OTHER_QUALIFIERS: &str = "bos cancellation cls color continuation end eos fastcgi first grpc id \
    mask memcached multi next one pad page per proxy render scgi second sep single start two unk uwsgi";
/// Words that make a name that of a switch, a message or a reference.
const ABOUT_WORDS: &str = "allow ask automount bad change confirm create empty enable enter error \
    existing forgot forgotten generate get has hide incorrect invalid is label missing no of prompt \
    require reset show skip update use with without wrong";

impl Key {
    /// What each item of a list such as `api_keys` would be. `secrets` lists names as often as values.
    pub fn of_plural(name: &[u8]) -> Option<Self> {
        let [one @ .., b's' | b'S'] = name else { return None };
        Self::of(one)
            .map(|key| if words(one).any(|it| is_among(it, "secret")) { Self::Vague } else { key })
    }

    pub fn of(name: &[u8]) -> Option<Self> {
        let mut words: Vec<&[u8]> = words(name).collect();
        while words.pop_if(|it| it[0].is_ascii_digit() || is_among(it, TRAILERS)).is_some() {}
        let last = words.pop()?;
        let follows = |list| words.last().is_some_and(|word| is_among(word, list));
        let is = |list| is_among(last, list);
        let ends_with = |end: &&str| {
            last[last.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes())
        };
        let is_credential = !follows(OTHER_QUALIFIERS);
        let key = if PASSWORD_ENDINGS.iter().any(ends_with)
            || is(JOINED_PASSWORDS)
            || is("pass pwd pw psk") && is_credential
        {
            Self::Password
        } else if is("secret") && !follows("cert certificate from pull tls")
            || is(JOINED_SECRETS)
            || is("key") && follows(SECRET_KEYS)
            || is("token salt") && !words.is_empty() && is_credential
        {
            Self::Secret
        } else if is("secret token auth authorization credential credentials salt sig")
            || is("key") && !words.is_empty() && !follows(OTHER_KEYS)
        {
            Self::Vague
        } else {
            return None;
        };
        let is_about = words.iter().any(|word| is_among(word, ABOUT_WORDS));
        Some(if is_about { Self::Vague } else { key })
    }
}
