// A YAML document as a tree. This is the only module that uses libyaml.
#pragma once

#include "base/error.h"
#include "base/list.h"

enum {
    DOCUMENT_MAX_BYTES = 8 << 20,
    DOCUMENT_MAX_DEPTH = 32,
    DOCUMENT_MAX_NODES = 1 << 20, // with every alias written out
    DOCUMENT_NODE_BYTES = 64,     // of a scalar count as one more node
    DOCUMENT_MAX_ANCHORS = 1024,
    DOCUMENT_MAX_TAGS = 1024,
};

enum node_kind {
    NODE_SCALAR,
    NODE_LIST,
    NODE_MAP,
};

struct node {
    enum node_kind kind;
    int line;   // from 1
    int column; // from 1, in characters
    // Its bytes in the text. An item of a block list starts after its "- ", and a block list or map
    // ends with its last item. An alias has its own place and its target's contents.
    size_t begin;
    size_t end;
    bool is_inline;         // a list or a map in brackets
    bool is_plain;          // a scalar with no quotes
    const char *text;       // of a scalar; else NULL
    const struct node *key; // of an item of a map: a scalar, unique there
    LIST(struct node *) items;
};

// The tree lives in `arena`. The text is UTF-8, with or without a byte order mark.
const struct node *document_parse(struct arena *arena, const char *path, const char *text,
                                  size_t size, struct error *error);

// NULL if `map` is NULL, is no map or lacks the key.
const struct node *node_find(const struct node *map, const char *key);

// Whether the node is absent, empty, `~` or `null`.
bool node_is_null(const struct node *node);
