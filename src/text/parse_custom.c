// An op in its own syntax, piece by piece.
#include "text/parse.h"
#include "text/syntax.h"

static bool is_blank(const char *text) {
    return !text[strspn(text, " ")];
}

// The first operand of that role, or a null value.
static MlirValue operand_of(const struct ir_draft *draft, enum ir_role role) {
    for (int i = 0; i < draft->operand_count; i++) {
        if (draft->roles[i] == role) {
            return draft->operands[i];
        }
    }
    return (MlirValue){NULL};
}

static bool parse_operands(struct parser *parser, struct statement *statement, enum ir_role role) {
    do {
        if (!parse_operand(parser, statement, role)) {
            return false;
        }
    } while (ir_role_is_variadic(role) && scanner_accept(&parser->scanner, ","));
    return true;
}

// Whether a comma and the type of a token are next.
static bool sees_token_type(struct parser *parser) {
    const char *start = parser->scanner.at;
    const struct ir_type *type = scanner_accept(&parser->scanner, ",") ? parse_type(parser) : NULL;
    scanner_seek(&parser->scanner, start);
    return type && type->kind == IR_TYPE_TOKEN;
}

static bool parse_types(struct parser *parser, const struct ir_draft *draft,
                        const struct piece *piece) {
    struct scanner *scanner = &parser->scanner;
    const char *start = scanner->at;
    for (int i = 0, seen = 0; i < draft->operand_count; i++) {
        if (draft->roles[i] != piece->subject) {
            continue;
        }
        bool may_share = piece->kind == PIECE_ONE_TYPE;
        if (seen++ && ((may_share && sees_token_type(parser)) || !scanner_accept(scanner, ","))) {
            if (!may_share) {
                return scanner_expected(scanner, "',' and the next operand's type");
            }
            scanner_seek(scanner, start);
        }
        start = scanner->at;
        if (!parse_type_of(parser, draft->operands[i])) {
            return false;
        }
    }
    return true;
}

static bool parse_extents(struct parser *parser, struct statement *statement, enum ir_role role) {
    struct scanner *scanner = &parser->scanner;
    struct parsed_numbers *extents = role == IR_SIZES ? &statement->sizes : &statement->strides;
    for (bool more = *scanner->at != ']'; more; more = scanner_accept(scanner, ",")) {
        if (extents->count == IR_MAX_RANK) {
            return scanner_fail(scanner, scanner->at, "a rank may be at most %d", IR_MAX_RANK);
        }
        int64_t *extent = &extents->items[extents->count++];
        *extent = IR_DYNAMIC;
        if (*scanner->at == '%' ? !parse_operand(parser, statement, role)
                                : !scanner_integer_between(scanner, 1, INT64_MAX, extent)) {
            return false;
        }
    }
    return true;
}

static bool extents_match(const struct parsed_numbers *extents, int rank, const int64_t *wanted) {
    return extents->count == rank &&
           memcmp(extents->items, wanted, (size_t)rank * sizeof *wanted) == 0;
}

// The pointer's type is written only if it has an attribute, and that of the sizes and strides
// only if one is an operand.
static bool parse_view_types(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    struct ir_draft *draft = &statement->draft;
    bool has_extents = draft->operand_count > 1;
    if (ir_type_of(draft->operands[0])->pointer_attr &&
        !(parse_type_of(parser, draft->operands[0]) &&
          scanner_expect(scanner, has_extents ? "," : "->"))) {
        return false;
    }
    if (has_extents &&
        !(parse_type_of(parser, draft->operands[1]) && scanner_expect(scanner, "->"))) {
        return false;
    }
    const char *at = scanner->at;
    const struct ir_type *view = parse_type(parser);
    if (!view) {
        return false;
    }
    ir_draft_result(draft, view);
    return (extents_match(&statement->sizes, view->rank, view->shape) &&
            extents_match(&statement->strides, view->rank, view->strides)) ||
           scanner_fail(scanner, at, "the shape and strides listed are not those of a %s",
                        view->spelling);
}

static bool parse_result(struct parser *parser, struct ir_draft *draft) {
    const struct ir_type *type = parse_type(parser);
    int count = ir_op_table[draft->opcode].results;
    if (count == IR_ANY_RESULTS) {
        count = ir_type_of(draft->operands[0])->rank;
    }
    for (int i = 0; type && i < count; i++) {
        ir_draft_result(draft, type);
    }
    return type;
}

static bool parse_iterated(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    const struct ir_draft *draft = &statement->draft;
    do {
        if (!parse_argument_name(parser, statement, NULL) || !scanner_expect(scanner, "=") ||
            !parse_operand(parser, statement, IR_VALUES)) {
            return false;
        }
        statement->arguments.items[statement->arguments.count - 1].type =
            ir_type_of(draft->operands[draft->operand_count - 1]);
    } while (scanner_accept(scanner, ","));
    return true;
}

static bool parse_body(struct parser *parser, struct statement *statement) {
    if (statement->draft.opcode == IR_FOR) {
        statement->arguments.items[0].type = ir_type_of(operand_of(&statement->draft, IR_LOWER));
    }
    return parse_region(parser, statement);
}

