// Elementary functions from their series. They call no transcendental function of the C library,
// so they are a second opinion on the interpreter, and give the same bits on every host. Each takes
// any double, treats infinities, NaN and signed zeros as C does, and is within 4 ulps unless it
// says otherwise.
#pragma once

#include <stdint.h>

double ref_exp(double x);
double ref_log(double x);
double ref_sqrt(double x); // correctly rounded
double ref_sinh(double x);
double ref_cosh(double x);
double ref_tanh(double x);
double ref_erf(double x); // within 32 ulps

double ref_sin(double x);
double ref_cos(double x);
double ref_tan(double x); // within 8 ulps
double ref_atan(double x);
double ref_atan2(double y, double x);

// Exact, with the sign of `a`: C's fmod.
double ref_remf(double a, double b);
// As the device computes it, not the nearest power: square and multiply from the low bit of |n|,
// rounding each product, then one division if n is negative.
double ref_fpowi(double x, int64_t n);

double ref_sigmoid(double x);
double ref_silu(double x);
double ref_gelu_tanh(double x, double scale, double cubic);
