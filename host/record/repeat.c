#include "repeat.h"

#include <stdlib.h>

#include "levels.h"

static const tn_call *find_call(const target *callee, const call_name *wanted)
{
    for (uint32_t i = 0; i < callee->interface->call_count; i++) {
        const tn_call *call = &callee->interface->calls[i];
        char signature[TN_MOST_PARAMETERS + 1];
        call_signature(call, signature);
        if (call->proxy && strcmp(call->name, wanted->name) == 0 &&
            strcmp(signature, wanted->signature) == 0 &&
            tn_call_fits(call, callee->provider.table)) {
            return call;
        }
    }
    return NULL;
}

static bool has_whole_arrays(const tn_call *call, const entry *item)
{
    bool are_whole = true;
    for (uint32_t i = 0; call->parameters[i].kind; i++) {
        const argument *value = &item->arguments[i];
        are_whole &= call->parameters[i].kind != TN_PARAMETER_ARRAY || !value->pointer ||
                     value->size >= (uint64_t)call->parameters[i].size * value[1].word;
    }
    return are_whole;
}

/* What the call reads or writes through a pointer, at the size that the plugin now expects. For
 * free(); NULL when memory runs out. */
static void *make_room(const tn_parameter *parameter, const argument *value)
{
    const bool is_counted = parameter->kind == TN_PARAMETER_ARRAY;
    const uint64_t size = (uint64_t)parameter->size * (is_counted ? value[1].word : 1);
    void *room = calloc(size + sizeof(uint32_t), 1);
    if (room && value->pointer && parameter->kind == TN_PARAMETER_SIZED) {
        const uint32_t kept = (uint32_t)(value->size < size ? value->size : size);
        memcpy(memcpy(room, value->pointer, kept), &kept, sizeof kept);
    } else if (room && value->pointer) {
        memcpy(room, value->pointer, value->size < size ? value->size : size);
    }
    return room;
}

static tn_status make_call(target *callee, const tn_call *call, const entry *item,
                           const char *folder, tn_error *error)
{
    _Alignas(max_align_t) char arguments[TN_MOST_ARGUMENT_BYTES] = {0};
    void *rooms[TN_MOST_PARAMETERS] = {0};
    bool out_of_memory = false;
    for (uint32_t i = 0; call->parameters[i].kind; i++) {
        const tn_parameter *parameter = &call->parameters[i];
        const int kind = (int)parameter->kind;
        argument value = item->arguments[i];
        if (kind == TN_PARAMETER_HANDLE || kind == TN_PARAMETER_LAST_HANDLE) {
            value.pointer = roster_item(&callee->handles, value.word);
        } else if (!value.is_absent && strchr(value.pointer ? "pszaHoe" : "Hoe", kind)) {
            value.pointer = rooms[i] = kind == TN_PARAMETER_PATH
                                           ? path_in(folder, value.text)
                                           : make_room(parameter, &item->arguments[i]);
            out_of_memory |= !value.pointer;
        }
        memcpy(arguments + parameter->value.offset, &value.plain, argument_width(parameter->kind));
    }
    if (!out_of_memory) {
        (void)target_call(callee, call, arguments, &out_of_memory);
    }
    for (uint32_t i = 0; i < TN_MOST_PARAMETERS; i++) {
        free(rooms[i]);
    }
    return out_of_memory ? tn_fail_memory(error) : TN_OK;
}

tn_status repeat_call(target *targets, const numbering *known, const entry *item,
                      const char *folder, tn_error *error)
{
    const tn_module *module = roster_item(&known->modules, item->module);
    target *callee = item->module && !module ? NULL : targets;
    while (callee && (callee->module != module || callee->index != item->provider ||
                      strcmp(callee->interface->name, item->call->interface) != 0)) {
        callee = callee->next;
    }
    if (!callee) {
        return tn_fail(error, TN_UNSUPPORTED,
                       "the game called %.200s, which no chosen plugin offers and describes",
                       item->call->interface);
    }
    const tn_call *call = find_call(callee, item->call);
    if (call && !has_whole_arrays(call, item)) {
        return tn_fail(
            error, TN_BAD_INPUT,
            "the call \"%.80s\" has fewer items than it counts; the recording is damaged",
            call->name);
    }
    return call ? make_call(callee, call, item, folder, error)
                : tn_fail(error, TN_UNSUPPORTED,
                          "the game called \"%.80s\" of %.200s, which \"%s\" no longer has with "
                          "those parameters",
                          item->call->name, item->call->interface, callee->provider.plugin);
}
