//! `superstep serve`: the built-in page, for this machine only.

use std::io::Write;
use std::net::Ipv4Addr;
use std::process::ExitCode;

use superstep_base::{Error, Result};
use tiny_http::{Method, Request, Server, StatusCode};

/// Each file's path and contents. `build.rs` lists them.
const SITE: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/site.rs"));

/// These isolate the page, without which a browser gives it no threads, and keep it to its own origin.
const SITE_HEADERS: &str = include_str!("../../www/headers.txt");
const HEADERS: [(&str, &str); 2] = [("X-Content-Type-Options", "nosniff"), ("Cache-Control", "no-cache")];

pub fn serve(port: u16) -> Result<ExitCode> {
    if SITE.is_empty() {
        return Err(Error::input("this binary was built without the page")
            .hint("Install it with `--features site`, or run `./x serve` in the source folder.".to_owned()));
    }
    let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
        Error::input(format!("cannot listen on port {port}: {error}")).hint("Choose another with --port.".to_owned())
    })?;
    crate::print(|out| writeln!(out, "Superstep is at http://{}/ (Ctrl+C stops it)", server.server_addr()))?;
    for request in server.incoming_requests() {
        // A browser that has gone away is no reason to stop, or to keep the others waiting.
        std::thread::spawn(|| respond(request).ok());
    }
    Ok(ExitCode::SUCCESS)
}

fn respond(request: Request) -> std::io::Result<()> {
    let path = request.url().split('?').next().unwrap_or_default().trim_start_matches('/');
    let file = SITE.iter().find(|(known, _)| *known == if path.is_empty() { "index.html" } else { path });
    let (status, (name, body)) = match file {
        _ if !matches!(request.method(), Method::Get | Method::Head) => {
            (405, (".txt", &b"Only GET and HEAD are served.\n"[..]))
        }
        Some(file) => (200, *file),
        None => (404, (".txt", &b"There is no such file.\n"[..])),
    };
    let kind = mime_guess::from_path(name).first_or_text_plain();
    let headers = SITE_HEADERS
        .lines()
        .filter_map(|line| line.split_once(": "))
        .chain(HEADERS)
        .chain([("Content-Type", kind.as_ref())]);
    let sent = if *request.method() == Method::Head { &[] } else { body };
    // In a burst, tiny_http can queue a connection behind those that a browser keeps alive, and the page never loads.
    // Its own responses cannot ask the browser to close them.
    let mut out = request.into_writer();
    write!(out, "HTTP/1.1 {status} {}\r\n", StatusCode(status).default_reason_phrase())?;
    for (name, value) in headers {
        write!(out, "{name}: {value}\r\n")?;
    }
    write!(out, "Content-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
    out.write_all(sent)?;
    out.flush()
}
