// Random kernels with narrow domains have many equivalent mutants, for reasons that nobody thought
// of. Each is tested differentially.
#include "base/list.h"
#include "base/random.h"
#include "tests/prove/differential.h"
#include "tests/prove/template.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum {
    KERNELS = 60,
    TRIES = 30,
    MAX_VALUES = 256,
};

#define PICK(writer, array) ((array)[random_between(&(writer)->random, 0, COUNT_OF(array) - 1)])

// In a recipe, $f, $i and $b are earlier values of those types, $F and $I constants, and @ is a
// prefix for new names. It defines @ itself, with the type that its first character says. The word
// {a|b} stands for one of its choices, and $( starts a nested body that $) ends. $[ and $] are
// braces, $<f@g puts the float @g in scope, and $! returns where that is allowed.
static const char *const recipes[] = {
    "f@ = constant <f32: $F> : !f",
    "i@ = constant <i32: $I> : !i",
    "f@ = {addf|subf|mulf|divf} $f, $f {|||rounding<zero>|rounding<negative_inf>|flush_to_zero} : "
    "!f",
    "f@ = {addf|subf|mulf|mulf|remf} $f, $f : !f",
    "f@ = {maxf|minf} $f, $f {||propagate_nan} : !f",
    "f@k = constant <f32: $F> : !f\n@ = {maxf|minf|mulf|addf|divf} $f, @k : !f",
    "f@d = subf $f, $f : !f\n@ = mulf @d, @d : !f",
    "f@ = fma $f, $f, $f : !f",
    "f@ = {absf|negf|floor|ceil|sqrt|rsqrt|exp|exp2|log|tanh|sin|cos} $f : !f",
    "f@h = ftof $f : !f -> tile<8xf16>\n@ = ftof @h : tile<8xf16> -> !f",
    "f@h = ftof $f : !f -> tile<8xf8E4M3FN>\n@ = ftof @h : tile<8xf8E4M3FN> -> !f",
    "f@l = constant <f32: {-448.0|-448.0|-416.0|-57344.0|-0.0}> : !f\n"
    "@u = constant <f32: {448.0|448.0|416.0|57344.0|0.0}> : !f\n@k = constant <f32: {1.0|900.0}> : "
    "!f\n"
    "@s = {mulf|divf} $f, @k : !f\n@a = maxf @s, @l {||propagate_nan} : !f\n@b = minf @a, @u : !f\n"
    "@h = ftof @b : !f -> tile<8xf8E4M3FN>\n@ = ftof @h : tile<8xf8E4M3FN> -> !f",
    "i@l = constant <f32: {-128.0|-128.0|-127.0|0.0}> : !f\n@u = constant <f32: "
    "{127.0|126.0|255.0}> : !f\n"
    "@k = constant <f32: 300.0> : !f\n@s = mulf $f, @k : !f\n@a = minf @s, @u : !f\n@b = maxf @a, "
    "@l : !f\n"
    "@t = ftoi @b {signed|unsigned} {saturating|saturating|} : !f -> tile<8xi8>\n"
    "@ = exti @t signed : tile<8xi8> -> !i",
    "f@o = constant <f32: 1.0> : !f\n@h = constant <f32: 0.5> : !f\n@t = {tanh|cos|sin} $f : !f\n"
    "@s = fma @t, @h, @{h|h|o} : !f\n@a = minf @s, @o : !f\n@ = maxf @a, %zero_f : !f",
    "f@o = constant <f32: 1.0> : !f\n@e = exp $f : !f\n@d = addf @e, @o : !f\n"
    "@s = divf @o, @d {|rounding<approx>|rounding<full>} : !f\n@ = {maxf @s, %zero_f|minf @s, @o} "
    ": !f",
    "f@k = constant <f32: {0xFF800000|0x7FC00000|0x7F800000}> : !f\n@v = select $b, $f, @k : !b, "
    "!f\n"
    "@ = {maxf|minf} $f, @v {||propagate_nan} : !f",
    // Two passes over tiles of 8: a running maximum, and then stores that are ordered by a token.
    "f@z = constant <f32: 0xFF800000> : !f\n"
    "@ = for @n in (%c0 to %n, step %c8) : tile<i32> iter_values(@m = @z) -> (!f) $[\n"
    "@p = maxf @m, $f : !f\ncontinue @p : !f $]\n"
    "@s, @o = for @j in (%c0 to %k, step %c1) : tile<i32> iter_values(@u = %zero_f, @t = %q_read) "
    "-> (!f, token) $[\n"
    "@1 = reshape @j : tile<i32> -> tile<1xi32>\n@b = broadcast @1 : tile<1xi32> -> !i\n"
    "@c = cmpi {less_than|less_than|less_than_or_equal} @b, %ks, signed : !i -> !b\n@l = andi @c, "
    "%live : !b\n"
    "@v = select @c, $f, @z : !b, !f\n@d = subf @v, @ : !f\n@e = exp @d : !f\n@a = addf @u, @e : "
    "!f\n"
    "@r = store_ptr_tko weak %b_at, @a, @l token=@t : !pf, !f, !b -> token\ncontinue @a, @r : !f, "
    "token $]",
    "f@ = itof $i {signed|unsigned} : !i -> !f",
    "i@ = ftoi $f {signed|unsigned} : !f -> !i",
    "i@ = bitcast $f : !f -> !i",
    "f@ = select $b, $f, $f : !b, !f",
    "i@ = select $b, $i, $i : !b, !i",
    "i@ = {addi|subi|muli|andi|ori|xori|mulhii} $i, $i : !i",
    "i@ = {addi|subi|muli} $i, $i overflow<{no_signed_wrap|no_unsigned_wrap}> : !i",
    "i@k = constant <i32: $I> : !i\n@ = {addi|subi|muli|andi|andi|ori|xori} $i, @k : !i",
    "i@ = {maxi|mini|divi|remi|shri} $i, $i {signed|unsigned} : !i",
    "i@k = constant <i32: {1|2|3|4|8|16}> : !i\n@ = {divi|remi|shri|mini} $i, @k {signed|unsigned} "
    ": !i",
    "i@k = constant <i32: {1|3|8}> : !i\n@ = divi $i, @k signed "
    "rounding<{negative_inf|positive_inf}> : !i",
    "i@k = constant <i32: {1|4|16|28}> : !i\n@ = shli $i, @k : !i",
    "i@ = {absi|negi} $i : !i",
    "i@t = trunci $i : !i -> tile<8xi8>\n@ = exti @t {signed|unsigned} : tile<8xi8> -> !i",
    "i@ = exti $b {signed|unsigned} : !b -> !i",
    "i@p = pack $i : !i -> tile<32xi8>\n@e = extract @p[%c1] : tile<32xi8> -> tile<8xi8>\n"
    "@ = exti @e {signed|unsigned} : tile<8xi8> -> !i",
    "b@ = cmpi {less_than|less_than_or_equal|equal|not_equal|greater_than} $i, $i, "
    "{signed|unsigned} : !i -> !b",
    "b@ = cmpf {less_than|greater_than_or_equal|equal|not_equal} {ordered|unordered} $f, $f : !f "
    "-> !b",
    "b@k = constant <f32: $F> : !f\n@ = cmpf {less_than|greater_than} ordered $f, @k : !f -> !b",
    "b@ = {andi|ori|xori} $b, $b : !b",
    "f@m = reshape $f : !f -> tile<2x4xf32>\n@t = permute @m [1, 0] : tile<2x4xf32> -> "
    "tile<4x2xf32>\n"
    "@ = reshape @t : tile<4x2xf32> -> !f",
    "i@l = extract $i[%c{0|1}] : !i -> tile<4xi32>\n@r = extract $i[%c{0|1}] : !i -> tile<4xi32>\n"
    "@ = cat @l, @r dim = 0 : tile<4xi32>, tile<4xi32> -> !i",
    "f@r = reduce $f dim=0 identities=[{0.0 : f32] : !f -> tile<f32> (@a: tile<f32>, @b: "
    "tile<f32>) [ @c = addf|"
    "0xFF800000 : f32] : !f -> tile<f32> (@a: tile<f32>, @b: tile<f32>) [ @c = maxf} @a, @b : "
    "tile<f32>\n"
    "yield @c : tile<f32> $]\n@s = reshape @r : tile<f32> -> tile<1xf32>\n@ = broadcast @s : "
    "tile<1xf32> -> !f",
    "i@ = scan $i dim=0 reverse={true|false} identities=[{0 : i32] : !i -> !i (@a: tile<i32>, @b: "
    "tile<i32>) [ @c = addi @a, @b|"
    "-2147483648 : i32] : !i -> !i (@a: tile<i32>, @b: tile<i32>) [ @c = maxi @a, @b signed} : "
    "tile<i32>\n"
    "yield @c : tile<i32> $]",
    "f@l = reshape $f : !f -> tile<2x4xf32>\n@r = cat $f, $f dim = 0 : !f, !f -> tile<16xf32>\n"
    "@s = reshape @r : tile<16xf32> -> tile<4x4xf32>\n@a = reshape $f : !f -> tile<2x4xf32>\n"
    "@m = mmaf @l, @s, @a : tile<2x4xf32>, tile<4x4xf32>, tile<2x4xf32>\n@ = reshape @m : "
    "tile<2x4xf32> -> !f",
    "f@i = addi $i, %{lane|index|zero_i} : !i\n@m = cmpi less_than @i, %ns, unsigned : !i -> !b\n"
    "@p = offset %as, @i : !pf, !i -> !pf\n@k = constant <f32: $F> : !f\n"
    "@, @t = load_ptr_tko weak @p, @m, @k : !pf, !b, !f -> !f, token",
    "i@p = offset %is, $i : !pi, !i -> !pi\n@, @t = load_ptr_tko weak @p, $b, $i : !pi, !b, !i -> "
    "!i, token",
    "f@c = cmpi {less_than|equal|greater_than} %{k|block|n}, %{c0|c1|c8|k}, signed : tile<i32> -> "
    "tile<i1>\n"
    "@ = if @c -> (!f) $[ $( yield $f : !f $) $] else $[ yield $f : !f $]",
    "f@, @w = for @n in (%{c0|c1|block} to %{k|k|c8|n}, step %{c1|c1|c8}) : tile<i32> "
    "iter_values(@f = $f, @i = $i) -> (!f, !i) $[\n"
    "@1 = reshape @n : tile<i32> -> tile<1xi32>\n@s = broadcast @1 : tile<1xi32> -> !i\n$<f@f "
    "$<i@i $<i@s $(\n"
    "@g = {addf|maxf|mulf} @f, $f : !f\n@j = {addi|addi|xori} @i, $i : !i\ncontinue @g, @j : !f, "
    "!i $) $]",
    "f@k = constant <f32: {0xFF800000|0xFF800000|0.0}> : !f\n@z = constant <f32: 0xFF800000> : !f\n"
    "@x, @ = for @n in (%{c0|c0|c1} to %{k|n|c8}, step %c1) : tile<i32> iter_values(@m = @k, @s = "
    "%zero_f) -> (!f, !f) $[\n"
    "@1 = reshape @n : tile<i32> -> tile<1xi32>\n@b = broadcast @1 : tile<1xi32> -> !i\n"
    "@c = cmpi {less_than|less_than_or_equal} @b, %{ks|ks|ns|lane}, signed : !i -> !b\n@v = select "
    "@c, $f, @z : !b, !f\n"
    "@p = maxf @m, @v : !f\n@d = subf @m, @p : !f\n@e = exp @d : !f\n@g = subf @v, @p : !f\n@h = "
    "exp @g : !f\n"
    "@t = fma @s, @e, @h : !f\ncontinue @p, @t : !f, !f $]",
    "i@ = loop iter_values(@n = %c0, @i = $i) : tile<i32>, !i -> !i $[\n"
    "@c = cmpi greater_than_or_equal @n, %k, signed : tile<i32> -> tile<i1>\nif @c $[ break @i : "
    "!i $]\n"
    "$<i@i $( @m = addi @n, %c1 : tile<i32>\ncontinue @m, $i : tile<i32>, !i $) $]",
    "f@v = make_tensor_view %{a|b}, shape = [%{n|n|k}], strides = [1] : tile<i32> -> !vector\n"
    "@p = make_partition_view @v : !tiles\n"
    "@, @t = load_view_tko weak @p[%{block|block|c0}] : !tiles, tile<i32> -> !f, token",
    "f@v = make_tensor_view %a, shape = [%{c1|k}, %{n|k}], strides = [%{c0|c1|k}, 1] : tile<i32> "
    "-> !matrix\n"
    "@p = make_partition_view @v : !blocks\n"
    "@l, @t = load_view_tko weak @p[%c0, %{block|c0}] : !blocks, tile<i32> -> tile<2x4xf32>, "
    "token\n"
    "@ = reshape @l : tile<2x4xf32> -> !f",
    "f@m = reshape $f : !f -> tile<2x4xf32>\n"
    "@r = reduce @m dim=1 identities=[0x7F800000 : f32] : tile<2x4xf32> -> tile<2xf32>\n"
    "(@a: tile<f32>, @b: tile<f32>) $[ @c = minf @a, @b : tile<f32>\nyield @c : tile<f32> $]\n"
    "@s = reshape @r : tile<2xf32> -> tile<1x2xf32>\n"
    "@x = broadcast @s : tile<1x2xf32> -> tile<4x2xf32>\n@ = reshape @x : tile<4x2xf32> -> !f",
    "i@v, @r = reduce $f, $i dim=0 identities=[0xFF800000 : f32, 0 : i32] : !f, !i -> tile<f32>, "
    "tile<i32>\n"
    "(@a: tile<f32>, @b: tile<f32>, @c: tile<i32>, @d: tile<i32>) $[\n"
    "@g = cmpf greater_than ordered @a, @b : tile<f32> -> tile<i1>\n"
    "@x = select @g, @a, @b : tile<i1>, tile<f32>\n@y = select @g, @c, @d : tile<i1>, tile<i32>\n"
    "yield @x, @y : tile<f32>, tile<i32> $]\n"
    "@s = reshape @r : tile<i32> -> tile<1xi32>\n@ = broadcast @s : tile<1xi32> -> !i",
    "i@a = exti $i {signed|unsigned} : !i -> tile<8xi64>\n@b = exti $i {signed|unsigned} : !i -> "
    "tile<8xi64>\n"
    "@c = {muli|addi|mulhii} @a, @b : tile<8xi64>\n@k = constant <i64: {1|31|32}> : tile<8xi64>\n"
    "@d = shri @c, @k {signed|unsigned} : tile<8xi64>\n@ = trunci @d : tile<8xi64> -> !i",
    "i@ = assume {bounded<0, ?>|bounded<?, 7>|div_by<2>}, $i : !i",
    "i@p = offset %wholess, %index : !pi, !i -> !pi\n@m = andi %live, $b : !b\n"
    "@s = store_ptr_tko weak @p, $i, @m token=%q_read : !pi, !i, !b -> token\n"
    "@, @t = load_ptr_tko weak @p, @m, $i token=@s : !pi, !b, !i -> !i, token",
    "b@ = xori $b, $b : !b\n@c = cmpi {greater_than|equal} %{k|first|block}, %{n|c8|c1}, signed : "
    "tile<i32> -> tile<i1>\n"
    "if @c $[ $! $]",
};

