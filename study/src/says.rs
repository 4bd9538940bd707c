//! All that this crate's errors and notes say.

guzhi::messages! {
    // Where an error arose
    located(; place, cause) "{place}: {cause}",
    within(; outer, inner) "{outer}, {inner}",
    with_note(; cause, note) "{cause} ({note})",
    game(number) "game {number}",
    line(number) "line {number}",
    byte(offset) "byte {offset}",
    format_renlib() "RenLib library",
    format_pos() "binary .pos",
    format_text(name) "{name} text",
    format_bdt() ".bdt database",
    format_list() "list of positions",

    // Files and their formats
    empty() "it is empty",
    no_record() "it is no game record in a format that Guzhi reads",
    with_detail(; cause, detail) "{cause}; {detail}",
    as_list(; cause) "as a list of positions, {cause}",
    expects_sgf() "SGF starts with `(;`",
    expects_psq() "a .psq file starts with a header such as `Piskvorky 15x15`",
    expects_library() "a RenLib library starts with RenLib's header",
    expects_pos() "a binary .pos has the number of its moves, and then a byte for each",
    expects_rec() "a .rec file has two names, and then moves such as 7,7,0",
    expects_sav() "a .sav file has the height, the width and the number of moves, and then moves such as `7 7`",
    expects_rif() "a .rif file is XML whose root is <database>",
    expects_playok() "PlayOK's gomoku has a tag such as [GameType \"61,15\"]",
    bad_gzip(detail) "its gzip cannot be unpacked: {detail}",
    unpacks_too_large(megabytes) "unpacked, it is over the limit of {megabytes} MB",
    too_few_games(count) "there are only {count} games",
    other_size(size, wanted) "its board is {size}, not {wanted}",
    size_advice() "--size sets another",

    // Encodings
    undecodable(encoding)
        "some bytes are not {encoding} text; --encoding names another, such as utf-8, gbk, big5, shift_jis, \
        windows-1251 or utf-16le",
    may_be_garbled() "names and comments may be garbled",
    unknown_encoding(encoding) "its encoding, {encoding}, is not known; --encoding names one",
    may_be_utf8(encoding) "CA names {encoding}, but the text may be UTF-8; --encoding utf-8 reads it as that",

    // Moves
    move_off_board(number, size) "move {number} is off the {size} board",
    move_on_stone(number, cell) "move {number} is on {cell}, which is occupied",
    bad_typed_move(number, text) "move {number} is not a letter and a row number, such as h8, but {text}",
    misplaced_number(number, moves) "the number {number} stands after {moves} moves",
    variation_dropped(; cause) "{cause}; the rest of that variation is left out",
    variations_dropped(others; cause) "{cause}; the rest of that variation is left out, and so are {others} more",
    too_few_moves(count) "the game has only {count} moves",
    moves_after_end(rule, number) "under {rule} the game ends at move {number}, yet more moves follow",
    refused_move(number, cell; cause) "move {number} on {cell}: {cause}",

    // Lists
    label_is_name() "what stands beside the moves is taken as their name",
    several_quoted() "there are several quoted positions; put each on its own line",
    line_is_title(number) "line {number} holds no moves, and is taken as a title",
    may_be_one_game()
        "each line is taken as a position of its own; if they are one game, put it on one line or number its moves",
    bad_offsets() "expected moves such as h8i9, or offsets such as 0,0, 1,-1",
    odd_offsets(count) "offsets come in pairs, but there are {count} numbers",

    // SGF
    no_sgf_game() "expected an SGF game, which starts with `(;`",
    outside_game() "this stands outside any game, after a `)` too many",
    ends_in_game() "the text ends inside a game, as a `)` is missing",
    out_of_place(sign) "{sign} is out of place",
    no_value(name) "{name} has no value",
    unclosed_value() "a `[` is never closed",
    bad_sgf_move(number, text) "move {number} is {text}, and not two letters",
    bad_set_up(name, text) "{name} has {text}, which is no cell of the board",
    too_many_set_up(most) "it sets up over {most} stones",
    bad_turn() "PL is neither B nor W, and is left out",
    moves_twice(colour, first, second) "{colour} has moves {first} and {second}",
    turn_assumed() "the file does not say who is to move, so black is assumed",
    size_assumed() "the file does not state its size, so 15x15 is assumed",
    may_be_go() "it has komi or a rule of Go, so it may not be five in a row at all",
    rule_not_understood(text) "its rule, {text}, is not understood",
    old_sgf() "this is SGF as Guzhi 0.1.0 wrote it, so `aa` is read as a1",
    bad_opening(name; cause) "its {name} is wrong: {cause}",
    other_opening(name) "its {name} has other stones than its moves",

    // RenLib
    no_library_header() "it does not start with RenLib's header of 20 bytes",
    ends_in_node() "the file ends inside a node",
    ends_in_variation() "the library ends in the middle of a variation, so it may be cut short",
    rest_left_out() "the tree ends here, and the rest of the file is left out",
    library_size(size) "a RenLib library is for 15x15, not {size}",
    library_set_up() "a RenLib library has no set-up stones, and its colours alternate from black",
    unencodable(encoding, start) "{encoding} lacks a character of the text that starts {start}",

    // Piskvork and Yixin
    bad_psq_header(; cause) "expected a header like `Piskvorky 15x15`: {cause}",
    later_psq_line(version, name) "this release reads only version {version} of the line `{name}`",
    not_understood(text) "{text} is not understood",
    rec_size_assumed() "a .rec file does not store its size, so 20x20 is assumed",
    taken_as_continuous() "play goes on after a five, so this is taken as a continuous game",
    bad_psq_move() "expected a move such as 8,8,0",
    last_move_left_out() "the last move is on an occupied cell, and is left out",
    bad_sav_header() "expected the height, the width and the number of moves, each on its own line",
    bad_sav_move() "expected a row and a column, such as `7 7`",
    wrong_move_count(announced, count) "it announces {announced} moves, but {count} follow",
    psq_too_plain() ".psq holds only moves in turn, and this game has passes or set-up stones; SGF holds all",

    // Other databases
    unclosed_c5() "the game does not end in `}`",
    bad_c5_move(number, text) "move {number} is {text}, and not such as B(H,8)",
    no_xml_game() "there is no <game> with a <move> in it",
    no_such_game() "there is no such game",
    unclosed_xml() "the file ends before its elements do",
    bad_xml(detail) "{detail}",
    unclosed_bdt() "the line does not end in `]`",
    bdt_field_count(count) "expected 7 fields between the brackets, but there are {count}",
    bad_bdt_offer() "the rejected fifth move is not two hex digits",
    bad_bdt_moves() "the moves are not pairs of hex digits",
    bad_tag() "expected a tag such as [Black \"name\"]",
    no_game_type() "it has no tag such as [GameType \"61,15\"], so it is not PlayOK's gomoku",

    // Links
    later_link(version) "this release reads only version {version} of Guzhi's links",
    bad_link_field(name; cause) "the link's {name} is wrong: {cause}",
    bad_link_stone(cell, size) "the link's stone on {cell} is set twice, or is outside {size}",
    bad_link_moves() "the link's moves are not pairs of hex digits",
    link_without_moves() "this link holds no moves; save the game from its page, and open that file",
    link_to_other_game() "this PlayOK link is not to a game of gomoku",
    link_with_number() "this link holds only the number of a game; save its text, and open that file",
    renjunet_link() "a renju.net link holds no moves; type them, or open RenjuNet's .rif file",
    unknown_site() "only the links of Guzhi, gomocalc, renjuportal and PlayOK hold moves that can be read",
    bad_base64(detail) "the link's game is not Base64: {detail}",
    in_linked_game(; cause) "in the link's game, {cause}",

    // Analysis
    no_memory() "memory ran out",
    search_failed(detail) "{detail}",
    no_legal_move() "no legal move is left",
    move_is_foul(cell) "{cell} is a foul",
    colours_out_of_turn() "under an opening rule the colours alternate from black",
    nothing_to_decide(stones, opening) "after {stones} stones, {opening} has nothing left to decide",
    continuous_book() "a book cannot hold a continuous game",
    unfit_for_book() "a book cannot hold this position",
    proof_too_large(depth, most) "to depth {depth} the tree has over {most} nodes",
    dead_cells() "a record has no place for the dead cells of a continuous game",
}
