// An op in MLIR's generic form: "name"(operands) <{properties}> (regions) {attributes} : type
#include "text/parse.h"

static bool parse_operand_list(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    if (!scanner_expect(scanner, "(")) {
        return false;
    }
    for (bool more = *scanner->at != ')'; more; more = scanner_accept(scanner, ",")) {
        if (!parse_operand(parser, statement, IR_ROLE_NONE)) {
            return false;
        }
    }
    return scanner_expect(scanner, ")");
}

static bool parse_regions(struct parser *parser, struct statement *statement) {
    do {
        if (!parse_region(parser, statement)) {
            return false;
        }
    } while (scanner_accept(&parser->scanner, ","));
    return scanner_expect(&parser->scanner, ")");
}

static bool parse_signature(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    struct ir_draft *draft = &statement->draft;
    bool ok = scanner_expect(scanner, ": (");
    for (int i = 0; ok && i < draft->operand_count; i++) {
        ok = scanner_expect(scanner, i ? "," : "") && parse_type_of(parser, draft->operands[i]);
    }
    if (!ok || !scanner_expect(scanner, ") ->")) {
        return false;
    }
    // A constant's value has already given it a result.
    draft->result_count = 0;
    if (scanner_accept(scanner, "(")) {
        return (*scanner->at == ')' || parse_result_types(parser, statement)) &&
               scanner_expect(scanner, ")");
    }
    return parse_result_types(parser, statement);
}

bool parse_assign_roles(struct parser *parser, struct statement *statement) {
    struct ir_draft *draft = &statement->draft;
    const struct ir_op_info *info = &ir_op_table[draft->opcode];
    const struct parsed_numbers *segments = &statement->segments;
    int next = 0;
    bool fits = true;
    for (int r = 0; fits && info->roles[r]; r++) {
        int64_t size = ir_implied_segments(draft->opcode, draft->operand_count).sizes[r];
        if (segments->count) {
            size = r < segments->count ? segments->items[r] : -1;
        }
        fits = size >= 0 && size <= draft->operand_count - next;
        for (int i = 0; fits && i < size; i++) {
            draft->roles[next++] = (uint8_t)info->roles[r];
        }
    }
    return (fits && next == draft->operand_count) ||
           scanner_fail(&parser->scanner, statement->at, "'%s' cannot take these %d operands",
                        info->mnemonic, draft->operand_count);
}

bool parse_generic(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    return parse_operand_list(parser, statement) &&
           (!scanner_accept(scanner, "<") ||
            (parse_dictionary(parser, statement) && scanner_expect(scanner, ">"))) &&
           (!scanner_accept(scanner, "(") || parse_regions(parser, statement)) &&
           (*scanner->at != '{' || parse_dictionary(parser, statement)) &&
           parse_signature(parser, statement) && parse_assign_roles(parser, statement);
}
