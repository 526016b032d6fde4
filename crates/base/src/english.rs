//! Small pieces of English that messages and summaries share.

/// `1234567` as `1,234,567`.
pub fn grouped(n: impl TryInto<u64>) -> String {
    let digits = n.try_into().unwrap_or(u64::MAX).to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// `1 vertex`, `2 vertices`.
pub fn counted(n: impl TryInto<u64>, noun: &str) -> String {
    match (n.try_into().unwrap_or(u64::MAX), noun.strip_suffix("vertex")) {
        (1, _) => format!("1 {noun}"),
        (n, Some(adjective)) => format!("{} {adjective}vertices", grouped(n)),
        (n, None) => format!("{} {noun}s", grouped(n)),
    }
}

/// `A`, `A and B`, `A, B and C`.
pub fn listed(items: impl IntoIterator<Item = impl ToString>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, [])) => last.clone(),
        Some((last, rest)) => format!("{} and {last}", rest.join(", ")),
        None => String::new(),
    }
}

/// `processor 2`, `processors 0, 1 and 3`, `processors 0 to 6 and 9`. The pids ascend.
pub fn processor_list(pids: &[u32]) -> String {
    const SHOWN: usize = 6;
    let mut parts: Vec<(String, usize)> = Vec::new();
    for run in pids.chunk_by(|a, b| a + 1 == *b) {
        match run {
            [first, _, _, .., last] => parts.push((format!("{first} to {last}"), run.len())),
            _ => parts.extend(run.iter().map(|pid| (pid.to_string(), 1))),
        }
    }
    if parts.len() > SHOWN {
        let more: usize = parts.drain(SHOWN - 1..).map(|(_, count)| count).sum();
        parts.push((format!("{} more", grouped(more)), more));
    }
    format!("processor{} {}", if pids.len() == 1 { "" } else { "s" }, listed(parts.into_iter().map(|(text, _)| text)))
}

/// At most `most` characters of `text`, with an ellipsis where it was cut.
pub fn abridged(text: &str, most: usize) -> String {
    match text.chars().nth(most) {
        Some(_) => text.chars().take(most.saturating_sub(1)).chain(['…']).collect(),
        None => text.to_owned(),
    }
}

/// `Did you mean …?`, if one of `known` is close to `word`.
pub fn suggestion(word: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let plain = |text: &str| text.to_lowercase().replace(['_', '-'], "");
    let word = plain(&abridged(word, 64));
    let scored = known.into_iter().map(|name| (strsim::osa_distance(&word, &plain(name.as_ref())), name));
    let (distance, name) = scored.min_by_key(|(distance, _)| *distance)?;
    (distance * 3 <= word.len().max(name.as_ref().len())).then(|| format!("Did you mean `{}`?", name.as_ref()))
}

/// A suggestion for a misspelt `word`, or else the list of `known` ones.
pub fn choices(word: &str, known: &[impl AsRef<str>]) -> Option<String> {
    let all = || format!("There is {}.", listed(known.iter().map(|name| format!("`{}`", name.as_ref()))));
    suggestion(word, known).or_else(|| (!known.is_empty()).then(all))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_english() {
        assert_eq!(counted(1, "vertex"), "1 vertex");
        assert_eq!(counted(1_234_567, "halted vertex"), "1,234,567 halted vertices");
        assert_eq!(counted(0, "edge"), "0 edges");
        assert_eq!(listed(["A", "B", "C"]), "A, B and C");
        assert_eq!(processor_list(&[0, 1, 2, 3, 5, 6]), "processors 0 to 3, 5 and 6");
        assert_eq!(processor_list(&[0, 2, 4, 6, 8, 10, 12]), "processors 0, 2, 4, 6, 8 and 2 more");
        assert_eq!(abridged("Málaga", 4), "Mál…");
    }

    #[test]
    fn only_near_misses_get_a_suggestion() {
        assert_eq!(suggestion("voteToHalt", ["send", "vote_to_halt"]).unwrap(), "Did you mean `vote_to_halt`?");
        assert_eq!(suggestion("colour", ["send", "vote_to_halt"]), None);
    }
}
