/* What the shared object exports and imports, and what it keeps outside its instances. */
#include "binary_file.h"

static void exports_only_its_entry(const subject *tested)
{
    binary_require_one_export(binary_open(tested->path));
}

static void require_no_call(const binary_file *file, const char *const *names, const char *remedy)
{
    for (; *names; names++) {
        require(!binary_calls(file, *names), "it calls %s; %s", *names, remedy);
    }
}

static void imports_no_allocator(const subject *tested)
{
    static const char *const names[] = {
        "malloc", "calloc",  "realloc",  "reallocarray", "aligned_alloc", "posix_memalign",
        "strdup", "strndup", "asprintf", "mmap",         "mmap64",        "_Znwm",
        "_Znam",  NULL};
    const binary_file *file = binary_open(tested->path);
    skip_unless(!binary_mentions(file, "__gcov"), "it is built to measure coverage");
    skip_unless(!binary_holds_runtime(file), "the C runtime within it allocates too");
    require_no_call(file, names, "use tn_host.allocate");
}

static void imports_no_inexact_maths(const subject *tested)
{
    static const char *const names[] = {"sin",  "sinf",  "cos",   "cosf",   "sincos", "sincosf",
                                        "tan",  "tanf",  "asin",  "asinf",  "acos",   "acosf",
                                        "atan", "atanf", "atan2", "atan2f", "exp",    "expf",
                                        "log",  "logf",  "pow",   "powf",   NULL};
    require_no_call(binary_open(tested->path), names,
                    "its last bits differ between machines: see <tenon/angle.h>");
}

static void runs_nothing_at_load(const subject *tested)
{
    const binary_file *file = binary_open(tested->path);
    skip_unless(!binary_mentions(file, "san_init") && !binary_mentions(file, "__gcov"),
                "its instrumentation has constructors");
    require(!binary_has_constructor(file), "it has a constructor, or was linked with -ffast-math");
}

static uint64_t hash_of_globals(const binary_file *file)
{
    trail contents = {0};
    binary_mix_globals(file, &contents);
    return contents.hash;
}

static void writes_no_global(const subject *tested)
{
    const binary_file *file = binary_open(tested->path);
    skip_unless(tested->role, "it cannot be run");
    skip_unless(!binary_mentions(file, "__gcov"), "it is built to measure coverage");
    (void)subject_load(tested);
    const uint64_t before = hash_of_globals(file);
    rig on;
    rig_begin(&on, tested, (rig_options){0});
    rig_work_out(&on, STEADY_TICK / 4, &(trail){0});
    require(hash_of_globals(file) == before, "a global or static variable has changed");
    rig_close(&on);
}

static void fuses_nothing(const subject *tested)
{
    const binary_file *file = binary_open(tested->path);
    const uint64_t count = binary_count_fused(file);
    require(count == 0,
            "its code has %llu of them; build it with -ffp-contract=off, and with no -mfpmath=387 "
            "or long double",
            (unsigned long long)count);
}

static const check checks[] = {
    {"it exports nothing but its entry", .inspect = exports_only_its_entry},
    {"it uses no allocator of its own", NULL, TN_CAN_HOST_MEMORY, imports_no_allocator},
    {"it uses no inexact maths of the C library", NULL, TN_CAN_EQUAL_BITS,
     imports_no_inexact_maths},
    {"it has no fused multiply-adds or x87 instructions", NULL, TN_CAN_EQUAL_BITS, fuses_nothing},
    {"it runs no code at load", NULL, TN_CAN_NO_GLOBALS, runs_nothing_at_load},
    {"it writes no global", NULL, TN_CAN_NO_GLOBALS, writes_no_global},
};

const suite binary_suite = SUITE("binary", checks);
