#include "fake_host.h"

#include <malloc.h>
#include <stdlib.h>

#include "../../host/platform/text.h"

void *counted_allocate(counted_memory *memory, uint64_t size)
{
    const uint64_t most_bytes = memory->most_bytes ? memory->most_bytes : UINT64_C(1) << 32;
    void *block = NULL;
    if (++memory->allocations == memory->fail_at || size > most_bytes ||
        memory->bytes + size > most_bytes ||
        posix_memalign(&block, TN_ALIGNMENT, size ? size : 1) != 0) {
        return NULL;
    }
    memory->live++;
    memory->bytes += malloc_usable_size(block);
    const uint64_t bytes = memory->bytes;
    if (bytes > memory->peak_bytes) {
        memory->peak_bytes = bytes;
    }
    return block;
}

void counted_release(counted_memory *memory, void *block)
{
    if (block) {
        memory->live--;
        memory->bytes -= malloc_usable_size(block);
        free(block);
    }
}

void capture_line(captured_log *log, uint32_t level, const char *message)
{
    char *lines = level == TN_LOG_WARNING ? log->warnings : log->notes;
    const size_t used = strlen(lines);
    (void)snprintf(lines + used, sizeof log->warnings - used, "%s\n", message);
    log->warning_count += level == TN_LOG_WARNING;
}

static void *allocate(const tn_host *host, uint64_t size)
{
    void *block = counted_allocate(&fake_of(host)->memory, size);
    return block ? memset(block, 0, size) : NULL;
}

static void release(const tn_host *host, void *block)
{
    counted_release(&fake_of(host)->memory, block);
}

static void log_line(const tn_host *host, uint32_t level, const char *message)
{
    capture_line(&fake_of(host)->log, level, message);
}

static tn_status read_file(const tn_host *host, const char *path, uint8_t **bytes, uint64_t *size,
                           tn_error *error)
{
    FILE *file = fopen(path, "rb");
    if (!file) {
        return tn_fail(error, TN_BAD_INPUT, "%s: cannot read it", path);
    }
    assert_int_equal(fseek(file, 0, SEEK_END), 0);
    *size = (uint64_t)ftell(file);
    assert_int_equal(fseek(file, 0, SEEK_SET), 0);
    *bytes = allocate(host, *size + 1);
    if (*bytes) {
        assert_int_equal(fread(*bytes, 1, *size, file), *size);
    }
    (void)fclose(file);
    return *bytes ? TN_OK : tn_fail_memory(error);
}

static void run_jobs(const tn_host *host, tn_job job, void *context, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        job(context, fake_of(host)->jobs_backwards ? count - 1 - i : i);
    }
}

static const tn_provider *find(const tn_host *host, const char *interface, uint32_t index)
{
    (void)host, (void)interface, (void)index;
    return NULL;
}

static tn_status parse(const tn_host *host, const tn_setting *setting, const char *text,
                       tn_place place, void *value, tn_error *error)
{
    (void)host, (void)setting, (void)text, (void)place, (void)value;
    return tn_fail(error, TN_UNSUPPORTED, "the fake host parses no values");
}

static tn_status settings(const tn_host *host, const char *plugin, const char *changes,
                          const void **values, tn_error *error)
{
    (void)host, (void)changes, (void)values;
    return tn_fail(error, TN_UNSUPPORTED, "the fake host has no settings for %s", plugin);
}

static void *allocate_for_text(void *host, uint64_t size)
{
    return allocate(host, size);
}

static void release_for_text(void *host, void *memory)
{
    release(host, memory);
}

static tn_status decode_text(const tn_host *host, const char *file, const uint8_t *bytes,
                             uint64_t size, char **text, tn_error *error)
{
    const tn_sim_options options = {
        .context = host->self, .allocate = allocate_for_text, .release = release_for_text};
    return text_decode(&options, file, bytes, size, STRAYS_ARE_LATIN1, text, error);
}

static const tn_plugin *no_plugin(const tn_host *host, uint32_t index)
{
    (void)host, (void)index;
    return NULL;
}

const tn_host *fake_host_open(float metre)
{
    fake_host *fake = calloc(1, sizeof *fake);
    if (!fake) {
        abort();
    }
    fake->host = (tn_host){
        .size = sizeof(tn_host),
        .self = fake,
        .metre = metre,
        .inch = metre == METRES ? 0.0254f : 1.0f,
        .dt = 1.0f / 60,
        .thread_count = 1,
        .allocate = allocate,
        .release = release,
        .log = log_line,
        .read_file = read_file,
        .run_jobs = run_jobs,
        .find = find,
        .parse = parse,
        .settings = settings,
        .plugin = no_plugin,
        .decode_text = decode_text,
    };
#ifdef __x86_64__
    fake->host.cpu = __builtin_cpu_supports("avx2") ? TN_CPU_AVX2 : 0;
#endif
    return &fake->host;
}

void fake_host_close(const tn_host *host)
{
    const uint64_t leaked_blocks = fake_of(host)->memory.live;
    free(fake_of(host));
    assert_int_equal(leaked_blocks, 0);
}
