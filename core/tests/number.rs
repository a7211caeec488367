//! Integers against native arithmetic, and floats against hardware and their own text.

use std::cmp::Ordering;

use dialekt::number::FloatFormat::{self, *};
use dialekt::number::{ApInt, Float, FloatSpelling, ParseFloatError, RoundingMode};
use num_bigint::BigInt;

/// A seeded xorshift generator.
struct Random(u64);

impl Random {
    fn next(&mut self) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0
    }

    /// Favours words that carry and borrow.
    fn int(&mut self, width: u32) -> ApInt {
        let word = |_| match self.next() % 5 {
            0 => 0,
            1 => u64::MAX,
            2 => self.next() % 300,
            _ => self.next(),
        };
        ApInt::from_words(width, &(0..width.div_ceil(64)).map(word).collect::<Vec<_>>())
    }

    fn float(&mut self, format: FloatFormat) -> Float {
        Float::from_bits(format, u128::from(self.next()) << 64 | u128::from(self.next()))
    }
}

fn unsigned(value: &ApInt) -> BigInt {
    value.words().iter().rfold(BigInt::ZERO, |sum, &word| (sum << 64) + word)
}

fn signed(value: &ApInt) -> BigInt {
    let modulus = BigInt::from(1) << value.width();
    if unsigned(value) * 2 >= modulus { unsigned(value) - modulus } else { unsigned(value) }
}

/// Checks every operation against unbounded integers.
fn check_integers(a: &ApInt, b: &ApInt) {
    let width = a.width();
    let mask: BigInt = (BigInt::from(1) << width) - 1;
    let (ua, ub, sa, sb) = (&unsigned(a), &unsigned(b), &signed(a), &signed(b));
    let wraps = |result: ApInt, exact: BigInt| {
        assert_eq!((result.width(), unsigned(&result)), (width, exact & &mask), "{a:?}, {b:?}");
    };
    let reports = |(result, overflowed): (ApInt, bool), read: fn(&ApInt) -> BigInt, exact| {
        assert_eq!(overflowed, read(&result) != exact, "{a:?}, {b:?}");
        wraps(result, exact);
    };
    wraps(a + b, ua + ub);
    wraps(a - b, ua - ub);
    wraps(a * b, ua * ub);
    wraps(a & b, ua & ub);
    wraps(a | b, ua | ub);
    wraps(a ^ b, ua ^ ub);
    wraps(!a, !ua);
    wraps(a.umul_high(b), (ua * ub) >> width);
    wraps(a.smul_high(b), (sa * sb) >> width);
    wraps(a.umin(b), ua.min(ub).clone());
    wraps(a.umax(b), ua.max(ub).clone());
    wraps(a.smin(b), sa.min(sb).clone());
    wraps(a.smax(b), sa.max(sb).clone());
    reports(a.overflowing_uadd(b), unsigned, ua + ub);
    reports(a.overflowing_usub(b), unsigned, ua - ub);
    reports(a.overflowing_umul(b), unsigned, ua * ub);
    reports(a.overflowing_sadd(b), signed, sa + sb);
    reports(a.overflowing_ssub(b), signed, sa - sb);
    reports(a.overflowing_smul(b), signed, sa * sb);
    reports(a.overflowing_sneg(), signed, -sa);
    assert_eq!((a.unsigned_cmp(b), a.signed_cmp(b)), (ua.cmp(ub), sa.cmp(sb)));

    let quotients = [a.udiv(b), a.urem(b), a.udiv_ceil(b), a.srem(b)];
    let signed_quotients = [a.sdiv(b), a.sdiv_floor(b), a.sdiv_ceil(b)];
    assert!(quotients.iter().all(|result| result.is_none() == b.is_zero()));
    let fails = b.is_zero() || a.is_signed_min() && b.is_all_ones();
    assert!(signed_quotients.iter().all(|result| result.is_none() == fails));
    if !b.is_zero() {
        let exact = [ua / ub, ua % ub, (ua + ub - 1) / ub, sa % sb];
        quotients.into_iter().flatten().zip(exact).for_each(|(got, exact)| wraps(got, exact));
        let floor = |n: &BigInt| (n - (n % sb + sb) % sb) / sb;
        let exact = [sa / sb, floor(sa), -floor(&-sa)];
        signed_quotients.into_iter().flatten().zip(exact).for_each(|(got, want)| wraps(got, want));
    }

    let shifts = [a.checked_shl(b), a.checked_lshr(b), a.checked_ashr(b)];
    match u32::try_from(ub) {
        Ok(n) if n < width => {
            let exact = [ua << n, ua >> n, sa >> n];
            shifts.into_iter().zip(exact).for_each(|(got, exact)| wraps(got.unwrap(), exact));
        }
        _ => assert_eq!(shifts, [None, None, None]),
    }
}

