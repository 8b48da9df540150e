//! A product of many positive numbers, for the likelihood. A logarithm is slow, so one is taken only when the product
//! is about to leave the range of a double.

#[derive(Clone, Copy)]
pub struct Product {
    factor: f64,
    /// The logarithm of the rest.
    log: f64,
}

impl Product {
    pub const ONE: Product = Product { factor: 1.0, log: 0.0 };

    #[inline(always)]
    pub fn multiply(&mut self, value: f64) {
        let factor = self.factor * value;
        *self = if (1e-280..1e280).contains(&factor) { Product { factor, ..*self } } else { self.folded(value) };
    }

    #[inline(always)]
    pub fn multiply_by_power(&mut self, base: Product, power: usize) {
        if power == 1 {
            self.log += base.log;
            self.multiply(base.factor);
        } else {
            self.log += power as f64 * base.ln();
        }
    }

    #[cold]
    #[inline(never)]
    fn folded(self, value: f64) -> Product {
        Product { factor: 1.0, log: self.ln() + value.ln() }
    }

    pub fn ln(self) -> f64 {
        self.log + self.factor.ln()
    }
}
