#![cfg(test)]

mod edit;
