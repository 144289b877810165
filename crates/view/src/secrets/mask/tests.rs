//! In the cases, `«` and `»` enclose what must be masked, and `§` stands for a made-up random value.

use fastrand::Rng;

use super::*;

/// The path of a case that is no file's.
const PROSE: &str = "";

const SETTINGS: &[(&str, &[&str])] = &[
    (
        "docker-compose.yml",
        &[
            "db:\n  POSTGRES_PASSWORD: «postgres» # local\n  image: postgres",
            "\u{feff}password: «hunter2»",
            "  - DB_PASSWORD=«hunter2»\n  - \"MYSQL_PWD=«p w»\"\n  - A=b",
            "password: '«it''s»'\nsecret_key: \"«a\\\"b c»\"",
            "password: «correct horse battery»\npass: «1234»",
            "db: {user: me, password: «hunter2», port: 1}",
            "password: &shared «hunter2»",
            "password: |\n  «first»\n\n  «second»\nnext: 1",
            "- name: DB_PASSWORD\n  value: «hunter2»\n- name: API_TOKEN\n  value: \"«abcd»\"",
            "- {name: DB_PASSWORD, value: «hunter2»}",
            "data:\n  url: «aHR0cA==»\nkind: Secret\nstringData:\n  a: |\n    «b: c»\n---\ndata:\n  a: bcd",
            "command: redis-server --requirepass «hunter2» --save 60",
            "run: PGPASSWORD=«postgres» psql",
            "DB_PASSWORD: ${DB_PASSWORD:-«hunter2»}",
            "# password: «hunter2»",
            "JWT_SECRET: «super-secret-value»\nADMIN_PASSWORD: «mysecretpassword»",
            "tls_key_password: «changeit»\ntoken: «§»\nSTRIPE_KEY: «§»",
            "password:\n  «postgres»\napi_keys:\n- «§»\n- '«§»'\npasswords:\n  admin: «hunter2»\nb: c1d2e3f4",
            r#"test: ["CMD", "mysqladmin", "ping","-p«root»"]"#,
            "adminPw: «root»\nsecret: «my.jwt.secret»",
            "password: <%= ENV.fetch('DB_PASSWORD') { '«postgres»' } %>",
            "password: «$ecret!1»\nroot_password: «pässwörd»",
        ],
    ),
    (
        "appsettings.json",
        &[
            r#"{"ClientSecret": "«abcd»", "Db": {"Password":"«hunter2»"}}"#,
            r#"{"Default": "Server=db;User Id=sa;Password=«hunter2»;Encrypt=true"}"#,
            r#"{"Store": "AccountName=a;AccountKey=«§+/==»;EndpointSuffix=b"}"#,
            r#"[{"name": "DB_PASSWORD", "value": "«hunter2»"}]"#,
            r#"[{"value": "«hunter2»", "name": "DB_PASSWORD"}, {"value": "abc", "name": "A"}]"#,
            "{\"password\":\n \"«postgres»\", \"apiKeys\": [\n\"«§»\", \"«§»\"]}",
            r#"{"body": "{\"password\": \"«hunter2»\"}"}"#,
            r#"{"args": ["--api-key", "«§»", "--password=«hunter2»"]}"#,
        ],
    ),
    ("app.toml", &["password = '«hunter2»'", "secret = \"\"\"\n«first»\n«second»\n\"\"\""]),
    ("prod.tfvars", &["db_password   = \"«postgres»\"\naws_secret_key = \"«§»\""]),
    ("main.tf", &["variable \"db_password\" {\n  type = string\n  default = \"«hunter2»\"\n}"]),
    (
        "a.properties",
        &["spring.datasource.password=«p#ss;w»\nb=1", "a.password=${PASSWORD:«postgres»}"],
    ),
    ("secrets/db.txt", &["«postgres»\n"]),
    ("run/api_token", &["\u{feff}«§»"]),
    ("users.csv", &["name,password,city\n\"a, b\",«shop»,Oslo\nc,\"«p,w1»\",Rome"]),
    ("site.conf", &["fastcgi_param DB_PASSWORD «postgres»;", "  psk=\"«my wifi»\""]),
    ("redis.conf", &["requirepass «foobared»", "[db]\npassword = «hunter2»"]),
    (
        "web.config",
        &[
            "<password>«hunter2»</password><a:Secret><![CDATA[«abcd»]]></a:Secret>",
            r#"<add key="ApiKey" value="«abcd»"/><db password="«postgres»"/>"#,
            r#"<property name="db.password">«postgres»</property>"#,
            "<property name=\"password\">\n  <value>«postgres»</value>",
            "<key>API_KEY</key>\n<string>«abcd»</string>",
        ],
    ),
    (
        "Dockerfile",
        &["ENV DB_PASSWORD «postgres»", "ARG NPM_TOKEN=«abcd»", "ENV A=b DB_PASS=«root» C=d"],
    ),
    ("Makefile", &["DB_PASSWORD ?= «postgres»", "API_KEY := «abcd»"]),
    (
        "deploy.sh",
        &[
            "export DB_PASSWORD=«hunter2»; run",
            "curl -s \\\n  -u me:«hunter2» https://a.test",
            "mysqldump -u root -p«hunter2» shop",
            "mysql -p'«a b1»' shop; curl -u 'me:«hunter2»' a; curl -u me:'«hunter2»' a",
            "docker login -u a -p «hunter2» && sshpass -p '«root»' ssh -p 22 a",
            "echo 'root:«toor»' | chpasswd; redis-cli -a «foobared» ping",
            "login --password «hunter2» --user me",
            "login --password '«hunter2»'",
        ],
    ),
    (".env.example", &["DB_PASSWORD=«postgres»", "DB_PASSWORD=«6s7&)u@4»", "APP_KEY=base64:«§=»"]),
    (
        "app/settings.py",
        &[
            "SECRET_KEY = '«t8$(j3%(v!a0»'",
            "DATABASES = {'default': {'PASSWORD': '«postgres»'}}",
            "SECRET_KEY = os.environ.get(\"SECRET_KEY\", \"«t8_)k#j$v!a»\")",
            "SECRET_KEY = (\n    \"«§»\"\n)",
        ],
    ),
    (
        "wp-config.php",
        &["define( 'DB_PASSWORD', '«wordpress»' );", "define('NONCE_SALT', '«t8 (j3+v!»');"],
    ),
    (
        "config/database.php",
        &["'password' => env('DB_PASSWORD', '«forge»'),", "'password' => '«root»',"],
    ),
    ("config.js", &["password: process.env.DB_PASSWORD || '«postgres»',"]),
    ("build.gradle", &["    storePassword \"«android»\""]),
    (
        "init.sql",
        &["CREATE USER a WITH PASSWORD '«shop»';", "CREATE USER a IDENTIFIED BY '«shop»';"],
    ),
];

