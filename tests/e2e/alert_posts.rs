//! What `alerts.url` and the log are told.

use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::Value;

use crate::alerts::{act, order, shop_and_route};
use crate::support::{App, Database, Request, SECRET, Server, Site, eventually, shopify};

fn site_posting_to(chat: &App) -> Site {
    let alerts =
        "[alerts]\nurl = { file = 'chat.url' }\ndebounce = '0s'\nmute = 'disk_nearly_full'";
    let site = Site::new(&format!("{}{alerts}", Site::source("shop", "shopify")));
    site.write("chat.url", format!("\u{feff}{}/T0/hush\r\n", chat.url()));
    site
}

fn quarantine(server: &Server, shop: &str) {
    server.deliver("shop", &shopify(shop, "orders/updated", "w", "not JSON"));
}

/// How each post starts, once there are `count`.
fn headlines(chat: &App, count: usize) -> Vec<String> {
    let start = |text: &str| text.split([':', '.']).next().unwrap().to_owned();
    chat.wait_for(count).iter().map(|post| start(post.json()["text"].as_str().unwrap())).collect()
}

fn wait_for_log(server: &Server, text: &str) {
    eventually(text, || server.log().contains(text).then_some(()));
}

#[test]
fn an_alert_is_posted_once_at_each_end_across_two_nodes_and_a_restart() {
    let chat = App::answering(|_| 200);
    let site = site_posting_to(&chat);
    let (one, other) = (site.serve(), site.serve());
    quarantine(&one, "a.myshopify.com");
    chat.wait_for(1);
    quarantine(&other, "b.myshopify.com");
    site.processed();
    one.stop();
    other.stop();

    // A second alert shows that the new nodes have looked at the first.
    let (one, other) = (site.serve(), site.serve());
    (0..10).for_each(|_| drop(one.post("shop", &Request::new("{}"))));
    chat.wait_for(2);
    act(&site, "dead resolve --source shop --execute");
    chat.wait_for(3);
    quarantine(&other, "a.myshopify.com");
    chat.wait_for(4);
    one.stop();
    other.stop();
    let expected =
        ["alert quarantined", "alert refusals", "cleared quarantined", "alert quarantined"];
    assert_eq!(headlines(&chat, 4), expected.map(|it| format!("hookledger {it}")));
}

#[test]
fn a_failed_post_is_retried_even_once_its_alert_has_cleared_and_the_url_stays_secret() {
    static STATUS: AtomicUsize = AtomicUsize::new(500);
    let chat = App::new(|post| (STATUS.load(Ordering::SeqCst) as u16, Request::new(&post.target)));
    let site = site_posting_to(&chat);
    let server = site.serve();
    quarantine(&server, "a.myshopify.com");
    wait_for_log(&server, "cannot post an alert");
    act(&site, "dead resolve --source shop --execute");
    STATUS.store(200, Ordering::SeqCst);
    wait_for_log(&server, "alert cleared");

    let log = server.stop();
    let posts = headlines(&chat, 3);
    let (cleared, started) = posts.split_last().unwrap();
    assert_eq!(cleared, "hookledger cleared quarantined");
    assert!(started.iter().all(|post| post == "hookledger alert quarantined"), "{posts:?}");
    assert_eq!(chat.received()[0].target, "/webhooks/T0/hush");
    assert_eq!(log.matches("alert started").count(), 1);
    assert!(log.contains("HTTP 500") && !log.contains("hush"), "{log}");
}

#[test]
fn a_url_that_is_added_later_hears_of_open_alerts_and_is_not_audited() {
    let config = format!(
        "{}[alerts]\ndebounce = '0s'\nmute = 'disk_nearly_full'\n",
        Site::source("shop", "shopify")
    );
    let (site, chat) = (Site::new(&config), App::answering(|_| 200));
    let server = site.serve();
    quarantine(&server, "a.myshopify.com");
    wait_for_log(&server, "alert started");
    site.configure(&format!("{config}url = '{}/hush'", chat.url()));
    server.signal("HUP");
    assert_eq!(headlines(&chat, 1), ["hookledger alert quarantined"]);
    let stored =
        [site.database.query("SELECT * FROM audit"), site.database.query("SELECT * FROM notes")];
    assert!(!format!("{stored:?}{}", server.stop()).contains("hush"));
}

