// Private to src/text: what the files of the printer share.
#pragma once

#include "base/list.h"
#include "base/map.h"
#include "text/printer.h"

struct printer {
    const struct ir_module *module;
    const struct text_style *style;
    struct buffer *text;
    struct arena arena;
    struct map aliases;        // from a location or scope to its number
    struct buffer definitions; // of the aliases
    size_t counted;            // how far the lines of `text` have been counted
    int line;
    int indent;

    // The names of values, keyed by their address in the context, which interns them:
    struct map spellings; // from a value to what stands after its '%'
    struct map reserved;  // every name that an author chose, or that has been made up
    struct map in_scope;
    name_list visible; // the names in scope, innermost last
    int next_number;
};

// print_name.c
void print_reserve_names(struct printer *printer);
// Chooses the names of the op's results, and prints them with their equals sign.
void print_targets(struct printer *printer, MlirOperation op);
// Brings those names into scope.
void print_define_results(struct printer *printer, MlirOperation op);
void print_define_arguments(struct printer *printer, MlirBlock block);
// Takes all but the first `count` visible names out of scope.
void print_forget(struct printer *printer, size_t count);
void print_value(struct printer *printer, MlirValue value);

// print_attribute.c
void print_attribute(struct buffer *text, MlirOperation op, enum ir_attr attr);
// The generic form is MLIR's `dense<...> : tensor<...>` where MLIR has the format.
void print_dense(struct buffer *text, MlirOperation op, bool is_generic);
void print_argument_attrs(struct buffer *text, MlirAttribute dictionary);
void print_string(struct buffer *text, MlirStringRef string);

// print_location.c
// ` loc(#alias)`, which is added to the definitions if it is new.
void print_location(struct printer *printer, const struct ir_location *location);
