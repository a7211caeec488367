//! The grammar of Mini, and the tree that it gives.

use std::cell::Cell;

/// A piece of the source and the byte at which it starts.
#[derive(Clone, Copy)]
pub struct Token<'s> {
    pub text: &'s str,
    pub start: usize,
}

pub enum Item<'s> {
    Struct(Token<'s>, Vec<Declaration<'s>>),
    Function(Function<'s>),
}

pub struct Function<'s> {
    pub name: Token<'s>,
    pub parameters: Vec<Declaration<'s>>,
    pub result_type: Option<TypeName<'s>>,
    pub body: Vec<Statement<'s>>,
    pub result: Option<Expression<'s>>,
}

pub type Declaration<'s> = (Token<'s>, TypeName<'s>);

pub enum TypeName<'s> {
    Named(Token<'s>),
    Array(Box<TypeName<'s>>, Token<'s>),
}

pub enum Statement<'s> {
    Declare(Declaration<'s>),
    Define(Token<'s>, Expression<'s>),
    Assign(Expression<'s>, Expression<'s>),
    If(Expression<'s>, Vec<Statement<'s>>, Vec<Statement<'s>>),
    While(Expression<'s>, Vec<Statement<'s>>),
    For(Token<'s>, Expression<'s>, Expression<'s>, Vec<Statement<'s>>),
    Call(Token<'s>, Vec<Expression<'s>>),
}

pub enum Expression<'s> {
    Literal(Token<'s>),
    Call(Token<'s>, Vec<Expression<'s>>),
    /// A variable, or a part of one such as `rows[i].total`.
    Path(Token<'s>, Vec<Step<'s>>),
    Unary(Token<'s>, Box<Expression<'s>>),
    /// Operators of one precedence, which apply from the left.
    Chain(Box<Expression<'s>>, Vec<(Token<'s>, Expression<'s>)>),
}

pub enum Step<'s> {
    Field(Token<'s>),
    Index(Expression<'s>),
}

impl<'s> Expression<'s> {
    /// The token that errors about the expression point to.
    pub fn token(&self) -> Token<'s> {
        match self {
            Self::Literal(token) | Self::Call(token, _) => *token,
            Self::Path(token, _) | Self::Unary(token, _) => *token,
            Self::Chain(_, rest) => rest[rest.len() - 1].0,
        }
    }
}

/// The items of a program, or the byte at which it goes wrong and how.
pub fn parse(source: &str) -> Result<Vec<Item<'_>>, (usize, String)> {
    mini::program(source, &Cell::new(0))
        .map_err(|error| (error.location.offset, format!("expected {}", error.expected)))
}

peg::parser!(grammar mini(depth: &Cell<u32>) for str {
    pub rule program() -> Vec<Item<'input>> = "\u{feff}"? _ items:item()* { items }

    rule item() -> Item<'input>
        = "struct" gap() name:name() "{" _ fields:list(<declaration()>) "}" _
            { Item::Struct(name, fields) }
        / "fn" gap() name:name() "(" _ parameters:list(<declaration()>) ")" _
            result_type:("->" _ ty:type_name() { ty })?
            "{" _ body:statement()* result:("return" gap() e:expression() ";" _ { e })? "}" _
            { Item::Function(Function { name, parameters, result_type, body, result }) }

    rule declaration() -> Declaration<'input> = name:name() ":" _ ty:type_name() { (name, ty) }

    rule type_name() -> TypeName<'input>
        = name:name() { TypeName::Named(name) }
        / "[" _ element:nested(<type_name()>) ";" _ length:number() "]" _
            { TypeName::Array(Box::new(element), length) }

    rule block() -> Vec<Statement<'input>> = "{" _ body:nested(<statement()*>) "}" _ { body }

    rule statement() -> Statement<'input>
        = "var" gap() it:declaration() ";" _ { Statement::Declare(it) }
        / "var" gap() name:name() "=" _ e:expression() ";" _ { Statement::Define(name, e) }
        / "if" gap() test:expression() then:block() otherwise:("else" _ it:block() { it })?
            { Statement::If(test, then, otherwise.unwrap_or_default()) }
        / "while" gap() test:expression() body:block() { Statement::While(test, body) }
        / "for" gap() name:name() "in" gap() from:expression() ".." _ to:expression() body:block()
            { Statement::For(name, from, to, body) }
        / name:name() arguments:arguments() ";" _ { Statement::Call(name, arguments) }
        / place:path() "=" _ e:expression() ";" _ { Statement::Assign(place, e) }

    rule expression() -> Expression<'input> = nested(<chain(<"||">, <conjunction()>)>)
    rule conjunction() -> Expression<'input> = chain(<"&&">, <comparison()>)
    rule comparison() -> Expression<'input> = chain(<"==" / "!=" / "<=" / ">=" / "<" / ">">, <sum()>)
    rule sum() -> Expression<'input> = chain(<"+" / "-">, <product()>)
    rule product() -> Expression<'input> = chain(<"*" / "/" / "%">, <operand()>)

    rule operand() -> Expression<'input>
        = sign:token(<"-" / "!">) e:nested(<operand()>) { Expression::Unary(sign, Box::new(e)) }
        / "(" _ e:expression() ")" _ { e }
        / it:(number() / token(<("true" / "false") !letter()>)) { Expression::Literal(it) }
        / name:name() arguments:arguments() { Expression::Call(name, arguments) }
        / path()

    rule arguments() -> Vec<Expression<'input>> = "(" _ it:list(<expression()>) ")" _ { it }
    rule path() -> Expression<'input> = name:name() steps:step()* { Expression::Path(name, steps) }
    rule step() -> Step<'input>
        = "." !"." _ name:name() { Step::Field(name) }
        / "[" _ index:expression() "]" _ { Step::Index(index) }

    rule chain(operator: rule<()>, operand: rule<Expression<'input>>) -> Expression<'input>
        = first:operand() rest:(sign:token(<operator()>) e:operand() { (sign, e) })*
            { if rest.is_empty() { first } else { Expression::Chain(Box::new(first), rest) } }

    rule list<T>(item: rule<T>) -> Vec<T> = items:item() ** ("," _) ("," _)? { items }

    // The limit keeps the parser and the checker within their stack.
    rule nested<T>(inner: rule<T>) -> T
        = ({? (depth.get() < 64).then(|| depth.set(depth.get() + 1)).ok_or("less nesting") })
            found:inner()? {? depth.set(depth.get() - 1); found.ok_or("more") }

    rule name() -> Token<'input>
        = quiet!{ !(keyword() !letter()) !['0'..='9'] it:token(<$(letter()+)>) { it } }
        / expected!("a name")
    rule number() -> Token<'input> = quiet!{ token(<['0'..='9']+>) } / expected!("a number")
    rule keyword() = "struct" / "fn" / "return" / "var" / "if" / "else" / "while" / "for"
    rule letter() = quiet!{ ['a'..='z' | 'A'..='Z' | '0'..='9' | '_'] }
    rule token<T>(it: rule<T>) -> Token<'input> = start:position!() text:$(it()) _ { Token { text, start } }
    rule gap() = !letter() _
    rule _ = quiet!{ ([' ' | '\t' | '\r' | '\n'] / "//" [^'\n']*)* }
});
