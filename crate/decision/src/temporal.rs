//! Dates, times and durations. As values they are texts in ISO 8601, which is how JSON brings them.
//! A column that compares them with literals puts both on a scale of whole numbers, so that the
//! evaluator and the classes need no further type.

use faultline_expression::{Comparison, Expression, Number, Value};

const MINUTE: i64 = 60;
const HOUR: i64 = 60 * MINUTE;
const DAY: i64 = 24 * HOUR;
/// The Gregorian calendar repeats after this many days, which are 400 years.
const ERA: i64 = 146_097;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// In days.
    Date,
    /// In seconds. One with an offset counts as the same moment in UTC.
    DateTime { has_offset: bool },
    /// In seconds from midnight.
    Time,
    /// A duration in seconds.
    DaysAndTime,
    /// A duration in months.
    YearsAndMonths,
}

/// What `date(…)` and its kin are given, if the expression is such a call.
pub fn constructor_argument(expression: &Expression) -> Option<&Expression> {
    match expression {
        Expression::Call {
            function,
            arguments,
        } => match (&**function, &arguments[..]) {
            ("date" | "time" | "date and time" | "duration" | "date:toDate", [only]) => Some(only),
            _ => None,
        },
        _ => None,
    }
}

/// The text of `date("2024-01-31")` or `@"2024-01-31"`.
pub fn literal_text(expression: &Expression) -> Option<&str> {
    match (expression, constructor_argument(expression)) {
        (Expression::Opaque(text, _), _) => text.strip_prefix("@\"")?.strip_suffix('"'),
        (_, Some(Expression::Literal(Value::Text(text)))) => Some(text),
        _ => None,
    }
}

/// The scale of a literal, and its place there.
pub fn literal(expression: &Expression) -> Option<(Scale, i64)> {
    let text = literal_text(expression)?;
    let scale = Scale::ALL
        .into_iter()
        .find(|scale| scale.exact_place(text).is_some())?;
    // `date("2024-01-31T10:00:00")` and `date and time("2024-01-31")` convert.
    let scale = match expression {
        Expression::Call { function, .. } if function == "date" => Scale::Date,
        Expression::Call { function, .. }
            if function == "date and time" && scale == Scale::Date =>
        {
            Scale::DateTime { has_offset: false }
        }
        _ => scale,
    };
    Some((scale, scale.place(text)?))
}

impl Scale {
    const ALL: [Self; 6] = [
        Self::Date,
        Self::DateTime { has_offset: false },
        Self::DateTime { has_offset: true },
        Self::Time,
        Self::DaysAndTime,
        Self::YearsAndMonths,
    ];

    fn exact_place(self, text: &str) -> Option<i64> {
        match self {
            Self::Date => days(text),
            Self::DateTime { has_offset } => {
                let (date, time) = text.split_once('T')?;
                let (time, offset) =
                    time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
                let ahead = match offset.split_at_checked(1) {
                    None if !has_offset => 0,
                    Some(("Z", "")) if has_offset => 0,
                    Some(("+", offset)) if has_offset => seconds(offset)?,
                    Some(("-", offset)) if has_offset => -seconds(offset)?,
                    _ => return None,
                };
                Some(days(date)? * DAY + seconds(time)? - ahead)
            }
            Self::Time => seconds(text),
            Self::DaysAndTime => duration(text, &[('D', DAY)], true),
            Self::YearsAndMonths => duration(text, &[('Y', 12), ('M', 1)], false),
        }
    }

    /// A date also stands for its midnight, and a moment for its date.
    pub fn place(self, text: &str) -> Option<i64> {
        match self {
            Self::Date => days(text.split('T').next()?),
            Self::DateTime { has_offset } => {
                let other = Self::DateTime {
                    has_offset: !has_offset,
                };
                let moment = self.exact_place(text).or_else(|| other.exact_place(text));
                moment.or_else(|| Some(days(text)? * DAY))
            }
            _ => self.exact_place(text),
        }
    }

    /// The test with each literal as its place.
    pub fn lower(self, test: &Expression) -> Expression {
        let mut test = test.clone();
        test.substitute(&mut |part| {
            let (_, place) = literal(part)?;
            Some(Expression::Literal(Value::whole(place)))
        });
        test
    }

    /// From 1.
    pub(crate) fn number(self) -> usize {
        Self::ALL.iter().take_while(|&&scale| scale != self).count() + 1
    }