fn check_integer_views(value: &ApInt) {
    let (width, plain, with_sign) = (value.width(), &unsigned(value), &signed(value));
    assert_eq!((value.to_u64(), value.to_u128()), (plain.try_into().ok(), plain.try_into().ok()));
    assert_eq!(value.to_i64(), with_sign.try_into().ok());
    assert_eq!(value.to_i128(), with_sign.try_into().ok());
    assert_eq!(u64::from(value.active_bits()), plain.bits());
    assert_eq!(u64::from(value.trailing_zeros()), plain.trailing_zeros().unwrap_or(width.into()));
    assert_eq!(value.is_signed_min(), *value == ApInt::signed_min(width));
    assert_eq!(value.is_signed_max(), *value == ApInt::signed_max(width));
    assert_eq!(&signed(&value.sext(width + 70)), with_sign);
    assert_eq!(&unsigned(&value.zext(width + 70)), plain);
    assert_eq!(value.sext(width + 70).trunc(width), *value);

    let (mut text, mut bytes) = (Vec::new(), Vec::new());
    value.write_unsigned(&mut text);
    value.write_signed(&mut text);
    assert_eq!(text, format!("{plain}{with_sign}").as_bytes());
    value.write_le_bytes(&mut bytes);
    assert_eq!(bytes.len(), width.div_ceil(8) as usize);
    assert_eq!(ApInt::from_le_bytes(width, &bytes), *value);

    let needed = value.active_bits();
    for width in [width, needed, needed.saturating_sub(1)] {
        let expected = (width >= needed).then(|| value.trunc(width));
        assert_eq!(ApInt::from_decimal(width, format!("00{plain}").as_bytes()), expected);
        assert_eq!(ApInt::from_hex(width, format!("00{plain:x}").as_bytes()), expected);
    }
}

#[test]
fn every_small_integer_matches_unbounded_arithmetic() {
    for width in 0..=5 {
        let values: Vec<_> = (0..1 << width).map(|bits| ApInt::from_u64(width, bits)).collect();
        for a in &values {
            check_integer_views(a);
            values.iter().for_each(|b| check_integers(a, b));
        }
    }
}

#[test]
fn wide_integers_match_unbounded_arithmetic() {
    let mut random = Random(1);
    for width in [32, 63, 64, 65, 127, 128, 129, 500] {
        let edges = [ApInt::zero, ApInt::all_ones, ApInt::signed_min, ApInt::signed_max];
        let mut values = Vec::from(edges.map(|edge| edge(width)));
        values.extend([1, 31, 64, 70].map(|small| ApInt::from_u64(width, small)));
        values.extend((0..12).map(|_| random.int(width)));
        for a in &values {
            check_integer_views(a);
            values.iter().for_each(|b| check_integers(a, b));
        }
    }
}

#[test]
fn integer_digits_are_checked() {
    for digits in ["", "-1", "1_0", "1g"] {
        assert_eq!(ApInt::from_decimal(64, digits.as_bytes()), None);
        assert_eq!(ApInt::from_hex(64, digits.as_bytes()), None);
    }
    assert_eq!(ApInt::from_decimal(128, &vec![b'9'; 1_000_000]), None);
    assert_eq!(ApInt::from_decimal(0, &vec![b'0'; 1000]), Some(ApInt::zero(0)));
}

fn parse(format: FloatFormat, text: &str) -> Result<Float, ParseFloatError> {
    match text.strip_prefix("0x") {
        Some(digits) => Ok(Float::from_bits(format, u128::from_str_radix(digits, 16).unwrap())),
        None => Float::parse_decimal(format, text.trim_start_matches('-'), text.starts_with('-')),
    }
}

fn float(format: FloatFormat, text: &str) -> Float {
    parse(format, text).unwrap()
}

/// Every value of a format up to 16 bits, or seeded ones of a wider format.
fn samples(format: FloatFormat) -> Vec<Float> {
    let mut random = Random(2);
    match format.width() {
        ..=16 => (0..1 << format.width()).map(|bits| Float::from_bits(format, bits)).collect(),
        17..=64 => (0..20_000).map(|_| random.float(format)).collect(),
        _ => (0..200).map(|_| random.float(format)).collect(),
    }
}

