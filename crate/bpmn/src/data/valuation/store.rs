//! The values of one instance's variables, of which any part may be unknown.

use crate::data::Witness;
use crate::data::program::leads_into;
use faultline_expression::Value;

/// A value, and where it comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    pub value: Value,
    /// The step that set it. There is none for one that was given.
    pub setter: Option<Witness>,
    /// Whether it was given or recorded, or is computed from such a value.
    pub rests_on_given: bool,
    /// The last step since that may have changed it.
    pub doubt: Option<usize>,
}

/// What is known at and under a path. Each key is the rest of a longer path, from its dot on.
pub type Portion = Vec<(String, Option<Binding>)>;

/// Paths with their values, or with `None` for one that is not known. A later entry hides what an
/// earlier one says of it.
#[derive(Clone, Debug, Default)]
pub struct Store {
    entries: Vec<(String, Option<Binding>)>,
}

impl Binding {
    pub fn given(value: Value) -> Self {
        Self {
            value,
            setter: None,
            rests_on_given: true,
            doubt: None,
        }
    }

    /// A key that an object lacks is null.
    fn below(&self, keys: &str) -> Self {
        let mut keys = keys.split('.').filter(|key| !key.is_empty());
        let value = keys.try_fold(&self.value, |outer, key| outer.get(key));
        Self {
            value: value.cloned().unwrap_or_default(),
            ..*self
        }
    }
}

impl Store {
    /// The empty path stands for all variables, and leaves those that the portion lacks.
    pub fn set(&mut self, path: &str, portion: Portion) {
        if path.is_empty() {
            for (own, binding) in portion {
                self.set(&own, vec![(String::new(), binding)]);
            }
            return;
        }
        self.entries.retain(|(own, _)| !leads_into(path, own));
        self.entries.push((path.to_owned(), None));
        for (rest, binding) in portion {
            self.entries.push((format!("{path}{rest}"), binding));
        }
    }

    pub fn bind(&mut self, path: &str, binding: Binding) {
        self.set(path, vec![(String::new(), Some(binding))]);
    }

    pub fn portion(&self, path: &str) -> Portion {
        let mut portion = Portion::new();
        for (own, binding) in &self.entries {
            if leads_into(own, path) {
                let below = binding
                    .as_ref()
                    .map(|outer| outer.below(&path[own.len()..]));
                portion = vec![(String::new(), below)];
            } else if leads_into(path, own) {
                portion.push((own[path.len()..].to_owned(), binding.clone()));
            }
        }
        portion
    }

    /// Its value, if all of that is known at once.
    pub fn get(&self, path: &str) -> Option<Binding> {
        let (rest, binding) = self.portion(path).pop()?;
        binding.filter(|_| rest.is_empty())
    }

    /// Whether something under the path is known, so that it is an object.
    pub fn has_part_of(&self, path: &str) -> bool {
        let mut portion = self.portion(path).into_iter();
        portion.any(|(rest, binding)| !rest.is_empty() && binding.is_some())
    }

    pub fn doubt(&mut self, step: usize, is_kept: impl Fn(&str) -> bool) {
        for (path, binding) in &mut self.entries {
            if let Some(binding) = binding.as_mut().filter(|_| !is_kept(path)) {
                binding.doubt = Some(step);
            }
        }
    }
}
