//! The page's address, which names the view.
//!
//! Short settings are in the query. What has no short form is a scenario in the fragment. If that is too large, the query
//! names the items of the store that hold it.

mod read;
mod write;

use leptos::prelude::*;
use superstep_scenario::ScenarioFile;
use web_sys::UrlSearchParams;

pub use self::read::{Address, read};
pub use self::write::follow;

const FRAGMENT: &str = "#scenario=";

fn params(search: &str) -> UrlSearchParams {
    UrlSearchParams::new_with_str(search).expect("any text is a query")
}

pub fn query() -> UrlSearchParams {
    params(&window().location().search().unwrap_or_default())
}

/// `None` if the scenario is too large for one.
pub fn link_to(saved: &ScenarioFile, query: &str) -> Option<String> {
    let location = window().location();
    Some(format!("{}{}{query}{FRAGMENT}{}", location.origin().ok()?, location.pathname().ok()?, saved.to_link()?))
}
