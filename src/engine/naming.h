// The ids and aliases of a table's rows.
#pragma once

#include "engine/table.h"

// A row's id is that of the route which is running. Its ids on the other route are aliases, and so
// are those that each of its copies would have alone.
void naming_name_rows(struct table *table);