// One trip over a tile of a view. `rest` defines @n from the tile @v, its columns @c and @a.
#define TRIP(result, range, initial, rest)                                                         \
    result " = for @t in (" range ", step %c1) : tile<i32> iter_values(@a = " initial              \
           ") -> (!f) $[\n"                                                                        \
           "@v, @r = load_view_tko weak @p[@t] : !tiles, tile<i32> -> !f, token\n"                 \
           "@1 = muli @t, %c8 : tile<i32>\n@2 = reshape @1 : tile<i32> -> tile<1xi32>\n"           \
           "@3 = broadcast @2 : tile<1xi32> -> !i\n@c = addi @3, %lane : !i\n" rest                \
           "\ncontinue @n : !f $]\n"
#define TILES                                                                                      \
    "f@x = make_tensor_view %{a|b}, shape = [%{n|n|n|c8}], strides = [1] : tile<i32> -> !vector\n" \
    "@p = make_partition_view @x : !tiles\n@z = constant <f32: 0xFF800000> : !f\n"                 \
    "@h = divi %n, %c8 signed rounding<positive_inf> : tile<i32>\n"
#define MASK "@m = cmpi less_than @c, %{ns|ns|index|firsts}, signed : !i -> !b\n"
#define POINT                                                                                      \
    "@q = divi %{n|n|first|k}, %c8 signed : tile<i32>\n"                                           \
    "@s = {subi|subi|addi} @q, %{c0|c0|c1|k} : tile<i32>\n"                                        \
    "@e = mini @h, @s signed : tile<i32>\n@b = maxi %c0, @s signed : tile<i32>\n"
