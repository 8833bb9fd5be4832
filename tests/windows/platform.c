/* The platform's calls, and the library in a game that has no UTF-8 manifest and has chosen a
 * locale and a rounding mode of its own. It works in the current folder, which must be empty. */
#include <errno.h>
#include <fenv.h>
#include <locale.h>
#include <stdlib.h>
#include <tenon/bodies.h>
#include <tenon/tenon.h>

#include "platform/child.h"
#include "platform/decimal.h"
#include "platform/disk.h"
#include "platform/draft.h"
#include "platform/file.h"
#include "platform/path.h"
#include "platform/text.h"
#include "platform/windows/win32.h"

#define FOLDER "Größe-水-🎲"

#define CHECK(condition)                                                                           \
    ((condition) ? (void)0 : (printf("FAIL line %d: %s\n", __LINE__, #condition), exit(1)))

static const tn_sim_options no_options = {.size = sizeof no_options};

static void write_file(const char *path, const char *text)
{
    FILE *file = file_open(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

static bool holds(const char *path, const char *text)
{
    uint8_t *bytes = NULL;
    uint64_t size = 0;
    CHECK(file_read(&no_options, path, 1, &bytes, &size, NULL) == TN_OK);
    const bool is_same = size == strlen(text) && memcmp(bytes, text, size) == 0;
    memory_release(&no_options, bytes);
    return is_same;
}

static bool count_name(void *context, const char *name)
{
    *(int *)context += *name != '.';
    return true;
}

static int files_in(const char *folder)
{
    int count = 0;
    (void)folder_visit(folder, count_name, &count);
    return count;
}

static void a_path_is_unicode_and_bytes_are_not_translated(void)
{
    CHECK(GetACP() != CP_UTF8);
    CHECK(folder_make(FOLDER));
    write_file(FOLDER "/é.txt", "a\nb\r\n\x1a.");
    CHECK(GetFileAttributesW(L"" FOLDER L"\\é.txt") != INVALID_FILE_ATTRIBUTES);
    CHECK(holds(FOLDER "\\é.txt", "a\nb\r\n\x1a."));
    CHECK(!file_open(FOLDER "/é.txt", "wx") && errno == EEXIST);
    CHECK(!file_open(FOLDER, "r") && errno == EISDIR);
    FILE *more = file_open(FOLDER "/é.txt", "a");
    CHECK(more && fputs("!", more) >= 0 && file_sync(more) && fclose(more) == 0);
    CHECK(holds(FOLDER "/é.txt", "a\nb\r\n\x1a.!"));
    CHECK(file_examine("NUL").kind == FILE_IS_STREAM);
}

static void a_path_may_be_longer_than_max_path(void)
{
    char path[1024] = "long";
    for (; strlen(path) < 2 * (size_t)MAX_PATH;
         (void)snprintf(path + strlen(path), 64, "/%060d", 0)) {
        CHECK(folder_make(path));
    }
    write_file(path, "far down");
    char *resolved = path_resolve(path);
    CHECK(resolved && resolved[1] == ':' && holds(resolved, "far down"));
    free(resolved);
}

static void drives_and_backslashes_are_understood(void)
{
    CHECK(path_is_absolute("c:\\a") && path_is_absolute("C:/a") && path_is_absolute("\\\\h\\s"));
    CHECK(!path_is_absolute("maps.pk3:one") && !path_is_absolute("a/b") && !path_is_absolute(""));
    CHECK(path_folder_length("a/b\\c") == 4 && path_folder_length("c:a") == 2);
    CHECK(path_same("C:/É.csv", "c:/é.CSV") && !path_same("C:/a", "C:/b"));
}

static void write_draft_and_abort(void *context)
{
    (void)context;
    file_draft draft;
    if (draft_open(&draft, "whole/save") && fputs("torn", draft.stream) >= 0 &&
        draft_finish(&draft)) {
        abort();
    }
}

static void a_file_is_replaced_whole_or_not_at_all(void)
{
    CHECK(folder_make("whole"));
    write_file("whole/save", "old");
    child_ending ending;
    CHECK(child_run(write_draft_and_abort, NULL, 60, &ending) && strstr(ending.crash, "Aborted"));
    CHECK(holds("whole/save", "old") && files_in("whole") == 1);

    file_draft draft;
    CHECK(draft_open(&draft, "whole/save") && fputs("dropped", draft.stream) >= 0);
    draft_close(&draft);
    CHECK(holds("whole/save", "old") && files_in("whole") == 1);

    CHECK(draft_open(&draft, "whole/save") && fputs("new", draft.stream) >= 0);
    CHECK(draft_finish(&draft) && holds("whole/save", "old") && draft_commit(&draft));
    draft_close(&draft);
    CHECK(holds("whole/save", "new") && files_in("whole") == 1);

    /* As a spreadsheet holds it. */
    HANDLE held = CreateFileW(L"whole\\save", GENERIC_READ, 0, NULL, OPEN_EXISTING, 0, NULL);
    CHECK(!draft_open(&draft, "whole/save") && errno == EBUSY);
    draft_close(&draft);
    CHECK(CloseHandle(held) && holds("whole/save", "new") && files_in("whole") == 1);
}

static bool decodes(const char *bytes, size_t size, const char *expected)
{
    char *text = NULL;
    CHECK(text_decode(&no_options, "text", (const uint8_t *)bytes, size, STRAYS_ARE_LATIN1, &text,
                      NULL) == TN_OK);
    const bool is_same = strcmp(text, expected) == 0;
    memory_release(&no_options, text);
    return is_same;
}

#define DECODES(bytes, expected) decodes(bytes, sizeof(bytes) - 1, expected)

static void text_is_decoded_as_on_linux(void)
{
    CHECK(DECODES("\xef\xbb\xbf" FOLDER "\r\n", FOLDER "\n"));
    CHECK(DECODES("caf\xe9 \xc0\x80 \xed\xa0\x80 \xe6", "café À\xc2\x80 í\xc2\xa0\xc2\x80 æ"));
    CHECK(DECODES("\xff\xfex\0\x34\x6c\x3c\xd8\xb2\xdf", "x水🎲"));
    CHECK(DECODES("\0x\xd8\x3c\0y\xdf\xb2\0", "x\ufffdy\ufffd"));
}

static uint64_t hash_of_a_fall(void)
{
    tn_sim *sim = NULL;
    tn_error error = {""};
    const tn_status status = tn_sim_open(FOLDER "\\fall.ini", NULL, &sim, &error);
    CHECK(status == TN_OK || !printf("%s\n", error.message));
    for (int i = 0; i < 60; i++) {
        CHECK(tn_sim_tick(sim, NULL) == TN_OK);
    }
    const tn_bodies *bodies = tn_sim_table(sim, TN_BODIES);
    const float height = tn_body_read(bodies, bodies->find(bodies, "ball")).pose.position.z;
    CHECK(height > 0.45f && height < 0.55f);
    const uint64_t hash = tn_sim_hash(sim);
    tn_sim_close(sim);
    return hash;
}

static void the_games_locale_and_rounding_change_nothing(void)
{
    write_file(FOLDER "/地.obj", "v -9.5 0 9.5\nv 9.5 0 9.5\nv 0 0 -9.50000001\nf 1 2 3\n");
    write_file(FOLDER "/fall.ini",
               "[simulation]\nthreads = 3\n[modules]\nworld = mesh\nsolver = rigid-prop\n"
               "[scene]\ngravity = 0 0 -9.81\n"
               "[mesh]\nfile = 地.obj\n[body ball]\nsphere = 0.5\nposition = 0.1 0.3 0.7\n");
    const uint64_t usual = hash_of_a_fall();
    CHECK(setlocale(LC_NUMERIC, "German") && *localeconv()->decimal_point == ',');
    const char *end = NULL;
    CHECK(decimal_read("0.1,2", &end) == 0.1 && *end == ',');
    /* Just above the middle between two doubles, which shows only in the last digit. */
    CHECK(decimal_read("9007199254740993.000000000000000000001", &end) == 9007199254740994.0);
    CHECK(fesetround(FE_UPWARD) == 0);
    CHECK(hash_of_a_fall() == usual && fegetround() == FE_UPWARD);
}

int main(void)
{
    child_resume();
    a_path_is_unicode_and_bytes_are_not_translated();
    a_path_may_be_longer_than_max_path();
    drives_and_backslashes_are_understood();
    a_file_is_replaced_whole_or_not_at_all();
    text_is_decoded_as_on_linux();
    the_games_locale_and_rounding_change_nothing();
    return 0;
}
