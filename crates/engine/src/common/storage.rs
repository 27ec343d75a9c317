//! Reuse of the large arrays of a world that is copied every frame.

/// Collects `items` into the storage of `spare`, if there is one. Arrays that are aligned to cache lines
/// fragment glibc's heap if they are allocated anew each time.
pub fn refill<T>(spare: Option<Vec<T>>, items: impl Iterator<Item = T>) -> Vec<T> {
    let mut list = spare.unwrap_or_default();
    list.clear();
    list.extend(items);
    list.shrink_to(2 * list.len());
    list
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn storage_is_reused_and_what_is_far_too_large_is_given_back() {
        let spare = vec![7; 100];
        let address = spare.as_ptr();
        let list = refill(Some(spare), 0..60);
        assert!(list.as_ptr() == address && list.iter().copied().eq(0..60));
        assert!(refill(Some(list), 0..10).capacity() <= 20);
    }
}
