/* The tables that a recorded game gets. Each is a copy of the real one, in which the described
 * calls are written down before they are made. The others go straight to the plugin. */
#include <stdlib.h>

#include "platform/thread.h"
#include "recorder.h"

/* Places in a table, counted in pointers. */
#define SELF 1u
#define FIRST_MEMBER 2u

typedef struct proxy {
    struct proxy *next;
    tn_recorder *recorder;
    target *callee;
    tn_provider provider;
    const void *table[];
} proxy;

/* Those of all recorders. A game may call through a copy of a table, and nothing in that leads back
 * to its proxy, so it has to be looked up. */
static proxy *proxies;
static thread_lock proxies_lock = THREAD_LOCK_INITIALIZER;

static uint32_t size_of(const void *sized)
{
    uint32_t size = 0;
    memcpy(&size, sized, sizeof size);
    return size;
}

static argument take_argument(const proxy *self, const tn_parameter *parameter,
                              const char *arguments)
{
    argument value = {.size = parameter->size};
    memcpy(&value.plain, arguments + parameter->value.offset, argument_width(parameter->kind));
    if (parameter->kind == TN_PARAMETER_SIZED && value.pointer &&
        size_of(value.pointer) < value.size) {
        value.size = size_of(value.pointer);
    } else if (parameter->kind == TN_PARAMETER_ARRAY) {
        value.size *= size_of(arguments + parameter[1].value.offset);
    } else if (parameter->kind == TN_PARAMETER_HANDLE ||
               parameter->kind == TN_PARAMETER_LAST_HANDLE) {
        value.word = roster_number(&self->callee->handles, value.pointer);
    } else if (strchr("Ho", (int)parameter->kind)) {
        value.is_absent = !value.pointer;
    }
    return value;
}

/* Its number, once it has been declared. */
static uint32_t declared(tn_recorder *recorder, const call_name *call)
{
    char *key = NULL;
    if (asprintf(&key, "%s %s %s", call->interface, call->name, call->signature) < 0) {
        recorder_fail_memory(recorder);
        return 0;
    }
    roster *keys = &recorder->known.calls;
    for (uint32_t number = 1; number <= keys->count; number++) {
        if (strcmp(roster_item(keys, number), key) == 0) {
            free(key);
            return number;
        }
    }
    if (!roster_add(keys, key)) {
        free(key);
        recorder_fail_memory(recorder);
    }
    recorder_write(recorder, &(entry){.kind = ENTRY_DECLARATION,
                                      .texts = {call->interface, call->name, call->signature}});
    return keys->count;
}

/* Why a replay could not find what an argument points to, or NULL. */
static const char *why_unknown(const proxy *self, const entry *item, const tn_parameter *parameter,
                               const char *arguments)
{
    const void *pointer = NULL;
    if (strchr("Whr", (int)parameter->kind)) {
        memcpy((void *)&pointer, arguments + parameter->value.offset, sizeof pointer);
    }
    if (pointer && parameter->kind == TN_PARAMETER_WORLD) {
        return roster_number(&self->recorder->known.worlds, pointer)
                   ? NULL
                   : "the game used a world that is neither the ini's nor from tn_module_load";
    }
    return pointer && item->kind == ENTRY_CALL && !roster_number(&self->callee->handles, pointer)
               ? "the game used a handle that no described call of its interface made"
               : NULL;
}

/* Returns why the call could not be replayed, or NULL. */
static const char *write_call(const proxy *self, const tn_call *call, const void *arguments)
{
    tn_recorder *recorder = self->recorder;
    char signature[TN_MOST_PARAMETERS + 1];
    call_signature(call, signature);
    const call_name name = {self->callee->interface->name, call->name, signature};
    entry item = {.kind = self->callee->module ? ENTRY_CALL : entry_kind_of(&name),
                  .call = &name,
                  .module = roster_number(&recorder->known.modules, self->callee->module),
                  .provider = self->callee->index};
    item.word = item.kind == ENTRY_CALL ? declared(recorder, &name) : 0;
    char *paths[TN_MOST_PARAMETERS] = {0};
    const char *obstacle = NULL;
    for (uint32_t i = 0; signature[i]; i++) {
        argument *value = &item.arguments[i];
        *value = take_argument(self, &call->parameters[i], arguments);
        if (signature[i] == TN_PARAMETER_ARRAY && call->parameters[i].size == 1) {
            recorder_expect_packet(recorder);
        }
        if (signature[i] == TN_PARAMETER_PATH && value->text) {
            value->text = paths[i] = recorder_locate(recorder, value->text);
        }
        obstacle = obstacle ? obstacle : why_unknown(self, &item, &call->parameters[i], arguments);
    }
    recorder_write(recorder, &item);
    for (uint32_t i = 0; i < TN_MOST_PARAMETERS; i++) {
        free(paths[i]);
    }
    return obstacle;
}

