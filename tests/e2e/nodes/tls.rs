//! `sslmode` against a real server, with certificates that OpenSSL made.

use hookledger_store::{Location, Store};

use super::cluster::Cluster;

/// Gives the server a certificate for `db.test`, and has it refuse connections without TLS.
const REQUIRE_TLS: &str = r#"
new() { as_owner openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 \
  -subj "/CN=$1" -keyout "$PGDATA/$1.key" -out "$PGDATA/$1.crt" "${@:2}" 2>/dev/null; }
new ours
new theirs
new server -CA "$PGDATA/ours.crt" -CAkey "$PGDATA/ours.key" \
  -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:db.test
echo 'ssl = on' >>postgresql.conf
echo 'hostssl all all 127.0.0.1/32 trust' >pg_hba.conf
pg_ctl restart"#;

#[test]
#[ignore = "needs PostgreSQL"]
fn each_sslmode_checks_what_it_says() {
    let mut cluster = Cluster::private();
    let (url, folder) = (cluster.url.clone(), cluster.variable("PGDATA"));
    let check = |host: &str, query: &str, refusal: Option<&str>| {
        let query = query.replace("sslrootcert=", &format!("sslrootcert={folder}/"));
        let url = format!("{}?hostaddr=127.0.0.1&{query}", url.replace("127.0.0.1", host));
        match (Store::open(&Location::Postgres(url)), refusal) {
            (Ok(_), None) => {}
            (Err(error), Some(cause)) if error.to_string().contains(cause) => {}
            (result, _) => panic!("{host} with {query}: {:?}", result.err()),
        }
    };
    check("db.test", "sslmode=disable", None);
    check("db.test", "", None);
    check("db.test", "sslmode=require", Some("does not support TLS"));
    check("db.test", "sslmode=sure", Some("sslmode must be"));

    cluster.run(REQUIRE_TLS);
    check("db.test", "sslmode=disable", Some("no encryption"));
    check("db.test", "", None);
    check("other.test", "sslmode=require", None);
    check("db.test", "sslmode=require&sslrootcert=theirs.crt", Some("UnknownIssuer"));
    check("other.test", "sslmode=verify-ca&sslrootcert=ours.crt", None);
    check("db.test", "sslmode=verify-ca&sslrootcert=theirs.crt", Some("UnknownIssuer"));
    check("db.test", "sslmode=verify-full&sslrootcert=ours.crt", None);
    check("other.test", "sslmode=verify-full&sslrootcert=ours.crt", Some("not valid for name"));
    check("db.test", "sslmode=verify-full", Some("UnknownIssuer"));
    check("db.test", "sslmode=verify-full&sslrootcert=none.crt", Some("cannot read sslrootcert"));
    check("db.test", "sslmode=verify-full&sslrootcert=ours.key", Some("holds no certificate"));
}
