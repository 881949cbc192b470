// An edge is a size that a tile, or a block's index, may pass. A mutant of a mask, a padding or an
// extent needs a launch that passes its edge. If the tests already have one, the lanes beyond the
// edge are what did not matter. The same goes for an edge that an access never comes near.
#include "engine/findings/inquiry.h"

#include "engine/findings/indices.h"
#include "mutate/view.h"
#include "mutate/wording/alignment.h"

#include <math.h>

enum {
    MOST_SIZES_TRIED = 256,
};

struct edge {
    const char *name;
    bool is_of_lanes; // else one index is compared with it
    bool is_passed;   // in some launch, or there is no telling
    bool is_reached;  // in some launch, a tile ends there
    LIST(double) sizes;
    double tile; // the largest
    double size; // to make a partial one from: the least of several tiles, or else the least
    double its_tile;
};

struct edges {
    struct inquiry *inquiry;
    LIST(struct edge) all;
    bool has_other; // a term of a mask that is no edge
};

static struct edge *edge_named(struct edges *edges, const char *name, bool is_of_lanes) {
    LIST_EACH (edge, edges->all) {
        if (strcmp(edge->name, name) == 0 && edge->is_of_lanes == is_of_lanes) {
            return edge;
        }
    }
    LIST_ADD(&edges->inquiry->scratch, edges->all, (struct edge){name, is_of_lanes, .tile = 0});
    return &edges->all.items[edges->all.count - 1];
}

static void note_size(struct edges *edges, struct edge *edge, double size, double tile,
                      bool is_passed) {
    bool is_better =
        (size > tile) == (edge->size > edge->its_tile) ? size < edge->size : size > tile;
    if (edge->sizes.count == 0 || is_better) {
        edge->size = size;
        edge->its_tile = tile;
    }
    edge->is_passed |= is_passed || isnan(size);
    edge->tile = fmax(edge->tile, tile);
    LIST_ADD(&edges->inquiry->scratch, edge->sizes, size);
}

// The furthest tile on that axis that an access through the view takes, or NaN.
static double last_tile(const struct plan_step *step, MlirValue view, int axis) {
    double last = 0;
    IR_EACH_USE (use, view) {
        MlirOperation user = mlirOpOperandGetOwner(use);
        struct ir_span indices = ir_operands(user, IR_INDICES);
        double own = indices.count
                         ? indices_range(step, ir_operand_at(user, indices.first + axis)).high
                         : NAN;
        last = isnan(last) || own < last ? last : own;
    }
    return last;
}

// `view` is null for a count of tiles.
static void add_tiled(struct edges *edges, const struct spot *spot, const char *name,
                      struct extent extent, double tile, MlirValue view, int axis) {
    if (!name || !(tile > 1)) {
        edges->has_other |= tile != 1;
        return;
    }
    struct edge *edge = edge_named(edges, name, true);
    LIST_EACH (step, spot->steps) {
        double size = extent.value.ptr ? indices_number(*step, extent.value) : (double)extent.fixed;
        note_size(edges, edge, size, tile, fmod(size, tile) != 0);
        edge->is_reached |= !view.ptr || !((last_tile(*step, view, axis) + 1) * tile < size);
    }
}

// With a negative `only`, on every axis.
static void add_view(struct edges *edges, const struct spot *spot, MlirValue view, int only) {
    const struct ir_type *type = ir_type_of(view);
    struct tensor tensor = view_tensor(view);
    const struct subject_buffer *buffer =
        access_buffer(spot->background->subject, spot->launch, view);
    if (!tensor.op.ptr || type->kind != IR_TYPE_PARTITION_VIEW) {
        edges->has_other = true;
        return;
    }
    bool by_tensor = inquiry_is_of(edges->inquiry, "view-extent-short");
    for (int axis = 0; axis < type->rank; axis++) {
        struct extent extent = tensor.sizes[type->dim_map[axis]];
        const char *name = extent.value.ptr ? clues_name(edges->inquiry, spot, extent.value) : NULL;
        if (!name && buffer && buffer->rank == type->rank) {
            name = arena_format(&edges->inquiry->scratch, "%s.shape[%d]", buffer->name,
                                (int)type->dim_map[axis]);
        }
        if (only < 0 || only == (by_tensor ? type->dim_map[axis] : axis)) {
            add_tiled(edges, spot, name, extent, (double)type->shape[axis], view, axis);
        }
    }
}

// How a value differs within one launch.
struct variation {
    double lanes; // of the lane number that it is made from, or 0
    bool by_block_or_trip;
    bool by_data;
};