const ANYWHERE: &[(&str, &[&str])] = &[
    (
        "src/client.rs",
        &[
            "const API_KEY: &str = \"«§»\";",
            "let password = \"«Tr0ub4dor&3»\";",
            "client.setPassword(\"«hunter2»\");",
            "\"postgres://shop:«p@ss»@db/shop\", \"redis://:«hunter2»@cache:6379\"",
            "\"shop:«hunter2»@tcp(db:3306)/shop\"",
            "\"jdbc:mysql://db/shop?user=a&password=«shop»&ssl=true\"",
            "\"host=db user=a password=«shop» dbname=b\"",
            "\"https://a.test/b?access_token=«§»\", \"https://a.test/b?sv=1&sig=«§%3D»\"",
            "(\"Authorization\", \"Bearer «§»\"), \"Authorization: Basic «bWU6aHVudGVyMg==»\"",
            "\"https://hooks.slack.com/services/T0000/B0000/«§»\"",
        ],
    ),
    ("board.h", &["#define WIFI_PASSWORD \"«hunter2»\"", "const char pass[32] = \"«hunter2»\";"]),
    ("client.js", &["  clientSecret:\n    '«§»',"]),
    ("a.py", &["get(url, auth=('me', '«hunter2»'))", "smtp.login(user, \"«hunter2»\")"]),
    ("a.php", &["mysqli_connect('db', 'user01', '«hunter2»', 'shop2024')"]),
    ("a.ps1", &["ConvertTo-SecureString '«shop»' -AsPlainText", "jdbc:oracle:thin:a/«tiger»@db"]),
    (
        "README.md",
        &[
            "api_key = \"«§»\"",
            "    export API_TOKEN=«§»",
            "**Password:** «hunter2»\n- **API key**: `«§»`",
            "| User | Password |\n|-|-|\n| user01 | `«hunter2»` |\n\nb\n| a | b |\n| API token | «§» |",
        ],
    ),
    (
        PROSE,
        &[
            "cannot connect to postgres://shop:«§»@db/shop",
            "this fails:\n  POSTGRES_PASSWORD: «postgres»\nwhy?",
            "I set DB_PASSWORD=«postgres» and it fails",
            "why is POSTGRES_PASSWORD: «hunter2» refused",
            "error in {\"password\": \"«shop»\"}",
            "the password is «hunter2». Tested with the token «§».",
            "401 for Authorization: token «§»",
        ],
    ),
];

