//! What a backup's file holds.

use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Write},
};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use serde_json::{Map, Value};

#[derive(Debug, Default, PartialEq)]
pub struct Table {
    pub counter: Option<i64>,
    pub rows: Vec<Map<String, Value>>,
}

pub fn text(file: &str) -> String {
    let mut text = String::new();
    GzDecoder::new(File::open(file).unwrap()).read_to_string(&mut text).unwrap();
    text
}

pub fn write(file: &str, text: &str) {
    let mut packed = GzEncoder::new(Vec::new(), Compression::fast());
    packed.write_all(text.as_bytes()).unwrap();
    fs::write(file, packed.finish().unwrap()).unwrap();
}

/// Each table, with its rows in an order that no database has a say in.
pub fn tables(file: &str) -> BTreeMap<String, Table> {
    let (mut tables, mut name, mut columns) = (BTreeMap::<String, Table>::new(), String::new(), Vec::<String>::new());
    for line in text(file).lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        if let Some(table) = line.get("table") {
            name = table["name"].as_str().unwrap().to_owned();
            columns = serde_json::from_value(table["columns"].clone()).unwrap();
            tables.insert(name.clone(), Table { counter: table["counter"].as_i64(), rows: Vec::new() });
        } else if let Some(cells) = line["row"].as_array() {
            tables.get_mut(&name).unwrap().rows.push(columns.iter().cloned().zip(cells.iter().cloned()).collect());
        }
    }
    for table in tables.values_mut() {
        table.rows.sort_by_cached_key(|row| format!("{row:?}"));
    }
    tables
}
