use crate::{Options, Problem, Table};
pub struct Reader;
#[derive(Debug, Clone, PartialEq)]
pub enum Progress {
    Partial(f64),
    Done(Box<Table>),
}
impl Reader {
    pub fn new(_bytes: Vec<u8>, _options: Options) -> Result<Reader, Problem> {
        Ok(Reader)
    }
    pub fn advance(&mut self) -> Result<Progress, Problem> {
        Err(Problem::on_line(1, "Files cannot be read yet."))
    }
}
pub fn read(_bytes: Vec<u8>, _options: Options) -> Result<Table, Problem> {
    Err(Problem::new("Files cannot be read yet."))
}
