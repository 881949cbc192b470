// Points and their neighbours. Distances are compared squared, and the lowest index wins a tie.
// Where only rounding would decide which is less, there is no answer.
#include <math.h>

#include "refs/dense.h"

static double squared_distance(const double *a, const double *b, int axes) {
    double sum = 0;
    for (int axis = 0; axis < axes; axis++) {
        sum += (a[axis] - b[axis]) * (a[axis] - b[axis]);
    }
    return sum;
}

static bool is_held(struct ref *ref, double value) {
    return ref_round_as(ref, 0, value) == value;
}

// Whether no step rounds in the type of the points, in whatever order the squares are added.
static bool is_exact(struct ref *ref, const double *a, const double *b, int axes) {
    bool is = is_held(ref, squared_distance(a, b, axes));
    for (int axis = 0; axis < axes; axis++) {
        double square = squared_distance(a + axis, b + axis, 1);
        is &= is_held(ref, square) && is_held(ref, squared_distance(a, b, axes) - square) &&
              (square == 0 || square > 0x1p-24 * squared_distance(a, b, axes));
    }
    return is;
}

// Of two squared distances, where each point may also be off by `slack`.
static bool are_close(double a, double b, double slack) {
    return fabs(sqrt(a) - sqrt(b)) <= 0x1p-22 * sqrt(fmin(a, b)) + 2 * slack;
}

static void require_a_clear_winner(struct ref *ref, const double *from, const double *winner,
                                   const double *other, int axes, double slack) {
    if (are_close(squared_distance(from, winner, axes), squared_distance(from, other, axes),
                  slack)) {
        ref_require(ref,
                    squared_distance(winner, other, axes) == 0 ||
                        (slack == 0 && is_exact(ref, from, winner, axes) &&
                         is_exact(ref, from, other, axes)),
                    "rounding decides which of two points is nearer");
    }
}

// agents[n, 4] -> out[n, 4]; r2, alpha
// An agent is x, y, vx, vy. Its v gains alpha (mean - v), with the mean v of the other agents at a
// squared distance below r2, if there are any. It then moves by the new v.
REFERENCE(agent_step) {
    int64_t n = ref_size(ref, "n");
    double r2 = ref_real(ref, "r2");
    double alpha = ref_real(ref, "alpha");
    const double *agents = ref_in(ref, 0, n, 4);
    double *out = ref_out(ref, 1, n, 4);
    for (int64_t i = 0; i < n; i++) {
        ref_heed_stop(ref);
        const double *self = agents + 4 * i;
        double sum[2] = {0};
        double count = 0;
        for (int64_t j = 0; j < n; j++) {
            double distance = squared_distance(self, agents + 4 * j, 2);
            ref_require(ref, !are_close(distance, r2, 0) || is_exact(ref, self, agents + 4 * j, 2),
                        "rounding decides whether two agents are neighbours");
            if (j != i && distance < r2) {
                dense_add(sum, agents + 4 * j + 2, 2);
                count++;
            }
        }
        for (int axis = 0; axis < 2; axis++) {
            double v = self[2 + axis];
            v = count > 0 ? v + alpha * (sum[axis] / count - v) : v;
            out[4 * i + axis] = self[axis] + v;
            out[4 * i + 2 + axis] = v;
        }
    }
}

// points[n, 3] -> out[n]
// The index of the nearest other point. There are at least two.
REFERENCE(nearest_idx) {
    int64_t n = ref_between(ref, "n", 2, REF_MAX_ELEMENTS);
    const double *points = ref_in(ref, 0, n, 3);
    int64_t *out = ref_int_out(ref, 1, n);
    for (int64_t i = 0; i < n; i++) {
        ref_heed_stop(ref);
        double best = INFINITY;
        out[i] = i == 0;
        for (int64_t j = 0; j < n; j++) {
            double distance = squared_distance(points + 3 * i, points + 3 * j, 3);
            if (j != i && distance < best) {
                best = distance;
                out[i] = j;
            }
        }
        for (int64_t j = 0; j < n; j++) {
            if (j != i) {
                require_a_clear_winner(ref, points + 3 * i, points + 3 * out[i], points + 3 * j, 3,
                                       0);
            }
        }
    }
}

struct points {
    int64_t count;
    double *x;
    double *y;
};