static struct variation variation_of(MlirValue value) {
    struct upstream upstream = {.stops_at = clues_is_read};
    struct variation found = {0};
    upstream_add(&upstream, value);
    LIST_EACH (each, upstream.values) {
        MlirOperation op = ir_definer(*each);
        found.lanes = ir_is(op, IR_IOTA) ? (double)ir_type_of(*each)->lanes : found.lanes;
        found.by_block_or_trip |=
            ir_is(op, IR_GET_TILE_BLOCK_ID) || (!op.ptr && ir_is(ir_argument_owner(*each), IR_FOR));
        found.by_data |= ir_has_trait(op, IR_TRAIT_READS);
    }
    upstream_free(&upstream);
    return found;
}

// Of an operand that was compiled in.
static const char *constant_name(struct edges *edges, const struct spot *spot, MlirOperation op,
                                 int position) {
    const struct slot *slots = alignment_op(spot->mutant->alignment, op)->slots;
    if (slots && slots[position].node && slots[position].node->kind == SYNTAX_NAME) {
        return slots[position].node->word;
    }
    return arena_format(&edges->inquiry->scratch, "the size that is compiled in as %.15g",
                        match_number(ir_operand_at(op, position)));
}

// `index < bound`, or its negation, written either way round.
static void add_comparison(struct edges *edges, const struct spot *spot, MlirOperation op) {
    int64_t predicate = ir_number(op, IR_ATTR_PREDICATE);
    int side = predicate == IR_GREATER || predicate == IR_LESS_EQUAL;
    MlirValue index = ir_operand_at(op, side);
    MlirValue bound = ir_operand_at(op, !side);
    struct variation of_index = variation_of(index);
    const char *name = clues_name(edges->inquiry, spot, bound);
    if (!name && match_number(bound) > 1) {
        name = constant_name(edges, spot, op, !side);
    }
    if (predicate < IR_LESS || !name || of_index.by_data ||
        !(of_index.lanes > 1 || of_index.by_block_or_trip)) {
        edges->has_other = true;
        return;
    }
    struct edge *edge = edge_named(edges, name, of_index.lanes > 1);
    edge->is_reached = true;
    LIST_EACH (step, spot->steps) {
        double size = indices_number(*step, bound);
        struct index_range range = indices_range(*step, index);
        // A branch may keep a lone index in bounds, which the diagnosis shows better.
        note_size(edges, edge, size, of_index.lanes,
                  edge->is_of_lanes ? !(range.high < size) : range.low >= size);
    }
}

static void add_mask(struct edges *edges, const struct spot *spot, MlirValue mask, int depth) {
    MlirOperation op = match_op(mask);
    if (ir_is(op, IR_ANDI) && depth > 0) {
        add_mask(edges, spot, ir_operand_at(op, 0), depth - 1);
        add_mask(edges, spot, ir_operand_at(op, 1), depth - 1);
    } else if (ir_is(op, IR_CMPI)) {
        add_comparison(edges, spot, op);
    } else {
        edges->has_other |= !match_is_constant(mask);
    }
}

// A count of tiles is a division that rounds up, or (n + tile - 1) / tile.
static void add_count(struct edges *edges, const struct spot *spot, MlirValue size,
                      MlirValue tile) {
    MlirOperation sum = match_op(size);
    if (ir_is(sum, IR_ADDI) && match_number(ir_operand_at(sum, 1)) == match_number(tile) - 1) {
        size = ir_operand_at(sum, 0);
    }
    add_tiled(edges, spot, clues_name(edges->inquiry, spot, size),
              (struct extent){IR_DYNAMIC, size}, match_number(tile), (MlirValue){NULL}, 0);
}

static void add_spot(struct edges *edges, const struct spot *spot) {
    const struct inquiry *inquiry = edges->inquiry;
    MlirOperation op = spot->op;
    if (inquiry_is_of(inquiry, "mask-term-dropped")) {
        add_mask(edges, spot, ir_operand_at(op, spot_offer(spot)), MATCH_DEPTH);
    } else if (ir_is(op, IR_CMPI)) {
        add_comparison(edges, spot, op);
    } else if (ir_operand(op, IR_MASK).ptr || ir_operand(op, IR_CONDITION).ptr) {
        MlirValue mask = ir_operand(op, IR_MASK);
        add_mask(edges, spot, mask.ptr ? mask : ir_operand(op, IR_CONDITION), MATCH_DEPTH);
    } else if (ir_is(op, IR_LOAD_VIEW_TKO)) {
        add_view(edges, spot, ir_operand(op, IR_VIEW), -1);
    } else if (view_is_tiled(op)) {
        add_view(edges, spot, ir_result(op, 0), spot_offer(spot));
    } else if (ir_is(op, IR_GET_INDEX_SPACE_SHAPE)) {
        add_view(edges, spot, ir_operand_at(op, 0), spot_offer(spot));
    } else if (ir_is(op, IR_DIVI)) {
        add_count(edges, spot, ir_operand_at(op, 0), ir_operand_at(op, 1));
    } else if (ir_is(op, IR_FOR)) {
        add_count(edges, spot, ir_operand(op, IR_UPPER), ir_operand(op, IR_STEP));
    }
}

