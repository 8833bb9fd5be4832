#include "recognise.h"

#include "formats.h"

#define WHAT_WE_READ "brush reads Quake III and Source BSP, .map, VMF and .pk3"
#define USE_THE_SOURCE "load the .map that it was compiled from"
#define USE_MESH "use the mesh world, which reads OBJ"
#define UNPACK_FIRST "unpack the map first"

#define MAGIC(text) text, sizeof(text) - 1

static const struct {
    const char *magic;
    size_t length;
    const char *name;
    const char *remedy;
} foreign_formats[] = {
    {MAGIC("\x1d\0\0\0"), "a Quake BSP (version 29), which keeps no brushes", USE_THE_SOURCE},
    {MAGIC("BSP2"), "a Quake BSP2, which keeps no brushes", USE_THE_SOURCE},
    {MAGIC("2PSB"), "a Quake BSP2, which keeps no brushes", USE_THE_SOURCE},
    {MAGIC("\x1e\0\0\0"), "a Half-Life BSP (version 30), which keeps no brushes", USE_THE_SOURCE},
    {MAGIC("IBSP\x26\0\0\0"), "a Quake II BSP (IBSP 38)", USE_THE_SOURCE},
    {MAGIC("QBSP"), "an extended Quake II BSP", USE_THE_SOURCE},
    {MAGIC("RBSP"), "a Raven BSP", USE_THE_SOURCE},
    {MAGIC("FBSP"), "a Qfusion BSP", USE_THE_SOURCE},
    {MAGIC("rBSP"), "a Respawn BSP", "export it as OBJ and " USE_MESH},
    {MAGIC("PSBV"), "a console's Source BSP", "load the PC version of the map, or its VMF"},
    {MAGIC("\xcd\xcc\x0c\x40RMF"), "a Hammer RMF", "export it as .map"},
    {MAGIC("JHMF"), "a J.A.C.K. JMF", "export it as .map"},
    {MAGIC("<!-- dmx"), "a Source 2 map", "export it as OBJ and " USE_MESH},
    {MAGIC("glTF"), "a glTF model", "export it as OBJ and " USE_MESH},
    {MAGIC("\0\0\0\x3c"), "a Mario Kart Wii KCL", "use the mesh world"},
    {MAGIC("IWAD"), "a Doom WAD", "export the level as OBJ and " USE_MESH},
    {MAGIC("PWAD"), "a Doom WAD", "export the level as OBJ and " USE_MESH},
    {MAGIC("PACK"), "a Quake PAK archive", UNPACK_FIRST},
    {MAGIC("\x34\x12\xaa\x55"), "a Valve VPK archive", UNPACK_FIRST},
    {MAGIC("BZh"), "compressed with bzip2", UNPACK_FIRST},
    {MAGIC("\x1f\x8b"), "compressed with gzip", UNPACK_FIRST},
    {MAGIC("7z\xbc\xaf"), "a 7-Zip archive", UNPACK_FIRST},
    {MAGIC("Rar!"), "a RAR archive", UNPACK_FIRST},
    {MAGIC("PK\3\4"), "a pack inside a pack", UNPACK_FIRST},
    {MAGIC("version https://git-lfs"), "a Git LFS pointer", "fetch the map with \"git lfs pull\""},
};

static bool begins_with(blob file, const char *magic, size_t length)
{
    return file.size >= length && memcmp(file.bytes, magic, length) == 0;
}

bool is_pack(blob file)
{
    return begins_with(file, MAGIC("PK\3\4")) || begins_with(file, MAGIC("PK\5\6"));
}

static void refuse(importer *import, const char *name, const char *remedy)
{
    import_check(import, tn_fail(import->error, TN_UNSUPPORTED, "%s: this is %s; %s", import->file,
                                 name, remedy));
}

static void read_bsp(importer *import, blob file)
{
    if (file.size < 8) {
        import_fail(import, "it is cut short, before its version");
        return;
    }
    const uint32_t version = record_u32((record){.bytes = file.bytes}, 4);
    const bool is_source = file.bytes[0] == 'V';
    if (is_source && version >= 19 && version <= 21) {
        read_source_bsp(import, file);
    } else if (!is_source && (version == 46 || version == 47)) {
        read_quake3_bsp(import, file);
    } else {
        char name[32];
        (void)snprintf(name, sizeof name, "%cBSP version %u", file.bytes[0], version);
        refuse(import, name,
               is_source
                   ? "brush reads versions 19 to 21, so load the VMF that it was compiled from"
                   : "brush reads versions 46 and 47, so " USE_THE_SOURCE);
    }
}

static void read_text_format(importer *import, const char *text)
{
    tokenizer tokens = tokenizer_over(text, import->file, import->error);
    const token first = token_next(&tokens);
    const char second = token_peek(&tokens);
    if (first.kind == TOKEN_BRACKET && first.text.start[0] == '{') {
        read_map(import, text);
    } else if (first.kind == TOKEN_WORD && second == '{') {
        read_vmf(import, text);
    } else if (span_is(first.text, "Version")) {
        refuse(import, "a Doom 3 or Quake 4 .map", "save it in the Quake III format");
    } else if (span_is(first.text, "iwmap")) {
        refuse(import, "a Call of Duty .map", "export it as OBJ and " USE_MESH);
    } else if (span_is(first.text, "v") || strstr(text, "\nv ")) {
        refuse(import, "a Wavefront OBJ", USE_MESH);
    } else if (first.kind == TOKEN_END && tokens.status == TN_OK) {
        import_fail(import, "there is nothing in it; " WHAT_WE_READ);
    } else {
        token_fail(&tokens, first.line, "no level begins with \"%.*s\"; " WHAT_WE_READ,
                   SPAN_SHOWN(first.text));
        import_check(import, tokens.status);
    }
}

void read_any_format(importer *import, blob file)
{
    for (uint32_t i = 0; i < TN_COUNT(foreign_formats); i++) {
        if (begins_with(file, foreign_formats[i].magic, foreign_formats[i].length)) {
            refuse(import, foreign_formats[i].name, foreign_formats[i].remedy);
            return;
        }
    }
    if (begins_with(file, MAGIC("IBSP")) || begins_with(file, MAGIC("VBSP"))) {
        read_bsp(import, file);
        return;
    }
    char *text = NULL;
    tn_error cause;
    const tn_status status =
        import->host->decode_text(import->host, import->file, file.bytes, file.size, &text, &cause);
    if (status == TN_OK) {
        read_text_format(import, text);
    } else {
        import_check(import, tn_fail(import->error, status, "%.900s%s", cause.message,
                                     status == TN_BAD_INPUT ? "; " WHAT_WE_READ : ""));
    }
    import->host->release(import->host, text);
}
