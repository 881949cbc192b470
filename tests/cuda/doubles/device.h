// The GPU behind the double of the driver: it runs a launch on the interpreter, over host memory.
#pragma once

#include "ir/module.h"

struct device_range {
    uint8_t *start;
    size_t size;
};

struct device_module;

// NULL if the cubin is not from the double of tileiras.
struct device_module *device_load(const void *cubin);
void device_unload(struct device_module *module);
bool device_has_entry(const struct device_module *module, const char *entry);

// The kernel can reach `stage`, a guard band's width around it, and `status word`. Returns a
// CUresult. A module that holds an `assert` ends the process, even if that would not fail.
int device_launch(struct device_module *module, const char *entry, const unsigned grid[3],
                  void **arguments, struct device_range stage, struct device_range status_word);
