//! A calculation in words, for a screen reader.

use super::{Card, Context, Form, Math, Relation, Shown};

/// A larger matrix is named, and left to be read from its table.
const SPOKEN_ENTRIES: usize = 6;

impl Shown {
    fn speech(&self) -> String {
        let size = match &self.form {
            Form::Decimal(digits) => digits.clone(),
            Form::Scientific(digits, exponent) => {
                format!("{digits} times ten to the {exponent}").replace('-', "minus ")
            }
            Form::Fraction(above, below) => format!("{above}/{below}"),
            Form::Infinite => "infinity".into(),
            Form::Unknown => "unknown".into(),
        };
        if self.value < 0.0 { format!("minus {size}") } else { size }
    }
}

impl Math {
    pub fn speech(&self) -> String {
        let grouped =
            |math: &Math| if let Math::Row(_) = math { format!("({})", math.speech()) } else { math.speech() };
        match self {
            Math::Symbol(symbol) => symbol.quantity.name().into(),
            Math::Number(shown, _) => shown.speech(),
            Math::Matrix(numbers) if numbers.shape.0 * numbers.shape.1 > SPOKEN_ENTRIES => {
                format!("a {} by {} matrix", numbers.shape.0, numbers.shape.1)
            }
            Math::Matrix(numbers) => numbers.cells.iter().flatten().map(Shown::speech).collect::<Vec<_>>().join(", "),
            Math::Operator('+') => " plus ".into(),
            Math::Operator('−') => " minus ".into(),
            Math::Operator(_) => " times ".into(),
            Math::Row(items) => items.iter().map(Math::speech).collect(),
            Math::Bracketed(inner) => format!("({})", inner.speech()),
            Math::Fraction(pair) => format!("{} divided by {}", grouped(&pair[0]), grouped(&pair[1])),
            Math::Power(base, "2") => base.speech() + " squared",
            Math::Power(base, "T") => base.speech() + " transposed",
            Math::Power(base, _) => format!("the inverse of {}", base.speech()),
            Math::Typeset(_) if cfg!(feature = "stepping-only") => String::new(),
            Math::Typeset(piece) => piece.speech(),
        }
    }
}

impl Card {
    /// With plain numbers the working is read out; with matrices, the formula.
    pub fn speech(&self, context: &Context) -> String {
        let (letters, format) = (&context.letters, context.format);
        let mut words = format!("{}. ", self.calculation.title());
        for equation in &self.equations {
            words += &crate::words::capitalised(equation.result.quantity.name());
            let working = equation.in_numbers(letters, format).filter(|_| context.scalar);
            let lines = [working.unwrap_or_else(|| equation.in_symbols(letters))]
                .into_iter()
                .chain(equation.results(letters, format).pop());
            for (line, lead) in lines.zip([" is ", ", which is "]) {
                words += &format!(
                    "{lead}{}{}",
                    if line.relation == Relation::About { "about " } else { "" },
                    line.math.speech()
                );
            }
            words += ". ";
        }
        words + &self.sentence
    }
}
