//! Numbers. FEEL has decimals alone, and Java has whole and binary floating-point numbers.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use std::cmp::Ordering;
use std::fmt;

#[derive(Clone, Copy, Debug)]
pub enum Number {
    /// Java's `long`.
    Integer(i64),
    /// Java's `double`.
    Double(f64),
    /// Exact to 28 digits. FEEL's own have 34.
    Decimal(Decimal),
}

impl Number {
    /// A number as Java reads it: whole if it is written so.
    pub fn of_java(text: &str) -> Option<Self> {
        if text.contains(['.', 'e', 'E']) {
            text.parse().ok().map(Self::Double)
        } else {
            text.parse().ok().map(Self::Integer)
        }
    }

    pub fn of_feel(text: &str) -> Option<Self> {
        let decimal = if text.contains(['e', 'E']) {
            Decimal::from_scientific(text)
        } else {
            text.parse()
        };
        decimal.ok().map(Self::Decimal)
    }

    /// `None` for what is not finite, or too large.
    pub fn to_decimal(self) -> Option<Decimal> {
        match self {
            Self::Integer(whole) => Some(whole.into()),
            // The shortest digits that give this double back are the ones that were written.
            Self::Double(double) => double.to_string().parse().ok(),
            Self::Decimal(decimal) => Some(decimal),
        }
    }

    pub fn to_double(self) -> f64 {
        match self {
            Self::Integer(whole) => whole as f64,
            Self::Double(double) => double,
            Self::Decimal(decimal) => decimal.to_string().parse().unwrap_or(f64::NAN),
        }
    }

    /// The number if it is whole, however it is held.
    pub fn to_whole(self) -> Option<i64> {
        self.to_decimal().filter(Decimal::is_integer)?.to_i64()
    }

    /// The number as an engine's Java holds it, where it comes from JSON or FEEL.
    pub fn for_java(self) -> Self {
        match (self, self.to_whole()) {
            (Self::Decimal(_), Some(whole)) => Self::Integer(whole),
            (Self::Decimal(_), None) => Self::Double(self.to_double()),
            (java, _) => java,
        }
    }
}

/// By value, however each is held.
impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        match (self.to_decimal(), other.to_decimal()) {
            (Some(own), Some(other)) => Some(own.cmp(&other)),
            _ => self.to_double().partial_cmp(&other.to_double()),
        }
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.partial_cmp(other) == Some(Ordering::Equal)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(whole) => whole.fmt(out),
            Self::Double(double) => double.fmt(out),
            Self::Decimal(decimal) => decimal.normalize().fmt(out),
        }
    }
}
