use postern_policy::{Event, LiveFacts, Outcome, Policy};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::RngSeed,
};
use serde_json::json;

use crate::fixtures::{EVERYTHING, HEAD, event, now, telegram};

/// Whatever the text, it is refused with a place and a way out, or all that can be asked of a policy has an answer.
fn examine(text: &str) {
    match Policy::compile(text) {
        Ok(policy) => {
            policy.doctor(&LiveFacts::default(), now());
            policy.run_tests(now());
        }
        Err(problems) => {
            let lines = text.split(['\n', '\r']).count() + 1;
            assert!(!problems.is_empty());
            assert!(
                problems.iter().all(|problem| (1..=lines).contains(&(problem.line as usize)) && problem.help.is_some())
            );
        }
    }
}

fn noise() -> impl Strategy<Value = String> {
    let marks =
        ["&a ", "*a", "<<: ", "? ", "- ", "!!str ", "|\n", ">-\n", "---\n", "%YAML 1.2\n", "\\ud800", "\r", "é😀"];
    prop_oneof![select(marks.to_vec()).prop_map(str::to_owned), "[\\[\\]{}:,#'\" \n\t*-]{1,4}", "(?s).{0,3}"]
}

fn conditions() -> impl Strategy<Value = String> {
    let leaves = "text dm now tier sender sender.roles rule.members facts call.targets turns_this_hour 0 -1 1.5 1u null \
        9223372036854775807 (-9223372036854775808) '' 'é' b'x' [] {} duration('2562047h') timestamp('9999-12-31T23:59:59Z')";
    let forms = "L+R L-R L*R L/R L%R L<R L==R L&&R L||R !L -L L[R] [L,R] {L:R} dm?L:R size(L) int(L) uint(L) string(L) \
        timestamp(L) duration(L) L.contains(R) L.getHours(R) L.getDayOfYear() L.matches('a') L.all(x,R) L.map(x,R) has(L.id)";
    let leaf = select(leaves.split(' ').collect::<Vec<_>>()).prop_map(str::to_owned);
    leaf.prop_recursive(3, 8, 2, move |inner| {
        (select(forms.split(' ').collect::<Vec<_>>()), inner.clone(), inner)
            .prop_map(|(form, left, right)| format!("({})", form.replace('L', &left).replace('R', &right)))
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn a_damaged_policy_is_read_or_refused(damage in prop::collection::vec((any::<Index>(), 0..12usize, noise()), 1..4)) {
        let mut characters: Vec<_> = EVERYTHING.chars().collect();
        for (at, cut, noise) in damage {
            let at = at.index(characters.len());
            characters.splice(at..characters.len().min(at + cut), noise.chars());
        }
        examine(&characters.into_iter().collect::<String>());
    }

    #[test]
    fn any_text_is_read_or_refused(pieces in prop::collection::vec(noise(), 0..12)) {
        let text = pieces.concat();
        examine(&text);
        prop_assert!(Event::parse(&text).is_err());
    }

    #[test]
    fn no_condition_keeps_an_owner_from_a_command_or_admits_by_failing(condition in conditions()) {
        let hook = format!("{{ when: {}, set: {{ agent: a, members: everyone }} }}", json!(condition));
        let text = format!("{HEAD}{}", telegram(&format!("hooks: {{ chat: [{hook}] }}")));
        examine(&text);
        if let Ok(policy) = Policy::compile(&text) {
            prop_assert_eq!(policy.decide(&event("tg:user:1", "command: access"), now()).outcome, Outcome::Command);
            let ruling = policy.decide(&event("tg:user:3", "text: é"), now());
            prop_assert!(ruling.hook_error.is_none() || ruling.outcome == Outcome::Ignore);
        }
    }
}