#[test]
fn formats_describe_themselves() {
    for format in FloatFormat::ALL {
        assert_eq!(FloatFormat::from_keyword(format.keyword().as_bytes()), Some(format));
        assert_eq!(Float::one(format).to_f64(), 1.0);
        assert!(Float::nan(format).is_none_or(Float::is_nan));
    }
    assert_eq!(FloatFormat::from_keyword(b"f8"), None);
    let largest = [F4E2M1FN, F8E4M3, F8E4M3FN, F8E4M3B11FNUZ, F16]
        .map(|format| Float::largest(format, false).unwrap().to_f64());
    assert_eq!(largest, [6.0, 240.0, 448.0, 30.0, 65504.0]);
    assert_eq!([F8E8M0FNU, F64, F80].map(FloatFormat::max_exponent), [127, 1023, 16383]);
}

#[test]
fn printed_floats_read_back() {
    for value in FloatFormat::ALL.into_iter().flat_map(samples) {
        let mut text = Vec::new();
        let spelling = value.write(&mut text);
        assert_eq!(spelling == FloatSpelling::Decimal, text.contains(&b'.'));
        assert_eq!(parse(value.format(), str::from_utf8(&text).unwrap()), Ok(value));
    }
}

#[test]
fn floats_print_as_in_mlir() {
    for (format, literal, printed) in [
        (F32, "-0.0", "-0.000000e+00"),
        (F32, "1234567.0", "0x4996B438"),
        (F32, "0.001234567", "0.00123456703"),
        (F32, "0.00001234567", "1.23456703E-5"),
        (F64, "1.0e10", "1.000000e+10"),
        (F64, "-1.0e300", "-1.000000e+300"),
        (F64, "1.0e-60", "9.9999999999999997E-61"),
        (F64, "1.0e400", "0x7FF0000000000000"),
        (F16, "1.0e10", "0x7C00"),
        (F4E2M1FN, "1.0e10", "6.000000e+00"),
        (F8E4M3FN, "-1.0e300", "0xFF"),
        (F8E4M3FNUZ, "-0.0", "0.000000e+00"),
        (F8E8M0FNU, "0.0", "5.877470e-39"),
        (F8E8M0FNU, "3.0", "4.000000e+00"),
        (F80, "0x3FFF8000000000000001", "1.00000000000000000011"),
        (F80, "0x3FFF0000000000000001", "0x7FFF0000000000000001"),
        (F80, "0x00008000000000000001", "3.36210314311209350663E-4932"),
    ] {
        assert_eq!(float(format, literal).to_string(), printed, "{literal} : {format}");
    }
}

#[test]
fn literals_without_a_value_are_refused() {
    assert_eq!(parse(F8E8M0FNU, "-2.0"), Err(ParseFloatError::Negative(F8E8M0FNU)));
    assert_eq!(parse(F4E2M1FN, "1.0e400"), Err(ParseFloatError::TooLarge(F4E2M1FN)));
    for text in ["", "inf", ".5", "+1.0", "1.0e", "1.0e+", "1.2.3", "1.0e+-1", "1.0f"] {
        assert_eq!([F32, F128].map(|f| parse(f, text)), [Err(ParseFloatError::Malformed); 2]);
    }
}

#[test]
fn long_and_extreme_literals_are_exact() {
    assert_eq!(float(F128, "0.1").bits(), 0x3FFB_9999_9999_9999_9999_9999_9999_999A);
    assert_eq!(float(F128, "6.5e-4966").bits(), 1);
    let zeros = "0".repeat(700_000);
    for format in [F32, F80, F128] {
        assert!(float(format, "1.0e99999999999999999999999").is_infinite());
        assert!(float(format, "1.0e-99999999999999999999999").is_zero());
        assert!(float(format, &format!("0.{zeros}1e700001")).is_one());
    }
    // 2^64 + 1 is a tie, which the very last digit breaks.
    let read = |last| float(F80, &format!("18446744073709551617.{zeros}{last}")).to_unsigned(128);
    assert_eq!(read(0), Some(ApInt::from_u128(128, 1 << 64)));
    assert_eq!(read(1), Some(ApInt::from_u128(128, (1 << 64) + 2)));
}

type Operation = (fn(Float, Float) -> Option<Float>, fn(f64, f64) -> f64);

const OPERATIONS: [Operation; 5] = [
    (Float::checked_add, |a, b| a + b),
    (Float::checked_sub, |a, b| a - b),
    (Float::checked_mul, |a, b| a * b),
    (Float::checked_div, |a, b| a / b),
    (Float::checked_rem, |a, b| a % b),
];