static bool parse_content(struct parser *parser, struct statement *statement,
                          const struct piece *piece) {
    struct ir_draft *draft = &statement->draft;
    switch (piece->kind) {
    case PIECE_END:
    case PIECE_TEXT:
        return true;
    case PIECE_DICTIONARY:
        scanner_accept(&parser->scanner, "attributes");
        return parse_dictionary(parser, statement);
    case PIECE_PRODUCER:
        return parse_dictionary(parser, statement);
    case PIECE_OPERANDS:
        return parse_operands(parser, statement, piece->subject);
    case PIECE_TYPES:
    case PIECE_ONE_TYPE:
        return parse_types(parser, draft, piece);
    case PIECE_EXTENTS:
        return parse_extents(parser, statement, piece->subject);
    case PIECE_VIEW_TYPES:
        return parse_view_types(parser, statement);
    case PIECE_ATTRIBUTE:
    case PIECE_OPTION:
        return parse_attribute(parser, statement, piece->subject);
    case PIECE_RESULTS:
    case PIECE_LOOP_RESULTS:
        return parse_result_types(parser, statement);
    case PIECE_RESULT:
        return parse_result(parser, draft);
    case PIECE_RESULT_LIKE:
        ir_draft_result(draft, ir_type_of(operand_of(draft, piece->subject)));
        return true;
    case PIECE_INDUCTION:
        return parse_argument_name(parser, statement, NULL);
    case PIECE_ITERATED:
        return parse_iterated(parser, statement);
    case PIECE_PARAMETERS:
        return parse_parameters(parser, statement);
    case PIECE_REGION:
    case PIECE_ELSE:
        return parse_body(parser, statement);
    }
    return false;
}

// Whether the piece is next, or has to be.
static bool is_due(const struct parser *parser, const struct ir_draft *draft,
                   const struct piece *piece) {
    const struct scanner *scanner = &parser->scanner;
    const char *lead = syntax_lead(piece, draft->operand_count);
    switch (piece->kind) {
    case PIECE_DICTIONARY:
        return *scanner->at == '{' || scanner_sees(scanner, "attributes");
    case PIECE_OPERANDS:
        if (!ir_takes_role(draft->opcode, piece->subject)) {
            return false;
        }
        return !(ir_role_is_optional(piece->subject) || ir_role_is_variadic(piece->subject)) ||
               scanner_sees(scanner, is_blank(lead) ? "%" : lead);
    case PIECE_TYPES:
    case PIECE_ONE_TYPE:
        return operand_of(draft, piece->subject).ptr;
    case PIECE_ATTRIBUTE:
        return ir_find_attr_use(draft->opcode, piece->subject);
    case PIECE_OPTION:
        return ir_find_attr_use(draft->opcode, piece->subject) &&
               !draft->attrs[piece->subject].ptr &&
               (is_blank(lead) ? parse_sees_attribute(parser, piece->subject)
                               : scanner_sees(scanner, lead));
    case PIECE_RESULTS:
        return ir_op_table[draft->opcode].results != IR_ANY_RESULTS || scanner_sees(scanner, lead);
    case PIECE_LOOP_RESULTS:
    case PIECE_PRODUCER:
    case PIECE_ITERATED:
    case PIECE_ELSE:
        return scanner_sees(scanner, lead);
    default:
        return true;
    }
}

// The first of the neighbouring options that ends at `piece`.
static const struct piece *first_option(const struct piece *first, const struct piece *piece) {
    while (piece > first && piece[-1].kind == PIECE_OPTION) {
        piece--;
    }
    return piece;
}

// Where a load has padding but no mask, tileirdisasm prints the padding in the mask's place.
static void find_lone_padding(struct ir_draft *draft) {
    MlirValue mask = operand_of(draft, IR_MASK);
    if (draft->opcode == IR_LOAD_PTR_TKO && mask.ptr && !operand_of(draft, IR_PADDING).ptr &&
        ir_type_of(mask) == draft->results[0] && draft->results[0]->format != FORMAT_I1) {
        ir_draft_set(draft, IR_MASK, (MlirValue){NULL});
        ir_draft_add(draft, IR_PADDING, mask);
    }
}

bool parse_custom(struct parser *parser, struct statement *statement) {
    struct scanner *scanner = &parser->scanner;
    const struct piece *first = syntax_table[statement->draft.opcode];
    for (const struct piece *piece = first; piece->kind != PIECE_END;) {
        if (!is_due(parser, &statement->draft, piece)) {
            piece++;
            continue;
        }
        if (!scanner_expect(scanner, syntax_lead(piece, statement->draft.operand_count)) ||
            !parse_content(parser, statement, piece) || !scanner_expect(scanner, piece->trail)) {
            return false;
        }
        bool may_repeat = piece->kind == PIECE_OPTION && statement->draft.attrs[piece->subject].ptr;
        piece = may_repeat ? first_option(first, piece) : piece + 1;
    }
    find_lone_padding(&statement->draft);
    return *scanner->at != '{' || parse_dictionary(parser, statement);
}
