// The sizes, strides, scalars and constants of a function. Each is a column with a value for every
// launch.
#pragma once

#include "launch/contract/contracts.h"
#include "launch/contract/indexing.h"

enum quantity_kind {
    QUANTITY_SIZE,
    QUANTITY_SCALAR,
    QUANTITY_CONSTANT,
    QUANTITY_STRIDE,
    QUANTITY_FORMULA,
};

struct quantity {
    const char *text;
    enum quantity_kind kind;
    const char *array; // of a size or a stride
    int axis;          // likewise
    int group;         // from 1: quantities of one group are taken to be the same number
    bool is_untried;   // a stride that no variant has parted from the sizes; it is in no relation
    int64_t *values;
    const struct quantity *tile; // of a number of tiles, unless that is a literal
};

typedef LIST(struct quantity) quantity_list;

struct quantity_search {
    struct arena arena;
    const struct tileref_proposal_options *options;
    size_t count; // of launches
    struct contract_scope *scopes;
    quantity_list quantities;
    name_list texts; // of the relations that have been found
};

// There is at least one call. The caller frees the search's arena.
void quantities_open(struct quantity_search *search,
                     const struct tileref_proposal_options *options);

int64_t *quantities_new_column(struct quantity_search *search);
bool quantities_are_same(const struct quantity_search *search, const int64_t *a, const int64_t *b);
bool quantities_vary(const struct quantity_search *search, const int64_t *values);
bool quantities_are_powers_of_two(const struct quantity_search *search, const int64_t *values);
bool quantities_is_constant(const struct tileref_sizes *call, const char *name);
struct array_axis quantities_axis(const struct quantity *size);
// Two sizes that come of one parameter of a test are equal in every variant too. If the caller
// gives both arrays, and the kernel indexes the two axes each in its own way, they may well differ.
bool quantities_are_apart(const struct quantity_search *search, const struct quantity *a,
                          const struct quantity *b);
const struct quantity *quantities_first_of_group(const struct quantity_search *search,
                                                 const struct quantity *quantity);
// Where an array was square in every launch, nothing tells which of its axes a value goes with.
bool quantities_are_ambiguous(const struct quantity_search *search, const int64_t *values);
// Whether relations are to be said of this one, among all of its group.
bool quantities_is_representative(const struct quantity_search *search,
                                  const struct quantity *quantity);
// Whether `bound` is never below `values`, and less than `slack` times them at two of its own
// values, so that it moves with them. With a slack of 1 it must equal them there.
bool quantities_is_tight_bound(const struct quantity_search *search, const int64_t *values,
                               const int64_t *bound, int64_t slack);