    /// A test that each place passes, if the scale has ends.
    pub(crate) fn bounds(self) -> Option<Expression> {
        let bound = |comparison, place| {
            let place = Expression::Literal(Value::whole(place));
            Expression::compare(comparison, Expression::input(), place)
        };
        let day = || vec![bound(Comparison::AtLeast, 0), bound(Comparison::Less, DAY)];
        (self == Self::Time).then(|| Expression::And(day()))
    }

    pub fn value_at(self, place: Number) -> Option<Value> {
        let place = place.to_whole()?;
        let sign = if place < 0 { "-" } else { "" };
        let length = place.checked_abs()?;
        Some(Value::Text(match self {
            Self::Date => date_text(place),
            Self::DateTime { has_offset } => format!(
                "{}T{}{}",
                date_text(place.div_euclid(DAY)),
                time_text(place),
                if has_offset { "Z" } else { "" }
            ),
            Self::Time => time_text(place),
            Self::DaysAndTime if length % DAY == 0 => format!("{sign}P{}D", length / DAY),
            Self::DaysAndTime => format!("{sign}P{}DT{}S", length / DAY, length % DAY),
            Self::YearsAndMonths => format!("{sign}P{}Y{}M", length / 12, length % 12),
        }))
    }
}

fn whole(digits: &str) -> Option<i64> {
    let is_plain = digits.bytes().all(|digit| digit.is_ascii_digit());
    digits
        .parse::<u32>()
        .ok()
        .filter(|_| is_plain)
        .map(i64::from)
}

fn days_before_year(year: i64) -> i64 {
    let multiples_before = |step: i64| (year + step - 1).div_euclid(step);
    365 * year + multiples_before(4) - multiples_before(100) + multiples_before(400)
}

fn month_lengths(year: i64) -> [i64; 12] {
    let february = days_before_year(year + 1) - days_before_year(year) - 365 + 28;
    [31, february, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
}

/// From the start of the year 0.
fn days(date: &str) -> Option<i64> {
    let parts: Vec<i64> = date.split('-').map(whole).collect::<Option<_>>()?;
    let [year, month @ 1..=12, day] = parts[..] else {
        return None;
    };
    let lengths = month_lengths(year);
    let (earlier, later) = lengths.split_at(month as usize - 1);
    let exists = (1..=later[0]).contains(&day);
    exists.then(|| days_before_year(year) + earlier.iter().sum::<i64>() + day - 1)
}

fn date_text(days: i64) -> String {
    let mut year = (days * 400).div_euclid(ERA) + 1;
    while days_before_year(year) > days {
        year -= 1;
    }
    let mut day = days - days_before_year(year);
    let mut month = 1;
    for length in month_lengths(year) {
        if day < length {
            break;
        }
        day -= length;
        month += 1;
    }
    format!("{year:04}-{month:02}-{:02}", day + 1)
}

/// Fractions of a second are not read, unless they are zero.
fn seconds(time: &str) -> Option<i64> {
    let time = match time.split_once('.') {
        Some((time, fraction)) if whole(fraction) == Some(0) => time,
        _ => time,
    };
    let parts: Vec<i64> = time.split(':').map(whole).collect::<Option<_>>()?;
    match parts[..] {
        [hour @ 0..24, minute @ 0..60] => Some(hour * HOUR + minute * MINUTE),
        [hour @ 0..24, minute @ 0..60, second @ 0..60] => {
            Some(hour * HOUR + minute * MINUTE + second)
        }
        _ => None,
    }
}

fn time_text(seconds: i64) -> String {
    let seconds = seconds.rem_euclid(DAY);
    let (hour, minute) = (seconds / HOUR, seconds % HOUR / MINUTE);
    format!("{hour:02}:{minute:02}:{:02}", seconds % MINUTE)
}

fn duration(text: &str, date_units: &[(char, i64)], allows_time: bool) -> Option<i64> {
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let text = text.strip_prefix('P').filter(|rest| !rest.is_empty())?;
    let (date, time) = match text.split_once('T') {
        Some(parts) if allows_time => parts,
        _ => (text, ""),
    };
    let time_units = [('H', HOUR), ('M', MINUTE), ('S', 1)];
    Some(sign * (sum_of_units(date, date_units)? + sum_of_units(time, &time_units)?))
}

fn sum_of_units(mut text: &str, units: &[(char, i64)]) -> Option<i64> {
    let mut sum = 0;
    for &(letter, size) in units {
        if let Some((count, rest)) = text.split_once(letter) {
            sum += whole(count)? * size;
            text = rest;
        }
    }
    text.is_empty().then_some(sum)
}
