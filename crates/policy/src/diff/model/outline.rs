//! What can be seen of a CEL expression without running it.

use cel::{
    IdedExpr,
    common::ast::{CallExpr, EntryExpr, Expr, LiteralValue, operators},
};

use super::sample::matching_text;
use crate::condition::literal_text;

/// Whether these fail depends on their operands' types alone.
const TOTAL_FUNCTIONS: &[&str] = &[
    operators::EQUALS,
    operators::NOT_EQUALS,
    operators::LESS,
    operators::LESS_EQUALS,
    operators::GREATER,
    operators::GREATER_EQUALS,
    operators::IN,
    "size",
    "contains",
    "startsWith",
    "endsWith",
    "matches",
];

/// An expression's shape, and the things in it.
#[derive(Default)]
pub struct Outline {
    /// The same for two expressions just if they differ in no more than spacing and quoting.
    pub shape: String,
    pub reads: Vec<String>,
    pub words: Vec<String>,
    pub numbers: Vec<i64>,
    /// It may fail on one event though it works on another.
    pub is_fragile: bool,
}

impl Outline {
    pub fn of(expression: &IdedExpr) -> Self {
        let mut outline = Self::default();
        outline.walk(expression);
        outline
    }

    /// Whether it reads nothing but `roots` and their fields.
    pub fn reads_only(&self, roots: &[&str]) -> bool {
        self.reads.iter().all(|path| path.split('.').next().is_some_and(|root| roots.contains(&root)))
    }

    /// The fields of `rule` that it reads; an empty name stands for all.
    pub fn rule_fields(&self) -> impl Iterator<Item = &str> {
        self.reads.iter().filter_map(|path| if path == "rule" { Some("") } else { path.strip_prefix("rule.") })
    }

    fn walk(&mut self, expression: &IdedExpr) {
        if let Some(path) = path(expression) {
            self.shape.push_str(&path);
            self.is_fragile |= path.starts_with("facts.");
            return self.reads.push(path);
        }
        match &expression.expr {
            Expr::Literal(value) => {
                self.shape.push_str(&format!("{value:?}"));
                self.words.extend(literal_text(expression).map(str::to_owned));
                self.numbers.extend(number(expression));
            }
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.group("list", &list.elements),
            Expr::Select(select) => {
                self.is_fragile = true;
                self.group(&format!("select {} {}", select.field, select.test), [&*select.operand]);
            }
            Expr::Comprehension(it) => {
                self.is_fragile = true;
                let name = format!("loop {} {:?} {}", it.iter_var, it.iter_var2, it.accu_var);
                self.group(&name, [&it.iter_range, &it.accu_init, &it.loop_cond, &it.loop_step, &it.result]);
            }
            Expr::Map(map) => {
                self.is_fragile = true;
                let entries = map.entries.iter().flat_map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(entry) => vec![&entry.key, &entry.value],
                    EntryExpr::StructField(field) => vec![&field.value],
                });
                self.group("map", entries);
            }
            // A name has a path, and no valid condition holds the other two.
            Expr::Ident(_) | Expr::Struct(_) | Expr::Unspecified => {}
        }
    }

    fn call(&mut self, call: &CallExpr) {
        let name = call.func_name.as_str();
        let has_fixed_arguments = call.args.iter().all(|argument| matches!(argument.expr, Expr::Literal(_)));
        let is_about_time = name.starts_with("get") || matches!(name, "timestamp" | "duration");
        self.is_fragile |= !(TOTAL_FUNCTIONS.contains(&name) || is_about_time && has_fixed_arguments);
        if name == "matches" {
            self.words.extend(call.args.last().and_then(literal_text).and_then(matching_text));
        }
        self.group(&format!("{name} {}", call.target.is_some()), call.target.as_deref().into_iter().chain(&call.args));
    }

    fn group<'e>(&mut self, name: &str, parts: impl IntoIterator<Item = &'e IdedExpr>) {
        self.shape.push_str(&format!("({name}"));
        for part in parts {
            self.shape.push(' ');
            self.walk(part);
        }
        self.shape.push(')');
    }
}

/// The variable that `expression` is, such as `chat.name`.
pub fn path(expression: &IdedExpr) -> Option<String> {
    match &expression.expr {
        Expr::Ident(name) => Some(name.clone()),
        Expr::Select(select) if !select.test => match &select.operand.expr {
            Expr::Ident(root) => Some(format!("{root}.{}", select.field)),
            _ => None,
        },
        _ => None,
    }
}

pub fn number(expression: &IdedExpr) -> Option<i64> {
    match &expression.expr {
        Expr::Literal(LiteralValue::Int(number)) => Some(*number.inner()),
        _ => None,
    }
}
