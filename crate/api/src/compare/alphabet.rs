//! Numbers the names of two versions alike, after hiding and renaming.

use super::{Criteria, Side, Version};
use crate::wording::Assumption;
use faultline_base::names::{loose, suggestion};
use faultline_base::{Error, Result};
use faultline_check::equivalence::{Action, LabelledNet};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Serialize;

pub struct Alphabet {
    pub subjects: [LabelledNet; 2],
    /// By action.
    pub names: Vec<String>,
    pub is_any_hidden: bool,
    pub assumptions: Vec<String>,
}

/// The names of two versions before any is hidden or renamed. Two spellings of one name count as
/// shared.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "js", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct NameMatch {
    /// As the old and as the new version spells each.
    pub shared: Vec<[String; 2]>,
    /// Those that only the old version has, and those that only the new one has.
    pub one_sided: [Vec<String>; 2],
}

/// Two spellings are one name, unless a version has both.
struct Spellings<'a>(IndexMap<String, [IndexSet<&'a str>; 2]>);

impl<'a> Spellings<'a> {
    fn new(sides: [impl Iterator<Item = &'a str>; 2]) -> Self {
        let mut spellings: IndexMap<String, [IndexSet<&str>; 2]> = IndexMap::new();
        for (side, names) in sides.into_iter().enumerate() {
            for name in names {
                spellings.entry(folded(name)).or_default()[side].insert(name);
            }
        }
        Self(spellings)
    }

    /// The same for all spellings of one name.
    fn key(&self, name: &str) -> String {
        match self.0.get(&folded(name)) {
            Some(sides) if sides.iter().all(|side| side.len() < 2) => folded(name),
            _ => format!(" {name}"),
        }
    }

    fn assumption(&self) -> Option<Assumption> {
        let mut merged = Vec::new();
        for [old, new] in self.0.values() {
            if old.len() == 1 && new.len() == 1 && old != new {
                merged.push([old[0].to_owned(), new[0].to_owned()]);
            }
        }
        (!merged.is_empty()).then_some(Assumption::SameNames(merged))
    }
}

impl NameMatch {
    pub(super) fn new(versions: &[Version; 2]) -> Self {
        let spellings = Spellings::new(versions.each_ref().map(Version::names));
        let [old, mut new]: [IndexMap<String, String>; 2] = versions.each_ref().map(|version| {
            version
                .names()
                .map(|name| (spellings.key(name), name.to_owned()))
                .collect()
        });
        let mut found = Self::default();
        for (key, name) in old {
            match new.shift_remove(&key) {
                Some(other) => found.shared.push([name, other]),
                None => found.one_sided[0].push(name),
            }
        }
        found.one_sided[1] = new.into_values().collect();
        found
    }
}

/// Other tools write "Ship goods" as SHIP_GOODS or SHIPGOODS, and `.aut` has `'` for `"`. Other
/// signs are kept, since "x < 5" is not "x > 5".
fn folded(name: &str) -> String {
    name.replace('"', "'")
        .chars()
        .filter(|&letter| !letter.is_whitespace() && letter != '_')
        .flat_map(char::to_uppercase)
        .collect()
}

/// The shown names that the user means: by themselves, or by the name or id of an element at or
/// around their steps.
fn meant<'a>(versions: &[&'a Version], wanted: &str) -> Result<FxHashSet<&'a str>> {
    let matching = |is_it: &dyn Fn(&str) -> bool, depth: usize| {
        let steps = versions.iter().flat_map(|version| {
            version
                .shown
                .iter()
                .zip(&version.net.transitions)
                .map(move |step| (version, step))
        });
        let found = steps.filter_map(|(version, (shown, transition))| {
            let ((element, name), elements) = (shown.as_ref()?, &version.net.elements);
            let around = std::iter::successors(Some(transition.label.element), |&inner| {
                elements[inner].parent
            });
            let mut all = std::iter::once(*element)
                .chain(around)
                .take(depth)
                .map(|element| &elements[element]);
            (is_it(name) || all.any(|element| is_it(&element.id) || is_it(&element.name)))
                .then_some(&**name)
        });
        Some(found.collect::<FxHashSet<&str>>()).filter(|found| !found.is_empty())
    };
    let key = loose(wanted);
    let is_exact = |name: &str| !name.is_empty() && name == wanted;
    let resembles = |name: &str| !key.is_empty() && loose(name) == key;
    // A name that is shown wins over an id that happens to be spelled like it.
    let by_depth = |depth| matching(&is_exact, depth).or_else(|| matching(&resembles, depth));
    let found = matching(&is_exact, 0)
        .or_else(|| by_depth(1))
        .or_else(|| by_depth(usize::MAX));
    found.ok_or_else(|| {
        let mut names = versions
            .iter()
            .flat_map(|version| version.shown.iter().flatten())
            .map(|(_, name)| &**name);
        Error::new(format!(
            "No task or message to compare is called \"{wanted}\".{}",
            suggestion(wanted, &mut names)
        ))
    })
}

