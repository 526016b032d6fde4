//! Values that remember a class: instances, enum members, named tuples, and containers such as `deque` and `Counter`.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Value;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypedValue {
    /// The class's name. Where a program has several of one name, later ones end in `#2` and so on.
    pub class: Arc<str>,
    pub form: TypedForm,
    /// What `form` says, and otherwise `None`.
    pub content: Value,
    /// The names of the fields, whose values are in `values`.
    pub names: Box<[Arc<str>]>,
    pub values: Arc<[Value]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum TypedForm {
    /// Nothing but fields. A `range` and a `slice` have `start`, `stop` and `step`.
    Instance,
    /// A member of an enum. The content is its name.
    Member,
    /// The fields are its items.
    NamedTuple,
    /// The content is a plain value: a list for a `deque`, a dict for a `Counter`, a set for a `frozenset`.
    Wrapper,
    /// Something that only the program which made it can read, such as the factory of a `defaultdict`.
    Opaque,
}

impl TypedValue {
    pub fn class_name(&self) -> &str {
        self.class.split('#').next().unwrap_or_default()
    }

    pub fn fields(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.names.iter().map(|name| &**name).zip(self.values.iter())
    }

    /// Without the class, as JSON has it: an instance is a dict of its fields, and an enum member is its name.
    pub fn plain(&self) -> Value {
        match self.form {
            TypedForm::Instance => {
                Value::Dict(self.fields().map(|(name, value)| (name.into(), value.clone())).collect())
            }
            TypedForm::NamedTuple => Value::Tuple(self.values.clone()),
            TypedForm::Member => self.content.clone(),
            TypedForm::Wrapper => self.content.plain(),
            TypedForm::Opaque => Value::None,
        }
    }
}

impl Value {
    /// This value, without a class at its top. See [`TypedValue::plain`].
    pub fn plain(&self) -> Self {
        if let Self::Typed(typed) = self { typed.plain() } else { self.clone() }
    }
}

impl From<TypedValue> for Value {
    fn from(typed: TypedValue) -> Self {
        Self::Typed(Arc::new(typed))
    }
}
