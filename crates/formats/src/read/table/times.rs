//! Recognises points in time, which are not weights. A duration is one.

const POINT_WORDS: [&str; 9] = ["date", "year", "yr", "timestamp", "datetime", "ts", "epoch", "unixtime", "created"];
/// With one of these, a time is a unit, as in `trips per year` or `duration (year)`.
const AMOUNT_WORDS: [&str; 7] = ["per", "duration", "length", "count", "total", "amount", "age"];

/// `startDate` and `Start date` give `start` and `date`.
fn words(heading: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for c in heading.chars() {
        spaced.extend((previous.is_lowercase() && c.is_uppercase()).then_some(' '));
        spaced.push(if c.is_alphabetic() { c } else { ' ' });
        previous = c;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// True for `Year`, `start_date` and `created_at`. False for `time`, `years` and `update`.
pub fn heads_times(heading: &str) -> bool {
    let words = words(heading);
    let (joined, words) = (words.concat(), words.iter().map(String::as_str).collect::<Vec<_>>());
    let is_point = words.iter().any(|word| POINT_WORDS.contains(word))
        || ["timestamp", "datetime", "year", "startdate", "enddate"].iter().any(|ending| joined.ends_with(ending))
        || matches!(words[..], ["day" | "week" | "month" | "when" | "since" | "dates"] | [_, .., "at" | "on"]);
    is_point && !heading.contains('/') && !words.iter().any(|word| AMOUNT_WORDS.contains(word)) || joined == "datetime"
}

/// `2019-01-05`, `2019-01` or `05.01.2019`.
pub fn is_date(cell: &str) -> bool {
    let lengths = |mark: char| {
        let digits = |part: &str| part.bytes().all(|b| b.is_ascii_digit()).then_some(part.len());
        cell.split(mark).map(digits).collect::<Option<Vec<_>>>().unwrap_or_default()
    };
    matches!(lengths('-')[..], [4, 1 | 2] | [1..=4, 1 | 2, 1..=4]) || matches!(lengths('.')[..], [1..=4, 1 | 2, 1..=4])
}
