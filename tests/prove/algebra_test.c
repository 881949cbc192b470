// Random i8 expressions of two unknowns, against their values at every point.
#include "base/random.h"
#include "prove/solve/solver.h"
#include "prove/term/integer_op.h"
#include "prove/term/rewrite.h"
#include "tests/prove/differential.h"
#include "tests/support/unit.h"

enum {
    ROUNDS = 1500,
    SIDE = 12, // the values of each unknown
    POINTS = SIDE * SIDE,
    NODES = 12,
};

struct node {
    const struct term *term;
    int8_t values[POINTS];
};

struct expressions {
    struct graph graph;
    struct random random;
    int count;
    struct node nodes[NODES]; // the unknowns come first
};

static int floor_quotient(int a, int b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

// Returns false where the op is undefined.
static bool evaluate(struct operation operation, int8_t left, int8_t right, int8_t *result) {
    int a = operation.is_signed ? left : (uint8_t)left;
    int b = operation.is_signed ? right : (uint8_t)right;
    bool divides = operation.opcode == IR_DIVI || operation.opcode == IR_REMI;
    bool shifts = operation.opcode == IR_SHLI || operation.opcode == IR_SHRI;
    if ((divides && (b == 0 || (a == INT8_MIN && b == -1))) || (shifts && (uint8_t)right > 7)) {
        return false;
    }
    int divisor = divides ? b : 1;
    int power = shifts ? 1 << b : 1;
    int quotients[] = {[ROUND_ZERO] = a / divisor,
                       [ROUND_NEGATIVE_INF] = floor_quotient(a, divisor),
                       [ROUND_POSITIVE_INF] = -floor_quotient(-a, divisor)};
    int results[IR_OPCODE_COUNT] = {[IR_ADDI] = a + b,
                                    [IR_SUBI] = a - b,
                                    [IR_MULI] = a * b,
                                    [IR_MULHII] = (uint8_t)left * (uint8_t)right / 256,
                                    [IR_ANDI] = a & b,
                                    [IR_ORI] = a | b,
                                    [IR_XORI] = a ^ b,
                                    [IR_MAXI] = a > b ? a : b,
                                    [IR_MINI] = a < b ? a : b,
                                    [IR_DIVI] = quotients[operation.rounding],
                                    [IR_REMI] = a % divisor,
                                    [IR_SHLI] = a * power,
                                    [IR_SHRI] = floor_quotient(a, power)};
    *result = (int8_t)format_signed(FORMAT_I8, (uint64_t)results[operation.opcode]);
    return true;
}

static const struct node *draw_node(struct expressions *all) {
    return &all->nodes[random_between(&all->random, 0, all->count - 1)];
}

static void add_leaf(struct expressions *all) {
    static const int8_t starts[] = {0, 0, 1, -6, 116, -128, 60};
    static const int8_t constants[] = {1, 2, 3, 4, 7, 8, 15, 64, -1, -4, 127};
    int index = all->count++;
    struct node *node = &all->nodes[index];
    int start = index < 2 ? starts[random_between(&all->random, 0, COUNT_OF(starts) - 1)]
                          : constants[random_between(&all->random, 0, COUNT_OF(constants) - 1)];
    for (int point = 0; point < POINTS; point++) {
        int offsets[] = {point % SIDE, point / SIDE};
        node->values[point] = (int8_t)(start + (index < 2 ? offsets[index] : 0));
    }
    node->term = term_settle(
        &all->graph, &(struct term){.label = {.kind = TERM_PARAM, .index = (uint32_t)index},
                                    .interval = interval_between(start, node->values[POINTS - 1])});
}

static void try_adding_op(struct expressions *all) {
    static const enum ir_opcode opcodes[] = {IR_ADDI, IR_ADDI, IR_SUBI, IR_MULI, IR_MULI, IR_MULHII,
                                             IR_ANDI, IR_ORI,  IR_XORI, IR_MAXI, IR_MINI, IR_DIVI,
                                             IR_DIVI, IR_REMI, IR_REMI, IR_SHLI, IR_SHRI};
    struct operation operation = {.format = FORMAT_I8, .source = FORMAT_I8};
    operation.opcode = (uint8_t)opcodes[random_between(&all->random, 0, COUNT_OF(opcodes) - 1)];
    operation.rounding = (uint8_t)random_between(&all->random, ROUND_ZERO, ROUND_POSITIVE_INF);
    operation.is_signed = random_between(&all->random, 0, 1);
    const struct node *a = draw_node(all);
    const struct node *b = draw_node(all);
    struct node *node = &all->nodes[all->count];
    for (int point = 0; point < POINTS; point++) {
        if (!evaluate(operation, a->values[point], b->values[point], &node->values[point])) {
            return;
        }
    }
    node->term =
        integer_op_value(&all->graph, operation, (const struct term *[]){a->term, b->term});
    all->count++;
}

static void draw_expressions(struct expressions *all, uint64_t seed) {
    *all = (struct expressions){
        .graph = {.solver = solver_refutes, .steps = INT32_MAX, .is_thorough = true},
        .random = {seed}};
    while (all->count < NODES) {
        (all->count < 5 ? add_leaf : try_adding_op)(all);
    }
}

static void a_term_has_the_value_of_its_ops_and_keeps_to_its_range(void **state) {
    (void)state;
    for (unsigned round = 0; round < ROUNDS * differential_effort(); round++) {
        struct expressions all;
        draw_expressions(&all, hash_mix(round));
        const struct term *unknowns[] = {all.nodes[0].term, all.nodes[1].term};
        for (int point = (int)(round % 7); point < POINTS; point += 7) {
            const struct term *values[] = {term_integer(&all.graph, all.nodes[0].values[point]),
                                           term_integer(&all.graph, all.nodes[1].values[point])};
            for (int i = 0; i < NODES; i++) {
                const struct term *term = all.nodes[i].term;
                wide want = (wide)all.nodes[i].values[point];
                const struct term *got = rewrite_atoms(&all.graph, term, 2, unknowns, values);
                // A division by a negative number stays as it is.
                assert_true(!term_is(got, TERM_CONSTANT) || term_is_integer(got, want));
                assert_true(interval_within(interval_between(want, want), got->interval));
                assert_true(interval_within(interval_between(want, want), term->interval));
                assert_true((want & ~term->interval.ones) == 0);
            }
        }
        graph_free(&all.graph);
    }
}

static void the_solver_refutes_only_what_no_point_satisfies(void **state) {
    (void)state;
    int refuted = 0;
    for (unsigned round = 0; round < 4 * ROUNDS * differential_effort(); round++) {
        struct expressions all;
        draw_expressions(&all, hash_mix(round));
        bool excluded[POINTS] = {0};
        const struct term *condition = term_integer(&all.graph, 1);
        for (int i = 0; i < 3; i++) {
            const struct node *a = draw_node(&all);
            const struct node *b = draw_node(&all);
            enum ir_predicate predicate = (enum ir_predicate)random_between(&all.random, 0, 3);
            for (int point = 0; point < POINTS; point++) {
                int difference = a->values[point] - b->values[point];
                bool holds[] = {difference == 0, difference != 0, difference < 0, difference <= 0};
                excluded[point] |= !holds[predicate];
            }
            condition = logic_and(&all.graph, condition,
                                  logic_compare(&all.graph, predicate, a->term, b->term));
        }
        bool is_impossible = !memchr(excluded, false, sizeof excluded);
        bool is_refuted = solver_refutes(&all.graph, condition);
        assert_true(is_impossible || !is_refuted);
        refuted += is_refuted && !term_is(condition, TERM_CONSTANT);
        graph_free(&all.graph);
    }
    assert_true(refuted > ROUNDS / 10);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_term_has_the_value_of_its_ops_and_keeps_to_its_range),
        cmocka_unit_test(the_solver_refutes_only_what_no_point_satisfies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
