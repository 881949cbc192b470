// An audit as it reads in a terminal or a log.
#pragma once

#include "audit/audit.h"
#include "report/diagnostic.h"

// `written` says whether the new inputs are now in the case file.
void report_audit(struct page *page, const struct audit *audit, bool written);
