//! What a card or a page holds. It is data alone. The doc comments are what a model reads.

use postern_policy::Id;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A card lives in its message, and a page on the server.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Content {
    Card { pages: Vec<String>, buttons: Vec<CardButton> },
    Page { blocks: Vec<Block> },
}

/// A button. Without `send`, a press comes to you as a message from whoever pressed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct CardButton {
    pub label: String,
    /// What that message says besides the label.
    pub value: Option<String>,
    /// Markdown that a press posts, if whoever pressed may have it sent.
    pub send: Option<String>,
    /// Where `send` posts: a channel or topic of this server or group. Here if left out.
    pub channel: Option<Id>,
}

/// One part of a page. All text is plain: neither Markdown nor HTML is read.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "type", rename_all = "snake_case", deny_unknown_fields)]
pub enum Block {
    Text { title: Option<String>, text: String },
    Table(Table),
    Chart(Chart),
    Form(Form),
}

/// Rows with a cell for each column.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

/// A text or a number.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a cell is a text or a number")]
pub enum Cell {
    Text(String),
    Number(serde_json::Number),
}

/// One to four series, each with a value for each label.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Chart {
    pub title: String,
    pub kind: ChartKind,
    pub labels: Vec<String>,
    pub series: Vec<Series>,
}

/// Bars compare things, and lines show change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ChartKind {
    Bar,
    Line,
}

/// The values of one line, or of one colour of bars.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Series {
    pub name: String,
    pub values: Vec<f64>,
}

/// A form. Without `send`, its entries come to you as a message from whoever filled it in.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Form {
    pub title: String,
    pub fields: Vec<Field>,
    /// The label of its button.
    pub submit: Option<String>,
    /// Post the entries instead, if whoever filled it in may have a message sent.
    #[serde(default)]
    pub send: bool,
    /// Where `send` posts: a channel or topic of this server or group. Here if left out.
    pub channel: Option<Id>,
}

/// One entry of a form.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Field {
    pub label: String,
    #[serde(default)]
    pub kind: FieldKind,
    /// What a `choice` offers.
    #[serde(default)]
    pub options: Vec<String>,
    #[serde(default)]
    pub required: bool,
}

/// What a field takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FieldKind {
    #[default]
    Line,
    Paragraph,
    Number,
    Choice,
    Checkbox,
}

impl Content {
    /// The channels that its buttons and forms post in; `None` for its own place.
    pub fn destinations(&self) -> Vec<Option<Id>> {
        match self {
            Self::Card { buttons, .. } => buttons.iter().filter(|it| it.send.is_some()).map(|it| it.channel).collect(),
            Self::Page { blocks } => {
                let forms = blocks.iter().filter_map(|it| if let Block::Form(form) = it { Some(form) } else { None });
                forms.filter(|form| form.send).map(|form| form.channel).collect()
            }
        }
    }
}

impl std::fmt::Display for Cell {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Text(text) => text.fmt(f),
            Self::Number(number) => number.fmt(f),
        }
    }
}

impl Chart {
    /// Its values, for whoever can't see it.
    pub fn table(&self) -> Table {
        let row = |(index, label): (usize, &String)| {
            let values = self.series.iter().filter_map(|series| figure(*series.values.get(index)?).parse().ok());
            [Cell::Text(label.clone())].into_iter().chain(values.map(Cell::Number)).collect()
        };
        let names = self.series.iter().map(|series| series.name.clone());
        Table {
            title: self.title.clone(),
            columns: ["Label".to_owned()].into_iter().chain(names).collect(),
            rows: self.labels.iter().enumerate().map(row).collect(),
        }
    }
}

/// A number to twelve digits, which leaves out the noise of binary fractions.
pub fn figure(value: f64) -> String {
    (format!("{value:.11e}").parse().unwrap_or(value) + 0.0).to_string()
}
