//! Seeded random numbers. A link stores only the seed, so these must never change: that is why the distributions are
//! spelt out, with `libm`'s functions, which give the same bits on every machine.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

pub struct Draws(Pcg32);

impl Draws {
    /// The seed is scrambled first, since streams that start from the same state run alike for a while.
    pub fn new(seed: u32, stream: u64) -> Draws {
        Draws(Pcg32::new(Pcg32::new(seed.into(), stream).next_u64(), stream))
    }

    /// Strictly between 0 and 1.
    pub fn uniform(&mut self) -> f64 {
        (f64::from(self.0.next_u32()) + 0.5) / 4_294_967_296.0
    }

    /// Marsaglia's polar method.
    pub fn gaussian(&mut self) -> f64 {
        loop {
            let [u, v] = [(); 2].map(|()| 2.0 * self.uniform() - 1.0);
            let square = u * u + v * v;
            if square < 1.0 {
                return u * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }
}
