//! The three types that both databases share, and the Rust types stored in them.

use std::borrow::Cow;

use hookledger_core::{JobState, ObjectState, Origin, Quarantine, Rank, Reason, Verdict};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Type {
    Int,
    Text,
    Bytes,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Value<'a> {
    Null(Type),
    Int(i64),
    Text(Cow<'a, str>),
    Bytes(Cow<'a, [u8]>),
    List(Type, Vec<Value<'a>>),
}

/// Something to bind to a `?N`.
pub(crate) trait Param {
    fn value(&self) -> Value<'_>;
}

/// Something that fills one column.
pub(crate) trait Column: Param + Sized {
    const TYPE: Type;
    fn from_value(value: Value<'_>) -> Option<Self>;
}

/// The operand of `= ANY(?N)`.
pub(crate) struct List<'a, T>(pub &'a [T]);

impl<T: Column> Param for List<'_, T> {
    fn value(&self) -> Value<'_> {
        Value::List(T::TYPE, self.0.iter().map(Param::value).collect())
    }
}

impl Param for &str {
    fn value(&self) -> Value<'_> {
        Value::Text(Cow::Borrowed(self))
    }
}

impl<T: Column> Param for Option<T> {
    fn value(&self) -> Value<'_> {
        self.as_ref().map_or(Value::Null(T::TYPE), Param::value)
    }
}

impl<T: Column> Column for Option<T> {
    const TYPE: Type = T::TYPE;

    fn from_value(value: Value<'_>) -> Option<Self> {
        match value {
            Value::Null(_) => Some(None),
            value => T::from_value(value).map(Some),
        }
    }
}

/// Stores the listed types in one SQL type, given the conversion each way.
macro_rules! stored_as {
    ($sql:ident: $($rust:ty),+; |$from:ident| $write:expr, |$to:ident| $read:expr) => {$(
        impl $crate::sql::Param for $rust {
            fn value(&self) -> $crate::sql::Value<'_> {
                let $from = self;
                $crate::sql::Value::$sql($write)
            }
        }

        impl $crate::sql::Column for $rust {
            const TYPE: $crate::sql::Type = $crate::sql::Type::$sql;

            fn from_value(value: $crate::sql::Value<'_>) -> Option<Self> {
                let $crate::sql::Value::$sql($to) = value else { return None };
                $read
            }
        }
    )+};
}

stored_as!(Int: i64; |number| *number, |number| Some(number));
stored_as!(Int: u32; |number| (*number).into(), |number| number.try_into().ok());
stored_as!(Int: bool; |flag| (*flag).into(), |number| Some(number != 0));
stored_as!(Text: String; |text| text.into(), |text| Some(text.into_owned()));
stored_as!(Text: JobState, Origin, Quarantine, Reason, Verdict;
    |word| word.as_str().into(), |text| Self::from_word(&text));
stored_as!(Bytes: bytes::Bytes; |bytes| bytes[..].into(), |bytes| Some(bytes.into_owned().into()));
stored_as!(Bytes: [u8; 16], [u8; 32]; |bytes| bytes[..].into(), |bytes| bytes[..].try_into().ok());
stored_as!(Bytes: Rank, ObjectState;
    |state| state.to_bytes().to_vec().into(), |bytes| Self::from_bytes(&bytes));
