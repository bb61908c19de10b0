//! A scene's entities, with their prefabs worked in. Any thread.

use std::collections::{HashMap, HashSet};

use super::json::{Field, Object};
use crate::bank::check::MOST_SUGGESTIONS;
use crate::bank::{BANK_SIZE, MAX_DEPTH, Name};

/// How much text the entities may come to with their prefabs written out, which bounds the work of reading.
const MOST_EXPANDED_BYTES: usize = 2 * BANK_SIZE.bytes as usize;

pub struct Entity<'a> {
    /// Its id, or `entityN` for the Nth if it has none.
    pub name: Name,
    pub components: Object<'a>,
}

/// What an entity or a prefab says of itself.
struct Recipe<'a> {
    /// The prefab that it starts from.
    base: Option<Field<'a>>,
    kind: Option<Field<'a>>,
    components: Option<Field<'a>>,
}

impl<'a> Recipe<'a> {
    fn new(object: &Object<'a>, base_key: &str) -> Self {
        let [base, kind, components] = [base_key, "type", "components"].map(|key| object.peek(key).cloned());
        Self { base, kind, components }
    }
}

pub fn read<'a>(scene: &mut Object<'a>) -> Vec<Entity<'a>> {
    let prefabs = scene.read("prefabs", Field::object).map(|prefabs| prefabs.fields).unwrap_or_default();
    let prefab = |field: &Field<'a>| Some((field.key, Recipe::new(&field.object()?, "extends")));
    let prefabs: HashMap<_, _> = prefabs.iter().filter_map(prefab).collect();

    let (mut entities, mut names, mut kinds, mut bytes) = (Vec::new(), HashSet::new(), HashSet::new(), 0);
    let mut misses = 0;
    for (index, field) in scene.get("entities").iter().flat_map(Field::list).enumerate() {
        let Some(mut entity) = field.object() else { continue };
        let name = entity.read("id", Field::name);
        let name = name.unwrap_or_else(|| Name::new(&format!("entity{}", index + 1), field.span()));
        if !names.insert(name.text) {
            scene.reader.report(scene.reader.error(&name.span, format!("two entities are called `{name}`")));
            continue;
        }

        let own = Recipe::new(&entity, "prefab");
        let lineage = lineage(&own, &prefabs, &mut misses);
        for kind in lineage.iter().filter_map(|recipe| recipe.kind.as_ref()) {
            if let Some(id) = kind.text().filter(|&id| kinds.insert(id)) {
                kind.warn(format!("the type `{id}` is defined outside the scene, so it adds no sounds"));
            }
        }
        let layers = lineage.iter().rev().filter_map(|recipe| recipe.components.clone());
        bytes += layers.clone().map(|layer| layer.span().len()).sum::<usize>();
        if bytes > MOST_EXPANDED_BYTES {
            field.reject(format!("with its prefabs written out, the scene passes {} MiB", bytes >> 20));
            break;
        }
        let components = layers.reduce(|lower, upper| upper.over(lower)).and_then(|merged| merged.object());
        entities.extend(components.map(|components| Entity { name, components }));
    }
    entities
}

/// An entity, then its prefab, then what that extends. `misses` counts the unknown prefabs so far.
fn lineage<'r, 'a>(
    entity: &'r Recipe<'a>,
    prefabs: &'r HashMap<&str, Recipe<'a>>,
    misses: &mut usize,
) -> Vec<&'r Recipe<'a>> {
    let (mut lineage, mut last) = (vec![entity], entity);
    while let Some(base) = &last.base
        && let Some(name) = base.text()
    {
        let Some(prefab) = prefabs.get(name) else {
            *misses += 1;
            let candidates = prefabs.keys().take_while(|_| *misses <= MOST_SUGGESTIONS);
            base.reader.report(base.error(format!("there is no prefab `{name}`")).suggest(name, candidates));
            break;
        };
        if lineage.iter().any(|&earlier| std::ptr::eq(earlier, prefab)) {
            base.reject(format!("the prefab `{name}` extends itself"));
            break;
        }
        if lineage.len() > MAX_DEPTH {
            base.reject(format!("prefabs extend each other more than {MAX_DEPTH} deep"));
            break;
        }
        lineage.push(prefab);
        last = prefab;
    }
    lineage
}