#define SPLIT(op, masked)                                                                          \
    TILES POINT TRIP("@y", "%c0 to @e", "$f", "@n = " op " @a, @v : !f")                           \
        TRIP("@", "@b to @h", "@y", MASK masked "\n@n = " op " @a, @u : !f")

// Loops that are split in two, and loops that could go on over masked tiles.
static const char *const loop_recipes[] = {
    SPLIT("addf", "@u = select @m, @v, %zero_f : !b, !f"),
    SPLIT("maxf", "@u = select @m, @v, @z : !b, !f"),
    SPLIT("maxf", "@k = select @m, %zero_f, @z : !b, !f\n@u = addf @v, @k : !f"),
    TILES "@o = addi %block, %c1 : tile<i32>\n@e = mini @h, @o signed : tile<i32>\n" TRIP(
        "@", "%c0 to @e", "$f",
        MASK "@u = select @m, @v, {%zero_f|@z} : !b, !f\n@n = {addf|maxf} @a, @u : !f"),
};

static const char *const real_constants[] = {
    "0.0", "-0.0", "1.0", "-1.0", "0.5", "2.0", "3.0", "100.0", "-1.0e30", "0xFF800000", "1.0e-40"};
static const char *const integer_constants[] = {"0",  "1",  "-1",  "2",   "3",     "7",         "8",
                                                "15", "16", "255", "-16", "65535", "2147483647"};
