// A captured launch on the GPU. Kernels see only a copy of the caller's memory:
//
//     | moat | band storage band | band storage band | ... | moat |
//
// Bands and moats hold 0xff bytes, a NaN in every float format that has one.
#pragma once

#include "api/kernel.h"
#include "exec/gpu/device/driver.h"
#include "exec/gpu/instrument/alarm.h"

struct tileref_device {
    struct driver driver;
    int ordinal;
    struct cuda_description description;
    struct compiler *compiler;

    // Reserved addresses: a moat, the stage, a moat, and what the stage is reset from.
    device_address reserved;
    size_t capacity; // of the stage; 0 until there is one
};

struct gpu {
    struct tileref_device *device;
    struct tileref_kernel *kernel;
    struct capture *capture;
    size_t *offsets; // of each storage on the stage
    size_t size;
    struct alarm *alarm; // in host memory that the GPU can write
    device_address alarm_address;
    uint32_t fuel; // that the original needs; 0 until it has finished
};

// Waits for the caller's work, and copies the memory. The caller closes it either way.
bool gpu_open(struct gpu *gpu, struct tileref_device *device, struct tileref_kernel *kernel,
              struct capture *capture, struct error *error);
void gpu_close(struct gpu *gpu);

// Sets the outcome's finding and evidence. The original must finish before a mutant may run.
bool gpu_run(struct gpu *gpu, struct executable *executable, struct outcome *outcome,
             struct error *error);

// Copies the stage back into the caller's memory.
bool gpu_commit(struct gpu *gpu, struct error *error);
// The stage as it stands, with guards only where a band was written. The caller frees the image.
bool gpu_download(struct gpu *gpu, struct image *image, struct error *error);