#[test]
fn a_senders_text_is_not_markup_and_cannot_make_a_post_too_long() {
    let chat = App::answering(|_| 200);
    let site = site_posting_to(&chat);
    let config = std::fs::read_to_string(site.path("hookledger.toml")).unwrap();
    site.write("hookledger.toml", config + "dead_letters = 5");
    let server = site.serve();
    quarantine(&server, "<!channel> <x.example|*pay*> @here");
    (0..4).for_each(|number| quarantine(&server, &format!("z{number}{}", "&".repeat(200))));

    let post = chat.wait_for(1).remove(0);
    assert_eq!(post.header("content-type"), Some("application/json"));
    assert!(!post.text().contains(['<', '>']) && !post.text().contains("@here"), "{}", post.text());
    let post = post.json();
    let shown = &post["blocks"][0]["text"];
    assert_eq!((&shown["type"], &post["mrkdwn"]), (&"plain_text".into(), &false.into()));
    let text = shown["text"].as_str().unwrap();
    assert!(text.contains("&lt;!channel&gt;") && text.contains("…\nFirst step: Run"), "{text}");
    assert!(text.len() <= 3000);
}

#[test]
fn a_failing_database_is_posted_from_memory() {
    let chat = App::answering(|_| 200);
    let site = site_posting_to(&chat);
    let server = site.serve();
    site.database.query("ALTER TABLE traffic RENAME TO away");
    chat.wait_for(1);
    assert!(crate::metrics::scrape(&server).contains("\nhookledger_node_database_up 0\n"));
    site.database.query("ALTER TABLE away RENAME TO traffic");
    let expected = ["hookledger alert database_failing", "hookledger cleared database_failing"];
    assert_eq!(headlines(&chat, 2), expected);
}

#[test]
fn a_database_that_takes_no_writes_is_posted_once_a_sender_is_turned_away() {
    let (chat, config) = (App::answering(|_| 200), Site::source("shop", "shopify"));
    let alerts = format!("[alerts]\nurl = '{}'\ndebounce = '0s'\ndisk_free = '0%'", chat.url());
    let site = Site::on(Database::sqlite, &(config + &alerts));
    let server = site.serve();
    let fail = "BEGIN SELECT RAISE(FAIL, 'full'); END";
    for table in ["inbox", "notes"] {
        site.database
            .query(&format!("CREATE TRIGGER {table}_full BEFORE INSERT ON {table} {fail}"));
    }
    assert_eq!(server.post("shop", &order("a.myshopify.com", 1)).status, 503);
    assert_eq!(headlines(&chat, 1), ["hookledger alert database_failing"]);
    site.database.query("DROP TRIGGER notes_full");
    assert_eq!(headlines(&chat, 2)[1], "hookledger cleared database_failing");
}

#[test]
fn logs_are_json_that_follows_a_delivery_and_holds_no_body_or_secret() {
    let app = App::new(|_| (200, Request::new("private answer")));
    let site = Site::new(&shop_and_route(&app).replace("/webhooks", "/webhooks?private-token"));
    let server = site.start(&mut site.command("serve --log debug --json"));
    server
        .deliver("shop", &shopify("a.myshopify.com", "orders/updated", "w0", "private, not JSON"));
    let body = r#"{"id": 1, "note": "private", "updated_at": "2026-01-01T00:00:00Z"}"#;
    let request = shopify("a.myshopify.com", "orders/updated", "w1", body);
    server.deliver("shop", &request.clone().with("authorization", "Bearer private"));
    let forged = Request { body: body.into(), ..order("a.myshopify.com", 2) };
    assert_eq!(server.post("shop", &forged).status, 401);
    site.forwarded();

    let log = server.stop();
    let lines: Vec<Value> = log.lines().map(|line| line.parse().unwrap()).collect();
    let id = &site.json("deliveries list --verdict new")["id"];
    let own = lines.iter().filter(|line| line["delivery"] == *id);
    let mut story: Vec<_> = own.map(|line| line["message"].as_str().unwrap()).collect();
    story.sort_unstable();
    assert_eq!(story, ["accepted", "attempted", "processed"]);
    assert!(lines.iter().any(|line| line["message"] == "refused"));
    for hidden in ["private", &SECRET[6..], &request.headers[0].1] {
        assert!(!log.contains(hidden), "{hidden} is in {log}");
    }
}
