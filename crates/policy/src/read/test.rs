//! A policy's own tests.

use super::Reader;
use crate::{
    Keyword, Outcome, Reason, Tier, Verdict,
    document::{Expectation, Test},
    yaml::Node,
};

type ReadWord = fn(&mut Reader, &Node, &str) -> Option<String>;

impl Reader {
    pub(super) fn test(&mut self, node: &Node) -> Option<Test> {
        let fields = self.fields(node, "a test", &["name", "event", "expect"])?;
        let name = self.required(fields, "name", "WHAT IT SHOWS").and_then(|node| self.text(node));
        let event =
            self.required(fields, "event", "{ bot: NAME, sender: { id: ID } }").and_then(|node| self.event(node));
        let expect = self.required(fields, "expect", "{ outcome: answer }").and_then(|node| self.expectation(node));
        Some(Test { name: name?, event: event?, expect: expect? })
    }

    fn expectation(&mut self, node: &Node) -> Option<Expectation> {
        let readers: [(&str, ReadWord); 5] = [
            ("outcome", Self::word::<Outcome>),
            ("reason", Self::word::<Reason>),
            ("tier", Self::word::<Tier>),
            ("agent", |reader, node, _| reader.agent_choice(node)?.0),
            ("call", Self::word::<Verdict>),
        ];
        let fields = self.fields(node, "`expect`", &readers.map(|(key, _)| key))?;
        if node.entries().is_none_or(<[_]>::is_empty) {
            return self.refuse(
                node,
                "this test expects nothing",
                "add an `outcome`, `reason`, `tier`, `agent` or `call`",
            );
        }
        let given = readers.into_iter().filter(|(key, _)| fields.get(key).is_some());
        Some(given.map(|(key, read)| (key, fields.given(key).and_then(|node| read(self, node, key)))).collect())
    }

    fn word<K: Keyword>(&mut self, node: &Node, what: &str) -> Option<String> {
        self.keyword::<K>(node, what).map(|value| value.word().to_owned())
    }
}
