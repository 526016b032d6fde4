//! `superstep serve`: the built-in page, for this machine only.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use http_body_util::Full;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Response, StatusCode, header};
use hyper_util::rt::TokioIo;
use superstep_base::{Error, Result};
use tokio::net::TcpListener;

use crate::terminal::ExitStatus;

/// Finds one of the page's files by its path.
pub type Site = Box<dyn Fn(&str) -> Option<&'static [u8]> + Send + Sync>;

/// These isolate the page, without which a browser gives it no threads, and keep it to its own origin.
const SITE_HEADERS: &str = include_str!("../../../www/headers.txt");

pub fn serve(port: u16, site: Site) -> Result<ExitStatus> {
    if site("index.html").is_none() {
        return Err(Error::input("this binary was built without the page")
            .hint("Install it with `--features site`, or run `./x build` in the source folder.".to_owned()));
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    runtime
        .map_err(|error| Error::input(format!("cannot start the server: {error}")))?
        .block_on(listen(port, site.into()))
}

async fn listen(port: u16, site: Arc<Site>) -> Result<ExitStatus> {
    let refused = |error| {
        Error::input(format!("cannot listen on port {port}: {error}")).hint("Choose another with --port.".to_owned())
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await.map_err(refused)?;
    let address = listener.local_addr().map_err(refused)?;
    crate::print(|out| writeln!(out, "Superstep is at http://{address}/ (Ctrl+C stops it)"))?;
    let service = service_fn(move |request| std::future::ready(respond(&site, request.method(), request.uri().path())));
    loop {
        match listener.accept().await {
            Ok((stream, _)) => {
                drop(tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(stream), service.clone())))
            }
            // With no file descriptor to spare, wait for a connection to end.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

fn respond(site: &Site, method: &Method, path: &str) -> hyper::http::Result<Response<Full<&'static [u8]>>> {
    let name = if path == "/" { "index.html" } else { path.trim_start_matches('/') };
    let (status, name, body) = match site(name) {
        _ if ![Method::GET, Method::HEAD].contains(method) => {
            (StatusCode::METHOD_NOT_ALLOWED, "error.txt", "Only GET and HEAD are served.\n".as_bytes())
        }
        Some(contents) => (StatusCode::OK, name, contents),
        None => (StatusCode::NOT_FOUND, "error.txt", "There is no such file.\n".as_bytes()),
    };
    let site_headers = SITE_HEADERS.lines().filter_map(|line| line.split_once(": "));
    site_headers
        .fold(Response::builder().status(status), |response, (name, value)| response.header(name, value))
        .header(header::CONTENT_TYPE, mime_guess::from_path(name).first_or_text_plain().as_ref())
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
        .header(header::CACHE_CONTROL, "no-cache")
        .header(header::ALLOW, "GET, HEAD")
        .body(Full::new(body))
}
