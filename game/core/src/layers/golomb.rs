//! Exponential-Golomb codes, as in H.264: a number near 0 takes few bits. Those of order `k` suit numbers up to
//! about `2^k`. Bits fill each byte from its lowest.

/// No code holds a number of more bits, so a code's half always fits in a word.
const MAX_BITS: u32 = 54;

#[derive(Default)]
pub(super) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    count: u32,
}

impl BitWriter {
    #[inline]
    fn push(&mut self, bits: u64, count: u32) {
        self.pending |= bits << self.count;
        self.count += count;
        while self.count >= 8 {
            self.bytes.push(self.pending as u8);
            (self.pending, self.count) = (self.pending >> 8, self.count - 8);
        }
    }

    /// Requires a value under 2⁵³.
    #[inline]
    pub fn unsigned(&mut self, value: u64, order: u32) {
        let biased = value + (1 << order);
        let bits = biased.ilog2();
        self.push(1 << (bits - order), bits - order + 1);
        self.push(biased ^ 1 << bits, bits);
    }

    /// Zigzag: 0, -1, 1, -2 and so on.
    #[inline]
    pub fn signed(&mut self, value: i64, order: u32) {
        self.unsigned((value << 1 ^ value >> 63) as u64, order);
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.push(0, 7);
        self.bytes
    }
}

pub(super) struct BitReader<'a> {
    bytes: std::slice::Iter<'a, u8>,
    pending: u64,
    count: u32,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes: bytes.iter(), pending: 0, count: 0 }
    }

    #[inline]
    fn refill(&mut self) {
        while self.count <= 56 {
            let Some(byte) = self.bytes.next() else { return };
            self.pending |= u64::from(*byte) << self.count;
            self.count += 8;
        }
    }

    #[inline]
    fn take(&mut self, count: u32) -> Option<u64> {
        self.count = self.count.checked_sub(count)?;
        let bits = self.pending & ((1 << count) - 1);
        self.pending >>= count;
        Some(bits)
    }

    /// `None` at the end, or for a code that is too long.
    #[inline]
    pub fn unsigned(&mut self, order: u32) -> Option<u64> {
        self.refill();
        let bits = Some(self.pending.trailing_zeros() + order).filter(|it| *it <= MAX_BITS)?;
        self.take(bits - order + 1)?;
        self.refill();
        Some((self.take(bits)? | 1 << bits) - (1 << order))
    }

    #[inline]
    pub fn signed(&mut self, order: u32) -> Option<i64> {
        self.unsigned(order).map(|it| (it >> 1) as i64 ^ -((it & 1) as i64))
    }
}