static const char *const real_ranges[] = {"[0, 1]",    "[-1, 1]",       "[1, 2]",
                                          "[-4, 0]",   "[-1e30, 1e30]", "{range: [-8, 8], step: 1}",
                                          "[0, 1e-38]"};
static const char *const integer_ranges[] = {
    "[0, 1]",         "[0, 7]", "[-3, 3]", "[1, 300]", "[0, n - 1]", "[-2147483648, 2147483647]",
    "[0, 2147483647]"};
static const char *const sizes[] = {"n: [1, 16]",
                                    "n: [0, 40]",
                                    "n: [16, 16]",
                                    "n: [8, 32], require: ['n % 8 == 0']",
                                    "n: [1, 24], require: ['k <= n']",
                                    "n: [0, 40], require: ['16 >= n and 7 < n']",
                                    "n: [1, 40], require: ['8 * k == n']"};
static const char *const counts[] = {"[0, 2]", "[1, 5]", "[2, 2]", "[-2, 9]"};
static const char *const pins[] = {"", "", "signed-zero", "nan", "subnormal"};

struct value {
    char type;
    const char *name;
};

struct writer {
    struct arena arena;
    struct random random;
    struct buffer body;
    int names;
    int depth;
    int count;
    struct value values[MAX_VALUES]; // those in scope
};