/// Rounding twice is harmless when the first precision is over twice the second.
#[test]
fn arithmetic_matches_hardware() {
    let mut random = Random(3);
    for format in FloatFormat::ALL.into_iter().filter(|&format| format != F80) {
        let narrow = format.min(F64);
        let convert = |value: Float, to| value.convert(to, RoundingMode::default()).unwrap().0;
        for _ in 0..2000 {
            let (a, b) = (random.float(narrow), random.float(narrow));
            assert_eq!(a.compare(b), a.to_f64().partial_cmp(&b.to_f64()));
            for (operation, native) in OPERATIONS {
                let result = operation(convert(a, format), convert(b, format));
                let expected = Float::from_f64(narrow, native(a.to_f64(), b.to_f64()));
                let number = |value: Float| (!value.is_nan()).then(|| convert(value, narrow));
                assert_eq!(result.map(number), expected.map(number), "{a:?}, {b:?} in {format}");
            }
        }
    }
}

#[test]
fn nans_and_zeros_follow_fixed_rules() {
    let [signaling, quiet, infinity, one, zero, minus_zero] =
        ["0xFF800001", "0xFFC00001", "0x7F800000", "1.0", "0.0", "-0.0"].map(|t| float(F32, t));
    for (operation, _) in OPERATIONS {
        assert_eq!([operation(one, signaling), operation(signaling, one)], [Some(quiet); 2]);
    }
    assert_eq!(infinity.checked_sub(infinity).map(Float::bits), Some(0x7FC0_0000));
    assert_eq!([one.minimum(quiet), one.minnum(quiet), one.maxnum(signaling)], [quiet, one, quiet]);
    assert_eq!([zero.minimum(minus_zero), minus_zero.maxnum(zero)], [minus_zero, zero]);
    assert_eq!(signaling.convert(F16, RoundingMode::default()), Some((float(F16, "0xFE00"), true)));
    assert_eq!(Float::one(F4E2M1FN).checked_div(float(F4E2M1FN, "0.0")), None);
    assert_eq!(Float::one(F8E8M0FNU).checked_neg(), None);
    assert!(float(F8E4M3FNUZ, "0.0").checked_neg().unwrap().is_zero());
}

#[test]
fn rounding_modes_pick_the_right_neighbour() {
    use RoundingMode::*;
    for value in samples(F16).into_iter().filter(|value| value.to_f64().abs() <= 240.0) {
        let [down, up, inward, even, away] =
            [TowardNegative, TowardPositive, TowardZero, NearestTiesToEven, NearestTiesToAway]
                .map(|mode| value.convert(F8E4M3, mode).unwrap());
        let (low, exact, high) = (down.0.to_f64(), value.to_f64(), up.0.to_f64());
        assert!(low <= exact && exact <= high);
        assert_eq!(down.0.bits().abs_diff(up.0.bits()), u128::from(low != exact));
        assert_eq!(down.1, low != exact);
        let (inner, outer) = if exact < 0.0 { (up, down) } else { (down, up) };
        let nearest = match (exact - low).total_cmp(&(high - exact)) {
            Ordering::Less => (down, down),
            Ordering::Greater => (up, up),
            Ordering::Equal => (if down.0.bits() % 2 == 0 { down } else { up }, outer),
        };
        assert_eq!((inward, (even, away)), (inner, nearest));
    }
    let overflow = |mode| Float::from(1e10).convert(F16, mode).unwrap().0.to_f64();
    assert_eq!([overflow(TowardZero), overflow(TowardPositive)], [65504.0, f64::INFINITY]);
}

#[test]
fn narrowing_a_double_agrees_with_conversion() {
    for value in samples(F16).into_iter().step_by(3).chain(samples(F64)) {
        let double = value.to_f64();
        for format in FloatFormat::ALL {
            let converted = Float::from(double).convert(format, RoundingMode::default());
            assert_eq!(Float::from_f64(format, double), converted.map(|(value, _)| value));
        }
    }
}

#[test]
fn integer_conversions_match_hardware() {
    let mut random = Random(4);
    for _ in 0..2000 {
        let value = random.int(128);
        let (plain, with_sign) = (value.to_u128().unwrap(), value.to_i128().unwrap());
        assert_eq!(Float::from_unsigned(F32, &value), Some((plain as f32).into()));
        assert_eq!(Float::from_signed(F64, &value), Some((with_sign as f64).into()));
        let wide = random.int(300);
        assert_eq!(Float::from_signed(F64, &wide), Some(float(F64, &signed(&wide).to_string())));
    }
    for value in samples(F16) {
        let whole = value.is_finite().then(|| value.to_f64() as i64);
        let as_signed = whole.filter(|&whole| i8::try_from(whole).is_ok());
        let as_unsigned = whole.filter(|&whole| u8::try_from(whole).is_ok());
        assert_eq!(value.to_signed(8), as_signed.map(|whole| ApInt::from_i64(8, whole)));
        assert_eq!(value.to_unsigned(8), as_unsigned.map(|whole| ApInt::from_i64(8, whole)));
    }
}