static const tn_call *call_of(const proxy *self, const void *which)
{
    const tn_interface *interface = self->callee->interface;
    for (uint32_t i = 0; i < interface->call_count; i++) {
        if (interface->calls[i].interceptor == which) {
            return &interface->calls[i];
        }
    }
    return NULL;
}

/* The one that has that table, or else the one that it is a copy of. */
static const proxy *find_proxy(const void *table, const void *which)
{
    const void *instance = NULL;
    memcpy((void *)&instance, (const char *)table + SELF * sizeof instance, sizeof instance);
    const proxy *found = NULL;
    lock_acquire(&proxies_lock);
    for (const proxy *one = proxies; one && !(found && found->provider.table == table);
         one = one->next) {
        found = one->table[SELF] == instance && call_of(one, which) ? one : found;
    }
    lock_release(&proxies_lock);
    return found;
}

static void intercept(const void *table, const void *which, void *arguments)
{
    const proxy *self = find_proxy(table, which);
    const tn_call *call = call_of(self, which);
    const char *obstacle = self->recorder->has_ended ? NULL : write_call(self, call, arguments);
    bool out_of_memory = false;
    if (target_call(self->callee, call, arguments, &out_of_memory) == TN_OK && obstacle) {
        recorder_fail(self->recorder, TN_UNSUPPORTED, obstacle);
    }
    if (out_of_memory) {
        recorder_fail_memory(self->recorder);
    }
}

const tn_provider *proxy_for(const tn_recorder *recorder, const void *table)
{
    for (const target *callee = recorder->targets; callee; callee = callee->next) {
        if (callee->proxy && callee->provider.table == table) {
            return &callee->proxy->provider;
        }
    }
    return NULL;
}

static bool make_proxy(tn_recorder *recorder, target *callee)
{
    const void *real = callee->provider.table;
    proxy *made = callee->proxy = malloc(sizeof *made + size_of(real));
    if (!made) {
        return false;
    }
    *made = (proxy){NULL, recorder, callee, callee->provider};
    made->provider.table = memcpy(made->table, real, size_of(real));
    lock_acquire(&proxies_lock);
    for (uint32_t i = 0; i < callee->interface->call_count; i++) {
        const tn_call *call = &callee->interface->calls[i];
        if (call->proxy && tn_call_fits(call, real)) {
            memcpy((char *)made->table + call->offset, &call->proxy, sizeof call->proxy);
            if (*call->interceptor != intercept) { /* Another recorder may be reading it. */
                *call->interceptor = intercept;
            }
        }
    }
    made->next = proxies;
    proxies = made;
    lock_release(&proxies_lock);
    return true;
}

void proxies_drop(const tn_recorder *recorder, const tn_module *module)
{
    lock_acquire(&proxies_lock);
    for (proxy **link = &proxies, *one; (one = *link);) {
        if (one->recorder == recorder && (!module || one->callee->module == module)) {
            *link = one->next;
            free(one);
        } else {
            link = &one->next;
        }
    }
    lock_release(&proxies_lock);
}

bool proxies_make(tn_recorder *recorder)
{
    for (target *callee = recorder->targets; callee; callee = callee->next) {
        if (!callee->proxy && callee->interface->call_count > 0 && !make_proxy(recorder, callee)) {
            return false;
        }
    }
    /* A table may point to others, for its inline helpers to call. */
    for (const target *callee = recorder->targets; callee; callee = callee->next) {
        const void **members = callee->proxy ? callee->proxy->table : NULL;
        for (size_t i = FIRST_MEMBER; members && i < size_of(members) / sizeof *members; i++) {
            const tn_provider *other = proxy_for(recorder, members[i]);
            members[i] = other ? other->table : members[i];
        }
    }
    return true;
}
