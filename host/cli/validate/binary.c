/* What the shared object exports and imports, and what it keeps outside its instances. */
#include "elf_file.h"
#include "rig.h"

static void exports_only_its_entry(const subject *tested)
{
    /* Some linkers add the others to everything. */
    static const name_list allowed = {
        6, {TN_PLUGIN_ENTRY, "_init", "_fini", "_edata", "_end", "__bss_start"}};
    const elf_file file = elf_map(tested->path);
    for (size_t i = 0; i < file.symbol_count; i++) {
        const char *name = elf_export(&file, i);
        require(!name || is_listed(&allowed, name),
                "it also exports \"%.200s\"; link with a version script that hides all but %s",
                name, TN_PLUGIN_ENTRY);
    }
}

static void require_no_import(const subject *tested, const char *const *names, const char *remedy)
{
    const elf_file file = elf_map(tested->path);
    const char *name = elf_imports_any(&file, names);
    require(!name, "it calls %s; %s", name, remedy);
}

static void imports_no_allocator(const subject *tested)
{
    static const char *const names[] = {
        "malloc", "calloc",  "realloc",  "reallocarray", "aligned_alloc", "posix_memalign",
        "strdup", "strndup", "asprintf", "mmap",         "mmap64",        "_Znwm",
        "_Znam",  NULL};
    const elf_file file = elf_map(tested->path);
    skip_unless(!elf_mentions(&file, "__gcov"), "it is built to measure coverage");
    require_no_import(tested, names, "use tn_host.allocate");
}

static void imports_no_inexact_maths(const subject *tested)
{
    static const char *const names[] = {"sin",  "sinf",  "cos",   "cosf",   "sincos", "sincosf",
                                        "tan",  "tanf",  "asin",  "asinf",  "acos",   "acosf",
                                        "atan", "atanf", "atan2", "atan2f", "exp",    "expf",
                                        "log",  "logf",  "pow",   "powf",   NULL};
    require_no_import(tested, names, "its last bits differ between machines: see <tenon/angle.h>");
}

static void runs_nothing_at_load(const subject *tested)
{
    const elf_file file = elf_map(tested->path);
    skip_unless(!elf_mentions(&file, "san_init") && !elf_mentions(&file, "__gcov"),
                "its instrumentation has constructors");
    /* The C runtime brings one of its own. */
    const ElfW(Shdr) *constructors = elf_section(&file, SHT_INIT_ARRAY);
    require(!constructors || constructors->sh_size <= sizeof(void (*)(void)),
            "it has a constructor, or was linked with -ffast-math");
}

typedef struct writable_data {
    const char *path;
    trail contents;
    bool found;
} writable_data;

/* It reads the sanitizer's gaps between the variables too. */
__attribute__((no_sanitize("address"))) static int read_writable(struct dl_phdr_info *object,
                                                                 size_t size, void *context)
{
    (void)size;
    writable_data *data = context;
    if (strcmp(object->dlpi_name, data->path) != 0) {
        return 0;
    }
    data->found = true;
    for (uint32_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        require(segment->p_type != PT_TLS, "it has thread-local variables");
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers. */
        const volatile uint8_t *bytes = (const uint8_t *)(object->dlpi_addr + segment->p_vaddr);
        const bool writable = segment->p_type == PT_LOAD && (segment->p_flags & PF_W);
        for (size_t at = 0; writable && at < segment->p_memsz; at++) {
            const uint8_t byte = bytes[at];
            trail_mix(&data->contents, &byte, 1);
        }
    }
    return 1;
}

static uint64_t hash_of_globals(const subject *tested)
{
    writable_data data = {.path = tested->path};
    (void)dl_iterate_phdr(read_writable, &data);
    require(data.found, "it is not among the loaded objects");
    return data.contents.hash;
}

static void writes_no_global(const subject *tested)
{
    const elf_file file = elf_map(tested->path);
    skip_unless(tested->role, "it cannot be run");
    skip_unless(!elf_mentions(&file, "__gcov"), "it is built to measure coverage");
    (void)subject_load(tested);
    const uint64_t before = hash_of_globals(tested);
    rig on;
    rig_begin(&on, tested, (rig_options){0});
    rig_work_out(&on, STEADY_TICK / 4, &(trail){0});
    require(hash_of_globals(tested) == before, "a global or static variable has changed");
    rig_close(&on);
}

static void fuses_nothing(const subject *tested)
{
    const elf_file file = elf_map(tested->path);
    const uint64_t count = elf_count_fused(&file);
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
