//! Decimal text to scaled integers, never through a float: at 10^15 µs a float steps by 250 ns.

/// `text` times 10^`scale`, with a half rounded away from zero. `None` if it is no number or too large.
pub(crate) fn scaled(text: &[u8], scale: i32) -> Option<i64> {
    let (negative, text) = match text.trim_ascii() {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    };
    let (mantissa, exponent) = match text.iter().position(|byte| byte | 0x20 == b'e') {
        Some(at) => (&text[..at], str::from_utf8(&text[at + 1..]).ok()?.parse::<i32>().ok()?),
        None => (text, 0),
    };
    let point = mantissa.iter().position(|&byte| byte == b'.').unwrap_or(mantissa.len());
    let (whole, fraction) = (&mantissa[..point], mantissa.get(point + 1..).unwrap_or_default());
    if whole.len() + fraction.len() == 0 || !whole.iter().chain(fraction).all(u8::is_ascii_digit) {
        return None;
    }

    // The number of digits that stand before the point once it has moved.
    let mut wanted = whole.len() as i64 + i64::from(exponent) + i64::from(scale);
    let mut value: i64 = 0;
    for digit in whole.iter().chain(fraction).map(|byte| i64::from(byte - b'0')) {
        if wanted <= 0 {
            value = value.checked_add(i64::from(wanted == 0 && digit >= 5))?;
            break;
        }
        value = value.checked_mul(10)?.checked_add(digit)?;
        wanted -= 1;
    }
    if value != 0 && wanted > 0 {
        value = value.checked_mul(10_i64.checked_pow(u32::try_from(wanted).ok()?)?)?;
    }
    Some(if negative { -value } else { value })
}

/// The usual case of [`scaled`] by 3, read in place: plain digits at `start` with up to three
/// decimals. Returns the value and where the number ends, or `None` to ask for the general path.
#[inline(always)]
pub(crate) fn thousandths_at(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let window: &[u8; 24] = bytes.get(start..)?.first_chunk()?;
    let word = |at: usize| window[at..].first_chunk().map(|word| u64::from_le_bytes(*word));
    let (mut whole, mut length) = leading_digits(word(0)?);
    if length == 8 {
        let (more, count) = leading_digits(word(8)?);
        whole = whole * POWERS[count] + more;
        length += count;
    }
    let mut fraction = 0;
    if length == 0 {
        return None;
    } else if window[length] == b'.' {
        let digits = u32::from_le_bytes(*window[length + 1..].first_chunk()?);
        let (value, count) = leading_digits(u64::from(digits));
        fraction = value * POWERS[3_usize.checked_sub(count)?];
        length += 1 + count;
    }
    let ended = matches!(window[length], b',' | b'}' | b'"' | b' ' | b'\n' | b'\r');
    // Sixteen digits and three decimals stay below 2^64.
    Some((i64::try_from(whole * 1000 + fraction).ok().filter(|_| ended)?, start + length))
}

/// Where the whole number at `start` ends, if it has at most seven digits and a comma or brace follows.
#[inline(always)]
pub(crate) fn short_integer_end(bytes: &[u8], start: usize) -> Option<usize> {
    let window: &[u8; 8] = bytes.get(start..)?.first_chunk()?;
    let (_, length) = leading_digits(u64::from_le_bytes(*window));
    (length > 0 && matches!(window.get(length)?, b',' | b'}')).then_some(start + length)
}

const POWERS: [u64; 9] = [1, 10, 100, 1_000, 10_000, 100_000, 1_000_000, 10_000_000, 100_000_000];

/// The value and number of the digits that eight bytes start with.
#[inline(always)]
fn leading_digits(word: u64) -> (u64, usize) {
    const EACH: u64 = 0x0101_0101_0101_0101;
    let values = word ^ (EACH * 0x30);
    // Adding 0x76 sets the top bit of a byte above 9. A carry only reaches bytes after the first such.
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    let count = others.trailing_zeros() / 8;
    let digits = values.checked_shl(64 - 8 * count).unwrap_or(0);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (quads.wrapping_mul(10_000 << 32 | 1) >> 32, count as usize)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_exact_value() {
        let cases = [
            ("1712195495505582.988", Some(1_712_195_495_505_582_988)),
            ("-75000", Some(-75_000_000)),
            ("1e-06", Some(0)),
            ("5e-4", Some(1)),
            ("5e-5", Some(0)),
            ("1.5E+3", Some(1_500_000)),
            ("12.77012757357446", Some(12_770)),
            ("0.9995", Some(1_000)),
            ("0e999999999", Some(0)),
            ("1e999999999", None),
            ("9223372036854775.808", None),
            ("NaN", None),
            ("1.2.3", None),
            ("", None),
        ];
        for (text, expected) in cases {
            assert_eq!(scaled(text.as_bytes(), 3), expected, "{text}");
        }
    }

    #[test]
    fn the_fast_path_agrees_with_the_general_one_or_declines() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut taken = 0;
        for _ in 0..20_000 {
            let (whole, decimals, exponent) = (random.usize(1..20), random.usize(0..6), random.u8(..8) == 0);
            let mut text: String = (0..whole + decimals).map(|_| random.digit(10)).collect();
            if decimals > 0 {
                text.insert(whole, '.');
            }
            text += if exponent { "e1" } else { "" };
            if let Some((value, end)) = thousandths_at(format!("{text},{:24}", "").as_bytes(), 0) {
                assert_eq!((Some(value), end), (scaled(text.as_bytes(), 3), text.len()), "{text}");
                taken += 1;
            }
        }
        assert!(taken > 5_000);
    }
}
