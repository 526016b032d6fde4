//! Delta debugging: removes ever smaller groups of items, for as long as something still holds of the rest.

/// A part of `items` that `holds` of, and from which no single item can go. The last items are taken away first.
/// `holds` returns `None` to call the search off.
pub async fn minimise<T: Clone>(mut items: Vec<T>, mut holds: impl AsyncFnMut(&[T]) -> Option<bool>) -> Vec<T> {
    let mut size = items.len().div_ceil(2);
    while size > 0 {
        let (before, mut end) = (items.len(), items.len());
        while end > 0 {
            let start = end.saturating_sub(size);
            let rest = [&items[..start], &items[end..]].concat();
            match holds(&rest).await {
                Some(true) => items = rest,
                Some(false) => {}
                None => return items,
            }
            end = start;
        }
        size = if size == 1 && items.len() == before { 0 } else { size.min(items.len()).div_ceil(2) };
    }
    items
}