static void add_value(struct writer *writer, char type, const char *name) {
    if (writer->count < MAX_VALUES) {
        writer->values[writer->count++] = (struct value){type, name};
    }
}

// Prefers the newest, so that most values reach a store.
static const char *pick_value(struct writer *writer, char type) {
    for (int i = writer->count - 1;; i = (i + writer->count - 1) % writer->count) {
        if (writer->values[i].type == type && random_between(&writer->random, 0, 1)) {
            return writer->values[i].name;
        }
    }
}

// Returns where the word ends.
static const char *write_choice(struct writer *writer, const char *word, const char *name) {
    const char *end = strchr(word, '}');
    int count = 1;
    for (const char *at = word; at < end; at++) {
        count += *at == '|';
    }
    int64_t chosen = random_between(&writer->random, 0, count - 1);
    for (const char *at = word + 1; at < end; at++) {
        chosen -= *at == '|';
        if (chosen == 0 && *at == '@') {
            buffer_text(&writer->body, name);
        } else if (chosen == 0 && *at != '|') {
            buffer_byte(&writer->body, *at == '[' ? '{' : *at); // a choice cannot hold a brace
        }
    }
    return end;
}

static void write_ops(struct writer *writer, int count);

// `at` follows a dollar sign. Returns where the word ends.
static const char *write_word(struct writer *writer, const char *at, const char *name) {
    switch (*at) {
    case 'F':
        buffer_text(&writer->body, PICK(writer, real_constants));
        break;
    case 'I':
        buffer_text(&writer->body, PICK(writer, integer_constants));
        break;
    case '[':
    case ']':
        buffer_byte(&writer->body, *at == '[' ? '{' : '}');
        break;
    case '<':
        add_value(writer, at[1], arena_format(&writer->arena, "%s%c", name, at[3]));
        return at + 3;
    case '!':
        buffer_text(&writer->body, writer->depth ? "yield" : "return");
        break;
    case '(':
        writer->depth++;
        write_ops(writer, (int)random_between(&writer->random, 1, 3));
        break;
    case ')':
        writer->depth--;
        break;
    default:
        buffer_text(&writer->body, pick_value(writer, *at));
    }
    return at;
}

