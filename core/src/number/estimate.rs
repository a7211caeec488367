//! Products with powers of five in fixed precision, which spare float printing its big integers.

/// The powers that printing an `f64` can ask for.
const LOWEST_POWER: i32 = -310;
const HIGHEST_POWER: i32 = 1074;

/// floor(log2(5^power)), for the powers of the table.
const fn log2_power_of_five(power: i32) -> i32 {
    ((power as i64 * 9_972_605_231) >> 32) as i32
}

/// The leading 125 bits of each power of five.
///
/// Each entry comes from its neighbour and is rounded down, so it is never too large, and too
/// small by less than one part in 2^112.
static POWERS_OF_FIVE: [u128; (HIGHEST_POWER - LOWEST_POWER + 1) as usize] = {
    let mut table = [1u128 << 124; _];
    let mut power = 1;
    while power <= HIGHEST_POWER {
        let index = (power - LOWEST_POWER) as usize;
        let growth = log2_power_of_five(power) - log2_power_of_five(power - 1);
        table[index] = (table[index - 1] * 5) >> growth;
        assert!(table[index].ilog2() == 124);
        power += 1;
    }
    power = -1;
    while power >= LOWEST_POWER {
        let index = (power - LOWEST_POWER) as usize;
        let growth = log2_power_of_five(power + 1) - log2_power_of_five(power);
        table[index] = (table[index + 1] << growth) / 5;
        assert!(table[index].ilog2() == 124);
        power -= 1;
    }
    table
};

/// A number known to lie in `lower..=lower + ERROR`, times `2^exponent`.
pub(super) struct Estimate {
    lower: u128,
    exponent: i32,
}

impl Estimate {
    /// The table's error in a product below 2^125, with room to spare.
    const ERROR: u128 = 1 << 16;

    /// Estimates `factor * 5^power`, for a nonzero factor.
    #[inline]
    pub(super) fn new(factor: u64, power: i32) -> Self {
        let fives = POWERS_OF_FIVE[(power - LOWEST_POWER) as usize];
        let spare_bits = factor.leading_zeros();
        let factor = u128::from(factor << spare_bits);
        Self {
            lower: factor * (fives >> 64) + ((factor * u128::from(fives as u64)) >> 64),
            exponent: log2_power_of_five(power) - 124 + 64 - spare_bits as i32,
        }
    }

    /// The bit length of the number's whole part, if the estimate settles it.
    #[inline]
    pub(super) fn bit_length(&self) -> Option<u32> {
        let top = self.lower.ilog2();
        ((self.lower + Self::ERROR) >> top == 1).then_some((top as i32 + 1 + self.exponent) as u32)
    }

    /// The whole part of the number times `2^twos`, if the estimate settles it and it fits.
    #[inline]
    pub(super) fn floor(&self, twos: i32) -> Option<u64> {
        let shift = u32::try_from(-(self.exponent + twos)).ok()?;
        let whole = self.lower.checked_shr(shift)?;
        u64::try_from(whole).ok().filter(|_| (self.lower + Self::ERROR) >> shift == whole)
    }
}
