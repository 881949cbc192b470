// libtileref: mutation testing for a host program that launches kernels and judges them itself, as
// a test runner does. docs/reference/c-api.md has a worked example. This header includes the rest.
//
// A function that can fail takes an error last, and returns false or NULL. Nothing that is passed
// in is kept, unless a comment says so. Use each object from one thread at a time.
#ifndef TILEREF_TILEREF_H
#define TILEREF_TILEREF_H

#include "audit.h"
#include "base.h"
#include "contract.h"
#include "inspector.h"
#include "kernel.h"
#include "launch.h"
#include "precompiler.h"
#include "report.h"
#include "schedule.h"
#include "settings.h"
#include "study.h"

#endif
