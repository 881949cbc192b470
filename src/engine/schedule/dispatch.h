// Which waiting tasks a free worker takes.
#pragma once

#include "engine/schedule/state.h"

// Gives the worker its tasks, its test and its first step, unless there are none to take now.
void dispatch_tasks(struct tileref_schedule *schedule, struct worker *worker);
