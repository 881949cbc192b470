#include "mutate/wording/code.h"

#include "base/buffer.h"

enum {
    LONGEST_BRIEF = 56,
};

// Writes the sign out.
static struct code settled(struct arena *arena, struct code code) {
    if (!code.is_negative || !code.text) {
        return code;
    }
    code.is_negative = code.is_grouped = false;
    return code_unary(arena, "-", code);
}

const char *code_text(struct arena *arena, struct code code) {
    return settled(arena, code).text;
}

const char *code_operand(struct arena *arena, struct code code, enum precedence least) {
    code = settled(arena, code);
    return code.text && (code.precedence < least || code.is_grouped)
               ? arena_format(arena, "(%s)", code.text)
               : code.text;
}

// A line break becomes a space, or nothing next to a bracket, where it takes a last comma with it.
static const char *on_one_line(struct arena *arena, const char *text) {
    struct buffer line = {0};
    for (const char *at = text; *at;) {
        size_t run = strspn(at, " \t\n\\");
        if (!memchr(at, '\n', run)) {
            buffer_append(&line, at, run ? run : 1);
            at += run ? run : 1;
            continue;
        }
        at += run;
        char last = (char)(line.size ? line.data[line.size - 1] : '(');
        if (*at == ')' || *at == ']') {
            buffer_truncate(&line, line.size - (last == ','));
        } else if (last != '(' && last != '[' && *at != '.') {
            buffer_byte(&line, ' ');
        }
    }
    const char *joined = arena_string(arena, buffer_string(&line));
    buffer_free(&line);
    return joined;
}

static const char *between(struct arena *arena, const char *start, const char *end) {
    return arena_substring(arena, start, (size_t)(end - start));
}

const char *code_quote(struct arena *arena, const struct syntax *node) {
    return on_one_line(arena, between(arena, node->text.start, node->text.end));
}

struct code code_of(struct arena *arena, const struct syntax *node) {
    return node ? code_edited(arena, node, &(code_edits){0}) : (struct code){0};
}

static const char ellipsis[] = "...";

static const char *shorten_call(struct arena *arena, const struct syntax *call, size_t room) {
    const char *text = arena_format(arena, "%s(", code_quote(arena, call->children.items[0]));
    for (size_t i = 1; i < call->children.count; i++) {
        const struct syntax *argument = call->children.items[i];
        const char *longer = arena_format(arena, "%s%s, ", text, code_quote(arena, argument));
        if (argument->kind == SYNTAX_KEYWORD || strlen(longer) + sizeof ellipsis > room) {
            break;
        }
        text = longer;
    }
    return strlen(text) < room ? arena_format(arena, "%s%s)", text, ellipsis) : ellipsis;
}

// The operands of an operator share the room, and one that needs less leaves the rest to the other.
static struct code shorten(struct arena *arena, const struct syntax *node, size_t room) {
    struct code code = code_of(arena, node);
    if (strlen(code.text) <= room || node->kind == SYNTAX_NAME) {
        return code;
    }
    if (node->kind == SYNTAX_CALL) {
        return code_atom(shorten_call(arena, node, room));
    }
    if (node->kind != SYNTAX_BINARY || room < LONGEST_BRIEF / 4) {
        return code_atom(ellipsis);
    }
    struct code sides[2];
    for (int side = 0; side < 2; side++) {
        size_t other = strlen(code_of(arena, node->children.items[!side]).text);
        sides[side] = shorten(arena, node->children.items[side],
                              room - (other < room / 2 ? other + 3 : room / 2));
    }
    struct code shorter = code_binary(arena, node->word, sides[0], sides[1]);
    shorter.is_grouped = code.is_grouped;
    return shorter;
}

struct code code_brief(struct arena *arena, const struct syntax *node) {
    struct code code = node ? shorten(arena, node, LONGEST_BRIEF) : (struct code){0};
    return code.text != ellipsis ? code : (struct code){0};
}

static bool is_edited(const struct syntax *node, const code_edits *edits) {
    bool is_found = false;
    LIST_EACH (edit, *edits) {
        is_found = is_found || syntax_contains(node, edit->node);
    }
    return is_found;
}

// The node's own text, with that of each edited child put in.
static const char *splice(struct arena *arena, const struct syntax *node, const code_edits *edits) {
    const char *text = "";
    const char *at = node->text.start;
    LIST_EACH (child, node->children) {
        if (!is_edited(*child, edits)) {
            continue;
        }
        // An argument or an item stands between commas, and anything else next to an operator.
        bool is_item = node->precedence == PRECEDENCE_ATOM &&
                       (node->kind == SYNTAX_TUPLE || (*child)->grouped.start != node->text.start);
        struct code code = code_edited(arena, *child, edits);
        const char *part =
            is_item ? code_text(arena, code) : code_operand(arena, code, PRECEDENCE_ATOM);
        if (!part) {
            return NULL;
        }
        text =
            arena_format(arena, "%s%s%s", text, between(arena, at, (*child)->grouped.start), part);
        at = (*child)->grouped.end;
    }
    return on_one_line(arena,
                       arena_format(arena, "%s%s", text, between(arena, at, node->text.end)));
}

struct code code_edited(struct arena *arena, const struct syntax *node, const code_edits *edits) {
    LIST_EACH (edit, *edits) {
        if (edit->node == node) {
            return edit->code;
        }
    }
    struct code code;
    if (node->kind == SYNTAX_BINARY && (node->is_augmented || is_edited(node, edits))) {
        code = code_binary(arena, node->word, code_edited(arena, node->children.items[0], edits),
                           code_edited(arena, node->children.items[1], edits));
    } else {
        code = (struct code){splice(arena, node, edits), .precedence = node->precedence};
    }
    code.is_grouped = node->grouped.start != node->text.start;
    return code;
}

struct code code_negated(struct code code) {
    code.is_negative = !code.is_negative;
    return code;
}

struct code code_unary(struct arena *arena, const char *word, struct code operand) {
    const char *text = code_operand(arena, operand, PRECEDENCE_POWER);
    return (struct code){text ? arena_format(arena, "%s%s", word, text) : NULL,
                         .precedence = PRECEDENCE_SIGN};
}

// A sign goes into the operator where that is exact: a + -b is a - b, and -a * b is -(a * b).
struct code code_binary(struct arena *arena, const char *word, struct code lhs, struct code rhs) {
    enum precedence own = syntax_binary_precedence(word);
    if (own == PRECEDENCE_SUM && rhs.is_negative) {
        return code_binary(arena, word[0] == '+' ? "-" : "+", lhs, code_negated(rhs));
    }
    if (strcmp(word, "*") == 0 && lhs.is_negative) {
        return code_negated(code_binary(arena, word, code_negated(lhs), rhs));
    }
    bool leans_left = own != PRECEDENCE_POWER && own != PRECEDENCE_COMPARISON;
    const char *left = code_operand(arena, lhs, leans_left ? own : own + 1);
    const char *right = code_operand(arena, rhs, own + 1);
    return (struct code){left && right ? arena_format(arena, "%s %s %s", left, word, right) : NULL,
                         .precedence = own};
}

struct code code_call(struct arena *arena, const char *function, int count,
                      const struct code *arguments) {
    const char *text = "";
    for (int i = 0; text && i < count; i++) {
        const char *argument = code_text(arena, arguments[i]);
        text = argument ? arena_format(arena, "%s%s%s", text, i ? ", " : "", argument) : NULL;
    }
    return code_atom(text ? arena_format(arena, "%s(%s)", function, text) : NULL);
}