// A little less than a tested size fits wherever that did. Sizes that were equal stay so, and a
// caller that rounds up to a power of two picks the same tile. Returns 0 if none is found.
static double partial_size(struct inquiry *inquiry, const struct edge *edge) {
    double start = floor(edge->size * 25 / 32);
    for (int step = 0; step < MOST_SIZES_TRIED; step++) {
        double size = start + (step % 2 ? -(step + 1) / 2 : step / 2);
        if (size >= 1 && fmod(size, edge->its_tile) != 0 &&
            clues_is_legal(inquiry, edge->name, size)) {
            return size;
        }
    }
    return 0;
}

static void add_clue(struct inquiry *inquiry, const struct edge *edge) {
    bool is_one_tile = edge->sizes.count == 1 || edge->tile == edge->its_tile;
    const char *sizes = clues_list_numbers(inquiry, edge->sizes.items, edge->sizes.count);
    double wanted = partial_size(inquiry, edge);
    clues_add(inquiry, edge->name,
              is_one_tile
                  ? arena_format(&inquiry->scratch, "%s, in tiles of %.15g", sizes, edge->tile)
                  : arena_format(&inquiry->scratch, "%s, in whole tiles", sizes),
              wanted >= 1 ? arena_format(&inquiry->scratch, "%.15g", wanted) : NULL);
}

static bool is_at_an_edge(const struct inquiry *inquiry) {
    static const char *const others[] = {"compare-boundary", "select-forced", "branch-forced",
                                         "early-return-dropped", "division-rounding-changed"};
    const struct mutator *mutator = inquiry->first->mutant->mutator;
    return strcmp(mutator->class_name, "boundary") == 0 || ARRAY_FIND_NAMED(others, mutator->name);
}

// Wrong padding that reaches a maximum or a minimum shows only where it wins.
static bool advise_on_padding(struct inquiry *inquiry) {
    const struct background *background = inquiry->first->background;
    bool is_padding = inquiry_is_of(inquiry, "padding-changed");
    if (is_padding && upstream_has_op(&background->maxima, inquiry->op)) {
        inquiry->guess->advice =
            "fill a partial tile with values near -1000, below any wrong padding";
    } else if (is_padding && upstream_has_op(&background->minima, inquiry->op)) {
        inquiry->guess->advice =
            "fill a partial tile with values near 1000, above any wrong padding";
    }
    return inquiry->guess->advice;
}

static bool decide_passed(struct inquiry *inquiry) {
    if (advise_on_padding(inquiry)) {
        clues_add_arrays(inquiry);
        return inquiry_decide(inquiry, NEED_VALUES);
    }
    // A mask that also goes into values may wait for the right data, as that of a count does.
    const struct mutant *mutant = inquiry->first->mutant;
    bool is_only_a_mask = !ir_is(inquiry->op, IR_ANDI) ||
                          flow_of(mutant->flow, ir_result(inquiry->op, 0)).uses == FLOW_MASK;
    inquiry->guess->is_of_spare_lanes =
        strcmp(mutant->mutator->class_name, "boundary") == 0 && is_only_a_mask;
    return inquiry->guess->is_of_spare_lanes && inquiry_decide(inquiry, NEED_OTHER);
}

bool edges_decide(struct inquiry *inquiry) {
    struct edges edges = {inquiry, .has_other = false};
    if (!is_at_an_edge(inquiry)) {
        return false;
    }
    LIST_EACH (spot, inquiry->spots) {
        add_spot(&edges, spot);
    }
    bool is_passed = false;
    bool is_reached = false;
    LIST_EACH (edge, edges.all) {
        is_passed |= edge->is_passed;
        is_reached |= edge->is_reached;
    }
    if (edges.all.count && !edges.has_other && !is_reached) {
        inquiry->guess->is_of_spare_lanes = true;
        return inquiry_decide(inquiry, NEED_OTHER);
    }
    if (inquiry_is_of(inquiry, "view-extent-short")) {
        return false;
    }
    LIST_EACH (edge, edges.all) {
        if (edge->is_of_lanes && edge->is_reached && !edge->is_passed) {
            add_clue(inquiry, edge);
        }
    }
    if (inquiry->guess->need.clues.count) {
        advise_on_padding(inquiry);
        return inquiry_decide(inquiry, NEED_PARTIAL_TILE);
    }
    if (edges.has_other || edges.all.count == 0) {
        return false;
    }
    if (is_passed) {
        return decide_passed(inquiry);
    }
    LIST_EACH (edge, edges.all) {
        clues_add(inquiry, edge->name, NULL, NULL);
    }
    return inquiry_decide(inquiry, NEED_FAILED_BOUND);
}
