//! The language: integer functions, written as S-expressions.

use std::iter::Peekable;

#[derive(Debug)]
pub enum Expr {
    Number(i64),
    Name(String),
    List(Vec<Expr>),
}

pub fn parse(source: &str) -> Result<Vec<Expr>, String> {
    let code =
        source.lines().filter_map(|line| line.split(';').next()).collect::<Vec<_>>().join(" ");
    let spaced = code.replace('(', " ( ").replace(')', " ) ");
    let mut tokens = spaced.split_whitespace().peekable();
    let mut program = Vec::new();
    while tokens.peek().is_some() {
        program.push(expr(&mut tokens)?);
    }
    Ok(program)
}

fn expr<'s>(tokens: &mut Peekable<impl Iterator<Item = &'s str>>) -> Result<Expr, String> {
    match tokens.next().ok_or("a `)` is missing")? {
        ")" => Err("a `)` has no `(`".into()),
        "(" => {
            let mut items = Vec::new();
            while tokens.next_if_eq(&")").is_none() {
                items.push(expr(tokens)?);
            }
            Ok(Expr::List(items))
        }
        word => Ok(word.parse().map_or_else(|_| Expr::Name(word.into()), Expr::Number)),
    }
}
