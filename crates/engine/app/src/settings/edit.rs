//! Changes values in a user's TOML file, and keeps its comments, order and spellings.

use onigokko_document::same_word;
use toml_edit::{DocumentMut, Item, TableLike, TomlError, Value};

/// `text`, with whatever differs from `before` to `after`. Those two have the same keys.
pub fn apply_changes(text: &str, before: &str, after: &str) -> Result<String, TomlError> {
    let [mut document, before, after]: [DocumentMut; 3] =
        [text.parse()?, before.parse()?, after.parse()?];
    // Comments with no key below them would otherwise end up under the new keys.
    let heading = document.is_empty().then(|| text.trim_end().to_owned() + "\n");
    if heading.is_some() {
        document = DocumentMut::new();
    }
    apply_to_table(document.as_table_mut(), before.as_table(), after.as_table());
    Ok(heading.unwrap_or_default() + &document.to_string())
}

fn apply_to_table(table: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) {
    for ((key, old), (_, new)) in before.iter().zip(after.iter()) {
        if is_the_same(old, new) {
            continue;
        }
        let written =
            table.iter().map(|(it, _)| it).find(|it| same_word(it, key)).unwrap_or(key).to_owned();
        match (table.get_mut(&written), new) {
            (Some(item), Item::Value(new)) => set_value(item, new.clone()),
            (Some(item), _) => {
                if let (Some(table), Some(old), Some(new)) =
                    (item.as_table_like_mut(), old.as_table_like(), new.as_table_like())
                {
                    apply_to_table(table, old, new);
                }
            }
            (None, _) => drop(table.insert(key, new.clone())),
        }
    }
}

/// A table's own text leaves out the tables inside it.
fn is_the_same(old: &Item, new: &Item) -> bool {
    match old.as_table().zip(new.as_table()) {
        Some((old, new)) => old.iter().zip(new).all(|(old, new)| is_the_same(old.1, new.1)),
        None => old.to_string() == new.to_string(),
    }
}

/// Keeps the spaces and the comment around the old value.
pub fn set_value(item: &mut Item, mut value: Value) {
    if let Some(old) = item.as_value() {
        *value.decor_mut() = old.decor().clone();
    }
    *item = Item::Value(value);
}
