//! Numbers as decimal text. No value goes through floating point, so none is rounded.

use super::parse::get_number_length;
use super::token::{Kind, Token};
use super::tree::Text;

/// The number and the unit of a numeric token. The unit of a percentage is `%`.
#[inline]
pub(super) fn split_unit(text: &Text, token: Token) -> (&str, &str) {
    let text = text.get(token);
    text.split_at(get_number_length(text.as_bytes()))
}

pub(super) fn is_zero(number: &str) -> bool {
    number.bytes().all(|byte| matches!(byte, b'0' | b'.' | b'+' | b'-'))
}

/// The shortest text of `number` divided by 10 to the power of `exponent`. `None` if `number` has an exponent.
pub(super) fn divide_by_power_of_ten(number: &str, exponent: usize) -> Option<String> {
    if number.contains(['e', 'E']) {
        return None;
    }
    let (sign, digits) = number.split_at(usize::from(number.starts_with(['+', '-'])));
    let (integer, fraction) = digits.split_once('.').unwrap_or((digits, ""));
    let digits = ["0".repeat(exponent).as_str(), integer, fraction].concat();
    let (integer, fraction) = digits.split_at(integer.len());
    Some(match (integer.trim_start_matches('0'), fraction.trim_end_matches('0')) {
        ("", "") => format!("{sign}0"),
        (integer, "") => format!("{sign}{integer}"),
        (integer, fraction) => format!("{sign}{integer}.{fraction}"),
    })
}

/// Whether `token` is a length or percentage that every browser accepts.
pub(super) fn is_portable_length(text: &Text, token: Token) -> bool {
    match token.kind {
        Kind::Percentage => true,
        Kind::Number => text.get(token) == "0",
        Kind::Dimension => {
            matches!(split_unit(text, token).1, "px" | "em" | "rem" | "ex" | "pt" | "pc" | "in" | "cm" | "mm")
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn division_moves_the_decimal_point() {
        let results = ["500", "-1250.50", "0", "7", "2147483647000"].map(|number| divide_by_power_of_ten(number, 3));
        assert_eq!(results.map(Option::unwrap), [".5", "-1.2505", "0", ".007", "2147483647"]);
        assert_eq!(divide_by_power_of_ten("1e3", 3), None);
    }
}
