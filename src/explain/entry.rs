//! The sum of products behind one entry of a matrix result.

use super::nonlinear::Mode;
use super::number::agrees;
use super::{Equation, Expr, Format, Letters, Line, Math, Quantity, Relation};

pub struct EntryWorking {
    /// Each product's two factors: the entry takes a row of the first and a column of the second.
    pub factors: Vec<[Math; 2]>,
    pub sum: Line,
    pub result: Line,
}

struct Builder<'a> {
    at: (usize, usize),
    letters: &'a Letters,
    format: Format,
    factors: Vec<[Math; 2]>,
    sum: Option<Math>,
    by_hand: f64,
    exact: bool,
}

impl<'a> Builder<'a> {
    fn of(expr: &Expr, at: (usize, usize), letters: &'a Letters, format: Format) -> Builder<'a> {
        let mut builder = Builder { at, letters, format, factors: Vec::new(), sum: None, by_hand: 0.0, exact: true };
        builder.add(expr, false);
        builder
    }

    fn number(&mut self, value: f64, of: &Expr) -> (Math, f64) {
        let shown = self.format.decimal(value);
        self.exact &= shown.exact;
        let quantity = if let [only] = of.terms()[..] { only.quantity } else { Quantity::Identity };
        let value = shown.value;
        (Math::Number(shown, quantity), value)
    }

    fn push(&mut self, subtract: bool, (math, value): (Math, f64)) {
        self.by_hand += if subtract { -value } else { value };
        self.sum = Some(match self.sum.take() {
            Some(sum) => Math::join(sum, if subtract { '−' } else { '+' }, math),
            None => math,
        });
    }

    fn add(&mut self, expr: &Expr, subtract: bool) {
        let (i, j) = self.at;
        match expr {
            Expr::Sum(pair) | Expr::Difference(pair) => {
                self.add(&pair[0], subtract);
                self.add(&pair[1], subtract != matches!(expr, Expr::Difference(_)));
            }
            Expr::Product(pair) => {
                self.factors.push(pair.each_ref().map(|factor| factor.symbols(self.letters)));
                let [left, right] = pair.each_ref().map(|factor| factor.value(&|value| value));
                for k in 0..left.ncols() {
                    let (a, b) = (self.number(left[(i, k)], &pair[0]), self.number(right[(k, j)], &pair[1]));
                    self.push(subtract, (Math::times(a.0, b.0), a.1 * b.1));
                }
            }
            Expr::Applied(applied) => {
                let (own, (plain, value)) =
                    (Mode::Entry(self.at, self.format), self.number(applied.value[self.at], expr));
                let written = applied.written(self.letters, own);
                self.exact &= written.is_none();
                self.push(subtract, (written.unwrap_or(plain), value));
            }
            _ => {
                let number = self.number(expr.value(&|value| value)[(i, j)], expr);
                self.push(subtract, number);
            }
        }
    }
}

impl Expr {
    pub(super) fn entry_sum(&self, at: (usize, usize), letters: &Letters, format: Format) -> Option<Math> {
        Builder::of(self, at, letters, format).sum
    }
}

impl Equation {
    /// None outside the result, or when there is no arithmetic to show.
    pub fn entry(&self, at: (usize, usize), letters: &Letters, format: Format) -> Option<EntryWorking> {
        let result = format.decimal(*self.result.value.get(at).filter(|_| self.has_working())?);
        let builder = Builder::of(&self.formula, at, letters, format);
        let relation = Relation::given(result.exact && agrees(builder.by_hand, result.value));
        Some(EntryWorking {
            factors: builder.factors,
            sum: Line {
                relation: Relation::given(builder.exact),
                math: builder.sum.filter(|_| builder.by_hand.is_finite())?,
            },
            result: Line { relation, math: Math::Number(result, self.result.quantity) },
        })
    }
}
