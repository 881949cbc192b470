// Reading the nodes of a case file. Each function that fails leaves an error at the node to blame.
// The nodes live as long as the case, so what is read may point into them. In src/, only this
// folder uses this header.
#pragma once

#include "case/case.h"
#include "case/yaml/document.h"

struct reader {
    struct arena *arena;
    const struct case_file *file; // as far as it has been read
    struct error *error;
    const char *const *locals; // names besides the params that expressions may use; ends with NULL
    bool names_buffers;        // they may name buffers too
};

// The items of a list or a map. `parent` may be NULL.
#define NODE_EACH(item, parent)                                                                    \
    for (size_t item##_index = 0; (parent) && item##_index < (parent)->items.count;                \
         item##_index++)                                                                           \
        for (const struct node *(item) = (parent)->items.items[item##_index]; item; (item) = NULL)

// A list of words that ends with NULL.
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

// Both end with NULL. A source's key is at its kind, and the orders start with ORDER_ASCENDING.
extern const char *const generator_keys[];
extern const char *const order_words[];

static inline struct position node_place(const struct node *node) {
    return (struct position){node->line, node->column};
}

bool reader_fail(struct reader *reader, const struct node *node, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
// Gives the error that is already set the node's place.
bool reader_locate(struct reader *reader, const struct node *node);

// These two accept an absent or null node, as empty. `keys` may be NULL, for any.
bool reader_map(struct reader *reader, const struct node *node, const char *const *keys);
bool reader_list(struct reader *reader, const struct node *node, size_t limit);
// These leave the result alone for an absent node.
bool reader_word(struct reader *reader, const struct node *node, const char *const *words,
                 int *index);
bool reader_flag(struct reader *reader, const struct node *node, bool *flag);
bool reader_text(struct reader *reader, const struct node *node, const char **text);
bool reader_expression(struct reader *reader, const struct node *node,
                       const struct expression **expression);
// A constant that is finite and not negative.
bool reader_amount(struct reader *reader, const struct node *node, double *amount);
// A name for use in expressions, that no param or buffer has.
bool reader_new_name(struct reader *reader, const struct node *node, const char **name);
// The name of a case or an input, which is safe as that of a folder.
bool reader_label(struct reader *reader, const struct node *node, const char **label);
// Relative to the case file.
bool reader_path(struct reader *reader, const struct node *node, const char **path);

// Fails unless the map has all these keys.
bool reader_needs(struct reader *reader, const struct node *map, const char *const *keys);
// `[low, high]`.
bool reader_pair(struct reader *reader, const struct node *node, const struct expression **low,
                 const struct expression **high);
const struct subject_buffer *reader_buffer(struct reader *reader, const struct node *name);

// The parts of the file, each in a source file of its own. `file` is the reader's.
bool tolerance_read(struct reader *reader, const struct node *node, struct tolerance *tolerance);
// Its `least-atol`, once the params and the args are known.
bool tolerance_read_least(struct reader *reader, const struct node *node,
                          struct tolerance *tolerance);
bool args_read(struct reader *reader, struct case_file *file, const struct node *args);
bool launches_read(struct reader *reader, struct case_file *file, const struct node *root);
bool domain_read(struct reader *reader, struct case_file *file, const struct node *domain);
bool reference_read(struct reader *reader, struct case_file *file, const struct node *node);
bool input_read(struct reader *reader, const struct node *node, struct case_input *input);
bool order_read(struct reader *reader, const struct node *node, enum subject_order *order);
const struct generator *generator_read(struct reader *reader, const struct node *node,
                                       const struct subject_buffer *buffer, bool is_answer);