const UNCHANGED: &[(&str, &[&str])] = &[
    (
        "values.yaml",
        &[
            "password: ${DB_PASSWORD}\ntoken: ${{ secrets.TOKEN }}\nsecret: \"{{ .Values.a }}\"",
            "password: $PASSWORD\npassword: !Ref Password\npassword: *shared\npassword: <password>",
            "password:\n  type: string\npassword: \"\"\npassword: null\nuse_password: true",
            "password_min_length: 12\ntoken_url: abc\nsecretName: shop\nid-token: write\nkey: shop",
            "existingSecret: shop\nsecret: shop-tls\napi_key: your-api-key\npassword: /run/secrets/db",
            "# password: the one that you chose\n# password: database_password",
            "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef: {name: db, key: password}",
            "secrets:\n  - db-password-v2\npassword:\nuser01\npassword:\n  format: base64",
            "kind: ConfigMap\ndata:\n  a: bcd\nvolumes:\n- kind: Secret\n  name: shop",
        ],
    ),
    ("package.json", &[r#"{"js-tokens": "^4", "next-auth": "4.1.0", "csrf-token": "^1.0.2"}"#]),
    ("package-lock.json", &[r#"{"registry-auth-token": "latest", "integrity": "sha512-§"}"#]),
    ("locales/a.json", &[r#"{"password": "Salasana"}"#]),
    ("de.json", &[r#"{"password": "Geheimwort"}"#]),
    ("lang/fi/settings.php", &["'password' => 'Salasana',"]),
    (
        "form.json",
        &[r#"{"password": "Passwort", "new_password": "New password", "max_tokens": 4096}"#],
    ),
    (
        "main.tf",
        &[
            "password = var.password\ntoken = data.a.b\nvariable \"password\" {\n}\ndefault = \"abc\"",
        ],
    ),
    ("config/routes.rb", &["match \"/reset_to/new_password\" => \"login#edit\""]),
    (
        "guide.md",
        &["val accessToken: OAuth2AccessToken = a.b", "newSecretKey(\"PBKDF2WithHmacSHA256\")"],
    ),
    ("migration.py", &["after = [('authtoken', '0001_initial')]"]),
    ("initializers.rake", &["secret = SecureRandom.hex(40)"]),
    ("pyproject.toml", &["get_token = \"app.cli:token\"\n\"gen:secret\" = \"node bin/gen.js\""]),
    ("password.txt", &["Choose a long one.\n| password | The user's own |\nlogin -p name"]),
    ("nginx.conf", &["proxy_pass backend;"]),
    (
        "run.sh",
        &["PASSWORD=$(cat a)\nTOKEN=\"$1\"\nread -p \"password: \" a; echo \"b\"\nmysql -p shop"],
    ),
    (
        ".env.example",
        &["DB_PASSWORD=\nAPI_KEY=generate_a_new_one\nDB_PASSWORD=database_user_password"],
    ),
    ("settings.py", &["PASSWORD = os.environ['PASSWORD']\nFIELDS = ['password', 'email']"]),
    (
        "src/login.ts",
        &[
            "token = lexer.next(); token = \"identifier\"; login(password=password2)",
            "const PASSWORD = \"password\", ACCESS_TOKEN = 'oauth2_token'; password == \"a1b2c3d4\"",
            "`postgres://${user}:${password}@db`, \"https://user:password@host\", \"http://a:80/b@c\"",
            "`Bearer ${token}`, \"Basic authentication\", commit = \"§\"",
            "text.startsWith(\"-----BEGIN PRIVATE KEY-----\") && parseUnencryptedPrivateKey(text)",
            "hf_hub_download_with_a_rather_long_name_2, \"sk-spinner-double-bounce-with-long-name\"",
        ],
    ),
    (
        PROSE,
        &[
            "why is password_hash None",
            "token = lexer.next()",
            "password = request.form['password']",
            "auth: reject expired tokens\n\nThe password is wrong, and the token is stale.",
            "password: fix the reset form",
            "Fix token: handle utf8, and hash the password with sha256",
            "why does --password prompt twice",
        ],
    ),
];

/// Each is split, so that no scanner takes this file for leaking.
const TOKENS: &[&str] = &[
    "gh|p_§",
    "github|_pat_§_§",
    "gl|pat-§.01.a1b2",
    "sk|_live_§",
    "xo|xb-123456-§",
    "AI|za§",
    "sk|-§",
    "sk|-ant-api03-§",
    "np|m_§",
    "py|pi-Ag§",
    "h|f_§",
    "S|G.§.§",
    "do|p_v1_§",
    "hv|s.§",
    "ey|J§.eyJ§.§",
    "AK|IAQ3T7M2KD5W6ZP4RB",
    "S|K0a1b2c3d4e5f60718293a4b5c6d7e8f9",
    "1234567890:A|Aq3T7m2Kd5W6zP4rB9x1Lc8Vn0Hs2Jf7Gy",
    "MTIzNDU2Nzg5MDEy|MzQ1Njc4.Gq3T7m.§",
];

/// `<` and `>` stand for the header and the footer.
const PRIVATE_KEYS: &[&str] = &[
    "<\n«§§»\n«§/§»\n«Ab+1»\n>\nnext",
    "key: |\n  <\n  Proc-Type: 4,ENCRYPTED\n\n  «§§»\n  «abc=»\n  >",
    r#"{"key": "<\n«§§\n§\/§\nabc=»\n>\n", "a": "b"}"#,
    "key = \"<\\n\" +\n  \"«§§»\\n\" +\n  \"«abcd»\\n\" +\n  \">\";",
    "a.append(\"<\");\na.append(\"«§§»\");\na.append(\"«ab==»\");\na.append(\">\");",
    "// <\n// «§§»\n// «abcd»\n// >",
    "< «§§» «§§» «abcd» >",
    "Private-Lines: 2\n«§§»\n«abc=»\n",
    "a = '«AGE-SECRET-|KEY-1QPZRY9X8GF2TVDW0S3JN54KHCE6MUA7LQPZRY9X8GF2TVDW0S3JN54KHCE»'",
    r#"{"d": "«§»", "kty": "RSA", "n": "§", "qi": "«§»"}"#,
    "A=«LS0tLS1CRUdJTiBSU0EgUF|JJVkFURSBLRVktLS0tLQo§»\nB=c",
    "a: |\n  «LS0tLS1CRUdJTiBQUk|lWQVRFIEtFWS0tLS0tCg§»\n  «§§»\nb: c",
    "a = \"«MIIEvQIBADAN|BgkqhkiG9w0BAQEFAASC§»\"",
];

fn origin(path: &str) -> Origin<'_> {
    if path == PROSE { Origin::Prose } else { Origin::File(path) }
}

fn cases(table: &[(&'static str, &[&'static str])]) -> Vec<(&'static str, String)> {
    table
        .iter()
        .flat_map(|(path, cases)| cases.iter().map(|case| (*path, (*case).into())))
        .collect()
}

fn tokens() -> Vec<(&'static str, String)> {
    let places =
        [("a.rs", "f(\"«_»\")"), ("a.md", "Use «_»."), (PROSE, "«_»"), ("a.json", "\"a\\n«_»\"")];
    let place =
        |token: &str| places.map(|(path, it)| (path, it.replace('_', &token.replace('|', ""))));
    TOKENS.iter().flat_map(|token| place(token)).collect()
}

fn private_keys() -> Vec<(&'static str, String)> {
    let edge = |word| format!("-----{word} RSA PRIVATE KEY-----");
    let fill = |key: &str| {
        key.replace(": |", ": ¦")
            .replace('|', "")
            .replace('¦', "|")
            .replace('<', &edge("BEGIN"))
            .replace('>', &edge("END"))
    };
    PRIVATE_KEYS.iter().map(|key| ("a.py", fill(key))).collect()
}

/// The text of a case, and what it must become, with [`SHORT_MASK`] for either mask.
fn fill(case: &str, random: &mut Rng) -> (String, String) {
    let mut value = || {
        String::from_iter(
            (0..36).map(|at| if at % 9 == 4 { random.digit(10) } else { random.alphanumeric() }),
        )
    };
    let case: String = case.chars().map(|it| if it == '§' { value() } else { it.into() }).collect();
    let parts = || case.split(['«', '»']);
    let masked = parts().enumerate().map(|(at, part)| if at % 2 == 1 { SHORT_MASK } else { part });
    (parts().collect(), masked.collect())
}

#[track_caller]
fn check(cases: &[(&str, String)], mask: impl Fn(&[u8], Origin) -> Option<Vec<u8>>) {
    let mut random = Rng::with_seed(1);
    let mut wrong = Vec::new();
    for (path, case) in cases {
        for line_end in ["\n", "\r\n", "\r"] {
            let (text, expected) = fill(&case.replace('\n', line_end), &mut random);
            let masked =
                mask(text.as_bytes(), origin(path)).map(|it| String::from_utf8(it).unwrap());
            let is_explained = masked.as_ref().is_none_or(|it| it.contains(MASK));
            let masked = masked.map(|it| it.replace(MASK, SHORT_MASK));
            if masked != (expected != text).then_some(expected) || !is_explained {
                wrong.push(format!("{path}: {text:?} gave {masked:?}"));
                break;
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn settings_lose_even_weak_values() {
    check(&cases(SETTINGS), mask);
}

#[test]
fn other_text_loses_what_looks_real() {
    check(&cases(ANYWHERE), mask);
}

#[test]
fn text_about_credentials_stays() {
    check(&cases(UNCHANGED), mask);
}

#[test]
fn tokens_are_known_by_their_shapes() {
    check(&tokens(), mask);
}

#[test]
fn private_keys_are_masked_even_in_allowed_files() {
    check(&private_keys(), mask);
    check(&private_keys(), |text, _| mask_private_keys(text));
    let others = [cases(SETTINGS), tokens()].concat().into_iter();
    let unmarked = Vec::from_iter(others.map(|(path, case)| (path, case.replace(['«', '»'], ""))));
    check(&unmarked, |text, _| mask_private_keys(text));
}

#[test]
fn a_number_becomes_a_string_where_a_word_would_not_parse() {
    let masked = mask(br#"{"password": 123456, "port": 1}"#, Origin::File("a.json"));
    assert_eq!(masked, Some(format!(r#"{{"password": "{MASK}", "port": 1}}"#).into()));
}

#[test]
fn a_long_value_is_masked_whole_in_any_encoding() {
    let text = [b"# caf\xe9\npassword=", &b"g\xfc1".repeat(9000)[..], b"\n"].concat();
    let expected = [b"# caf\xe9\npassword=", MASK.as_bytes(), b"\n"].concat();
    assert_eq!(mask(&text, Origin::File("a.ini")), Some(expected));
}

/// Pieces of the cases are joined at random, and a token is planted among them.
#[test]
fn any_text_keeps_its_lines_and_loses_a_planted_token() {
    let all =
        [cases(SETTINGS), cases(ANYWHERE), cases(UNCHANGED), tokens(), private_keys()].concat();
    let mut random = Rng::with_seed(2);
    for _ in 0..3000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..6) {
            let case =
                Vec::from_iter(fill(&all[random.usize(..all.len())].1, &mut random).0.chars());
            let (from, to) = (random.usize(..case.len()), random.usize(..=case.len()));
            text.extend(if from < to { &case[from..to] } else { &case });
            text += ["", " ", "\n", "\r", "\r\n", "é", "\\"][random.usize(..7)];
        }
        let body = fill("§", &mut random).0;
        text.insert_str(
            text.floor_char_boundary(random.usize(..=text.len())),
            &[" gh", "p_", &body, " "].concat(),
        );
        let origin = origin(all[random.usize(..all.len())].0);
        let masked = String::from_utf8(mask(text.as_bytes(), origin).unwrap()).unwrap();
        let line_ends = |text: &str| text.replace(|it| it != '\n' && it != '\r', "");
        assert_eq!(line_ends(&masked), line_ends(&text), "{origin:?} {text:?}");
        assert!(!masked.contains(&body), "{origin:?} {text:?}");
        assert_eq!(mask(masked.as_bytes(), origin), None, "{origin:?} {text:?}");
    }
}