impl Alphabet {
    pub(super) fn new<'a>(versions: &'a [Version; 2], criteria: &'a Criteria) -> Result<Self> {
        let both = [&versions[0], &versions[1]];
        let renamed = match criteria.renamed {
            None => 0..2,
            Some(Side::Old) => 0..1,
            Some(Side::New) => 1..2,
        };
        let drawn = Spellings::new(both.map(Version::names));
        let mut renaming: FxHashMap<String, &str> = FxHashMap::default();
        for (from, to) in &criteria.rename {
            renaming.extend(
                meant(&both[renamed.clone()], from)?
                    .into_iter()
                    .map(|name| (drawn.key(name), to.trim())),
            );
        }
        let new_name = |side: usize, name: &'a str| {
            renaming
                .get(&drawn.key(name))
                .copied()
                .filter(|_| renamed.contains(&side))
                .unwrap_or(name)
        };
        let new_names = [0, 1]
            .map(|side| Vec::from_iter(versions[side].names().map(|name| new_name(side, name))));
        let spellings = Spellings::new(new_names.map(Vec::into_iter));
        let key = |name: &str| spellings.key(name);
        let keys = |wanted: &[String]| -> Result<FxHashSet<String>> {
            let mut keys = FxHashSet::default();
            for wanted in wanted {
                let target = renaming.values().copied().find(|target| target == wanted);
                let found = meant(&both, wanted)
                    .or_else(|error| Ok(FxHashSet::from_iter([target.ok_or(error)?])))?;
                let has = |side: usize, name: &str| {
                    versions[side]
                        .shown
                        .iter()
                        .flatten()
                        .any(|(_, shown)| shown == name)
                };
                for name in found {
                    let sides: Vec<usize> = (0..2).filter(|&side| has(side, name)).collect();
                    keys.extend(sides.iter().map(|&side| key(new_name(side, name))));
                    if sides.is_empty() {
                        keys.insert(key(name));
                    }
                }
            }
            Ok(keys)
        };
        let (hidden, kept) = (keys(&criteria.hide)?, keys(&criteria.keep)?);
        let mut actions: IndexMap<String, String> = IndexMap::new();
        let mut left_out: IndexMap<String, &str> = IndexMap::new();
        let subjects = [0, 1].map(|side| {
            let action = |shown: &'a Option<(_, String)>| {
                let name = new_name(side, &shown.as_ref()?.1);
                let key = key(name);
                if hidden.contains(&key) || !kept.is_empty() && !kept.contains(&key) {
                    left_out.entry(key).or_insert(name);
                    return None;
                }
                let entry = actions.entry(key);
                let action = entry.index() as Action;
                entry.or_insert_with(|| name.to_owned());
                Some(action)
            };
            LabelledNet {
                net: versions[side].net.clone(),
                actions: versions[side].shown.iter().map(action).collect(),
            }
        });
        let is_any_hidden = !left_out.is_empty();
        let mut assumptions = Vec::from_iter(spellings.assumption());
        if is_any_hidden {
            let names = left_out.values().map(|&name| name.to_owned());
            assumptions.push(Assumption::Hidden(names.collect()));
        }
        Ok(Self {
            subjects,
            names: actions.into_values().collect(),
            is_any_hidden,
            assumptions: assumptions.iter().map(Assumption::to_string).collect(),
        })
    }
}
