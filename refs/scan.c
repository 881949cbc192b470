// Prefix sums and recurrences, each as a plain sequential loop.
#include "refs/dense.h"
#include "refs/series.h"

// x[n] -> out[n]
// out[i] = x[0] + ... + x[i].
REFERENCE(prefix_sum) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    double *out = ref_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        out[i] = i == 0 ? x[0] : out[i - 1] + x[i];
    }
}

// values[n], flags[n] -> out[n]
// The exclusive prefix sum of all the values, less what it was at the last flag that is not 0.
// flags[0] is not 0.
REFERENCE(seg_scan) {
    int64_t n = ref_size(ref, "n");
    const double *values = ref_in(ref, 0, n);
    const double *flags = ref_in(ref, 1, n);
    double *out = ref_out(ref, 2, n);
    ref_require(ref, n == 0 || flags[0] != 0, "lane 0 must start a segment");
    double total = 0;
    double at_start = 0;
    for (int64_t i = 0; i < n; i++) {
        at_start = flags[i] != 0 ? total : at_start;
        out[i] = total - at_start;
        total += values[i];
    }
}

// x[n] -> out[n]
// The elements above 0, in order, at the front of out. The rest of out is kept.
REFERENCE(compact) {
    int64_t n = ref_size(ref, "n");
    const double *x = ref_in(ref, 0, n);
    int64_t kept = 0;
    for (int64_t i = 0; i < n; i++) {
        if (x[i] > 0) {
            ref_put(ref, 1, kept++, x[i]);
        }
    }
}

// a[b, l], x[b, l] -> h[b, l]
// Along each row, h[0] = x[0] and h[t] = a[t] h[t - 1] + x[t].
REFERENCE(linrec) {
    int64_t b = ref_size(ref, "b");
    int64_t l = ref_size(ref, "l");
    const double *a = ref_in(ref, 0, b, l);
    const double *x = ref_in(ref, 1, b, l);
    double *h = ref_out(ref, 2, b, l);
    for (int64_t i = 0; i < b * l; i++) {
        h[i] = i % l == 0 ? x[i] : a[i] * h[i - 1] + x[i];
    }
}

// rewards[b, s], values[b, s] -> adv[b, s]; gamma, lam
// adv[t] = rewards[t] + gamma values[t + 1] - values[t] + gamma lam adv[t + 1], with zeros past the
// end of a row.
REFERENCE(gae) {
    int64_t b = ref_size(ref, "b");
    int64_t s = ref_size(ref, "s");
    double gamma = ref_real(ref, "gamma");
    double lam = ref_real(ref, "lam");
    const double *rewards = ref_in(ref, 0, b, s);
    const double *values = ref_in(ref, 1, b, s);
    double *adv = ref_out(ref, 2, b, s);
    for (int64_t i = b * s - 1; i >= 0; i--) {
        bool is_last = i % s == s - 1;
        double delta = rewards[i] + gamma * (is_last ? 0 : values[i + 1]) - values[i];
        adv[i] = delta + gamma * lam * (is_last ? 0 : adv[i + 1]);
    }
}

// u[batch, steps, channels], delta[batch, steps, channels], a[channels, states],
// b[batch, steps, states], c[batch, steps, states], skip[channels] -> y[batch, steps, channels]
// From h = 0, each step does h = exp(delta a) h + delta b u, then y = sum(c h) + skip u.
REFERENCE(ssm_scan) {
    int64_t batch = ref_size(ref, "batch");
    int64_t steps = ref_size(ref, "steps");
    int64_t channels = ref_size(ref, "channels");
    int64_t states = ref_size(ref, "states");
    const double *u = ref_in(ref, 0, batch, steps, channels);
    const double *delta = ref_in(ref, 1, batch, steps, channels);
    const double *a = ref_in(ref, 2, channels, states);
    const double *b = ref_in(ref, 3, batch, steps, states);
    const double *c = ref_in(ref, 4, batch, steps, states);
    const double *skip = ref_in(ref, 5, channels);
    double *y = ref_out(ref, 6, batch, steps, channels);
    double *hidden = ref_scratch(ref, batch, channels, states);
    for (int64_t i = 0; i < batch * steps * channels; i++) {
        ref_heed_stop(ref);
        int64_t time = i / channels;
        int64_t channel = i % channels;
        double *h = hidden + (time / steps * channels + channel) * states;
        for (int64_t state = 0; state < states; state++) {
            h[state] = ref_exp(delta[i] * a[channel * states + state]) * h[state] +
                       delta[i] * b[time * states + state] * u[i];
        }
        y[i] = dense_dot(c + time * states, h, states) + skip[channel] * u[i];
    }
}

const struct builtin_reference scan_references[] = {
    {"prefix_sum", prefix_sum},
    {"seg_scan", seg_scan},
    {"compact", compact},
    {"linrec", linrec},
    {"gae", gae},
    {"ssm_scan", ssm_scan},
    {NULL, NULL},
};
