//! The errors and notes that the pages show beside the library's.

guzhi::messages! {
    // The notes of `guzhi analyse`
    rule_assumed(rule) "the rule is assumed to be {rule}; --rule sets another",
    rule_suggested(rule) "the rule is assumed to be {rule}, as the file suggests; --rule sets another",
    opening_dealt(moves) "the opening is taken as dealt up to move {moves}; --from sets another start",
    first_variation(count) "this is the first of {count} variations; --variation takes another",

    // The page's errors
    damaged_work() "the saved work is damaged",
    later_work(version) "the work was saved in version {version}, by a later release",
    unfinished_proof() "it is an unfinished proof, which `guzhi prove` can go on with",
    outside_proof() "the proof does not reach this position",
    bad_request(detail) "the page asked for something that is not understood: {detail}",
}
