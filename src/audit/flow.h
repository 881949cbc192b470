// A YAML node, written again on one line.
#pragma once

#include "case/yaml/document.h"

enum flow_dialect {
    FLOW_YAML,
    FLOW_JSON,
};

const char *flow_text(struct arena *arena, const struct node *node, enum flow_dialect dialect);
