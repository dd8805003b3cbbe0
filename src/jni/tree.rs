//! Walks nested fields and columns without recursion: a JVM leaves native code little stack.

/// Every node under `roots`, parents first.
pub(super) fn parents_first<'a, T>(
    roots: &'a [T],
    children: impl Fn(&'a T) -> &'a [T],
) -> impl Iterator<Item = &'a T> {
    let (mut siblings, mut above) = (roots, Vec::new());
    std::iter::from_fn(move || {
        if siblings.is_empty() {
            siblings = above.pop()?;
        }
        let node = siblings.split_off_first()?;
        let below = children(node);
        if !below.is_empty() {
            if !siblings.is_empty() {
                above.push(siblings);
            }
            siblings = below;
        }
        Some(node)
    })
}
