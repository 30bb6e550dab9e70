//! TLS on the ingress port and towards an app.

use std::process::Command;

use crate::support::{Site, eventually, generic, run};

const TLS: &str = "tls = { cert = 'cert.pem', key = 'key.pem' }\n";
const EVENT: &str = r#"{"event_id": 1, "order_id": 1, "version": 1, "status": "paid"}"#;

fn tool(site: &Site, line: &str) -> crate::support::Run {
    let mut words = line.split_whitespace();
    run(Command::new(words.next().unwrap()).args(words).current_dir(site.path("")))
}

fn issue_certificate(site: &Site) {
    let line = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 \
                -keyout key.pem -out cert.pem -subj /CN=test \
                -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    assert_eq!(tool(site, line).code, 0);
}

fn site_with_tls() -> Site {
    let site = Site::new(&format!("{TLS}{}", Site::source("app", "generic")));
    issue_certificate(&site);
    site
}

#[test]
#[ignore = "needs tls-tools"]
fn ingress_serves_tls_and_takes_a_renewed_certificate_on_sighup() {
    let site = site_with_tls();
    let server = site.serve();
    let health =
        format!("curl -sf --noproxy * --cacert cert.pem https://{}/health", server.address);
    assert_eq!(tool(&site, &health).text(), r#"{"ok": true}"#);
    assert!(generic("d", EVENT).send(server.address, "POST /hooks/app").is_err());

    issue_certificate(&site);
    assert_ne!(tool(&site, &health).code, 0);
    server.signal("HUP");
    eventually("the new certificate", || (tool(&site, &health).code == 0).then_some(()));

    let config = std::fs::read_to_string(site.path("hookledger.toml")).unwrap();
    site.write("own.toml", config.replacen("127.0.0.1:0", &server.address.to_string(), 1));
    assert_eq!(site.json("send app --config own.toml")["status"], 200);

    site.write("key.pem", "-----BEGIN PRIVATE KEY-----\nhush!\n");
    let checked = site.run("check");
    assert_eq!(checked.code, 2);
    assert!(checked.stderr.contains("key.pem") && !checked.stderr.contains("hush"));
}

#[test]
#[ignore = "needs tls-tools"]
fn an_https_app_gets_events_only_once_its_certificate_is_trusted() {
    let app = site_with_tls();
    let app_server = app.serve();
    let site = Site::new(&format!(
        "{}[routes.app]\nsource = 'in'\nurl = 'https://{}/hooks/app'\nretry.attempts = 1",
        Site::source("in", "generic"),
        app_server.address
    ));
    let server = site.serve();
    server.deliver("in", &generic("d", EVENT));
    site.forwarded();
    let error = site.json("dead list")["last_error"].to_string();
    assert!(error.contains("certificate"), "{error}");
    server.stop();

    let _server =
        site.start(site.command("serve --json").env("SSL_CERT_FILE", app.path("cert.pem")));
    site.json("dead retry --execute --reason trusted");
    assert_eq!(site.forwarded()["jobs"]["delivered"], 1);
    assert_eq!(app.processed()["deliveries"]["new"], 1);
}
