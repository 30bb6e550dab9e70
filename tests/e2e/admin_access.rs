//! Who the admin port lets in.

use crate::support::{Message, Request, Server, Site, eventually};

const TOKENS: &str = "read_token = { file = 'read' }\noperate_token = { file = 'operate' }\n";

fn config(listen: &str, more: &str) -> String {
    format!("[admin]\nlisten = '{listen}'\n{more}\n{}", Site::source("partner", "generic"))
}

fn site(listen: &str, more: &str) -> Site {
    let site = Site::new(&config(listen, more));
    site.write("read", "\u{feff}looking-glass\r\n");
    site.write("operate", "monkey-wrench\n");
    site
}

fn ask(server: &Server, line: &str, headers: &[(&str, &str)], form: &str) -> Message {
    let request = headers.iter().fold(Request::new(form), |it, (name, value)| it.with(name, value));
    request.send(([127, 0, 0, 1], server.admin.unwrap().port()).into(), line).unwrap()
}

fn with_token(server: &Server, line: &str, token: &str) -> u16 {
    ask(server, line, &[("authorization", &format!("Bearer {token}"))], "reason=test").status
}

#[test]
fn a_port_beyond_loopback_needs_a_token() {
    let site = site("0.0.0.0:0", "");
    for command in ["check", "serve"] {
        let run = site.run(command);
        assert!(run.code == 2 && run.stderr.contains("has no token"), "{run:?}");
    }
    site.configure(&config("0.0.0.0:0", "enabled = false"));
    assert_eq!(site.serve().admin, None);

    site.configure(&config("127.0.0.1:0", &TOKENS.replace("'read'", "'operate'")));
    assert!(site.run("check").stderr.contains("are the same"));
}

#[test]
fn every_request_needs_a_token_and_the_read_token_cannot_act() {
    let site = site("127.0.0.1:0", TOKENS);
    let server = site.serve();
    for line in ["GET /", "GET /metrics", "GET /deliveries/1/body", "GET /none", "POST /pauses"] {
        let answer = ask(&server, line, &[], "");
        assert_eq!((answer.status, answer.header("www-authenticate")), (401, Some("Bearer")));
        for wrong in ["", "looking-glas", "looking-glass2", "LOOKING-GLASS"] {
            assert_eq!(with_token(&server, line, wrong), 401, "{line} with {wrong}");
        }
    }
    assert_eq!(with_token(&server, "GET /", "looking-glass"), 200);
    assert_eq!(with_token(&server, "GET /", "monkey-wrench"), 200);
    assert_eq!(with_token(&server, "POST /pauses", "looking-glass"), 403);
    assert_eq!(Request::new("").send(server.address, "GET /").unwrap().status, 404);
    let log = server.stop();
    assert!(!log.contains("looking-glas") && !log.contains("monkey"), "{log}");
}

#[test]
fn a_login_lasts_until_its_token_is_replaced() {
    let site = site("127.0.0.1:0", TOKENS);
    let server = site.serve();
    assert_eq!(ask(&server, "POST /login", &[], "token=guess").status, 401);
    let log_in =
        |next: &str| ask(&server, "POST /login", &[], &format!("token=looking-glass&next={next}"));
    for elsewhere in ["//example.com", "/%5Cexample.com", "https://example.com", "/%09/a"] {
        assert_eq!(log_in(elsewhere).header("location"), Some("/"));
    }
    let login = log_in("/dead");
    assert_eq!((login.status, login.header("location")), (303, Some("/dead")));
    let (cookie, attributes) = login.header("set-cookie").unwrap().split_once(';').unwrap();
    assert!(attributes.contains("HttpOnly") && !cookie.contains("looking-glass"));
    let with_cookie = |line, cookie: &str| ask(&server, line, &[("cookie", cookie)], "").status;
    assert_eq!(with_cookie("GET /", &format!("other=1; {cookie}")), 200);
    assert_eq!(with_cookie("POST /pauses", cookie), 403);
    assert_eq!(with_cookie("GET /", &cookie.replace('=', "=9")), 401);

    site.write("read", "");
    server.signal("HUP");
    eventually("a refused reload", || server.log().contains("cannot reload").then_some(()));
    assert_eq!(with_cookie("GET /", cookie), 200);

    site.write("read", "spyglass");
    server.signal("HUP");
    eventually("the new token", || (with_token(&server, "GET /", "spyglass") == 200).then_some(()));
    assert_eq!(with_token(&server, "GET /", "looking-glass"), 401);
    assert_eq!(with_cookie("GET /", cookie), 401);
}

#[test]
fn foreign_hosts_and_cross_site_posts_are_refused() {
    let site = site("127.0.0.1:0", "hosts = ['Hooks.Internal']");
    let server = site.serve();
    let on_host = |host| ask(&server, "GET /", &[("host", host)], "").status;
    for host in ["localhost:1", "LOCALHOST", "127.0.0.1:9", "[::1]:8081", "hooks.internal:443"] {
        assert_eq!(on_host(host), 200, "{host}");
    }
    for host in ["example.com", "localhost.example.com", "a@localhost", "192.0.2.1", ""] {
        assert_eq!(on_host(host), 403, "{host}");
    }

    let own = format!("http://{}", server.admin.unwrap());
    let post = |name, value| ask(&server, "POST /logout", &[(name, value)], "").status;
    for (name, value) in [
        ("origin", "http://example.com"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("referer", "http://example.com/page"),
        ("sec-fetch-site", "cross-site"),
        ("sec-fetch-site", "same-site"),
    ] {
        assert_eq!(post(name, value), 403, "{name}: {value}");
    }
    assert_eq!([post("origin", &own), post("sec-fetch-site", "same-origin")], [303, 303]);

    let from_afar = |destination| {
        let headers = [("sec-fetch-site", "cross-site"), ("sec-fetch-dest", destination)];
        ask(&server, "GET /", &headers, "")
    };
    assert_eq!([from_afar("document").status, from_afar("image").status], [200, 403]);
    let page = from_afar("document");
    assert!(page.header("content-security-policy").unwrap().starts_with("default-src 'none'"));
}