static void write_recipe(struct writer *writer, const char *recipe) {
    const char *name = arena_format(&writer->arena, "%%v%d_", writer->names++);
    int in_scope = writer->count;
    for (const char *at = recipe + 1; *at; at++) {
        if (*at == '{') {
            at = write_choice(writer, at, name);
        } else if (*at == '$') {
            writer->count = at[1] == ')' ? in_scope : writer->count;
            at = write_word(writer, at + 1, name);
        } else if (*at == '@') {
            buffer_text(&writer->body, name);
        } else {
            buffer_byte(&writer->body, *at);
        }
    }
    buffer_byte(&writer->body, '\n');
    add_value(writer, *recipe, name);
    if (strstr(recipe, "@w")) {
        add_value(writer, 'i', arena_format(&writer->arena, "%sw", name));
    }
}

static void write_ops(struct writer *writer, int count) {
    for (int i = 0; i < count; i++) {
        const char *recipe = PICK(writer, recipes);
        if (writer->depth <= 1 || !strstr(recipe, "$(")) {
            write_recipe(writer, recipe);
        }
    }
}

static const char *write_case(uint64_t seed, bool ends_in_loop, const char *folder) {
    struct writer writer = {.random = {hash_mix(seed)},
                            .count = 8,
                            .values = {{'i', "%lane"},
                                       {'i', "%index"},
                                       {'i', "%ks"},
                                       {'b', "%live"},
                                       {'f', "%x"},
                                       {'f', "%y"},
                                       {'i', "%p"},
                                       {'i', "%q"}}};
    write_ops(&writer, ends_in_loop ? 1 : (int)random_between(&writer.random, 3, 14));
    if (ends_in_loop) {
        write_recipe(&writer, PICK(&writer, loop_recipes));
    }
    const char *real =
        ends_in_loop ? writer.values[writer.count - 1].name : pick_value(&writer, 'f');
    buffer_format(&writer.body, "%%real = reshape %s : !f -> !f\n", real);
    buffer_format(&writer.body, "%%whole = reshape %s : !i -> !i\n", pick_value(&writer, 'i'));
    struct buffer rest = {0};
    buffer_format(&rest, "name: seed_%llu\n", (unsigned long long)seed);
    buffer_format(&rest, "pins: [%s]\n", PICK(&writer, pins));
    buffer_format(&rest, "domain: {%s", PICK(&writer, sizes));
    buffer_format(&rest, ", k: %s", PICK(&writer, counts));
    for (const char *name = "abij"; *name; name++) {
        buffer_format(&rest, ", %c: %s", *name,
                      *name < 'i' ? PICK(&writer, real_ranges) : PICK(&writer, integer_ranges));
    }
    buffer_byte(&rest, '}');
    struct buffer text = {0};
    template_kernel(buffer_string(&writer.body), &text);
    unit_file(folder, "kernel.mlir", buffer_string(&text));
    buffer_truncate(&text, 0);
    template_case(buffer_string(&rest), &text);
    const char *path = unit_file(folder, "case.yaml", buffer_string(&text));
    buffer_free(&text);
    buffer_free(&rest);
    buffer_free(&writer.body);
    arena_free(&writer.arena);
    return path;
}

// With $TILEREF_PROOF_FOLDER, the kernel that fails is left there.
static void attack_kernels(bool end_in_loops) {
    const char *folder = getenv("TILEREF_PROOF_FOLDER");
    const char *start = getenv("TILEREF_PROOF_SEED");
    folder = folder ? folder : unit_folder();
    unit_file(folder, "unused.py", "");
    struct differential_totals totals = {0};
    uint64_t first = start ? strtoull(start, NULL, 10) : 0;
    for (uint64_t seed = first; seed < first + KERNELS * differential_effort(); seed++) {
        differential_test(write_case(seed, end_in_loops, folder), TRIES, &totals);
    }
    print_message("%zu equivalent, %zu duplicates, %zu comparisons\n", totals.equivalent,
                  totals.duplicates, totals.comparisons);
    assert_true(totals.equivalent > KERNELS);
    assert_true(totals.comparisons > 10 * (totals.equivalent + totals.duplicates));
}

static void no_input_refutes_a_proof_about_a_random_kernel(void **state) {
    (void)state;
    attack_kernels(false);
}

static void no_input_refutes_a_proof_about_trips_that_move_or_are_added(void **state) {
    (void)state;
    attack_kernels(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_input_refutes_a_proof_about_a_random_kernel),
        cmocka_unit_test(no_input_refutes_a_proof_about_trips_that_move_or_are_added),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
