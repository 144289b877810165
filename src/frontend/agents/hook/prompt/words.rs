//! Tells the words of a prompt that are about the project from those that only steer the agent.

use std::collections::{BTreeMap, BTreeSet};

use proagent_code::search::words::{each_word, is_filler};

/// Projects have these words too, but a prompt that uses them is seldom about that code.
const CHORES: &str = "\
actually add after again agree agreed ahead all already alright always amend another answer \
answers any anything anyway apply approach approve approved ask awesome back bad before best \
better both branch bug build bump cancel carry change changed changelog changes check checks ci \
clean cleanup code comment comments commit commits continue cool correct create created d debug delete \
deploy didn diff different docs doing done easier edit else enough error errors everything \
exactly explain fail failed failing fails failure failures file files find fine finish first fix \
fixed format full get git give go going good got great happened hello help hey hi hmm idea \
instead instructions isn issue keep know last later left let lgtm lint linter ll log look looks \
main make master maybe merge message mind more much need needs never new next nice no nope \
nothing now off ok okay once one only open option other out output over pass passed passes \
passing perfect plan pr previous proceed pull push quick re read ready really rebase redo \
refactor remove repeat request rerun rest result results retry revert review right run running \
runs said same say second see short shorter show simpler simplify skip something sorry sounds \
squash start stash status step steps still stop stuff suite summarise summarize summary sure take temporary \
tell test tests thank thing things third through tidy time today too try two understand undo \
until up update use wait want way well went without work worked working works write wrong yeah \
yep yes yet";

pub fn is_chore(word: &str) -> bool {
    CHORES.split(' ').any(|chore| chore.eq_ignore_ascii_case(word))
}

/// Whether a prompt is an order about the work around the code, such as "commit this on the payment
/// branch". Its other words then say what to call something, and not what the code does.
pub fn is_errand(text: &str) -> bool {
    const ORDERS: &str = "amend bump checkout cherry commit deploy format install lint push rebase rerun revert \
                          run squash stash tag undo";
    const THINGS: &str = "branch changelog commit commits pr readme upstream origin";
    /// Any of these makes it a report or a question, as in "push fails for a large file".
    const TROUBLE: &str = "broken cannot crash crashes doesn error exception fail failed failing fails hangs \
                           how incorrect isn missing not slow throws when why wrong";
    const MAX_WORDS: usize = 25;
    let is_among = |list: &str, word: &str| list.split(' ').any(|it| it.eq_ignore_ascii_case(word));
    let mut words = Vec::new();
    each_word(text, |word| words.push(word));
    let has = |words: &[&str], list| words.iter().any(|word| is_among(list, word));
    let steers = |word: &&&str| is_filler(word) || is_chore(word) || is_among(ORDERS, word);
    let opening = &words[..words.iter().take_while(steers).count()];
    let is_mostly_chores =
        words.iter().filter(|it| is_chore(it)).count() > subject_words(text).len();
    words.len() <= MAX_WORDS
        && !has(&words, TROUBLE)
        && (has(opening, ORDERS) || has(opening, THINGS) || is_mostly_chores && has(&words, THINGS))
}

/// The words of `text` that are neither filler nor chores, each once whatever its case.
pub fn subject_words(text: &str) -> BTreeSet<String> {
    let mut words = BTreeMap::new();
    each_word(text, |word| {
        if !is_filler(word) && !is_chore(word) && word.contains(char::is_alphabetic) {
            words.entry(word.to_lowercase()).or_insert_with(|| word.to_owned());
        }
    });
    words.into_values().collect()
}
