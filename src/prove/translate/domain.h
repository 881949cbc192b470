// The expressions of a case file as terms, and its domain as facts.
#pragma once

#include "prove/term/term.h"
#include "prove/translate/assumption.h"
#include "prove/translate/requirements.h"

struct domain_name {
    const char *name;
    const struct term *term; // NULL while it is being worked out
};

// A stride that equals a value, unless a condition holds. That of a contiguous array is free on an
// axis of one element.
struct tie {
    const struct term *stride; // a TERM_PARAM, or the value as 32 bits hold it
    const struct term *value;
    const struct term *unless;
};

typedef LIST(struct tie) tie_list;

struct domain {
    struct graph *graph;
    const struct subject *subject;
    unsigned lifted; // the assumptions that are not made

    struct params params;
    struct requirements requirements;
    LIST(struct domain_name) names;
    tie_list ties;
};

// Adds what holds of every legal input to the graph's facts.
void domain_open(struct domain *domain, struct graph *graph, const struct subject *subject,
                 unsigned lifted);
// Names a repeat's counter, and adds what holds of it.
void domain_count(struct domain *domain, const struct subject_repeat *repeat);

// Whether the expression needs no params, and if so its value.
bool domain_constant(const struct expression *expression, struct number *number);
// NULL unless the expression is known to be an integer.
const struct term *domain_try_integer(struct domain *domain, const struct expression *expression);
// Of an expression that a legal input makes an integer in `span`. NULL stands for 0.
const struct term *domain_integer(struct domain *domain, const struct expression *expression,
                                  struct interval span);
const struct term *domain_float(struct domain *domain, const struct expression *expression,
                                enum format format);

// The legal values of a param or of a buffer's elements.
struct interval domain_interval(struct domain *domain, const char *name, struct interval span);
struct float_range domain_range(struct domain *domain, const char *name, enum format format);
