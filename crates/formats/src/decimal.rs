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

/// The place and form of a number in its usual spelling: up to sixteen digits, and up to three decimals.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Numeral {
    start: u32,
    whole_digits: u8,
    decimals: u8,
}

impl Numeral {
    /// `None` asks for the general path.
    #[inline(always)]
    pub fn at(bytes: &[u8], start: usize) -> Option<Self> {
        let window = window(bytes, start)?;
        let mut whole_digits = count_digits(word(window, 0));
        if whole_digits == 8 {
            whole_digits += count_digits(word(window, 8));
        }
        let decimals =
            if window[whole_digits] == b'.' { count_digits(word(window, whole_digits + 1)) } else { 0 };
        let numeral =
            Self { start: start as u32, whole_digits: whole_digits as u8, decimals: decimals as u8 };
        let ended = matches!(window[numeral.length()], b',' | b'}' | b'"' | b' ' | b'\n' | b'\r');
        (whole_digits > 0 && decimals <= 3 && ended).then_some(numeral)
    }

    pub fn start(self) -> usize {
        self.start as usize
    }

    #[inline(always)]
    fn length(self) -> usize {
        usize::from(self.whole_digits + self.decimals + u8::from(self.decimals > 0))
    }

    /// As [`scaled`] by 3, from any text with digits in the same places. `None` asks for the general path.
    #[inline(always)]
    pub fn thousandths(self, bytes: &[u8]) -> Option<i64> {
        let (window, digits) = (window(bytes, self.start())?, usize::from(self.whole_digits.min(16)));
        let whole = match digits.checked_sub(8) {
            Some(more @ 1..) => value(word(window, 0), more) * 100_000_000 + value(word(window, more), 8),
            _ => value(word(window, 0), digits),
        };
        let decimals =
            word(window, digits + 1) & [0, 0x0f, 0x0f0f, 0x0f_0f0f][usize::from(self.decimals % 4)];
        let fraction = (decimals & 0xff) * 100 + (decimals >> 8 & 0xff) * 10 + (decimals >> 16);
        // Sixteen digits and three decimals stay below 2^64.
        i64::try_from(whole * 1000 + fraction).ok()
    }
}

/// The usual case of [`scaled`] by 3, read in place. Returns the value and where the number ends.
#[inline(always)]
pub(crate) fn thousandths_at(bytes: &[u8], start: usize) -> Option<(i64, usize)> {
    let numeral = Numeral::at(bytes, start)?;
    Some((numeral.thousandths(bytes)?, start + numeral.length()))
}

/// Where the whole number at `start` ends, if it has at most seven digits and a comma or brace follows.
#[inline(always)]
pub(crate) fn short_integer_end(bytes: &[u8], start: usize) -> Option<usize> {
    let window: &[u8; 8] = bytes.get(start..)?.first_chunk()?;
    let length = count_digits(u64::from_le_bytes(*window));
    (length > 0 && matches!(window.get(length)?, b',' | b'}')).then_some(start + length)
}

/// Room for the longest numeral, and to read eight bytes anywhere in it.
type Window = [u8; 26];

#[inline(always)]
fn window(bytes: &[u8], start: usize) -> Option<&Window> {
    bytes.get(start..start + size_of::<Window>())?.first_chunk()
}

#[inline(always)]
fn word(window: &Window, at: usize) -> u64 {
    window[at..].first_chunk().map_or(0, |bytes| u64::from_le_bytes(*bytes))
}

const EACH: u64 = 0x0101_0101_0101_0101;

/// The number of digits that eight bytes start with.
#[inline(always)]
fn count_digits(word: u64) -> usize {
    let values = word ^ (EACH * 0x30);
    // Adding 0x76 sets the top bit of a byte above 9. A carry only reaches bytes after the first such.
    let others = (values.wrapping_add(EACH * 0x76) | values) & (EACH * 0x80);
    others.trailing_zeros() as usize / 8
}

/// The value of the first `count` of eight bytes, which are one to eight digits.
#[inline(always)]
fn value(word: u64, count: usize) -> u64 {
    let digits = (word & (EACH * 0x0f)) << (64 - 8 * count);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let quads = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    quads.wrapping_mul(10_000 << 32 | 1) >> 32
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