// The buffers `index` and `index + 1`.
static struct points points_of(struct ref *ref, int index, enum ref_access access, int64_t count) {
    return (struct points){count, ref_reals(ref, index, access, count),
                           ref_reals(ref, index + 1, access, count)};
}

static void assign(struct ref *ref, int64_t *labels, struct points data, struct points centroids,
                   double slack) {
    for (int64_t i = 0; i < data.count; i++) {
        ref_heed_stop(ref);
        double best = INFINITY;
        labels[i] = 0;
        for (int64_t j = 0; j < centroids.count; j++) {
            double distance = squared_distance((double[]){data.x[i], data.y[i]},
                                               (double[]){centroids.x[j], centroids.y[j]}, 2);
            if (distance < best) {
                best = distance;
                labels[i] = j;
            }
        }
        for (int64_t j = 0; j < centroids.count; j++) {
            require_a_clear_winner(ref, (double[]){data.x[i], data.y[i]},
                                   (double[]){centroids.x[labels[i]], centroids.y[labels[i]]},
                                   (double[]){centroids.x[j], centroids.y[j]}, 2, slack);
        }
    }
}

static void recentre(struct ref *ref, struct points centroids, struct points data,
                     const int64_t *labels) {
    for (int64_t j = 0; j < centroids.count; j++) {
        ref_heed_stop(ref);
        double sums[3] = {0};
        for (int64_t i = 0; i < data.count; i++) {
            if (labels[i] == j) {
                dense_add(sums, (double[]){data.x[i], data.y[i], 1}, 3);
            }
        }
        if (sums[2] > 0) {
            centroids.x[j] = sums[0] / sums[2];
            centroids.y[j] = sums[1] / sums[2];
        }
    }
}

// data_x[n], data_y[n], centroid_x[k], centroid_y[k] -> labels[n]
// The index of the nearest centroid.
REFERENCE(kmeans_assign) {
    struct points data = points_of(ref, 0, REF_IN, ref_size(ref, "n"));
    struct points centroids = points_of(ref, 2, REF_IN, ref_positive(ref, "k"));
    assign(ref, ref_int_out(ref, 4, data.count), data, centroids, 0);
}

// data_x[n], data_y[n], labels[n] -> centroid_x[k] (inout), centroid_y[k] (inout)
// The mean of each label's samples. A centroid that has none stays.
REFERENCE(kmeans_centroid) {
    struct points data = points_of(ref, 0, REF_IN, ref_size(ref, "n"));
    const int64_t *labels = ref_int_in(ref, 2, data.count);
    recentre(ref, points_of(ref, 3, REF_INOUT, ref_size(ref, "k")), data, labels);
}

// data_x[n], data_y[n] -> centroid_x[k] (inout), centroid_y[k] (inout), labels[n]; rounds
// So many rounds of kmeans_assign and then kmeans_centroid, each rounding to the centroids' type.
REFERENCE(kmeans) {
    int64_t rounds = ref_between(ref, "rounds", 1, REF_MAX_ROUNDS);
    struct points data = points_of(ref, 0, REF_IN, ref_size(ref, "n"));
    struct points centroids = points_of(ref, 2, REF_INOUT, ref_positive(ref, "k"));
    int64_t *labels = ref_int_out(ref, 4, data.count);
    double largest = 0;
    for (int64_t i = 0; i < data.count; i++) {
        double size = fmax(fabs(data.x[i]), fabs(data.y[i]));
        largest = isfinite(size) ? fmax(largest, size) : largest;
    }
    for (int64_t round = 0; round < rounds; round++) {
        // A centroid that is a mean has the error of a sum.
        assign(ref, labels, data, centroids, round > 0 ? 0x1p-21 * largest : 0);
        recentre(ref, centroids, data, labels);
        for (int64_t j = 0; j < centroids.count; j++) {
            centroids.x[j] = ref_round_as(ref, 2, centroids.x[j]);
            centroids.y[j] = ref_round_as(ref, 3, centroids.y[j]);
        }
    }
}

const struct builtin_reference geometry_references[] = {
    {"agent_step", agent_step},
    {"nearest_idx", nearest_idx},
    {"kmeans_assign", kmeans_assign},
    {"kmeans_centroid", kmeans_centroid},
    {"kmeans", kmeans},
    {NULL, NULL},
};
