//! Edits values in a user's TOML file while keeping its comments, order and key spellings.

use onigokko_document::same_word;
use toml_edit::{DocumentMut, Item, TableLike, TomlError, Value};

/// Applies a change of settings to the user's file `text`, keeping its comments and layout.
///
/// `before` and `after` are the complete settings as TOML, with the same keys in the same order.
/// Only the values that differ between them are written.
pub fn apply_changes(text: &str, before: &str, after: &str) -> Result<String, TomlError> {
    let mut document: DocumentMut = text.parse()?;
    let before: DocumentMut = before.parse()?;
    let after: DocumentMut = after.parse()?;

    // If the file has only comments, `toml_edit` would move them below the new keys. So they are
    // set aside, and put back at the top.
    let leading_comments = document.is_empty().then(|| text.trim_end().to_owned() + "\n");
    if leading_comments.is_some() {
        document = DocumentMut::new();
    }
    apply_to_table(document.as_table_mut(), before.as_table(), after.as_table());
    Ok(leading_comments.unwrap_or_default() + &document.to_string())
}

/// Writes into the user's `table` each value that differs between `before` and `after`, recursing
/// into subtables. Those two must have the same keys in the same order.
fn apply_to_table(table: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) {
    for ((key, old), (_, new)) in before.iter().zip(after.iter()) {
        if is_unchanged(old, new) {
            continue;
        }

        // The user may have spelt the key differently, as in `Smooth-Turn`.
        let users_key = table.iter().map(|(name, _)| name).find(|name| same_word(name, key));
        let key_in_file = users_key.unwrap_or(key).to_owned();
        match (table.get_mut(&key_in_file), new) {
            (Some(item), Item::Value(new)) => set_value(item, new.clone()),
            // The new item is a subtable that the file already has.
            (Some(item), _) => {
                if let (Some(table), Some(old), Some(new)) =
                    (item.as_table_like_mut(), old.as_table_like(), new.as_table_like())
                {
                    apply_to_table(table, old, new);
                }
            }
            // The file lacks this key, so add it.
            (None, _) => {
                table.insert(key, new.clone());
            }
        }
    }
}

/// Whether two items have the same TOML text. Tables are compared entry by entry, because a table's
/// text does not include its subtables.
fn is_unchanged(old: &Item, new: &Item) -> bool {
    match old.as_table().zip(new.as_table()) {
        Some((old, new)) => old.iter().zip(new).all(|((_, old), (_, new))| is_unchanged(old, new)),
        None => old.to_string() == new.to_string(),
    }
}

/// Replaces a value, keeping the whitespace and the comment around it.
pub fn set_value(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
